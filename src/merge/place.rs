//! Places: what they name, and whether two are one venue.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Venues,
    lexicon::{LEXICON, MarkerWords, WordKind},
    spelling::plain,
    words::{Word, Words, contrast},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Same,
    /// The names share most of what sets them apart.
    Alike,
    /// One is missing, or they are of different kinds, such as a name and an address.
    Unknown,
    /// They disagree, though an alias, a room or a second entrance would explain it.
    Unlike,
    /// Two addresses, or two of a kind, such as two libraries.
    Different,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StreetAddress {
    pub number: u64,
    pub street: u64,
}

impl StreetAddress {
    /// Sources spell a street in several ways, and give a large building several numbers.
    pub fn is_beside(self, other: Self) -> bool {
        self.number == other.number || self.street != 0 && self.street == other.street
    }
}

#[derive(Debug, Default)]
pub(super) struct Place {
    pub words: Words,
    /// How many of the words come before the address, which the town and postcode follow.
    name_length: usize,
    /// How many are in the name's first part: "Quay Hall" in "Quay Hall, Larch Room".
    head_length: usize,
    pub address: Option<StreetAddress>,
    /// Which of the user's venues it is.
    pub venue: Option<usize>,
}

impl Place {
    pub fn read(text: &str, venues: &Venues) -> Self {
        let text = plain(text);
        let mut place = Self { words: Words::of(""), ..Self::default() };
        let mut name_length = None;
        for part in parts(&text) {
            let start = place.words.list.len();
            place.words.add(part);
            if start == 0 {
                place.head_length = place.words.list.len();
            }
            if place.address.is_none()
                && let Some((at, address)) = find_address(&place.words, start, part, start > 0)
            {
                place.address = Some(address);
                name_length = name_length.or(Some(at));
            }
            let is_street = |word: &Word| word.kind == WordKind::Street;
            if start > 0 && place.words.list.iter().skip(start + 1).any(is_street) {
                name_length = name_length.or(Some(start));
            }
        }
        place.name_length = name_length.unwrap_or(place.words.list.len());
        place.venue = venues.find(&place.words);
        place
    }

    fn name(&self) -> &[Word] {
        self.words.list.get(..self.name_length).unwrap_or_default()
    }

    fn proper_words(&self) -> impl Iterator<Item = &Word> {
        proper(self.name())
    }

    /// Hashes that other spellings of this place are likely to share.
    pub fn marks(&self) -> impl Iterator<Item = u64> {
        let name = self.proper_words().next().map(|word| word.hash);
        let listed = self.venue.map(|at| xxh3_64(&at.to_le_bytes()));
        [listed, name, self.address.map(|address| address.number)].into_iter().flatten()
    }

    pub fn is_missing(&self) -> bool {
        self.words.list.is_empty()
    }

    /// "City Hall" or 市役所, with nothing to say of which town.
    pub fn is_in_every_town(&self) -> bool {
        self.address.is_none() && self.venue.is_none() && self.is_seat(&self.words.list)
    }

    /// Whether some of its words name a town's seat, and not its town.
    fn is_seat(&self, words: &[Word]) -> bool {
        let is_civic =
            |word: &Word| word.kind == WordKind::Routine || !self.words.text(word).is_ascii();
        words.iter().all(|word| word.kind != WordKind::Rare)
            && words.iter().any(|word| LEXICON.seats.contains(&word.hash))
            && words.iter().any(is_civic)
    }

    /// The share of the name's proper words that some text has too.
    pub fn share_in(&self, text: &Words) -> f32 {
        self.share_of(self.name(), text)
    }

    /// Whether the venue, without its room or town, is named in another place.
    fn is_headed_like(&self, other: &Self) -> bool {
        let head = self.name().get(..self.head_length).unwrap_or_default();
        head.iter().any(|word| matches!(word.kind, WordKind::Rare | WordKind::Building))
            && self.share_of(head, &other.words) >= 1.0
    }

    /// Whether both name one kind of building, and the other lacks the word before it, such as the
    /// "Eastport" of "Eastport Library".
    fn is_other_branch(&self, other: &Self) -> bool {
        self.name().array_windows().any(|[which, kind]| {
            kind.kind == WordKind::Building
                && matches!(which.kind, WordKind::Rare | WordKind::Contrast(_))
                && other.words.has(kind)
                && !other.words.echoes(which, &self.words)
                && !is_acronym(self.words.text(which), &other.words)
        })
    }

    /// Whether it is a "Town Hall" whose street is followed by a town that the other does not name.
    fn is_seat_of_other_town(&self, other: &Self) -> bool {
        let address = self.words.list.iter().skip(self.name_length);
        let mut after_street = address.skip_while(|word| word.kind != WordKind::Street);
        // A shorter word is a state, or part of a postcode.
        let town =
            after_street.find(|it| it.kind == WordKind::Rare && self.words.text(it).len() > 3);
        self.is_seat(self.name()) && town.is_some_and(|it| !other.words.echoes(it, &self.words))
    }

    fn adds_town_to(&self, other: &Self) -> bool {
        let is_inside = |word: &Word| word.kind == WordKind::Room;
        !self.name().iter().any(is_inside) && self.share_in(&other.words) < 1.0
    }

    fn share_of(&self, words: &[Word], text: &Words) -> f32 {
        let (mut found, mut all) = (0.0, 0.0);
        for word in proper(words) {
            all += word.weight;
            if text.echoes(word, &self.words) || is_acronym(self.words.text(word), text) {
                found += word.weight;
            }
        }
        if all > 0.0 { found / all } else { 0.0 }
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        if self.is_missing() || other.is_missing() {
            return Likeness::Unknown;
        }
        if let (Some(this), Some(that)) = (self.venue, other.venue) {
            return if this == that { Likeness::Same } else { Likeness::Different };
        }
        if self.words.joined() == other.words.joined() {
            return Likeness::Same;
        }
        let most = self.share_in(&other.words).max(other.share_in(&self.words));
        match self.address.zip(other.address) {
            // Many towns have a 1 Main Street.
            Some(_) if self.is_seat_of_other_town(other) && other.is_seat_of_other_town(self) => {
                return Likeness::Different;
            }
            Some((this, that)) if this == that => return Likeness::Same,
            Some((this, that)) if this.number == that.number => return Likeness::Alike,
            // One name at two addresses may be two gates of a park, or two shops of a chain.
            Some(_) if most >= 1.0 => return Likeness::Unlike,
            Some(_) => return Likeness::Different,
            None => {}
        }
        let is_named = |place: &Self| place.proper_words().next().is_some();
        let shares_kind = |word: &Word| word.kind == WordKind::Building && other.words.has(word);
        let is_same_kind = self.name().iter().any(shares_kind);
        if contrast(self.name(), other.name())
            || self.is_other_branch(other) && other.is_other_branch(self)
        {
            Likeness::Different
        } else if most >= 1.0 {
            Likeness::Same
        } else if !is_named(self) || !is_named(other) {
            Likeness::Unknown
        } else if self.is_headed_like(other) || other.is_headed_like(self) {
            // They begin alike, and go on to name either two rooms or two towns.
            if self.adds_town_to(other) && other.adds_town_to(self) {
                Likeness::Unlike
            } else {
                Likeness::Alike
            }
        } else if most >= 0.5 && !is_same_kind {
            Likeness::Alike
        } else {
            Likeness::Unlike
        }
    }
}

/// The pieces of a place: names, rooms, a street, a town.
pub(super) fn parts(text: &str) -> impl Iterator<Item = &str> {
    let marks = [',', '(', ')', '、', '\n', '|', '>', '〒', '–', '/', '（', '）', '，'];
    text.split(marks).flat_map(|part| part.split("- "))
}

/// The words of a name that say which place it is.
fn proper(name: &[Word]) -> impl Iterator<Item = &Word> {
    let has_rare = name.iter().any(|word| word.kind == WordKind::Rare);
    name.iter().filter(move |word| match word.kind {
        WordKind::Rare => true,
        WordKind::Building | WordKind::Room | WordKind::Nowhere | WordKind::Label => false,
        _ => !has_rare,
    })
}

/// Whether a short word is the initials of a run of words.
fn is_acronym(word: &str, text: &Words) -> bool {
    let initial = |word: &Word| text.text(word).bytes().next();
    (2..=5).contains(&word.len())
        && word.is_ascii()
        && text
            .list
            .windows(word.len())
            .any(|run| run.iter().map(initial).eq(word.bytes().map(Some)))
}

/// The address among the words from `start` on, which `part` gave, and the word where it begins.
pub(super) fn find_address(
    words: &Words,
    start: usize,
    part: &str,
    follows_name: bool,
) -> Option<(usize, StreetAddress)> {
    let list = words.list.get(start..)?;
    let is_number = |word: &Word| words.text(word).starts_with(|c: char| c.is_ascii_digit());
    let at = list.iter().position(is_number)?;
    let (number, after) = list.get(at..)?.split_first()?;
    let MarkerWords { municipalities, districts, blocks, .. } = &LEXICON.markers;
    if part.contains(&municipalities[..])
        && (part.contains(&districts[..]) || part.contains(&blocks[..]))
    {
        // A Japanese address ends in its numbers, and follows the name after a space if at all.
        let block = after.iter().find(|word| is_number(word))?;
        let is_town =
            |chunk: &&str| chunk.contains(|c: char| c.is_ascii_digit() || districts.contains(&c));
        let name = part.split(' ').take_while(|chunk| !is_town(chunk));
        let name_length: usize = name.map(|chunk| Words::of(chunk).list.len()).sum();
        let number = number.hash ^ block.hash.rotate_left(1);
        return Some((start + name_length, StreetAddress { number, street: 0 }));
    }
    let street = after.iter().find(|word| !matches!(word.kind, WordKind::Contrast(_)))?;
    let leads = part.trim_start().starts_with(|c: char| c.is_ascii_digit());
    // "6th Street Playhouse" is a name.
    let has_street = after.iter().take(5).any(|word| word.kind == WordKind::Street)
        && after.last().is_some_and(|last| last.kind != WordKind::Building);
    let is_address = has_street || leads && follows_name && street.kind != WordKind::Room;
    is_address.then_some((start + at, StreetAddress { number: number.hash, street: street.hash }))
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, *};

    #[test]
    fn venues_are_known_across_spellings() {
        let pairs = [
            ("Quay Hall", "The Quay Hall, 3 Dock Road, Eastport", Same),
            ("Quay Hall, 3 N. Dock Rd", "Room 2, 3 North Dock Road", Same),
            ("Eastport Tech Cinema", "ET Cinema", Same),
            ("Quay Hall", "3 Dock Road, Eastport", Unknown),
            ("Quay Hall", "The Anchor", Unlike),
            ("Eastport Library", "Millbrook Library", Different),
            ("Eastport North Library", "Eastport South Library", Different),
            ("County Library, Millbrook Branch", "County Library - Downtown Branch", Different),
            ("Orrin County Library - Millbrook", "Orrin County Library - Eastport", Unlike),
            ("Quay Hall - Larch Room", "Quay Hall - Rowan Room", Alike),
            ("Main Library", "Millbrook Branch Library", Different),
            ("Bean Cafe, 3 Dock Road", "Bean Cafe, 90 Mill Lane", Unlike),
            ("みなと市民ホール", "ミナト市民ホール　大ホール（港町1-2-3）", Same),
            ("みなと市立中央図書館", "みなと市立青葉図書館", Different),
            ("第一公民館", "第2公民館", Different),
            ("青葉会館 港区海岸1丁目2番", "港区海岸１－２", Same),
        ];
        let read = |text| Place::read(text, &Venues::default());
        for (a, b, likeness) in pairs {
            assert_eq!(read(a).likeness(&read(b)), likeness, "{a} and {b}");
        }
    }
}
