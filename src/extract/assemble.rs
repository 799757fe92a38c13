//! Terms to rows (Miyake et al., section 3.4).
