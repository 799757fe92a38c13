//! Finds a page's records with no pattern to go by: its dates, which of them are events, how far
//! each one's record reaches, and what the headings above them say.

mod anchor;
mod claim;
mod common;
mod extent;
mod outline;
mod periods;
mod selection;
mod several_dates;
mod shared_date;
mod siblings;
mod statements;

pub(super) use self::{
    anchor::{Anchor, Series},
    common::commons,
    extent::Draft,
};
use self::{outline::Outline, several_dates::LaterDates};
use super::{PassedOver, lesson::Lesson, survey::Survey};

pub(super) struct Discovery<'a> {
    /// In page order.
    pub drafts: Vec<Draft<'a>>,
    pub passed_over: Vec<PassedOver>,
    pub outline: Outline,
}

/// `learned` names the series of dates that held the site's events before.
pub(super) fn discover<'a>(
    survey: &Survey<'a>,
    lessons: &mut [Lesson],
    learned: &[Series],
) -> Discovery<'a> {
    let outline = Outline::of(survey);
    let anchors = anchor::anchors(survey, &outline);
    let (mut chosen, passed_over) = selection::select(survey, anchors, lessons, learned);
    let later_dates = LaterDates::take(survey, &mut chosen);
    let drafts = shared_date::divided(survey, extent::drafts(survey, chosen));
    Discovery { drafts: later_dates.restore(drafts), passed_over, outline }
}
