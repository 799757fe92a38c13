//! Reads events for people: the one query layer under the command, the exports and the web pages.

mod event;
pub mod index;
mod position;
mod search;
pub mod summary;

pub use self::{
    event::{Event, Source, event},
    position::Position,
    search::Search,
};
