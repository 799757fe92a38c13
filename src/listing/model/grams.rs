//! A text as the hashes of its short runs of characters, or of its words. The model has a weight
//! for each hash, which is how it knows wording that no vocabulary lists.

pub(super) const TABLE_BITS: u32 = 15;
const LONGEST_GRAM: usize = 4;
const MOST_CHARACTERS: usize = 64;
const MOST_WORDS: usize = 24;

#[derive(Clone, Debug, Default)]
pub(in crate::listing) struct Grams(pub(super) Vec<u16>);

impl Grams {
    pub fn of(text: &str) -> Self {
        let mut grams = Self::default();
        grams.add_characters(0, text);
        grams
    }

    pub fn with_capacity(hashes: usize) -> Self {
        Self(Vec::with_capacity(hashes))
    }

    /// The same text has other hashes in another `role`. A long text gives its two ends.
    pub fn add_characters(&mut self, role: u32, text: &str) {
        let head =
            text.char_indices().nth(MOST_CHARACTERS * 3 / 4).map_or(text.len(), |(at, _)| at);
        let (head, rest) = text.split_at(head);
        let tail = rest.char_indices().nth_back(MOST_CHARACTERS / 4).map_or(0, |(at, _)| at);
        self.0.reserve((LONGEST_GRAM - 1) * (text.len().min(MOST_CHARACTERS) + 2));
        // The hashes of the runs that end at the last character, the shortest first.
        let mut runs = [role; LONGEST_GRAM];
        for character in
            ['\n'].into_iter().chain(head.chars()).chain(rest[tail..].chars()).chain(['\n'])
        {
            let code =
                if character.is_ascii_digit() { '0' } else { character.to_ascii_lowercase() };
            let longer = |run| mix(run, code.into());
            runs = [longer(role), longer(runs[0]), longer(runs[1]), longer(runs[2])];
            // One Latin letter says nothing, and four kanji are too rare.
            let first = usize::from(character < '\u{1100}');
            self.0.extend([slot(runs[first]), slot(runs[first + 1]), slot(runs[first + 2])]);
        }
    }

    /// For class names and addresses, whose words are parted by marks, digits or capitals.
    pub fn add_words(&mut self, role: u32, text: &str) {
        let (mut word, mut previous, limit) = (None, b' ', self.0.len() + MOST_WORDS);
        for byte in text.bytes().chain([b' ']) {
            if !byte.is_ascii_alphabetic()
                || byte.is_ascii_uppercase() && previous.is_ascii_lowercase()
            {
                self.0.extend(word.take().map(slot));
                if self.0.len() >= limit {
                    return;
                }
            }
            if byte.is_ascii_alphabetic() {
                word = Some(mix(word.unwrap_or(!role), byte.to_ascii_lowercase().into()));
            }
            previous = byte;
        }
    }

    /// The sum of its weights, scaled so that a long text does not outweigh a short one.
    pub(super) fn weigh(&self, weights: &[u8; 1 << TABLE_BITS]) -> f32 {
        let weight =
            |&gram: &u16| i32::from(weights[usize::from(gram) % weights.len()].cast_signed());
        self.0.iter().map(weight).sum::<i32>() as f32 / (self.0.len().max(1) as f32).sqrt()
    }
}

fn mix(hash: u32, code: u32) -> u32 {
    (hash.rotate_left(13) ^ code).wrapping_add(1).wrapping_mul(0x9e37_79b1)
}

fn slot(hash: u32) -> u16 {
    (hash >> (u32::BITS - TABLE_BITS)) as u16
}
