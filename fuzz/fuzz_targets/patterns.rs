//! Pages between form feeds, to learn a pattern from. The first may be a saved pattern instead.

#![no_main]

use hedgerow::hedge::{Method, Options, CommonPattern, Scoring};

const METHODS: [Options; 5] = [
    Options::PAGES,
    Options::RECORDS,
    Options::plain(Method::Mch, Scoring::B),
    Options::plain(Method::Mch, Scoring::C),
    Options::plain(Method::Simple, Scoring::A),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut texts = input.split('\x0c').take(4).peekable();
    let saved = texts.peek().and_then(|text| serde_json::from_str::<CommonPattern>(text).ok());
    let pages: Vec<_> =
        texts.filter_map(|html| hedgerow_fuzz::hedge(html, &Default::default())).collect();
    let learned = CommonPattern::learn(&pages, &METHODS[input.len() % METHODS.len()]);
    for page in &pages {
        assert!(learned.matches(page).is_exact(), "{learned}");
        if let Some(saved) = &saved {
            saved.matches(page);
            saved.widened(page).to_string();
        }
    }
    assert_eq!(serde_json::from_str::<CommonPattern>(&learned.to_outline().unwrap()).unwrap(), learned);
});
