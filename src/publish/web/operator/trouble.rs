//! What is wrong with a site, what that means for its events, and what to do next.

use std::path::PathBuf;

use askama::Template;
use rusqlite::Result;
use rustc_hash::FxHashSet;

use super::{
    KeptPage, View, kept,
    phrases::{count, prose, when},
};
use crate::{
    config::Site,
    drift::{Ground, Health, is_upcoming},
    event::Record,
    folding::folded,
    publish::standing::SiteStanding,
    store::sites,
};

/// So many events of a list are shown at once, and so many once it is opened.
const FIRST_EVENTS: usize = 6;
const MOST_EVENTS: usize = 200;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TroubleKind {
    Held,
    Unsure,
    BadFile,
    Failing,
    RulesBroken,
}

#[derive(Template)]
#[template(path = "operator/trouble.html")]
pub struct Trouble {
    pub site: String,
    pub kind: TroubleKind,
    pub reason: String,
    /// A bad file's error, with its line.
    error: Option<String>,
    lists: Vec<EventList>,
    next_step: Option<String>,
}

struct EventList {
    heading: String,
    first: Vec<Record>,
    rest: Vec<Record>,
    more: usize,
}

impl TroubleKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::Unsure => "unsure",
            Self::BadFile => "bad-file",
            Self::Failing => "failing",
            Self::RulesBroken => "rules-broken",
        }
    }
}

impl Trouble {
    /// The kind and the reason alone, which are quick to find.
    pub fn of(view: &View, standing: &SiteStanding) -> Result<Option<Self>> {
        let trouble = |kind, reason: Option<String>| Self {
            site: standing.site.clone(),
            kind,
            reason: reason.unwrap_or_default(),
            error: None,
            lists: Vec::new(),
            next_step: None,
        };
        if !standing.needs_attention {
            return Ok(None);
        } else if standing.health == TroubleKind::BadFile.name() {
            return Ok(Some(trouble(TroubleKind::BadFile, standing.reason.clone())));
        }
        // While the daemon is stopped, "overdue" hides the health of the last crawl.
        let state = sites::load(view.connection, &standing.site)?.unwrap_or_default();
        Ok(state.last.and_then(|last| {
            let kind = match last.health {
                Health::Held if state.memory.ground == Some(Ground::Unsure) => TroubleKind::Unsure,
                Health::Held => TroubleKind::Held,
                Health::Failing => TroubleKind::Failing,
                Health::RulesBroken => TroubleKind::RulesBroken,
                _ => return None,
            };
            Some(trouble(kind, last.reason))
        }))
    }

    /// Adds the events that it concerns, or the faulty line of the file.
    pub fn explained(mut self, view: &View, file: Option<&PathBuf>) -> Result<Self> {
        let site = match file.map(|file| Site::load(file, view.settings)) {
            Some(Ok(site)) => site,
            Some(Err(error)) => return Ok(Self { error: Some(error.annotated()), ..self }),
            None => return Ok(self),
        };
        let now = view.now.to_zoned_datetime(site.zone.clone());
        let mut kept = kept::listed(view.connection, &site.name)?;
        let is_held = matches!(self.kind, TroubleKind::Held | TroubleKind::Unsure);
        let (mut heading, mut new) = ("Kept as they are", Vec::new());
        if is_held && let Some(page) = KeptPage::held(view.connection, &site)? {
            new = page.read(view.connection, &site)?.map(|it| it.records).unwrap_or_default();
            kept = page.known(view.connection, &site)?;
            let name = |record: &Record| (record.starts_at.date(), folded(&record.title));
            let [before, after] =
                [&kept, &new].map(|all| FxHashSet::from_iter(all.iter().map(name)));
            kept.retain(|record| !after.contains(&name(record)));
            new.retain(|record| !before.contains(&name(record)));
            heading = "No longer on the page, but kept";
        }
        kept.retain(|record| {
            self.kind != TroubleKind::RulesBroken && is_upcoming(record.starts_at, &now)
        });
        self.lists.extend(EventList::of(heading, "upcoming event", kept));
        self.lists.extend(EventList::of("Read from the page, but not stored", "event", new));
        Ok(self)
    }

    /// Adds what to do, for a page that has no buttons to do it with.
    pub(super) fn with_next_step(self, view: &View, standing: &SiteStanding) -> Self {
        let is_plain = self.site.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let quoted = format!("'{}'", self.site.replace('\'', r"'\''"));
        let site = if is_plain { &self.site } else { &quoted };
        let again = view.relative(&standing.due_at);
        let step = match self.kind {
            TroubleKind::Held => format!(
                "The hold ends by itself at the first good page. If this page is right, run \
                 `hedgerow accept {site}`; if it is misread, run `hedgerow review {site}`."
            ),
            TroubleKind::Unsure => format!(
                "If these events are right, run `hedgerow accept {site}`; if not, point at one \
                 with `hedgerow review {site}`."
            ),
            TroubleKind::BadFile => {
                "Correct the file, and the daemon reads it again at once. Until then \
                the site's events are kept."
                    .to_owned()
            }
            TroubleKind::Failing => format!(
                "The next try is {again}, or run `hedgerow crawl {site}`. If the page has moved, \
                 change `url` in the site's file."
            ),
            TroubleKind::RulesBroken => "Update or remove the rules in the site's file.".to_owned(),
        };
        Self { next_step: Some(step), ..self }
    }
}

impl EventList {
    fn of(heading: &str, noun: &str, mut first: Vec<Record>) -> Option<Self> {
        let total = Some(first.len()).filter(|&total| total > 0)?;
        first.truncate(MOST_EVENTS);
        let rest = first.split_off(total.min(FIRST_EVENTS));
        let heading = format!("{heading}: {}", count(total, noun));
        Some(Self { heading, more: total - first.len(), first, rest })
    }
}
