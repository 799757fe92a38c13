//! Records the candidates that one question is asked about, for the fitting tool to label.

use std::cell::{Cell, RefCell};

use serde::Serialize;
use serde_json::Value;

use super::{Features, Question};

thread_local! {
    static QUESTION: Cell<Option<Question>> = const { Cell::new(None) };
    static TRACE: RefCell<Trace> = RefCell::default();
}

#[derive(Default, Serialize)]
pub struct Trace {
    pub names: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    /// The same for rivals, such as the pieces of one record.
    pub group: u64,
    values: Vec<f32>,
    texts: Vec<Vec<u16>>,
    /// What the candidate would mean if it were chosen.
    about: Value,
}

/// Runs a reading on this thread, and gives what it asked.
pub fn of<T>(question: Question, reading: impl FnOnce() -> T) -> (T, Trace) {
    QUESTION.set(Some(question));
    let result = reading();
    QUESTION.set(None);
    (result, TRACE.take())
}

pub(super) fn is_on() -> bool {
    QUESTION.get().is_some()
}

pub(in crate::listing) fn asks(question: Question) -> bool {
    QUESTION.get() == Some(question)
}

pub(in crate::listing) fn note(
    question: Question,
    features: &Features,
    group_and_meaning: impl FnOnce() -> (u64, Value),
) {
    if !asks(question) {
        return;
    }
    let (group, about) = group_and_meaning();
    let values = features.values[..features.count].to_vec();
    let texts = features.texts.iter().flatten().map(|text| text.0.clone()).collect();
    TRACE.with_borrow_mut(|trace| {
        if trace.names.is_empty() {
            trace.names = features
                .names
                .iter()
                .flatten()
                .map(|name| name.join(" ").trim().to_owned())
                .collect();
        }
        trace.rows.push(Row { group, values, texts, about });
    });
}
