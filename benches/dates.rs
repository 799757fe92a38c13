//! How fast expressions are found and resolved, beside a regex that finds a few formats.

use std::{hint::black_box, time::Instant};

use hedgerow::when::{self, Clues, Dialect, RecordDate};
use jiff::{ToSpan, civil::date};
use regex::Regex;

const PEER: &str = r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d{1,2}(, \d{4})?|\d+[/.-]\d+([/.-]\d+)?|\d+月\d+日|\d+:\d\d( ?[ap]m)?";
const ENGLISH: &str = "%A, %B %-d, 7:00-9:00 pm\nPlanning Commission\nTown Hall, 12 Main Street\n\
    Members of the public are welcome to attend and to comment on any item.\nAgenda\nMinutes\n";
const JAPANESE: &str = "%-m月%-d日 開場18:00 開演19:00\n星空観察会\n市民センター\nどなたでも参加できます。雨天の場合は中止します。\n";

/// The best of several runs, in seconds.
fn seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..15).map(run).fold(f64::MAX, f64::min)
}

fn main() -> anyhow::Result<()> {
    let now = date(2027, 1, 1).in_tz("UTC")?;
    let peer = Regex::new(PEER)?;
    let start = Instant::now();
    black_box(when::read("May 3", None, &now));
    println!("loading the words: {:.2} ms", start.elapsed().as_secs_f64() * 1e3);
    println!("page      records  dialect MB/s  find MB/s  regex MB/s  resolve µs a record");
    for (name, record) in [("English", ENGLISH), ("Japanese", JAPANESE)] {
        for records in [300, 3000] {
            let day = |index: i32| now.date() + (index * 300 / records).days();
            let text: String =
                (0..records).map(|index| day(index).strftime(record).to_string()).collect();
            let of_page = || Dialect::of_page(&text, None, now.time_zone());
            let dialect = of_page();
            let entry = |mention| RecordDate { own: vec![mention], inherited: Vec::new() };
            let entries: Vec<_> = dialect.find(&text).into_iter().map(entry).collect();
            anyhow::ensure!(entries.len() == records as usize, "{name}: a mention for each record");
            let megabytes = text.len() as f64 / 1e6;
            println!(
                "{name:8}  {records:7}  {:12.0}  {:9.0}  {:10.0}  {:19.2}",
                megabytes / seconds(of_page),
                megabytes / seconds(|| dialect.find(&text)),
                megabytes / seconds(|| peer.find_iter(&text).count()),
                seconds(|| when::resolve(&entries, &Clues { now: &now, url: None })) * 1e6
                    / f64::from(records),
            );
        }
    }
    Ok(())
}
