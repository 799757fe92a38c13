//! Any text, read as dates.

#![no_main]

use hedgerow::when::{self, Dialect, Part};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let now = hedgerow_fuzz::now();
    let dialect = Dialect::of_page(text, None, now.time_zone());
    for mention in dialect.find(text) {
        assert!(text.get(mention.span).is_some_and(|found| !found.contains('\n')));
    }
    for part in [Part::Year, Part::Month, Part::Day, Part::Time] {
        dialect.read_as(part, text);
        dialect.expand(part, text);
    }
    when::read(text, None, &now);
    when::read_months(text, Some("en-GB"), &now);
    when::normalise(text);
});
