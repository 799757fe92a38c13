//! Reads for people: events, their sources and history.
