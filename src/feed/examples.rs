//! What a site's examples teach of a feed: its clock, and its order of day and month.
//!
//! The feed is read in each way until one gives an example back. Once the examples have left the
//! feed, the stored events, which were read as they taught, stand in for them.

use jiff::{
    civil::{Date, Time},
    fmt::temporal::Pieces,
};

use crate::{
    event::Record,
    folding::folded,
    listing::Example,
    source::{Clock, Context, Options, Reading},
};

/// How many stored events stand in.
const STAND_INS: usize = 8;

/// An event that the feed is known to have had. Its texts are folded, and empty if not given.
pub(super) struct KnownEvent {
    pub title: String,
    pub place: String,
    pub date: Date,
    pub time: Option<Time>,
}

impl KnownEvent {
    pub fn all(examples: &[Example]) -> Vec<Self> {
        let known = examples.iter().filter_map(|example| {
            let start = Pieces::parse(example.starts_at.trim()).ok()?;
            let [title, place] = [&example.title, &example.place]
                .map(|text| folded(text.as_deref().unwrap_or_default()));
            Some(Self { title, place, date: start.date(), time: start.time() })
        });
        known.collect()
    }

    fn has_title_of(&self, record: &Record) -> bool {
        let title = folded(&record.title);
        self.title.is_empty()
            || !title.is_empty() && (title.contains(&self.title) || self.title.contains(&title))
    }

    fn is(&self, record: &Record) -> bool {
        record.starts_at.date() == self.date
            && self.time.is_none_or(|time| record.starts_at.time() == Some(time))
            && self.has_title_of(record)
    }
}

type Attempt = Result<Reading, String>;

pub(super) fn read_as_taught(
    context: Context<'_>,
    read: impl Fn(Context<'_>) -> Attempt,
) -> Attempt {
    if context.options.examples.is_empty() {
        return read(context);
    }
    let untaught = match read_to_agree(context, &read) {
        Ok(reading) => return Ok(reading),
        Err(untaught) => untaught,
    };
    let latest = context.known.iter().rev().filter(|record| record.starts_at.time().is_some());
    let stand_ins = latest.chain(context.known.last()).take(STAND_INS).map(|record| Example {
        title: Some(record.title.clone()),
        starts_at: record.starts_at.to_string(),
        place: record.place.clone(),
    });
    let mut options = context.options.clone();
    options.examples = stand_ins.collect();
    if !options.examples.is_empty()
        && let Ok(reading) = read_to_agree(Context { options: &options, ..context }, &read)
    {
        return Ok(reading);
    }
    let mut reading = (*untaught)?;
    let remark =
        "no [[example]] is among its events, so none was of use; give one that it lists now";
    reading.warnings.extend((!reading.records.is_empty()).then(|| remark.into()));
    Ok(reading)
}

/// The first reading that has an example in it. Failing that, the plain one.
fn read_to_agree(
    context: Context<'_>,
    read: &impl Fn(Context<'_>) -> Attempt,
) -> Result<Reading, Box<Attempt>> {
    let examples = KnownEvent::all(&context.options.examples);
    let any = |reading: &Reading, test: fn(&KnownEvent, &Record) -> bool| {
        reading.records.iter().any(|record| examples.iter().any(|example| test(example, record)))
    };
    let plain = match read(context) {
        Ok(reading) if any(&reading, KnownEvent::is) => {
            return Ok(Reading { unsure: None, ..reading });
        }
        Ok(reading) if any(&reading, KnownEvent::has_title_of) => reading,
        other => return Err(Box::new(other)),
    };
    for (options, setting) in other_ways(context.options) {
        if let Ok(mut reading) = read(Context { options: &options, ..context })
            && any(&reading, KnownEvent::is)
        {
            reading
                .notes
                .push(format!("The example shows that it is to be read as with {setting}."));
            return Ok(Reading { unsure: None, ..reading });
        }
    }
    Err(Box::new(Ok(plain)))
}

/// Each with the line of a site's file that would say the same.
fn other_ways(options: &Options) -> impl Iterator<Item = (Options, String)> {
    let clocks = Clock::ALL.into_iter().filter(|_| options.clock.is_none()).map(|(clock, name)| {
        let mut options = options.clone();
        options.clock = Some(clock);
        (options, format!("`clock = \"{name}\"`"))
    });
    let orders = ["en-GB", "en-US"].into_iter().map(|language| {
        let mut options = options.clone();
        options.language = Some(language.into());
        (options, format!("`language = \"{language}\"`"))
    });
    clocks.chain(orders)
}
