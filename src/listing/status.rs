//! Cancellations and badges, which sites write into titles.

use super::vocabulary::{Senses, WORDS};
use crate::event::Status;

const OPENERS: [char; 8] = ['(', '[', '（', '【', '＜', '<', '〔', '《'];
const CLOSERS: [char; 8] = [')', ']', '）', '】', '＞', '>', '〕', '》'];
const MARKS: [char; 13] = [':', '：', '-', '–', '—', '|', '/', '!', '！', '*', '※', ',', '・'];

/// What is written into a title, such as "CANCELLED:", "(sold out)" or "【中止】". A word counts
/// only where it is set off, so "The Cancelled Cheque" is a title.
pub struct Markers {
    /// The title without them.
    pub title: String,
    pub status: Status,
    pub note: Option<String>,
}

impl Markers {
    pub fn of(title: &str) -> Self {
        let (mut title, mut senses, mut note) = (title.trim(), Senses::NONE, None);
        while let Some((rest, marker, its_senses)) = without_marker(title) {
            (title, senses) = (rest, senses | its_senses);
            note = its_senses.has(Senses::NOTE).then(|| marker.to_owned()).or(note);
        }
        Self { title: title.to_owned(), status: Self::status_of(senses), note }
    }

    pub(crate) fn status_of(senses: Senses) -> Status {
        let statuses =
            [(Senses::CANCELLED, Status::Cancelled), (Senses::POSTPONED, Status::Postponed)];
        statuses
            .into_iter()
            .find(|(sense, _)| senses.has(*sense))
            .map_or(Status::Scheduled, |(_, status)| status)
    }
}

/// Whether a text says that its event is off, and not that it may be ("雨天中止") or once was
/// ("rescheduled from May").
pub(super) fn is_notice(text: &str) -> bool {
    let senses = WORDS.senses(text);
    let opens_with_it =
        || WORDS.find(text).any(|word| word.span.start == 0 && word.senses.has(Senses::STATUS));
    // Japanese gives the reason first, and ends with the verb.
    let closes_with_it = || {
        let last = WORDS.find(text).rfind(|word| word.senses.has(Senses::STATUS));
        let is_ending = |c: char| matches!(c, 'ぁ'..='ん' | '。' | '）');
        last.is_some_and(|word| {
            text[..word.span.start].ends_with(is_ending)
                && text[word.span.end..].chars().all(is_ending)
        })
    };
    senses.has(Senses::STATUS)
        && !senses.has(Senses::CONDITION)
        && (text.len() <= 80 && (opens_with_it() || closes_with_it())
            || WORDS.covers(text, Senses::FURNITURE | Senses::EVENT))
}

fn without_marker(title: &str) -> Option<(&str, &str, Senses)> {
    let is_gap = |c: char| c.is_whitespace() || MARKS.contains(&c);
    let markers = WORDS
        .find(title)
        .filter(|word| word.senses.has(Senses::STATUS | Senses::BADGE | Senses::NOTE));
    let found = markers.filter_map(|word| {
        let (before, marker, after) =
            (&title[..word.span.start], &title[word.span.clone()], &title[word.span.end..]);
        let (lead, tail) = (before.trim_end_matches(is_gap), after.trim_start_matches(is_gap));
        let is_bracketed = lead.ends_with(OPENERS) && tail.starts_with(CLOSERS);
        let (lead, tail) = match is_bracketed {
            true => (lead.trim_end_matches(OPENERS), tail.trim_start_matches(CLOSERS)),
            false => (lead, tail),
        };
        let is_shouted = marker.len() > 4
            && !marker.contains(char::is_lowercase)
            && word.senses.has(Senses::STATUS).max(marker.contains(' '));
        let is_set_off = |gap: &str| {
            is_bracketed
                || gap.trim().len() > usize::from(gap == "-")
                || is_shouted && !gap.is_empty()
        };
        // "Free" and "new" end titles too, but "Ausverkauft" does not.
        let is_long_word =
            marker.len() > 8 && !marker.contains(' ') && !marker.starts_with(char::is_lowercase);
        let is_last_word =
            (word.senses.has(Senses::STATUS) || is_long_word) && before.ends_with(' ');
        if lead.trim_matches(is_gap).is_empty() && is_set_off(&after[..after.len() - tail.len()]) {
            Some((tail.trim_start_matches(is_gap), marker, word.senses))
        } else if tail.trim_matches(is_gap).is_empty()
            && (is_last_word || is_set_off(&before[lead.len()..]))
        {
            Some((lead.trim_end_matches(is_gap), marker, word.senses))
        } else {
            None
        }
    });
    found.filter(|(rest, ..)| !rest.is_empty()).min_by_key(|(rest, ..)| rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_japanese_notice_may_give_its_reason_first() {
        assert!(["雨天のため中止", "都合により中止します"].into_iter().all(is_notice));
        assert!(!["雨天中止", "雨天の場合は中止"].into_iter().any(is_notice));
    }

    #[test]
    fn markers_leave_the_title_clean() {
        for (written, title, status) in [
            ("CANCELLED: Seed Swap", "Seed Swap", Status::Cancelled),
            ("Seed Swap - cancelled", "Seed Swap", Status::Cancelled),
            ("**POSTPONED** Seed Swap (Sold out)", "Seed Swap", Status::Postponed),
            ("【公演中止】星空観察会", "星空観察会", Status::Cancelled),
            ("星空観察会（受付終了）", "星空観察会", Status::Scheduled),
            ("Lesung +++ abgesagt", "Lesung +++", Status::Cancelled),
            ("The Cancelled Cheque", "The Cancelled Cheque", Status::Scheduled),
            ("Free Jazz Night", "Free Jazz Night", Status::Scheduled),
            ("New-Year Walk", "New-Year Walk", Status::Scheduled),
            ("花火大会（雨天中止）", "花火大会（雨天中止）", Status::Scheduled),
        ] {
            let markers = Markers::of(written);
            assert_eq!((&*markers.title, markers.status), (title, status), "{written}");
        }
    }
}
