//! One request and its answer, within limits of size, time and address.

mod clients;
mod resolver;
mod tls;

use std::{error::Error as StdError, io, iter::successors, time::Duration};

use jiff::SignedDuration;
use percent_encoding::{CONTROLS, percent_encode};
use reqwest::{
    Method, StatusCode,
    header::{CONTENT_TYPE, HeaderMap, LOCATION},
};
use tokio::time::timeout;
use url::Url;

use self::{
    clients::Clients,
    resolver::{PrivateAddress, Proxies},
};
use super::{
    Error, ErrorKind, Options, Settings, guard::Network, options::too_large, robots::PRODUCT,
    secrets::without_login,
};

/// The body of an error or a redirect is read only so that the connection can be used again.
const ERROR_BODY_BYTES: usize = 64 << 10;
const ERROR_BODY_TIME: Duration = Duration::from_millis(500);

pub(super) struct Transport {
    clients: Clients,
    proxies: Proxies,
}

pub(super) struct Call<'a> {
    pub(super) method: Method,
    pub(super) url: &'a Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Option<Vec<u8>>,
    /// The innermost network that may be connected to.
    pub(super) reach: Network,
    pub(super) timeout: Duration,
    pub(super) max_bytes: usize,
    /// Whether a longer body is cut short instead of refused.
    pub(super) truncate: bool,
}

pub(super) struct Reply {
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
            reach,
            timeout: options.timeout,
            max_bytes: options.max_bytes(),
            truncate: false,
        }
    }
}

impl Reply {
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

fn user_agent(settings: &Settings) -> String {
    let contact = settings.contact.as_ref().map(|contact| format!(" (+{contact})"));
    format!("{PRODUCT}/{}{}", env!("CARGO_PKG_VERSION"), contact.unwrap_or_default())
}

impl Transport {
    pub(super) fn new(settings: &Settings) -> Self {
        let proxies = Proxies::from_environment();
        Self { clients: Clients::new(user_agent(settings), proxies.clone()), proxies }
    }

    pub(super) async fn exchange(&self, call: &Call<'_>) -> Result<Reply, Error> {
        timeout(call.timeout, self.exchange_untimed(call)).await.unwrap_or_else(|_| {
            Err(Error::other(format!(
                "timed out with no complete answer in {:#}; if the site is that slow, raise `timeout`",
                SignedDuration::try_from(call.timeout).unwrap_or_default()
            )))
        })
    }

    async fn exchange_untimed(&self, call: &Call<'_>) -> Result<Reply, Error> {
        // An address written as a number never comes before the resolver.
        let placed = match Network::of_literal(call.url) {
            Some(network) => Some((network, network)),
            None => self.proxies.place(call.url).await,
        };
        if placed.is_some_and(|(_, innermost)| innermost > call.reach) {
            return Err(Error::forbidden(PrivateAddress));
        }
        let client = self.clients.get(call.url, call.reach)?;
        let mut request = client.request(call.method.clone(), call.url.clone());
        request = request.headers(call.headers.clone());
        if let Some(body) = &call.body {
            request = request.body(body.clone());
        }
        let mut response = request.send().await.map_err(explain)?;

        let peer = response.remote_addr().map(|peer| Network::of(peer.ip()));
        let network = placed.map(|(outermost, _)| outermost).or(peer).unwrap_or(Network::Public);
        let body = if response.status().is_success() {
            read_body(&mut response, call.max_bytes, call.truncate).await?
        } else {
            let body = timeout(ERROR_BODY_TIME, read_body(&mut response, ERROR_BODY_BYTES, true));
            body.await.ok().and_then(Result::ok).unwrap_or_default()
        };
        let headers = std::mem::take(response.headers_mut());
        Ok(Reply { status: response.status(), headers, body, network })
    }
}

/// Counts bytes as they leave the decompressor, so a body that swells is stopped like a long one.
async fn read_body(
    response: &mut reqwest::Response,
    max_bytes: usize,
    truncate: bool,
) -> Result<Vec<u8>, Error> {
    let declared = response.content_length().unwrap_or(0);
    if declared > max_bytes as u64 && !truncate {
        return Err(too_large(max_bytes));
    }
    let mut body = Vec::with_capacity(declared.min(max_bytes as u64) as usize);
    while let Some(chunk) = response.chunk().await.map_err(explain)? {
        let room = max_bytes - body.len();
        body.extend_from_slice(&chunk[..chunk.len().min(room)]);
        if chunk.len() > room {
            return if truncate { Ok(body) } else { Err(too_large(max_bytes)) };
        }
    }
    Ok(body)
}

/// reqwest's own message holds the URL, secrets and all, and not the cause.
fn explain(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let causes = || {
        successors(Some(&error as &(dyn StdError + 'static)), |&error| {
            // `io::Error::source` skips the error that it wraps.
            match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
                Some(inner) => Some(inner),
                None => error.source(),
            }
        })
    };
    let cause = causes().last().unwrap_or(&error);
    match causes().find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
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
