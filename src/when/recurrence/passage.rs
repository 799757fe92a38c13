//! Reads sentences in turn. One with no days of its own amends the rules before it.

use jiff::ZonedDateTime;

use super::{
    Recurrence,
    pieces::{PieceForm, RulePiece},
    sentence::{MOST_OTHER_WORDS, Sentence, months_in},
};
use crate::when::{atom::TimeRole, hours::Hours};

/// A longer run of words with no full stop is no statement of a schedule.
const LONGEST_SENTENCE: usize = 300;
/// How many sentences after a rule may still amend it.
const REACH: usize = 4;

pub(super) fn read(pieces: &[RulePiece], now: &ZonedDateTime) -> Vec<Recurrence> {
    let mut found: Vec<Recurrence> = Vec::new();
    // Where the last sentence's rules begin in `found`, and how many sentences have passed since.
    let (mut latest, mut distance) = (0, 0);
    let sentences = pieces.split(|piece| piece.form == PieceForm::Stop);
    for pieces in sentences.filter(|pieces| (1..=LONGEST_SENTENCE).contains(&pieces.len())) {
        let sentence = Sentence::of(pieces.to_vec(), !found.is_empty(), now);
        let mut own = sentence.recurrences();
        // "There is no meeting on 29 March (Easter Monday)."
        own.retain(|one| {
            one.is_explicit || one.has_time() || found.is_empty() || !one.exceptions.has_days()
        });
        distance += 1;
        if !own.is_empty() {
            (latest, distance) = (found.len(), 0);
        } else if let Some(other) = found
            .last()
            .and_then(|last| other_season(last, &sentence))
            .filter(|_| distance <= REACH)
        {
            latest = found.len();
            found.push(other);
        } else if distance <= REACH {
            found[latest..].iter_mut().for_each(|recurrence| amend(recurrence, &sentence));
        }
        for mut recurrence in own {
            found.last_mut().into_iter().for_each(|usual| give_way(usual, &mut recurrence));
            found.push(recurrence);
        }
    }
    found
}

/// "The fourth Saturday. In December, the third Saturday."
fn give_way(usual: &mut Recurrence, special: &mut Recurrence) {
    let weekday = |one: &Recurrence| {
        one.rule.byday.first().filter(|day| day.ordwk.is_some()).map(|day| day.weekday)
    };
    let months = &special.rule.bymonth;
    if weekday(usual).is_some()
        && weekday(usual) == weekday(special)
        && usual.rule.bymonth.is_empty()
        && (1..=3).contains(&months.len())
    {
        usual.exceptions.add_months(months.iter().map(|month| month.month()));
        if !special.has_time() {
            special.showings.clone_from(&usual.showings);
        }
    }
}

/// "April to September: 8pm. October to March: 7pm."
fn other_season(rule: &Recurrence, sentence: &Sentence) -> Option<Recurrence> {
    let months = months_in(sentence.calendar.seasons.iter().fold(0, |all, (_, own)| all | own));
    let (showings, usual) = (sentence.showings(&sentence.times()), &rule.rule.bymonth);
    let is_apart =
        !usual.is_empty() && months.len() > 1 && !months.iter().any(|it| usual.contains(it));
    (is_apart && sentence.days.is_empty() && !showings.is_empty() && sentence.other_words() <= 2)
        .then(|| {
            let mut other = Recurrence { showings, ..rule.clone() };
            other.rule.bymonth = months;
            other
        })
}

fn amend(recurrence: &mut Recurrence, sentence: &Sentence) {
    recurrence.exceptions.add(&sentence.exceptions);
    sentence.add_anchor_and_doubt(recurrence);
    let calendar = &sentence.calendar;
    if !sentence.days.is_empty() || !calendar.dates.is_empty() {
        return;
    }
    let showings = sentence.showings(&sentence.times());
    let is_start =
        |hours: &Hours| hours.start.is_some_and(|start| start.role != Some(TimeRole::Doors));
    let lead = sentence.pieces.iter().take_while(|piece| !piece.is_time());
    let is_about_time =
        lead.filter(|piece| piece.form == PieceForm::Prose).count() <= MOST_OTHER_WORDS;
    if !recurrence.has_time() && is_about_time && showings.first().is_some_and(is_start) {
        recurrence.showings = showings;
    }
    // A year or a month alone may be a copyright's, or a heading's.
    let has_month = sentence
        .pieces
        .iter()
        .any(|piece| matches!(piece.form, PieceForm::Dates(_) | PieceForm::Month(..)));
    let months = calendar.seasons.iter().fold(0, |all, (_, months)| all | months);
    if has_month && months.count_ones() != 1 && sentence.other_words() <= 2 {
        recurrence.period = recurrence.period.or(calendar.period);
        if recurrence.rule.bymonth.is_empty() {
            recurrence.rule.bymonth = months_in(months);
        }
    }
}
