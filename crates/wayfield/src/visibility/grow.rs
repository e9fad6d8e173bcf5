//! Grows obstacles by the agent's radius.
//!
//! The offset ring is left to cross itself. Its winding number is that of the outline, less one
//! for the band along each edge and for the fan at each convex corner. So it is positive exactly
//! where the agent fits, and the fill does the rest.

use super::exact::side;
use crate::geometry::Point;

/// Just under the cosine of 22.5°, the widest turn between two edges of a rounded corner.
const WIDEST_TURN: f64 = 0.9238;

/// Moves a ring to its left, where the free space is.
pub(super) fn grown(ring: &[Point], radius: f64) -> Vec<Point> {
    let mut offset = Vec::new();
    for index in 0..ring.len() {
        let [a, at, b] = [0, 1, 2].map(|step| ring[(index + step) % ring.len()]);
        let (before, after) = (unit(a.y - at.y, at.x - a.x), unit(at.y - b.y, b.x - at.x));
        let mut add =
            |by: Point| offset.push(Point::new(at.x + radius * by.x, at.y + radius * by.y));
        if side(a, at, b) > 0.0 {
            [before, Point::default(), after].into_iter().for_each(add);
        } else {
            round_corner(before, after, &mut add);
        }
    }
    offset
}

/// The corners of a polygon outside the unit circle, clockwise between two normals. Halving the
/// angle needs only square roots, which have the same bits on every platform.
fn round_corner(from: Point, to: Point, add: &mut impl FnMut(Point)) {
    let cosine = from.x * to.x + from.y * to.y;
    let sum = Point::new(from.x + to.x, from.y + to.y);
    if cosine >= WIDEST_TURN {
        return add(Point::new(sum.x / (1.0 + cosine), sum.y / (1.0 + cosine)));
    }
    // At the tip of a needle the sum vanishes, but the difference does not.
    let middle = if cosine > 0.0 { unit(sum.x, sum.y) } else { unit(from.y - to.y, to.x - from.x) };
    round_corner(from, middle, add);
    round_corner(middle, to, add);
}

fn unit(x: f64, y: f64) -> Point {
    let length = (x * x + y * y).sqrt();
    Point::new(x / length, y / length)
}
