//! Fields on demand give a whole field's answers, whatever was asked and edited before.

use crate::common::random::{self, cell_in, chance, for_each_seed, pick};
use fastrand::Rng;
use wayfield::{
    Backend, Budget, Cell, Error, Field, Goal, Grid, OnDemandField, Profile, Rect, Step, Structure,
    Terrain, Update,
};

/// Two fields with the same goals. The whole one is checked against the model elsewhere.
#[derive(Clone)]
struct Pair {
    whole: Field,
    lazy: OnDemandField,
}

impl Pair {
    fn new(profile: Profile) -> Self {
        Self { whole: Field::new(profile.clone()), lazy: OnDemandField::new(profile) }
    }

    fn add_goal(&mut self, goal: Goal) {
        assert_eq!(self.whole.add_goal(goal), self.lazy.add_goal(goal));
    }

    fn change_a_goal(&mut self, rng: &mut Rng, area: Rect) {
        let longest = pick(rng, &[1, 1, 1, 4, 20]);
        let worth = if chance(rng, 60) { 0.0 } else { random::cost(rng) * pick(rng, &[1.0, -1.0]) };
        let goal = Goal::at(random::rect_in(rng, area, longest)).worth(worth);
        match random::pick_from(rng, self.whole.goals().map(|(id, _)| id)) {
            Some(id) if chance(rng, 50) => {
                assert_eq!(self.whole.replace_goal(id, goal), self.lazy.replace_goal(id, goal));
            }
            Some(id) if chance(rng, 30) => {
                assert_eq!(self.whole.remove_goal(id), self.lazy.remove_goal(id));
            }
            _ => self.add_goal(goal),
        }
    }

    fn assert_same(&self, cell: Cell, rng: &mut Rng) {
        assert_eq!(self.lazy.step(cell), self.whole.step(cell), "{cell:?}");
        assert_eq!(self.lazy.cost(cell), self.whole.cost(cell), "{cell:?}");
        let overhang = f64::from(self.whole.profile().get_size() - 1) / 2.0;
        let [x, y] = [cell.x, cell.y].map(|at| f64::from(at) + overhang + 0.05 + 0.9 * rng.f64());
        let radius = overhang + 0.5 * rng.f64();
        assert_eq!(self.lazy.aim((x, y), radius), self.whole.aim((x, y), radius), "{cell:?}");
    }

    /// Readers and their routes must be answered, and no other cell may be answered wrongly.
    fn check(&self, readers: &[Cell], area: Rect, rng: &mut Rng) {
        for &reader in readers {
            self.assert_same(reader, rng);
            self.whole.path(reader).step_by(3).for_each(|cell| self.assert_same(cell, rng));
        }
        for _ in 0..60 {
            let cell = cell_in(rng, area);
            match self.lazy.step(cell) {
                Step::Pending => assert_eq!(self.lazy.cost(cell), None),
                _ => self.assert_same(cell, rng),
            }
        }
    }
}

#[test]
fn answers_have_the_whole_fields_bits_after_any_history() {
    for_each_seed(120, |rng| {
        let longest = pick(rng, &[40, 90, 190]);
        let mut grid = random::bounded_grid(rng, longest);
        let (area, mut pair) = (grid.bounds().unwrap(), Pair::new(random::agent(rng).profile()));
        pair.lazy.set_backend(random::pick_from(rng, Backend::available()).unwrap()).unwrap();
        pair.change_a_goal(rng, area);
        let mut rollback = (grid.clone(), pair.clone());
        for _ in 0..14 {
            match rng.u32(..12) {
                0 => pair.change_a_goal(rng, area),
                1 => rollback = (grid.clone(), pair.clone()),
                2 => (grid, pair) = rollback.clone(),
                3 => grid = rollback.0.clone(),
                4..10 => {
                    (0..pick(rng, &[1, 1, 5])).for_each(|_| random::edit(rng, &mut grid, area))
                }
                _ => {}
            }
            let count = pick(rng, &[0, 1, 1, 3, 9]);
            let readers: Vec<_> = (0..count).map(|_| cell_in(rng, area.grown(1))).collect();
            pair.whole.update(&grid).unwrap();
            let budget = pick(rng, &[Budget::UNLIMITED, Budget::work(0), Budget::work(25)]);
            while pair.lazy.update_within(&grid, &readers, budget) == Ok(Update::Pending) {
                if chance(rng, 3) {
                    pair.check(&[], area, rng);
                }
            }
            pair.check(&readers, area, rng);
        }
    });
}

/// Random edits mostly miss a route. These lie on it, in a map large enough to be repaired.
#[test]
fn walls_built_and_opened_on_the_route_are_repaired() {
    for_each_seed(12, |rng| {
        let (mut grid, area) = (Grid::new(300, 200).unwrap(), Rect::new((0, 0), 300, 200));
        grid.set_terrain_with(area, |_| Terrain::new(chance(rng, 22).into())).unwrap();
        grid.set_terrain(Rect::new((275, 165), 11, 11), Terrain::GROUND).unwrap();
        grid.set_terrain(Rect::new((5, 5), 11, 11), Terrain::GROUND).unwrap();
        let (mut pair, mut built) = (Pair::new(Profile::default()), Vec::new());
        pair.add_goal(Goal::at(Rect::new((10, 10), 3, 3)));
        let (readers, mut repairs) = ([Cell::new(280, 170), cell_in(rng, area)], 0);
        for _ in 0..25 {
            pair.whole.update(&grid).unwrap();
            repairs += u32::from(pair.lazy.update(&grid, &readers) == Ok(Update::Repaired));
            pair.check(&readers, area, rng);
            let on_route = readers.iter().flat_map(|&reader| pair.whole.path(reader));
            let cell = random::pick_from(rng, on_route).unwrap_or(readers[0]);
            match built.pop_if(|_| chance(rng, 40)) {
                Some(id) if rng.bool() => _ = grid.remove(id).unwrap(),
                Some(id) => grid.set_breach_cost(id, 0.5).unwrap(),
                None => built.extend(grid.place(Structure::at(cell).breach_cost(20.0))),
            }
        }
        assert!(repairs > 5, "{repairs}");
    });
}

#[test]
fn an_endless_grid_has_no_margin_to_walk_out_of() {
    for_each_seed(20, |rng| {
        let area = random::area(rng, 70);
        let mut grid = Grid::unbounded_with(Terrain::new(pick(rng, &[0, 0, 1])));
        random::furnish(rng, &mut grid, area);
        // Cheap terrain, and dear structures round a reader, widen the search as far as they cost.
        let mut pair = Pair::new(Profile::default().other_structures(wayfield::Passage::Wall));
        pair.add_goal(Goal::at(cell_in(rng, area)));
        pair.whole.set_margin(150).unwrap();
        pair.whole.update(&grid).unwrap();
        let readers: Vec<_> = (0..6).map(|_| cell_in(rng, area.grown(9))).collect();
        pair.lazy.update(&grid, &readers).unwrap();
        for reader in readers {
            assert_eq!(pair.lazy.step(reader), pair.whole.step(reader));
            assert_eq!(pair.lazy.cost(reader), pair.whole.cost(reader));
        }
    });

    let (mut grid, mut field) = (Grid::unbounded(), OnDemandField::new(Profile::default()));
    grid.set_terrain(Rect::new((10, -500), 1, 1000), Terrain::WALL).unwrap();
    field.add_goal(Goal::at((20, 0))).unwrap();
    field.update(&grid, &[Cell::new(0, 0), Cell::new(-9000, 5)]).unwrap();
    assert!((1000.0..1020.0).contains(&field.cost((0, 0)).unwrap()));
    assert_eq!(field.step((-9000, 5)), Step::Outside(Some(Cell::new(20, 0))));
}

#[test]
fn work_follows_the_trip_and_not_the_map() {
    let tiles_for = |side: u32, reader: (i32, i32)| {
        let (mut grid, mut field) =
            (Grid::new(side, side).unwrap(), OnDemandField::new(Profile::default()));
        grid.set_terrain(Rect::new((100, 100), 9, 9), Terrain::WALL).unwrap();
        grid.set_terrain(Rect::new((101, 101), 7, 7), Terrain::GROUND).unwrap();
        field.add_goal(Goal::at((130, 110))).unwrap();
        field.update(&grid, &[reader.into()]).unwrap();
        assert_eq!(field.update(&grid, &[reader.into()]), Ok(Update::Unchanged));
        (field.step(reader), field.memory().answer / 1024)
    };
    let (step, short) = tiles_for(256, (90, 104));
    assert!(matches!(step, Step::Go(_)) && short < 40, "{short}");
    assert_eq!(tiles_for(16_384, (90, 104)), (step, short));

    let (step, walled_in) = tiles_for(1024, (104, 104));
    assert!(step == Step::Unreachable && walled_in < 64 * 64 / 8, "{walled_in}");
}

#[test]
fn a_refused_update_keeps_the_answers() {
    let (grid, mut field) = (Grid::new(20, 20).unwrap(), OnDemandField::new(Profile::default()));
    assert_eq!(field.step((1, 1)), Step::Pending);
    field.add_goal(Goal::at((5, 1))).unwrap();
    let far = [Cell::new(i32::MIN, i32::MAX), Cell::new(1, 1)];
    field.update(&grid, &far).unwrap();
    assert_eq!(field.step(far[0]), Step::Outside(None));
    assert_eq!(field.heading((f64::NAN, 1e300), f64::NAN), None);

    field.add_goal(Goal::at((50, 1))).unwrap();
    assert!(matches!(field.update(&grid, &far), Err(Error::OutOfBounds { .. })));
    assert_eq!(field.cost((1, 1)), Some(4.0));
    assert!(OnDemandField::new(Profile::default().size(0)).update(&grid, &far).is_err());
}
