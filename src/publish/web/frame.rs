//! What surrounds a page's content: the header and the ways to subscribe.

use super::{
    access::Access,
    asked::{Asked, address},
};
use crate::{
    filter::{Filter, Period},
    publish::words::{self, Locale},
};

/// A calendar program deletes the events that leave a subscription, so past ones stay for a while.
const KEPT_IN_CALENDARS: Period = Period::Offset(-30);

pub(super) struct NavLink {
    pub label: String,
    pub href: String,
    pub is_current: bool,
}

impl NavLink {
    pub fn new(label: impl Into<String>, href: String) -> Self {
        Self { label: label.into(), href, is_current: false }
    }
}

pub(super) struct Frame<'a> {
    pub words: Locale,
    pub root: String,
    pub name: &'a str,
    /// What the page is, unless it is the agenda.
    pub heading: String,
    pub home: String,
    pub tabs: Vec<NavLink>,
    /// With each one's code.
    pub languages: Vec<(&'static str, NavLink)>,
    pub is_embedded: bool,
}

impl<'a> Frame<'a> {
    pub fn new(asked: &'a Asked, heading: impl Into<String>) -> Self {
        let (words, filter) = (asked.words, &asked.filter);
        let tab = |label, path: &str, filter| NavLink {
            is_current: asked.path.split('/').nth(1) == Some(path),
            ..NavLink::new(label, asked.link(path, filter))
        };
        let mut tabs = vec![tab(words.agenda, "", filter), tab(words.month, "month", filter)];
        if asked.access > Access::Reader && !asked.is_embedded {
            tabs.push(tab(words.sites, "sites", &asked.base));
        }
        let others = words::ALL.iter().filter(|other| other.code != words.code);
        let languages = others.map(|other| {
            let manner = asked.display_parameters().into_iter().filter(|(name, _)| *name != "lang");
            let parameters = filter.parameters().into_iter().chain(manner);
            let href = address("", parameters.chain([("lang", other.code.into())]));
            (other.code, NavLink::new(other.language, href))
        });
        Self {
            words,
            root: asked.root(),
            name: asked.settings.web.title.as_deref().unwrap_or(words.title),
            heading: heading.into(),
            home: asked.plain_link(""),
            tabs,
            languages: languages.collect(),
            is_embedded: asked.is_embedded,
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
    pub geojson: String,
}

impl Feeds {
    pub fn new(asked: &Asked, filter: &Filter) -> Self {
        let link = |kind| address(&format!("{}events.{kind}", asked.root()), filter.parameters());
        // The month that a page shows would soon be over, and its subscription empty.
        let when = filter.when.filter(|when| !matches!(when, Period::Month(_)));
        let has_days = when.or(filter.from).or(filter.to).is_some() || filter.all;
        let from = if has_days { filter.from } else { Some(KEPT_IN_CALENDARS) };
        let subscribed = Filter { when, from, ..filter.clone() };
        let calendar_address = asked.absolute(&address("events.ics", subscribed.parameters()));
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
            geojson: link("geojson"),
        }
    }
}
