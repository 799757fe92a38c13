//! A venue, and the sites that belong to one.

use serde::Serialize;

use crate::event::Coordinates;

/// How many of a site's latest events show whether it is a venue's own.
pub const EVENTS_SAMPLED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Venue {
    pub name: String,
    pub address: Option<String>,
    #[serde(flatten)]
    pub coordinates: Option<Coordinates>,
}

impl Venue {
    /// Until a site names it, a venue is called by its street.
    pub fn has_name(&self) -> bool {
        !self.address.as_ref().is_some_and(|address| address.starts_with(&self.name))
    }

    /// Takes what it lacks from another mention, and returns whether there was anything.
    pub fn fill_from(&mut self, other: &Self) -> bool {
        let before = self.clone();
        if !self.has_name() && other.has_name() {
            self.name.clone_from(&other.name);
        }
        self.address = self.address.take().or_else(|| other.address.clone());
        self.coordinates = self.coordinates.or(other.coordinates);
        *self != before
    }
}

/// The venue whose own site this is, given the venue that each of its events is stated to be at.
/// Most of them must be there, since a venue's site may name a place only when it is elsewhere.
pub fn own_venue(stated: &[Option<i64>]) -> Option<i64> {
    let named = || stated.iter().flatten();
    let count = |venue: i64| named().filter(|&&other| other == venue).count();
    let venue = named().copied().max_by_key(|&venue| count(venue))?;
    let there = count(venue);
    (there >= 2 && 2 * there >= stated.len() && 5 * there >= 4 * named().count()).then_some(venue)
}
