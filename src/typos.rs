//! "Did you mean", for keys, zones and the words of rules.

/// The candidate that a mistyped word most likely means.
pub fn closest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&word, &candidate);
        // "Tokyo" for "Asia/Tokyo", or "zone" for "timezone".
        let is_part = word.len() > 3 && candidate.contains(&word);
        if is_part { 0.7 + spelling * 0.3 } else { spelling }
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate.as_ref()), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
