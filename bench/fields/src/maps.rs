//! The maps that are measured on, as plain arrays that both sides are built from.

// By way of the parent, so that `bench/release` can read them into an earlier release too.
use super::wayfield::{Backend, Cell, Field, Goal, Grid, Profile, Rect, Structure, Terrain};
use fastrand::Rng;

#[derive(Clone)]
pub struct Map {
    pub name: String,
    pub width: u32,
    /// Each cell's multiplier; 0 for a wall.
    pub terrain: Vec<u8>,
    /// Each cell's breach cost; 0 for no structure.
    pub breach: Vec<u16>,
}

impl Map {
    /// The Moving AI maps whose names contain one of `parts`.
    pub fn public(parts: &[&str]) -> Vec<Map> {
        let folder = std::fs::read_dir(bench_harness::data_folder().join("movingai")).unwrap();
        let paths = folder.map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|e| e == "map")).collect();
        paths.sort();
        let read = |path: std::path::PathBuf| {
            let text = std::fs::read_to_string(&path).unwrap();
            let rows: Vec<&str> = text.lines().skip(4).collect();
            let terrain: Vec<u8> =
                rows.concat().bytes().map(|c| b".GS".contains(&c).into()).collect();
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            Map { name, width: rows[0].len() as u32, breach: vec![0; terrain.len()], terrain }
        };
        paths
            .into_iter()
            .map(read)
            .filter(|map| parts.iter().any(|part| map.name.contains(part)))
            .collect()
    }

    /// Open ground with scattered blocks, of the same grain at any size.
    pub fn scattered(side: u32) -> Map {
        let (mut map, mut rng) = (Map::open("scattered blocks", side), Rng::with_seed(7));
        for _ in 0..side * side / 500 {
            let block = Rect::new(map.random_cell(&mut rng), rng.u32(2..18), rng.u32(2..18));
            block
                .cells()
                .filter_map(|cell| map.bounds().index_of(cell))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|at| map.terrain[at] = 0);
        }
        map
    }

    pub fn open(name: &str, side: u32) -> Map {
        let cells = (side * side) as usize;
        Map { name: name.into(), width: side, terrain: vec![1; cells], breach: vec![0; cells] }
    }

    /// Gives open cells multipliers from 1 to 9: rolling hills, or with `noisy`, each its own.
    pub fn weighted(mut self, noisy: bool) -> Map {
        let mut rng = Rng::with_seed(11);
        for (cell, terrain) in self.bounds().cells().zip(&mut self.terrain).filter(|(_, t)| **t > 0)
        {
            let (x, y) = (f64::from(cell.x), f64::from(cell.y));
            let hills =
                (x / 23.0 + (y / 41.0).sin()).sin() + (y / 17.0 + (x / 53.0).cos() * 2.0).sin();
            *terrain = if noisy { rng.u8(1..=9) } else { (5.0 + 2.0 * hills).round() as u8 };
        }
        self.name += if noisy { ", noisy" } else { ", hills" };
        self
    }

    /// Rings of breakable wall, each cell a structure with its own cost.
    pub fn with_forts(mut self) -> Map {
        let mut rng = Rng::with_seed(13);
        for _ in 0..self.terrain.len() / 4000 {
            let inside = Rect::new(self.random_cell(&mut rng), rng.u32(10..70), rng.u32(10..70));
            let strength = rng.u16(10..300);
            for cell in inside.grown(1).cells().filter(|&cell| !inside.contains(cell)) {
                if let Some(at) = self.bounds().index_of(cell).filter(|&at| self.terrain[at] > 0) {
                    self.breach[at] = strength + rng.u16(..20);
                }
            }
        }
        self
    }

    /// Three maps with hills and with noise, and forts on all.
    pub fn weighted_set() -> Vec<Map> {
        let bases = [Map::open("open", 1024)].into_iter().chain(Map::public(&["Aurora", "Berlin"]));
        let maps = bases.flat_map(|map| [map.clone().weighted(false), map.weighted(true)]);
        maps.map(Map::with_forts).collect()
    }

    /// Makes each cell of wall a structure with its own cost.
    pub fn breakable(mut self) -> Map {
        let mut rng = Rng::with_seed(19);
        for (terrain, breach) in
            self.terrain.iter_mut().zip(&mut self.breach).filter(|it| *it.0 == 0)
        {
            (*terrain, *breach) = (1, rng.u16(20..60));
        }
        self.name += ", breakable";
        self
    }

    pub fn bounds(&self) -> Rect {
        Rect::new((0, 0), self.width, self.terrain.len() as u32 / self.width)
    }

    pub fn index(&self, cell: Cell) -> usize {
        self.bounds().index_of(cell).unwrap()
    }

    pub fn open_cells(&self) -> usize {
        self.terrain.iter().filter(|&&terrain| terrain > 0).count()
    }

    pub fn random_cell(&self, rng: &mut Rng) -> Cell {
        Cell::new(rng.u32(..self.width) as i32, rng.u32(..self.bounds().height()) as i32)
    }

    pub fn grid(&self) -> Grid {
        let mut grid = Grid::bounded(self.bounds(), Terrain::GROUND).unwrap();
        let kind = |cell| match self.terrain[self.index(cell)] {
            0 => Terrain::WALL,
            1 => Terrain::GROUND,
            multiplier => Terrain::new(multiplier.into()),
        };
        grid.set_terrain_with(self.bounds(), kind).unwrap();
        for (cell, &cost) in self.bounds().cells().zip(&self.breach).filter(|(_, cost)| **cost > 0)
        {
            grid.place(Structure::at(cell).breach_cost(cost.into())).unwrap();
        }
        grid
    }

    /// Seeded goals, each of which a fair share of the map can reach.
    pub fn goals(&self, grid: &Grid, count: usize) -> Vec<Cell> {
        let mut rng = Rng::with_seed(3);
        let is_connected = |&goal: &Cell| {
            let mut field = field_to(goal, Backend::default());
            field.update(grid).unwrap();
            field.reached() as usize > self.open_cells() / 3
        };
        let cells = std::iter::repeat_with(|| self.random_cell(&mut rng));
        cells
            .filter(|&cell| self.terrain[self.index(cell)] > 0)
            .filter(is_connected)
            .take(count)
            .collect()
    }
}

pub fn profile() -> Profile {
    (2..=9)
        .fold(Profile::default(), |profile, kind| profile.terrain(Terrain::new(kind), kind.into()))
}

/// A field on one thread.
pub fn field_to(goal: Cell, backend: Backend) -> Field {
    let mut field = Field::new(profile());
    field.set_backend(backend).unwrap();
    field.set_parallel(false);
    field.add_goal(Goal::at(goal)).unwrap();
    field
}
