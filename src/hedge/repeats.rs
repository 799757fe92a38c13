//! Folds a list whose length varies into a repeat.
//!
//! After all samples are in, such a list is a run of like siblings of which some are optional.
//! A round of the list may be several siblings, as a term and its definition are.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    generalise::Learner,
    head::overlap,
    item::{Item, ItemKind, Text},
    symbol::Symbols,
};

/// The most siblings in a round.
const LONGEST_ROUND: usize = 4;
/// Fewer constants than this may be values that two samples share by chance.
const FEWEST_LANDMARKS: usize = 3;

impl Learner<'_, '_> {
    pub fn fold_repeats(&mut self, items: &mut Vec<Item>) {
        for period in 1..=LONGEST_ROUND {
            if !items.iter().any(|item| item.optional) {
                break;
            }
            let lists = self.lists(items, period);
            let mut repeat = items.iter().filter_map(|item| item.repeat).max().unwrap_or(0);
            let mut old = std::mem::take(items).into_iter();
            let mut taken = 0;
            for list in lists {
                items.extend(old.by_ref().take(list.start - taken));
                let rounds: Vec<_> = old.by_ref().take(list.len()).collect();
                repeat = repeat.saturating_add(1);
                items.extend(self.body(&rounds, period, repeat));
                taken = list.end;
            }
            items.extend(old);
        }
        for item in items.iter_mut().filter(|item| item.summary.ground.is_none()) {
            self.fold_repeats(&mut item.children);
        }
    }

    /// The stretches to fold, each a whole number of rounds.
    fn lists(&self, items: &[Item], period: usize) -> Vec<Range<usize>> {
        let mut lists = Vec::new();
        let mut start = 0;
        while start < items.len() {
            let later = items.get(start + period..).unwrap_or_default();
            let alike =
                items[start..].iter().zip(later).take_while(|(a, b)| are_alike(a, b)).count();
            let rounds: Vec<_> = match alike / period {
                0 => Vec::new(),
                more => items[start..].chunks(period).take(more + 1).collect(),
            };
            let is_ordinary: Vec<_> =
                (0..rounds.len()).map(|at| self.is_ordinary(&rounds, at)).collect();
            for stretch in is_ordinary.chunk_by(|one, next| one == next) {
                let list = start..start + stretch.len() * period;
                if stretch.contains(&true) && varies_in_length(&items[list.clone()], period) {
                    lists.push(list.clone());
                }
                start = list.end;
            }
            start += usize::from(rounds.is_empty());
        }
        lists
    }

    /// Whether a round is just one more of the list, not a row with a fixed meaning such as "Price".
    fn is_ordinary(&self, rounds: &[&[Item]], at: usize) -> bool {
        let round = rounds[at];
        if round.iter().any(|item| item.id < self.first_new) {
            return false;
        }
        if round.iter().all(|item| item.summary.ground.is_some()) {
            return round.iter().any(|item| item.optional);
        }
        let neighbours =
            [at.wrapping_sub(1), at + 1].map(|at| rounds.get(at).copied().unwrap_or_default());
        !has_own_label(round, neighbours) && !has_own_landmarks(round, neighbours)
    }

    /// Learns one round from all the symbols that the rounds stood for.
    fn body(&mut self, rounds: &[Item], period: usize, repeat: u32) -> Vec<Item> {
        let symbols = self.symbols;
        let optional = !are_whole(rounds, period, symbols);
        let learn_position = |position: usize| {
            let items = rounds[position..].iter().step_by(period);
            let mut origins = items.flat_map(|item| &item.origins).map(|&id| symbols.get(id));
            let mut item = self.copy(origins.next()?);
            origins.for_each(|symbol| self.merge(&mut item, symbol));
            Some(Item { optional, repeat: Some(repeat), ..item })
        };
        (0..period).filter_map(learn_position).collect()
    }
}

/// Whether a round's worth of items is optional. Constants that come and go are no list.
fn varies_in_length(items: &[Item], period: usize) -> bool {
    let is_constant = |item: &Item| item.summary.ground.is_some() && item.origins.len() > 1;
    items.iter().filter(|item| item.optional).count() >= period && !items.iter().all(is_constant)
}

/// Whether every round in every sample had all its siblings.
fn are_whole(rounds: &[Item], period: usize, symbols: &Symbols<'_>) -> bool {
    let origins = |position: usize| {
        let items = rounds[position..].iter().step_by(period);
        let mut origins: Vec<_> = items.flat_map(|item| item.origins.iter().copied()).collect();
        origins.sort_unstable();
        origins
    };
    (1..period).all(|position| {
        let later = origins(position);
        later.iter().all(|&id| !symbols.get(id).is_first_sibling)
            && origins(0).into_iter().map(|id| id + position).eq(later)
    })
}

fn are_alike(one: &Item, other: &Item) -> bool {
    let can_fold = |item: &Item| item.repeat.is_none() && !item.is_loose();
    let shares_a_third = |one: u64, other: u64| overlap(one, other, 3) > 0;
    can_fold(one)
        && can_fold(other)
        && one.head.name == other.head.name
        && (one.head.classes == 0
            || other.head.classes == 0
            || shares_a_third(one.head.classes, other.head.classes))
        && shares_a_third(one.summary.shapes, other.summary.shapes)
}

/// Whether a round's first text began or ended, in several samples, as its neighbours' do not.
fn has_own_label(round: &[Item], neighbours: [&[Item]; 2]) -> bool {
    let Some(text) = first_text(round).filter(|item| item.origins.len() > 1).and_then(Item::text)
    else {
        return false;
    };
    let mut others = neighbours.into_iter().filter_map(|round| first_text(round)?.text());
    match &text.affixes {
        Some(affixes) => !affixes.is_empty() && !others.any(|other| affixes.fits(&other.seen)),
        None => !others.any(|other| other.seen == text.seen),
    }
}

/// Whether a round had, in several samples, landmarks that its neighbours mostly lack.
fn has_own_landmarks(round: &[Item], neighbours: [&[Item]; 2]) -> bool {
    let mut own = FxHashSet::default();
    visit(round, &mut |item| {
        if item.origins.len() > 1 && item.text().is_some_and(Text::is_landmark) {
            own.insert(item.head.first_word);
        }
    });
    let all = own.len();
    for neighbour in neighbours.into_iter().filter(|_| all >= FEWEST_LANDMARKS) {
        visit(neighbour, &mut |item| _ = own.remove(&item.head.first_word));
    }
    own.len() >= FEWEST_LANDMARKS && 2 * own.len() > all
}

fn visit(items: &[Item], visitor: &mut impl FnMut(&Item)) {
    for item in items {
        visitor(item);
        visit(&item.children, visitor);
    }
}

fn first_text(items: &[Item]) -> Option<&Item> {
    items.iter().find_map(|item| match item.kind {
        ItemKind::Text(_) => Some(item),
        _ => first_text(&item.children),
    })
}
