//! Chooses the dates that are events. Dates laid out alike stand or fall together, and a record
//! has one date however often it repeats it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{
    anchor::{Anchor, Series},
    claim::{Verdict, claim},
};
use crate::extract::listing::{
    PassedOver,
    evidence::{Evidence, OfDate},
    lesson::Lesson,
    survey::Survey,
    vocabulary::{Senses, WORDS},
};

/// A date this far below the page's best list is not of its kind.
const WIDEST_MARGIN: f32 = 5.0;

pub(super) fn select<'a>(
    survey: &Survey<'a>,
    mut anchors: Vec<Anchor<'a>>,
    lessons: &mut [Lesson],
    learned: &[Series],
) -> (Vec<Anchor<'a>>, Vec<PassedOver>) {
    let mut series: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    let mut at_path: FxHashMap<u64, usize> = FxHashMap::default();
    for (index, anchor) in anchors.iter().enumerate() {
        series.entry(anchor.series).or_default().push(index);
        *at_path.entry(anchor.path).or_default() += 1;
    }
    let learned: FxHashMap<u64, &Series> =
        learned.iter().map(|series| (series.key, series)).collect();
    for anchor in &mut anchors {
        let alike = at_path.get(&anchor.path).copied().unwrap_or(0);
        let before = learned.get(&anchor.series);
        anchor.case.note(OfDate::Alone, alike == 1 && before.is_none_or(|series| series.was_alone));
        anchor
            .case
            .note(OfDate::Repeats, alike >= 3 || before.is_some_and(|series| series.repeated));
    }
    for members in series.values() {
        compare(survey, &mut anchors, members);
    }
    note_banners(survey, &mut anchors);
    let taught: Vec<u64> =
        lessons.iter_mut().filter_map(|lesson| lesson.locate(survey, &anchors)).collect();
    let mut ranked: Vec<(f32, Vec<usize>)> = Vec::new();
    for (key, members) in series {
        let mean = score(&mut anchors, &members);
        let is_taught =
            taught.contains(&key) || learned.get(&key).is_some_and(|series| series.was_taught);
        let favour = if is_taught { OfDate::Taught.weight() } else { 0.0 };
        for &member in &members {
            let anchor = &mut anchors[member];
            anchor.is_taught = is_taught;
            // An example among deadlines says that deadlines are wanted.
            if !is_refuted(anchor) || mean < 0.0 {
                anchor.score += favour;
            }
        }
        ranked.push((mean + favour + (distinct_days(&anchors, &members) as f32).ln(), members));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut verdicts = weak_ones(&anchors);
    for (_, members) in &ranked {
        claim(survey, &anchors, members, &mut verdicts);
    }
    drop_restatements(&anchors, &mut verdicts);
    let (mut chosen, mut passed_over) = (Vec::new(), Vec::new());
    for (anchor, verdict) in anchors.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Open | Verdict::Event => chosen.push(anchor),
            Verdict::PassedOver(reason) => passed_over.push(PassedOver {
                is_posting_date: [
                    OfDate::PostingLabel,
                    OfDate::PostingMarkup,
                    OfDate::DatesHeadline,
                    OfDate::UnderNews,
                ]
                .iter()
                .any(|&evidence| anchor.case.has(evidence)),
                span: anchor.span,
                reason,
            }),
        }
    }
    (chosen, passed_over)
}

/// Notes what only the comparison of a series' dates can show.
fn compare(survey: &Survey, anchors: &mut [Anchor], members: &[usize]) {
    let share = |holds: &dyn Fn(usize) -> bool| {
        members.iter().filter(|&&member| holds(member)).count() as f32 / members.len() as f32
    };
    let dates_headlines = share(&|member| precedes_headline(anchors, member)) >= 0.4;
    let stand_alone = share(&|member| anchors[member].case.has(OfDate::OpensLine)) >= 0.6;
    for &member in members {
        let anchor = &mut anchors[member];
        anchor.case.note(OfDate::DatesHeadline, dates_headlines);
        anchor.case.note(OfDate::InRemark, stand_alone && is_in_remark(survey, anchor));
    }
}

/// "The hall is shut from 3 March": a sentence just above a list whose dates open their lines.
fn note_banners(survey: &Survey, anchors: &mut [Anchor]) {
    const NEAR_LINES: usize = 4;
    let is_listed = |it: &Anchor| it.case.has(OfDate::Repeats) && it.case.has(OfDate::OpensLine);
    let Some(first) = anchors.iter().position(is_listed) else { return };
    let (above, list) = anchors.split_at_mut(first);
    for anchor in above.iter_mut().filter(|anchor| anchor.line + NEAR_LINES >= list[0].line) {
        let vouching = [OfDate::OpensLine, OfDate::HasTime, OfDate::Labelled, OfDate::Announced];
        let lead = survey.sentence_around(&anchor.span).start..anchor.span.start;
        let is_banner = !vouching.iter().any(|&evidence| anchor.case.has(evidence))
            && !survey.senses(anchor.line).has(Senses::EVENT)
            && WORDS.senses(survey.slice(&lead)).has(Senses::SENTENCE | Senses::OUTAGE);
        anchor.case.note(OfDate::Banner, is_banner);
    }
}

/// Whether a date with no time comes just before a headline that announces another day.
fn precedes_headline(anchors: &[Anchor], index: usize) -> bool {
    let posted = &anchors[index];
    let announces = |next: &Anchor| {
        next.case.has(OfDate::Announced)
            && next.line <= posted.line + 2
            && !next.is_same_day(posted)
    };
    !posted.case.has(OfDate::Announced)
        && !posted.case.has(OfDate::HasTime)
        && anchors.get(index + 1).is_some_and(announces)
}

/// "Her novel came out on 12 January."
fn is_in_remark(survey: &Survey, anchor: &Anchor) -> bool {
    let vouching = [OfDate::OpensLine, OfDate::HasTime, OfDate::Labelled];
    survey.line_text(anchor.line).ends_with(['.', '。', '!'])
        && !vouching.iter().any(|&evidence| anchor.case.has(evidence))
}

fn distinct_days(anchors: &[Anchor], members: &[usize]) -> usize {
    members.iter().map(|&member| anchors[member].days.first()).collect::<BTreeSet<_>>().len()
}

/// A date in a box and again in full is one record, which starts at the box. But a box that
/// several records follow is the heading of their day.
fn drop_restatements(anchors: &[Anchor], verdicts: &mut [Verdict]) {
    let events: Vec<usize> =
        (0..anchors.len()).filter(|&at| verdicts[at] == Verdict::Event).collect();
    let event = |position: usize| events.get(position).map(|&at| &anchors[at]);
    let boxes =
        (1..events.len()).filter(|&at| restates(&anchors[events[at - 1]], &anchors[events[at]]));
    let heads_several = |&at: &usize| {
        event(at).zip(event(at + 1)).is_some_and(|(a, b)| a.series == b.series && a.is_same_day(b))
    };
    let day_headings: BTreeSet<u64> =
        boxes.clone().filter(heads_several).map(|at| anchors[events[at - 1]].series).collect();
    for at in boxes {
        let is_heading = day_headings.contains(&anchors[events[at - 1]].series);
        verdicts[events[at - usize::from(is_heading)]] =
            Verdict::PassedOver("it repeats the date next to it");
    }
}

fn restates(first: &Anchor, second: &Anchor) -> bool {
    first.is_same_day(second)
        && first.path != second.path
        && second.line <= first.line + 4
        && !first.case.has(OfDate::HasTime)
        && first.case.has(OfDate::OpensLine)
        && !first.case.has(OfDate::InHeading)
 // A festival's days, and then the heading of its first.
 && !(first.is_range && !second.is_range && second.case.has(OfDate::InHeading))
}

/// A label speaks of its own date alone, whatever the rest of the series is.
fn is_refuted(anchor: &Anchor) -> bool {
    [OfDate::PostingLabel, OfDate::NotEventLabel, OfDate::Ending, OfDate::OtherMatter]
        .iter()
        .any(|&e| anchor.case.has(e))
}

/// Scores each member halfway between its own evidence and its series', and returns the latter.
fn score(anchors: &mut [Anchor], members: &[usize]) -> f32 {
    let mean_of = |scores: &[f32]| scores.iter().sum::<f32>() / scores.len().max(1) as f32;
    let own = |&member: &usize| anchors[member].case.score();
    let unrefuted: Vec<f32> =
        members.iter().filter(|&&m| !is_refuted(&anchors[m])).map(own).collect();
    let mean = if unrefuted.len() * 3 >= members.len() {
        mean_of(&unrefuted)
    } else {
        mean_of(&members.iter().map(own).collect::<Vec<_>>())
    };
    for &member in members {
        let anchor = &mut anchors[member];
        let own = anchor.case.score();
        anchor.score = if is_refuted(anchor) { own } else { own.midpoint(mean).min(own + 1.5) };
    }
    mean
}

fn weak_ones(anchors: &[Anchor]) -> Vec<Verdict> {
    let listed = anchors.iter().filter(|anchor| anchor.case.has(OfDate::Repeats));
    let mut scores: Vec<f32> = listed.map(|a| a.score.min(a.case.score())).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    let least = scores.get(2).map_or(0.0, |third_best| (third_best - WIDEST_MARGIN).max(0.0));
    let verdict = |anchor: &Anchor| match anchor.case.objection() {
        _ if anchor.score > least => Verdict::Open,
        Some(objection) => Verdict::PassedOver(objection.reason()),
        None => Verdict::PassedOver("it is less like an event than the dates of the page's list"),
    };
    anchors.iter().map(verdict).collect()
}
