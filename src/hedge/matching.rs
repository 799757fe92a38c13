//! Matches a pattern against a hedge, and reads the values of its variables.

use std::{fmt::Write, ops::Range, slice};

use super::{
    CommonPattern, Hedge, Node, NodeId, Variable,
    align::{Aligner, AlignmentStep, Pairing, Purpose},
    item::{Element, Item, ItemKind, Text},
    symbol::{Symbol, SymbolId, Symbols},
};

/// What a pattern found. A hedge that departs from the pattern still gives what fits.
#[derive(Clone, Debug, Default)]
pub struct Match<'a> {
    /// In document order; a whole comes before its parts. A variable with no value is left out.
    pub bindings: Vec<Binding<'a>>,
    /// The share of nodes that agree: from 0 to 1, and exactly 1 only for an exact match.
    pub fit: f32,
    /// The subtrees that the pattern has no place for.
    pub strays: Vec<NodeId>,
    /// The way taken through the pattern's optional parts and repeats, for substitution.
    #[cfg(test)]
    pub(super) trail: Vec<TrailStep>,
}

#[cfg(test)]
#[derive(Clone, Copy, Debug)]
pub(super) enum TrailStep {
    /// To the sibling with this index, which stands for this node, and on to its children.
    Enter(usize, NodeId),
    /// The same, where the hedge has only the children.
    Bypass(usize, NodeId),
    Leave,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding<'a> {
    pub variable: Variable,
    /// Which round of each enclosing repeat, outermost first, counted from 1.
    pub repeats: Vec<usize>,
    pub text: &'a str,
    pub node: NodeId,
    /// Where the value lies in the hedge's text. An attribute has its element's span.
    pub span: Range<usize>,
    pub source: BoundTo<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundTo<'a> {
    /// A text, labels included.
    Text,
    /// A text without its label, or without its label and unit.
    Value,
    /// All the text of an element whose parts vary.
    Whole,
    Attribute(&'a str),
    /// A run of siblings, from `node` to the node with this id.
    Run(NodeId),
}

impl Match<'_> {
    /// Whether the pattern generalises the hedge.
    pub fn is_exact(&self) -> bool {
        self.fit == 1.0
    }
}

impl Binding<'_> {
    /// The variable and its rounds, as in `X3.2`.
    pub fn name(&self) -> String {
        self.repeats.iter().fold(self.variable.to_string(), |mut name, round| {
            let _ = write!(name, ".{round}");
            name
        })
    }
}

impl CommonPattern {
    pub fn matches<'a>(&self, hedge: &'a Hedge) -> Match<'a> {
        let (symbols, roots) = self.symbols(hedge.roots(), hedge.len());
        let read = |purpose| self.read(&symbols, roots.clone(), purpose, hedge.len());
        let likeliest = read(Purpose::Matching);
        if likeliest.is_exact() {
            return likeliest;
        }
        // The best-scoring alignment has faults, but one with a lower score may have none.
        Some(read(Purpose::ExactMatching)).filter(Match::is_exact).unwrap_or(likeliest)
    }

    /// The likeliest match of a run of siblings, where they stand.
    pub fn matches_nodes<'a>(&self, nodes: &[Node<'a>]) -> Match<'a> {
        let count = nodes.iter().map(|node| node.subtree().len()).sum();
        let (symbols, roots) = self.symbols(nodes.iter().copied(), count);
        self.read(&symbols, roots, Purpose::Matching, count)
    }

    fn symbols<'a>(
        &self,
        roots: impl Iterator<Item = Node<'a>>,
        nodes: usize,
    ) -> (Symbols<'a>, Range<SymbolId>) {
        let mut symbols = Symbols::with_capacity(nodes, self.options);
        let roots = symbols.add(roots);
        (symbols, roots)
    }

    fn read<'a>(
        &self,
        symbols: &Symbols<'a>,
        roots: Range<SymbolId>,
        purpose: Purpose,
        nodes: usize,
    ) -> Match<'a> {
        let mut binder = Binder::new(Aligner::new(symbols, self.options, purpose), nodes);
        binder.read(&self.items, symbols.run(roots));
        binder.finish()
    }
}

/// Follows an alignment down the pattern, giving each variable its value.
struct Binder<'s, 'a> {
    aligner: Aligner<'s, 'a>,
    /// The steps of each alignment in progress.
    steps: Vec<AlignmentStep>,
    rounds: Vec<usize>,
    agreed: usize,
    faults: usize,
    found: Match<'a>,
}

impl<'s, 'a> Binder<'s, 'a> {
    fn new(aligner: Aligner<'s, 'a>, nodes: usize) -> Self {
        let bindings = Vec::with_capacity(nodes.min(32));
        let found = Match { bindings, ..Match::default() };
        Self { aligner, steps: Vec::with_capacity(32), rounds: vec![], agreed: 0, faults: 0, found }
    }

    fn finish(self) -> Match<'a> {
        let share = self.agreed as f32 / (self.agreed + self.faults) as f32;
        let fit = if self.faults == 0 { 1.0 } else { share.min(1.0_f32.next_down()) };
        Match { fit, ..self.found }
    }

    fn read(&mut self, items: &[Item], symbols: &[Symbol<'a>]) {
        let first = self.steps.len();
        self.aligner.align(items, symbols, &mut self.steps);
        let (mut previous, mut round) = (None::<usize>, 0);
        let mut run = None::<Range<usize>>;
        for at in first..self.steps.len() {
            match self.steps[at] {
                AlignmentStep::Pair(i, j) if items[i].repeat.is_some() => {
                    round = match previous.filter(|&p| items[p].repeat == items[i].repeat) {
                        Some(previous) => round + usize::from(i <= previous),
                        None => 1,
                    };
                    previous = Some(i);
                    self.rounds.push(round);
                    self.read_pair(i, &items[i], &symbols[j]);
                    self.rounds.pop();
                }
                AlignmentStep::Pair(i, j) => self.read_pair(i, &items[i], &symbols[j]),
                AlignmentStep::Extra(i, j) if items.get(i).is_some_and(Item::is_run) => {
                    run.get_or_insert(j..j).end = j + 1;
                }
                AlignmentStep::Extra(_, j) => {
                    self.faults += symbols[j].summary.size;
                    if self.found.strays.last() != Some(&symbols[j].node.id()) {
                        self.found.strays.push(symbols[j].node.id());
                    }
                }
                AlignmentStep::Missing(i) => match items[i].kind {
                    ItemKind::Run(variable) => {
                        self.read_run(i, variable, &symbols[run.take().unwrap_or_default()]);
                    }
                    _ if items[i].optional => {}
                    _ => self.faults += items[i].summary.size.max(1),
                },
            }
        }
        self.steps.truncate(first);
    }

    fn read_pair(&mut self, _index: usize, item: &Item, symbol: &Symbol<'a>) {
        let pairing = Pairing::of(item, symbol);
        #[cfg(test)]
        self.found.trail.push(match pairing {
            Pairing::Bare => TrailStep::Bypass(_index, symbol.node.id()),
            _ => TrailStep::Enter(_index, symbol.node.id()),
        });
        match &item.kind {
            ItemKind::Text(text) => self.read_text(text, symbol),
            ItemKind::Element(element) => {
                self.bind(element.whole, symbol, symbol.span.clone(), BoundTo::Whole);
                if pairing == Pairing::Bare {
                    self.faults += usize::from(!element.loose);
                    self.read(&item.children, slice::from_ref(symbol));
                } else {
                    self.read_attributes(element, symbol);
                    self.read_children(item, symbol);
                }
            }
            ItemKind::Run(_) => {}
        }
        #[cfg(test)]
        self.found.trail.push(TrailStep::Leave);
    }

    fn read_children(&mut self, item: &Item, symbol: &Symbol<'a>) {
        let children = self.aligner.symbols.children(symbol);
        match (item.children.as_slice(), children) {
            // A variable that was all of an element's text takes all of it, however marked up.
            ([only], [child, others @ ..])
                if only.repeat.is_none()
                    && only.text().is_some_and(|text| !text.is_landmark())
                    && !symbol.span.is_empty() =>
            {
                let is_plain = others.is_empty() && child.head.is_text();
                self.read_pair(0, only, if is_plain { child } else { symbol });
            }
            (items, _) => self.read(items, children),
        }
    }

    fn read_attributes(&mut self, element: &Element, symbol: &Symbol<'a>) {
        self.agreed += 1;
        if self.aligner.options.is_extended() {
            self.faults += element.attribute_faults(symbol.node);
        }
        for attribute in &element.attributes {
            let found = symbol.node.attributes().find(|(name, _)| *name == attribute.name);
            if let Some((name, _)) = found {
                self.bind(
                    attribute.variable,
                    symbol,
                    symbol.span.clone(),
                    BoundTo::Attribute(name),
                );
            }
        }
    }

    fn read_text(&mut self, text: &Text, symbol: &Symbol<'a>) {
        let found = symbol.text();
        let fits = text.fits(found);
        self.agreed += usize::from(fits);
        self.faults += usize::from(!fits) + usize::from(!symbol.head.is_text());
        self.bind(text.variable, symbol, symbol.span.clone(), BoundTo::Text);
        if let (Some(affixes), Some(_)) = (&text.affixes, text.value) {
            let inside = affixes.inside(found);
            for (variable, end) in [(text.with_unit, found.len()), (text.value, inside.end)] {
                let value = found[inside.start..end].trim_start();
                let start = symbol.span.start + end - value.len();
                self.bind(variable, symbol, start..start + value.trim_end().len(), BoundTo::Value);
            }
        }
    }

    fn read_run(&mut self, _index: usize, variable: Option<Variable>, run: &[Symbol<'a>]) {
        if let (Some(first), Some(last)) = (run.first(), run.last()) {
            let span = first.span.start..last.span.end.max(first.span.start);
            self.bind(variable, first, span, BoundTo::Run(last.node.id()));
            #[cfg(test)]
            self.found.trail.extend([TrailStep::Enter(_index, first.node.id()), TrailStep::Leave]);
        }
    }

    fn bind(
        &mut self,
        variable: Option<Variable>,
        symbol: &Symbol<'a>,
        span: Range<usize>,
        source: BoundTo<'a>,
    ) {
        let Some(variable) = variable else { return };
        let text = match source {
            BoundTo::Attribute(name) => symbol.node.attribute(name),
            _ => symbol.node.hedge().text().get(span.clone()),
        };
        let (text, node) = (text.unwrap_or_default(), symbol.node.id());
        let repeats = self.rounds.clone();
        self.found.bindings.push(Binding { variable, repeats, text, node, span, source });
    }
}
