//! What the model is told of a date, to say whether it is the day of an event.

use super::{Anchor, MOST_CELLS, REACH};
use crate::{
    hedge::Node,
    listing::{
        model::{Features, Grams, Question, trace},
        stats::ratio,
        survey::{Span, Survey, cell_of, is_struck, link_around, width_of},
        vocabulary::{Senses, WORDS},
    },
    when::Mention,
};

impl Anchor<'_> {
    /// The log-odds that it dates an event, whatever day it is today.
    pub fn score(&self, survey: &Survey, all: &[Self]) -> f32 {
        *self.score.get_or_init(|| {
            let whole = survey.whole_lines(&self.span);
            let start = survey
                .text
                .ceil_char_boundary(whole.start.max(self.span.start.saturating_sub(REACH)));
            let end = survey.text.floor_char_boundary(whole.end.min(self.span.end + REACH));
            let (before, after) = (start..self.span.start, self.span.end..end);
            let (wording, headings) =
                (self.wording(survey, &before, &after), survey.heading_grams(self.line));
            let markup = survey.markup_grams(self.node, 8);
            let mut features = Features::of_texts([
                ("around it", &wording),
                ("headings", &headings),
                ("markup", &markup),
            ]);
            self.add_form(survey, &mut features);
            self.add_line(survey, &before, &after, &mut features);
            self.add_setting(survey, &mut features);
            self.add_table(survey, &mut features);
            self.add_neighbours(survey, all, &mut features);
            trace::note(Question::Date, &features, || (self.index as u64, self.for_fitting()));
            Question::Date.score(&features)
        })
    }

    fn wording(&self, survey: &Survey, before: &Span, after: &Span) -> Grams {
        let (before, after) = (survey.slice(before), survey.slice(after));
        let mut grams = Grams::default();
        grams.add_characters(
            1,
            &before[before.ceil_char_boundary(before.len().saturating_sub(30))..],
        );
        grams.add_characters(2, &after[..after.floor_char_boundary(30)]);
        if let Some(label) = survey.outer_label(self.line) {
            grams.add_characters(1, survey.slice(&label));
        }
        grams
    }

    fn add_form(&self, survey: &Survey, features: &mut Features) {
        let (mention, written) = (self.mention, survey.slice(&self.span));
        let has_seconds =
            |part: &[u8]| matches!(part, [b':', _, _, b':', a, b] if [*a, *b] != *b"00");
        features.add("has a month", mention.has_month());
        features.add("has a year", mention.has_year());
        features.add("has a weekday", mention.has_weekday());
        features.add("has a time", mention.has_time());
        features.add("is a range", mention.is_range());
        features.add("is relative", mention.is_relative());
        features.add("days", self.days.len());
        features.add("is the second of a pair", self.is_second);
        features.add("is in digits", !written.contains(char::is_alphabetic));
        features.add("is a bare number", self.is_bare_number());
        features.add("is split over lines", written.contains('\n'));
        features.add("has seconds", written.as_bytes().windows(6).any(has_seconds));
        features.add("has odd minutes", mention.starts().iter().any(|minutes| minutes % 5 != 0));
    }

    fn add_line(&self, survey: &Survey, before: &Span, after: &Span, features: &mut Features) {
        use Senses as S;
        let near = before.start..after.end;
        let text = survey.slice(&near);
        let mentions = survey.mentions_in(&near);
        features.add("opens its line", self.opens_line);
        features.add("length before", width_of(survey.slice(before)));
        features.add("length after", width_of(survey.slice(after)));
        features.add("line is a sentence", text.ends_with(['.', '。', '!', '！']));
        features.add("is in brackets", survey.slice(before).ends_with(['(', '（', '[', '【']));
        let mark = survey.slice(before).trim_end().chars().next_back().unwrap_or(' ');
        features.add("follows a colon", matches!(mark, ':' | '：'));
        features.add("follows a divider", matches!(mark, '|' | '｜' | '·' | '•' | '/' | '-' | '–'));
        features.add("share of its text node", ratio(self.span.len(), self.node.text().len()));
        features
            .add("is in a later sentence", survey.sentence_around(&self.span).start > near.start);
        let opens = |it: &Mention| it.has_day() && it.span.start == near.start;
        features.add(
            "follows a day that opens its line",
            !before.is_empty() && mentions.first().is_some_and(opens),
        );
        features.add("has a label", survey.outer_label(self.line).is_some());
        features.add("is under news", self.is_under_news);
        features
            .add("runs into a word", survey.slice(after).starts_with(|c| matches!(c, 'ぁ'..='ん')));
        features.add("days on its line", mentions.iter().filter(|it| it.has_day()).count());
        features.add("line has a time", mentions.iter().any(Mention::has_time));
        let labels = [S::POSTING, S::NOT_EVENT, S::ENDING, S::MOVED, S::DATE_LABEL, S::TIME_LABEL];
        features.add_senses("label", self.label, &labels);
        features.add_senses("label", self.label, &[S::DOCUMENT, S::OTHER_LABEL, S::DOORS]);
        features.add("follows a date given up", survey.lead_in(&self.span).has(S::MOVED));
        let words = if near == survey.lines[self.line].span {
            survey.senses(self.line)
        } else {
            WORDS.senses(text)
        };
        features.add_senses(
            "line",
            words,
            &[S::EVENT, S::HELD, S::NEWS, S::REPORT, S::DOCUMENT, S::PLACE],
        );
        features.add_senses(
            "line",
            words,
            &[S::POSTING, S::NOT_EVENT, S::SENTENCE, S::OUTAGE, S::HOURS],
        );
        features.add_senses(
            "line",
            words,
            &[S::CONTROL, S::CLOSURE, S::HOLIDAY, S::LISTING, S::CANCELLED],
        );
    }

    fn add_setting(&self, survey: &Survey, features: &mut Features) {
        use Senses as S;
        let (node, link) = (self.node, link_around(self.node));
        let address = link.and_then(|link| link.attribute("href")).unwrap_or_default();
        let is_in = |name: &str| node.lineage().take(5).any(|node| node.name() == name);
        features.add("prominence", survey.prominence(self.line).rank());
        features.add(
            "share of its link",
            link.map_or(0.0, |link| ratio(self.span.len(), link.text().len())),
        );
        features.add("links to a file", address.contains(".pdf") || address.contains(".doc"));
        features.add("links to this page", address.starts_with(['#', '?']) || is_in("button"));
        features.add("is struck out", is_struck(node));
        features.add("is in a time element", is_in("time"));
        features.add("is in a list item", is_in("li") || is_in("dt"));

        let markup = self.markup(survey);
        features.add_senses(
            "markup",
            markup,
            &[S::POSTING, S::ENDING, S::EVENT, S::TITLE_LABEL, S::CONTROL],
        );
        features.add_senses("markup", markup, &[S::DESCRIPTION_LABEL, S::TIME_LABEL]);
        features.add("is hidden", survey.markup_around(node, 400).has(S::HIDDEN));
        let region = survey.region(node);
        features.add_senses(
            "region",
            region,
            &[S::NAVIGATION, S::ASIDE, S::FOOTER, S::NEWS, S::EVENT, S::POSTING],
        );
        let subject = survey.outline().subject(survey, self.line);
        features.add_senses("heading", subject, &[S::EVENT, S::NEWS, S::DOCUMENT, S::REPORT]);
    }

    fn add_neighbours(&self, survey: &Survey, all: &[Self], features: &mut Features) {
        const FAR: usize = 30;
        for (side, index) in
            [("previous date", self.index.wrapping_sub(1)), ("next date", self.index + 1)]
        {
            let other = all.get(index);
            let holds = |test: &dyn Fn(&Self) -> bool| other.is_some_and(test);
            features.add_about(
                side,
                "distance",
                other.map_or(FAR, |it| it.line.abs_diff(self.line).min(FAR)),
            );
            features.add_about(side, "is the same day", holds(&|it| it.is_same_day(self)));
            features.add_about(side, "is in its series", holds(&|it| it.series == self.series));
            features.add_about(side, "has a time", holds(&|it| it.mention.has_time()));
            features.add_about(side, "opens its line", holds(&|it| it.opens_line));
            features.add_about(
                side,
                "is labelled a date",
                holds(&|it| it.label.has(Senses::DATE_LABEL)),
            );
        }
        let last = survey.line_at(self.span.end - 1);
        for (side, line) in [("previous line", self.line.wrapping_sub(1)), ("next line", last + 1)]
        {
            let line = if line < survey.lines.len() { line } else { self.line };
            let asked = [
                Senses::EVENT,
                Senses::PLACE,
                Senses::DOCUMENT,
                Senses::NOT_EVENT,
                Senses::POSTING,
            ];
            features.add_about(side, "length", survey.lines[line].span.len());
            features.add_about(side, "prominence", survey.prominence(line).rank());
            features.add_about(side, "is a link", link_around(survey.lines[line].node).is_some());
            features.add_senses(side, survey.senses(line), &asked);
        }
        let near = survey.lines[self.line.saturating_sub(2)].span.start
            ..survey.lines[(last + 3).min(survey.lines.len() - 1)].span.end;
        features.add(
            "a time is near",
            survey.mentions_in(&near).iter().take(20).any(Mention::has_time),
        );
    }

    fn add_table(&self, survey: &Survey, features: &mut Features) {
        use Senses as S;

        let heading = |node| survey.column_heading(node);
        let words = |node| heading(node).map_or(S::NONE, |it| WORDS.senses(it.text()));
        let cell = cell_of(self.node);
        features.add("column", cell.and_then(|cell| survey.column(cell)).map_or(0, |at| at + 1));
        let headings = heading(self.node).and_then(Node::parent);
        let headings = headings.into_iter().flat_map(|row| survey.lines_in(&row.span()));
        let table = headings.take(MOST_CELLS).fold(S::NONE, |all, line| all | survey.senses(line));
        features.add_senses("table", table, &[S::ROSTER, S::EVENT, S::PLACE_LABEL, S::TIME_LABEL]);
        // A row's other dates may be the deadlines and notices that lead up to its event.
        let row = cell.and_then(Node::parent).map_or(&[][..], |it| survey.mentions_in(&it.span()));
        let others = row.iter().take(MOST_CELLS).filter(|it| it.has_day());
        let others = others.filter(|it| !self.span.contains(&it.span.start));
        let others = others.fold(S::NONE, |all, it| all | words(survey.node_at(it.span.start)));
        let asked = [S::ROSTER, S::EVENT, S::NOT_EVENT, S::POSTING];
        features.add_senses("its column", words(self.node), &asked);
        features.add_senses("other columns of dates", others, &asked);
    }
}
