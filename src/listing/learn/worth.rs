//! Whether a list adds events to those before it. Its dates may be right and its records still be
//! no events: a small calendar that links to the list, the minutes of its meetings, its last days.

use serde_json::json;

use super::Choice;
use crate::listing::{
    Prepared,
    anchor::Anchor,
    cut::Extent,
    model::{Features, Question, trace},
    pattern::List,
    stats::{evenly, mean, share, variety},
    vocabulary::Senses,
};

/// A list that has been taken.
pub(super) struct TakenList<'a> {
    pub extents: Vec<Extent<'a>>,
    pub series_score: f32,
    pub title: f32,
}

/// The log-odds that its records are events.
pub(super) fn score<'a>(
    prepared: &Prepared<'a>,
    choice: &Choice<'a>,
    list: &List,
    series_score: f32,
    earlier: &[TakenList],
) -> f32 {
    let survey = prepared.survey;
    let anchors: Vec<&Anchor> = evenly(&choice.extents, 12).map(|extent| extent.anchor).collect();
    let taken = || earlier.iter().flat_map(|list| &list.extents);
    let line_says = |senses| {
        share(&anchors, |anchor| {
            survey.lines[anchor.line].span.len() < 300 && survey.senses(anchor.line).has(senses)
        })
    };
    let mut features = Features::of_texts([]);
    features.add("chance of its series", series_score);
    features.add("chance of its dates", mean(anchors.iter().map(|anchor| prepared.score(anchor))));
    features.add("chance of its cut", choice.score);
    features.add("chance of its titles", choice.main.title);
    features.add("share with their own title", choice.main.own_titles);
    features.add("share with a time", choice.main.timed);
    features.add("place", choice.main.place);
    features.add("records", choice.extents.len());
    features.add("bytes", mean(choice.extents.iter().map(|extent| extent.span.len() as f32)));
    features.add("variety of days", variety(anchors.iter().map(|anchor| anchor.days.first())));
    features.add("share that open their line", share(&anchors, |anchor| anchor.opens_line));
    features.add("share that are relative", share(&anchors, |anchor| anchor.mention.is_relative()));
    features.add("share with a month", share(&anchors, |anchor| anchor.mention.has_month()));
    features.add("share that name a paper", line_says(Senses::DOCUMENT | Senses::REPORT));
    features.add("share that name an event", line_says(Senses::EVENT));
    features.add_senses(
        "region",
        survey.region(anchors[0].node),
        &[Senses::ASIDE, Senses::FOOTER, Senses::NAVIGATION],
    );
    features.add("earlier lists", earlier.len());
    features.add("earlier records", taken().count());
    features.add(
        "lead over the first list's series",
        earlier.first().map_or(0.0, |it| series_score - it.series_score),
    );
    features.add(
        "lead over the first list's titles",
        earlier.first().map_or(0.0, |it| choice.main.title - it.title),
    );
    features.add(
        "share within earlier records",
        share(&anchors, |anchor| taken().any(|it| it.span.contains(&anchor.span.start))),
    );
    features.add(
        "share on earlier days",
        share(&anchors, |anchor| taken().any(|it| it.anchor.is_same_day(anchor))),
    );
    trace::note(Question::List, &features, || {
        (0, json!({ "events": choice.all_for_fitting(prepared, list) }))
    });
    Question::List.score(&features)
}
