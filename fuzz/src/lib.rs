//! What the targets share.

use hedgerow::{
    extract::{self, Context, Options, Reading, Source},
    listing::Pattern,
    hedge::Hedge,
    page,
};
use jiff::ZonedDateTime;
use url::Url;

/// A fixed present, in a zone whose clocks change.
pub fn now() -> ZonedDateTime {
    "2027-01-02T12:00[America/New_York]".parse().unwrap()
}

pub fn hedge(html: &str, options: &page::Options) -> Option<Hedge> {
    page::read(html.as_bytes(), Some("utf-8"), options).ok().map(|page| page.hedge)
}

/// Reads a source, and checks what holds of every record.
pub fn read(bytes: &[u8], options: &Options, pattern: Option<&Pattern>) -> Option<Reading> {
    let url = Url::parse("https://example.org/events/").unwrap();
    let source = Source { bytes, charset: None, url: &url };
    let now = now();
    let context = Context { pattern, ..Context::new(options, &now) };
    let reading = extract::read(source, context).ok()?;
    for record in &reading.records {
        assert!(!record.title.is_empty());
        assert!(record.ends_at.is_none_or(|end| !end.is_before(record.starts_at)));
        assert!(record.url.as_ref().is_none_or(|url| Url::parse(url).is_ok()));
        assert_eq!(record.starts_at.to_string().parse().ok(), Some(record.starts_at));
    }
    Some(reading)
}
