//! The pages of sites, and the actions on one: crawl it, accept it, change its file.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use askama::Template;
use tokio::runtime::Handle;

use super::{
    reply::{Button, Buttons, Done, Refusal, ReviewReply, no_such_page},
    site_file::SiteText,
    visit::ReviewVisit,
};
use crate::{
    config::Site,
    crawl::{Crawler, Outcome},
    drift::Ground,
    fetch,
    publish::web::operator::{
        Links, SiteDetail, SiteList, Trouble, TroubleKind,
        phrases::{count, prose},
    },
    store::{Store, sites},
};

#[derive(Template)]
#[template(path = "review/templates/file.html")]
struct File<'a> {
    links: &'a Links,
    name: &'a str,
    file: SiteText,
    error: Option<String>,
}

pub(super) fn list(visit: &ReviewVisit) -> Result<ReviewReply> {
    let (view, page) = (visit.view(), visit.form.text("page").parse().unwrap_or(1));
    visit.page("sites", "Sites", &SiteList::of(&view, visit.form.text("q").trim(), page)?)
}

pub(super) fn detail(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let view = visit.view();
    let mut detail = SiteDetail::of(&view, name)?.ok_or_else(no_such_page)?;
    if detail.has_file {
        detail.actions = buttons(&view.links, name, detail.trouble.as_ref()).render()?;
    }
    visit.page("sites", name, &detail)
}

/// A site's buttons, beginning with the one that is most likely wanted.
pub(super) fn buttons(links: &Links, name: &str, trouble: Option<&Trouble>) -> Buttons {
    let path = |verb| format!("{}/{verb}", Links::site_path(name));
    let reason = trouble.map(|trouble| fingerprint(&trouble.reason)).unwrap_or_default();
    let accept =
        |label| Button::action(label, 'y', links.with(&path("accept"), &[("for", &reason)]));
    let teach = |label| Button::link(label, 'n', links.to(&path("teach")));
    let crawl = Button::action("Crawl now", 'c', links.to(&path("crawl")));
    let edit = Button::link("Edit its file", 'e', links.to(&path("file")));
    Buttons(match trouble.map(|trouble| trouble.kind) {
        Some(TroubleKind::Unsure) => vec![accept("These are right"), teach("Correct them"), edit],
        Some(TroubleKind::Held) => {
            vec![accept("The page is right"), teach("It is misread"), crawl, edit]
        }
        Some(TroubleKind::BadFile) => vec![edit],
        Some(TroubleKind::Failing) => vec![crawl, teach("Look at the page"), edit],
        Some(TroubleKind::RulesBroken) => vec![edit, teach("Look at the page")],
        None => vec![teach("Correct the reading"), crawl, edit],
    })
}

pub(super) fn crawl_now(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let site = Site::load(&path_of(visit, name)?, &visit.settings)?;
    ReviewReply::json(&report(&crawl(visit, site, None)?))
}

/// Overrules only the hold that the person was shown.
pub(super) fn accept(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let site = Site::load(&path_of(visit, name)?, &visit.settings)?;
    let state = visit.store.read(|db| sites::load(db, name))?.unwrap_or_default();
    let reason = state.last.and_then(|last| last.reason).unwrap_or_default();
    let ground = state.memory.ground.filter(|_| fingerprint(&reason) == visit.form.text("for"));
    let outdated =
        || Refusal::outdated(format!("{name} is no longer held for that; reload the page"));
    ReviewReply::json(&report(&crawl(visit, site, Some(ground.ok_or_else(outdated)?))?))
}

pub(super) fn file(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let file = SiteText::read(&path_of(visit, name)?)?;
    let error = Site::load(&file.path, &visit.settings).err().map(|error| error.annotated());
    visit.page("sites", name, &File { links: &visit.links, name, file, error })
}

pub(super) fn save_file(visit: &ReviewVisit, name: &str) -> Result<ReviewReply> {
    let (file, text) = (SiteText::read(&path_of(visit, name)?)?, visit.form.text("text"));
    file.require_version(visit.form.text("version"))?;
    let site = Site::parse(&file.path, text, &visit.settings)?;
    file.replace(text)?;
    ReviewReply::json(&report_saved(visit, name, crawl(visit, site, None)))
}

pub(super) fn path_of(visit: &ReviewVisit, name: &str) -> Result<PathBuf> {
    visit.view().file_of(name).ok_or_else(no_such_page)
}

pub(super) fn crawl(visit: &ReviewVisit, site: Site, waived: Option<Ground>) -> Result<Outcome> {
    // The crawl would be recorded as failed, though the daemon may well have the variable.
    for address in &site.urls {
        fetch::check_environment(address.url(), &site.fetch)
            .context("start `hedgerow review` with the daemon's environment")?;
    }
    let setup = &visit.server.setup;
    let crawler = Crawler::new(Store::open(&setup.db)?, &visit.settings, setup.clock)?;
    Ok(Handle::current().block_on(crawler.try_crawl(&Arc::new(site), waived, || ()))?)
}

/// The file is saved whatever becomes of the crawl.
pub(super) fn report_saved(visit: &ReviewVisit, name: &str, crawled: Result<Outcome>) -> Done {
    let done = crawled.map(|outcome| report(&outcome)).unwrap_or_else(|error| Done {
        message: format!("It was not crawled: {error:#}."),
        is_trouble: true,
        ..Done::default()
    });
    Done { message: format!("Saved. {}", done.message), next: Some(visit.links.site(name)), ..done }
}

fn report(outcome: &Outcome) -> Done {
    let Outcome { site, verdict, reason, listed, changes, .. } = outcome;
    let message = match reason.as_ref().filter(|_| !verdict.is_good()) {
        Some(reason) => format!("The crawl of {site} ended as {verdict}: {reason}."),
        None => format!(
            "{site} lists {}: {} added, {} changed, {} gone.",
            count(*listed, "event"),
            changes.added,
            changes.changed,
            changes.missing
        ),
    };
    Done { message, is_trouble: !verdict.is_good(), ..Done::default() }
}

fn fingerprint(text: &str) -> String {
    format!("{:x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}
