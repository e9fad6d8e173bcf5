//! The square cells that a polygon covers.
//!
//! It covers every cell that it overlaps, once its corners are snapped to the borders that they
//! nearly lie on. Where snapping would flatten a thin wall, the polygon is taken as it was drawn.

use wayfield::{Point, Rect};

/// How far, in cells, a hand-drawn corner may miss a border.
pub(super) const TOLERANCE: f64 = 0.1;
/// How far an outline may reach into a cell without overlapping it. Editors round.
const ROUNDING: f64 = 1e-3;

/// Cells side by side in a row, both ends included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub row: i32,
    pub first: i32,
    pub last: i32,
}

/// They may reach one cell past `bounds`, so that a wall just off the map still counts as one.
pub(super) fn spans(polygon: &[Point], bounds: Rect) -> Vec<Span> {
    let snap = |value: f64, is_wanted: bool| {
        let is_near = (value - value.round()).abs() < TOLERANCE;
        if is_wanted && is_near { value.round() } else { value }
    };
    // A wall that is thin one way can still be snapped the other way.
    for (in_x, in_y) in [(true, true), (true, false), (false, true)] {
        let snapped: Vec<_> =
            polygon.iter().map(|at| Point::new(snap(at.x, in_x), snap(at.y, in_y))).collect();
        if snapped != polygon && area(&snapped) > area(polygon) * 2.0 / 3.0 {
            let spans = overlapped(&snapped, bounds.grown(1));
            if !leaks(&snapped, &spans, bounds) {
                return spans;
            }
        }
    }
    overlapped(polygon, bounds)
}

fn area(polygon: &[Point]) -> f64 {
    let from = polygon.first().copied().unwrap_or_default();
    let cross =
        |(a, b): (Point, Point)| (a.x - from.x) * (b.y - from.y) - (b.x - from.x) * (a.y - from.y);
    edges(polygon).map(cross).sum::<f64>().abs() / 2.0
}

/// Whether an edge runs along a border that has no covered cell on either side.
fn leaks(polygon: &[Point], spans: &[Span], bounds: Rect) -> bool {
    let is_open = |x: i32, y: i32| {
        let next = spans.partition_point(|span| (span.row, span.last) < (y, x));
        spans.get(next).is_none_or(|span| span.row != y || span.first > x)
    };
    let (first, last) = (bounds.origin(), bounds.last());
    let between = |a: f64, b: f64, low: i32, high: i32| {
        (a.min(b).floor() as i32).max(low)..(a.max(b).ceil() as i32).min(high + 1)
    };
    let is_border = |a: f64, b: f64, low: i32, high: i32| {
        a == b && a.fract() == 0.0 && (low..=high + 1).contains(&(a as i32))
    };
    edges(polygon).any(|(a, b)| {
        let (x, y) = (a.x as i32, a.y as i32);
        is_border(a.x, b.x, first.x, last.x)
            && between(a.y, b.y, first.y, last.y).any(|y| is_open(x - 1, y) && is_open(x, y))
            || is_border(a.y, b.y, first.y, last.y)
                && between(a.x, b.x, first.x, last.x).any(|x| is_open(x, y - 1) && is_open(x, y))
    })
}

/// What the edges cross, and what lies between them.
fn overlapped(polygon: &[Point], bounds: Rect) -> Vec<Span> {
    let (top_left, bottom_right) = (bounds.origin(), bounds.last());
    let mut spans = Vec::new();
    let mut add = |row: i32, a: f64, b: f64| {
        let first = ((a.min(b) + ROUNDING).floor() as i32).max(top_left.x);
        let last = ((a.max(b) - ROUNDING).floor() as i32).min(bottom_right.x);
        if first <= last {
            spans.push(Span { row, first, last });
        }
    };
    for (a, b) in edges(polygon) {
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        for row in rows_between(a, b, top_left.y, bottom_right.y) {
            let y = f64::from(row);
            let (top, bottom) = (a.y.max(y + ROUNDING), b.y.min(y + 1.0 - ROUNDING));
            if top < bottom {
                add(row, x_at(a, b, top), x_at(a, b, bottom));
            } else if top == bottom && a.y == b.y {
                add(row, a.x, b.x);
            }
        }
    }
    for (row, enters, leaves) in interior(polygon, top_left.y, bottom_right.y) {
        add(row, enters, leaves);
    }
    merged(spans)
}

/// Where the middle line of each row from `top` to `bottom` enters the polygon, and leaves it.
pub(super) fn interior(polygon: &[Point], top: i32, bottom: i32) -> Vec<(i32, f64, f64)> {
    let mut crossings = Vec::new();
    for (a, b) in edges(polygon) {
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        let middles = rows_between(a, b, top, bottom).map(|row| (row, f64::from(row) + 0.5));
        let crossed = middles.filter(|(_, y)| (a.y..b.y).contains(y));
        crossings.extend(crossed.map(|(row, y)| (row, x_at(a, b, y))));
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let pairs = crossings.as_chunks().0.iter();
    pairs.map(|&[(row, enters), (_, leaves)]| (row, enters, leaves)).collect()
}

fn rows_between(upper: Point, lower: Point, top: i32, bottom: i32) -> impl Iterator<Item = i32> {
    (upper.y.floor() as i32).max(top)..=(lower.y.floor() as i32).min(bottom)
}

fn x_at(a: Point, b: Point, y: f64) -> f64 {
    a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
}

/// In reading order, with those that overlap or touch joined.
pub(super) fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let joins = next.row == kept.row && next.first <= kept.last + 1;
        kept.last = if joins { kept.last.max(next.last) } else { kept.last };
        joins
    });
    spans
}

pub(super) fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The lowest and the highest coordinates.
pub(super) fn corners(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let far = f64::INFINITY;
    points.into_iter().fold((Point::new(far, far), Point::new(-far, -far)), |(low, high), p| {
        (Point::new(low.x.min(p.x), low.y.min(p.y)), Point::new(high.x.max(p.x), high.y.max(p.y)))
    })
}
