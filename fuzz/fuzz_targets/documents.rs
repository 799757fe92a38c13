//! PDFs, Word files and workbooks to events.

#![no_main]

use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Ok(page) = hedgerow::document::convert(bytes.to_vec()) else { return Corpus::Reject };
    hedgerow_fuzz::read(page.as_bytes(), &Default::default(), None);
    Corpus::Keep
});
