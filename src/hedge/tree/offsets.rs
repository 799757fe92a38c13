//! Finds what lies at an offset of a text, without searching the whole of it.

const BLOCK_BYTES: usize = 16;

/// For items in the order of their starts: how many start before each block of the text.
#[derive(Clone, Debug, Default)]
pub struct OffsetIndex(Vec<u32>);

impl OffsetIndex {
    pub fn of<T>(items: &[T], start: impl Fn(&T) -> usize) -> Self {
        let mut before = Vec::with_capacity(items.last().map_or(0, &start) / BLOCK_BYTES + 1);
        for (item, at) in items.iter().zip(0..) {
            before.resize(before.len().max(start(item) / BLOCK_BYTES + 1), at);
        }
        Self(before)
    }

    /// How many of the items that it was made from start before an offset.
    #[inline]
    pub fn count_before<T>(
        &self,
        items: &[T],
        start: impl Fn(&T) -> usize,
        offset: usize,
    ) -> usize {
        let before = |block: usize| self.0.get(block).map_or(items.len(), |&count| count as usize);
        let near = before(offset / BLOCK_BYTES)..before(offset / BLOCK_BYTES + 1);
        near.start + items[near].partition_point(|item| start(item) < offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_as_a_plain_search_does() {
        for starts in [&[][..], &[0], &[3, 3, 15, 16, 16, 17, 31, 90, 96]] {
            let index = OffsetIndex::of(starts, |start| *start);
            for offset in (0..130).chain([usize::MAX]) {
                let expected = starts.partition_point(|start| *start < offset);
                assert_eq!(index.count_before(starts, |start| *start, offset), expected);
            }
        }
    }
}
