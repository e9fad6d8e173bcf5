//! Seeded random worlds, agents and edits.

use super::model::{Agent, Ground};
use fastrand::Rng;
use wayfield::{Cell, Diagonals, Grid, Layer, Link, Passage, Rect, Structure, Tags, Terrain};

pub const TERRAIN_KINDS: u16 = 10;

/// Runs `test` with each seed below `count`, and names the seed that fails.
/// `WAYFIELD_SEEDS` multiplies the count, for a longer search.
pub fn for_each_seed(count: u64, test: impl Fn(&mut Rng)) {
    struct Running(u64);
    impl Drop for Running {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed with seed {}", self.0);
            }
        }
    }
    let factor = std::env::var("WAYFIELD_SEEDS").map_or(1.0, |f| f.parse().expect("a number"));
    for seed in 0..(count as f64 * factor).ceil() as u64 {
        let _running = Running(seed);
        test(&mut Rng::with_seed(seed));
    }
}

/// Unlike `Rng::usize`, the same on 32-bit and 64-bit machines.
pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.u32(..items.len() as u32) as usize]
}

pub fn pick_from<T: Copy>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    let items: Vec<T> = items.collect();
    (!items.is_empty()).then(|| pick(rng, &items))
}

pub fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

pub fn cell_in(rng: &mut Rng, area: Rect) -> Cell {
    area.origin().offset(rng.u32(..area.width()) as i32, rng.u32(..area.height()) as i32)
}

pub fn rect_in(rng: &mut Rng, area: Rect, longest: u32) -> Rect {
    let rect = Rect::new(cell_in(rng, area), rng.u32(1..=longest), rng.u32(1..=longest));
    rect.intersection(area).expect("it starts inside")
}

pub fn tags(rng: &mut Rng) -> Tags {
    Tags::from_bits(rng.u64(..8))
}

/// Mostly small, often tied, now and then past 16 bits of units or near the limit.
pub fn cost(rng: &mut Rng) -> f64 {
    match rng.u32(..100) {
        0..10 => 0.0,
        10..55 => f64::from(rng.u32(..12)),
        55..90 => rng.f64() * 40.0,
        90..99 => rng.f64() * 400.0,
        _ => rng.f64() * 4e6,
    }
}

pub fn agent(rng: &mut Rng) -> Agent {
    let passage = |rng: &mut Rng| {
        let (cost, factor) = (cost(rng), pick(rng, &[1.0, 1.0, 0.25, 3.0]));
        pick(
            rng,
            &[
                Passage::Wall,
                Passage::Ignore,
                Passage::Open(cost),
                Passage::Breach(factor),
                Passage::Breach(1.0),
            ],
        )
    };
    let plain = pick(rng, &[1.0, 1.0, 1.0, 1.0, 0.5, 0.0, 3.0, 7.0, 90.0, 30_000.0]);
    let mut grounds = vec![Ground::Cost(plain), Ground::Wall, Ground::Avoided];
    grounds.extend(
        (3..TERRAIN_KINDS - 1)
            .map(|_| Ground::Cost(pick(rng, &[0.3, 0.5, 1.0, 2.0, 2.7, 5.0, 9.0, 254.0]))),
    );
    Agent {
        grounds,
        rules: (0..rng.u32(..3)).map(|_| (Tags::bit(rng.u32(..3)), passage(rng))).collect(),
        otherwise: if chance(rng, 70) { Passage::Breach(1.0) } else { passage(rng) },
        diagonals: pick(
            rng,
            &[
                Diagonals::Strict,
                Diagonals::Strict,
                Diagonals::Loose,
                Diagonals::Always,
                Diagonals::None,
            ],
        ),
        unit_diagonals: chance(rng, 20),
        size: pick(rng, &[1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5]),
        layers: (0..rng.u8(..3))
            .map(|layer| (Layer::new(layer), pick(rng, &[1.0, 0.3, 2.0])))
            .collect(),
        refused_links: Tags::bit(rng.u32(..6)),
    }
}

/// Up to `longest` cells each way, placed anywhere about the origin or far from it.
pub fn area(rng: &mut Rng, longest: u32) -> Rect {
    let far = pick(rng, &[0, 0, 0, 1_000_000, -1_000_000_000]);
    let origin = (far + rng.i32(-40..40), far + rng.i32(-40..40));
    Rect::new(
        origin,
        rng.u32(1..=longest).max(rng.u32(1..=longest)),
        rng.u32(1..=longest).max(rng.u32(1..=longest)),
    )
}

pub fn bounded_grid(rng: &mut Rng, longest: u32) -> Grid {
    let area = area(rng, longest);
    let mut grid = Grid::bounded(area, Terrain::GROUND).unwrap();
    furnish(rng, &mut grid, area);
    grid
}

/// Fills `area` in one of several styles, so that every kind of tile occurs.
pub fn furnish(rng: &mut Rng, grid: &mut Grid, area: Rect) {
    let (walls, weighted) = (pick(rng, &[0, 0, 1, 5, 20, 38]), pick(rng, &[0, 0, 0, 2, 90]));
    let is_winding = chance(rng, 12);
    let terrain = |cell: Cell| match () {
        // Corridors that wind through a tile for more than 16 bits of cost.
        () if is_winding => Terrain::new(u16::from(
            cell.y & 1 == 1 && cell.x & 15 != cell.y << 2 & 8 | 3 && !chance(rng, 2),
        )),
        () if chance(rng, walls) => Terrain::WALL,
        () if chance(rng, weighted) => Terrain::new(rng.u16(2..TERRAIN_KINDS)),
        () => Terrain::GROUND,
    };
    grid.set_terrain_with(area, terrain).unwrap();
    for _ in 0..pick(rng, &[0, 2, 6, 30, 150]) {
        edit(rng, grid, area);
    }
}

pub fn structure(rng: &mut Rng, area: Rect) -> Structure {
    let shape = match rng.u32(..6) {
        0 => Structure::at(rect_in(rng, area, 5)),
        1 => {
            let bounds = rect_in(rng, area, 6);
            Structure::from_cells((0..5).map(|_| cell_in(rng, bounds)))
        }
        _ => Structure::at(cell_in(rng, area)),
    };
    shape.tags(tags(rng)).breach_cost(cost(rng)).worth(cost(rng) - 3.0).opaque(rng.bool())
}

/// One edit of any kind within `area`. Those that overlap a structure are refused, and that is fine.
pub fn edit(rng: &mut Rng, grid: &mut Grid, area: Rect) {
    let standing = pick_from(rng, grid.structures().map(|(id, _)| id));
    let longest = pick(rng, &[1, 1, 3, 20]);
    match (rng.u32(..20), standing) {
        (0..4, _) => grid.set_terrain(rect_in(rng, area, longest), Terrain::GROUND).unwrap(),
        (4..7, _) => grid.set_terrain(rect_in(rng, area, longest.min(6)), Terrain::WALL).unwrap(),
        (7, _) => grid
            .set_terrain(rect_in(rng, area, longest), Terrain::new(rng.u16(..TERRAIN_KINDS)))
            .unwrap(),
        (8, _) => {
            let (layer, cost) = (Layer::new(rng.u8(..3)), cost(rng));
            grid.set_penalty(layer, rect_in(rng, area, longest), cost).unwrap();
        }
        (9, _) if chance(rng, 10) => grid.clear_penalties(Layer::new(rng.u8(..3))),
        (9, _) if chance(rng, 60) => {
            let link =
                Link::new(cell_in(rng, area), cell_in(rng, area)).cost(cost(rng)).tags(tags(rng));
            grid.add_link(link).unwrap();
        }
        (9, _) => pick_from(rng, grid.links().map(|(id, _)| id))
            .into_iter()
            .for_each(|id| _ = grid.remove_link(id).unwrap()),
        (10, Some(id)) => _ = grid.remove(id).unwrap(),
        (11 | 12, Some(id)) => grid.set_breach_cost(id, cost(rng)).unwrap(),
        (13, Some(id)) => grid.set_worth(id, cost(rng)).unwrap(),
        (14, Some(id)) => grid.set_tags(id, tags(rng)).unwrap(),
        (15, Some(id)) => _ = grid.replace(id, structure(rng, area)),
        _ => _ = grid.place(structure(rng, area)),
    }
}
