//! The operator's pages, which are in English like the commands and the log.

mod chart;
mod marked;
pub(super) mod metrics;
pub(super) mod site;
pub(super) mod sites;

use jiff::Timestamp;

use super::visit::Visit;
use crate::{config, publish::standing::Standing};

fn standings(visit: &Visit) -> rusqlite::Result<Vec<Standing>> {
    let files = config::site_paths(&visit.setup.sites).ok();
    Standing::of_all(Some(visit.connection), files.as_deref(), visit.now())
}

/// Such as "3 hours ago" or "in 2 days".
fn relative(at: &Option<Timestamp>, now: &Timestamp) -> String {
    let Some(age) = at.map(|at| at.duration_until(*now)) else { return "–".into() };
    let ago = crate::publish::ago(age.abs());
    match ago.strip_suffix(" ago") {
        Some(length) if age.is_negative() => format!("in {length}"),
        None if age.is_negative() => "within a minute".into(),
        _ => ago,
    }
}
