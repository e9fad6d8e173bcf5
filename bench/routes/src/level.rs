//! A level as flat arrays with precomputed move masks, which the rivals search.

use fastrand::Rng;
use wayfield::{Cell, Grid, Profile, Rect, Terrain};
use wayfield_io::{Scenario, Trip};

pub const OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
/// Units in a straight and in a diagonal step.
pub const STEPS: [u32; 2] = [408, 577];

pub struct Level {
    pub bounds: Rect,
    /// Each cell's multiplier; 0 for a wall.
    pub terrain: Vec<u8>,
    /// For each cell, the directions that an agent can step in.
    masks: Vec<u8>,
    strides: [i32; 8],
}

impl Level {
    pub fn new(width: u32, terrain: Vec<u8>) -> Self {
        let bounds = Rect::new((0, 0), width, terrain.len() as u32 / width);
        let is_open = |cell: Cell| bounds.index_of(cell).is_some_and(|at| terrain[at] > 0);
        let mask = |cell: Cell| {
            let can_go = |(dx, dy)| {
                [(0, 0), (dx, 0), (0, dy), (dx, dy)]
                    .iter()
                    .all(|to| is_open(cell.offset(to.0, to.1)))
            };
            (0..8).map(|direction| u8::from(can_go(OFFSETS[direction])) << direction).sum()
        };
        let (masks, strides) =
            (bounds.cells().map(mask).collect(), OFFSETS.map(|(dx, dy)| dy * width as i32 + dx));
        Self { bounds, terrain, masks, strides }
    }

    /// A Moving AI map and its scenario.
    pub fn public(name: &str) -> (Self, Vec<Trip>) {
        let folder = bench_harness::data_folder().join("movingai");
        let text = std::fs::read_to_string(folder.join(format!("{name}.map"))).unwrap();
        let rows: Vec<&str> = text.lines().skip(4).collect();
        let terrain = rows.concat().bytes().map(|letter| b".GS".contains(&letter).into()).collect();
        let scenario = Scenario::open(folder.join(format!("{name}.map.scen"))).unwrap();
        (Self::new(rows[0].len() as u32, terrain), scenario.trips().to_vec())
    }

    /// Gives open cells multipliers from 1 to 9: in patches of this side, each with its own.
    pub fn weighted(mut self, patch: i32) -> Self {
        for (cell, terrain) in self.bounds.cells().zip(&mut self.terrain) {
            let seed = (cell.x / patch * 4096 + cell.y / patch) as u64;
            *terrain *= Rng::with_seed(seed).u8(1..=9);
        }
        self
    }

    pub fn grid(&self) -> (Grid, Profile) {
        let mut grid = Grid::bounded(self.bounds, Terrain::GROUND).unwrap();
        let kind = |cell| match self.terrain[self.index(cell) as usize] {
            0 => Terrain::WALL,
            1 => Terrain::GROUND,
            multiplier => Terrain::new(multiplier.into()),
        };
        grid.set_terrain_with(self.bounds, kind).unwrap();
        let priced = |profile: Profile, kind: u16| profile.terrain(Terrain::new(kind), kind.into());
        (grid, (2..=9).fold(Profile::default(), priced))
    }

    pub fn index(&self, cell: Cell) -> u32 {
        self.bounds.index_of(cell).unwrap() as u32
    }

    /// Each neighbour that can be stepped to and from, with its direction.
    #[inline(always)]
    pub fn neighbors(&self, cell: u32) -> impl Iterator<Item = (u32, usize)> + use<'_> {
        let mut mask = self.masks[cell as usize];
        std::iter::from_fn(move || {
            let direction = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some((cell.wrapping_add_signed(self.strides[direction]), direction))
        })
    }

    #[inline(always)]
    pub fn price(&self, onto: u32, direction: usize) -> u32 {
        STEPS[direction / 4] * u32::from(self.terrain[onto as usize])
    }
}

pub fn in_units(cost: f64) -> u32 {
    (cost * f64::from(STEPS[0])).round() as u32
}
