//! What is remembered of an accepted HTML page, to compare the next with.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    extract::Reading,
    folding::{are_related, folded},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    title: String,
    pub(super) text_bytes: usize,
    /// A hash of the first line, where that is the site's menu or the page's heading and no part
    /// of the list.
    opening: Option<u64>,
    /// A hash of the last line, which is usually the footer, and of how often that line occurs: a
    /// list whose records all end alike can be cut between two of them.
    closing: u64,
    pub(super) entries: usize,
    /// The dates that were no events, and those of them that dated posts.
    pub(super) other_dates: usize,
    posts: usize,
    cut_off: bool,
    has_end: bool,
}

impl Fingerprint {
    pub fn of(reading: &Reading) -> Option<Self> {
        let appearance = reading.appearance.as_ref()?;
        let others = reading.listing.as_ref().map_or(&[][..], |listing| &listing.passed_over);
        let lines = reading.hedge.text().trim().lines();
        let is_frame = |line: &&str| {
            let first = reading.records.first();
            !line.contains(char::is_numeric)
                && first.is_none_or(|first| !line.contains(&first.title))
        };
        let last = lines.clone().next_back().unwrap_or_default();
        let repeats = lines.clone().filter(|line| *line == last).count();
        Some(Self {
            title: appearance.title.iter().flat_map(|title| title.chars()).take(120).collect(),
            text_bytes: appearance.text_bytes,
            opening: lines.clone().next().filter(is_frame).map(|line| xxh3_64(line.as_bytes())),
            closing: xxh3_64_with_seed(last.as_bytes(), repeats as u64),
            entries: reading.records.len() + reading.filtered_out + reading.undated.len(),
            other_dates: others.len(),
            posts: others.iter().filter(|date| date.is_posting_date).count(),
            cut_off: appearance.cut_off,
            has_end: appearance.has_end,
        })
    }

    /// A title is the page's name and the site's, so only the parts that differ are compared.
    pub(super) fn is_renamed(&self, before: &Self) -> bool {
        let parts = |title: &str| -> Vec<String> {
            let wordy = title.replace(" - ", "|").replace(char::is_numeric, "");
            wordy.split(['|', '｜', '–', '—', ':', '·', '»', '«']).map(folded).collect()
        };
        let (now, then) = (parts(&self.title), parts(&before.title));
        let own = |parts: &[String], others: &[String]| -> String {
            parts.iter().filter(|part| !others.contains(part)).map(String::as_str).collect()
        };
        !self.title.is_empty() && !are_related(&own(&now, &then), &own(&then, &now))
    }

    /// Whether a text is no more than the page's own name, or its site's.
    pub(super) fn is_named(&self, text: &str) -> bool {
        folded(&self.title).contains(&folded(text))
    }

    pub(super) fn renaming(&self, before: &Self) -> String {
        format!("its title is \"{}\" where it was \"{}\"", self.title, before.title)
    }

    pub(super) fn has_frame_of(&self, before: &Self) -> bool {
        self.opening.is_some() && self.opening == before.opening && self.closing == before.closing
    }

    /// It neither starts nor ends as it did.
    pub(super) fn has_lost_frame(&self, before: &Self) -> bool {
        before.opening.is_some() && self.opening != before.opening && self.closing != before.closing
    }

    /// It has its name, its menus and most of its text, whatever has been read from it.
    pub fn is_much_as(&self, before: &Self) -> bool {
        !self.is_renamed(before)
            && !self.has_lost_frame(before)
            && 3 * self.text_bytes >= 2 * before.text_bytes
    }

    /// From 0 where it keeps a third of its text, to 1 where it keeps a tenth or less.
    pub(super) fn shrinkage(&self, before: &Self) -> f32 {
        let times = before.text_bytes as f32 / self.text_bytes.max(1) as f32;
        ((times - 3.0) / 7.0).clamp(0.0, 1.0)
    }

    pub(super) fn has_new_posts(&self, before: &Self) -> bool {
        self.posts >= before.posts + 2
    }

    /// Whole pages leave elements open and omit `</html>` too. One that has just begun to, and has
    /// lost the end of its text with it, was cut. One that ends mid-element need not be shorter,
    /// since its list may have grown, or an error message may follow the cut.
    pub(super) fn is_cut_short(&self, before: &Self) -> bool {
        let starts_alike = self.opening == before.opening;
        let is_shorter = self.text_bytes < before.text_bytes;
        let breaks_off = self.cut_off && !before.cut_off && (starts_alike || is_shorter);
        let has_less = is_shorter && self.entries < before.entries;
        let loses_end = before.has_end && !self.has_end && starts_alike && has_less;
        self.closing != before.closing && (breaks_off || loses_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_renamed_by_its_own_name_and_not_its_sites() {
        let with_title =
            |title: &str| Fingerprint { title: title.into(), ..Fingerprint::default() };
        for (before, after, renamed) in [
            ("Diary | Long Meadow Village Hall", "Error | Long Meadow Village Hall", true),
            ("催し物｜みどり市民文化会館", "メンテナンス中｜みどり市民文化会館", true),
            ("Meetings in 2030 - Council", "Meetings in 2031 - Council", false),
            ("Events | Hall", "All events | Hall", false),
            ("", "", false),
        ] {
            assert_eq!(
                with_title(after).is_renamed(&with_title(before)),
                renamed,
                "{before} → {after}"
            );
        }
    }
}
