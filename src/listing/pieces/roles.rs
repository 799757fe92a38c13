//! What a piece cannot be, whatever the model makes of it.

use super::{Joint, Piece, Traits};
use crate::listing::{
    survey::Survey,
    vocabulary::{Senses, WORDS, ends_in_place, has_money, is_name},
};

impl Piece {
    /// It names a kind of event, and is more than "Events".
    pub fn names_event(&self, survey: &Survey) -> bool {
        let traits = self.traits(survey);
        traits.words.has(Senses::EVENT)
            && !traits.is_furniture
            && !self.is_only(survey, Senses::LISTING)
    }

    /// "TBD" in a column of times is none, and nor is "at Lincoln School" after a date.
    pub fn may_be_title(&self, survey: &Survey) -> bool {
        let line = &survey.lines[self.line];
        let stands_for_time = self.label.within(Senses::LABEL) == Senses::TIME_LABEL
            && !survey.has_time(&line.span)
            && survey.column_heading(line.node).is_some();
        let statement = survey.slice(&(self.statement..self.span.end.max(self.statement)));
        let says_where = statement.starts_with(char::is_lowercase)
            && WORDS.at(statement, 0, Senses::AT | Senses::HELD).is_some()
            && ends_in_place(self.text(survey))
            && !self.traits(survey).words.has(Senses::EVENT);
        !stands_for_time && !says_where
    }

    /// A speaker, a cancellation, a date, a price or what is labelled as something else is none.
    pub fn may_be_place(&self, survey: &Survey) -> bool {
        let (words, text) = (self.traits(survey).words, self.text(survey));
        let is_labelled_otherwise = self.label.within(Senses::LABEL) == Senses::OTHER_LABEL
            && (words.has(Senses::AFFILIATION) || !words.has(Senses::PLACE));
        let is_date =
            !survey.mentions_in(&self.span).is_empty() && survey.is_only(&self.span, Senses::SMALL);
        let is_speaker = words.has(Senses::AFFILIATION)
            && self.label == Senses::NONE
            && text
                .split_once(", ")
                .is_some_and(|(name, _)| is_name(name) && WORDS.senses(name) == Senses::NONE);
        !(is_speaker
            || words.has(Senses::STATUS) && !words.has(Senses::PLACE)
            || is_labelled_otherwise
            || is_date
            || !self.has_sign_of_place(survey) && has_money(text))
    }

    /// Such as "Budget review": a capital, then plain words.
    pub fn reads_as_remark(&self, survey: &Survey) -> bool {
        let text = self.text(survey);
        let is_plain = |rest: &str| rest.bytes().all(|it| it == b' ' || it.is_ascii_lowercase());
        text.starts_with(char::is_uppercase)
            && text.split_once(' ').is_some_and(|(_, rest)| is_plain(rest))
            && !self.has_sign_of_place(survey)
    }

    /// A university in brackets is more often where a speaker works.
    pub fn reads_as_affiliation(&self, survey: &Survey) -> bool {
        self.traits(survey).words.has(Senses::AFFILIATION)
            && survey.text[..self.span.start].ends_with(['(', '（'])
    }

    fn has_sign_of_place(&self, survey: &Survey) -> bool {
        let Traits { words, markup, .. } = self.traits(survey);
        words.has(Senses::PLACE | Senses::STREET)
            || (self.label | *markup).has(Senses::PLACE_LABEL)
            || self.opener == Joint::At
    }
}
