//! The page's headings, and how far each one reaches.

use crate::{
    hedge::Node,
    listing::{
        survey::{Prominence, Survey, class_of},
        vocabulary::Senses,
    },
    when::Mention,
};

pub(in crate::listing) struct Outline {
    /// In page order.
    headings: Vec<Heading>,
}

struct Heading {
    line: usize,
    /// The offset at which its section ends.
    end: usize,
    parent: Option<usize>,
    prominence: Prominence,
}

impl Outline {
    pub fn of(survey: &Survey) -> Self {
        let mut headings: Vec<Heading> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for line in (0..survey.lines.len()).filter(|&line| may_head(survey, line)) {
            let (span, prominence) = (&survey.lines[line].span, survey.prominence(line));
            if prominence == Prominence::Plain {
                continue;
            }
            while let Some(closed) = open.pop_if(|&mut index| {
                headings[index].end <= span.start || headings[index].prominence <= prominence
            }) {
                headings[closed].end = headings[closed].end.min(span.start);
            }
            let parent = open.last().copied();
            open.push(headings.len());
            headings.push(Heading { line, end: section_end(survey, line), parent, prominence });
        }
        Self { headings }
    }

    /// The line of the first of the greatest headings.
    pub fn greatest(&self) -> Option<usize> {
        self.headings
            .iter()
            .rev()
            .max_by_key(|heading| heading.prominence)
            .map(|heading| heading.line)
    }

    /// The lines of the headings over a line, nearest first.
    pub fn above(&self, survey: &Survey, line: usize) -> impl Iterator<Item = usize> {
        self.around(survey, line).map(|heading| heading.line)
    }

    fn around(&self, survey: &Survey, line: usize) -> impl Iterator<Item = &Heading> {
        let offset = survey.lines[line].span.start;
        let last = self.headings.partition_point(|heading| heading.line < line).checked_sub(1);
        let chain = std::iter::successors(last, |&index| self.headings[index].parent);
        chain.map(|index| &self.headings[index]).filter(move |heading| offset < heading.end)
    }

    /// The offset at which the section ends that a line is in, going by real headings alone.
    pub fn end_of_section(&self, survey: &Survey, line: usize) -> usize {
        let mut sections = self.around(survey, line);
        sections
            .find(|h| h.prominence > Prominence::Bold)
            .map_or(survey.text.len(), |heading| heading.end)
    }

    /// Whether the nearest headings over a line speak of events, news or documents.
    pub fn subject(&self, survey: &Survey, line: usize) -> Senses {
        first_subject(survey, self.above(survey, line))
    }

    /// The same, less the headings of single entries, so that "News Quiz" stays in its list.
    pub fn subject_of_list(&self, survey: &Survey, line: usize) -> Senses {
        let heads_several = |&heading: &usize| {
            let section = survey.lines[heading].span.end..section_end(survey, heading);
            survey.mentions_in(&section).iter().take(40).filter(|it| it.has_day()).nth(1).is_some()
        };
        let mut headings = self.above(survey, line).peekable();
        headings.next_if(|it| survey.senses(*it).has(SUBJECTS) && !heads_several(it));
        first_subject(survey, headings)
    }
}

const SUBJECTS: Senses = Senses::EVENT.or(Senses::NEWS).or(Senses::DOCUMENT).or(Senses::REPORT);

fn first_subject(survey: &Survey, headings: impl Iterator<Item = usize>) -> Senses {
    let senses = headings.map(|heading| survey.senses(heading).within(SUBJECTS));
    senses.take(2).find(|senses| senses.has(SUBJECTS)).unwrap_or_default()
}

/// Leaves out most lines cheaply, and the dates of a list, which may be bold but head no section.
fn may_head(survey: &Survey, line: usize) -> bool {
    let line = &survey.lines[line];
    let is_item = |node: Node| matches!(node.name(), "li" | "dt" | "th");
    let is_heading = |node: Node| node.name().len() == 2 && node.name().starts_with('h');
    (line.node.lineage().take(6).any(is_heading) || !line.node.lineage().take(4).any(is_item))
        && !survey.mentions_in(&line.span).iter().any(|mention| mention.has_day())
}

/// A heading belongs to the first element around it that holds more than a subtitle or a button.
fn section_end(survey: &Survey, line: usize) -> usize {
    const HEADING_EXTRAS: usize = 40;
    if survey.prominence(line) == Prominence::Heading(6) {
        return survey.text.len();
    }
    let line = &survey.lines[line];
    let is_section = |node: &Node| {
        node.span().end > line.span.end + HEADING_EXTRAS && node.name() != "header"
            || is_card(survey, *node)
    };
    line.node.lineage().find(is_section).map_or(survey.text.len(), |section| section.span().end)
}

/// It has a day, and so has the like element after it.
fn is_card(survey: &Survey, node: Node) -> bool {
    let has_day = |node: Node| survey.mentions_in(&node.span()).iter().any(Mention::has_day);
    let is_alike = |next: &Node| next.name() == node.name() && class_of(*next) == class_of(node);
    has_day(node) && node.later_siblings().next().filter(is_alike).is_some_and(has_day)
}
