//! Which dates are events. Those that are laid out alike are taken or left as a whole, except in prose.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{
    listing::{
        Hints, Prepared,
        anchor::{Anchor, is_calendar},
        model::{Features, Grams, Question, probability, trace},
        pattern::Series,
        stats::{evenly, mean, ratio, share, variety},
        survey::{Prominence, Survey, cell_of},
        vocabulary::{Senses, WORDS},
    },
    when::{self, Clues, RecordDate},
};

/// A series is judged by so many of its dates.
const SAMPLE: usize = 24;
/// A page whose best series is less likely than this has no events.
const LEAST_LIKELY: f32 = 0.06;
/// Otherwise a date is taken if it is this share as likely as the best series.
const SHARE_OF_BEST: f32 = 0.4;
/// An example in a series that is less likely than this overrules the model.
const MISJUDGED: f32 = 0.1;

pub(super) struct Judged<'a> {
    pub members: Vec<&'a Anchor<'a>>,
    /// The log-odds that its dates are events, and the mean of their own scores.
    pub score: f32,
    own_mean: f32,
    /// The score from which its dates are taken.
    bar: f32,
}

pub(super) fn judge<'a>(prepared: &Prepared<'a>, hints: &Hints) -> Vec<Judged<'a>> {
    let mut by_key: BTreeMap<u64, Vec<&Anchor>> = BTreeMap::new();
    prepared
        .anchors
        .iter()
        .filter(|anchor| !anchor.is_new_day_of_its_row(prepared.survey))
        .for_each(|anchor| by_key.entry(anchor.series).or_default().push(anchor));
    let mut all: Vec<Judged> = by_key
        .into_values()
        .map(|members| {
            let own_mean = mean(evenly(&members, SAMPLE).map(|anchor| prepared.score(anchor)));
            Judged { members, score: 0.0, own_mean, bar: f32::INFINITY }
        })
        .collect();
    all.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let page = PageWords::of(prepared.survey, hints);
    let wordings: Vec<Grams> =
        all.iter().map(|series| wording(prepared.survey, &series.members)).collect();
    let described: Vec<Features> = (0..all.len())
        .map(|rank| describe(prepared, hints, &page, &wordings[rank], &all, rank))
        .collect();
    for (series, features) in all.iter_mut().zip(&described) {
        series.score = Question::Series.score(&series.with_date(features, series.own_mean));
        series.trace(prepared, features);
    }
    let best = all.iter().map(|series| probability(series.score)).fold(0.0, f32::max);
    let least = SHARE_OF_BEST * best;
    for (series, features) in all.iter_mut().zip(&described).filter(|_| best >= LEAST_LIKELY) {
        // The model's answer rises with a date's own score.
        let mut scores: Vec<f32> =
            series.members.iter().map(|anchor| prepared.score(anchor)).collect();
        scores.sort_by(f32::total_cmp);
        let is_below = |&own: &f32| {
            probability(Question::Series.score(&series.with_date(features, own))) < least
        };
        series.bar = scores.get(scores.partition_point(is_below)).copied().unwrap_or(f32::INFINITY);

        // The second days of a list's pairs are all ends, or all events.
        if series.members[0].is_second && series.bar < f32::INFINITY {
            series.bar = f32::NEG_INFINITY;
        }
    }
    all
}

impl<'a> Judged<'a> {
    pub fn key(&self) -> u64 {
        self.members[0].series
    }

    /// Roughly how many events it has, by its dates' own scores.
    fn weight(&self) -> f32 {
        probability(self.own_mean).powi(2) * (self.members.len() as f32).sqrt()
    }

    fn with_date<'f>(&self, features: &Features<'f>, own: f32) -> Features<'f> {
        let mut features = features.clone();
        features.add("a date's score", own);
        features.add("a date's score above the mean", own - self.own_mean);
        features
    }

    fn trace(&self, prepared: &Prepared, features: &Features) {
        for anchor in evenly(&self.members, if trace::asks(Question::Series) { 12 } else { 0 }) {
            trace::note(
                Question::Series,
                &self.with_date(features, prepared.score(anchor)),
                || {
                    (
                        self.key(),
                        json!({ "date": anchor.for_fitting(), "is_calendar": is_calendar(self.members.iter().copied()) }),
                    )
                },
            );
        }
    }

    pub fn taken(&self, prepared: &Prepared<'a>) -> impl Iterator<Item = &'a Anchor<'a>> {
        self.members.iter().copied().filter(|anchor| prepared.score(anchor) >= self.bar)
    }

    /// Takes a date that is known to be an event, and those much like it. A series that was
    /// passed over, or that an example shows the model to have misjudged, is taken whole.
    pub fn teach(&mut self, score: f32, is_example: bool) {
        const LIKE: f32 = 2.0;
        if self.bar == f32::INFINITY || is_example && probability(self.score) < MISJUDGED {
            self.bar = f32::NEG_INFINITY;
        } else if self.bar > score {
            self.bar = score.min(self.own_mean) - LIKE;
        }
        self.score = self.score.max(LIKE);
    }

    /// Its part of a pattern. The bar is put midway between the dates on either side of it.
    pub fn learned(&self, prepared: &Prepared<'a>) -> Series {
        let scores = || self.members.iter().map(|anchor| prepared.score(anchor));
        let left_out = scores().filter(|score| *score < self.bar).reduce(f32::max);
        let taken = scores().filter(|score| *score >= self.bar).fold(f32::MAX, f32::min);
        Series { key: self.key(), bar: left_out.map(|left_out| left_out.midpoint(taken)) }
    }
}

/// What a page calls itself.
pub(super) struct PageWords {
    pub grams: Grams,
    title: Senses,
    address: Senses,
}

impl PageWords {
    pub fn of(survey: &Survey, hints: &Hints) -> Self {
        let heading =
            survey.outline().greatest().filter(|&line| survey.prominence(line) > Prominence::Bold);
        let names = [hints.title, heading.map(|line| survey.line_text(line))]
            .map(Option::unwrap_or_default);
        let mut grams = Grams::default();
        names.iter().for_each(|name| grams.add_characters(0, name));
        grams.add_words(1, hints.url.path());
        let title = WORDS.senses(names[0]) | WORDS.senses(names[1]);
        Self { grams, title, address: WORDS.senses(hints.url.path()) }
    }

    pub fn add_to(&self, features: &mut Features) {
        let asked = [Senses::EVENT, Senses::LISTING, Senses::NEWS];
        features.add_senses("page's title", self.title, &asked);
        features.add_senses("page's address", self.address, &asked);
    }
}

fn wording(survey: &Survey, members: &[&Anchor]) -> Grams {
    let mut wording = Grams::default();
    for anchor in evenly(members, 3) {
        let near = anchor.line.saturating_sub(1)..survey.lines.len().min(anchor.line + 3);
        near.for_each(|line| wording.add_characters(0, survey.line_text(line)));
    }
    wording
}

fn describe<'f>(
    prepared: &Prepared,
    hints: &Hints,
    page: &'f PageWords,
    wording: &'f Grams,
    all: &[Judged],
    rank: usize,
) -> Features<'f> {
    let (survey, series) = (prepared.survey, &all[rank]);
    let sample: Vec<&Anchor> = evenly(&series.members, SAMPLE).copied().collect();
    let mut features =
        Features::of_texts([("page's names", &page.grams), ("around its dates", wording)]);
    let scores = || sample.iter().map(|anchor| prepared.score(anchor));
    let rival = all.get(usize::from(rank == 0));
    features.add("dates", series.members.len());
    features.add("mean score", series.own_mean);
    features.add("best score", scores().fold(f32::MIN, f32::max));
    features.add("worst score", scores().fold(f32::MAX, f32::min));
    features.add("rank", rank);
    features.add("lead over its rival", series.own_mean - rival.map_or(-8.0, |it| it.own_mean));
    features.add("rival's score", rival.map_or(-8.0, |it| it.own_mean));
    features.add("rival's dates", rival.map_or(0, |it| it.members.len()));
    // One list may fall into two series, as when only its past dates are links.
    let heading = |anchor: &Anchor| survey.outline().above(survey, anchor.line).next();
    let (own, rivals) = (sample[0], rival.map(|it| it.members[0]));
    features.add("has its rival's path", rivals.is_some_and(|it| it.path == own.path));
    features.add("has its rival's heading", rivals.is_some_and(|it| heading(it) == heading(own)));
    features.add(
        "has its rival's label",
        rivals.is_some_and(|it| (it.label, it.opens_line) == (own.label, own.opens_line)),
    );
    features.add("share under news", share(&sample, |anchor| anchor.is_under_news));
    features
        .add("share with a line of their own", variety(sample.iter().map(|anchor| anchor.line)));
    features.add("regularity of its spacing", regularity(&series.members));
    features.add("share of the page's dates", ratio(series.members.len(), prepared.anchors.len()));
    features.add("variety of days", variety(sample.iter().map(|anchor| anchor.days.first())));
    features.add("share with a time", share(&sample, |anchor| anchor.mention.has_time()));
    features.add("share with a weekday", share(&sample, |anchor| anchor.mention.has_weekday()));
    features.add("opens its lines", sample[0].opens_line);
    features.add("counts through the days", is_calendar(series.members.iter().copied()));
    features.add("are the seconds of pairs", sample[0].is_second);
    features.add(
        "share alone on their line",
        share(&sample, |it| survey.lines[it.line].span.len() <= it.span.len() + 3),
    );
    features.add(
        "usual length of their lines",
        mean(sample.iter().map(|it| survey.lines[it.line].span.len().min(400) as f32)),
    );
    features.add("is in a table", cell_of(sample[0].node).is_some());
    add_neighbours(prepared, &sample, &mut features);
    add_calendar(hints, &sample, &mut features);
    let (first, last) = (sample[0], sample[sample.len() - 1]);
    features.add("lines for each date", ratio(last.line - first.line, series.members.len() - 1));
    features.add("position", ratio(first.span.start, survey.text.len()));
    features.add(
        "share of the page's text",
        ratio(last.span.end - first.span.start, survey.text.len()),
    );
    page.add_to(&mut features);
    features
}

/// The share of the gaps between its dates that have about the usual number of lines.
fn regularity(members: &[&Anchor]) -> f32 {
    let pairs = members.windows(2).take(SAMPLE);
    let mut gaps = Vec::from_iter(pairs.map(|pair| pair[1].line - pair[0].line));
    gaps.sort_unstable();
    let usual = gaps.get(gaps.len() / 2).copied().unwrap_or(0);
    share(&gaps, |gap| gap.abs_diff(usual) <= usual / 3)
}

/// A date beside a likelier one is often that event's deadline, or the day that it was posted.
fn add_neighbours(prepared: &Prepared, sample: &[&Anchor], features: &mut Features) {
    let neighbours = |anchor: &Anchor| {
        let near = [anchor.index.wrapping_sub(1), anchor.index + 1]
            .into_iter()
            .filter_map(|at| prepared.anchors.get(at));
        let (series, line) = (anchor.series, anchor.line);
        near.filter(move |other| other.series != series && other.line.abs_diff(line) <= 6)
    };
    let lead = |anchor: &Anchor| {
        let others = neighbours(anchor).filter(|other| !other.is_same_day(anchor));
        prepared.score(anchor) - others.map(|other| prepared.score(other)).fold(-8.0, f32::max)
    };
    features.add("lead over its neighbours", mean(sample.iter().map(|anchor| lead(anchor))));
    features.add("share beside a likelier date", share(sample, |anchor| lead(anchor) < 0.0));
    features.add(
        "share beside the same day",
        share(sample, |it| neighbours(it).any(|other| other.is_same_day(it))),
    );
    let is_in_path = |anchor: &Anchor| {
        neighbours(anchor).any(|other| other.path == anchor.path && other.opens_line)
    };
    features.add("share beside a like date", share(sample, |anchor| is_in_path(anchor)));
}

/// Listings look ahead and run forwards. News looks back and runs backwards.
fn add_calendar(hints: &Hints, sample: &[&Anchor], features: &mut Features) {
    let entry = |anchor: &&Anchor| RecordDate {
        own: vec![anchor.mention.clone()],
        ..RecordDate::default()
    };
    let entries: Vec<RecordDate> = sample.iter().map(entry).collect();
    let resolved = when::resolve(&entries, &Clues { now: hints.now, url: None });
    let ahead = |found: &Vec<when::Occurrence>| {
        Some((found.first()?.starts_at.date() - hints.now.date()).get_days())
    };
    let days: Vec<i32> = resolved.iter().filter_map(ahead).collect();
    features.add("share with a year", share(sample, |anchor| anchor.mention.has_year()));
    features.add("share still to come", share(&days, |day| *day > 0));
    features.add("days to the latest", days.iter().copied().max().unwrap_or(0).clamp(-400, 400));
    features.add(
        "days from first to last",
        days.iter().max().unwrap_or(&0) - days.iter().min().unwrap_or(&0),
    );
    features.add("share in rising order", share(days.windows(2), |pair| pair[0] < pair[1]));
    features.add("share in falling order", share(days.windows(2), |pair| pair[0] > pair[1]));
    features.add(
        "share whole weeks apart",
        share(days.windows(2), |it| it[0] != it[1] && (it[0] - it[1]) % 7 == 0),
    );
}
