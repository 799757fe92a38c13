//! Finds the cells that a page's horizontal and vertical lines enclose.

use hayro_interpret::kurbo::Rect;

/// Lines that are this close touch, or are one line.
const NEAR: f64 = 3.0;

/// A horizontal or vertical line: its place on one axis, and its ends on the other.
#[derive(Clone, Copy)]
struct GridRule {
    at: f64,
    from: f64,
    to: f64,
}

impl GridRule {
    fn reaches(&self, place: f64) -> bool {
        (self.from - NEAR..=self.to + NEAR).contains(&place)
    }
}

/// Lines that are connected to each other.
#[derive(Default)]
struct RuledGrid {
    across: Vec<GridRule>,
    down: Vec<GridRule>,
}

/// The cells of each grid, small grids first, since one may stand in a cell of another.
pub(super) fn grids(rules: &[Rect], shades: &[Rect]) -> Vec<Vec<Rect>> {
    let thin = |width: f64| width <= NEAR;
    let across = rules.iter().filter(|it| thin(it.height()));
    let down = rules.iter().filter(|it| thin(it.width()));
    let mut across =
        joined(across.map(|it| GridRule { at: it.center().y, from: it.x0, to: it.x1 }));
    let mut down = joined(down.map(|it| GridRule { at: it.center().x, from: it.y0, to: it.y1 }));
    let edges = |it: &Rect| [it.y0, it.y1].map(|at| GridRule { at, from: it.x0, to: it.x1 });
    let shade_edges = joined(shades.iter().flat_map(edges));

    let mut grids = Vec::new();
    while let Some(first) = across.pop() {
        let mut grid = RuledGrid { across: vec![first], down: Vec::new() };
        let (mut seen_across, mut seen_down) = (0, 0);
        while seen_across < grid.across.len() {
            grid.down.extend(take_crossing(&mut down, &grid.across[seen_across..]));
            seen_across = grid.across.len();
            grid.across.extend(take_crossing(&mut across, &grid.down[seen_down..]));
            seen_down = grid.down.len();
        }
        if !grid.down.is_empty() {
            grid.add_shaded_rows(&shade_edges);
            grids.push(grid.cells());
        }
    }
    let size = |cells: &[Rect]| cells.iter().map(Rect::area).sum::<f64>();
    grids.sort_by(|a, b| size(a).total_cmp(&size(b)));
    grids
}

fn extent(rules: &[GridRule]) -> (f64, f64) {
    rules.iter().fold((f64::MAX, f64::MIN), |(from, to), it| (from.min(it.from), to.max(it.to)))
}

fn take_crossing(rules: &mut Vec<GridRule>, others: &[GridRule]) -> Vec<GridRule> {
    let crosses =
        |rule: &mut GridRule| others.iter().any(|it| it.reaches(rule.at) && rule.reaches(it.at));
    rules.extract_if(.., crosses).collect()
}

/// Joins the dashes and pieces that a line is drawn in.
fn joined(rules: impl Iterator<Item = GridRule>) -> Vec<GridRule> {
    let mut rules: Vec<_> = rules.collect();
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut whole = Vec::new();
    let mut rest = &mut rules[..];
    while let Some(first) = rest.first().map(|rule| rule.at) {
        let level;
        (level, rest) = rest.split_at_mut(rest.partition_point(|it| it.at <= first + 1.0).max(1));
        level.sort_by(|a, b| a.from.total_cmp(&b.from));
        let mut level = level.to_vec();
        level.dedup_by(|next, last| {
            let touches = next.from <= last.to + NEAR;
            if touches {
                last.to = last.to.max(next.to);
            }
            touches
        });
        whole.extend(level.into_iter().filter(|rule| rule.to - rule.from > 2.0 * NEAR));
    }
    whole
}

/// The places at which a grid is divided along one axis, each with the lines that lie there.
struct Edges(Vec<(f64, Vec<GridRule>)>);

impl Edges {
    /// The ends of the `others` count too, for a table that is open at its sides.
    fn new(rules: &[GridRule], others: &[GridRule]) -> Self {
        let (first, last) = extent(others);
        let mut edges: Vec<_> = rules.iter().map(|rule| (rule.at, vec![*rule])).collect();
        edges.extend([(first, Vec::new()), (last, Vec::new())]);
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        edges.dedup_by(|next, last| {
            let is_same = next.0 - last.0 <= NEAR;
            if is_same {
                last.1.append(&mut next.1);
            }
            is_same
        });
        Self(edges)
    }

    fn at(&self, edge: usize) -> f64 {
        self.0[edge].0
    }

    /// Whether a line lies on an edge all along one step of the other axis.
    fn is_drawn(&self, edge: usize, other: &Self, step: usize) -> bool {
        let spans = |rule: &GridRule| {
            rule.reaches(other.at(step) + 1.0) && rule.reaches(other.at(step + 1))
        };
        self.0[edge].1.iter().any(spans)
    }
}

impl RuledGrid {
    /// A shaded row needs no line around it. Narrower shading may be that of one line of text.
    fn add_shaded_rows(&mut self, edges: &[GridRule]) {
        let ((left, right), (top, bottom)) = (extent(&self.across), extent(&self.down));
        let divides = |edge: &&GridRule| {
            (edge.from - left).abs().max((edge.to - right).abs()) <= NEAR
                && (top..bottom).contains(&edge.at)
        };
        self.across.extend(edges.iter().filter(divides));
    }

    /// Each cell grows rightwards and then downwards until it meets a line.
    fn cells(&self) -> Vec<Rect> {
        let (xs, ys) = (Edges::new(&self.down, &self.across), Edges::new(&self.across, &self.down));
        let (width, height) = (xs.0.len() - 1, ys.0.len() - 1);
        let mut taken_until = vec![0; width];
        let mut cells = Vec::new();
        for (top, left) in (0..height).flat_map(|top| (0..width).map(move |left| (top, left))) {
            if taken_until[left] > top {
                continue;
            }
            let stops = |x: &usize| taken_until[*x] > top || xs.is_drawn(*x, &ys, top);
            let right = (left + 1..width).find(stops).unwrap_or(width);
            let stops = |y: &usize| {
                (left..right)
                    .any(|x| ys.is_drawn(*y, &xs, x) || x > left && xs.is_drawn(x, &ys, *y))
            };
            let bottom = (top + 1..height).find(stops).unwrap_or(height);
            taken_until[left..right].fill(bottom);
            cells.push(Rect::new(xs.at(left), ys.at(top), xs.at(right), ys.at(bottom)));
        }
        cells
    }
}
