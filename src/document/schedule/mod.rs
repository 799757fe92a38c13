//! Rewrites the layouts that only paper has into what a web page would show: one entry a row, each
//! with its whole date.
//!
//! | Step | Turns | Into |
//! |---|---|---|
//! | `labels` | Facts that are aligned or numbered | Plain lines |
//! | `letter` | The head of a letter or a memo | A title and a footer |
//! | `matrix` | A table of committees by months | A row for each meeting |
//! | `unfold` | Parts that stand side by side | The parts one after another |
//! | `calendar` | A month drawn as a grid of weeks | A row for each of its `entries` |
//! | `day_lines`, `day_columns` | Days under a `month` | Whole dates |

mod calendar;
mod day_columns;
mod day_lines;
mod entries;
mod labels;
mod letter;
mod matrix;
mod month;
mod unfold;

use jiff::tz::TimeZone;

use self::month::Month;
use super::{
    DocumentFormat,
    blocks::{Block, Table},
    headings,
    text::TextLine,
};
use crate::when::Dialect;

/// Fewer numbers under months may be an address or a count.
const FEWEST_DAYS: usize = 3;
/// How many blocks may stand between a month's heading and its first day.
const LONGEST_PREAMBLE: usize = 2;

pub(super) fn dialect_of(blocks: &[Block]) -> Dialect {
    let lines: Vec<_> = blocks.iter().flat_map(Block::lines).map(TextLine::text).collect();
    Dialect::of_page(&lines.join("\n"), None, &TimeZone::UTC)
}

/// Whether it has too few dates to be a list of them.
pub(super) fn is_notice(blocks: &[Block], dialect: &Dialect) -> bool {
    let lines = blocks.iter().flat_map(Block::lines);
    lines.filter(|line| month::is_dated(&line.text(), dialect)).nth(FEWEST_DAYS).is_none()
}

pub(super) fn rewrite(format: DocumentFormat, blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let mut blocks = with_tables(blocks, |table| {
        matrix::by_months(table, dialect).or_else(|| matrix::only_dates(table, dialect))
    });
    // A sheet's columns are its author's data, which a site's `[fields]` may name.
    if format != DocumentFormat::Workbook {
        blocks = with_tables(blocks, |table| matrix::without_deadlines(table, dialect));
        blocks = letter::rewrite(
            blocks.into_iter().map(|block| labels::plain(block, dialect)).collect(),
            dialect,
        );
    }
    let blocks = headings::promote(unfold::all(blocks));
    let blocks = calendar::all(blocks, dialect);
    let blocks = with_whole_dates(&blocks, dialect).unwrap_or(blocks);
    without_idle_months(matrix::by_names(blocks, dialect), dialect)
}

fn with_tables(blocks: Vec<Block>, rewrite: impl Fn(&Table) -> Option<Table>) -> Vec<Block> {
    let rewritten = |block| match block {
        Block::Table(table) => Block::Table(rewrite(&table).unwrap_or(table)),
        other => other,
    };
    blocks.into_iter().map(rewritten).collect()
}

/// None if too few days stand under months.
fn with_whole_dates(blocks: &[Block], dialect: &Dialect) -> Option<Vec<Block>> {
    let (mut whole, mut completed) = (Vec::new(), 0);
    // Plain numbers count as days only near their month: for so many more blocks that have none.
    let (mut month, mut patience) = (None, None);
    for block in blocks.iter().flat_map(cut_at_months) {
        if let Some(heading) = Month::heading(&block, dialect) {
            (month, patience) = (Some(heading), Some(LONGEST_PREAMBLE));
            whole.push(block);
            continue;
        }
        let rewritten = match (&block, &month) {
            (Block::Paragraph(lines), Some(month)) => {
                let list = patience.and_then(|_| day_lines::complete(lines, month, dialect));
                list.or_else(|| day_lines::complete_weekdays(lines, month, dialect))
            }
            (Block::Table(table), _) => {
                month = month.filter(|_| patience.is_some());
                day_columns::complete(table, &mut month, dialect)
            }
            _ => None,
        };
        patience = match rewritten {
            Some(_) => Some(0),
            None => patience.and_then(|blocks: usize| blocks.checked_sub(1)),
        };
        let (block, days) = rewritten.unwrap_or((block, 0));
        whole.push(block);
        completed += days;
    }
    (completed >= FEWEST_DAYS).then_some(whole)
}

/// A line that is only a month is a heading, however it is set.
fn cut_at_months(block: &Block) -> Vec<Block> {
    let Block::Paragraph(lines) = block else { return vec![block.clone()] };
    let is_month = |line: &TextLine| Month::alone(&line.text()).is_some();
    let block = |lines: &[TextLine]| match lines {
        [line] if is_month(line) => Block::Heading(3, line.clone()),
        _ => Block::Paragraph(lines.to_vec()),
    };
    lines.chunk_by(|a, b| !is_month(a) && !is_month(b)).map(block).collect()
}

/// The headings of a year's small calendars may stand among dates of other months, and would give
/// those their year.
fn without_idle_months(blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let month_of = |block: &Block| match block {
        Block::Heading(_, line) => Month::alone(&line.text()),
        _ => None,
    };
    let months: Vec<_> = blocks.iter().map(month_of).collect();
    if months.iter().flatten().count() < 3 {
        return blocks;
    }
    let is_idle = |at: usize, month: &Month| {
        let length = months[at + 1..].iter().take_while(|it| it.is_none()).count();
        let lines = blocks[at + 1..][..length].iter().flat_map(Block::lines);
        let mut dates = lines.flat_map(|line| dialect.find(&line.text()));
        let first = dates.find_map(|date| date.days().next()?.0);
        length == 0 || first.is_some_and(|first| first != month.number)
    };
    let is_kept = |at: &usize| !months[*at].as_ref().is_some_and(|month| is_idle(*at, month));
    (0..blocks.len()).filter(is_kept).map(|at| blocks[at].clone()).collect()
}
