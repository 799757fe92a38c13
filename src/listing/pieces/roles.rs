//! What a piece cannot be, whatever the model makes of it.

use super::{Joint, Piece, Traits};
use crate::{
    listing::{
        survey::Survey,
        vocabulary::{Senses, WORDS, ends_in_place, has_money, is_name},
    },
    when::Mention,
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
        !stands_for_time && !says_where && !self.is_byline(survey)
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
            || !self.has_sign_of_place(survey) && self.is_other_matter(survey)
            || !self.has_sign_of_place(survey) && has_money(text))
    }

    /// "by Anne Roy", "with guests" or "Hosted by the Friends".
    fn is_byline(&self, survey: &Survey) -> bool {
        let text = self.text(survey);
        let lead = || WORDS.at(text, 0, Senses::OTHER_LABEL | Senses::JOINT);
        self.traits(survey).words.has(Senses::OTHER_LABEL | Senses::JOINT)
            && lead()
                .is_some_and(|it| text.starts_with(char::is_lowercase) || text[it].ends_with(" by"))
    }

    /// A byline, a blurb, a band's players, a name's pronunciation, or words about another day.
    fn is_other_matter(&self, survey: &Survey) -> bool {
        const LONGEST_LABEL: usize = 60;
        let (words, text) = (self.traits(survey).words, self.text(survey));
        let opens_with_label = WORDS.at(text, 0, Senses::OTHER_LABEL);
        let opens_with_label = opens_with_label.is_some_and(|it| text[it.end..].starts_with(' '));
        // As in "Ann Lee (vo)".
        let names_instrument = text.split(['(', '（']).skip(1).any(|part| {
            let inside = part.split([')', '）']).next().unwrap_or_default();
            inside.len() <= 6 && inside.ends_with(char::is_lowercase)
        });
        let is_pronunciation = survey.text[..self.span.start].ends_with(['(', '（'])
            && text.chars().all(|c| matches!(c, 'ぁ'..='ん' | 'ー'));
        let other_day = Senses::NOT_EVENT | Senses::POSTING;
        let line = survey.line_text(self.line);
        let label = line[..line.floor_char_boundary(LONGEST_LABEL)].split_once([':', '：']);
        let is_about_a_day = words.has(other_day | Senses::HOLIDAY)
            || survey.mentions_in(&self.span).iter().any(Mention::has_day)
            || label.is_some_and(|(it, _)| {
                WORDS.wholly(it, other_day | Senses::FURNITURE).has(other_day)
            });
        self.is_byline(survey)
            || opens_with_label
            || names_instrument
            || is_pronunciation
            || is_about_a_day
            || text.ends_with(['?', '？', '！', '♪'])
            || words.has(Senses::HONORIFIC | Senses::MEASURE)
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

    /// Whether it may be a place though it is within a title, as in "Jazz at the Quay". The ends of
    /// "Modules in rank two" and "Film Night: The Long Field" are none.
    pub fn is_set_off_as_place(&self, survey: &Survey) -> bool {
        let is_name = !self.text(survey).starts_with(char::is_lowercase)
            && (self.opener != Joint::Colon || self.has_sign_of_place(survey));
        self.opener > Joint::Period && (is_name || self.traits(survey).words.has(Senses::PLACE))
    }

    fn has_sign_of_place(&self, survey: &Survey) -> bool {
        let Traits { words, markup, .. } = self.traits(survey);
        words.has(Senses::PLACE | Senses::STREET)
            || (self.label | *markup).has(Senses::PLACE_LABEL)
            || self.opener == Joint::At
    }
}
