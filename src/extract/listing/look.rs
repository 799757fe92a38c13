//! What a site's titles and places have looked like, which outlives any one template.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};

use super::{Example, survey::extent_of};
use crate::{event::Record, folding::each_folded};

/// The most texts that a look is taken from.
const SAMPLE: usize = 300;
const LONGEST_TEXT: usize = 400;

/// A page is read without its site's history for as long as that works, so that reading it twice
/// gives the same records.
pub(super) struct Guidance {
    pub examples: Looks,
    /// The examples and the known records together.
    pub history: Looks,
}

pub(super) struct Looks {
    pub title: Look,
    pub place: Look,
    /// Hashes of the known titles, each with its day of the month, with the month and without.
    days: FxHashSet<(u64, (Option<i8>, i8))>,
}

impl Looks {
    /// The resemblance from which texts count as being of the known kind.
    pub const ALIKE: f32 = 0.4;

    /// An example that has left the page still says what kind of text a title is.
    pub fn of(examples: &[Example], known: &[Record]) -> Self {
        let (examples, known) = (examples.iter(), known.iter());
        let titles = examples.clone().filter_map(|example| example.title.as_deref());
        let places = examples.filter_map(|example| example.place.as_deref());
        let days = known.clone().flat_map(|record| {
            let (title, date) = (hash_of(&record.title), record.starts_at.date());
            [Some(date.month()), None].map(|month| (title, (month, date.day())))
        });
        Self {
            days: days.collect(),
            title: Look::of(titles.chain(known.clone().map(|record| record.title.as_str()))),
            place: Look::of(places.chain(known.filter_map(|record| record.place.as_deref()))),
        }
    }

    /// Whether the site has had a title on a day.
    pub fn had(&self, title: &str, day: (Option<i8>, i8)) -> bool {
        self.days.contains(&(hash_of(title), day))
    }

    pub fn familiarity(&self, text: &str) -> Familiarity {
        let can_judge = self.title.can_judge(text) || self.place.can_judge(text);
        let hash = can_judge.then(|| hash_of(text));
        let [is_title, is_place] =
            [&self.title, &self.place].map(|look| hash.is_some_and(|it| look.texts.contains(&it)));
        Familiarity { is_title, is_place, as_title: self.title.resemblance(text) }
    }
}

/// Whether a text is a known title or place, and how much it resembles the titles.
pub(super) struct Familiarity {
    pub is_title: bool,
    pub is_place: bool,
    pub as_title: f32,
}

#[derive(Default)]
pub(super) struct Look {
    /// Hashes of the folded texts, and of their runs of three letters.
    texts: FxHashSet<u64>,
    runs: FxHashSet<u64>,
    shape: Shape,
}

/// The logarithm of a text's length, and its shares of digits, capitals and wide characters.
#[derive(Clone, Copy, Default)]
struct Shape([f32; 4]);

impl Look {
    fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut look = Self::default();
        for (index, text) in texts.enumerate() {
            if look.texts.insert(hash_of(text)) && index < SAMPLE {
                each_run(text, |run| _ = look.runs.insert(run));
                let (shape, count) = (Shape::of(text), look.texts.len() as f32);
                look.shape
                    .0
                    .iter_mut()
                    .zip(shape.0)
                    .for_each(|(mean, new)| *mean += (new - *mean) / count);
            }
        }
        look
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn knows(&self, text: &str) -> bool {
        self.can_judge(text) && self.texts.contains(&hash_of(text))
    }

    /// From 0 to 1: half for a like shape, and half for runs of letters seen before.
    pub fn resemblance(&self, text: &str) -> f32 {
        if !self.can_judge(text) {
            return 0.0;
        }
        let (mut seen, mut all) = (0.0, 0.0_f32);
        each_run(text, |run| {
            seen += f32::from(self.runs.contains(&run));
            all += 1.0;
        });
        let distance: f32 =
            self.shape.0.iter().zip(Shape::of(text).0).map(|(a, b)| (a - b).abs()).sum();
        f32::midpoint((1.0 - distance).max(0.0), seen / all.max(1.0))
    }

    pub fn mean_resemblance<'a>(&self, texts: impl Iterator<Item = &'a str>) -> f32 {
        let (total, count) = texts
            .take(SAMPLE)
            .fold((0.0, 0.0_f32), |sum, text| (sum.0 + self.resemblance(text), sum.1 + 1.0));
        total / count.max(1.0)
    }

    fn can_judge(&self, text: &str) -> bool {
        !self.is_empty() && text.len() <= LONGEST_TEXT
    }
}

impl Shape {
    fn of(text: &str) -> Self {
        let (mut length, mut digits, mut capitals) = (0_usize, 0, 0);
        for c in text.chars() {
            length += 1;
            digits += usize::from(c.is_ascii_digit());
            capitals += usize::from(c.is_ascii_uppercase());
        }
        let (extent, share) = (extent_of(text), |count| count as f32 / length.max(1) as f32);
        Self([
            (extent.max(1) as f32).ln() / 3.0,
            share(digits),
            share(capitals) / 2.0,
            share(extent - length) / 2.0,
        ])
    }
}

fn hash_of(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    each_folded(text, |c| hasher.write_u32(c.into()));
    hasher.finish()
}

/// Each run of three letters, packed into a number.
fn each_run(text: &str, mut take: impl FnMut(u64)) {
    const BITS: u32 = 21;
    let mut run = 0_u64;
    each_folded(text, |c| {
        run = (run << BITS | u64::from(c)) & ((1 << (3 * BITS)) - 1);
        if run >> (2 * BITS) != 0 {
            take(run);
        }
    });
}

/// Dice's coefficient of two folded texts' pairs of letters.
pub(super) fn overlap(a: &str, b: &str) -> f32 {
    strsim::sorensen_dice(a, b) as f32
}
