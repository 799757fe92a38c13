//! Date and time expressions.
//!
//! A text becomes `tokens`, by the `words` of the languages in its `dialect`. The `grammar` reads
//! them as atoms (one date, time or duration each) and groups those into mentions. To `resolve` a
//! list, each entry's atoms are combined into a `plan` for each occurrence, and the list as a
//! whole supplies the `months` and `years` that are left out. A `recurrence` has a grammar of its own.

mod address;
mod atom;
mod detection;
mod dialect;
mod evenings;
mod grammar;
mod hours;
mod languages;
mod letters;
mod memo;
mod mention;
mod midnight;
mod moment;
mod months;
mod parts;
mod plan;
mod recurrence;
mod resolve;
mod respelling;
mod shorthand;
mod sieve;
mod tokens;
mod unresolved;
mod words;
mod years;
mod zone;

pub use address::year_and_month;
pub use dialect::Dialect;
pub use languages::{language_codes, reads_language};
pub use memo::DateMemo;
pub use mention::Mention;
pub use moment::Moment;
pub use parts::Part;
pub use recurrence::{Recurrence, read_recurrences, rule};
pub use resolve::{Clues, Occurrence, RecordDate, read, read_months, resolve};
pub use respelling::{is_in_respellings, normalise, number_in_words, respellings};
pub use shorthand::{OpeningDays, lone_month, opening_days, unit_named};
