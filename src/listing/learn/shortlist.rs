//! A first look at a cut, which needs no trial: its kind, the shape of its records, and how much
//! of the list it leaves out. Only the best few cuts are tried.

use crate::{
    listing::{
        cut::{Cut, Dates, Extent, Opening, Scope, Split},
        model::Features,
        stats::{evenly, mean, ratio, share, variety},
        survey::{Prominence, Span, Survey, cell_of, link_around},
    },
    when::Mention,
};

/// So many records stand for the rest.
const SAMPLE: usize = 24;

pub(super) struct Shape {
    pub features: Features<'static>,
    /// The share of the list's lines that are in its records.
    pub coverage: f32,
    /// How many records have text of their own, with a time, and with a line that stands out.
    counts: [f32; 3],
}

impl Shape {
    pub fn of(survey: &Survey, dates: Dates, cut: Cut, extents: &[Extent]) -> Self {
        let mut shape = Self { features: Features::of_texts([]), coverage: 0.0, counts: [0.0; 3] };
        shape.add_kind(cut);
        shape.add_shape(survey, dates, extents);
        shape.add_lines(survey, extents);
        shape.add_lines_left_out(survey, extents);
        shape
    }

    /// Adds how each cut compares with the others.
    pub fn compare(all: &mut [&mut Self]) {
        let coverage = all.iter().map(|it| it.coverage).fold(0.0, f32::max);
        let most: [f32; 3] =
            std::array::from_fn(|at| all.iter().map(|it| it.counts[at]).fold(0.01, f32::max));
        for Self { features, coverage: own, counts } in all {
            features.add("coverage below the best", coverage - *own);
            for (at, name) in
                ["records", "timed records", "records with a name"].into_iter().enumerate()
            {
                features.add_about(name, "against the most", counts[at] / most[at]);
            }
        }
    }

    fn add_lines(&mut self, survey: &Survey, extents: &[Extent]) {
        const MOST_LINES: usize = 30;
        let sample = || evenly(extents, SAMPLE);
        let lines = |extent: &Extent| survey.lines_in(&extent.span).take(MOST_LINES);
        let is_dateless = |line: &usize| {
            !survey.mentions_in(&survey.lines[*line].span).iter().take(4).any(Mention::has_day)
        };
        let is_name =
            |line: &usize| survey.prominence(*line) > Prominence::Plain && is_dateless(line);
        let is_link = |line: &usize| link_around(survey.lines[*line].node).is_some();
        let has_time = |line: &usize| {
            survey.mentions_in(&survey.lines[*line].span).iter().take(8).any(Mention::has_time)
        };
        let mut shares = [0.0; 3];
        type Test<'t> = &'t dyn Fn(&usize) -> bool;
        let kinds: [(_, Test); 3] =
            [("links", &is_link), ("times", &has_time), ("names", &is_name)];
        for ((name, holds), having) in kinds.into_iter().zip(&mut shares) {
            let counts: Vec<usize> =
                sample().map(|extent| lines(extent).filter(holds).count()).collect();
            *having = share(&counts, |count| *count > 0);
            self.features.add_about(
                name,
                "in a record",
                mean(counts.iter().map(|count| *count as f32)),
            );
            self.features.add_about(name, "in a share of records", *having);
        }
        let opens_with_time = |line: &usize| {
            let span = &survey.lines[*line].span;
            let first = survey.mentions_in(span).first().filter(|it| it.span.start == span.start);
            first.is_some_and(|it| it.has_time() && !it.has_day() && !it.is_doors())
        };
        // A day's timetable has no name of its own above its times.
        let is_timetable = |extent: &Extent| {
            let mut above = lines(extent).take_while(|line| !opens_with_time(line));
            lines(extent).filter(opens_with_time).nth(1).is_some()
                && !above.any(|line| is_dateless(&line) && !survey.is_label(line))
        };
        self.features.add("share that are timetables", share(sample(), is_timetable));
        let opening = |extent: &Extent| survey.line_at(extent.span.start);
        self.features.add(
            "variety of opening styles",
            variety(sample().map(|extent| survey.style(opening(extent)))),
        );
        self.features.add(
            "share that open with a name",
            share(sample(), |extent| is_name(&opening(extent))),
        );
        self.features.add(
            "share that end in a name",
            share(sample(), |extent| lines(extent).next_back().is_some_and(|it| is_name(&it))),
        );
        self.features.add(
            "bytes beside the date",
            mean(sample().map(|it| it.span.len() as f32 - it.anchor.span.len() as f32)),
        );
        self.features.add(
            "share that straddle elements",
            share(sample(), |extent| straddles(survey, extent)),
        );
        let records = extents.chunk_by(|a, b| a.span == b.span).count() as f32;
        self.counts = [records, records * shares[1], records * shares[2]];
    }

    fn add_kind(&mut self, cut: Cut) {
        let features = &mut self.features;
        let opening = if let Scope::Run(run) = cut.scope { Some(run.opening) } else { None };
        features.add("is an element", matches!(cut.scope, Scope::Element(_)));
        features.add("is a line", cut.scope == Scope::Line);
        features.add("is a section", cut.scope == Scope::Section);
        features.add("is a column", cut.scope == Scope::Column);
        features.add("opens at the date", matches!(opening, Some(Opening::Date | Opening::Dates)));
        features.add("opens at a style", matches!(opening, Some(Opening::Style(_))));
        features.add("opens at a break", opening == Some(Opening::Break));
        features.add("opens some lines before", matches!(opening, Some(Opening::Lines(_))));
        features.add("is split", cut.split.is_some());
        features.add(
            "is split into elements",
            matches!(cut.split, Some(Split::Elements(_) | Split::TimedElements(_))),
        );
        features.add(
            "is split into timed elements",
            matches!(cut.split, Some(Split::TimedElements(_))),
        );
        features.add("is split into cells", cut.split == Some(Split::Cells));
        features.add("is split at times", cut.split == Some(Split::Times));
        features.add("is split into lines", cut.split == Some(Split::Lines));
    }

    fn add_shape(&mut self, survey: &Survey, dates: Dates, extents: &[Extent]) {
        let features = &mut self.features;
        let lines: Vec<f32> =
            extents.iter().map(|extent| survey.lines_in(&extent.span).len() as f32).collect();
        let usual = mean(lines.iter().copied());
        let parts: Vec<f32> = extents
            .chunk_by(|a, b| a.anchor.index == b.anchor.index)
            .map(|it| it.len() as f32)
            .collect();
        let unevenness = |values: &[f32]| {
            let usual = mean(values.iter().copied());
            mean(values.iter().map(|value| (value - usual).abs())) / usual.max(1.0)
        };
        features.add("dates", dates.own.len());
        features.add("records for each date", ratio(extents.len(), dates.own.len()));
        features.add("unevenness of records for each date", unevenness(&parts));
        features.add(
            "share of records with text of their own",
            variety(extents.iter().map(|extent| &extent.span)),
        );
        features.add("lines", usual);
        features.add("unevenness of lines", unevenness(&lines));
        features
            .add("last record's lines against the usual", lines[lines.len() - 1] / usual.max(1.0));
        features.add("bytes", mean(extents.iter().map(|extent| extent.span.len() as f32)));
        features.add(
            "share that open with the date",
            share(evenly(extents, SAMPLE), |it| survey.line_at(it.span.start) == it.anchor.line),
        );
        features.add("dates' prominence", survey.prominence(dates.own[0].line).rank());
        features.add(
            "share of dates with a time",
            share(dates.own, |anchor| anchor.mention.has_time()),
        );
        features.add(
            "share of dates alone on their line",
            share(dates.own, |it| survey.lines[it.line].span.len() <= it.span.len() + 3),
        );
        let others = |extent: &Extent| {
            let first = dates.all.partition_point(|other| other.span.start < extent.span.start);
            let inside = dates.all[first..]
                .iter()
                .take(20)
                .take_while(|other| other.span.end <= extent.span.end);
            inside.filter(|other| !other.is_same_day(extent.anchor)).count() as f32
        };
        let start = |extent: &Extent| {
            survey
                .mentions_in(&extent.span)
                .iter()
                .take(8)
                .find_map(|it| it.starts().first().copied())
        };
        let of_one_day = || {
            extents.windows(2).take(60).filter(|pair| pair[0].anchor.index == pair[1].anchor.index)
        };
        features.add(
            "share later than the day's last",
            share(of_one_day(), |pair| {
                start(&pair[0]).zip(start(&pair[1])).is_some_and(|(a, b)| a <= b)
            }),
        );
        let opens_with_time = |it: &Extent| {
            survey
                .mentions_in(&(it.span.start..it.span.start + 4))
                .iter()
                .any(|it| !it.has_day() && it.has_time())
        };
        features
            .add("share that open with a time", share(evenly(extents, SAMPLE), opens_with_time));
        let is_crowded = |it: &Extent| {
            cell_of(it.anchor.node).is_some_and(|cell| {
                let below = survey.grid(cell).and_then(|grid| grid.rows_of(cell).nth(1));
                below.is_some_and(|row| {
                    !extents.iter().take(4 * SAMPLE).any(|it| it.span.contains(&row.span().start))
                })
            })
        };
        features.add(
            "share that leave a row of their date",
            share(extents.iter().take(SAMPLE), is_crowded),
        );
        features.add("dates on the page", dates.all.len());
        features.add("other days within", mean(evenly(extents, SAMPLE).map(others)));
    }

    /// The lines between records that no record has.
    fn add_lines_left_out(&mut self, survey: &Survey, extents: &[Extent]) {
        const MOST_LINES: usize = 12;
        let mut spans: Vec<&Span> = extents.iter().flat_map(Extent::spans).collect();
        spans.sort_by_key(|span| span.start);
        let (mut left, mut taken, mut end) = (Vec::new(), 0, survey.line_at(spans[0].start));
        for span in spans {
            let lines = survey.lines_in(span);
            left.extend((end..lines.start).take(MOST_LINES));
            taken += lines.end.saturating_sub(end.max(lines.start));
            end = end.max(lines.end);
        }
        let after = end..survey.lines.len().min(end + 2 * MOST_LINES);
        let each = |holds: &dyn Fn(usize) -> bool| {
            ratio(left.iter().filter(|&&line| holds(line)).count(), extents.len())
        };
        let has_time = |line: usize| {
            survey.mentions_in(&survey.lines[line].span).iter().take(8).any(Mention::has_time)
        };
        self.coverage = ratio(taken, taken + left.len());
        self.features.add("coverage", self.coverage);
        self.features
            .add("headings left out", each(&|line| survey.prominence(line) > Prominence::Plain));
        self.features
            .add("links left out", each(&|line| link_around(survey.lines[line].node).is_some()));
        self.features.add("times left out", each(&has_time));
        self.features
            .add("times just after the list", after.filter(|&line| has_time(line)).count());
    }
}

/// Whether a record starts within one block and ends outside it, as it does if the cut is one line off.
fn straddles(survey: &Survey, extent: &Extent) -> bool {
    let span = &extent.span;
    [span.start, span.end.saturating_sub(1)].into_iter().any(|offset| {
        let mut blocks = survey.node_at(offset).lineage().take(30).map(|node| node.span());
        blocks.any(|block| {
            block.start < span.start && block.end < span.end
                || block.start > span.start && block.end > span.end
        })
    })
}
