//! Cells of a table that only say "as above".

use super::{
    cut::Extent,
    survey::{Survey, cell_of},
    vocabulary::{Senses, WORDS},
};
use crate::assemble::term::{Field, Term};

const MARKS: [&str; 4] = ["〃", "\"", "”", "″"];
const LONGEST: usize = 16;

/// Gives a record, for each such cell, what the record above has in that column.
pub(super) fn fill(survey: &Survey, extent: &Extent, above: &[Term], terms: &mut Vec<Term>) {
    let column = |node| survey.column(cell_of(node)?);
    let is_ditto = |&line: &usize| {
        let text = survey.line_text(line);
        text.len() <= LONGEST
            && (MARKS.contains(&text)
                || survey.senses(line).has(Senses::DITTO) && WORDS.covers(text, Senses::DITTO))
    };
    for line in survey.lines_in(&extent.span).filter(is_ditto) {
        let node = survey.lines[line].node;
        let is_meant = |term: &&Term| {
            matches!(term.field, Field::Title | Field::Place | Field::Time | Field::Price)
                && column(node).is_some_and(|own| column(survey.hedge.node(term.node)) == Some(own))
        };
        for term in above.iter().filter(is_meant) {
            terms.retain(|own| own.field != term.field);
            terms.push(term.clone());
        }
    }
}
