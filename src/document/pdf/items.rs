//! What stands on a page, before it is put in reading order.

use hayro_interpret::kurbo::Rect;

use super::words::PdfWord;
use crate::document::{blocks::Table, text::TextLine};

pub(super) enum FlowItem {
    Word(PdfWord),
    Table(Rect, Table),
    /// Where a small calendar stood, with its name.
    Month(Rect, Option<TextLine>),
}

impl FlowItem {
    pub fn area(&self) -> Rect {
        match self {
            Self::Word(word) => word.area,
            Self::Table(area, _) | Self::Month(area, _) => *area,
        }
    }

    pub fn word(&self) -> Option<&PdfWord> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// What text is set in.
#[derive(Clone, Copy)]
pub(super) struct TextArea {
    pub width: f64,
    pub is_cell: bool,
}

/// Groups things that overlap in height, from the top. Tightly set lines overlap a little.
pub(super) fn bands<T>(mut things: Vec<T>, area: impl Fn(&T) -> Rect) -> Vec<Vec<T>> {
    things.sort_by(|a, b| area(a).y0.total_cmp(&area(b).y0));
    let mut bands = Vec::<Vec<T>>::new();
    let mut bottom = f64::MIN;
    for thing in things {
        let area = area(&thing);
        match bands.last_mut().filter(|_| area.y0 + (0.25 * area.height()).min(3.0) < bottom) {
            Some(band) => band.push(thing),
            None => bands.push(vec![thing]),
        }
        bottom = bottom.max(area.y1);
    }
    bands
}
