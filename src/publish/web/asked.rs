//! What a request asks for, and links that keep to it.

use std::sync::Arc;

use axum::http::{HeaderMap, header, request::Parts, uri::Authority};
use url::{Url, form_urlencoded};

use super::access::{Access, Door};
use crate::{
    config::Settings,
    filter::{Filter, Period},
    publish::words::{self, Locale, Wording, fill},
    store::query::ListPosition,
    typos::closest,
};

/// The parameters that are no filters.
const NAMES: [&str; 7] = ["after", "limit", "page", "embed", "lang", "base", "chosen"];
/// What other programs call our filters.
const SYNONYMS: [(&str, &str); 7] = [
    ("query", "q"),
    ("category", "tag"),
    ("location", "place"),
    ("date", "when"),
    ("start", "from"),
    ("end", "to"),
    ("since", "changed_since"),
];
/// A `base` with no conditions, since an empty parameter counts as none.
const EVERYTHING: &str = "-";

pub(super) struct Asked {
    pub path: String,
    pub filter: Filter,
    /// The filter that a webmaster gave an embedded page. Its links keep these conditions.
    pub base: Filter,
    pub after: Option<ListPosition>,
    pub limit: Option<usize>,
    /// The number of a page of sites, from 1.
    pub page: usize,
    pub words: Locale,
    /// The language that a link chose, which other links must keep.
    pub chosen_language: Option<String>,
    /// The page is in a frame of another site's.
    pub is_embedded: bool,
    pub access: Access,
    pub settings: Arc<Settings>,
    /// The first parameter that could not be read.
    pub mistake: Option<Mistake>,
    host: Option<Authority>,
}

pub(super) struct Mistake {
    pub name: String,
    pub value: String,
    /// In English, for whoever wrote the address.
    pub why: String,
    /// The parameter that was probably meant.
    meant: Option<&'static str>,
}

impl Asked {
    pub fn read(request: &Parts, settings: Arc<Settings>, door: Door) -> Self {
        let headers = &request.headers;
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()?.parse().ok());
        let query = request.uri.query().unwrap_or_default();
        let parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
        let value_of = |name| parameters.iter().rfind(|it| it.0 == name).map(|it| &*it.1);
        let chosen_language = value_of("lang").filter(|tag| named(tag).is_some());
        let tag = chosen_language.or_else(|| preferred(headers)).unwrap_or_default();
        let fixed = settings.web.language.filter(|_| chosen_language.is_none()).map(words::of);
        let mut asked = Self {
            path: request.uri.path().to_owned(),
            filter: Filter::default(),
            base: Filter::default(),
            after: None,
            limit: None,
            page: 1,
            words: Locale::new(fixed.or(named(tag)).unwrap_or(&words::ALL[0]), &settings.web, tag),
            chosen_language: chosen_language.map(String::from),
            is_embedded: value_of("embed").is_some_and(|it| !matches!(it, "" | "0" | "false")),
            access: Access::of(door, settings.web.operator_pages, host.as_ref(), headers),
            settings,
            mistake: None,
            host,
        };
        for (name, value) in parameters.iter().filter(|(_, value)| !value.is_empty()) {
            let meant = near_miss(name);
            let why = meant.map(|meant| format!("there is no `{name}`; did you mean `{meant}`?"));
            if let Some(why) = why.or_else(|| asked.set(name, value).err()) {
                let (name, value) = (name.to_string(), value.chars().take(60).collect());
                asked.mistake.get_or_insert(Mistake { name, value, why, meant });
            }
        }
        // The form sends the shortcut that was `chosen`, which dates typed into it replace.
        let is_dated = [asked.filter.from, asked.filter.to].iter().any(Option::is_some);
        let shortcut = value_of("chosen").filter(|_| !is_dated).and_then(|it| it.parse().ok());
        asked.filter.when = asked.filter.when.or(shortcut);
        if asked.is_embedded && value_of("base").is_none() {
            asked.base = asked.filter.clone();
        }
        asked
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let number = || {
            let number = value.parse().ok().filter(|&number: &usize| number > 0);
            number.ok_or_else(|| format!("`{name}` is a number from 1"))
        };
        match name {
            "after" => self.after = Some(value.parse()?),
            "limit" => self.limit = Some(number()?),
            "page" => self.page = number()?,
            "base" => {
                self.base = Filter::from_parameters(form_urlencoded::parse(value.as_bytes()))?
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

    /// Whether it is for a file of events, which is for programs to read.
    pub fn is_export(&self) -> bool {
        self.path.starts_with("/events") && self.path.contains('.')
    }

    /// Links are relative, so that a proxy may serve the pages under any path.
    pub fn root(&self) -> String {
        match self.path.matches('/').count() {
            ..=1 => "./".into(),
            depth => "../".repeat(depth - 1),
        }
    }

    /// The parameters that say how pages are shown: their language and embedding.
    pub fn display_parameters(&self) -> Vec<(&'static str, String)> {
        let base = address("", self.base.parameters());
        let base = base.strip_prefix('?').unwrap_or(EVERYTHING).to_owned();
        let embedding = [("embed", "1".into()), ("base", base)];
        let language = self.chosen_language.clone().map(|tag| ("lang", tag));
        language.into_iter().chain(embedding.into_iter().filter(|_| self.is_embedded)).collect()
    }

    /// A link to a page that shows a filter's events in the same language and frame as this one.
    pub fn link(&self, path: &str, filter: &Filter) -> String {
        let is_implied = |name: &str| name == "base" && *filter == self.base;
        let display = self.display_parameters().into_iter().filter(|(name, _)| !is_implied(name));
        address(&(self.root() + path), filter.parameters().into_iter().chain(display))
    }

    /// A link that drops what the reader has chosen.
    pub fn plain_link(&self, path: &str) -> String {
        self.link(path, &self.base)
    }

    /// This page with another filter.
    pub fn link_here(&self, filter: &Filter) -> String {
        self.link(self.path.trim_start_matches('/'), filter)
    }

    /// The same list from another position, or from its start.
    pub fn link_after(&self, after: Option<ListPosition>) -> String {
        let limit = self.limit.map(|limit| ("limit", limit.to_string()));
        let after = after.map(|after| ("after", after.to_string()));
        let more = limit.into_iter().chain(self.display_parameters()).chain(after);
        let path = self.root() + self.path.trim_start_matches('/');
        address(&path, self.filter.parameters().into_iter().chain(more))
    }

    /// The whole address of a page, for a calendar or a search engine.
    pub fn absolute(&self, path: &str) -> Option<Url> {
        let given = self.settings.web.url.clone();
        let home = given.or_else(|| Url::parse(&format!("http://{}/", self.host.as_ref()?)).ok());
        home?.join(path).ok()
    }

    /// The filter, with these days in place of its own.
    pub fn during(&self, when: Option<Period>) -> Filter {
        Filter { when, from: None, to: None, ..self.filter.clone() }
    }
}

impl Mistake {
    /// For a reader, in their language.
    pub fn message(&self, words: &Wording) -> String {
        match (self.meant, self.name.as_str()) {
            (Some(meant), _) => fill(words.bad_name, meant),
            (None, "when" | "from" | "to") => fill(words.bad_day, &self.value),
            (None, _) => fill(words.bad_value, &self.value),
        }
    }
}

/// The parameter that an unknown one is a slip for. Others, such as `utm_source`, are passed over.
fn near_miss(name: &str) -> Option<&'static str> {
    let known = || Filter::NAMES.into_iter().chain(NAMES);
    let synonym = SYNONYMS.into_iter().find(|(other, _)| *other == name).map(|(_, ours)| ours);
    let is_known = known().any(|known| known == name.replace('-', "_"));
    (!is_known).then(|| synonym.or_else(|| closest(name, known())))?
}

pub(super) fn address(
    path: &str,
    parameters: impl IntoIterator<Item = (&'static str, String)>,
) -> String {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// The first language that we have of those that the browser lists, its favourite first.
fn preferred(headers: &HeaderMap) -> Option<&str> {
    let listed = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split(',');
    listed.filter_map(|entry| entry.trim().split(';').next()).find(|tag| named(tag).is_some())
}

fn named(tag: &str) -> Option<&'static Wording> {
    let code = tag.split('-').next()?;
    words::ALL.iter().find(|words| words.code.eq_ignore_ascii_case(code))
}
