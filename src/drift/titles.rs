//! How alike two titles are.

/// From 0 to 1, for folded texts. One inside the other is the usual edit: a support act or
/// "sold out" was added.
pub(super) fn similarity(a: &str, b: &str) -> f32 {
    if a == b {
        return 1.0;
    }
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let contained = if short.len() >= 4 && long.contains(short) { 0.8 } else { 0.0 };
    (strsim::sorensen_dice(a, b) as f32).max(contained)
}

pub(super) fn are_alike(a: &str, b: &str) -> bool {
    similarity(a, b) >= 0.5
}
