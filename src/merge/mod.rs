//! Sightings to events.
//!
//! Sightings that say the same are one [`Account`]. Accounts that share a [`Key`] are compared,
//! by adding up evidence. Those that match form one of the [`groups`], which is cut into events so that
//! none holds a contradiction. Each event's row is then [`compose`]d from its accounts, and given
//! its [`Tags`] and its [`Venue`]. After a change, only its [`Reach`] is merged again.

mod account;
mod aliases;
mod clocks;
mod compare;
mod compose;
mod evidence;
mod group;
mod identity;
mod key;
mod lexicon;
mod options;
mod place;
mod place_parts;
mod reach;
mod reader;
mod review;
mod sets;
mod tags;
mod timing;
mod venue;
mod words;

pub use account::{Account, Decisions, Sighting};
pub use aliases::Venues;
pub use clocks::Vote;
pub use compose::compose;
pub use group::{Candidate, groups};
pub use identity::{Holder, Ids, assign_ids};
pub use key::{CROWD, Key};
pub use options::{Options, Tagging};
pub use reach::{ALONE, Reach, Stored};
pub use reader::Reader;
pub use review::{Explanation, doubts, explain};
pub use tags::Tags;
pub use venue::{EVENTS_SAMPLED, Mention, Said, Venue, Whereabouts, own_venue};
