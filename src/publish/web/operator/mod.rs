//! The operator's pages, which are in English like the commands and the log.
//!
//! Each part is made from a [`View`] and has no frame, so that the daemon can serve it read-only
//! and `hedgerow review` can serve it with buttons.

mod chart;
mod detail;
mod effects;
mod kept;
mod list;
pub mod marked;
mod merged;
pub(super) mod metrics;
pub(super) mod pages;
pub mod phrases;
mod trouble;
mod view;

pub use self::{
    detail::{SiteDetail, host},
    kept::KeptPage,
    list::SiteList,
    merged::{Merged, PairEvidence},
    trouble::{Trouble, TroubleKind},
    view::{Links, View},
};
