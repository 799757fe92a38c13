//! How a pattern is learned.

use serde::{Deserialize, Serialize};

/// How a pattern is learned. The default suits whole pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The class of patterns.
    pub method: Method,
    /// What counts as agreement between two hedges.
    pub scoring: Scoring,
    /// Fold like siblings whose number varies into a repeat.
    pub repeats: bool,
    /// Split a constant label or unit off the value that shares its text.
    pub split_labels: bool,
    /// Make every text and link a variable, even where the samples agree.
    pub all_variable: bool,
}

impl Options {
    /// For the records of a list: every column has a variable of its own, constant or not.
    pub const RECORDS: Self = Self { repeats: false, all_variable: true, ..Self::PAGES };

    pub const PAGES: Self = Self {
        method: Method::Extended,
        scoring: Scoring::C,
        repeats: true,
        split_labels: true,
        all_variable: false,
    };

    /// One of the paper's own methods, with nothing added.
    pub const fn plain(method: Method, scoring: Scoring) -> Self {
        Self { method, scoring, repeats: false, split_labels: false, all_variable: false }
    }

    pub(super) fn is_extended(self) -> bool {
        self.method == Method::Extended
    }

    /// Whether each character is a sibling of its own, rather than each text.
    pub(super) fn by_character(self) -> bool {
        !self.is_extended() && self.scoring != Scoring::C
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::PAGES
    }
}

/// The class of patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// At most one variable among any siblings, left match first.
    Simple,
    /// The maximal common hedge: whatever differs becomes a variable.
    Mch,
    /// The maximal common hedge of whole texts, with optional parts, repeats, labels and attributes.
    Extended,
}

/// The paper's table 3: `k` is the score of a character or text, and `l` that of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scoring {
    /// Characters, with k = 1 and l = 1.
    A,
    /// Characters, with k = 1 and l = 10.
    B,
    /// Whole texts, with k = 1 and l = 1.
    C,
}

impl Scoring {
    pub(super) const K: i64 = 1;

    pub(super) fn l(self) -> i64 {
        if self == Self::B { 10 } else { 1 }
    }
}
