//! Sightings to events.
//!
//! 1. Sightings that say the same, word for word, are one [`Account`].
//! 2. Accounts that share a [`Key`] are compared, by adding up `evidence` from their titles, times
//!    and places (`compare`).
//! 3. Those that match, directly or through others, form one of the [`groups`].
//! 4. A group is divided into events, none of which holds a contradiction (`division`).
//! 5. Each event gets an id (`identity`), its fields ([`compose()`]), its [`Tags`] and its [`Venue`].
//!
//! After a change, only its [`Reach`] is merged again.

mod account;
mod aliases;
mod clocks;
mod compare;
mod compose;
mod division;
mod evidence;
mod explain;
mod group;
mod hashing;
mod identity;
mod key;
mod lexicon;
mod options;
mod place;
mod place_parts;
mod reach;
mod reader;
mod sets;
mod spelling;
mod tags;
mod timing;
mod titles;
mod venue;
mod whereabouts;
mod words;

pub use account::{Account, Decisions, Sighting};
pub use aliases::Venues;
pub use clocks::Vote;
pub use compose::compose;
pub use explain::{Explanation, doubts, explain};
pub use group::{KeyedAccount, groups};
pub use identity::{Holder, Ids, assign_ids};
pub use key::{CROWD, Key};
pub use options::{Options, Tagging};
pub use reach::{ALONE, AccountStore, Reach};
pub use reader::AccountReader;
pub use tags::Tags;
pub use venue::{EVENTS_SAMPLED, Venue, own_venue};
pub use whereabouts::{VenueMention, VenueSaid, Whereabouts};
