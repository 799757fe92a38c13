//! The feed behind a platform's ordinary page.

use regex::bytes::Regex;
use serde::Deserialize;
use url::{Position, Url};

use super::PLATFORMS;

/// The keys are explained at the top of the data file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Feed {
    address: String,
    markup: String,
    url: String,
    query: Option<String>,
    body: Option<String>,
    remark: Option<String>,
    is_optional: bool,
}

/// A feed that a page's platform has.
#[derive(Debug)]
pub struct Offer {
    pub platform: &'static str,
    /// It may hold `{today}`.
    pub url: Url,
    /// What is to be posted to it.
    pub body: Option<String>,
    /// What else the operator must know.
    pub remark: Option<&'static str>,
    /// Nothing in the page had a say in where it is.
    pub is_by_address: bool,
    /// Many sites of the platform do not have it.
    pub is_optional: bool,
}

/// The feeds of the page at `url`, those of each platform in the order in which to try them.
/// `markup` may be empty, where the page could not be fetched.
pub fn offers(url: &Url, markup: &[u8]) -> Vec<Offer> {
    let feeds = PLATFORMS
        .iter()
        .flat_map(|platform| platform.feeds.iter().map(move |feed| (platform, feed)));
    let offers = feeds.filter_map(|(platform, feed)| {
        let groups = feed.groups(url, markup)?;
        let path = defused(&url[Position::BeforePath..Position::AfterQuery]);
        let filled = |template: &str| {
            let numbered = groups.iter().zip(1..);
            numbered.fold(template.replace("{path}", &path), |text, (group, number)| {
                text.replace(&format!("{{{number}}}"), group)
            })
        };
        let address = with_query(&filled(&feed.url), feed.query.as_deref().unwrap_or_default());
        let own = url.join(&address).ok().filter(|own| own != url)?;
        matches!(own.scheme(), "http" | "https").then(|| Offer {
            platform: &platform.name,
            url: own,
            body: feed.body.as_deref().map(filled),
            remark: feed.remark.as_deref(),
            is_by_address: feed.markup.is_empty(),
            is_optional: feed.is_optional,
        })
    });
    offers.collect()
}

impl Feed {
    /// What its expressions capture, if both match.
    fn groups(&self, page: &Url, markup: &[u8]) -> Option<Vec<String>> {
        let mut groups = Vec::new();
        for (expression, text) in
            [(&self.address, page.as_str().as_bytes()), (&self.markup, markup)]
        {
            let found = Regex::new(&format!("(?i-u){expression}")).ok()?.captures(text)?;
            groups.extend(found.iter().skip(1).flatten().map(|group| {
                let text = String::from_utf8_lossy(group.as_bytes());
                defused(
                    &htmlize::unescape_attribute(text).replace("\\/", "/").replace("\\u0026", "&"),
                )
            }));
        }
        Some(groups)
    }
}

/// A page's text goes into a site's file and a command, where it must not name a variable of the
/// environment or end a quotation.
fn defused(text: &str) -> String {
    text.replace('$', "%24").replace('\'', "%27")
}

/// The address with those parameters of `query` that it lacks. Both may hold placeholders, which
/// parsing would escape.
pub(super) fn with_query(address: &str, query: &str) -> String {
    let lacks = |pair: &&str| {
        let name = pair.split_inclusive('=').next();
        name.is_some_and(|name| !address.split(['?', '&']).any(|own| own.starts_with(name)))
    };
    query.split('&').filter(lacks).fold(address.to_owned(), |address, pair| {
        let mark = if address.contains('?') { '&' } else { '?' };
        format!("{address}{mark}{pair}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_expression_is_valid() {
        for feed in PLATFORMS.iter().flat_map(|platform| &platform.feeds) {
            for expression in [&feed.address, &feed.markup] {
                assert!(Regex::new(&format!("(?i-u){expression}")).is_ok(), "{expression}");
            }
        }
    }

    #[test]
    fn a_portals_address_gives_its_feed() {
        let cases = "
            https://moss.legistar.com/Calendar.aspx https://webapi.legistar.com/v1/moss/events?$filter=EventDate+ge+datetime%27{today-30}%27&$orderby=EventDate
            https://moss.portal.civicclerk.com/ https://moss.api.civicclerk.com/v1/Events?$filter=startDateTime+ge+{today-30}T00:00:00Z&$orderby=startDateTime
            https://moss.civicweb.net/Portal/ https://moss.civicweb.net/Services/MeetingsService.svc/meetings?from={today-30}&to={today+365}
            https://go.boarddocs.com/oh/moss/Board.nsf/Public https://go.boarddocs.com/oh/moss/Board.nsf/BD-GETMeetingsListForSEO?open
            https://moss.primegov.com/public/portal https://moss.primegov.com/api/v2/PublicPortal/ListUpcomingMeetings
            https://pub-moss.escribemeetings.com/?Year=2031 https://pub-moss.escribemeetings.com/MeetingsCalendarView.aspx/GetCalendarMeetings
            https://moss.connpass.com/event/ https://moss.connpass.com/ja.atom
            https://moss.doorkeeper.jp/ https://api.doorkeeper.jp/groups/moss/events?sort=starts_at
            https://moss.libcal.com/calendar?cid=42 https://moss.libcal.com/ajax/calendar/list?c=42&date=0000-00-00&perpage=100&page=1
            https://calendar.google.com/calendar/embed?src=hall%40example.org&ctz=UTC https://calendar.google.com/calendar/ical/hall%40example.org/public/basic.ics
            https://example.org/shows?format=json https://example.org/shows";
        for (page, feed) in cases.lines().filter_map(|line| line.trim().split_once(' ')) {
            let first = offers(&page.parse().unwrap(), b"").into_iter().next();
            assert_eq!(first.map(|offer| offer.url.to_string()).as_deref(), Some(feed));
        }
        assert!(offers(&"https://example.org/events".parse().unwrap(), b"<p>Events").is_empty());
    }
}
