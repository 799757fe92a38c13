//! What a piece's own words and markup say, whichever record it is taken to be in.

use std::cell::OnceCell;

use super::{Grain, Joint, Piece};
use crate::{
    folding::is_kana_or_kanji,
    hedge::Node,
    listing::{
        model::{Features, Grams, Measures},
        stats::ratio,
        survey::{Prominence, Survey, cell_of, link_around, width_of},
        vocabulary::{
            Senses, WORDS, ends_in_place, has_address, has_money, is_figure, is_letter, is_name,
            is_town,
        },
    },
};

pub(in crate::listing) struct Traits {
    /// The senses of its own words, and of the classes around it.
    pub words: Senses,
    pub markup: Senses,
    /// It says nothing of this event in particular: "Read more", a label or a web address.
    pub is_furniture: bool,
    description: OnceCell<Box<Description>>,
}

/// What the model is told.
struct Description {
    measures: Measures,
    text: Grams,
    surroundings: Grams,
    markup: Grams,
}

impl Traits {
    pub(super) fn of(survey: &Survey, piece: &Piece) -> Self {
        let (text, node) = (piece.text(survey), survey.node_at(piece.span.start));
        let is_line = piece.span == survey.lines[piece.line].span;
        let words = if is_line { survey.senses(piece.line) } else { WORDS.senses(text) };
        let holders =
            node.lineage().take_while(|holder| holder.text().len() <= 2 * text.len() + 60);
        let other_matter = if words.has(Senses::CLOSURE) {
            Senses::NONE
        } else {
            Senses::NOT_EVENT | Senses::POSTING
        };
        let says_nothing = Senses::FURNITURE | Senses::DOORS | other_matter;
        let is_wordless = (words.has(says_nothing) || !text.contains(is_letter))
            && WORDS.covers(text, says_nothing);
        // "1984" is a title if it is marked up as one.
        let is_set_as_name = !text.contains(is_letter)
            && is_line
            && text.len() == 4
            && (link_around(node).is_some() || survey.prominence(piece.line) > Prominence::Plain);
        let is_label = words.has(Senses::LABEL)
            && !words.has(Senses::EVENT | Senses::PLACE)
            && !text.contains(is_figure)
            && WORDS.wholly(text, Senses::LABEL).has(Senses::LABEL);
        let is_address = text.starts_with("http") && text.contains("://") && !text.contains(' ');
        Self {
            words,
            markup: nearest_roles(holders.map(|holder| survey.markup(holder))),
            is_furniture: is_wordless && !is_set_as_name && !words.has(Senses::CLOSURE)
                || is_label
                || is_address,
            description: OnceCell::new(),
        }
    }
}

impl Piece {
    /// Whether it has no other words than those of some senses, and has one of them.
    pub fn is_only(&self, survey: &Survey, senses: Senses) -> bool {
        self.traits(survey).words.has(senses) && WORDS.wholly(self.text(survey), senses).has(senses)
    }

    /// Whether it is set off within a longer text, as the end of "Jazz at the Quay" is. That of
    /// "Modules in rank two" is not.
    pub fn is_set_off(&self, survey: &Survey) -> bool {
        let is_name =
            !self.text(survey).starts_with(char::is_lowercase) && self.opener != Joint::Colon;
        self.opener > Joint::Period && (is_name || self.traits(survey).words.has(Senses::PLACE))
    }

    /// A polite Japanese clause, or common words after a joining one: "with the players".
    pub fn is_part_of_prose(&self, survey: &Survey) -> bool {
        let words = self.traits(survey).words;
        let is_common =
            self.text(survey).starts_with(char::is_lowercase) && !words.has(Senses::PLACE);
        words.has(Senses::POLITE) || self.opener == Joint::Word && is_common
    }

    pub fn is_amount(&self, survey: &Survey) -> bool {
        !self.traits(survey).words.has(Senses::PLACE) && has_money(self.text(survey))
    }

    pub fn features(&self, survey: &Survey) -> Features<'_> {
        let Description { measures, text, surroundings, markup } = self
            .traits(survey)
            .description
            .get_or_init(|| Box::new(self.describe(survey)))
            .as_ref();
        let mut features =
            Features::of_texts([("itself", text), ("around it", surroundings), ("markup", markup)]);
        features.add_measures(measures);
        features
    }

    fn describe(&self, survey: &Survey) -> Description {
        let (node, line) = (survey.node_at(self.span.start), &survey.lines[self.line].span);
        let (before, after) = (
            survey.slice(&(line.start..self.span.start)),
            survey.slice(&(self.span.end..line.end)),
        );
        let mut surroundings = Grams::with_capacity(80);
        surroundings.add_characters(
            1,
            &before[before.ceil_char_boundary(before.len().saturating_sub(12))..],
        );
        surroundings.add_characters(2, &after[..after.floor_char_boundary(9)]);
        if let Some(label) = survey.outer_label(self.line) {
            surroundings.add_characters(1, survey.slice(&label));
        }
        let mut measures = Features::of_texts([]);
        self.add_letters(survey, &mut measures);
        self.add_senses(survey, &mut measures);
        self.add_setting(survey, node, &mut measures);
        let (text, markup) = (Grams::of(self.text(survey)), survey.markup_grams(node, 4));
        Description { measures: measures.into(), text, surroundings, markup }
    }

    fn add_letters(&self, survey: &Survey, features: &mut Features) {
        let text = self.text(survey);
        let head = &text[..text.floor_char_boundary(300)];
        let (mut all, mut digits, mut capitals, mut wide, mut hiragana, mut marks) =
            (0, 0, 0, 0, 0, 0);
        for c in head.chars() {
            all += 1;
            digits += usize::from(c.is_ascii_digit());
            capitals += usize::from(c.is_ascii_uppercase());
            wide += usize::from(is_kana_or_kanji(c));
            hiragana += usize::from(matches!(c, 'ぁ'..='ん'));
            marks +=
                usize::from(matches!(c, ',' | ';' | ':' | '|' | '/' | '、' | '：' | '／' | '。'));
        }
        let words = head.split(' ').count();
        let small_words =
            head.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count();
        let count = |brackets: &[char]| head.matches(brackets).count();
        features.add("length", width_of(text));
        features.add("words", words);
        features.add("share of digits", ratio(digits, all));
        features.add("share of capitals", ratio(capitals, all));
        features.add("share of kana and kanji", ratio(wide, all));
        features.add("share of hiragana", ratio(hiragana, all));
        features.add("share of uncapitalised words", ratio(small_words, words));
        features.add("marks", marks);
        features.add("starts small", text.starts_with(char::is_lowercase));
        features.add("starts with a digit", text.starts_with(is_figure));
        features.add("ends a sentence", text.ends_with(['.', '。', '…']));
        features.add("asks or exclaims", text.ends_with(['?', '!', '？', '！']));
        features.add("ends in a bracket", text.ends_with([')', '）', ']', '】']));
        features.add(
            "has an odd bracket",
            count(&['(', '（', '「', '『', '“']) != count(&[')', '）', '」', '』', '”']),
        );
        features.add("is quoted", text.starts_with(['"', '“', '„', '«', '「', '『']));
        features.add("is like a person's name", is_name(head));
        features.add("is a town", is_town(head));
        features.add("is a web address", head.contains("://") || head.starts_with("www."));
        features.add("has a price", has_money(head));
    }

    fn add_senses(&self, survey: &Survey, features: &mut Features) {
        use Senses as S;
        let (Traits { words, markup, .. }, text) = (self.traits(survey), self.text(survey));
        features.add_senses(
            "words",
            *words,
            &[S::EVENT, S::PLACE, S::DOCUMENT, S::REPORT, S::SENTENCE],
        );
        features.add_senses(
            "words",
            *words,
            &[S::HONORIFIC, S::AFFILIATION, S::VERSUS, S::FILLER, S::LISTING],
        );
        features.add_senses(
            "words",
            *words,
            &[S::NOT_EVENT, S::BADGE, S::OTHER_LABEL, S::HELD, S::ORDINAL, S::POLITE],
        );
        features.add_senses("words", *words, &[S::CANCELLED, S::MEASURE, S::HOLIDAY, S::POSTING]);
        let lead = words.has(S::OTHER_LABEL | S::JOINT)
            && WORDS.at(text, 0, S::OTHER_LABEL | S::JOINT).is_some();
        features.add("opens as a byline", lead);
        features.add("is to be announced", self.is_only(survey, S::UNKNOWN));
        features.add("is only a kind of event", self.is_only(survey, S::EVENT));
        features.add("is only a number in a series", self.is_only(survey, S::ORDINAL));
        features.add("only heads a list", self.is_only(survey, S::LISTING));
        features.add("ends in a kind of place", words.has(S::PLACE) && ends_in_place(text));
        features.add("has a street address", words.has(S::STREET) && has_address(text));
        let roles =
            [S::TITLE_LABEL, S::PLACE_LABEL, S::PRICE_LABEL, S::DESCRIPTION_LABEL, S::OTHER_LABEL];
        features.add_senses("label", self.label, &roles);
        features.add_senses("label", self.label, &[S::DATE_LABEL, S::TIME_LABEL, S::DOCUMENT]);
        features.add_senses("markup", *markup, &roles);
        features.add_senses("markup", *markup, &[S::SUBTITLE, S::HIDDEN]);
        let mentions = survey.mentions_in(&self.span);
        features.add("has a day", mentions.iter().any(|it| it.has_day()));
        features.add("has a time", mentions.iter().any(|it| it.has_time()));
        features
            .add("has a month or year", mentions.iter().any(|it| it.has_month() || it.has_year()));
        let next = (self.line + 1).min(survey.lines.len() - 1);
        let is_before_address =
            survey.line_text(next).starts_with(is_figure) && has_address(survey.line_text(next));
        features.add("is above a street address", is_before_address);
        let after = survey.slice(&(self.span.end..survey.lines[self.line].span.end));
        let near = &after[..after.floor_char_boundary(60)];
        features.add("is before an affiliation", WORDS.senses(near).has(S::AFFILIATION));
        features.add("line is a label", survey.is_label(self.line));
    }

    fn add_setting(&self, survey: &Survey, node: Node, features: &mut Features) {
        let (line, length) = (&survey.lines[self.line].span, self.span.len());
        let is_versus = |line: usize| {
            line < survey.lines.len()
                && survey.line_text(line).len() <= 3
                && WORDS.covers(survey.line_text(line), Senses::VERSUS)
        };
        features.add(
            "is one side of a match",
            self.grain != Grain::Lines
                && (is_versus(self.line + 1) || is_versus(self.line.wrapping_sub(1))),
        );
        features.add("grain", self.grain as u8);
        features.add("is a part", self.is_part);
        for (side, joint) in [("opener", self.opener), ("closer", self.closer)] {
            features.add(side, joint as u8);
            features.add_about(side, "is an element", joint == Joint::Element);
        }
        features.add("share of its line", ratio(length, line.len()));
        features.add("opens its line", self.span.start == line.start);
        features.add("ends its line", self.span.end + 1 >= line.end);
        features.add("share of its text node", ratio(length, node.text().len()));
        let texts = survey.nodes_of(&self.span).filter(|&id| survey.hedge.node(id).is_text());
        features.add("text nodes", texts.take(6).count());
        features.add("line is a sentence", survey.slice(line).ends_with(['.', '。']));
        features.add("prominence", survey.prominence(self.line).rank());
        let is_bold = |holder: Node| {
            matches!(holder.name(), "b" | "strong") && holder.span().end >= self.span.end
        };
        let holder =
            node.parent().filter(|it| it.span().end >= self.span.end).map_or("", Node::name);
        let is_italic = matches!(holder, "em" | "i" | "cite");
        let is_bold = node.lineage().take(4).any(is_bold);
        features.add("is italic", is_italic);
        features.add("is small", matches!(holder, "small" | "mark"));
        features.add("is bold", is_bold);
        features.add("stands out in its line", (is_bold || is_italic) && length < line.len());
        let is_emphasis =
            |holder: &Node| matches!(holder.name(), "b" | "strong" | "h2" | "h3" | "h4" | "h5");
        let emphasis = node.lineage().take(4).find(is_emphasis);
        features.add(
            "share of its emphasis",
            emphasis.map_or(0.0, |it| ratio(length, it.text().len())),
        );
        features.add(
            "leads on to the next line",
            self.span.end + 3 >= line.end && survey.slice(line).ends_with([':', '：']),
        );
        features
            .add("is on a button", node.lineage().take(4).any(|holder| holder.name() == "button"));
        let link = link_around(node);
        let address = link.and_then(|link| link.attribute("href")).unwrap_or_default();
        features
            .add("share of its link", link.map_or(0.0, |link| ratio(length, link.text().len())));
        features.add("links to a file", address.contains(".pdf") || address.contains(".doc"));
        features.add("links to a map", address.contains("map"));
        let cell = cell_of(node).filter(|cell| cell.text().len() < 2000);
        features.add("column", cell.and_then(|cell| survey.column(cell)).map_or(0, |at| at + 1));
        features
            .add("opens its cell", cell.is_some_and(|cell| cell.span().start == self.span.start));
    }
}

/// The role of the nearest element that has one; `HIDDEN` counts from any of them.
fn nearest_roles(markup: impl Iterator<Item = Senses>) -> Senses {
    let roles = Senses::LABEL | Senses::SUBTITLE | Senses::CATEGORY;
    markup.fold(Senses::NONE, |found, outer| {
        let passes = if found.has(roles) {
            Senses::HIDDEN | Senses::PLACE_LABEL
        } else {
            roles | Senses::HIDDEN
        };
        found | outer.within(passes)
    })
}
