//! Why a crawl is held.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    pub ground: Ground,
    /// For the operator.
    pub reason: String,
}

/// In the order in which they are looked for, so a crawl that is held for one may hide a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ground {
    CutOff,
    Shell,
    /// An error, a challenge or news where the listing was.
    AnotherPage,
    /// It may well have events, but none could be read.
    Unread,
    /// Events were read, but they may be wrong.
    Unsure,
    /// The page needs a new pattern, and the operator has just chosen the old one.
    RolledBack,
    /// A later page that had upcoming events does not exist any more, or lists none.
    PageGone,
    MostGone,
    WrongColumn,
}

impl Ground {
    pub fn because(self, reason: impl Into<String>) -> Doubt {
        Doubt { ground: self, reason: reason.into() }
    }
}
