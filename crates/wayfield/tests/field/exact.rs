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
