//! A brute-force visibility graph in exact fractions, which shares no method with the library.
//!
//! Its nodes are the free wedges round every vertex, crossing and query point. Two are joined if
//! the line between them leaves through both wedges and meets nothing on its way.

use crate::worlds::{Spot, World};
use wayfield::Point;

/// `x / w` and `y / w`, with `w` positive.
type Exact = [i128; 3];
type Direction = [i128; 2];

pub struct Reference {
    points: Vec<Exact>,
    /// A point, and sectors of under half a turn that together make up a free wedge round it.
    wedges: Vec<(usize, Vec<[Direction; 2]>)>,
    lengths: Vec<Vec<f64>>,
}

impl Reference {
    pub fn new(world: &World, queries: &[Spot]) -> Self {
        let edges: Vec<[Exact; 2]> = world.rings().iter().flat_map(|ring| sides(ring)).collect();
        let mut all: Vec<Exact> = queries.iter().map(exact).collect();
        for edge in &edges {
            all.push(edge[0]);
            all.extend(edges.iter().filter(|other| cross(edge, other)).map(|o| meet(edge, o)));
        }
        let mut points: Vec<Exact> = Vec::new();
        for point in all {
            if points.iter().all(|&known| toward(known, point) != [0, 0]) {
                points.push(point);
            }
        }
        let mut wedges = Vec::new();
        for (index, &point) in points.iter().enumerate() {
            wedges.extend(free_wedges(world, &edges, point).into_iter().map(|w| (index, w)));
        }
        let walls: Vec<_> = edges.iter().flat_map(|&edge| walls(world, &points, edge)).collect();
        let mut lengths = vec![vec![f64::INFINITY; wedges.len()]; wedges.len()];
        for (i, (from, out)) in wedges.iter().enumerate() {
            lengths[i][i] = 0.0;
            for (j, (to, back)) in wedges.iter().enumerate().filter(|(_, other)| other.0 != *from) {
                let (a, b) = (points[*from], points[*to]);
                if holds(out, toward(a, b))
                    && holds(back, toward(b, a))
                    && !walls.iter().any(|wall| cross(wall, &[a, b]))
                    && !points.iter().any(|&point| is_between([a, b], point))
                {
                    lengths[i][j] = rounded(a).distance(rounded(b));
                }
            }
        }
        for via in 0..wedges.len() {
            for i in 0..wedges.len() {
                for j in 0..wedges.len() {
                    lengths[i][j] = lengths[i][j].min(lengths[i][via] + lengths[via][j]);
                }
            }
        }
        Self { points, wedges, lengths }
    }

    fn wedges_at(&self, at: Point) -> impl Iterator<Item = usize> {
        let is_here = move |&i: &usize| rounded(self.points[self.wedges[i].0]).distance(at) < 1e-9;
        (0..self.wedges.len()).filter(is_here)
    }

    pub fn is_free(&self, at: Point) -> bool {
        self.wedges_at(at).next().is_some()
    }

    /// Between query points, vertices or crossings.
    pub fn length(&self, a: Point, b: Point) -> Option<f64> {
        let all =
            self.wedges_at(a).flat_map(|i| self.wedges_at(b).map(move |j| self.lengths[i][j]));
        all.filter(|length| length.is_finite()).reduce(f64::min)
    }
}

/// The pieces of `edge`, from point to point, that have something solid beside them.
fn walls(world: &World, points: &[Exact], edge: [Exact; 2]) -> Vec<[Exact; 2]> {
    let mut stops: Vec<Exact> = points.iter().copied().filter(|&p| is_between(edge, p)).collect();
    stops.extend(edge);
    stops.sort_by(|&a, &b| toward(b, a).cmp(&[0, 0]));
    let [dx, dy] = toward(edge[0], edge[1]);
    let is_wall = |&[a, b]: &[Exact; 2]| {
        let (middle, w) = ([0, 1].map(|axis| a[axis] * b[2] + b[axis] * a[2]), 2 * a[2] * b[2]);
        let beside = |by: i128| [(middle[0] << 40) - by * dy, (middle[1] << 40) + by * dx, w << 40];
        is_solid(world, beside(1)) || is_solid(world, beside(-1))
    };
    stops.windows(2).map(|piece| [piece[0], piece[1]]).filter(is_wall).collect()
}

fn free_wedges(world: &World, edges: &[[Exact; 2]], at: Exact) -> Vec<Vec<[Direction; 2]>> {
    let mut rays = vec![[1, 0], [0, 1], [-1, 0], [0, -1]];
    for &[a, b] in edges.iter().filter(|&&[a, b]| a != b && turn(a, b, at) == 0) {
        rays.extend([toward(a, b), toward(b, a)]);
    }
    let angle = |ray: &Direction| (ray[1] as f64).atan2(ray[0] as f64);
    rays.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    rays.dedup_by(|a, b| wedge(*a, *b) == 0);
    let mut sectors: Vec<_> =
        (0..rays.len()).map(|i| [rays[i], rays[(i + 1) % rays.len()]]).collect();
    // Far nearer than any line of a small world that does not pass through the point.
    let is_solid = |[a, b]: &[Direction; 2]| {
        let step = |axis: usize| (at[axis] << 30) + (a[axis] + b[axis]) * at[2];
        is_solid(world, [step(0), step(1), at[2] << 30])
    };
    let first_solid = sectors.iter().position(is_solid).unwrap_or(0);
    sectors.rotate_left(first_solid);
    sectors.split(is_solid).filter(|run| !run.is_empty()).map(<[_]>::to_vec).collect()
}

fn is_solid(world: &World, at: Exact) -> bool {
    let is_in = |ring: &Vec<Spot>| {
        let above = |end: Exact| i128::from(toward(at, end)[1] > 0);
        let winding = |[a, b]: [Exact; 2]| {
            let rise = above(b) - above(a);
            rise * i128::from(rise == turn(a, b, at))
        };
        sides(ring).map(winding).sum::<i128>() != 0
    };
    world.frame().is_some_and(|frame| !is_in(&frame))
        || world.polygons.iter().any(|rings| is_in(&rings[0]) && !rings[1..].iter().any(is_in))
}

fn sides(ring: &[Spot]) -> impl Iterator<Item = [Exact; 2]> {
    (0..ring.len()).map(|i| [exact(&ring[i]), exact(&ring[(i + 1) % ring.len()])])
}

fn exact(&(x, y): &Spot) -> Exact {
    [x.into(), y.into(), 1]
}

fn rounded([x, y, w]: Exact) -> Point {
    Point::new(x as f64 / w as f64, y as f64 / w as f64)
}

fn toward(a: Exact, b: Exact) -> Direction {
    [0, 1].map(|axis| b[axis] * a[2] - a[axis] * b[2])
}

fn wedge(a: Direction, b: Direction) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn turn(a: Exact, b: Exact, c: Exact) -> i128 {
    wedge(toward(a, b), toward(a, c)).signum()
}

fn holds(sectors: &[[Direction; 2]], ray: Direction) -> bool {
    sectors.iter().any(|&[from, to]| wedge(from, ray) >= 0 && wedge(ray, to) >= 0)
}

fn is_between([a, b]: [Exact; 2], point: Exact) -> bool {
    let (u, v) = (toward(point, a), toward(point, b));
    wedge(u, v) == 0 && u[0] * v[0] + u[1] * v[1] < 0
}

fn cross(&[a, b]: &[Exact; 2], &[c, d]: &[Exact; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0
}

/// Where two edges with whole ends cross.
fn meet(&[a, b]: &[Exact; 2], &[c, d]: &[Exact; 2]) -> Exact {
    let (along, other) = (toward(a, b), toward(c, d));
    let (share, w) = (wedge(toward(a, c), other), wedge(along, other));
    [a[0] * w + share * along[0], a[1] * w + share * along[1], w].map(|value| value * w.signum())
}
