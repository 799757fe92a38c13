//! What a request asks for, and links that keep to it.

use std::sync::Arc;

use axum::http::{HeaderMap, header, request::Parts, uri::Authority};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::Connection;
use url::{Url, form_urlencoded};

use super::{
    Setup,
    access::{Access, Door},
    readers::Known,
};
use crate::{
    config::Settings,
    filter::Filter,
    publish::words::{self, Words},
    store::query::{Position, Search},
};

pub(super) struct Asked {
    pub path: String,
    pub filter: Filter,
    pub after: Option<Position>,
    pub limit: Option<usize>,
    /// The number of a page of sites, from 1.
    pub page: usize,
    pub words: &'static Words,
    /// The language was chosen by a link, so other links must keep it.
    pub has_chosen_language: bool,
    /// The page is in a frame of another site's.
    pub is_embedded: bool,
    pub access: Access,
    pub settings: Arc<Settings>,
    host: Option<Authority>,
}

impl Asked {
    /// Also gives the first mistake in the address.
    pub fn read(request: &Parts, settings: Arc<Settings>, door: Door) -> (Self, Option<String>) {
        let headers = &request.headers;
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()?.parse().ok());
        let mut asked = Self {
            path: request.uri.path().to_owned(),
            filter: Filter::default(),
            after: None,
            limit: None,
            page: 1,
            words: settings.web.language.map_or_else(|| preferred(headers), words::of),
            has_chosen_language: false,
            is_embedded: false,
            access: Access::of(door, settings.web.operator_pages, host.as_ref(), headers),
            settings,
            host,
        };
        let parameters = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
        let mistakes = parameters.filter_map(|(name, value)| asked.set(&name, &value).err());
        let mistake = mistakes.reduce(|first, _| first);
        (asked, mistake)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let number = || {
            let number = value.parse().ok().filter(|&number: &usize| number > 0);
            number.ok_or_else(|| format!("`{name}` is a number from 1"))
        };
        match name {
            _ if value.is_empty() => {}
            "after" => self.after = Some(value.parse()?),
            "limit" => self.limit = Some(number()?),
            "page" => self.page = number()?,
            "embed" => self.is_embedded = true,
            "lang" => {
                if let Some(words) = named(value) {
                    (self.words, self.has_chosen_language) = (words, true);
                }
            }
            _ => self.filter.set(name, value)?,
        }
        Ok(())
    }

    /// Whether it asks for more than some days, and so may have to pass over many events.
    pub fn is_filtered(&self) -> bool {
        let is_of_days = |name: &str| matches!(name, "when" | "from" | "to");
        self.filter.parameters().iter().any(|(name, _)| !is_of_days(name))
    }

    /// Links are relative, so that a proxy may serve the pages under any path.
    pub fn root(&self) -> String {
        match self.path.matches('/').count() {
            ..=1 => "./".into(),
            depth => "../".repeat(depth - 1),
        }
    }

    /// The parameters that say how pages are shown.
    pub fn manner(&self) -> Vec<(&'static str, String)> {
        let language = self.has_chosen_language.then(|| ("lang", self.words.code.into()));
        language.into_iter().chain(self.is_embedded.then(|| ("embed", "1".into()))).collect()
    }

    /// A link to a page that shows a filter's events in the same manner as this one.
    pub fn link(&self, path: &str, filter: &Filter) -> String {
        address(&(self.root() + path), filter.parameters().into_iter().chain(self.manner()))
    }

    /// The same page, further on.
    pub fn link_after(&self, after: Position) -> String {
        let limit = self.limit.map(|limit| ("limit", limit.to_string()));
        let more = limit.into_iter().chain(self.manner()).chain([("after", after.to_string())]);
        let path = self.root() + self.path.trim_start_matches('/');
        address(&path, self.filter.parameters().into_iter().chain(more))
    }

    /// Where the agenda is, for a reader to give to a calendar.
    pub fn home(&self) -> Option<Url> {
        let given = self.settings.web.url.clone();
        given.or_else(|| Url::parse(&format!("http://{}/", self.host.as_ref()?)).ok())
    }
}

pub(super) fn address(
    path: &str,
    parameters: impl IntoIterator<Item = (&'static str, String)>,
) -> String {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// Browsers list their languages with the favourite first.
fn preferred(headers: &HeaderMap) -> &'static Words {
    let listed = headers.get(header::ACCEPT_LANGUAGE).and_then(|listed| listed.to_str().ok());
    listed.unwrap_or_default().split(',').find_map(named).unwrap_or(words::ALL[0])
}

fn named(tag: &str) -> Option<&'static Words> {
    let code = tag.trim().split(['-', ';']).next()?;
    words::ALL.into_iter().find(|words| words.code.eq_ignore_ascii_case(code))
}

/// A request, with one moment of the database to answer it from.
pub(super) struct Visit<'a> {
    pub asked: &'a Asked,
    pub setup: &'a Setup,
    pub connection: &'a Connection,
    pub known: &'a Known,
}

impl Visit<'_> {
    pub fn search<'a>(&'a self, filter: &'a Filter) -> rusqlite::Result<Search<'a>> {
        Search::new(self.connection, filter, &self.known.zones, |zone| {
            self.setup.clock.now_in(zone)
        })
    }

    pub fn today_in(&self, zone: &TimeZone) -> Date {
        self.setup.clock.now_in(zone).date()
    }

    /// Where most of the sites are.
    pub fn today(&self) -> Date {
        self.today_in(self.known.zones.first().unwrap_or(&TimeZone::UTC))
    }

    pub fn now(&self) -> Timestamp {
        self.setup.clock.now()
    }

    /// The id or name in a path such as `/events/7`.
    pub fn subject(&self) -> String {
        let segment = self.asked.path.split('/').nth(2).unwrap_or_default();
        percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned()
    }
}
