//! How a page's records were found, for drift detection and for people.

use std::fmt::Write;

use jiff::civil::Date;

use super::{Memo, Pattern};
use crate::{assemble::term::Term, hedge::Hedge};

#[derive(Debug, Default)]
pub struct Listing {
    pub method: ReadHow,
    /// A pattern to store in place of the old one, if the crawl is accepted, and the reason.
    pub learned: Option<(Pattern, String)>,
    /// The site has rules or selectors, and they no longer read the page.
    pub rules_broken: bool,

    /// How much the records look like the known ones, from 0 to 1; 1 where none is known.
    pub likeness: f32,
    /// The chance that the pattern read its first page rightly.
    pub confidence: f32,
    /// What is doubtful about a new pattern, if its confidence is below the bar.
    pub doubts: Option<String>,
    /// It was learned from an example that it does not honour.
    pub ignores_example: bool,
    /// Every term of every record.
    pub terms: Vec<Term>,
    /// The terms that records take from outside themselves, and how many records take each.
    pub inherited: Vec<(Term, usize)>,
    /// Where each record lies in the page's text.
    pub extents: Vec<std::ops::Range<usize>>,
    /// For each entry that says "today" or the like: a hash of it, and the day that it means.
    pub first_seen: Vec<(u64, Date)>,
    /// For the page's next version, and how many records kept their marks from the last.
    pub memo: Memo,
    pub unchanged: usize,
    /// The dates that are no events.
    pub passed_over: Vec<PassedOver>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReadHow {
    /// No pattern was stored.
    #[default]
    Discovered,
    /// The stored pattern fits.
    Matched,
    Widened,
    Relearned,
    Rules,
}

#[derive(Debug)]
pub struct PassedOver {
    pub span: std::ops::Range<usize>,
    pub reason: &'static str,
    /// It dates a post, as on a news page.
    pub is_posting_date: bool,
}

impl Listing {
    /// An account for `extract --explain`.
    pub fn explain(&self, hedge: &Hedge) -> String {
        let mut account = String::new();
        // Writing to a string cannot fail.
        let _ = self.write_account(&mut account, hedge.text());
        account
    }

    fn write_account(&self, out: &mut String, text: &str) -> std::fmt::Result {
        let how = match self.method {
            ReadHow::Discovered => "by discovery",
            ReadHow::Matched => "by the stored pattern",
            ReadHow::Widened => "by the stored pattern, widened",
            ReadHow::Relearned => "by discovery, since the stored pattern no longer holds",
            ReadHow::Rules => "by the site's rules",
        };
        writeln!(out, "Read {how}, with a confidence of {:.0}%.", self.confidence * 100.0)?;
        if let Some(doubts) = &self.doubts {
            writeln!(out, "In doubt: {doubts}.")?;
        }
        if let Some((pattern, _)) = &self.learned {
            write!(out, "\n{pattern}")?;
        }
        if !self.inherited.is_empty() {
            writeln!(out, "\nInherited:")?;
        }
        for (term, count) in &self.inherited {
            let (field, line) = (term.field.name(), line_around(text, &term.span));
            writeln!(out, "  {field} {:?}, from {line:?}, for {count} of the events", term.text)?;
        }
        if !self.passed_over.is_empty() {
            writeln!(out, "\nPassed over:")?;
        }
        for PassedOver { span, reason, .. } in &self.passed_over {
            writeln!(out, "  {:?}: {reason}", line_around(text, span))?;
        }
        Ok(())
    }
}

fn line_around<'a>(text: &'a str, span: &std::ops::Range<usize>) -> &'a str {
    const CONTEXT: usize = 50;
    let start = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT));
    let end = text.floor_char_boundary(span.end + CONTEXT);
    let before = text.get(start..span.start).and_then(|before| before.rfind('\n'));
    let after = text.get(span.end..end).and_then(|after| after.find('\n'));
    let line = before.map_or(start, |at| start + at + 1)..after.map_or(end, |at| span.end + at);
    text.get(line).unwrap_or_default()
}
