//! Which venue an event is at, from the places that its sightings give.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Account, CROWD, Venue, Venues,
    hashing::StableHasher,
    place::{Likeness, Place},
    place_parts::PlaceParts,
};
use crate::event::Record;

/// Sources' coordinates for one building differ by up to this much: its gate, car park or postcode.
const SAME_PLACE_KM: f64 = 1.0;

/// All that is said of where an event is.
pub struct Whereabouts<'a> {
    /// The merged record, whose place the operator may have corrected.
    pub record: &'a Record,
    /// The accounts whose places count too.
    pub accounts: &'a [&'a Account],
}

/// What an event's places say of its venue.
pub enum VenueSaid {
    /// No place, or only a room.
    Nothing,
    /// Online, or to be announced.
    NoVenue,
    Venue(Box<VenueMention>),
}

/// A venue as one event names it.
#[derive(Debug)]
pub struct VenueMention {
    pub venue: Venue,
    /// Its place among the user's venues.
    pub listed: Option<usize>,
    /// Hashes that other spellings of the name, and of the address, have too.
    pub name_key: Option<i64>,
    pub address_key: Option<i64>,
    /// A hash of the town. For a council that meets at "City Hall", its site stands for the town.
    pub town: Option<i64>,
    /// The town to prefer, for other events at "City Hall".
    pub likely_town: Option<i64>,
}

impl Whereabouts<'_> {
    /// The merged place first.
    fn places(&self) -> impl Iterator<Item = &str> {
        let others = self.accounts.iter().take(CROWD).map(|it| &it.sighting.record.place);
        let others = others.filter(|place| **place != self.record.place);
        [&self.record.place].into_iter().chain(others).filter_map(Option::as_deref)
    }

    fn listed(&self) -> Option<usize> {
        let listed = self.accounts.iter().filter(|account| account.place.venue.is_some());
        listed.max_by_key(|it| it.sighting.record.place == self.record.place)?.place.venue
    }

    /// One of the accounts, if all their places are like "City Hall" and name no town.
    fn in_every_town(&self) -> Option<&Account> {
        let mut placed = self.accounts.iter().filter(|account| !account.place.is_missing());
        let is_anywhere = placed.clone().all(|account| account.place.is_in_every_town());
        placed.next().copied().filter(|_| is_anywhere)
    }

    /// A hash of all that [`Self::read`] depends on, or None if it would find nothing said.
    pub fn spelling(&self) -> Option<i64> {
        let (mut hasher, Record { place, address, coordinates, .. }) =
            (StableHasher(0), self.record);
        let listed = self.listed();
        self.places().for_each(|place| hasher.write(place.as_bytes()));
        let site = self.in_every_town().map(|it| (it.sites.first(), it.could_be_anywhere()));
        if listed.is_some() || site.is_some() || address.is_some() || coordinates.is_some() {
            (listed, site, address, coordinates).hash(&mut hasher);
        }
        (place.is_some() || address.is_some() || listed.is_some())
            .then(|| hasher.finish().cast_signed())
    }

    pub fn read(&self, venues: &Venues) -> VenueSaid {
        let Record { place, address, coordinates, .. } = self.record;
        let listed = self.listed().or_else(|| Place::read(place.as_deref()?, venues).venue);
        let all: Vec<_> = self.places().map(PlaceParts::of).collect();
        let stated = address.as_deref().map(PlaceParts::of_address);
        let named = all.iter().find(|parts| parts.name.is_some());
        let addressed = stated.iter().chain(&all).find(|parts| parts.address.is_some());
        let Some(mut mention) = VenueMention::of(named, addressed)
            .or_else(|| VenueMention::named(&venues.listed.get(listed?)?.0.name))
        else {
            return if all.iter().all(|parts| parts.is_room) {
                VenueSaid::Nothing
            } else {
                VenueSaid::NoVenue
            };
        };
        (mention.listed, mention.venue.coordinates) = (listed, *coordinates);
        if let Some(account) = self.in_every_town() {
            mention.likely_town = account.sites.first().copied();
            mention.town = mention.likely_town.filter(|_| account.could_be_anywhere());
        }
        VenueSaid::Venue(Box::new(mention))
    }
}

impl VenueMention {
    fn of(named: Option<&PlaceParts>, addressed: Option<&PlaceParts>) -> Option<Self> {
        let address = addressed.and_then(|parts| parts.address.clone());
        let name = named.and_then(|parts| parts.name.as_ref());
        let street = || Some(address.as_deref()?.split([',', '、']).next()?.to_owned());
        let town = addressed.and_then(|it| it.town).or(named.and_then(|it| it.town));
        Some(Self {
            name_key: name.map(|(_, key)| *key),
            address_key: addressed.and_then(|parts| parts.address_key),
            venue: Venue {
                name: name.map(|(name, _)| name.clone()).or_else(street)?,
                address,
                coordinates: None,
            },
            listed: None,
            town,
            likely_town: town,
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        let parts = PlaceParts::of(name);
        Self::of(Some(&parts), Some(&parts))
    }

    /// The key of one of the user's venues.
    pub fn listed_key(name: &str) -> i64 {
        xxh3_64(format!("listed {name}").as_bytes()).cast_signed()
    }

    /// Whether this is a venue of the same name, or at the same address, and not a namesake.
    pub fn is_at(&self, known: &Venue, town: Option<i64>, has_same_name: bool) -> bool {
        let is_near = self.venue.coordinates.zip(known.coordinates);
        let is_near = is_near.map(|(this, that)| this.km_to(that) <= SAME_PLACE_KM);
        let is_in_town = self.town.zip(town).is_none_or(|(this, that)| this == that);
        let read = |venue: &Venue| Place::read(&venue.name, &Venues::default());
        if !has_same_name {
            let is_alike = || {
                matches!(read(&self.venue).likeness(&read(known)), Likeness::Same | Likeness::Alike)
            };
            return is_near.unwrap_or(is_in_town)
                && (!self.venue.has_name() || !known.has_name() || is_alike());
        }
        let street = |venue: &Venue| PlaceParts::of_address(venue.address.as_deref()?).street;
        match street(&self.venue).zip(street(known)) {
            // Many towns have their hall on a Main Street.
            Some(_) if !is_in_town && read(known).is_in_every_town() => is_near == Some(true),
            Some((this, that)) => this.is_beside(that) || is_near == Some(true),
            None => is_near.unwrap_or(is_in_town),
        }
    }
}
