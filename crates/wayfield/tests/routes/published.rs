//! The published optimal lengths of the Moving AI scenarios.
//!
//! Evenly spaced rows of every scenario are checked; `WAYFIELD_ALL_ROWS` checks them all.

use wayfield::{Cell, Grid, Profile, Router, Table, TableMode, TableOptions, Terrain, Trip};

/// Checks about `count` rows of each scenario with a finder that is made for its map.
fn check<F: FnMut(&Grid, Cell, Cell) -> Option<f64>>(count: usize, finder: impl Fn(&Grid) -> F) {
    let folder = std::env::var("WAYFIELD_DATA").expect("WAYFIELD_DATA is not set") + "/movingai";
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == "scen")).collect();
    assert!(!scenarios.is_empty());
    for path in scenarios {
        let map = std::fs::read_to_string(path.with_extension("")).unwrap();
        let cells: Vec<&[u8]> = map.lines().skip(4).map(str::as_bytes).collect();
        let mut grid = Grid::new(cells[0].len() as u32, cells.len() as u32).unwrap();
        let is_open = |cell: Cell| b".GS".contains(&cells[cell.y as usize][cell.x as usize]);
        let terrain = |cell| if is_open(cell) { Terrain::GROUND } else { Terrain::WALL };
        grid.set_terrain_with(grid.bounds().unwrap(), terrain).unwrap();

        let (scenario, mut find) = (std::fs::read_to_string(&path).unwrap(), finder(&grid));
        let rows: Vec<_> = scenario.lines().skip(1).filter(|row| !row.trim().is_empty()).collect();
        let all = std::env::var_os("WAYFIELD_ALL_ROWS").is_some();
        for row in rows.iter().step_by(if all { 1 } else { rows.len().div_ceil(count) }) {
            let n: Vec<f64> =
                row.split_whitespace().skip(4).map(|field| field.parse().unwrap()).collect();
            let found = find(
                &grid,
                Cell::new(n[0] as i32, n[1] as i32),
                Cell::new(n[2] as i32, n[3] as i32),
            );
            assert!(
                found.is_some_and(|found| (found - n[4]).abs() <= 1e-3 + 1e-5 * n[4]),
                "{row}: {found:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn routes() {
    check(50, |_| {
        let mut router = Router::new(Profile::default()).unwrap();
        move |grid: &Grid, start, goal| {
            Some(router.route(grid, Trip::new(start, goal)).ok()?.cost())
        }
    });
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn exact_tables() {
    check(12, |grid| {
        let options = TableOptions::default().mode(TableMode::Exact);
        let mut table = Table::new(grid, Profile::default(), options).unwrap();
        move |_: &Grid, start, goal| {
            table.step_now(start, goal);
            table.cost(start, goal)
        }
    });
}
