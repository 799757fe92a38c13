//! HTTP, robots, politeness and the browser.
//!
//! Every request, the browser's included, leaves through `transport`, so the address guard and
//! the limits on size and time are enforced in one place.

mod cookies;
mod error;
mod file;
mod guard;
mod hosts;
mod options;
mod politeness;
mod posting;
mod redirects;
mod refresh;
mod render;
mod robots;
mod secrets;
mod today;
mod transport;
mod validators;

use std::sync::Arc;

use futures_util::FutureExt;
use jiff::Timestamp;
use reqwest::{
    Method,
    header::{CONTENT_TYPE, HeaderMap, HeaderValue},
};
use url::Url;

pub use self::{
    error::{Error, ErrorKind},
    guard::Origin,
    options::{FetchSettings, Options},
    secrets::{Concealer, check_environment, expand, has_secrets, is_secret_name, redact},
    validators::Validators,
};
use self::{
    guard::Network,
    hosts::Hosts,
    render::Browsers,
    transport::{Call, Transport},
};
use crate::document;

/// Fetches pages politely. Clones share their connections and what they know of each host.
#[derive(Clone)]
pub struct Fetcher {
    transport: Arc<Transport>,
    hosts: Arc<Hosts>,
    browsers: Arc<Browsers>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub url: &'a Url,
    pub options: &'a Options,
    /// From the last response for this URL, if its content need not be sent again.
    pub validators: Option<&'a Validators>,
    pub origin: &'a Origin,
    /// The clock that [`Error::retry_at`] is reckoned by.
    pub now: Timestamp,
}

#[derive(Debug)]
pub struct Response {
    /// Where the redirects ended, with no password and no value from the environment.
    pub url: Url,
    /// Every redirect was permanent, so `url` is the address to use from now on.
    pub has_moved: bool,
    /// The server answered 304, and `body` is empty.
    pub not_modified: bool,
    /// A PDF, a Word file or a workbook has been converted to HTML.
    pub body: Vec<u8>,
    /// The label in `Content-Type`.
    pub charset: Option<String>,
    pub validators: Option<Validators>,
    /// The origin to give when following a link of this page.
    pub links: Origin,
    /// Kept for the browser alone, since they hold on to the connection's buffer.
    headers: Option<Box<HeaderMap>>,
}

impl Fetcher {
    /// Costs next to nothing: certificates and the browser are loaded when first needed.
    pub fn new(settings: &FetchSettings) -> Self {
        Self {
            transport: Arc::new(Transport::new(settings)),
            hosts: Arc::default(),
            browsers: Arc::new(Browsers::new(settings)),
        }
    }

    pub async fn get(&self, request: Request<'_>) -> Result<Response, Error> {
        let locate = |error: Error| error.at(request.url);
        // Scripts can change what a page shows while the page itself stays the same.
        let validators = request.validators.filter(|_| !request.options.render);
        // Boxed so that a crawl that is waiting to start does not carry the space for them.
        let page =
            self.download(Request { validators, ..request }).boxed().await.map_err(locate)?;
        if let Some(format) = document::DocumentFormat::of(&page.body) {
            let converted = document::process::convert(format, &page.body).boxed().await;
            return Ok(Response { body: converted.map_err(Error::other).map_err(locate)?, ..page });
        }
        match request.options.render {
            true => self.render(page, request).boxed().await.map_err(locate),
            false => Ok(page),
        }
    }

    async fn download(&self, request: Request<'_>) -> Result<Response, Error> {
        let over = async |scheme: &str| {
            let rest = &request.url[url::Position::AfterScheme..];
            let url = Url::parse(&format!("{scheme}{rest}")).map_err(Error::other)?;
            Box::pin(self.follow(Request { url: &url, ..request })).await
        };
        match request.url.scheme() {
            "file" => file::read(request).await,
            "webcals" => over("https").await,
            // `webcal` does not say which it means. Secrets are never tried in the clear.
            "webcal" => match over("https").await {
                Err(error)
                    if error.kind == ErrorKind::NoConnection
                        && !has_secrets(request.url, request.options) =>
                {
                    over("http").await
                }
                outcome => outcome,
            },
            _ => self.follow(request).await,
        }
    }

    /// Posts to an address that the operator wrote, which may be or hold a `${VARIABLE}`. Errors
    /// leave the address out, since a webhook's path is its password.
    pub async fn post_json(&self, address: &str, body: &serde_json::Value) -> Result<(), Error> {
        let url = Url::parse(secrets::expand(address)?.trim())
            .map_err(|error| Error::other(format!("the address is not a valid URL: {error}")))?;
        let json = HeaderValue::from_static("application/json");
        let options = Options::default();
        let call = Call {
            method: Method::POST,
            headers: HeaderMap::from_iter([(CONTENT_TYPE, json)]),
            body: Some(body.to_string().into()),
            is_repeatable: false,
            ..Call::get(&url, Network::Private, &options)
        };
        match self.transport.exchange(&call).await?.status {
            status if status.is_success() => Ok(()),
            status => Err(Error::status(status)),
        }
    }
}

/// Whether a browser would show the answer as a page. Servers label feeds as HTML too.
fn is_html(headers: &HeaderMap, body: &[u8]) -> bool {
    let media_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let text = body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body).trim_ascii_start();
    media_type.is_none_or(|name| name.to_ascii_lowercase().contains("html"))
        && text.starts_with(b"<")
}
