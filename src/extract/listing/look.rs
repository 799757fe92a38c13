//! What a site's titles and places have looked like, which outlives any one template.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::survey::extent_of;

/// The most texts that a look is taken from.
const SAMPLE: usize = 300;

pub(super) struct Looks {
    pub title: Look,
    pub place: Look,
}

impl Looks {
    /// The resemblance from which texts count as being of the known kind.
    pub const ALIKE: f32 = 0.4;
}

#[derive(Default)]
pub(super) struct Look {
    texts: FxHashSet<String>,
    runs: FxHashSet<[char; 3]>,
    shape: Shape,
}

/// The logarithm of a text's length, and its shares of digits, capitals and wide characters.
#[derive(Clone, Copy, Default)]
struct Shape([f32; 4]);

impl Look {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut look = Self::default();
        for text in texts.take(SAMPLE) {
            let plain = folded(text);
            look.runs.extend(runs(&plain));
            if look.texts.insert(plain) {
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
        !self.is_empty() && text.len() < 400 && self.texts.contains(&folded(text))
    }

    /// From 0 to 1: half for a like shape, and half for runs of letters seen before.
    pub fn resemblance(&self, text: &str) -> f32 {
        if self.is_empty() || text.len() >= 400 {
            return 0.0;
        }
        let (mut seen, mut all) = (0.0, 0.0_f32);
        for run in runs(&folded(text)) {
            seen += f32::from(self.runs.contains(&run));
            all += 1.0;
        }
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
}

impl Shape {
    fn of(text: &str) -> Self {
        let length = text.chars().count().max(1) as f32;
        let share = |is: fn(&char) -> bool| text.chars().filter(is).count() as f32 / length;
        Self([
            (extent_of(text).max(1) as f32).ln() / 3.0,
            share(|c| c.is_numeric()),
            share(|c| c.is_uppercase()) / 2.0,
            share(|c| *c >= '\u{1100}') / 2.0,
        ])
    }
}

/// A text's letters and digits, in one case and width.
pub(super) fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    } else {
        text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }
}

/// Dice's coefficient of two folded texts' pairs of letters.
pub(super) fn overlap(a: &str, b: &str) -> f32 {
    strsim::sorensen_dice(a, b) as f32
}

fn runs(text: &str) -> impl Iterator<Item = [char; 3]> {
    let windows = text.chars().scan(['\0'; 3], |window, c| {
        window.rotate_left(1);
        window[2] = c;
        Some(*window)
    });
    windows.skip(2)
}
