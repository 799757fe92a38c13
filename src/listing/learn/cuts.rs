//! Proposes the cuts that a list's layout suggests.

use std::{cmp::Reverse, hash::BuildHasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::listing::{
    anchor::Anchor,
    cut::{Cut, Dates, Extent, Kind, Opening, Run, Scope, Split, block_above, is_after_break},
    stats::{commonest, ratio, share},
    survey::{Prominence, Span, Survey, cell_of},
    vocabulary::Senses,
};
use crate::when::Mention;

/// How far above a date its record's element may be.
const MOST_LEVELS: usize = 12;
/// The usual record of a list has at most this many bytes of text, and this many dates.
const LONGEST_RECORD: usize = 5000;
const MOST_DATES: usize = 16;
const FEW_DATES: usize = 4;
/// How many lines a record may have before its date, and a lone record after it.
const NEAR_LINES: usize = 10;
/// Splits are looked for in this many scopes.
const SAMPLE: usize = 40;

/// Each cut with its records. Of cuts that give the same records, the most general comes first,
/// and the others are left out.
pub(super) fn propose<'a>(
    survey: &Survey<'a>,
    dates: Dates<'_, 'a>,
    known: &[Cut],
) -> Vec<(Cut, Vec<Extent<'a>>)> {
    let (mut seen, mut seen_scopes) = (FxHashSet::default(), FxHashSet::default());
    let mut proposals = Vec::new();
    let mut add = |cut: Cut, extents: Vec<Extent<'a>>| {
        let mut lengths: Vec<usize> = extents.iter().map(|extent| extent.span.len()).collect();
        lengths.sort_unstable();
        let is_plausible =
            lengths.get(lengths.len() / 2).is_some_and(|&usual| usual <= LONGEST_RECORD);
        // In a table of dates alone, the odd cell under one is no record.
        let drops_dates = 2 * extents.len() < dates.own.len() && dates.own[0].mention.has_month();
        if !drops_dates
            && (is_plausible || cut.scope == Scope::Line)
            && seen.insert(fingerprint(&extents))
        {
            proposals.push((cut, extents));
        }
    };
    for cut in known {
        add(*cut, cut.extents(survey, dates));
    }
    for (scope, may_split) in scopes(survey, dates) {
        let scopes = scope.extents(survey, dates);
        let splits = match may_split && seen_scopes.insert(fingerprint(&scopes)) {
            true => splits(survey, &scopes),
            false => Vec::new(),
        };
        let whole = (scope != Scope::Section).then_some(None);
        for split in whole.into_iter().chain(splits.into_iter().map(Some)) {
            let cut = Cut { scope, split };
            add(cut, cut.divide(survey, &scopes));
        }
    }
    let lacks_definition =
        |extents: &[Extent]| matches!(extents, [only] if is_bare_term(survey, only));
    if !proposals.iter().all(|(_, extents)| lacks_definition(extents)) {
        proposals.retain(|(_, extents)| !lacks_definition(extents));
    }
    proposals
}

/// A `dt` that has only its date, cut off from the `dd` that says what happens then.
fn is_bare_term(survey: &Survey, extent: &Extent) -> bool {
    let term = block_above(extent.anchor.node, 0);
    term.name() == "dt"
        && extent.span.end <= term.span().end
        && !survey.says_more(&extent.span, Senses::SMALL, 1)
}

fn fingerprint(extents: &[Extent]) -> u64 {
    FxBuildHasher.hash_one(extents.iter().map(|extent| &extent.span).collect::<Vec<_>>())
}

/// Each scope, and whether it is the widest of its kind, in which a date might head several events.
fn scopes(survey: &Survey, dates: Dates) -> Vec<(Scope, bool)> {
    let anchors = dates.own;
    let blocks = |level| {
        let blocks: Vec<_> = anchors.iter().map(|anchor| block_above(anchor.node, level)).collect();
        blocks.chunk_by(|a, b| a == b).count()
    };
    let lines = anchors.chunk_by(|a, b| a.line == b.line).count();
    let depth = anchors[0].node.lineage().count().min(MOST_LEVELS);
    let counts: Vec<usize> = (0..=depth).map(blocks).collect();
    let are_together = |level| {
        let pairs = anchors
            .windows(2)
            .filter(|it| block_above(it[0].node, level) == block_above(it[1].node, level));
        let filler = Senses::FURNITURE | Senses::LABEL | Senses::DOORS | Senses::PLACE;
        let is_close = |it: &[&Anchor]| {
            let between = it[0].span.end..it[1].span.start;
            let is_headed = survey.mentions_in(&between).iter().any(Mention::has_year);
            it[0].is_same_day(it[1]) || !is_headed && !survey.says_more(&between, filler, 2)
        };
        share(pairs.take(SAMPLE), is_close) >= if counts[level] == 1 { 1.0 } else { 0.5 }
    };
    let heads_column = anchors.windows(2).any(|pair| {
        let [a, b] = [pair[0], pair[1]].map(|anchor| cell_of(anchor.node));
        a != b && a.zip(b).is_some_and(|(a, b)| a.parent() == b.parent())
    });
    let (mut elements, mut holders) = (Vec::new(), Vec::new());
    for level in 0..depth {
        let count = counts[level];
        let inner = level.checked_sub(1).map_or(lines, |inner| counts[inner]);
        let block = block_above(anchors[0].node, level);
        let has_grown =
            level == 0 || block.span() != block_above(anchors[0].node, level - 1).span();
        // A block that holds several dates may be a card, or may hold the records.
        if count < inner || lines == 1 && has_grown && survey.lines_in(&block.span()).len() > 1 {
            holders.push(level);
        }
        // A card's dates stand together. One event's many dates take their title from its heading.
        let is_card = count * 10 >= lines * 8
            || (count > 1 || lines <= FEW_DATES && block.name() != "body")
                && count * MOST_DATES >= lines
                && are_together(level);
        // A table with days across its top would give each of them the times of all.
        let is_grid = heads_column && count == 1 && matches!(block.name(), "table" | "tbody");
        if is_card && !is_grid && (count > 1 || inner > 1 || has_grown) {
            elements.push((
                Scope::Element(level),
                count * 10 >= lines * 8 && counts[level + 1] < count,
            ));
        }
    }
    let mut scopes = elements;
    scopes.push((Scope::Line, true));
    for &level in holders.iter().take(2) {
        scopes.extend(
            runs(survey, dates, level).map(|run| (Scope::Run(run), run.opening == Opening::Date)),
        );
    }

    scopes.extend(heads_column.then_some((Scope::Column, true)));
    scopes.extend((lines <= 2 * MOST_DATES).then_some((Scope::Section, true)));
    scopes
}

fn runs(survey: &Survey, dates: Dates, level: usize) -> impl Iterator<Item = Run> {
    let plain =
        Run { level, opening: Opening::Date, own_headings: Prominence::Bold, last_lines: 0 };
    let cores = plain.cores(survey, dates.own);
    let (mut before, mut between) = (Vec::new(), Vec::new());
    for (at, core) in cores.iter().enumerate() {
        let block = block_above(dates.own[at].node, level).span();
        let previous = at.checked_sub(1).map(|at| cores[at].end).filter(|&end| end > block.start);
        let lines = whole_lines(survey, previous.unwrap_or(block.start)..core.start);
        between.extend(previous.map(|_| lines.clone()));
        before.push(lines.start.max(lines.end.saturating_sub(NEAR_LINES))..lines.end);
    }
    let longest = between.iter().map(ExactSizeIterator::len).max();
    let last_lines = longest.map_or(NEAR_LINES, |lines| lines + lines / 2);
    let mut runs = vec![Run { last_lines, ..plain }];
    // Headings after the date may be the records' own, or those of the day's events.
    let following = cores.iter().map(|core| survey.line_at(core.end) + 1);
    let following = following.flat_map(|line| (line..survey.lines.len()).take(3));
    let headings = commonest(
        following.map(|line| survey.prominence(line)).filter(|it| *it > Prominence::Bold),
    );
    let heading = headings.first().filter(|(_, count)| count * 2 >= cores.len()).map(|it| it.0);
    if let Some(own_headings) = heading {
        runs.push(Run { own_headings, last_lines: last_lines.max(4 * NEAR_LINES), ..plain });
    }
    if between.iter().any(Span::is_empty) && between.iter().any(|lines| !lines.is_empty()) {
        runs.push(Run { opening: Opening::Dates, last_lines, ..plain });
    }
    let styles = before.iter().flat_map(|lines| {
        let set_apart = lines.clone().filter(|&line| survey.style(line) != survey.style(lines.end));
        set_apart
            .map(|line| (survey.prominence(line), survey.style(line)))
            .collect::<FxHashSet<_>>()
    });
    let mut styles = commonest(styles);
    styles.retain(|(_, count)| count * 3 >= cores.len());
    styles.sort_by_key(|((prominence, _), _)| Reverse(*prominence));
    for &((own_headings, style), _) in styles.iter().take(3) {
        runs.push(Run { opening: Opening::Style(style), own_headings, last_lines, ..plain });
    }
    if share(&before, |lines| (lines.start..=lines.end).any(|line| is_after_break(survey, line)))
        >= 0.4
    {
        runs.push(Run {
            opening: Opening::Break,
            own_headings: Prominence::Heading(5),
            last_lines,
            ..plain
        });
    }
    for count in (1..=2).filter(|&count| share(&before, |lines| lines.len() >= count) >= 0.8) {
        let last_lines = longest.map_or(NEAR_LINES, |lines| lines.saturating_sub(count));
        let run = Run { opening: Opening::Lines(count), last_lines, ..plain };
        runs.push(run);
        runs.extend(heading.map(|own_headings| Run { own_headings, ..run }));
    }
    runs.into_iter()
}

fn whole_lines(survey: &Survey, span: Span) -> Span {
    let first = survey.lines.count_before(span.start);
    first
        ..survey
            .lines
            .partition_point(|line| line.span.end <= span.end)
            .max(first)
            .min(survey.lines.len() - 1)
}

/// The splits that would divide at least one scope.
fn splits(survey: &Survey, scopes: &[Extent]) -> Vec<Split> {
    let scopes: Vec<&Extent> =
        scopes.iter().step_by(scopes.len().div_ceil(SAMPLE).max(1)).collect();
    let lines = |scope: &Extent| {
        let lines = survey.lines_in(&scope.span);
        lines.start.max(scope.anchor.line)..lines.end
    };
    // For each kind: the most that one scope has, how much text they hold, and how many have times.
    let mut kinds: FxHashMap<Kind, (usize, usize, usize)> = FxHashMap::default();
    let mut styles: FxHashMap<u64, (usize, Prominence)> = FxHashMap::default();
    for scope in &scopes {
        let items = Split::candidates(survey, scope)
            .filter(|node| !matches!(node.name(), "td" | "th" | "dt"));
        let mut counts: FxHashMap<Kind, usize> = FxHashMap::default();
        for node in items {
            for kind in [false, true].map(|by_class| Kind::of(survey, node, by_class)) {
                let (count, (most, bytes, timed)) =
                    (counts.entry(kind).or_default(), kinds.entry(kind).or_default());
                *count += 1;
                (*most, *bytes) = (usize::max(*most, *count), *bytes + node.text().len());
                *timed += usize::from(survey.has_time(&node.span()));
            }
        }
        let prominent = lines(scope).filter(|&line| survey.prominence(line) > Prominence::Plain);
        for ((style, prominence), count) in
            commonest(prominent.map(|line| (survey.style(line), survey.prominence(line))))
        {
            let most = &mut styles.entry(style).or_insert((0, prominence)).0;
            *most = count.max(*most);
        }
    }
    let total: usize =
        scopes.iter().map(|it| it.span.len().saturating_sub(it.anchor.span.len())).sum();
    let mut kinds: Vec<_> = kinds.into_iter().filter(|(_, (most, ..))| *most > 1).collect();
    kinds.retain(|(_, (_, bytes, timed))| ratio(*bytes, total) >= 0.5 || *timed > scopes.len());
    kinds.sort_by_key(|&(kind, (most, bytes, timed))| (Reverse(timed), Reverse(bytes), most, kind));
    kinds.dedup_by_key(|(_, counts)| *counts);
    let mut styles: Vec<_> = styles.into_iter().filter(|(_, (most, _))| *most > 1).collect();
    styles.sort_by_key(|&(style, (most, prominence))| (Reverse(prominence), Reverse(most), style));

    let mut splits: Vec<Split> =
        kinds.iter().take(4).map(|(kind, _)| Split::Elements(*kind)).collect();
    let programmes = kinds.iter().take(2).filter(|(_, (.., timed))| *timed > scopes.len());
    splits.extend(programmes.map(|(kind, _)| Split::TimedElements(*kind)));
    splits.extend(styles.iter().take(2).map(|(style, _)| Split::Style(*style)));
    let timed = |scope: &Extent| {
        lines(scope).filter(|&line| Split::opens_with_time(survey, scope, line)).count()
    };
    let has_several = |scope: &&Extent| match timed(scope) {
        1 => Split::Times.parts(survey, scope).len() > 1,
        count => count > 1,
    };
    splits.extend(scopes.iter().any(has_several).then_some(Split::Times));
    let has_tracks = |scope: &&Extent| Split::Cells.parts(survey, scope).len() > timed(scope);
    splits.extend(
        (scopes.iter().any(|scope| timed(scope) > 1) && scopes.iter().any(has_tracks))
            .then_some(Split::Cells),
    );
    let is_uniform =
        |scope: &Extent| commonest(lines(scope).map(|line| survey.style(line))).len() <= 2;
    let has_lines =
        scopes.iter().any(|scope| lines(scope).len() > 2) && scopes.iter().all(|it| is_uniform(it));
    splits.extend(has_lines.then_some(Split::Lines));
    splits
}
