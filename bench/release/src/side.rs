//! The work that is timed, for one of the two libraries.

use super::maps::{Map, field_to};
use super::wayfield::{Backend, Cell, Field, Grid};
use bench_harness::timed;

pub fn maps(family: &str, names: &str) -> Vec<Map> {
    let maps = match family {
        "plain" => Map::public(&[names]),
        "weighted" => Map::weighted_set(),
        _ => Map::public(&["Aurora", "Berlin", "TheFrozenSea"])
            .into_iter()
            .map(Map::breakable)
            .collect(),
    };
    maps.into_iter().filter(|map| map.name.contains(names)).collect()
}

pub struct Side {
    map: Map,
    grid: Grid,
    goals: Vec<Cell>,
    backend: Backend,
}

impl Side {
    pub fn new(map: Map, goals: usize) -> Self {
        let backend = Some(Backend::Avx2).filter(|it| it.is_available()).unwrap_or_default();
        let grid = map.grid();
        Self { goals: map.goals(&grid, goals), map, grid, backend }
    }

    pub fn solved(&self, goal: usize) -> Field {
        let mut field = field_to(self.goals[goal], self.backend);
        field.update(&self.grid).unwrap();
        field
    }

    /// The seconds and the hash of: the same field again, a further one, and the first on a new grid.
    pub fn time(&self, goal: usize, field: &mut Field) -> [(f64, u64); 3] {
        let again = (timed(|| field.solve(&self.grid).unwrap()).0, field.hash());
        let unread = self.map.grid();
        let [further, first] = [&self.grid, &unread].map(|grid| {
            let mut field = field_to(self.goals[goal], self.backend);
            (timed(|| field.update(grid).unwrap()).0, field)
        });
        [again, (further.0, further.1.hash()), (first.0, first.1.hash())]
    }
}
