//! iCalendar, JSON, RSS, Atom and CSV to events.

#![no_main]

use hedgerow::extract::Kind;
use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    match hedgerow_fuzz::read(bytes, &Default::default(), None) {
        Some(reading) if reading.kind == Kind::Html => Corpus::Reject,
        _ => Corpus::Keep,
    }
});
