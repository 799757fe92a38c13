//! The operator's pages, which are in English like the commands and the log.

mod chart;
mod marked;
pub(super) mod metrics;
pub(super) mod site;
pub(super) mod sites;

use jiff::Timestamp;

use super::{access::Access, visit::Visit};
use crate::{config, publish::standing::Standing, store::bad_files};

fn standings(visit: &Visit) -> rusqlite::Result<Vec<Standing>> {
    let files = config::site_paths(&visit.setup.sites).ok();
    let mut all = Standing::of_all(Some(visit.connection), files.as_deref(), visit.now())?;
    Standing::note_bad_files(&mut all, bad_files::all(visit.connection)?);
    if visit.asked.access < Access::Operator {
        all.iter_mut().for_each(|standing| standing.reason = None);
    }
    Ok(all)
}

/// The page's address on the operator's port, if this request may not see all of it.
fn in_full(visit: &Visit) -> Option<String> {
    let (asked, address) = (visit.asked, visit.setup.operator_address);
    (asked.access < Access::Operator).then(|| format!("http://{address}{}", asked.path))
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
