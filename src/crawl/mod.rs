//! One site through the pipeline: fetch everything, decide, then write in one transaction.
//!
//! Every stage is given the [`context`], which none of them changes. `pipeline` runs them in order:
//!
//! | Stage | Does | Gives |
//! |---|---|---|
//! | `walk` | Fetches the listing pages, and has `read` read those that changed | `Walk` |
//! | `details` | Completes the records from their own pages | The records, and a `Followed` |
//! | `decide` | Pairs the records with the stored sightings, and vets the result | `CrawlDecision` |
//! | `lost_listing` | Looks for a listing that has gone | `ListingSearch` |
//! | `remember` | Works out the site's new state | `Writes`, which `commit` carries out |
//!
//! Most crawls find every page as it was, and go from the first stage straight to the last.

mod clock;
mod commit;
mod context;
mod cores;
mod crawler;
mod decide;
mod details;
mod held;
mod leads;
mod learning;
mod lost_listing;
mod lost_pages;
mod outcome;
mod pipeline;
mod read;
mod recent;
mod remember;
mod renamed;
mod running;
mod standing;
mod stop;
mod troubles;
mod unchanged;
mod versions;
mod visit;
mod walk;
mod webhook;

pub use self::{
    clock::Clock,
    crawler::Crawler,
    outcome::Outcome,
    recent::{Recent, RecentPage},
    running::{Crawls, Progress},
    stop::key_of,
    webhook::message_body,
};
