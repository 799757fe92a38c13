//! One detail page's clues, weighed by where they stand in it.

use crate::{
    assemble::term::Field,
    clues::{Clue, clues, weight},
    folding::{are_alike, folded},
    hedge::{Hedge, Node},
    listing::vocabulary::{MARKUP, Senses},
    when::Dialect,
};

/// How many enclosing elements' classes describe a value.
const CLASSED_LEVELS: usize = 3;
const SHORTEST_DESCRIPTION: usize = 80;

/// The line that shows a title, if the page has one. Without it, the page is about something else.
pub(super) fn heading<'a>(hedge: &'a Hedge, title: &str) -> Option<Node<'a>> {
    let title = folded(title);
    let shows = |node: &Node| {
        let shown = folded(node.text());
        3 * shown.len() >= title.len() && are_alike(&shown, &title)
    };
    let short = hedge.nodes().filter(|node| node.text().len() <= 400);
    let mut headings =
        short.clone().filter(|node| matches!(node.name(), "h1" | "h2" | "h3" | "h4"));
    headings
        .find(shows)
        .or_else(|| short.filter(|node| node.is_text() && !is_in(*node, "a")).find(shows))
}

pub(super) fn survey(heading: Node<'_>, dialect: &Dialect) -> Vec<Clue> {
    let hedge = heading.hedge();
    let mut found = clues(hedge.text(), dialect);
    let named = hedge
        .nodes()
        .filter(|node| (1..=120).contains(&node.text().len()) && !node.text().contains('\n'));
    for node in named.filter(|node| senses(*node).has(Senses::PLACE_LABEL)) {
        let is_known =
            |clue: &Clue| clue.field == Field::Place && node.span().contains(&clue.span.start);
        if found.len() < 200 && !found.iter().any(is_known) {
            found.push(Clue { field: Field::Place, span: node.span(), score: 0 });
        }
    }
    let paragraphs = hedge.nodes().skip(heading.subtree().end).filter(|node| node.name() == "p");
    let paragraphs = paragraphs
        .filter(|node| node.text().len() >= SHORTEST_DESCRIPTION && !node.text().contains('\n'));
    found.extend(paragraphs.take(3).map(|node| Clue {
        field: Field::Description,
        span: node.span(),
        score: weight::FORM,
    }));

    found.retain_mut(|clue| {
        let Some(node) = hedge.node_at(clue.span.start) else { return false };
        let near =
            node.lineage().take(1 + CLASSED_LEVELS).take_while(|outer| !outer.contains(heading));
        let near = near.fold(Senses::NONE, |all, outer| all | senses(outer));
        let own = match clue.field {
            Field::Place => Senses::PLACE_LABEL,
            Field::Description => Senses::DESCRIPTION_LABEL,
            Field::Price => Senses::PRICE_LABEL,
            _ => Senses::EVENT,
        };
        clue.score += if near.has(own) { weight::CLASSED } else { 0 };
        clue.score +=
            if clue.field == Field::Date && is_in(node, "a") { weight::LINKED } else { 0 };
        let is_in_title = heading.contains(node) && clue.field != Field::Date;
        let is_posting = near.has(Senses::POSTING) && clue.score < weight::LABELLED;
        let is_labelled = clue.score >= weight::LABELLED;
        !is_in_title && !is_posting && !is_furniture(node, Some(heading), is_labelled)
    });
    // Of equals, the one that follows the title most closely wins.
    found.sort_by_key(|clue| {
        (clue.span.end <= heading.span().start, clue.span.start.abs_diff(heading.span().start))
    });
    found
}

/// Whether a node is in the site's menus or footer. A side column often holds an event's facts,
/// so it counts only for what has no label.
pub(super) fn is_furniture(node: Node<'_>, heading: Option<Node<'_>>, is_labelled: bool) -> bool {
    let is_apart = |outer: &Node| {
        !matches!(outer.name(), "body" | "main")
            && heading.is_none_or(|heading| !outer.contains(heading))
    };
    node.lineage().take_while(is_apart).any(|outer| {
        let senses = senses(outer);
        matches!(outer.name(), "nav" | "footer")
            || senses.has(Senses::NAVIGATION | Senses::FOOTER)
            || !is_labelled && (outer.name() == "aside" || senses.has(Senses::ASIDE))
    })
}

pub(super) fn senses(node: Node<'_>) -> Senses {
    let names =
        node.attributes().filter(|(name, _)| matches!(*name, "class" | "id" | "role" | "itemprop"));
    names.fold(Senses::NONE, |all, (_, value)| all | MARKUP.senses(value))
}

fn is_in(node: Node<'_>, name: &str) -> bool {
    node.lineage().any(|outer| outer.name() == name)
}
