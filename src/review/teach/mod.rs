//! Teaching a site by clicking on its page.
//!
//! Opening the page makes a [`SiteDraft`]. Each click changes the form, which holds the
//! [`Corrections`]. The `preview` reads the page as if they were in the site's file, and saving puts
//! them there.

mod corrections;
mod dates;
mod draft;
mod feed;
mod outline;
mod preview;
mod records;

use std::sync::Arc;

use anyhow::Result;
use askama::Template;

pub(super) use self::draft::SiteDraft;
use self::{corrections::Corrections, dates::Click, draft::CorrectedSite, preview::PreviewMarkup};
use super::{
    reply::{Refusal, ReviewReply},
    site_file::SiteText,
    sites,
    visit::ReviewVisit,
};
use crate::{
    adding::create_file,
    config::Site,
    drift::Ground,
    publish::web::operator::{Links, View, host},
    store,
};

#[derive(Template)]
#[template(path = "review/templates/teach.html")]
struct TeachPage<'a> {
    view: View<'a>,
    site: &'a Site,
    number: i64,
    fetched_at: Option<jiff::Timestamp>,
    draft: &'a SiteDraft,
    preview: PreviewMarkup,
}

#[derive(Template)]
#[template(path = "review/templates/add.html")]
struct Add<'a> {
    links: &'a Links,
}

pub(super) fn site(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let file = SiteText::read(&sites::path_of(visit, name)?)?;
    let Ok(site) = Site::parse(&file.path, &file.text, &visit.settings) else {
        return Ok(ReviewReply::moved(visit.links.on_site(name, "file")));
    };
    let address = visit.form.text("url").parse().ok().map(|place: u32| place.saturating_sub(1));
    show(visit, SiteDraft::of_site(visit, &site, file, address)?)
}

pub(super) fn new_site(visit: &ReviewVisit) -> Result<ReviewReply> {
    let is_ticked = |name| visit.form.get(name).is_some();
    match visit.form.get("url") {
        Some(url) => {
            show(visit, SiteDraft::of_url(visit, url, is_ticked("render"), !is_ticked("here"))?)
        }
        None => visit.page("add", "Add a site", &Add { links: &visit.links }),
    }
}

fn show(visit: &ReviewVisit, draft: SiteDraft) -> Result<ReviewReply> {
    let site = &Site::parse(&draft.path, &draft.text, &visit.settings)?;
    let draft = Arc::new(draft);
    let preview = PreviewMarkup::of(visit, &draft, &Corrections::default())?;
    let number = visit.server.drafts.put(Arc::clone(&draft));
    let tab = if draft.file.is_some() { "sites" } else { "add" };
    let (view, fetched_at) = (visit.view(), Some(draft.page.fetched.at));
    visit.page(
        tab,
        &site.name,
        &TeachPage { view, site, number, fetched_at, draft: &draft, preview },
    )
}

pub(super) fn preview(visit: &ReviewVisit) -> Result<ReviewReply> {
    ReviewReply::json(&PreviewMarkup::of(
        visit,
        &*SiteDraft::of(visit)?,
        &Corrections::of(&visit.form),
    )?)
}

/// Reads a clicked text as the example's date, or as its time.
pub(super) fn date(visit: &ReviewVisit) -> Result<ReviewReply> {
    let (draft, form) = (SiteDraft::of(visit)?, &visit.form);
    let CorrectedSite { site, reading, .. } = draft.corrected(visit, &Corrections::default())?;
    let reading = reading.unwrap_or_default();
    let click = Click {
        before: form.text("before"),
        text: form.text("text").trim(),
        after: form.text("after"),
        language: site.extract.language.as_deref().or(reading.language.as_deref()),
        now: &draft.page.time_in(&site),
        records: &reading.records,
    };
    let field = form.text("field");
    let start = if field == "time" { click.as_time() } else { click.as_date() };
    let help = "select all of it with the mouse, or type it";
    ReviewReply::json(
        &start
            .ok_or_else(|| Refusal::mistake(format!("no {field} in “{}”; {help}", click.text)))?,
    )
}

pub(super) fn save(visit: &ReviewVisit) -> Result<ReviewReply> {
    let (draft, corrections) = (SiteDraft::of(visit)?, Corrections::of(&visit.form));
    if corrections.example.is_none()
        && ["title", "time", "place"].iter().any(|it| !visit.form.text(it).is_empty())
    {
        return Err(Refusal::mistake("the example needs its date too"));
    }
    let CorrectedSite { text, site, .. } = draft.corrected(visit, &corrections)?;
    match &draft.file {
        Some(file) => file.replace(&text)?,
        None => create_file(&draft.path, &text)?,
    }
    let name = site.name.clone();
    let crawled = sites::crawl(visit, site.clone(), None).and_then(|outcome| {
        // The person has just seen these events, which confirms them. Any other hold stands.
        let state = visit.store.read(|db| store::sites::load(db, &name))?;
        match state.and_then(|state| state.memory.ground) {
            unsure @ Some(Ground::Unsure) => sites::crawl(visit, site, unsure),
            _ => Ok(outcome),
        }
    });
    ReviewReply::json(&sites::report_saved(visit, &name, crawled))
}

impl TeachPage<'_> {
    /// The address of this screen for each `url` of the site, with its host.
    fn addresses(&self) -> Vec<(String, String)> {
        let path = Links::site_path(&self.site.name) + "/teach";
        let link = |place: usize| self.view.links.with(&path, &[("url", &place.to_string())]);
        (1..).zip(&self.site.urls).map(|(place, it)| (link(place), host(it.url()))).collect()
    }
}
