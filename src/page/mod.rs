//! Bytes to a hedge.
