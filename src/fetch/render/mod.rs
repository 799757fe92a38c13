//! Pages that need JavaScript, run in headless Chromium.
//!
//! The browser has no network of its own. Each request that a page makes is handed to `relay`,
//! which makes it like any other, and whatever cannot be handed over meets a proxy that does not
//! exist.

mod browsers;
mod chromium;
mod devtools;
mod relay;
mod script;
mod tab;
#[cfg(test)]
mod tests;

use reqwest::header::HeaderMap;

pub(super) use self::browsers::Browsers;
use self::{relay::Relay, tab::Tab};
use super::{Error, Fetcher, Request, Response, is_html, secrets::Secrets};

impl Fetcher {
    /// Runs a downloaded page, and puts what it has become in its place. Feeds are left alone.
    pub(super) async fn render(
        &self,
        page: Response,
        request: Request<'_>,
    ) -> Result<Response, Error> {
        let secrets = Secrets::of(request.origin.written(request.url), request.options)?;
        if !is_html(page.headers.as_deref().unwrap_or(&HeaderMap::new()), &page.body) {
            return Ok(Response { body: secrets.conceal_page(page.body), ..page });
        }
        let relay = Relay::new(self, &page, request)?;
        // On any failure the browser is dropped, and with it whatever state the page left it in.
        let mut browser = self.browsers.borrow(&self.transport).await?;
        let mut tab = Tab::open(browser.devtools(), &relay).await?;
        let (address, html) = script::perform(&mut tab, request.options).await?;
        tab.close().await?;
        self.browsers.give_back(browser);

        let links = relay.origin();
        let url = relay.url_of(&address).filter(|url| links.allows(url, request.options));
        Ok(Response {
            url: url.unwrap_or_else(|| page.url.clone()),
            // A byte order mark outranks the page's own `<meta charset>`, which no longer holds.
            body: secrets.conceal_page(format!("\u{feff}<!doctype html>{html}").into()),
            charset: Some("utf-8".into()),
            has_moved: page.has_moved,
            not_modified: false,
            validators: None,
            links,
            headers: None,
        })
    }
}
