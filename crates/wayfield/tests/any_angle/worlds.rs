//! Seeded worlds, and checks that the tests share.

use fastrand::Rng;
use wayfield::visibility::{Obstacles, Route, VisibilityGraph};
use wayfield::{Point, Rect};

pub type Spot = (i32, i32);

/// Polygons with whole coordinates from 0 to `size`, so few that they often touch and line up.
#[derive(Clone, Debug)]
pub struct World {
    pub size: i32,
    pub bounded: bool,
    /// Each is an outline and its holes.
    pub polygons: Vec<Vec<Vec<Spot>>>,
}

impl World {
    pub fn random(rng: &mut Rng) -> Self {
        let size = rng.i32(4..=16);
        let mut world = Self { size, bounded: rng.bool(), polygons: Vec::new() };
        for _ in 0..rng.usize(1..=9) {
            let reach = if rng.u8(..4) == 0 { size } else { rng.i32(1..=4) };
            let origin = (rng.i32(0..=size - reach), rng.i32(0..=size - reach));
            let rings = if rng.u8(..4) == 0 { rng.usize(2..=3) } else { 1 };
            let polygon = (0..rings).map(|_| random_ring(rng, origin, reach)).collect();
            let alone = Self { polygons: vec![polygon], ..world };
            if alone.obstacles(point).and_then(|obstacles| obstacles.outlines()).is_ok() {
                world.polygons.extend(alone.polygons);
            }
        }
        world
    }

    pub fn spots(&self, rng: &mut Rng, count: usize) -> Vec<Spot> {
        (0..count).map(|_| (rng.i32(-1..=self.size + 1), rng.i32(0..=self.size))).collect()
    }

    pub fn frame(&self) -> Option<Vec<Spot>> {
        self.bounded.then(|| vec![(0, 0), (self.size, 0), (self.size, self.size), (0, self.size)])
    }

    pub fn rings(&self) -> Vec<Vec<Spot>> {
        self.polygons.iter().flatten().cloned().chain(self.frame()).collect()
    }

    pub fn obstacles(&self, place: impl Fn(Spot) -> Point) -> wayfield::Result<Obstacles> {
        let mut obstacles = Obstacles::new();
        for polygon in &self.polygons {
            let mut rings = polygon.iter().map(|ring| ring.iter().map(|&spot| place(spot)));
            obstacles.add_with_holes(rings.next().unwrap(), rings)?;
        }
        if self.bounded {
            obstacles.set_bounds(place((0, 0)), place((self.size, self.size)))?;
        }
        Ok(obstacles)
    }
}

pub fn random_ring(rng: &mut Rng, origin: Spot, reach: i32) -> Vec<Spot> {
    let (count, is_box) = (rng.usize(3..=6), rng.u8(..3) == 0);
    let mut spot = || (origin.0 + rng.i32(0..=reach), origin.1 + rng.i32(0..=reach));
    let (a, b) = (spot(), spot());
    if is_box { vec![a, (a.0, b.1), b, (b.0, a.1)] } else { (0..count).map(|_| spot()).collect() }
}

pub fn point((x, y): Spot) -> Point {
    Point::new(x.into(), y.into())
}

/// `size` × `size` cells, of which about `share` are walls.
pub fn scattered(seed: u64, size: u32, share: f64) -> Obstacles {
    let mut rng = Rng::with_seed(seed);
    Obstacles::trace(Rect::new((0, 0), size, size), 0.0, |_| rng.f64() < share).unwrap()
}

/// The graph as built, and baked.
pub fn both_levels(obstacles: &Obstacles) -> [VisibilityGraph; 2] {
    let plain = VisibilityGraph::new(obstacles).unwrap();
    let mut baked = plain.clone();
    baked.bake().unwrap();
    assert!(baked.is_baked() && !plain.is_baked());
    [plain, baked]
}

pub fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().flat_map(move |&a| items.iter().map(move |&b| (a, b)))
}

pub fn legs(route: &Route) -> impl Iterator<Item = [Point; 2]> {
    route.points().windows(2).map(|leg| [leg[0], leg[1]])
}

pub fn sides(rings: &[Vec<Point>]) -> impl Iterator<Item = [Point; 2]> {
    rings.iter().flat_map(|r| (0..r.len()).map(move |i| [r[i], r[(i + 1) % r.len()]]))
}

pub fn distance_to_segment(at: Point, [a, b]: [Point; 2]) -> f64 {
    let (dx, dy) = (b.x - a.x, b.y - a.y);
    let share = (((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    at.distance((a.x + share * dx, a.y + share * dy))
}

/// Whether two lengths, or their absence, agree up to rounding.
pub fn agree(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-9 * (1.0 + b))
}

/// The seeds of a property test. `WAYFIELD_SEEDS` multiplies their number.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("WAYFIELD_SEEDS").map_or(1, |times| times.parse().unwrap())
}
