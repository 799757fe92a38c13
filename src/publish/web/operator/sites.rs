//! `/sites`: how each site is doing, those that need attention first.

use askama::Template;
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{chart::Chart, in_full, relative, standings};
use crate::{
    publish::{
        standing::Standing,
        web::{
            frame::Frame,
            reply::{Failure, Reply},
            visit::{Visit, address},
        },
    },
    store::crawls,
};

const SITES_A_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "sites.html")]
struct Page<'a> {
    frame: Frame<'a>,
    now: Timestamp,
    sought: &'a str,
    total: usize,
    troubled: usize,
    database_trouble: Option<String>,
    in_full: Option<String>,
    rows: Vec<Row>,
    next: Option<String>,
}

struct Row {
    standing: Standing,
    href: String,
    chart: Option<Chart>,
}

pub(in crate::publish::web) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let sought = asked.filter.search.as_deref().unwrap_or_default();
    let mut standings = standings(visit)?;
    let part = sought.to_lowercase();
    standings.retain(|it| it.site.to_lowercase().contains(&part) || it.health == part);
    standings.sort_by_key(|standing| !standing.needs_attention);
    let (total, skipped) = (standings.len(), (asked.page - 1).saturating_mul(SITES_A_PAGE));
    let troubled = standings.iter().filter(|standing| standing.needs_attention).count();
    let rows = standings.into_iter().skip(skipped).take(SITES_A_PAGE).map(|standing| {
        Ok(Row {
            href: format!("sites/{}", utf8_percent_encode(&standing.site, NON_ALPHANUMERIC)),
            chart: Chart::of(&crawls::of(visit.connection, &standing.site)?),
            standing,
        })
    });
    let next = || address("sites", [("q", sought.into()), ("page", (asked.page + 1).to_string())]);
    Reply::html(&Page {
        frame: Frame::new(asked, "Sites"),
        now: visit.now(),
        sought,
        total,
        troubled,
        database_trouble: visit.setup.trouble.borrow().clone(),
        in_full: in_full(visit),
        rows: rows.collect::<rusqlite::Result<_>>()?,
        next: (total.saturating_sub(skipped) > SITES_A_PAGE).then(next),
    })
}
