//! `learn` and `match`: the common pattern of some pages, and the values that it finds in others.

mod highlight;

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{
    Globals, Usage,
    output::{Format, printable},
};
use crate::{
    hedge::{self, CommonPattern, Hedge, Scoring},
    page,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learn the common pattern of some pages, save it and print it
    Learn(LearnArgs),
    /// Print the values that a pattern finds in each page
    Match(MatchArgs),
}

#[derive(Args)]
pub(super) struct LearnArgs {
    /// Saved pages that share a template
    #[arg(value_name = "PAGE", required = true)]
    pages: Vec<PathBuf>,
    /// Where to save the pattern
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The class of patterns
    #[arg(long, value_enum, default_value_t = PatternClass::Mch)]
    method: PatternClass,
    /// A compares characters, B also counts an element ten times, C compares whole texts
    /// [default: C, or A for the simple class]
    #[arg(long, value_name = "A|B|C", value_parser = parse_scoring)]
    scoring: Option<Scoring>,
    /// Keep type C as in the paper: no repeats, optional parts, labels or attributes
    #[arg(long)]
    plain: bool,
    /// Also write the pattern as a web page, with its variables highlighted
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    reading: EncodingArg,
}

#[derive(Args)]
pub(super) struct MatchArgs {
    /// A pattern that `learn` saved
    #[arg(value_name = "FILE")]
    pattern: PathBuf,
    /// Saved pages
    #[arg(value_name = "PAGE", required = true)]
    pages: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    reading: EncodingArg,
}

#[derive(Args)]
struct EncodingArg {
    /// The pages' encoding, where they declare none or the wrong one
    #[arg(long, value_name = "LABEL")]
    encoding: Option<page::Charset>,
}

#[derive(Clone, Copy, ValueEnum)]
enum PatternClass {
    /// The maximal common hedge
    Mch,
    /// At most one variable among any siblings
    Simple,
}

fn parse_scoring(text: &str) -> Result<Scoring, &'static str> {
    match text {
        "A" | "a" => Ok(Scoring::A),
        "B" | "b" => Ok(Scoring::B),
        "C" | "c" => Ok(Scoring::C),
        _ => Err("use A, B or C"),
    }
}

impl Command {
    pub(super) fn run(self, _globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Learn(command) => command.run(),
            Self::Match(command) => command.run(),
        }
    }
}

impl EncodingArg {
    fn hedge(&self, path: &Path) -> anyhow::Result<Hedge> {
        let read = || -> anyhow::Result<Hedge> {
            let options = page::Options { encoding: self.encoding, ..Default::default() };
            let hedge = page::read(&fs::read(path)?, None, &options)?.hedge;
            ensure!(!hedge.text().is_empty(), "it shows no text; save it again, or leave it out");
            Ok(hedge)
        };
        read().with_context(|| format!("cannot read the page {}", path.display()))
    }
}

impl LearnArgs {
    fn options(&self) -> hedge::Options {
        match (self.method, self.scoring) {
            (PatternClass::Simple, scoring) => {
                hedge::Options::plain(hedge::Method::Simple, scoring.unwrap_or(Scoring::A))
            }
            (PatternClass::Mch, None | Some(Scoring::C)) if !self.plain => hedge::Options::PAGES,
            (PatternClass::Mch, scoring) => {
                hedge::Options::plain(hedge::Method::Mch, scoring.unwrap_or(Scoring::C))
            }
        }
    }

    fn run(self) -> anyhow::Result<ExitCode> {
        let samples = self.pages.iter().map(|path| self.reading.hedge(path));
        let samples = samples.collect::<anyhow::Result<Vec<_>>>()?;
        if samples.len() == 1 {
            tracing::warn!("one page shows nothing that varies: give two or more");
        }
        let pattern = CommonPattern::learn(&samples, &self.options());
        save(&self.output, &pattern.to_outline()?, "{\"hedgerow_pattern\"")?;
        if let Some(path) = &self.html {
            save(path, &highlight::page(&pattern), highlight::OPENING)?;
        }
        writeln!(io::stdout(), "{}", printable(pattern.to_string()))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Replaces only a file that opens as ours do, since `--output *.html` would name a saved page.
fn save(path: &Path, content: &str, opening: &str) -> anyhow::Result<()> {
    let failure = || format!("cannot write {}", path.display());
    if path.is_file() {
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(opening.len() as u64).read_to_end(&mut start))
            .with_context(failure)?;
        if !opening.as_bytes().starts_with(&start) {
            let remedy = "it holds something else. Remove it, or choose another name";
            bail!(Usage(format!("{}: {remedy}", failure())));
        }
    }
    fs::write(path, content).with_context(failure)
}

#[derive(Serialize)]
struct Matched {
    page: String,
    fit: f32,
    values: serde_json::Map<String, serde_json::Value>,
}

impl MatchArgs {
    fn run(self) -> anyhow::Result<ExitCode> {
        let pattern = load(&self.pattern).map_err(|error| {
            let path = self.pattern.display();
            Usage(format!("cannot read the pattern {path}: {error:#}. `hedgerow learn` makes one"))
        })?;
        let mut status = ExitCode::SUCCESS;
        let matched = self.pages.iter().filter_map(|path| {
            let hedge = self.reading.hedge(path).inspect_err(|error| {
                eprintln!("error: {error:#}");
                status = ExitCode::FAILURE;
            });
            Some(Matched::new(path, &pattern.matches(&hedge.ok()?)))
        });
        if self.format == Format::Jsonl {
            self.format.print(matched, [], |_| [])?;
        } else {
            let header = ["PAGE", "VARIABLE", "VALUE"];
            self.format.print(matched.flat_map(Matched::rows), header, Clone::clone)?;
        }
        Ok(status)
    }
}

fn load(path: &Path) -> anyhow::Result<CommonPattern> {
    Ok(serde_json::from_str(&page::decode(&fs::read(path)?, None, &Default::default())?)?)
}

impl Matched {
    fn new(path: &Path, found: &hedge::Match<'_>) -> Self {
        let bindings = found.bindings.iter().filter(|binding| !binding.text.trim().is_empty());
        let values = bindings.map(|binding| (binding.name(), binding.text.trim().into())).collect();
        Self { page: path.to_string_lossy().into_owned(), fit: found.fit, values }
    }

    fn rows(self) -> impl Iterator<Item = [String; 3]> {
        // Rounded down, so that only an exact match shows 100%.
        let fit = ("fit".to_owned(), format!("{}%", (self.fit * 100.0).floor()));
        let values = self.values.into_iter();
        let values = values.map(|(name, value)| (name, value.as_str().unwrap_or_default().into()));
        std::iter::once(fit)
            .chain(values)
            .map(move |(name, value)| [self.page.clone(), name, value])
    }
}
