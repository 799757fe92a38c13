//! The feed that a page's platform has, and what to do where robots.txt forbids an address.

use url::Url;

use super::{Adder, NewSite};
use crate::{
    extract::Kind,
    feed::platform::{Offer, offers},
    fetch::{self, Origin, Response, redact},
    preview::{Preview, TrialCrawl},
};

#[derive(Default)]
pub(super) struct Offered {
    /// A sentence for each platform.
    pub advice: Vec<String>,
    /// The first feed that was read, with what is posted to it.
    pub feed: Option<(TrialCrawl, Option<String>)>,
}

impl Adder {
    /// The feeds of the platform that a page is of, or has in a frame. One on another host is
    /// tried only if it `is_needed`.
    pub(super) async fn offered(
        &self,
        new: &NewSite,
        page: &TrialCrawl,
        is_needed: bool,
    ) -> Offered {
        let (url, is_page) = (&page.response.url, page.reading.kind == Kind::Html);
        let own = offers(url, if is_page { &page.response.body } else { &[] });
        let mut all: Vec<_> = own
            .into_iter()
            .map(|offer| {
                let is_tried = offer.url.origin() == url.origin() || is_needed;
                (offer, is_tried)
            })
            .collect();
        all.extend(
            page.elsewhere.iter().flat_map(|frame| offers(frame, &[])).map(|offer| (offer, false)),
        );
        all.dedup_by(|(one, _), (other, _)| one.url == other.url);
        // A feed may be offered with a better query, but is not sent back to its page.
        all.retain(|(offer, _)| is_page || offer.url.query().is_some());
        all.retain(|(offer, _)| {
            page.feeds.iter().all(|feed| unescaped(feed) != unescaped(&offer.url))
        });

        let mut offered = Offered::default();
        for of_platform in all.chunk_by(|(one, _), (other, _)| one.platform == other.platform) {
            let mut advice = None;
            for (offer, is_tried) in of_platform {
                match if *is_tried {
                    self.try_out(new, offer, &page.response).await
                } else {
                    Ok(None)
                } {
                    Ok(feed) => {
                        offered.feed = offered.feed.or(feed.map(|feed| (feed, offer.body.clone())));
                        advice = Some(recommendation(offer));
                        break;
                    }
                    Err(error) if !offer.is_optional || is_by_robots(&error) => {
                        advice = advice.or(Some(excuse(offer, &error)))
                    }
                    Err(_) => {}
                }
            }
            offered.advice.extend(advice);
        }
        offered
    }

    /// Reads a feed as a new site would. None if the site is to follow no link.
    async fn try_out(
        &self,
        new: &NewSite,
        offer: &Offer,
        page: &Response,
    ) -> anyhow::Result<Option<TrialCrawl>> {
        // Another host that the page names is a link, and so cannot lead into a private network.
        let is_link = !offer.is_by_address && offer.url.origin() != page.url.origin();
        let origin = if is_link { &page.links } else { &Origin::Operator };
        let Some(feed) = self.read_offer(new, offer, origin).await? else { return Ok(None) };
        anyhow::ensure!(feed.reading.kind != Kind::Html, "{} is a web page", redact(&offer.url));
        Ok(Some(feed))
    }

    async fn read_offer(
        &self,
        page: &NewSite,
        offer: &Offer,
        origin: &Origin,
    ) -> anyhow::Result<Option<TrialCrawl>> {
        let body = offer.body.clone();
        let site = NewSite { body, render: false, ignore_robots: false, ..page.clone() }
            .site(&self.settings)?;
        if site.max_pages == 1 {
            return Ok(None);
        }
        let now = self.clock.now_in(&site.zone);
        let mut preview = Preview::new(self.fetcher.clone(), site, now);
        let response = preview.fetch(&offer.url, origin).await?;
        preview.trial(&offer.url, response).await.map(Some)
    }

    /// An address on the same host that robots.txt allows, with the events of one that it forbids.
    pub(super) async fn allowed_instead(
        &self,
        new: &NewSite,
        forbidden: &Url,
        say: &(dyn Fn(String) + Sync),
    ) -> anyhow::Result<Url> {
        let refusal = format!("{}: the site's robots.txt forbids it", redact(forbidden));
        let choice = "If it is yours, or you have its owner's leave, give --ignore-robots, which sets `ignore_robots`";
        for offer in offers(forbidden, &[]) {
            if offer.url.origin() == forbidden.origin()
                && offer.body.is_none()
                && let Ok(Some(_)) = self.read_offer(new, &offer, &Origin::Operator).await
            {
                say(format!("{refusal}, so {} is read instead. {choice}.", redact(&offer.url)));
                return Ok(offer.url);
            }
        }
        anyhow::bail!("{refusal}. {choice}")
    }
}

fn recommendation(offer: &Offer) -> String {
    let remark = offer.remark.map(|remark| format!("\n{remark}")).unwrap_or_default();
    format!(
        "{} has a feed, which a redesign cannot break: {}{remark}",
        offer.platform,
        command(offer)
    )
}

fn is_by_robots(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &fetch::Error| error.is_by_robots)
}

fn excuse(offer: &Offer, error: &anyhow::Error) -> String {
    let platform = offer.platform;
    match is_by_robots(error) {
        true => format!(
            "{platform} has a feed, but the site's robots.txt forbids it. With the owner's leave: \
             {} --ignore-robots",
            command(offer)
        ),
        false => {
            format!("It looks like a page of {platform}, whose feed cannot be read: {error:#}")
        }
    }
}

fn command(offer: &Offer) -> String {
    let body = offer.body.as_ref().map(|body| format!(" --body '{body}'")).unwrap_or_default();
    format!("hedgerow add {}{body}", quoted(&offer.url))
}

/// As a shell would take it, since the user may paste it into one.
pub fn quoted(url: &Url) -> String {
    format!("'{}'", redact(url).replace('\'', "%27"))
}

fn unescaped(url: &Url) -> Vec<u8> {
    percent_encoding::percent_decode_str(url.as_str()).collect()
}
