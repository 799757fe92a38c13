//! The page beside the events that are read from it, as the corrections would leave them.

use anyhow::Result;
use askama::Template;
use serde::Serialize;

use super::{
    SiteDraft,
    corrections::{Corrections, LeftOut},
    draft::CorrectedSite,
    feed, outline,
    records::{self, ShownRecord},
};
use crate::{
    extract::{self, Kind, Reading},
    fetch, page,
    publish::web::operator::{
        marked,
        phrases::{prose, when},
    },
    review::visit::ReviewVisit,
};

/// The markup of the parts of the screen that change.
#[derive(Serialize)]
pub(super) struct PreviewMarkup {
    pub page: String,
    pub events: String,
}

#[derive(Template)]
#[template(path = "review/templates/reading.html")]
struct ReadingPanel<'a> {
    reading: &'a Reading,
    entries: Vec<ShownRecord<'a>>,
    /// The lines that the file gains.
    added: Vec<&'a str>,
}

impl PreviewMarkup {
    pub fn of(visit: &ReviewVisit, draft: &SiteDraft, corrections: &Corrections) -> Result<Self> {
        let CorrectedSite { text, site, reading } = draft.corrected(visit, corrections)?;
        let mut reading = reading.unwrap_or_else(|error| Reading {
            kind: match error {
                extract::Error::Malformed { kind, .. } => kind,
                _ => Kind::Html,
            },
            warnings: vec![error.to_string()],
            ..Reading::default()
        });
        if reading.hedge.is_empty() && reading.kind != Kind::Html {
            let source = &draft.page.fetched;
            let charset = source.charset.as_deref().or(Some("utf-8"));
            let text = page::decode(&source.body, charset, &site.extract.page).unwrap_or_default();
            reading.hedge = feed::hedge_of(&text, reading.kind);
        }
        let written = site.urls.get(draft.page.address as usize).map_or(site.url(), |it| it.url());
        let concealer = fetch::Concealer::new([written], &site.fetch);
        let conceal = |text: &str| concealer.text(text);
        let mut page = String::new();
        outline::write(&mut page, &reading.hedge, &marked::marks(&reading), &conceal)?;

        let mut old: Vec<_> = draft.file.iter().flat_map(|file| file.text.lines()).collect();
        let mut is_new =
            |line: &&str| old.iter().position(|it| it == line).map(|at| old.remove(at)).is_none();
        let added = text.lines().filter(|line| is_new(line) && !line.is_empty()).collect();
        let events = ReadingPanel { reading: &reading, entries: records::of(&reading), added };
        Ok(Self { page, events: conceal(&events.render()?) })
    }
}
