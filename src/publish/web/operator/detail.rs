//! One site: its trouble, its last redesign, its crawls and patterns, and how its page is read.

use std::collections::BTreeSet;

use askama::Template;
use jiff::Timestamp;
use rusqlite::Result;

use super::{
    KeptPage, Trouble, TroubleKind, View,
    chart::Chart,
    effects::{self, Effects, FieldMove},
    marked::Marked,
    phrases::prose,
};
use crate::{
    config::Site,
    drift::Verdict,
    fetch,
    publish::standing::SiteStanding,
    store::{crawls, patterns},
};

#[derive(Template)]
#[template(path = "operator/detail.html")]
pub struct SiteDetail<'a> {
    view: &'a View<'a>,
    standing: SiteStanding,
    pub trouble: Option<Trouble>,
    pub has_file: bool,
    /// The markup of the buttons that act on the site.
    pub actions: String,
    hosts: BTreeSet<String>,
    chart: Option<Chart>,
    crawls: Vec<(crawls::LoggedCrawl, Effects<'a>)>,
    /// The last crawl that learned the site again, by its place in `crawls`.
    redesign: Option<(usize, Vec<FieldMove>)>,
    versions: Vec<patterns::PatternVersion>,
    page: Option<MarkedPage>,
}

struct MarkedPage {
    name: String,
    fetched_at: Option<Timestamp>,
    marked: Result<Marked, String>,
}

impl<'a> SiteDetail<'a> {
    pub fn of(view: &'a View, name: &str) -> Result<Option<Self>> {
        let file = view.file_of(name);
        let Some(standing) = view.standing(name, file.as_ref())? else { return Ok(None) };
        let trouble = Trouble::of(view, &standing)?.map(|it| it.explained(view, file.as_ref()));
        let trouble = trouble.transpose()?;
        let site = file.as_ref().and_then(|file| Site::load(file, view.settings).ok());
        let crawls = crawls::of(view.connection, name)?;
        let versions = patterns::versions(view.connection, name)?;
        let (mut redesign, mut page) = (None, None);
        if let Some(site) = &site {
            if let Some(at) = crawls.iter().rposition(|crawl| crawl.verdict == Verdict::Relearned) {
                redesign =
                    Some((at, effects::moves(view, site, &versions, crawls[at].crawled_at)?));
            }
            let is_held = trouble.as_ref().is_some_and(|it| it.kind <= TroubleKind::Unsure);
            page = MarkedPage::of(view, site, is_held)?;
        }
        let (chart, effects) = (Chart::of(&crawls), Effects::of_each(view, name, &crawls)?);
        Ok(Some(Self {
            view,
            standing,
            trouble,
            has_file: file.is_some(),
            actions: String::new(),
            hosts: site.iter().flat_map(|site| &site.urls).map(|it| host(it.url())).collect(),
            chart,
            crawls: crawls.into_iter().zip(effects).collect(),
            redesign,
            versions,
            page,
        }))
    }

    pub(super) fn with_next_step(mut self) -> Self {
        self.trouble = self.trouble.map(|it| it.with_next_step(self.view, &self.standing));
        self
    }
}

impl MarkedPage {
    fn of(view: &View, site: &Site, is_held: bool) -> Result<Option<Self>> {
        let page = match KeptPage::held(view.connection, site)?.filter(|_| is_held) {
            Some(held) => Some(held),
            None => KeptPage::latest(view, site)?,
        };
        let Some(page) = page else { return Ok(None) };
        let written = site.urls.get(page.address as usize).map_or(site.url(), |it| it.url());
        let concealer = fetch::Concealer::new([written], &site.fetch);
        let conceal = |text: &str| concealer.text(text);
        let marked = match page.read(view.connection, site)? {
            Ok(reading) => Ok(Marked::of(&reading, &conceal)),
            Err(error) => Err(conceal(&error.to_string())),
        };
        Ok(Some(Self { fetched_at: Some(page.fetched.at), name: page.name, marked }))
    }
}

/// A private feed's secret may be anywhere after the host, so that is all that is shown of it.
pub fn host(url: &url::Url) -> String {
    match url.host_str() {
        Some(_) => url[url::Position::BeforeHost..url::Position::AfterPort].to_owned(),
        None => url.path_segments().and_then(Iterator::last).unwrap_or_default().to_owned(),
    }
}
