//! Schedule, reload and signals.
