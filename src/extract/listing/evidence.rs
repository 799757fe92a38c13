//! Every piece of evidence that discovery weighs, with its reason and its weight.
//!
//! A candidate's score is the sum of the weights of the evidence that holds for it. Above zero,
//! it is believed.

use std::marker::PhantomData;

pub(super) trait Evidence: Copy + 'static {
    const ALL: &'static [Self];

    fn weight(self) -> f32;
    fn reason(self) -> &'static str;
    fn bit(self) -> u64;
}

/// The evidence that holds for one candidate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case<E>(u64, PhantomData<E>);

impl<E: Evidence> Case<E> {
    pub fn new() -> Self {
        Self(0, PhantomData)
    }

    pub fn note(&mut self, evidence: E, holds: bool) {
        self.0 |= if holds { evidence.bit() } else { 0 };
    }

    pub fn has(self, evidence: E) -> bool {
        self.0 & evidence.bit() != 0
    }

    pub fn score(self) -> f32 {
        self.held().map(E::weight).sum()
    }

    /// The weightiest evidence against the candidate.
    pub fn objection(self) -> Option<E> {
        self.held().filter(|e| e.weight() < 0.0).min_by(|a, b| a.weight().total_cmp(&b.weight()))
    }

    fn held(self) -> impl Iterator<Item = E> {
        E::ALL.iter().copied().filter(move |&evidence| self.has(evidence))
    }
}

macro_rules! evidence {
    ($(#[$doc:meta])* $kind:ident { $($name:ident $weight:literal $reason:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $kind { $(#[doc = $reason] $name,)* }

        impl Evidence for $kind {
            const ALL: &'static [Self] = &[$(Self::$name,)*];

            fn weight(self) -> f32 {
                match self { $(Self::$name => $weight,)* }
            }

            fn reason(self) -> &'static str {
                match self { $(Self::$name => $reason,)* }
            }

            fn bit(self) -> u64 {
                1 << self as u32
            }
        }
    };
}

evidence! {
    /// Is a date the date of an event?
    OfDate {
        Taught 9.0 "the site's example is in this list",
        Announced 2.0 "a headline gives it as the day of its event",
        Repeats 1.5 "listings repeat one layout",
        OpensLine 1.5 "listings lead with the date, where prose buries it",
        HasTime 1.5 "people are told when to come",
        InHeading 1.0 "a date that leads a heading is what its section is about",
        HasWeekday 1.0 "a weekday helps to plan, and records of the past seldom have one",
        Labelled 1.0 "it is labelled as the date",
        EventWords 1.0 "its line, heading or markup speaks of events",
        Alone -1.0 "no other date is laid out like it",
        Hidden -1.5 "it is hidden from readers",
        InAside -3.0 "it is beside the page's main content",
        NamesReport -2.5 "it dates a report",
        InProse -3.0 "it is in the middle of a sentence",
        InRemark -3.0 "it is in a remark, where the dates of its list stand alone",
        PostingMarkup -3.0 "it is marked up as the date of a post",
        InFooter -3.5 "it is in the site's header or footer",
        InRoster -6.0 "it is in a table of people and their terms",
        Hours -6.0 "it gives the day's opening hours",
        Control -6.0 "it is one of a row of buttons that choose a day",
        OtherMatter -6.0 "its clause goes on to a deadline or a day off",
        StrayDay -4.0 "it is a day with no month in running text",
        UnderNews -4.0 "it is listed under news, notices or closures",
        Timestamp -5.0 "it has seconds, as a machine's timestamp does",
        Outage -6.0 "its sentence is about a closure or a break in service",
        Banner -6.0 "it is in a notice above the list, with no time and no word of an event",
        Ending -6.0 "it is an end, not a start",
        InNavigation -6.0 "it is in a menu",
        PostingLabel -9.0 "it is the date of a post or an edit",
        DatesHeadline -9.0 "it is when a headline was posted, and the headlines give their own days",
        NotEventLabel -9.0 "it is a deadline, a sale, a closed day or a date given up",
    }
}

evidence! {
    /// Is a piece of a record its title?
    OfTitle {
        Taught 12.0 "the site's example has its title here",
        Known 4.0 "known events have their titles here",
        Labelled 4.0 "it is labelled as the title",
        Heading 3.0 "headings name things",
        Markup 2.5 "its markup calls it a title",
        Foremost 1.5 "it is the record's greatest heading",
        Link 1.5 "a title links to its event",
        LooksKnown 1.5 "it looks like the site's earlier titles",
        Bold 1.0 "titles stand out",
        EventWords 1.0 "it names a kind of event",
        Quoted 0.5 "titles are put in quotation marks",
        Opponent 2.0 "it names the other side of a match",
        Says 1.0 "it says something besides the date",
        BesideDate 0.7 "it shares a line with the date",
        First 0.7 "the title comes before the details",
        Constant -1.0 "every record has the same text here",
        Category -0.6 "a few texts recur here, as categories do",
        Holiday -0.9 "it names the day",
        RepeatedLink -2.5 "every record has this same link",
        Name -1.0 "a person's name is more often the speaker's",
        Unknown -2.0 "it only says that the title is to come",
        Rare -1.0 "few records have anything here",
        Uncapitalised -2.0 "a kind of event in small letters is a category",
        Remark -1.5 "it is a remark in brackets",
        Subtitle -1.5 "its markup calls it a subtitle",
        Hidden -1.5 "it is hidden from readers",
        Sentence -3.5 "it reads as a description",
        Code -2.0 "it is mostly digits, or only a few letters",
        Document -2.0 "it names a paper, not the event",
        OtherMarkup -2.5 "its markup calls it something else",
        Place -3.0 "it reads as a place",
        WasPlace -3.0 "known events have their places here, and not their titles",
        OtherLabel -4.0 "it is labelled as something else",
        Speaker -4.5 "it names a speaker, and another piece could be the talk",
        Speakers -3.0 "other talks have their speakers here, and another piece could be the talk",
        AmongPlaces -2.0 "other records have a place here",
        Contact -4.0 "it is a price, an address on the web or a telephone number",
    }
}

evidence! {
    /// Is a piece of a record its place?
    OfPlace {
        Taught 12.0 "the site's example has its place here",
        Labelled 6.0 "it is labelled as the place",
        Markup 4.0 "its markup calls it a place",
        Known 3.0 "known events have their places here",
        AfterAt 3.0 "it follows \"at\"",
        PlaceWords 2.5 "it names a kind of place",
        Address 2.5 "it has a house number and a street",
        BeforeAddress 3.5 "an address follows the name of its place",
        AmongPlaces 2.0 "other records have a place here",
        Any -1.5 "most text is no place",
        EventWords -2.0 "it names a kind of event",
        Speaker -4.0 "it names a speaker and where they work",
        AfterName -2.5 "its label has given a place already",
        Uncapitalised -1.5 "names have capitals, and categories often have none",
        Hidden -1.0 "it is hidden from readers",
        Document -3.0 "it names a paper",
        Unknown -20.0 "it only says that the place is to come",
        Sentence -3.0 "it reads as a description",
        OtherLabel -4.0 "it is labelled as something else",
    }
}

evidence! {
    /// Is a time the start of a record, or of all the records of a list?
    OfTime {
        Taught 9.0 "the site's example starts at this time",
        Labelled 2.0 "it is labelled as the start",
        Held 2.0 "its sentence says when the events are held",
        BesideDate 2.0 "it is on the date's line",
        InRecord 1.5 "it is within the record",
        Prominent 1.0 "its line says little else",
        InProse -1.0 "it is in running text",
        Doors -1.0 "it is when the doors open",
        Hidden -1.0 "it is hidden from readers",
        Footnote -4.0 "a footnote speaks of the few records that refer to it",
        Ending -5.0 "it is an end",
        OtherMatter -5.0 "it is a deadline, an edit or office hours",
    }
}
