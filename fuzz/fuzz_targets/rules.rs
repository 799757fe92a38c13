//! Rules, a form feed, and a page to run them on.

#![no_main]

use hedgerow::{rules::Rules, page};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, html) = input.split_once('\x0c').unwrap_or((input, ""));
    let rules = match text.parse::<Rules>() {
        Ok(rules) => rules,
        Err(mistake) => return assert!(text.get(mistake.span).is_some()),
    };
    let mut options = page::Options::default();
    rules.prepare(&mut options);
    if let Some(hedge) = hedgerow_fuzz::hedge(html, &options) {
        rules.fill(&mut rules.tables(), &hedge, &hedgerow_fuzz::now());
    }
    let mut site: hedgerow::extract::Options =
        serde_json::from_value(serde_json::json!({ "rules": text })).unwrap();
    site.set_page(page::Options::default());
    hedgerow_fuzz::read(html.as_bytes(), &site, None);
});
