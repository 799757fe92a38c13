//! How each site is doing, those that need attention first.

use std::{fs, path::Path};

use askama::Template;
use jiff::{SignedDuration, Timestamp};
use rusqlite::Result;
use rustc_hash::FxHashSet;

use super::{View, chart::Chart, host, phrases::prose};
use crate::{
    config::{self, Site},
    drift::Verdict,
    folding::folded,
    publish::standing::SiteStanding,
    store::crawls,
};

const SITES_A_PAGE: usize = 100;
/// How long the list says that a site was learned again.
const REDESIGN_SHOWN: SignedDuration = SignedDuration::from_hours(14 * 24);

#[derive(Template)]
#[template(path = "operator/list.html")]
pub struct SiteList<'a> {
    view: &'a View<'a>,
    sought: &'a str,
    total: usize,
    troubled: usize,
    /// Where the reasons can be seen, if not here.
    pub(super) in_full: Option<String>,
    rows: Vec<SiteRow>,
    /// From 1.
    page: usize,
    pages: usize,
}

struct SiteRow {
    standing: SiteStanding,
    chart: Option<Chart>,
    relearned_at: Option<Timestamp>,
}

impl<'a> SiteList<'a> {
    pub fn of(view: &'a View, sought: &'a str, page: usize) -> Result<Self> {
        let mut standings = view.standings()?;
        if !sought.is_empty() {
            keep_matches(view, sought, &mut standings);
        }
        standings.sort_by_key(|it| (!it.needs_attention, it.warnings.is_empty()));
        let (total, pages) = (standings.len(), standings.len().div_ceil(SITES_A_PAGE).max(1));
        let page = page.clamp(1, pages);
        let troubled = standings.iter().filter(|standing| standing.needs_attention).count();
        let shown = standings.into_iter().skip((page - 1) * SITES_A_PAGE).take(SITES_A_PAGE);
        let rows = shown.map(|standing| {
            let crawls = crawls::of(view.connection, &standing.site)?;
            let relearned = crawls.iter().rfind(|crawl| crawl.verdict == Verdict::Relearned);
            let relearned_at = (relearned.map(|crawl| crawl.crawled_at))
                .filter(|at| at.duration_until(view.now) < REDESIGN_SHOWN);
            Ok(SiteRow { standing, chart: Chart::of(&crawls), relearned_at })
        });
        let rows = rows.collect::<Result<_>>()?;
        Ok(Self { view, sought, total, troubled, in_full: None, rows, page, pages })
    }

    fn turned(&self, by: isize) -> String {
        let page = self.page.saturating_add_signed(by).to_string();
        self.view.links.with("sites", &[("q", self.sought), ("page", &page)])
    }
}

/// Looks in each site's name, health, last verdict, reason and hosts.
fn keep_matches(view: &View, sought: &str, standings: &mut Vec<SiteStanding>) {
    let pasted = sought.parse::<url::Url>().ok().filter(url::Url::has_host);
    let part_of_host = pasted.map_or_else(|| sought.to_lowercase(), |url| host(&url));
    let is_on_host = |file: &Path| {
        // Parsing every file of a large folder would be slow.
        fs::read_to_string(file).is_ok_and(|text| text.to_lowercase().contains(&part_of_host))
            && Site::load(file, view.settings).is_ok_and(|site| {
                site.urls.iter().any(|address| host(address.url()).contains(&part_of_host))
            })
    };
    let files = view.files().into_iter().filter(|file| is_on_host(file));
    let on_host: FxHashSet<_> = files.map(|file| config::site_name(&file)).collect();
    let part = folded(sought);
    standings.retain(|it| {
        let verdict = it.verdict.map(|verdict| verdict.to_string());
        let warning = (!it.warnings.is_empty()).then(|| "warning".to_owned());
        let others = [&it.reason, &verdict, &warning].into_iter().flatten();
        let mut texts = [&it.site, &it.health].into_iter().chain(others);
        on_host.contains(&it.site) || texts.any(|text| folded(text).contains(&part))
    });
}
