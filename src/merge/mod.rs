//! Sightings to events.
//!
//! Sightings that say the same are one [`Account`]. Accounts that share a [`Key`] are compared,
//! by adding up [`Evidence`]. Those that match form a [`Group`], which is cut into events so that
//! none holds a contradiction. Each event's row is then [`compose`]d from its accounts.

mod account;
mod aliases;
mod compare;
mod compose;
mod evidence;
mod group;
mod identity;
mod lexicon;
mod options;
mod review;
mod timing;
mod venue;
mod words;

pub use account::{Account, CROWD, Decisions, Key, Sighting};
pub use aliases::Venues;
pub use compose::compose;
pub use evidence::Evidence;
pub use group::{Group, VOTES_FOR_CLOCK_ERROR, Vote, are_related, groups};
pub use identity::{Holder, Ids, assign_ids};
pub use options::Options;
pub use review::{Explanation, Finding, doubts, explain};
