//! Finds the headings of a document that marks them only by how they look.

use super::{
    blocks::Block,
    text::{TextLine, usual_size},
};

/// How much larger than the body text a heading is.
const LARGER: f64 = 1.15;
const LONGEST: usize = 100;
/// More lines than this in one style are a list or a paragraph, however large.
const MOST_LINES: usize = 3;

pub(super) fn promote(blocks: Vec<Block>) -> Vec<Block> {
    let body = usual_size(blocks.iter().flat_map(Block::lines));
    let is_heading = |lines: &[TextLine]| {
        lines.len() <= MOST_LINES
            && lines[0].size() > LARGER * body
            && lines.iter().all(|line| line.text().chars().count() <= LONGEST)
    };
    let mut sizes: Vec<_> = (blocks.iter())
        .filter_map(|block| match block {
            Block::Paragraph(lines) => Some(lines.chunk_by(same_size)),
            _ => None,
        })
        .flatten()
        .filter(|lines| is_heading(lines))
        .map(|lines| lines[0].size())
        .collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup();
    let level = |line: &TextLine| 1 + sizes.partition_point(|&size| size > line.size()).min(3);

    let mut promoted = Vec::new();
    for block in blocks {
        let Block::Paragraph(lines) = block else {
            promoted.push(block);
            continue;
        };
        let mut plain = Vec::new();
        for run in lines.chunk_by(same_size) {
            if is_heading(run) {
                promoted.extend(paragraph(std::mem::take(&mut plain)));
                promoted.extend(run.iter().map(|line| Block::Heading(level(line), line.clone())));
            } else {
                plain.extend_from_slice(run);
            }
        }
        promoted.extend(paragraph(plain));
    }
    promoted
}

fn same_size(a: &TextLine, b: &TextLine) -> bool {
    a.size() == b.size()
}

fn paragraph(lines: Vec<TextLine>) -> Option<Block> {
    (!lines.is_empty()).then_some(Block::Paragraph(lines))
}
