//! What surrounds a page's content: the header, the search form and the ways to subscribe.

use super::{
    access::Access,
    visit::{Asked, Visit, address},
};
use crate::{
    event::Status,
    filter::{Filter, Period},
    publish::words::{self, Words},
};

pub(super) struct Link {
    pub label: String,
    pub href: String,
    pub is_current: bool,
}

impl Link {
    pub fn new(label: impl Into<String>, href: String) -> Self {
        Self { label: label.into(), href, is_current: false }
    }
}

pub(super) struct Frame<'a> {
    pub words: &'static Words,
    pub root: String,
    pub name: &'a str,
    /// What the page is, unless it is the agenda.
    pub heading: String,
    pub home: String,
    pub tabs: Vec<Link>,
    /// With each one's code.
    pub languages: Vec<(&'static str, Link)>,
    pub is_embedded: bool,
}

impl<'a> Frame<'a> {
    pub fn new(asked: &'a Asked, heading: impl Into<String>) -> Self {
        let (words, filter) = (asked.words, &asked.filter);
        let tab = |label, path: &str, filter| Link {
            is_current: asked.path.split('/').nth(1) == Some(path),
            ..Link::new(label, asked.link(path, filter))
        };
        let everything = Filter::default();
        let mut tabs = vec![tab(words.agenda, "", filter), tab(words.month, "month", filter)];
        if asked.access > Access::Reader && !asked.is_embedded {
            tabs.push(tab(words.sites, "sites", &everything));
        }
        let others = words::ALL.into_iter().filter(|other| other.code != words.code);
        let languages = others.map(|other| {
            let manner = asked.manner().into_iter().filter(|(name, _)| *name != "lang");
            let parameters = filter.parameters().into_iter().chain(manner);
            let href = address("", parameters.chain([("lang", other.code.into())]));
            (other.code, Link::new(other.language, href))
        });
        Self {
            words,
            root: asked.root(),
            name: asked.settings.web.title.as_deref().unwrap_or(words.title),
            heading: heading.into(),
            home: asked.link("", &everything),
            tabs,
            languages: languages.collect(),
            is_embedded: asked.is_embedded,
        }
    }
}

/// The search form, filled in with the current filter.
pub(super) struct Form<'a> {
    pub filter: &'a Filter,
    /// Parameters that have no field.
    pub hidden: Vec<(&'static str, String)>,
    /// The first and last day, on the agenda.
    pub days: Option<[String; 2]>,
    pub shortcuts: Vec<Link>,
    /// Each with whether it is chosen.
    pub sites: Vec<(&'a str, bool)>,
    pub statuses: Vec<(&'static str, &'static str, bool)>,
    pub is_open: bool,
    pub clear: Option<String>,
}

impl<'a> Form<'a> {
    pub fn new(visit: &Visit<'a>, has_days: bool) -> Self {
        let Asked { words, filter, path, .. } = visit.asked;
        let day = |period: Option<Period>| match period {
            Some(Period::Day(day)) => day.to_string(),
            _ => String::new(),
        };
        let days = [day(filter.from), day(filter.to)];
        let mut fields = vec!["q", "place", "site", "tag", "status"];
        fields
            .extend(["from", "to"].iter().zip(&days).filter(|it| !it.1.is_empty()).map(|it| it.0));
        // A field shows the first of its values.
        let mut hidden = filter.parameters();
        for field in fields {
            hidden.iter().position(|(name, _)| *name == field).map(|first| hidden.remove(first));
        }
        hidden.extend(visit.asked.manner());

        let shortcut = |(label, when): (&str, _)| {
            let chosen = Filter { when, from: None, to: None, ..filter.clone() };
            Link {
                is_current: chosen == *filter,
                ..Link::new(label, visit.asked.link("", &chosen))
            }
        };
        let shortcuts = [
            (words.upcoming, None),
            (words.today, Some(Period::Offset(0))),
            (words.tomorrow, Some(Period::Offset(1))),
            (words.weekend, Some(Period::Weekend)),
            (words.week, Some(Period::Week)),
        ];
        let mut sites: Vec<_> = visit.known.sites.iter().map(String::as_str).collect();
        let chosen = filter.site.first().map(String::as_str);
        sites.extend(chosen.filter(|site| !sites.contains(site)));
        let status = |(status, label): (Status, _)| {
            (status.name(), label, filter.status.first() == Some(&status))
        };
        let beyond_words = Filter { search: None, when: None, ..filter.clone() };
        let is_open = beyond_words != Filter::default();
        Self {
            filter,
            hidden,
            days: has_days.then_some(days),
            shortcuts: shortcuts.into_iter().filter(|_| has_days).map(shortcut).collect(),
            sites: sites.into_iter().map(|site| (site, Some(site) == chosen)).collect(),
            statuses: Status::ALL.into_iter().zip(words.statuses).map(status).collect(),
            is_open,
            clear: (is_open || filter.search.is_some())
                .then(|| visit.asked.link(path.trim_start_matches('/'), &Filter::default())),
        }
    }
}

/// The exports of a filter.
pub(super) struct Feeds {
    /// With the `webcal` scheme, which subscribes where `http` would import once.
    pub subscription: Option<String>,
    pub calendar_address: Option<String>,
    pub calendar: String,
    pub atom: String,
    pub csv: String,
    pub json: String,
}

impl Feeds {
    pub fn new(asked: &Asked, filter: &Filter) -> Self {
        let link = |extension| address(&format!("events.{extension}"), filter.parameters());
        let calendar_address = asked.home().and_then(|home| home.join(&link("ics")).ok());
        let after_scheme = |url: &url::Url| url[url::Position::AfterScheme..].to_owned();
        Self {
            subscription: calendar_address
                .as_ref()
                .map(|url| format!("webcal{}", after_scheme(url))),
            calendar_address: calendar_address.map(String::from),
            calendar: link("ics"),
            atom: link("atom"),
            csv: link("csv"),
            json: link("json"),
        }
    }
}
