//! Sources that give records directly.
