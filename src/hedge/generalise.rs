//! Anti-unification: changes a pattern just enough to cover one more hedge.

use std::{collections::BTreeMap, ops::Range, slice};

use super::{
    Options,
    affixes::Affixes,
    align::{Aligner, AlignmentStep, Pairing, Purpose},
    head::Head,
    item::{Attribute, Element, Item, ItemKind, Text, repeat_around},
    symbol::{Symbol, Symbols, class_and_id, value_attributes},
    words::TraitRange,
};

pub(super) struct Learner<'s, 'a> {
    aligner: Aligner<'s, 'a>,
    pub symbols: &'s Symbols<'a>,
    pub options: Options,
    /// Items with a lower id come from the pattern that is being widened.
    pub first_new: usize,
    next_id: usize,
    /// The steps of each alignment in progress.
    steps: Vec<AlignmentStep>,
}

impl<'s, 'a> Learner<'s, 'a> {
    pub fn new(symbols: &'s Symbols<'a>, options: Options, first_new: usize) -> Self {
        let aligner = Aligner::new(symbols, options, Purpose::Learning);
        Self { aligner, symbols, options, first_new, next_id: first_new, steps: Vec::new() }
    }

    /// The item that covers this symbol and nothing else.
    pub fn copy(&mut self, symbol: &Symbol<'a>) -> Item {
        let children = self.symbols.children(symbol).iter().map(|child| self.copy(child)).collect();
        self.copy_around(symbol, children)
    }

    fn copy_around(&mut self, symbol: &Symbol<'a>, children: Vec<Item>) -> Item {
        let kind = if symbol.head.is_text() {
            ItemKind::Text(Text::constant(symbol.text()))
        } else {
            ItemKind::Element(self.element(symbol))
        };
        let mut item = self.item(kind, symbol.head, children);
        self.note_origin(&mut item, symbol);
        item
    }

    fn element(&self, symbol: &Symbol<'a>) -> Element {
        let plain = Element { name: symbol.node.name().into(), ..Element::default() };
        if !self.options.is_extended() {
            return plain;
        }
        let (class, id) = class_and_id(symbol.node);
        let attributes = value_attributes(symbol.node).map(|(name, value)| Attribute {
            name: name.into(),
            constant: Some(value.into()),
            variable: None,
        });
        Element { class: class.into(), id: id.into(), attributes: attributes.collect(), ..plain }
    }

    fn item(&mut self, kind: ItemKind, head: Head, children: Vec<Item>) -> Item {
        let mut item = Item::new(self.next_id, kind, head, children);
        self.next_id += 1;
        item.summarise(self.options);
        item
    }

    fn note_origin(&self, item: &mut Item, symbol: &Symbol<'a>) {
        if self.options.is_extended() {
            item.origins.push(symbol.id);
        }
    }

    /// Makes a list of siblings cover `symbols` too.
    pub fn widen(&mut self, items: &mut Vec<Item>, symbols: &[Symbol<'a>]) {
        let first = self.steps.len();
        self.aligner.align(items, symbols, &mut self.steps);
        let steps = first..self.steps.len();
        let mut has_gaps = false;
        for at in steps.clone() {
            match self.steps[at] {
                AlignmentStep::Pair(i, j) => self.merge(&mut items[i], &symbols[j]),
                AlignmentStep::Missing(i) if self.options.is_extended() => items[i].optional = true,
                AlignmentStep::Missing(_) | AlignmentStep::Extra(..) => has_gaps = true,
            }
        }
        if has_gaps {
            let steps = self.steps[steps].to_vec();
            if self.options.is_extended() {
                self.add_optional_parts(items, symbols, &steps);
            } else {
                self.make_gaps_variables(items, &steps);
            }
        }
        self.steps.truncate(first);
    }

    /// The paper's rule: one variable for each stretch that did not match.
    fn make_gaps_variables(&mut self, items: &mut Vec<Item>, steps: &[AlignmentStep]) {
        let mut old = std::mem::take(items).into_iter();
        let is_gap = |step: &AlignmentStep| !matches!(step, AlignmentStep::Pair(..));
        for stretch in steps.chunk_by(|one, next| is_gap(one) && is_gap(next)) {
            if !stretch.iter().any(is_gap) {
                items.extend(old.next());
                continue;
            }
            let missing =
                stretch.iter().filter(|step| matches!(step, AlignmentStep::Missing(_))).count();
            let runs = old.by_ref().take(missing).filter(Item::is_run);
            let earliest = runs.reduce(|earliest, _| earliest);
            items.push(
                earliest.unwrap_or_else(|| self.item(ItemKind::Run(None), Head::default(), vec![])),
            );
        }
    }

    fn add_optional_parts(
        &mut self,
        items: &mut Vec<Item>,
        symbols: &[Symbol<'a>],
        steps: &[AlignmentStep],
    ) {
        // Each round of a repeat may bring extra symbols to the same place.
        let mut additions: BTreeMap<Insertion, Vec<Item>> = BTreeMap::new();
        for (place, extra) in places_of_extras(items, symbols.len(), steps) {
            let added = additions.entry(place).or_default();
            if added.is_empty() {
                added.extend(symbols[extra].iter().map(|symbol| self.copy(symbol)));
            } else {
                self.widen(added, &symbols[extra]);
            }
        }
        let mut old = std::mem::take(items).into_iter();
        let mut taken = 0;
        for (place, added) in additions {
            items.extend(old.by_ref().take(place.before - taken));
            taken = place.before;
            let repeat = place.repeat.0;
            items.extend(added.into_iter().map(|item| Item { optional: true, repeat, ..item }));
        }
        items.extend(old);
    }

    /// Makes an item cover the symbol that it was paired with.
    pub fn merge(&mut self, item: &mut Item, symbol: &Symbol<'a>) {
        if item.summary.is_identical(&symbol.summary) {
            return self.note_origins(item, symbol);
        }
        let children = self.symbols.children(symbol);
        match (Pairing::of(item, symbol), &mut item.kind) {
            (Pairing::Texts, ItemKind::Text(text)) => self.merge_text(text, &item.head, symbol),
            (Pairing::Elements, ItemKind::Element(element)) => {
                if self.options.is_extended() {
                    merge_attributes(element, symbol);
                }
                let had_one_child = item.children.len() == 1;
                self.widen(&mut item.children, children);
                if had_one_child && item.children.len() > 1 {
                    keep_meaning_of_whole(element, &mut item.children);
                }
            }
            (Pairing::Bare, ItemKind::Element(element)) => {
                element.loosen();
                self.widen(&mut item.children, slice::from_ref(symbol));
            }
            _ => return self.wrap(item, symbol),
        }
        self.note_origin(item, symbol);
        item.summarise(self.options);
    }

    fn note_origins(&self, item: &mut Item, symbol: &Symbol<'a>) {
        self.note_origin(item, symbol);
        for (item, symbol) in item.children.iter_mut().zip(self.symbols.children(symbol)) {
            self.note_origins(item, symbol);
        }
    }

    fn merge_text(&self, text: &mut Text, head: &Head, symbol: &Symbol<'a>) {
        match &mut text.affixes {
            Some(affixes) if affixes.is_empty() => {}
            Some(affixes) => affixes.narrow(symbol.text()),
            None if text.seen == symbol.text() => return,
            None if self.options.split_labels => {
                text.affixes = Some(Affixes::between(&text.seen, symbol.text()));
            }
            None => text.affixes = Some(Affixes::default()),
        }
        text.traits.get_or_insert(TraitRange::of(head.traits)).add(symbol.head.traits);
    }

    /// Puts a loose copy of the symbol's element around a text.
    fn wrap(&mut self, item: &mut Item, symbol: &Symbol<'a>) {
        let (optional, repeat) = (item.optional, item.repeat);
        let wrapper = Item { optional, repeat, ..self.copy_around(symbol, Vec::new()) };
        let mut text = Item { optional: false, repeat: None, ..std::mem::replace(item, wrapper) };
        for child in self.symbols.children(symbol) {
            self.merge(&mut text, child);
        }
        item.children.push(text);
        if let ItemKind::Element(element) = &mut item.kind {
            element.loosen();
        }
        item.summarise(self.options);
    }
}

fn merge_attributes(element: &mut Element, symbol: &Symbol<'_>) {
    for Attribute { name, constant, .. } in &mut element.attributes {
        constant.take_if(|constant| symbol.node.attribute(name) != Some(constant));
    }
    for (name, _) in value_attributes(symbol.node) {
        if !element.has_attribute(name) {
            element.attributes.push(Attribute {
                name: name.into(),
                constant: None,
                variable: None,
            });
        }
    }
}

/// A variable that was all of an element's text stays so when the element gains other children.
fn keep_meaning_of_whole(element: &mut Element, children: &mut [Item]) {
    for child in children {
        if let (ItemKind::Text(text), None) = (&mut child.kind, element.whole) {
            element.whole = text.variable.take();
            text.affixes = text.affixes.take().or(element.whole.map(|_| Affixes::default()));
        }
    }
}

/// Where new items go among the old ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Insertion {
    before: usize,
    /// Reversed, so that additions to the end of a repeat come before those that follow it.
    repeat: std::cmp::Reverse<Option<u32>>,
}

/// Each run of unpaired symbols, and its place: in a repeat, if it lies between two of its items.
fn places_of_extras(
    items: &[Item],
    symbols: usize,
    steps: &[AlignmentStep],
) -> Vec<(Insertion, Range<usize>)> {
    let pairs = steps.iter().filter_map(|step| match *step {
        AlignmentStep::Pair(i, j) => Some((i, j)),
        _ => None,
    });
    let mut places = Vec::new();
    let (mut previous, mut unpaired) = (None, 0);
    for (i, j) in pairs.chain([(items.len(), symbols)]) {
        if unpaired < j {
            let body = repeat_around(items, i).unwrap_or(i..i);
            let (before, repeat) = match previous.filter(|previous| body.contains(previous)) {
                Some(previous) => (previous + 1, items[i].repeat),
                None => (body.start, None),
            };
            places.push((Insertion { before, repeat: std::cmp::Reverse(repeat) }, unpaired..j));
        }
        (previous, unpaired) = (Some(i), j + 1);
    }
    places
}
