//! One request and its answer, within limits of size, time and address.

mod body;
mod clients;
mod resolver;
mod tls;

use std::{error::Error as StdError, io, iter::successors, time::Duration};

use jiff::SignedDuration;
use percent_encoding::{CONTROLS, percent_encode};
use reqwest::{
    Method, StatusCode,
    header::{ACCEPT_ENCODING, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION},
};
use tokio::time::timeout;
use url::Url;

use self::{
    body::Body,
    clients::Clients,
    resolver::{PrivateAddress, Proxies},
};
use super::{
    Error, ErrorKind, FetchSettings, Options, guard::Network, robots::PRODUCT,
    secrets::without_login,
};

pub(super) struct Transport {
    clients: Clients,
    proxies: Proxies,
}

pub(super) struct Call<'a> {
    pub(super) method: Method,
    pub(super) url: &'a Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Option<Vec<u8>>,
    /// Making it twice does no harm.
    pub(super) is_repeatable: bool,
    /// Whether private addresses may be connected to, or only public ones.
    pub(super) reach: Network,
    pub(super) timeout: Duration,
    pub(super) max_bytes: usize,
    /// Whether a longer body is cut short instead of refused.
    pub(super) truncate: bool,
}

pub(super) struct RawResponse {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
    pub(super) network: Network,
}

impl<'a> Call<'a> {
    pub(super) fn get(url: &'a Url, reach: Network, options: &Options) -> Self {
        Self {
            method: Method::GET,
            url,
            headers: HeaderMap::new(),
            body: None,
            is_repeatable: true,
            reach,
            timeout: options.timeout,
            max_bytes: options.max_bytes(),
            truncate: false,
        }
    }
}

impl RawResponse {
    pub(super) fn is_redirect(&self) -> bool {
        matches!(self.status.as_u16(), 301..=303 | 307 | 308)
    }

    /// Where a redirect leads, if this is one.
    pub(super) fn redirect(&self, from: &Url) -> Result<Option<Url>, Error> {
        let Some(location) = self.headers.get(LOCATION).filter(|_| self.is_redirect()) else {
            return Ok(None);
        };
        // Bytes outside ASCII go back as they came, whatever their encoding.
        match from.join(&percent_encode(location.as_bytes(), CONTROLS).to_string()) {
            Ok(mut url) if matches!(url.scheme(), "http" | "https") => {
                // Scripts may choose their view by it (RFC 9110, 10.2.2).
                if url.fragment().is_none() {
                    url.set_fragment(from.fragment());
                }
                Ok(Some(without_login(url)))
            }
            _ => Err(Error::forbidden("it redirects to something that is not a web address")),
        }
    }

    pub(super) fn charset(&self) -> Option<String> {
        let content_type = self.headers.get(CONTENT_TYPE)?.to_str().ok()?;
        let mut parameters = content_type.split(';').filter_map(|part| part.split_once('='));
        let (_, label) =
            parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
        Some(label.trim().trim_matches(['"', '\'']).to_owned())
    }
}

fn user_agent(settings: &FetchSettings) -> String {
    let contact = settings.contact.as_ref().map(|contact| format!(" (+{contact})"));
    format!("{PRODUCT}/{}{}", env!("CARGO_PKG_VERSION"), contact.unwrap_or_default())
}

impl Transport {
    pub(super) fn new(settings: &FetchSettings) -> Self {
        let proxies = Proxies::from_environment();
        Self { clients: Clients::new(user_agent(settings), proxies.clone()), proxies }
    }

    pub(super) async fn exchange(&self, call: &Call<'_>) -> Result<RawResponse, Error> {
        timeout(call.timeout, self.exchange_untimed(call)).await.unwrap_or_else(|_| {
            Err(Error::other(format!(
                "timed out with no complete answer in {:#}; if the site is that slow, raise `timeout`",
                SignedDuration::try_from(call.timeout).unwrap_or_default()
            )))
        })
    }

    async fn exchange_untimed(&self, call: &Call<'_>) -> Result<RawResponse, Error> {
        // An address written as a number never comes before the resolver.
        let placed = match Network::of_literal(call.url) {
            Some(network) => Some((network, network)),
            None => self.proxies.place(call.url).await,
        };
        if placed.is_some_and(|(_, innermost)| innermost > call.reach) {
            return Err(Error::forbidden(PrivateAddress));
        }
        let mut response = self.send(call, call.headers.clone()).await?;
        let mut body = Body::read(&mut response, call).await?;
        if body.may_be_cut && call.is_repeatable {
            let mut headers = call.headers.clone();
            headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
            response = self.send(call, headers).await?;
            body = Body::read(&mut response, call).await?;
        } else if body.may_be_cut {
            return Err(Error::new(ErrorKind::Interrupted, "the answer may be cut off"));
        }
        let peer = response.remote_addr().map(|peer| Network::of(peer.ip()));
        let network = placed.map(|(outermost, _)| outermost).or(peer).unwrap_or(Network::Public);
        let headers = std::mem::take(response.headers_mut());
        Ok(RawResponse { status: response.status(), headers, body: body.bytes, network })
    }

    async fn send(&self, call: &Call<'_>, headers: HeaderMap) -> Result<reqwest::Response, Error> {
        let client = self.clients.get(call.url, call.reach)?;
        let mut request = client.request(call.method.clone(), call.url.clone()).headers(headers);
        if let Some(body) = &call.body {
            request = request.body(body.clone());
        }
        request.send().await.map_err(explain)
    }
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    successors(Some(error as &(dyn StdError + 'static)), |&error| {
        // `io::Error::source` skips the error that it wraps.
        match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(inner) => Some(inner),
            None => error.source(),
        }
    })
}

/// reqwest's own message holds the URL, secrets and all, and not the cause.
fn explain(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let cause = causes(&error).last().unwrap_or(&error);
    match causes(&error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
        Some(rustls::Error::InvalidCertificate(why)) => Error::other(format!(
            "the server's certificate is not trusted ({why}); if it is from your own authority, \
             add that to the system's certificates"
        )),
        Some(rustls::Error::General(why)) => {
            Error::other(format!("cannot check certificates ({why}); install ca-certificates"))
        }
        _ if cause.is::<PrivateAddress>() => Error::forbidden(cause),
        _ if error.is_dns() => Error::other(format!("cannot find the host: {cause}")),
        _ if error.is_connect() => {
            Error::new(ErrorKind::NoConnection, format!("cannot connect: {cause}"))
        }
        _ if error.is_builder() => Error::other(format!("cannot make the request: {cause}")),
        _ => {
            Error::new(ErrorKind::Interrupted, format!("the answer is cut off or garbled: {cause}"))
        }
    }
}
