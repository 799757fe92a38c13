//! `features`: what the model is asked about some pages, for `fit/fit.py`.

use std::{
    fs,
    io::{self, BufRead, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context as _;
use jiff::civil::{Date, DateTime};
use serde::Deserialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    document,
    event::Record,
    extract::{self, Context, Options, Source},
    listing::{
        Example,
        model::{Question, trace},
    },
    page::{self, Charset},
    when::Moment,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Features {
    /// Whose candidates to print
    #[arg(value_enum)]
    question: Question,
}

/// One line of the input.
#[derive(Deserialize)]
struct FeatureJob {
    file: PathBuf,
    url: url::Url,
    today: Date,
    timezone: String,
    encoding: Option<Charset>,
    /// Taken for the site's stored events.
    known: Vec<Label>,
    examples: Vec<Example>,
    most_rows: usize,
}

#[derive(Deserialize)]
struct Label {
    starts_at: String,
    title: Option<String>,
    place: Option<String>,
}

impl Features {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut output = io::BufWriter::new(io::stdout().lock());
        for line in io::stdin().lock().lines() {
            let job: FeatureJob = serde_json::from_str(&line?)?;
            let file = job.file.display().to_string();
            writeln!(output, "{}", job.run(self.question).context(file)?)?;
        }
        output.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

impl FeatureJob {
    fn run(self, question: Question) -> anyhow::Result<serde_json::Value> {
        let now = self.today.to_zoned_datetime(crate::zones::get(&self.timezone)?)?;
        let mut bytes = fs::read(&self.file)?;
        if document::DocumentFormat::of(&bytes).is_some() {
            bytes = document::process::convert_here(bytes)?.into_bytes();
        }
        let mut options = Options::default();
        options.examples = self.examples;
        options.set_page(page::Options { encoding: self.encoding, ..page::Options::default() });
        let known = self.known.into_iter().filter_map(|Label { starts_at, title, place }| {
            let start: DateTime = starts_at.parse().ok()?;
            let start = Moment::local(
                start.date(),
                starts_at.contains('T').then(|| start.time()),
                now.time_zone(),
            )?;
            Some(Record { place, ..Record::new(title.unwrap_or_default(), start) })
        });
        let known: Vec<Record> = known.collect();
        let source = Source { bytes: &bytes, charset: None, url: &self.url };
        let context = Context { known: &known, ..Context::new(&options, &now) };
        let (reading, mut trace) =
            trace::of(question, || extract::read(source, context).unwrap_or_default());

        // A long page gives a sample of its groups, each of them whole.
        trace.rows.sort_by_key(|row| xxh3_64(&row.group.to_le_bytes()));
        let last = trace.rows.get(self.most_rows).map(|row| row.group);
        let whole = trace.rows.iter().rposition(|row| Some(row.group) == last);
        trace.rows.truncate(whole.map_or(usize::MAX, |at| at + 1));
        let event = |it: &Record| json!({ "starts_at": it.starts_at, "title": it.title, "place": it.place });
        Ok(json!({
            "names": trace.names,
            "rows": trace.rows,
            "events": Vec::from_iter(reading.records.iter().map(event)),
            "sure": reading.unsure.is_none(),
            "confidence": reading.listing.map_or(1.0, |listing| listing.confidence),
        }))
    }
}
