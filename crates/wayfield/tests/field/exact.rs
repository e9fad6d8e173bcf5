//! Every back end gives the model's answers, and the same bits.

use crate::common::random::{self, for_each_seed};
use crate::setup::Setup;
use wayfield::{Backend, Grid, Terrain};

fn check_all_backends(setup: &mut Setup, grid: &Grid, rng: &mut fastrand::Rng) {
    setup.field.update(grid).unwrap();
    setup.check(&setup.field, grid, rng);
    let hash = setup.field.hash();
    for backend in Backend::available() {
        setup.field.set_backend(backend).unwrap();
        setup.field.solve(grid).unwrap();
        assert_eq!(setup.field.hash(), hash, "{backend}");
    }
}

#[test]
fn bounded_fields_match_the_model() {
    for_each_seed(400, |rng| {
        let grid = random::bounded_grid(rng, 52);
        check_all_backends(&mut Setup::random(rng, grid.bounds().unwrap()), &grid, rng);
    });
}

#[test]
fn endless_fields_match_the_model() {
    for_each_seed(40, |rng| {
        let area = random::area(rng, 70);
        let mut grid = Grid::unbounded_with(Terrain::new(random::pick(rng, &[0, 0, 1, 4])));
        random::furnish(rng, &mut grid, area);
        check_all_backends(&mut Setup::random(rng, area), &grid, rng);
    });
}

/// Corridors one cell wide are walked, not swept.
#[test]
fn mazes_match_the_model() {
    for_each_seed(40, |rng| {
        let area = random::area(rng, 60);
        let mut grid = Grid::bounded(area, Terrain::WALL).unwrap();
        let loops = random::pick(rng, &[0, 3, 20]);
        for room in area.cells().filter(|cell| cell.x % 2 == 0 && cell.y % 2 == 0) {
            let (first, both) = (usize::from(rng.bool()), random::chance(rng, loops));
            let doors = [room.offset(1, 0), room.offset(0, 1), room.offset(1, 0)];
            for &cell in doors[first..=first + usize::from(both)].iter().chain([&room]) {
                // A door may lie off the map.
                _ = grid.set_terrain(cell, Terrain::GROUND);
            }
        }
        let mut setup = Setup::random(rng, area);
        for _ in 0..3 {
            (0..4).for_each(|_| setup.add_goal(rng));
            check_all_backends(&mut setup, &grid, rng);
            random::edit(rng, &mut grid, area);
        }
    });
}

/// So that a run under emulation cannot pass on another back end than it was meant for.
#[test]
fn the_fastest_back_end_is_the_default() {
    let in_wasm = cfg!(target_feature = "simd128").then(|| "simd128".to_owned());
    let fastest = std::env::var("WAYFIELD_BACKEND").ok().or(in_wasm);
    let fastest = fastest.unwrap_or_else(|| Backend::available().next().unwrap().to_string());
    assert_eq!(wayfield::Field::new(Default::default()).backend().name(), fastest);
}
