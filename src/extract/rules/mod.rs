//! The rule language (Miyake et al.), and CSS selectors.
