//! Which of a record's times are its starts.

use jiff::civil::Time;
use serde_json::json;

use crate::{
    assemble::term::{Field, Term},
    listing::{
        cut::Extent,
        model::{Features, Grams, Question, trace},
        survey::{Survey, is_struck, link_around, width_of},
        vocabulary::{Senses, WORDS, is_figure, is_spaced_letter},
    },
    when::Mention,
};

const MOST_TIMES: usize = 24;
/// The log-odds that a record's likeliest time needs, and that each further showing needs.
const LEAST_FIRST: f32 = -2.0;
const LEAST_FURTHER: f32 = 0.8;

/// The times in a record that could be starts on its day.
pub(in crate::listing) fn stated_times<'a>(
    survey: &'a Survey,
    extent: &Extent,
) -> impl Iterator<Item = &'a Mention> {
    let is_on_its_day = |time: &&Mention| {
        !time.has_day()
            || extent.anchor.span.contains(&time.span.start)
            || time.days().next().is_some_and(|(month, day)| extent.anchor.falls_on(month, day))
    };
    let mentions =
        extent.spans().flat_map(|span| survey.mentions_in(span).iter().take(8 * MOST_TIMES));
    let times = mentions.filter(|it| it.has_time()).filter(is_on_its_day).take(MOST_TIMES);
    let heading = survey.column_heading(survey.node_at(extent.anchor.span.start));
    let heads_other_column = move |time: &Mention| {
        let row = heading.and_then(|own| Some((own.span(), own.parent()?.span())));
        row.is_some_and(|(own, row)| {
            row.contains(&time.span.start) && !own.contains(&time.span.start)
        })
    };
    times.filter(move |it| {
        it.has_day() || !labels(survey, it).0.has(Senses::MEASURE) && !heads_other_column(it)
    })
}

pub(in crate::listing) fn times<'a>(survey: &'a Survey, extent: &Extent) -> Vec<&'a Mention> {
    let all = possible_starts(survey, extent);
    if let [(only, _)] = all[..]
        && (extent.anchor.span.contains(&only.span.start)
            || only.doors().is_some() && !only.is_doors())
    {
        return vec![only];
    }
    let mut ranked: Vec<(usize, f32)> =
        (0..all.len()).map(|at| (at, score(survey, extent, &all, at))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut chosen: Vec<usize> = Vec::new();
    for (at, score) in ranked {
        // A start or an end may be given again, as in a hidden `<time>`.
        let is_new = chosen.iter().all(|&other| !all[other].0.may_be_at(clock(all[at].1[0])));

        let is_expected = chosen.is_empty() || all[at].0.is_showing();
        let least = if is_expected { LEAST_FIRST } else { LEAST_FURTHER };
        let (label, classes) = labels(survey, all[at].0);
        let may_be_start =
            chosen.is_empty() || !(label | classes).has(Senses::DOORS | Senses::ENDING);
        if is_new && may_be_start && score >= least {
            chosen.push(at);
        }
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|at| all[at].0).collect()
}

/// A record's times with their minutes, less those that give way to another of them.
fn possible_starts<'a>(survey: &'a Survey, extent: &Extent) -> Vec<(&'a Mention, Vec<i32>)> {
    let mut all: Vec<(&Mention, Vec<i32>)> = stated_times(survey, extent)
        .map(|time| (time, time.starts()))
        .filter(|(_, starts)| !starts.is_empty())
        .collect();
    if all.len() < 2 {
        return all;
    }
    // A card may be headed by the hour that its text gives as the doors, before a later start.
    let doors = all.iter().find_map(|(time, _)| time.doors());
    if doors.is_some_and(|doors| all.iter().any(|(_, starts)| starts[0] > doors)) {
        all.retain(|(_, starts)| Some(starts[0]) != doors);
    }
    if !all.iter().all(|(time, _)| is_aside(survey, time) || time.is_doors()) {
        all.retain(|(time, _)| !is_aside(survey, time));
    }
    // The hours of a whole day give way to those of one of its sessions.
    let is_the_days = |time: &Mention| extent.anchor.span.contains(&time.span.start);
    let is_session = !extent.span.contains(&extent.anchor.span.start);
    let opens_line = |time: &Mention| {
        [survey.whole_lines(&time.span).start, extent.span.start].contains(&time.span.start)
    };
    if is_session && all.iter().any(|(it, _)| !is_the_days(it) && !it.is_doors() && opens_line(it))
    {
        all.retain(|(time, _)| !is_the_days(time));
    }
    // "We usually meet at 7pm" gives way to a time that is written with the day.
    if all.iter().any(|(time, _)| is_the_days(time) && !time.is_doors()) {
        all.retain(|(time, _)| !is_usual(survey, time));
    }
    all
}

/// It is struck out, is "Coffee 3:30", or is a word of a title such as "Jazz at Noon".
fn is_aside(survey: &Survey, time: &Mention) -> bool {
    let line = survey.line_at(time.span.start);
    let before = survey.lines[line].span.start..time.span.start;
    let lead = survey.between_mentions(&before).last().unwrap_or_default();
    let labels = [lead, survey.slice(&survey.outer_label(line).unwrap_or_default())];
    let is_refreshment = |text| WORDS.wholly(text, Senses::REFRESHMENTS).has(Senses::REFRESHMENTS);
    let is_word = !survey.slice(&time.span).contains(is_figure);
    is_struck(survey.node_at(time.span.start))
        || labels.into_iter().any(is_refreshment)
        || is_word && lead.trim_end().ends_with(is_spaced_letter)
}

/// It stands in a sentence that speaks of no one day.
pub(in crate::listing) fn is_usual(survey: &Survey, time: &Mention) -> bool {
    let sentence = survey.sentence_around(&time.span);
    WORDS.senses(survey.slice(&sentence)).has(Senses::HELD)
        && !survey.mentions_in(&sentence).iter().any(Mention::has_day)
}

fn clock(minutes: i32) -> Time {
    Time::new((minutes / 60 % 24) as i8, (minutes % 60) as i8, 0, 0).unwrap_or_default()
}

/// The senses of a time's label, wherever that is, and of the classes around it.
fn labels(survey: &Survey, time: &Mention) -> (Senses, Senses) {
    let (line, node) = (survey.line_at(time.span.start), survey.node_at(time.span.start));
    (
        survey.lead_in(&time.span) | survey.outer_senses(line),
        survey.markup_around(node, time.span.len() + 20),
    )
}

fn score(survey: &Survey, extent: &Extent, all: &[(&Mention, Vec<i32>)], at: usize) -> f32 {
    use Senses as S;
    let (time, starts) = &all[at];
    let (line, node) = (survey.line_at(time.span.start), survey.node_at(time.span.start));
    let whole = &survey.lines[line].span;
    let from = survey.text.ceil_char_boundary(whole.start.max(time.span.start.saturating_sub(24)));
    let to = survey.text.floor_char_boundary(whole.end.min(time.span.end + 12));
    let mut wording = Grams::of(survey.slice(&(from..to)));
    wording.add_characters(1, survey.slice(&survey.outer_label(line).unwrap_or_default()));
    let markup = survey.markup_grams(node, 3);
    let mut features = Features::of_texts([("around it", &wording), ("markup", &markup)]);
    let (label, classes) = labels(survey, time);
    let sentence = WORDS.senses(survey.slice(&survey.sentence_around(&time.span)));
    features.add("is the date's own", extent.anchor.span.contains(&time.span.start));
    features.add("has a day", time.has_day());
    features.add("is the doors", time.is_doors());
    features.add("showings", starts.len());
    features.add("is a named showing", time.is_showing());
    features.add("start", starts[0]);
    features.add("has odd minutes", starts[0] % 5 != 0);
    features.add("length", time.span.len());
    features.add_senses(
        "label",
        label,
        &[S::TIME_LABEL, S::DATE_LABEL, S::DOORS, S::ENDING, S::NOT_EVENT],
    );
    features.add_senses("label", label, &[S::POSTING, S::OTHER_LABEL]);
    features.add_senses(
        "markup",
        classes,
        &[S::TIME_LABEL, S::DOORS, S::ENDING, S::HIDDEN, S::POSTING],
    );
    features.add_senses(
        "sentence",
        sentence,
        &[S::HELD, S::NOT_EVENT, S::NEWS, S::OTHER_LABEL, S::EVENT],
    );
    features.add(
        "length of its line",
        width_of(survey.slice(
            &(whole.start..survey.text.floor_char_boundary(whole.end.min(whole.start + 400))),
        )),
    );
    features.add("opens its line", time.span.start == whole.start);
    features.add("opens the record", time.span.start == extent.span.start);
    features.add("is in a sentence", survey.line_text(line).ends_with(['.', '。']));
    let before = survey.slice(
        &(survey.text.ceil_char_boundary(whole.start.max(time.span.start.saturating_sub(60)))
            ..time.span.start),
    );
    features.add("is in brackets", before.rfind(['(', '（']) > before.rfind([')', '）']));
    features.add("prominence", survey.prominence(line).rank());
    features.add(
        "is a link",
        link_around(node).is_some_and(|link| link.text().len() <= time.span.len() + 12),
    );
    features.add("length of its link", link_around(node).map_or(0, |link| link.text().len()));
    features
        .add("share of its text node", time.span.len() as f32 / node.text().len().max(1) as f32);
    features.add("is struck out", is_struck(node));
    features.add("is shared", !extent.span.contains(&time.span.start));
    features.add("lines after the date", line.cast_signed() - extent.anchor.line.cast_signed());
    let date = &extent.anchor.span;
    let between =
        survey.mentions_in(&(date.end.min(time.span.end)..date.start.max(time.span.start)));
    features.add(
        "days between it and the date",
        between.iter().take(30).filter(|it| it.has_day()).count(),
    );
    let follows = |other: &&Mention| {
        other.has_day() && other.span.start < time.span.start && !date.contains(&other.span.start)
    };
    features.add(
        "another day leads its line",
        survey.mentions_in(whole).iter().take(30).any(|it| follows(&it)),
    );
    features.add("the date has a time", extent.anchor.mention.has_time());
    features.add("times", all.len());
    features.add("earlier times", at);
    let is_alike = |other: &Mention| {
        let other_node = survey.node_at(other.span.start);
        let class = |node: crate::hedge::Node| {
            node.parent().and_then(|it| it.attribute("class")).map(str::to_owned)
        };
        survey.path(other_node) == survey.path(node) && class(other_node) == class(node)
    };
    let others = || all.iter().filter(|(other, _)| other.span != time.span);
    features.add("times styled alike", others().filter(|(other, _)| is_alike(other)).count());
    features.add(
        "another opens the record",
        others().any(|(other, _)| other.span.start == extent.span.start && !other.is_doors()),
    );
    features.add(
        "is another's doors or end",
        others().any(|(it, own)| it.may_be_at(clock(starts[0])) && !own.contains(&starts[0])),
    );
    features.add("equal times", others().filter(|(_, other)| other[0] == starts[0]).count());
    features.add(
        "an earlier time mentions it",
        all[..at].iter().any(|(other, _)| other.may_be_at(clock(starts[0]))),
    );
    features.add(
        "others labelled a start",
        others().filter(|(it, _)| labels(survey, it).0.has(S::TIME_LABEL)).count(),
    );
    for (side, other) in
        [("previous time", all.get(at.wrapping_sub(1))), ("next time", all.get(at + 1))]
    {
        features.add_about(
            side,
            "minutes away",
            other.map_or(-999, |(_, other)| other[0] - starts[0]),
        );
        features.add_about(
            side,
            "bytes away",
            other.map_or(999, |(it, _)| it.span.start.abs_diff(time.span.start)),
        );
        features.add_about(
            side,
            "lines away",
            other.map_or(99, |(it, _)| survey.line_at(it.span.start).abs_diff(line)),
        );
        features.add_about(side, "is styled alike", other.is_some_and(|(it, _)| is_alike(it)));
        features.add_about(side, "is the doors", other.is_some_and(|(it, _)| it.is_doors()));
        features.add_about(side, "length", other.map_or(0, |(it, _)| it.span.len()));
    }
    trace::note(Question::Time, &features, || {
        let about = json!({ "date": extent.anchor.for_fitting(), "starts": starts, "record": survey.slice(&extent.span) });
        (extent.key() + extent.anchor.index as u64, about)
    });
    Question::Time.score(&features)
}

/// A start, with the end that follows it, or with the label that makes it the doors.
pub(in crate::listing) fn term(survey: &Survey, extent: &Extent, start: &Mention) -> Term {
    let mut term = survey.term(Field::Time, start.span.clone());
    let line = survey.line_at(start.span.start);
    let later = survey.mentions_in(&(start.span.end..extent.span.end)).iter().take(4);
    let is_end = |time: &Mention| {
        let (label, classes) = labels(survey, time);
        (label | classes).has(Senses::ENDING) || time.starts().is_empty()
    };
    let end = later.filter(|it| it.has_time() && !it.has_day()).take(1).find(|it| is_end(it));
    if let Some(label) =
        survey.outer_label(line).filter(|_| survey.outer_senses(line).has(Senses::DOORS))
    {
        term.text = format!("{} {}", survey.slice(&label), survey.line_text(line));
    } else if let Some(end) = end {
        let link = if end.starts().is_empty() { " " } else { " - " };
        term.text = format!("{}{link}{}", term.text, survey.slice(&end.span));
    }
    term
}
