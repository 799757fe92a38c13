//! The pattern of one list's records, and which of its variables hold which fields.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{
    extract::listing::{
        discover::{Draft, Series},
        fields::Choice,
        list::{List, Member},
        look::{Look, Looks},
        survey::Survey,
    },
    hedge::{Binding, Hedge, Match, Node, Options, Pattern, Source, Variable},
};

/// A pattern is learned from this many records, spread over the list.
const SAMPLE: usize = 6;
/// It is then widened for at most this many records that it does not fit.
const MOST_WIDENINGS: usize = 3;
/// A pattern that binds no field is only tried on this many records, to see that it still fits.
const PROBED: usize = 10;
/// So many records are matched even if the site has had them before.
const ALWAYS_MATCHED: usize = 4;
/// Widening may not take a pattern below this share of its first specificity.
const LEAST_SPECIFICITY: f32 = 0.6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ListPattern {
    /// Hashes of where the records and their dates lie in the page.
    pub key: u64,
    pub series: Vec<Series>,
    pattern: Pattern,
    first_specificity: usize,
    /// How well it fitted the records that it was learned from, which in prose may be poorly.
    own_fit: f32,

    date: Option<Variable>,
    title: Option<Address>,
    place: Option<Address>,
}

/// A variable, and which of its pieces: one text may hold a date, a title and a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Address(Variable, usize);

/// What a pattern makes of one record.
pub(super) struct Matched {
    pub fit: f32,
    pub choice: Choice,
}

impl Matched {
    /// The pattern's choice, with discovery's for a field that the pattern did not find.
    pub fn over(&self, discovered: Choice) -> Choice {
        let title = self
            .choice
            .title
            .or(discovered.title.filter(|&title| Some(title) != self.choice.place));
        Choice {
            title,
            place: self.choice.place.or(discovered.place.filter(|&place| Some(place) != title)),
        }
    }
}

impl ListPattern {
    pub fn learn(survey: &Survey, list: &List) -> Self {
        let sample = list.members.iter().step_by(list.members.len().div_ceil(SAMPLE).max(1));
        let sample: Vec<Vec<Node>> = sample.map(|member| nodes(survey, member.draft)).collect();
        let sample: Vec<&[Node]> = sample.iter().map(Vec::as_slice).collect();
        let mut learned =
            Self::covering(Pattern::learn_nodes(&sample, &Options::RECORDS), survey, list);

        learned.first_specificity = learned.pattern.specificity();
        learned
    }

    /// None where so little would be left that the pattern could match anything.
    pub fn widened(&self, survey: &Survey, list: &List) -> Option<Self> {
        let widened = Self {
            first_specificity: self.first_specificity,

            ..Self::covering(self.pattern.clone(), survey, list)
        };
        let is_specific = widened.pattern.specificity() as f32
            >= LEAST_SPECIFICITY * self.first_specificity as f32;
        is_specific.then_some(widened)
    }

    /// Widens a pattern to the list's records, and binds the variables that give their fields back.
    fn covering(mut pattern: Pattern, survey: &Survey, list: &List) -> Self {
        let (mut matches, mut addressed, mut widenings) = (Vec::<Match>::new(), Vec::new(), 0);
        let bind = |addressed: &[_]| {
            (
                bound(list, addressed, |choice| choice.title),
                bound(list, addressed, |choice| choice.place),
            )
        };
        for member in &list.members {
            if matches.len() == PROBED && bind(&addressed) == (None, None) {
                break;
            }
            let nodes = nodes(survey, member.draft);
            let mut found = pattern.matches_nodes(&nodes);
            if found.fit < super::GOOD_FIT && widenings < MOST_WIDENINGS {
                widenings += 1;
                pattern = pattern.widened(&Hedge::from_nodes(nodes.iter().copied()));
                found = pattern.matches_nodes(&nodes);
            }
            addressed.push(addresses(member, &found));
            matches.push(found);
        }
        let (title, place) = bind(&addressed);
        let judged = &matches[..matches.len().min(reach(title.or(place)))];
        let own_fit =
            judged.iter().map(|found| found.fit).sum::<f32>() / judged.len().max(1) as f32;
        let dates = list
            .members
            .iter()
            .zip(&matches)
            .filter_map(|(member, found)| variable_at(found, member.draft.anchor.span.start));
        let mut series: Vec<Series> =
            list.members.iter().map(|member| member.draft.anchor.standing()).collect();
        series.sort_unstable();
        series.dedup();
        Self {
            key: list.key,
            series,
            pattern,
            first_specificity: 0,
            own_fit,

            date: commonest(dates),
            title,
            place,
        }
    }

    pub fn binds_title(&self) -> bool {
        self.title.is_some()
    }

    /// How well it fits a list, against how well it fitted its own.
    pub fn fit_of(&self, matched: &[Matched]) -> f32 {
        let mean =
            matched.iter().map(|matched| matched.fit).sum::<f32>() / matched.len().max(1) as f32;
        if mean >= self.own_fit { 1.0 } else { mean / self.own_fit }
    }

    pub fn fits_first(&self, survey: &Survey, list: &List) -> f32 {
        list.members.first().map_or(0.0, |member| self.read(survey, member).fit)
    }

    /// Once the first records fit, those whose fields the site has had before are not matched.
    pub fn read_all(&self, survey: &Survey, list: &List, looks: &Looks) -> Vec<Matched> {
        let mut members = list.members.iter().take(reach(self.title.or(self.place)));
        let first = members.by_ref().take(ALWAYS_MATCHED);
        let mut all: Vec<Matched> = first.map(|member| self.read(survey, member)).collect();
        let holds = all.iter().all(|matched| matched.fit >= super::GOOD_FIT);
        all.extend(members.map(|member| {
            let known = holds.then(|| self.as_known(member, looks)).flatten();
            known.map_or_else(|| self.read(survey, member), |choice| Matched { fit: 1.0, choice })
        }));
        all
    }

    /// Discovery's choice of the bound fields, if the site has had each of those texts.
    fn as_known(&self, member: &Member, looks: &Looks) -> Option<Choice> {
        let field = |bound: Option<Address>, chosen: Option<usize>, look: &Look| match bound {
            Some(_) => chosen.filter(|&piece| look.knows(member.pieces[piece].text)).map(Some),
            None => Some(None),
        };
        self.title?;
        Some(Choice {
            title: field(self.title, member.choice.title, &looks.title)?,
            place: field(self.place, member.choice.place, &looks.place)?,
        })
    }

    fn read(&self, survey: &Survey, member: &Member) -> Matched {
        let found = self.pattern.matches_nodes(&nodes(survey, member.draft));
        let addresses = addresses(member, &found);
        let piece = |bound: Option<Address>| {
            addresses.iter().position(|&address| address.is_some() && address == bound)
        };
        // A date in the title's variable means that the columns have moved.
        let date = variable_at(&found, member.draft.anchor.span.start);
        let has_moved = date != self.date
            && found.is_exact()
            && [self.title, self.place]
                .iter()
                .flatten()
                .any(|bound| Some(bound.0) == date && piece(Some(*bound)).is_none());
        let fit = if has_moved { found.fit / 2.0 } else { found.fit };
        Matched { fit, choice: Choice { title: piece(self.title), place: piece(self.place) } }
    }
}

impl fmt::Display for ListPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.pattern)?;
        let date = self.date.map(|variable| Address(variable, 0));
        for (field, address) in [("date", date), ("title", self.title), ("place", self.place)] {
            match address {
                Some(Address(variable, 0)) => writeln!(f, "  {field} = {variable}")?,
                Some(Address(variable, part)) => {
                    writeln!(f, "  {field} = part {} of {variable}", part + 1)?
                }
                None => {}
            }
        }
        Ok(())
    }
}

fn reach(binding: Option<Address>) -> usize {
    if binding.is_some() { usize::MAX } else { PROBED }
}

/// The address that holds a field in most records, if it holds that field wherever it occurs.
fn bound(
    list: &List,
    addresses: &[Vec<Option<Address>>],
    field: fn(Choice) -> Option<usize>,
) -> Option<Address> {
    let records = || list.members.iter().map(|member| field(member.choice)).zip(addresses);
    let best = commonest(records().filter_map(|(chosen, addresses)| *addresses.get(chosen?)?))?;
    let agrees = |(chosen, addresses): (Option<usize>, &Vec<Option<Address>>)| {
        addresses
            .iter()
            .position(|&address| address == Some(best))
            .is_none_or(|piece| Some(piece) == chosen)
    };
    records().all(agrees).then_some(best)
}

fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

/// The address of each of a record's pieces. A piece that could be no field has none.
fn addresses(member: &Member, found: &Match) -> Vec<Option<Address>> {
    let mut last: Option<Address> = None;
    let addresses = member.pieces.iter().map(|piece| {
        let variable = variable_at(found, piece.span.start).filter(|_| !piece.is_furniture)?;
        let part = last.filter(|last| last.0 == variable).map_or(0, |last| last.1 + 1);
        last = Some(Address(variable, part));
        last
    });
    addresses.collect()
}

fn variable_at(found: &Match, offset: usize) -> Option<Variable> {
    let holds = |binding: &&Binding| {
        binding.span.contains(&offset)
            && !matches!(binding.source, Source::Attribute(_) | Source::Value)
    };
    found.bindings.iter().rfind(holds).map(|binding| binding.variable)
}

/// A record as a hedge: the cells that span into it, then the largest nodes within its text.
fn nodes<'a>(survey: &Survey<'a>, draft: &Draft<'a>) -> Vec<Node<'a>> {
    let mut nodes = Vec::new();
    for span in draft.spans() {
        let mut at = span.start;
        while at < span.end {
            let text = survey.node_at(at);
            let is_within = |node: &Node| {
                span.start <= node.span().start
                    && node.span().end <= span.end
                    && (*node == draft.item || !node.contains(draft.item))
            };
            let node = text.lineage().take_while(is_within).last().unwrap_or(text);
            if nodes.last() != Some(&node) {
                nodes.push(node);
            }
            at = node.span().end.max(at + 1);
        }
    }
    nodes
}
