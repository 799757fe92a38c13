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
const DEEPEST: usize = 4;

pub(super) fn promote(blocks: Vec<Block>) -> Vec<Block> {
    let body = usual_size(blocks.iter().flat_map(Block::lines));
    let is_large = |lines: &[TextLine]| is_short(lines) && lines[0].size() > LARGER * body;
    let paragraphs = blocks.iter().filter_map(|block| match block {
        Block::Paragraph(lines) => Some(lines),
        _ => None,
    });
    let runs = paragraphs.flat_map(|lines| lines.chunk_by(|a, b| a.size() == b.size()));
    let mut sizes: Vec<_> = runs.filter(|run| is_large(run)).map(|run| run[0].size()).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup();
    let level =
        |line: &TextLine| DEEPEST.min(1 + sizes.partition_point(|&size| size > line.size()));

    let mut promoted = Vec::new();
    for block in blocks {
        let Block::Paragraph(lines) = block else {
            promoted.push(block);
            continue;
        };
        let mut plain = Vec::new();
        for run in lines.chunk_by(|a, b| a.size() == b.size()) {
            if is_large(run) {
                promoted.extend(paragraph(std::mem::take(&mut plain)));
                promoted.extend(run.iter().map(|line| Block::Heading(level(line), line.clone())));
            } else {
                plain.extend_from_slice(run);
            }
        }
        promoted.extend(paragraph(plain));
    }
    with_bold_headings(promoted)
}

/// A document that is all in one size heads its tables with bold lines, and the first is its title.
fn with_bold_headings(blocks: Vec<Block>) -> Vec<Block> {
    if blocks.iter().any(|block| matches!(block, Block::Heading(..))) {
        return blocks;
    }
    let is_bold = |line: &&TextLine| line.spans.iter().all(|span| span.style.bold);
    let mut headed = Vec::new();
    for (at, block) in blocks.iter().enumerate() {
        let leads_table = matches!(blocks.get(at + 1), Some(Block::Table(_)));
        match block {
            Block::Paragraph(lines) if at == 0 || leads_table => {
                let (bold, rest) = lines.split_at(lines.iter().take_while(is_bold).count());
                if is_short(bold) {
                    let level = if at == 0 { 1 } else { 2 };
                    headed.extend(bold.iter().map(|line| Block::Heading(level, line.clone())));
                    headed.extend(paragraph(rest.to_vec()));
                } else {
                    headed.push(block.clone());
                }
            }
            _ => headed.push(block.clone()),
        }
    }
    headed
}

fn is_short(lines: &[TextLine]) -> bool {
    lines.len() <= MOST_LINES && lines.iter().all(|line| line.text().chars().count() <= LONGEST)
}

fn paragraph(lines: Vec<TextLine>) -> Option<Block> {
    (!lines.is_empty()).then_some(Block::Paragraph(lines))
}
