//! Site and daemon files.
