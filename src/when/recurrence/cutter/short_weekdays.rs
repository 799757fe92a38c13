//! "So" and 日 are weekdays only after "every", or beside another weekday or a time.

use crate::when::recurrence::{
    cues::cue::*,
    pieces::{PieceForm, RulePiece},
};

pub(super) fn settle(pieces: &mut [RulePiece]) {
    for at in 0..pieces.len() {
        if let PieceForm::ShortWeekday(day) = pieces[at].form {
            pieces[at].form =
                if is_weekday(pieces, at) { PieceForm::Weekdays(day) } else { PieceForm::Prose };
        }
    }
}

fn is_weekday(pieces: &[RulePiece], at: usize) -> bool {
    let own = &pieces[at].span;
    let touches = |piece: &RulePiece| piece.span.start == own.end || piece.span.end == own.start;
    let is_joint = |piece: &&RulePiece| {
        piece.form == PieceForm::Cue && piece.is(AND | TO | SMALL | OPEN | CLOSE)
    };
    let (before, after) = (pieces[..at].last(), pieces.get(at + 1));
    let earlier = pieces[..at].iter().rev().take(4).find(|piece| !is_joint(piece));
    let later = pieces[at + 1..].iter().take(4).find(|piece| !is_joint(piece));

    let continues_list = earlier.is_some_and(RulePiece::is_weekday)
        && before.is_some_and(|link| link.is(AND | TO) || link.is_weekday());
    let is_in_word =
        before.into_iter().chain(after).any(|word| word.form == PieceForm::Prose && touches(word));
    let is_introduced = earlier.is_some_and(|word| {
        word.is(EVERY | WEEKLY | OTHER | NTH | WEEK | EVERY_WEEKS)
            || (word.number().is_some() && touches(word))
    });
    let opens_list = later.is_some_and(|next| {
        matches!(
            next.form,
            PieceForm::Weekdays(_) | PieceForm::ShortWeekday(_) | PieceForm::Time(_)
        )
    });
    continues_list || (!is_in_word && (is_introduced || opens_list))
}
