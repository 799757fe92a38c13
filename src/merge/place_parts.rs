//! Cuts a place into the venue's name, its address and its town, in the source's own spelling.

use std::hash::Hasher;

use super::{
    hashing::StableHasher,
    lexicon::{LEXICON, WordKind},
    place::{StreetAddress, find_address, parts},
    spelling::{is_unspaced, plain},
    words::{Word, Words},
};

/// In bytes. A longer text is a description in the wrong field.
const LONGEST_NAME: usize = 100;

#[derive(Debug, Default)]
pub(super) struct PlaceParts {
    /// With a hash that leaves out its room and its spelling.
    pub name: Option<(String, i64)>,
    pub address: Option<String>,
    pub street: Option<StreetAddress>,
    pub address_key: Option<i64>,
    pub town: Option<i64>,
    /// It is only a room, such as "Studio 2".
    pub is_room: bool,
}

/// What lies between two commas.
struct PlacePart<'a> {
    text: &'a str,
    words: Words,
}

impl PlaceParts {
    pub fn of(place: &str) -> Self {
        Self::read(place, false)
    }

    /// For a text that is known to be an address, whether or not it looks like one.
    pub fn of_address(address: &str) -> Self {
        Self { address: Some(address.to_owned()), name: None, ..Self::read(address, true) }
    }

    fn read(place: &str, is_address: bool) -> Self {
        let place = &place[..place.floor_char_boundary(300)];
        // In "Larch Room at Quay Hall", the venue comes last.
        let host =
            LEXICON.markers.before_venue.iter().find_map(|word| place.split_once(word)).filter(
                |(first, rest)| {
                    !first.contains(char::is_numeric)
                        && PlacePart::new(rest).has(WordKind::Building)
                },
            );
        let place = host.map_or(place, |(_, rest)| rest);
        let all: Vec<_> =
            pieces(place).map(PlacePart::new).filter(|it| !it.list().is_empty()).collect();
        let is_nowhere = |it: &PlacePart| it.has(WordKind::Nowhere) && !it.has(WordKind::Building);
        let is_prose = |it: &PlacePart| it.text.starts_with("http") || it.text.len() > LONGEST_NAME;
        if all.first().is_none_or(|first| is_nowhere(first) || is_prose(first)) {
            return Self::default();
        }
        let found = all.iter().enumerate().find_map(|(at, part)| {
            let is_later = at > 0 || is_address;
            let street = find_address(&part.words, 0, &plain(part.text), is_later);
            let is_street =
                is_later && part.list().last().is_some_and(|it| it.kind == WordKind::Street);
            (street.is_some() || is_street).then_some((at, street.map(|(_, street)| street)))
        });
        let (at, street) = found.unwrap_or((all.len(), None));
        let (before, rest) = all.split_at(at);
        let after = rest.get(1..).unwrap_or_default();

        let mut names: Vec<_> = before.iter().filter(|part| !part.is_bare_room()).collect();
        if names.iter().any(|part| part.has(WordKind::Building)) {
            names.retain(|part| !part.is_named_room());
        }
        let name_follows = after.iter().find(|it| names.is_empty() && it.has(WordKind::Building));
        names.extend(name_follows);
        let address = rest.first().map(|first| match name_follows {
            Some(_) => first.text,
            None => &place[first.text.as_ptr().addr() - place.as_ptr().addr()..],
        });
        let towns =
            names.iter().skip(1).copied().chain(after).filter(|it| !it.has(WordKind::Building));
        let town = towns.flat_map(PlacePart::list).find(|word| word.kind == WordKind::Rare);
        Self {
            is_room: names.is_empty() && address.is_none(),
            name: name(&names),
            address: address.map(|address| address.trim_end_matches([')', '）', ' ']).to_owned()),
            street,
            address_key: street.map(|it| (it.number ^ it.street.rotate_left(1)).cast_signed()),
            town: town.map(|word| word.hash.cast_signed()),
        }
    }
}

/// The parts of a place, also cut where an address follows a name with no comma, and at spaces in
/// scripts that put none between words.
fn pieces(place: &str) -> impl Iterator<Item = &str> {
    let spaced = parts(place).flat_map(|part| {
        let has_own_spaces = !part.contains(is_unspaced);
        part.split(move |c: char| c.is_whitespace() && !has_own_spaces)
    });
    spaced.flat_map(|part| {
        let number = part.match_indices(' ').find(|(at, _)| {
            part[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                && find_address(&Words::of(&plain(&part[*at..])), 0, "", false).is_some()
        });
        let (name, address) = part.split_at(number.map_or(0, |(at, _)| at));
        [name, address].map(|piece| piece.trim_matches([' ', '-']))
    })
}

/// The first part, with any later one that says which branch it is.
fn name(parts: &[&PlacePart]) -> Option<(String, i64)> {
    let (first, later) = parts.split_first()?;
    let is_same_kind = |word: &Word| word.kind == WordKind::Building && first.words.has(word);
    let is_branch =
        |part: &&&PlacePart| part.list().iter().any(is_same_kind) && part.list().len() > 1;
    let (mut texts, mut key) = (Vec::new(), StableHasher(0));
    for part in [first].into_iter().chain(later.iter().filter(is_branch)) {
        texts.push(part.text);
        let words = part.without_room().iter().filter(|word| word.kind != WordKind::Nowhere);
        key.write(words.map(|word| part.words.text(word)).collect::<String>().as_bytes());
    }
    Some((texts.join(", "), key.finish().cast_signed()))
}

impl<'a> PlacePart<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, words: Words::of(&plain(text)) }
    }

    fn list(&self) -> &[Word] {
        &self.words.list
    }

    fn has(&self, kind: WordKind) -> bool {
        self.list().iter().any(|word| word.kind == kind)
    }

    /// "Room 2", "Main Stage" or "Studio B", which any venue may have.
    fn is_bare_room(&self) -> bool {
        let is_vague =
            |it: &Word| matches!(it.kind, WordKind::Room | WordKind::Label | WordKind::Contrast(_));
        match self.list() {
            [first, rest @ ..] if LEXICON.inner.contains(&first.hash) => {
                rest.iter().all(|word| matches!(word.kind, WordKind::Label | WordKind::Room))
            }
            words => words.iter().all(is_vague),
        }
    }

    /// "Larch Room", or "Meeting Room 2".
    fn is_named_room(&self) -> bool {
        let last = self.list().iter().rfind(|word| word.kind != WordKind::Label);
        !self.has(WordKind::Building) && last.is_some_and(|word| word.kind == WordKind::Room)
    }

    /// "Mill Park" of "Mill Park Main Stage".
    fn without_room(&self) -> &[Word] {
        let building = self.list().iter().rposition(|word| word.kind == WordKind::Building);
        let (name, rest) = self.list().split_at(building.map_or(0, |at| at + 1));
        let has_room = name.len() > 1
            && rest.iter().any(|word| matches!(word.kind, WordKind::Room | WordKind::Label));
        if has_room { name } else { self.list() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_cut_into_name_and_address() {
        for (place, name, address) in [
            ("Quay Hall, 3 Dock Road, Eastport", "Quay Hall", "3 Dock Road, Eastport"),
            ("Studio 2, Quay Hall (3 Dock Road)", "Quay Hall", "3 Dock Road"),
            ("Quay Hall 3 Dock Road", "Quay Hall", "3 Dock Road"),
            ("Quay Hall - Larch Room", "Quay Hall", ""),
            ("(Upstairs) The Anchor, Mill Lane", "The Anchor", "Mill Lane"),
            ("3 Dock Rd, Eastport", "", "3 Dock Rd, Eastport"),
            ("6th Street Playhouse, 52 Mill Lane", "6th Street Playhouse", "52 Mill Lane"),
            ("County Library - Millbrook Branch", "County Library, Millbrook Branch", ""),
            ("青葉市民ホール　大ホール（港町1-2-3）", "青葉市民ホール", "港町1-2-3"),
            ("港区海岸1-2-3 青葉会館", "青葉会館", "港区海岸1-2-3"),
            ("Larch Room at Quay Hall", "Quay Hall", ""),
            ("Main Hall", "", ""),
            ("Online via Zoom", "", ""),
        ] {
            let parts = PlaceParts::of(place);
            let found = [parts.name.map(|(name, _)| name), parts.address];
            assert_eq!(found.map(Option::unwrap_or_default), [name, address], "{place}");
        }
    }
}
