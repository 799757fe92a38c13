//! Queries, exports and web pages.
