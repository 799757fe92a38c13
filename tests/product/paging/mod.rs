//! Sites of more than one page.

mod details;
mod links;

const NOW: &str = "2031-03-01";
