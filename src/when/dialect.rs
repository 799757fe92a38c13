//! How one page writes its dates.

use serde::{Deserialize, Serialize};

use super::{
    languages::{Languages, Order},
    memo,
};

/// The languages in play on a page, and its order of day and month.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialect {
    pub(super) languages: Languages,
    pub(super) order: Order,
    /// The main language is English, with its 12-hour clock.
    pub(super) is_english: bool,
    /// Where it reads a page that has versions.
    #[serde(skip)]
    pub(super) memo: Option<memo::Shared>,
}
