//! "So" and 日 are weekdays only after "every", or beside another weekday or a time.

use crate::when::recurrence::{
    cues::cue::*,
    pieces::{Lexeme, Meaning},
};

pub(super) fn settle(pieces: &mut [Lexeme]) {
    for at in 0..pieces.len() {
        if let Meaning::ShortWeekday(day) = pieces[at].item {
            pieces[at].item =
                if is_weekday(pieces, at) { Meaning::Weekdays(day) } else { Meaning::Prose };
        }
    }
}

fn is_weekday(pieces: &[Lexeme], at: usize) -> bool {
    let own = &pieces[at].span;
    let touches = |piece: &Lexeme| piece.span.start == own.end || piece.span.end == own.start;
    let is_joint =
        |piece: &&Lexeme| piece.item == Meaning::Cue && piece.is(AND | TO | SMALL | OPEN | CLOSE);
    let (before, after) = (pieces[..at].last(), pieces.get(at + 1));
    let earlier = pieces[..at].iter().rev().take(4).find(|piece| !is_joint(piece));
    let later = pieces[at + 1..].iter().take(4).find(|piece| !is_joint(piece));

    let continues_list = earlier.is_some_and(Lexeme::is_weekday)
        && before.is_some_and(|link| link.is(AND | TO) || link.is_weekday());
    let is_in_word =
        before.into_iter().chain(after).any(|word| word.item == Meaning::Prose && touches(word));
    let is_introduced = earlier.is_some_and(|word| {
        word.is(EVERY | WEEKLY | OTHER | NTH | WEEK | EVERY_WEEKS)
            || (word.number().is_some() && touches(word))
    });
    let opens_list = later.is_some_and(|next| {
        matches!(next.item, Meaning::Weekdays(_) | Meaning::ShortWeekday(_) | Meaning::Time(_))
    });
    continues_list || (!is_in_word && (is_introduced || opens_list))
}
