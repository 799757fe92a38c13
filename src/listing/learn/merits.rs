//! What a trial tells the model about a cut: how regular its records are, and how plainly each has
//! one title and one time.

use super::trial::CutTrial;
use crate::listing::{
    cut::Extent,
    fields::{self, Role},
    model::{Features, probability},
    stats::{commonest, mean, share, variety},
    survey::{Span, Survey},
};

/// The merits that are also compared with those of the list's other cuts.
#[derive(Clone, Copy, Default)]
pub(super) struct MainMerits {
    pub title: f32,
    pub place: f32,
    pub fit: f32,
    pub timed: f32,
    pub titles: f32,
    pub timed_records: f32,
    pub own_titles: f32,
    /// How much likelier the titles are than any other text.
    pub title_lead: f32,
}

pub(super) struct Merits {
    pub features: Features<'static>,
    pub main: MainMerits,
}

impl Merits {
    /// `features` are those of the cut's shape.
    pub fn of<'a>(
        survey: &Survey<'a>,
        features: Features<'static>,
        extents: &[Extent],
        trial: &CutTrial<'a>,
    ) -> Self {
        let mut merits = Self { features, main: MainMerits::default() };
        merits.add_regularity(trial);
        merits.add_fields(survey, trial);
        let records = variety(extents.iter().map(|extent| &extent.span)) * extents.len() as f32;
        let main = &mut merits.main;
        main.titles = main.title * main.own_titles * records;
        main.timed_records = main.titles * main.timed;
        merits
    }

    /// Adds how far each of its main merits is from the best of any cut.
    pub fn compare(&mut self, rivals: &[MainMerits]) {
        type Measure = fn(&MainMerits) -> f32;
        let merits: [(&str, Measure); 4] = [
            ("title", |it| it.title),
            ("place", |it| it.place),
            ("fit", |it| it.fit),
            ("share with a time", |it| it.timed),
        ];
        for (name, merit) in merits {
            let best = rivals.iter().map(merit).fold(0.0, f32::max);
            self.features.add_about(name, "below the best", best - merit(&self.main));
        }
        let most = rivals.iter().map(|it| it.titles).fold(0.01, f32::max);
        self.features.add("titles against the most", self.main.titles / most);
        let most = rivals.iter().map(|it| it.timed_records).fold(0.01, f32::max);
        self.features.add("timed titles against the most", self.main.timed_records / most);
        self.features.add("most timed titles", most);
    }

    fn add_regularity(&mut self, trial: &CutTrial) {
        let fits = || trial.records.iter().map(|record| record.matched.fit);
        let bindings =
            mean(trial.records.iter().map(|record| record.matched.bindings.len() as f32));
        let filled =
            trial.list.columns.iter().map(|column| f32::from(column.stats.coverage) / 100.0);
        let specificity = trial.list.baseline.specificity as f32;
        self.main.fit = mean(filled);
        self.features.add("fit", mean(fits()));
        self.features.add("worst fit", fits().fold(1.0, f32::min));
        self.features.add("common nodes", specificity);
        self.features.add("common nodes for each variable", specificity / bindings.max(1.0));
        self.features.add("fullness of columns", self.main.fit);
        self.features.add("roots", mean(trial.records.iter().map(|record| record.roots as f32)));
    }

    fn add_fields<'a>(&mut self, survey: &Survey<'a>, trial: &CutTrial<'a>) {
        let titled = trial.records.iter().filter_map(|record| {
            let (at, score) = record.best(&trial.list, Role::Title)?;
            Some((record, &record.candidates.all[at], probability(score)))
        });
        let titled: Vec<_> = titled.collect();
        let count = trial.records.len() as f32;
        let own = || titled.iter().filter(|(_, title, _)| title.height == 0);
        self.main.title = titled.iter().map(|(.., chance)| chance).sum::<f32>() / count;
        let places =
            trial.records.iter().filter_map(|record| record.best(&trial.list, Role::Place));
        self.main.place = places.map(|(_, score)| probability(score)).sum::<f32>() / count;
        let times = |extent| fields::stated_times(survey, extent).take(8).count() as f32;
        self.main.timed = share(&trial.records, |record| times(&record.extent) > 0.0);
        // A second title, styled as the first is, shows a second event.
        let rival = |is_alike: bool| {
            mean(titled.iter().map(|(record, title, _)| {
                let others = record.scored(&trial.list, Role::Title).filter(|&(at, _)| {
                    let other = &record.candidates.all[at];
                    other.height == 0
                        && other.piece.text(survey) != title.piece.text(survey)
                        && other.piece.line != title.piece.line
                        && (survey.style(other.piece.line) == survey.style(title.piece.line))
                            == is_alike
                });
                others.map(|(_, score)| probability(score)).fold(0.0, f32::max)
            }))
        };
        let usual = |counts: Vec<usize>| counts.first().map_or(0.0, |most| *most as f32 / count);
        let styles = commonest(own().map(|(_, title, _)| survey.style(title.piece.line)));
        let origins = commonest(titled.iter().map(|(_, title, _)| title.key.origin));
        self.main.own_titles = own().count() as f32 / count;
        self.main.title_lead = mean(titled.iter().map(|(record, title, chance)| {
            let others = record.scored(&trial.list, Role::Title).filter(|(at, _)| {
                let other = record.candidates.all[*at].piece;
                !other.overlaps(title.piece) && other.text(survey) != title.piece.text(survey)
            });
            chance - others.map(|(_, score)| probability(score)).fold(0.0, f32::max)
        }));
        let features = &mut self.features;
        features.add("title", self.main.title);
        features.add("title's lead", self.main.title_lead);
        features.add("worst title", titled.iter().map(|(.., chance)| *chance).fold(1.0, f32::min));
        features.add("share with their own title", self.main.own_titles);
        features.add(
            "share with a shared title",
            share(own(), |(it, title, _)| !it.extent.span.contains(&title.piece.span.start)),
        );
        features.add(
            "share with the title first",
            share(own(), |(it, title, _)| title.piece.line < it.extent.anchor.line),
        );
        features.add(
            "lines from title to date",
            mean(
                own().map(|(it, title, _)| title.piece.line.abs_diff(it.extent.anchor.line) as f32),
            ),
        );
        features.add(
            "variety of titles",
            variety(titled.iter().map(|(_, title, _)| title.piece.text(survey))),
        );
        features.add("share of titles in one style", usual(styles.iter().map(|it| it.1).collect()));
        features
            .add("share of titles in one variable", usual(origins.iter().map(|it| it.1).collect()));
        features.add("second title of the same style", rival(true));
        features.add("second title of another style", rival(false));
        features.add("place", self.main.place);
        features.add("share with a time", self.main.timed);
        features.add("times", mean(trial.records.iter().map(|record| times(&record.extent))));
        // A cut whose borders are one line off leaves a title just before its first record, or after its last.
        let ends = trial.records.first().zip(trial.records.last());
        let (first, last) = ends.map_or((0, 0), |(a, b)| {
            (survey.line_at(a.extent.span.start), survey.lines_in(&b.extent.span).end)
        });
        let is_titled = |lines: Span| {
            lines
                .into_iter()
                .any(|line| styles.first().is_some_and(|it| it.0 == survey.style(line)))
        };
        features.add("a title is left before", is_titled(first.saturating_sub(3)..first));
        features.add("a title is left after", is_titled(last..survey.lines.len().min(last + 3)));
    }
}
