//! Tests of the real binary.

mod adding;
mod crawling;
mod daemon;
mod dates;
mod documents;
mod faults;
mod feeds;
mod fetching;
mod links;
mod listings;
mod merging;
mod paging;
mod patterns;
mod publishing;
mod rendering;
mod reviewing;
mod rules;
mod settings;
mod simulation;
mod support;
mod tutorial;
mod upgrading;
