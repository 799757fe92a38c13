//! How one page writes its dates.

use super::languages::{Languages, Order};

/// The languages in play on a page, and its order of day and month.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub(super) languages: Languages,
    pub(super) order: Order,
    /// The main language is English, with its 12-hour clock.
    pub(super) is_english: bool,
}
