//! Every piece of evidence on whether two accounts are of one event, with its weight.

use serde::Serialize;

/// Accounts that score at least this are joined, unless that would join a contradiction.
pub const MATCH: f32 = 0.0;
/// Scores from here up to `SURE` are doubtful.
pub const DOUBT: f32 = -2.0;
pub const SURE: f32 = 1.0;
/// Two accounts that score this much without their times may match although one has the wrong hour.
pub(super) const PLAIN_MATCH: f32 = 3.0;
/// Accounts that do not match, and have this much against them, are never in one event, even
/// if both match a third. Below `DOUBT`, half as much is enough.
pub(super) const CONTRADICTION: f32 = -3.0;

macro_rules! evidence {
    ($($name:ident $weight:literal $reason:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Evidence { $(#[doc = $reason] $name),* }

        impl Evidence {
            pub fn weight(self) -> f32 {
                match self { $(Self::$name => $weight),* }
            }

            pub fn reason(self) -> &'static str {
                match self { $(Self::$name => $reason),* }
            }
        }
    };
}

evidence! {
    Prior           -6.0 "most events of one day are different events"

    TitleWithin      4.0 "one title is found in the other, which may add a presenter or support act"
    TitleWhole       1.5 "the longer title has little that the shorter lacks"
    RareWords        2.0 "the titles share rare words, which chance seldom explains"
    OwnWords        -2.5 "each title has words of weight that the other lacks"
    SameAct          4.5 "one act heads both bills at one venue, whatever tour or support each adds"
    OwnWordsOnSite  -4.5 "one site gives both titles, and a site words one event one way"
    TitleInText      3.0 "one description names what the other's title adds"
    Contrast       -14.0 "the titles differ in a number, level, team or audience"
    Qualified       -5.0 "one site gives both titles, and adds a number, level or audience to one"
    Aside           -3.0 "one title names something beside the event, such as a reception"
    Extra           -8.0 "one title names something sold with the event, such as parking"
    Anywhere        -4.0 "every town has an event of this name, and no place says which this is"

    SameStart        2.0 "they start at the same time"
    SameEnd          1.0 "they end at the same time"
    SlightGap        0.3 "the starts are within half an hour"
    DoorsGap        -0.5 "the starts are as far apart as doors and show"
    NoTime           1.2 "they are on the same day, and one gives no real time"
    Overlap         -2.5 "the starts are hours apart, but one falls while the other is on"
    WideGap        -12.0 "the starts are far apart, like a matinee and an evening"
    ClockOff         0.0 "the starts are hours apart, as for other events of these sites"
    Retimed          0.3 "one says that the time has been changed"
    LongRun         -3.0 "one runs for more than a week, and the other ends on its first day"
    DayOfRun        -1.0 "one runs for days, and the other falls on one of them"
    OwnOccasion     -9.0 "the one day has a title of its own, like a talk during an exhibition"
    TwoShowings     -9.0 "one site lists both starts, so it means two showings"

    SameVenue        2.0 "the places are one venue"
    AlikeVenue       1.0 "the places have much of their names or addresses in common"
    VenueInText      1.0 "one's title or description names the other's place"
    UnlikeVenue     -3.0 "the places disagree, though one could be a room or an alias"
    OtherVenue      -7.0 "the places are two addresses or two of a kind, like two branches"
    TwoVenues       -5.0 "one site lists both places, and a site names one place one way"

    SameLink         2.0 "two sites link to one page, which is about this event"
    SameDescription  2.5 "two sites describe them in the same words"

    DecidedTogether  100.0 "the operator merged them"
    DecidedApart    -200.0 "the operator split them"
}
