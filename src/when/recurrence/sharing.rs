//! Which of a sentence's times and seasons belong to which of its days.

use super::{
    cues::cue::*,
    days::NamedDays,
    pieces::{RulePiece, skip},
};

/// The times or seasons that belong to one of a sentence's days. They all stand before their days
/// or all after, and days with none of their own share those of their neighbours.
pub(super) fn share_of<'a, T>(
    days: &[&NamedDays],
    index: usize,
    items: &'a [(usize, T)],
) -> &'a [(usize, T)] {
    let cut = |gap: usize| match gap.checked_sub(1).map(|index| days.get(index)) {
        None => 0,
        Some(Some(days)) => items.partition_point(|(at, _)| *at < days.pieces.start),
        Some(None) => items.len(),
    };
    // Gap 0 is before the first days, and gap 1 after them.
    let gap = |gap: usize| &items[cut(gap)..cut(gap + 1)];
    let is_filled = |items: &&[(usize, T)]| !items.is_empty();
    let found = match gap(0) {
        _ if days.len() == 1 => Some(items),
        [] => (index + 1..=days.len()).map(gap).find(is_filled),
        _ if index + 1 == days.len() && gap(index).is_empty() && !gap(index + 1).is_empty() => {
            Some(gap(index + 1))
        }
        _ => (0..=index).rev().map(gap).find(is_filled),
    };
    found.unwrap_or_default()
}

/// As [`share_of`], but in 第4土曜日（12月は第3土曜日） the one season is the last days' alone.
pub(super) fn seasons_of<'a>(
    pieces: &[RulePiece],
    days: &[&NamedDays],
    index: usize,
    seasons: &'a [(usize, u16)],
) -> &'a [(usize, u16)] {
    if let ([(at, _)], [.., earlier, last]) = (seasons, days)
        && *at >= earlier.pieces.end
        && (skip(pieces, at + 1, SMALL) == last.pieces.start
            || pieces[earlier.pieces.end..last.pieces.start].iter().any(|piece| piece.is(OPEN)))
    {
        return if index + 1 == days.len() { seasons } else { &[] };
    }
    share_of(days, index, seasons)
}
