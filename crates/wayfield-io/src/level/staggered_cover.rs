//! The hexagons or diamonds that a polygon covers.
//!
//! It covers those whose centres are in it, and those that its outline clearly enters. Where the
//! outline only follows a border, and no cell there is covered, it covers one, so no wall leaks.

use super::cover::{Span, TOLERANCE, edges, interior};
use super::stagger::Stagger;
use rustc_hash::FxHashSet;
use wayfield::{Cell, Point, Rect};

pub(super) fn spans(polygon: &[Point], bounds: Rect, stagger: Stagger) -> Vec<Span> {
    let mut covered: FxHashSet<_> =
        with_centres_inside(polygon, bounds.grown(2), stagger).collect();
    let (dx, dy) = (TOLERANCE * stagger.size().x, TOLERANCE * stagger.size().y);
    let cells_near = |at: Point| {
        [(0.0, 0.0), (dx, 0.0), (-dx, 0.0), (0.0, dy), (0.0, -dy)]
            .map(|(dx, dy)| stagger.cell_at(Point::new(at.x + dx, at.y + dy)))
    };
    let outline = || edges(polygon).flat_map(|(a, b)| samples(a, b, stagger)).map(cells_near);
    covered.extend(outline().filter(|near| *near == [near[0]; 5]).map(|near| near[0]));
    for near in outline() {
        if !near.iter().any(|cell| covered.contains(cell)) {
            covered.insert(near[0]);
        }
    }
    covered.retain(|&cell| bounds.contains(cell));
    covered.into_iter().map(|Cell { x, y }| Span { row: y, first: x, last: x }).collect()
}

fn with_centres_inside(
    polygon: &[Point],
    area: Rect,
    stagger: Stagger,
) -> impl Iterator<Item = Cell> {
    let in_lines: Vec<_> = polygon.iter().map(|&point| stagger.to_lines(point)).collect();
    let (first, last) = (stagger.transposed(area.origin()), stagger.transposed(area.last()));
    interior(&in_lines, first.y, last.y).into_iter().flat_map(move |(line, enters, leaves)| {
        let centre = stagger.shift(line) + 0.5;
        let from = ((enters - centre).ceil() as i32).max(first.x);
        let to = ((leaves - centre).floor() as i32).min(last.x);
        (from..=to).map(move |along| stagger.transposed(Cell::new(along, line)))
    })
}

/// Enough points on an edge that two lie within the tolerance of any place on it.
pub(super) fn sample_count(a: Point, b: Point, stagger: Stagger) -> f64 {
    let cells = (a.x - b.x).abs() / stagger.size().x + (a.y - b.y).abs() / stagger.size().y;
    (2.0 * cells / TOLERANCE).ceil()
}

fn samples(a: Point, b: Point, stagger: Stagger) -> impl Iterator<Item = Point> {
    let count = sample_count(a, b, stagger);
    let shares = (0..count as u64).map(move |step| step as f64 / count);
    shares.map(move |share| Point::new(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share))
}
