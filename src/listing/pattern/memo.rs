//! The marks of a page's records, kept for its next version, so that a record that has not changed
//! is not matched, cut into pieces or scored again.
//!
//! A record's marks depend on its list's pattern, on its own markup and on its setting: the lines
//! beside it, its labels, the elements around it and the headings over it. Its key is a hash of
//! all that, so the marks that are found under the key are those that reading would give.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    hedge::Node,
    listing::{
        cut::Extent,
        fields::Mark,
        model,
        survey::{Span, Survey},
    },
    when::DateMemo,
};

/// No feature looks further up than this from a text, unless its holders are small.
const NEAREST_HOLDERS: usize = 8;

/// What the reading of a page leaves for its next version.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memo {
    pub dates: DateMemo,
    pub marks: MarkMemo,
}

/// By each record's key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MarkMemo(FxHashMap<u64, KeptMarks>);

/// A record's fit, and each of its marks: in which of its regions, how far in, and how long.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct KeptMarks(f32, Vec<(Mark, usize, usize, usize)>);

/// A record, as it is known wherever on the page it moves.
pub(in crate::listing) struct Identity {
    key: u64,
    /// The stretches that its marks can lie in: its own lines, then those that it shares.
    regions: Vec<Span>,
}

impl Identity {
    pub fn of<'a>(survey: &Survey<'a>, extent: &Extent<'a>, list: u64) -> Self {
        let mut hasher = Gathered(Vec::with_capacity(2048));
        (env!("CARGO_PKG_VERSION"), model::fingerprint(), list).hash(&mut hasher);
        let headings = extent.headings(survey).map(|(span, _)| span);
        let spans = [&extent.span].into_iter().chain(&extent.shared).cloned().chain(headings);
        let mut regions = Vec::new();
        for span in spans {
            let region = survey.whole_lines(&span);
            let from_start = |span: &Span| span.start - region.start..span.end - region.start;
            from_start(&span).hash(&mut hasher);
            let anchor = &extent.anchor.span;
            region.contains(&anchor.start).then(|| from_start(anchor)).hash(&mut hasher);
            hash_region(survey, &region, regions.len() <= extent.shared.len(), &mut hasher);
            regions.push(region);
        }
        extent.anchor.days.hash(&mut hasher);
        extent.elements(survey).for_each(|node| hash_element(node, &mut hasher));
        Self { key: hasher.finish(), regions }
    }
}

fn hash_region(survey: &Survey, region: &Span, is_own: bool, hasher: &mut impl Hasher) {
    let lines = survey.lines_in(region);
    // A label may be on the line above, and an address on the line below.
    let beside = lines.start.saturating_sub(1)..survey.lines.len().min(lines.end + 1);
    for line in if is_own { beside } else { lines.clone() } {
        survey.line_text(line).hash(hasher);
    }
    for line in lines {
        survey.outer_label(line).map(|label| survey.slice(&label)).hash(hasher);
    }
    for mention in survey.mentions_in(region) {
        (mention.span.start.saturating_sub(region.start), mention.span.len()).hash(hasher);
    }
    for node in survey.nodes_of(region).map(|id| survey.hedge.node(id)) {
        (node.span().start.saturating_sub(region.start), node.subtree().len()).hash(hasher);
        node.name().hash(hasher);
    }
    // An element that holds much more than the region is only part of the page around it.
    let much_more = 2 * region.len() + 400;
    let (first, mut nearest) = (survey.node_at(region.start), 0..NEAREST_HOLDERS);
    survey.path(first).hash(hasher);
    for holder in
        first.lineage().take_while(|it| nearest.next().is_some() || it.text().len() < much_more)
    {
        hash_element(holder, hasher);
        holder.text().len().min(much_more).hash(hasher);
    }
}

fn hash_element(node: Node, hasher: &mut impl Hasher) {
    node.name().hash(hasher);
    node.attributes().for_each(|attribute| attribute.hash(hasher));
}

/// Collects many small values, which are quicker to hash in one go.
struct Gathered(Vec<u8>);

impl Hasher for Gathered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl Memo {
    /// A memo that cannot be read is as good as none, since it only saves work.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// None if the page had no record.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        (!self.marks.0.is_empty()).then(|| postcard::to_stdvec(self).ok())?
    }
}

impl MarkMemo {
    /// The fit and the marks of a record that has been read before.
    pub(in crate::listing) fn recall(&self, record: &Identity) -> Option<(f32, Vec<(Mark, Span)>)> {
        let KeptMarks(fit, marks) = self.0.get(&record.key)?;
        let placed = marks.iter().map(|&(mark, region, offset, length)| {
            let region = record.regions.get(region)?;
            let start = region.start.checked_add(offset)?;
            let end = start.checked_add(length).filter(|end| *end <= region.end)?;
            Some((mark, start..end))
        });
        Some((*fit, placed.collect::<Option<_>>()?))
    }

    pub(in crate::listing) fn keep(&mut self, record: &Identity, fit: f32, marks: &[(Mark, Span)]) {
        let relative = marks.iter().map(|(mark, span)| {
            let holds = |region: &Span| region.start <= span.start && span.end <= region.end;
            let region = record.regions.iter().position(holds)?;
            Some((*mark, region, span.start - record.regions[region].start, span.len()))
        });
        self.0.extend(
            relative.collect::<Option<_>>().map(|marks| (record.key, KeptMarks(fit, marks))),
        );
    }
}
