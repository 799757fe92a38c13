//! The requests of a page that is being rendered, made on the browser's behalf.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{
    Method, StatusCode,
    header::{self, HeaderMap, HeaderName, HeaderValue},
};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use url::{Position, Url};

use crate::fetch::{
    Error, ErrorKind, Fetcher, Origin, Request, Response, file,
    guard::Network,
    politeness::is_server_fault,
    redact,
    secrets::{Secrets, without_login},
    transport::{Call, RawResponse},
};

/// Where the browser is told that local files are, so that it is never given one itself.
const FILES: &str = "http://files.invalid";

const REQUESTS_AT_ONCE: usize = 6;
const REQUESTS_PER_PAGE: usize = 2000;
/// All that a page loads may be this many times `max_megabytes`.
const BYTES_PER_PAGE: usize = 4;

/// These describe one connection or one client, and are not passed on in either direction.
const OWN_HEADERS: [HeaderName; 7] = [
    header::ACCEPT_ENCODING,
    header::CONNECTION,
    header::CONTENT_ENCODING,
    header::CONTENT_LENGTH,
    header::HOST,
    header::TRANSFER_ENCODING,
    header::USER_AGENT,
];

pub(super) struct Relay<'a> {
    fetcher: &'a Fetcher,
    page: &'a Response,
    request: Request<'a>,
    secrets: Secrets<'a>,
    /// That of the document now in the tab.
    origin: Mutex<Origin>,
    page_is_served: AtomicBool,
    at_once: Semaphore,
    requests: AtomicUsize,
    bytes: AtomicUsize,
}

impl<'a> Relay<'a> {
    pub(super) fn new(
        fetcher: &'a Fetcher,
        page: &'a Response,
        request: Request<'a>,
    ) -> Result<Self, Error> {
        Ok(Self {
            fetcher,
            page,
            request,
            secrets: Secrets::of(page.links.written(request.url), request.options)?,
            origin: Mutex::new(page.links.clone()),
            page_is_served: AtomicBool::new(false),
            at_once: Semaphore::new(REQUESTS_AT_ONCE),
            requests: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
        })
    }

    pub(super) fn origin(&self) -> Origin {
        self.origin.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The page's address in the browser. Its variables stay unfilled, out of its scripts' sight.
    pub(super) fn address(&self) -> String {
        match self.page.url.scheme() {
            "file" => format!("{FILES}{}", &self.page.url[Position::BeforePath..]),
            _ => self.page.url.to_string(),
        }
    }

    pub(super) fn url_of(&self, address: &str) -> Option<Url> {
        match address.strip_prefix(FILES).filter(|path| path.starts_with('/')) {
            Some(path) => Url::parse(&format!("file://{path}")).ok(),
            None => Url::parse(address).ok().map(|url| self.secrets.conceal(&without_login(url))),
        }
    }

    /// The tab's own document. After the first, it is a link like any other.
    pub(super) async fn navigate(&self, asked: &Value) -> Result<RawResponse, Error> {
        if !self.page_is_served.swap(true, Relaxed) {
            let html = (header::CONTENT_TYPE, HeaderValue::from_static("text/html"));
            let headers = self.page.headers.as_deref().cloned();
            return Ok(found(
                self.page.body.clone(),
                headers.unwrap_or([html].into_iter().collect()),
            ));
        }
        let (url, origin) = (self.url_asked(asked)?, self.origin());
        let reply = async {
            origin.check(&url, self.request.options)?;
            let reply = self.pass_on(asked, &url, &origin, true).await?;
            match reply.status.is_success() || reply.redirect(&url)?.is_some() {
                true => Ok(reply),
                false => Err(Error::status(reply.status)),
            }
        };
        let moved = |error: Error| error.context(format!("the page moved to {}", redact(&url)));
        let reply = reply.await.map_err(moved)?;
        *self.origin.lock().unwrap_or_else(PoisonError::into_inner) =
            origin.onward(&url, &url, reply.network);
        Ok(reply)
    }

    /// A script, a style sheet or data. If another host's fails, the page does without. If the
    /// site's own does, the listing may be incomplete, and must not be taken for the whole.
    pub(super) async fn load(&self, asked: &Value) -> Result<Option<RawResponse>, Error> {
        if self.requests.fetch_add(1, Relaxed) >= REQUESTS_PER_PAGE {
            return Err(Error::other(format!("the page makes over {REQUESTS_PER_PAGE} requests")));
        }
        let (Ok(url), origin) = (self.url_asked(asked), self.origin()) else { return Ok(None) };
        let _place = self.at_once.acquire().await.map_err(Error::other)?;
        let is_own = origin.allows(&url, self.request.options);
        // Even a private page reaches no private host but those that the operator named.
        let origin = if is_own { origin } else { origin.onward(&url, &url, Network::Public) };
        let error = match self.pass_on(asked, &url, &origin, false).await {
            Ok(reply) if is_server_fault(reply.status) => Error::status(reply.status),
            Ok(reply) => return self.count(reply).map(Some),
            Err(error) => error,
        };
        if is_own && !matches!(error.kind, ErrorKind::Forbidden | ErrorKind::NoFile) {
            return Err(error.context(format!("the page needs {}", redact(&url))));
        }
        tracing::debug!("rendering without {}: {error}", redact(&url));
        Ok(None)
    }

    fn count(&self, reply: RawResponse) -> Result<RawResponse, Error> {
        let total = self.bytes.fetch_add(reply.body.len(), Relaxed) + reply.body.len();
        if total / BYTES_PER_PAGE > self.request.options.max_bytes() {
            return Err(Error::other("the page loads too much; if it must, raise `max_megabytes`"));
        }
        Ok(reply)
    }

    fn url_asked(&self, asked: &Value) -> Result<Url, Error> {
        let url = asked["url"].as_str().and_then(|address| self.url_of(address));
        url.ok_or_else(|| Error::forbidden("the page asks for something that is not a URL"))
    }

    async fn pass_on(
        &self,
        asked: &Value,
        url: &Url,
        origin: &Origin,
        is_link: bool,
    ) -> Result<RawResponse, Error> {
        let request = Request { url, origin, ..self.request };
        if url.scheme() == "file" {
            return Ok(found(file::read(request).await?.body, content_type_of(url)));
        }
        let url = &self.secrets.reveal(url);
        let mut headers = headers_of(asked);
        headers.extend(self.secrets.headers_for(url));
        let method = asked["method"].as_str().and_then(|method| method.parse().ok());
        let method: Method = method.unwrap_or_default();
        // A form that the page posts may have had its effect (RFC 9110, 9.2.2).
        let is_repeatable = method.is_idempotent();
        let get = Call::get(url, origin.reach(), request.options);
        let call = Call { method, is_repeatable, headers, body: body_of(asked), ..get };
        match is_link {
            true => self.fetcher.visit(&call, request).await,
            false => self.fetcher.transport.exchange(&call).await,
        }
    }
}

fn found(body: Vec<u8>, headers: HeaderMap) -> RawResponse {
    RawResponse { status: StatusCode::OK, headers, body, network: Network::Private }
}

/// The kinds of file that a browser will not use without being told what they are.
fn content_type_of(file: &Url) -> HeaderMap {
    let content_type = match file.path().rsplit('.').next() {
        Some("js" | "mjs") => "text/javascript",
        Some("css") => "text/css",
        _ => "text/html",
    };
    HeaderMap::from_iter([(header::CONTENT_TYPE, HeaderValue::from_static(content_type))])
}

fn headers_of(asked: &Value) -> HeaderMap {
    let headers = asked["headers"].as_object().into_iter().flatten().filter_map(|(name, value)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::from_str(value.as_str()?).ok()?))
    });
    headers.filter(|(name, _)| !OWN_HEADERS.contains(name)).collect()
}

fn body_of(asked: &Value) -> Option<Vec<u8>> {
    let parts = asked["postDataEntries"].as_array()?.iter();
    let parts = parts.filter_map(|part| BASE64_STANDARD.decode(part["bytes"].as_str()?).ok());
    Some(parts.flatten().collect())
}

/// The parameters of `Fetch.fulfillRequest`.
pub(super) fn fulfilment(id: &Value, reply: &RawResponse) -> Value {
    let headers = reply.headers.iter().filter(|(name, _)| !OWN_HEADERS.contains(name));
    let headers = headers.map(|(name, value)| {
        json!({ "name": name.as_str(), "value": String::from_utf8_lossy(value.as_bytes()) })
    });
    json!({
        "requestId": id,
        "responseCode": reply.status.as_u16(),
        // Chromium refuses a status that it has no phrase for.
        "responsePhrase": reply.status.canonical_reason().unwrap_or("Unknown"),
        "responseHeaders": headers.collect::<Vec<_>>(),
        "body": BASE64_STANDARD.encode(&reply.body),
    })
}
