//! A page over HTTP. Redirects are followed here, not by reqwest, so that each hop meets the
//! guard, robots.txt and the delay, and carries only the secrets that are its own.

use std::borrow::Cow;

use reqwest::StatusCode;
use url::Url;

use super::{
    Error, Fetcher, Options, Request, Response, Validators,
    cookies::Cookies,
    options::HttpMethod,
    posting, redact, refresh,
    secrets::Secrets,
    today,
    transport::{Call, RawResponse},
};

pub(super) const MAX_REDIRECTS: usize = 10;

impl Fetcher {
    pub(super) async fn follow(&self, request: Request<'_>) -> Result<Response, Error> {
        self.follow_with(request, &mut Cookies::default()).await
    }

    /// What is posted, with each token taken from its page. That page's cookies are kept, since a
    /// token often belongs to a session.
    async fn with_tokens(
        &self,
        body: &str,
        request: Request<'_>,
        cookies: &mut Cookies,
    ) -> Result<String, Error> {
        let mut body = body.to_owned();
        let options = &Options { method: Some(HttpMethod::Get), ..request.options.clone() };
        for path in posting::token_pages(&body) {
            let url = &request.url.join(&path).map_err(Error::other)?;
            let at = |error: Error| error.context(format!("the tokens' page {}", redact(url)));
            let request = Request { url, options, validators: None, ..request };
            let page = Box::pin(self.follow_with(request, cookies)).await.map_err(at)?;
            body = posting::with_tokens(&body, &path, &page.body).map_err(at)?;
        }
        Ok(body)
    }

    async fn follow_with(
        &self,
        request: Request<'_>,
        cookies: &mut Cookies,
    ) -> Result<Response, Error> {
        let Request { options, origin, .. } = request;
        let secrets = Secrets::of(origin.written(request.url), options)?;
        let (mut url, mut reach) = (secrets.reveal(&request.dated_url()?), origin.reach());
        // A next page is asked for as the first was.
        let is_post = options.is_post() && origin.written(request.url).path() == request.url.path();
        let mut body = match secrets.body_for(&url).filter(|_| is_post) {
            Some(body) => {
                let body = today::filled(body, || request.today());
                Some(Box::pin(self.with_tokens(&body, request, cookies)).await?)
            }
            None => None,
        };
        let mut is_permanent = true;
        let mut passed: Vec<Url> = Vec::new();
        loop {
            let shown = secrets.conceal(&url);
            let locate = |error: Error| match passed.is_empty() {
                true => error,
                false => error.context(format!("redirected to {}", redact(&shown))),
            };
            origin.check(&url, options).map_err(locate)?;
            let posted = body.as_deref().filter(|_| secrets.body_for(&url).is_some());
            let posted = posted.map(|body| posting::with_parameters(body, &url));
            let target = posted.as_ref().map_or(&url, |(_, target)| target);
            let mut call =
                Call { headers: secrets.headers_for(&url), ..Call::get(target, reach, options) };
            cookies.send(&url, &mut call.headers);
            let mut is_conditional = false;
            if let Some((body, _)) = &posted {
                posting::post(&mut call, body);
            } else if let Some(old) = request.validators {
                is_conditional = old.apply(&shown, &mut call.headers);
            }
            let mut reply = self.visit(&call, request).await.map_err(locate)?;
            reach = reach.min(reply.network);
            cookies.keep(&url, &reply.headers);

            let forwarded = || refresh::target(&reply, &url).filter(|_| is_whole_page(&reply));
            let Some(next) = reply.redirect(&url).map_err(locate)?.or_else(forwarded) else {
                let not_modified = is_conditional && reply.status == StatusCode::NOT_MODIFIED;
                if !not_modified && !is_whole_page(&reply) {
                    return Err(locate(Error::status(reply.status)));
                }
                let validators = match not_modified {
                    true => request.validators.cloned(),
                    false => Validators::of(&shown, &reply.headers),
                };
                let charset = reply.charset();
                // A browser needs the page as it is.
                match options.render {
                    true => cookies.hand_over(&url, &mut reply.headers),
                    false => reply.body = secrets.conceal_page(reply.body),
                }
                let is_new = |first: &Url| {
                    first.as_str().trim_end_matches('/') != url.as_str().trim_end_matches('/')
                };
                return Ok(Response {
                    links: origin.onward(request.url, &shown, reach),
                    url: shown,
                    has_moved: is_permanent && passed.first().is_some_and(is_new),
                    not_modified,
                    charset,
                    validators,
                    body: reply.body,
                    headers: options.render.then(|| Box::new(reply.headers)),
                });
            };
            is_permanent &= matches!(reply.status.as_u16(), 301 | 308);
            // After any other, a browser goes on with GET (RFC 9110, 15.4).
            body = body.filter(|_| matches!(reply.status.as_u16(), 307 | 308));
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

impl Request<'_> {
    fn today(&self) -> jiff::civil::Date {
        self.options.zone.to_datetime(self.now).date()
    }

    pub(super) fn dated_url(&self) -> Result<Url, Error> {
        match today::filled(self.url.as_str(), || self.today()) {
            Cow::Owned(dated) => dated.parse().map_err(Error::other),
            Cow::Borrowed(_) => Ok(self.url.clone()),
        }
    }
}

/// Other successes, such as 202 from a check for robots, are not the page (RFC 9110, 15.3).
fn is_whole_page(reply: &RawResponse) -> bool {
    matches!(reply.status.as_u16(), 200 | 203 | 204)
}
