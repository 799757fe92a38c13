//! The texts of a page that could be reworded without changing how anything else is read.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{
    list::Member,
    status::take_status,
    survey::{Span, Survey},
    template::Template,
    vocabulary::Senses,
};
use crate::{
    extract::{
        assemble::Row,
        term::{Field, Term},
    },
    hedge::{Node, NodeId},
};

/// No rewording of a record takes this much from its title's lead over its other texts.
const SAFE_LEAD: f32 = 1.5;
const LONGEST_TEXT: usize = 300;

/// What a text is, wherever on its page it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextRole {
    /// It is outside the records, and says nothing of them.
    #[serde(rename = "o")]
    Outside,
    /// It is in no record's field.
    #[serde(rename = "u")]
    Unused,
    /// It is a whole title wherever it is used, and every such title comes from it.
    #[serde(rename = "t")]
    Title,
    /// The same, of descriptions.
    #[serde(rename = "d")]
    Description,
}

/// The roles found so far. None is for a text whose change could change more than itself.
#[derive(Default)]
struct Roles<'a>(FxHashMap<&'a str, Option<TextRole>>);

impl<'a> Roles<'a> {
    fn add(&mut self, text: &'a str, role: Option<TextRole>) {
        use TextRole::{Outside, Unused};
        let known = self.0.entry(text).or_insert(role);
        *known = match known.zip(role) {
            Some((role, Outside) | (Outside, role) | (role, Unused) | (Unused, role)) => Some(role),
            both => both.filter(|(old, new)| old == new).map(|(role, _)| role),
        };
    }

    fn fix(&mut self, text: &str) {
        self.0.get_mut(text).map(Option::take);
    }

    fn add_term(&mut self, survey: &Survey<'a>, term: &Term) {
        let node = survey.hedge.node(term.node);
        let is_whole = node.span() == term.span && node.text() == term.text;
        match term.field {
            Field::Url | Field::Image => {}
            Field::Title if is_whole => self.add(node.text(), Some(TextRole::Title)),
            Field::Description if is_whole => self.add(node.text(), Some(TextRole::Description)),
            _ => {
                texts_in(survey, &term.span).for_each(|node| self.fix(node.text()));
                self.fix(&term.text);
            }
        }
        if term.field == Field::Title {
            let (title, _) = take_status(&term.text);
            if title != term.text {
                self.fix(&title);
            }
        }
    }
}

/// The nodes whose texts have a role. `linking_titles` are those by which two records were one.
pub(super) fn roles(
    survey: &Survey,
    members: &[&Member],
    rows: &[Row],
    template: Option<&Template>,
    linking_titles: &[String],
) -> Vec<(NodeId, TextRole)> {
    let mut by_node = vec![Some(TextRole::Outside); survey.hedge.len()];
    for member in members {
        let is_bound = template.is_some_and(|it| it.binds_title(member.draft.list));
        let is_settled = member.title().is_some() && (is_bound || member.title_lead >= SAFE_LEAD);
        for node in member.draft.spans().flat_map(|span| texts_in(survey, span)) {
            let role = &mut by_node[node.id()];
            *role = role.and(is_settled.then_some(TextRole::Unused));
        }
    }
    let texts = || survey.hedge.nodes().filter(|node| node.is_text());
    let mut roles = Roles::default();
    roles.0.reserve(survey.lines.len());
    for node in texts() {
        let is_loose = |role: &TextRole| *role != TextRole::Outside || states_nothing(survey, node);
        let role = by_node[node.id()].filter(|_| node.text().len() <= LONGEST_TEXT);
        roles.add(node.text(), role.filter(is_loose));
    }
    let mut seen = FxHashSet::default();
    for row in rows {
        let is_used = |term: &&&Term| row.own.iter().all(|own| own.field != term.field);
        let inherited = row.inherited.iter().filter(is_used);
        let inherited = inherited.filter(|term| seen.insert((term.node, &term.field)));
        row.own.iter().chain(inherited).for_each(|term| roles.add_term(survey, term));
    }
    linking_titles.iter().for_each(|title| roles.fix(title));
    texts().filter_map(|node| Some((node.id(), (*roles.0.get(node.text())?)?))).collect()
}

/// Whether a text's line, however it were worded, could give the records no date, time or place.
fn states_nothing(survey: &Survey, text: Node) -> bool {
    let line = survey.line_at(text.span().start);
    let whole = survey.whole_lines(&text.span());
    whole == survey.lines[line].span
        && survey.mentions_in(&whole).is_empty()
        && !survey.senses(line).has(Senses::HELD | Senses::PLACE_LABEL | Senses::STREET)
}

fn texts_in<'a>(survey: &Survey<'a>, span: &Span) -> impl Iterator<Item = Node<'a>> {
    let hedge = survey.hedge;
    survey.nodes_of(span).map(|id| hedge.node(id)).filter(|node| node.is_text())
}
