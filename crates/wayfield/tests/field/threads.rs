//! The number of threads changes no bit.

use crate::common::random::{self, for_each_seed};
use crate::setup::Setup;
use wayfield::{Backend, Field, Grid, Rect, Terrain};

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn a_large_field_is_the_same_on_any_number_of_threads() {
    let pools = [2, 3, 8].map(pool);
    for_each_seed(10, |rng| {
        // Just large enough to be shared out.
        let area = Rect::new((-77, 5), 530, 520);
        let mut grid = Grid::bounded(area, Terrain::GROUND).unwrap();
        random::furnish(rng, &mut grid, area);
        let mut setup = Setup::random(rng, area);
        setup.set_margin(None);
        let mut alone = setup.field.clone();
        alone.set_parallel(false);
        alone.update(&grid).unwrap();
        for (pool, backend) in
            pools.iter().zip(Backend::available().collect::<Vec<_>>().into_iter().cycle())
        {
            let mut shared = setup.field.clone();
            shared.set_backend(backend).unwrap();
            pool.install(|| shared.update(&grid)).unwrap();
            assert_eq!(shared.hash(), alone.hash());

            let mut edited = grid.clone();
            (0..5).for_each(|_| random::edit(rng, &mut edited, area));
            let mut expected = alone.clone();
            expected.solve(&edited).unwrap();
            pool.install(|| shared.update(&edited)).unwrap();
            assert_eq!(shared.hash(), expected.hash());
        }
    });
}

#[test]
fn several_fields_are_updated_side_by_side() {
    for_each_seed(5, |rng| {
        let grid = random::bounded_grid(rng, 60);
        let setups = [(); 6].map(|()| Setup::random(rng, grid.bounds().unwrap()));
        let mut fields = setups.each_ref().map(|setup| setup.field.clone());
        pool(3).install(|| Field::update_all(&mut fields, &grid)).unwrap();
        setups.iter().zip(&fields).for_each(|(setup, field)| setup.check(field, &grid, rng));
    });
}
