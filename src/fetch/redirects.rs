//! A page over HTTP. Redirects are followed here, not by reqwest, so that each hop meets the
//! guard, robots.txt and the delay, and carries only the secrets that are its own.

use std::collections::BTreeMap;

use reqwest::{
    StatusCode,
    header::{COOKIE, HeaderMap, HeaderValue, SET_COOKIE},
};
use url::Url;

use super::{
    Error, Fetcher, Request, Response, Validators, redact,
    secrets::Secrets,
    transport::{Call, Reply},
};

pub(super) const MAX_REDIRECTS: usize = 10;

impl Fetcher {
    pub(super) async fn follow(&self, request: Request<'_>) -> Result<Response, Error> {
        let Request { options, origin, .. } = request;
        let secrets = Secrets::of(origin.written(request.url), options)?;
        let (mut url, mut reach) = (secrets.reveal(request.url), origin.reach());
        let mut cookies = Cookies::default();
        let mut passed: Vec<Url> = Vec::new();
        loop {
            let shown = secrets.conceal(&url);
            let locate = |error: Error| match passed.is_empty() {
                true => error,
                false => error.context(format!("redirected to {}", redact(&shown))),
            };
            origin.check(&url, options).map_err(locate)?;
            let mut headers = secrets.headers_for(&url);
            cookies.apply(&url, &mut headers);
            let is_conditional =
                request.validators.is_some_and(|old| old.apply(&shown, &mut headers));
            let call = Call { headers, ..Call::get(&url, reach, options) };
            let reply = self.visit(&call, request).await.map_err(locate)?;
            reach = reach.min(reply.network);

            let Some(next) = reply.redirect(&url).map_err(locate)? else {
                let not_modified = is_conditional && reply.status == StatusCode::NOT_MODIFIED;
                if !not_modified && !is_whole_page(&reply) {
                    return Err(locate(Error::status(reply.status)));
                }
                let validators = match not_modified {
                    true => request.validators.cloned(),
                    false => Validators::of(&shown, &reply.headers),
                };
                return Ok(Response {
                    links: origin.onward(request.url, &shown, reach),
                    url: shown,
                    not_modified,
                    charset: reply.charset(),
                    validators,
                    // A browser needs the page as it is.
                    body: if options.render {
                        reply.body
                    } else {
                        secrets.conceal_page(reply.body)
                    },
                    headers: options.render.then(|| Box::new(reply.headers)),
                });
            };
            cookies.keep(&url, &reply.headers);
            passed.push(std::mem::replace(&mut url, next));
            // Coming back once is how a site checks that its cookie was taken.
            if passed.iter().filter(|earlier| **earlier == url).count() > 1 {
                return Err(Error::other("it redirects in a loop"));
            }
            if passed.len() > MAX_REDIRECTS {
                return Err(Error::other(format!("it redirects more than {MAX_REDIRECTS} times")));
            }
        }
    }
}

/// Other successes, such as 202 from a check for robots, are not the page (RFC 9110, 15.3).
fn is_whole_page(reply: &Reply) -> bool {
    matches!(reply.status.as_u16(), 200 | 203 | 204)
}

/// Cookies by origin and name. They last for one chain of redirects.
#[derive(Default)]
struct Cookies(Vec<(url::Origin, BTreeMap<String, String>)>);

impl Cookies {
    fn keep(&mut self, url: &Url, headers: &HeaderMap) {
        let cookies = headers.get_all(SET_COOKIE).iter().filter_map(|cookie| {
            let (name, value) = cookie.to_str().ok()?.split(';').next()?.split_once('=')?;
            Some((name.trim().to_owned(), value.trim().to_owned()))
        });
        match self.0.iter_mut().find(|(origin, _)| *origin == url.origin()) {
            Some((_, kept)) => kept.extend(cookies),
            None => self.0.push((url.origin(), cookies.collect())),
        }
    }

    /// A `Cookie` header that the operator wrote stands.
    fn apply(&self, url: &Url, headers: &mut HeaderMap) {
        let own = self.0.iter().filter(|(origin, _)| *origin == url.origin());
        let pairs: Vec<_> =
            own.flat_map(|own| &own.1).map(|(name, value)| format!("{name}={value}")).collect();
        if !pairs.is_empty()
            && let Ok(value) = HeaderValue::from_str(&pairs.join("; "))
        {
            headers.entry(COOKIE).or_insert(value);
        }
    }
}
