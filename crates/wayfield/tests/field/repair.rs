//! However a field is brought up to date, it has the bits of a fresh solve.

use crate::common::random::{self, chance, for_each_seed, pick};
use crate::setup::Setup;
use fastrand::Rng;
use wayfield::{Backend, Budget, Cell, Field, Goal, Grid, Rect, Step, Structure, Update};

/// A grid and a field under random edits, with an earlier state to roll back to.
struct Game {
    grid: Grid,
    setup: Setup,
    saved: (Grid, Setup),
}

impl Game {
    fn new(rng: &mut Rng) -> Self {
        let area = random::area(rng, 130);
        let is_endless = chance(rng, 25);
        let mut grid = if is_endless {
            Grid::unbounded()
        } else {
            Grid::bounded(area, Default::default()).unwrap()
        };
        random::furnish(rng, &mut grid, area);
        let mut setup = Setup::random(rng, area);
        setup.field.set_backend(random::pick_from(rng, Backend::available()).unwrap()).unwrap();
        Self { saved: (grid.clone(), setup.clone()), grid, setup }
    }

    fn play(&mut self, rng: &mut Rng) {
        for _ in 0..pick(rng, &[0, 1, 1, 1, 1, 2, 3, 8]) {
            match rng.u32(..100) {
                0..76 => random::edit(rng, &mut self.grid, self.setup.area),
                76..94 => self.setup.change_a_goal(rng),
                94..97 => self.setup.change_a_setting(rng),
                97 => self.saved = (self.grid.clone(), self.setup.clone()),
                98 => self.grid = self.saved.0.clone(),
                _ => self.setup = self.saved.1.clone(),
            }
        }
    }
}

/// What the covered cells of `area` say, but for what is looked up rather than stored.
fn answers(field: &Field, area: Rect) -> Vec<(Option<f64>, Option<Cell>)> {
    let next = |cell| field.cost(cell).and_then(|_| field.step(cell).toward());
    area.cells().map(|cell| (field.cost(cell), next(cell))).collect()
}

#[track_caller]
fn assert_same(field: &Field, fresh: &Field, area: Rect, rng: &mut Rng) {
    if field.hash() != fresh.hash() {
        let pairs = area.cells().zip(answers(field, area)).zip(answers(fresh, area));
        panic!("first difference: {:?}", pairs.into_iter().find(|((_, a), b)| a != b));
    }
    for cell in (0..20).map(|_| random::cell_in(rng, area.grown(30))) {
        match (field.step(cell), fresh.step(cell)) {
            // The two fields have their own ids for the same goal.
            (Step::Arrived(_), Step::Arrived(_)) => {}
            (step, expected) => assert_eq!(step, expected, "{cell}"),
        }
    }
}

fn assert_changes_are_reported(before: &Field, after: &Field, area: Rect) {
    let changed: Vec<Rect> = after.changed_areas().collect();
    for ((cell, old), new) in area.cells().zip(answers(before, area)).zip(answers(after, area)) {
        assert!(
            old == new || changed.iter().any(|area| area.contains(cell)),
            "{cell} is not reported"
        );
    }
}

#[test]
fn repairs_match_a_fresh_solve() {
    let repairs = std::cell::Cell::new((0, 0));
    for_each_seed(60, |rng| {
        let mut game = Game::new(rng);
        for round in 0..50 {
            game.play(rng);
            let before = (round % 8 == 0).then(|| game.setup.field.clone());
            let update = game.setup.field.update(&game.grid).unwrap();
            repairs.update(|(some, all)| (some + u32::from(update == Update::Repaired), all + 1));
            let Setup { field, area, .. } = &game.setup;
            assert!(field.is_current(&game.grid));
            assert_same(field, &game.setup.fresh(&game.grid), *area, rng);
            before.inspect(|before| assert_changes_are_reported(before, field, *area));
        }
        game.setup.check(&game.setup.field, &game.grid, rng);
    });
    let (some, all) = repairs.get();
    assert!(some > all / 2, "only {some} of {all} updates were repairs");
}

/// Edits arrive on every frame. What readers see is always whole: the answer for the frame on
/// which its update began.
fn deferred_updates_match(rng: &mut Rng, work: impl Fn(&mut Field, &Grid, &mut Rng) -> Update) {
    let mut game = Game::new(rng);
    let area = game.setup.area;
    game.setup.field.set_lockstep(rng.bool());
    let (mut shown, mut begun) = (game.setup.field.clone(), None);
    for frame in 0..80 {
        match rng.u32(..10) {
            0..6 => random::edit(rng, &mut game.grid, area),
            6..8 => game.setup.change_a_goal(rng),
            8 if chance(rng, 30) => game.setup.change_a_setting(rng),
            8 if chance(rng, 20) => game.setup = game.setup.clone(),
            _ => {}
        }
        let now = game.setup.fresh(&game.grid);
        let (field, grid) = (&mut game.setup.field, &game.grid);
        let mut update = if chance(rng, 4) {
            begun = None;
            field.update(grid).unwrap()
        } else {
            work(field, grid, rng)
        };
        if update == Update::Pending && frame % 7 == 0 {
            update = field.publish();
        }
        match update {
            Update::Pending => _ = begun.get_or_insert(now),
            Update::Unchanged => assert!(field.is_current(grid)),
            _ => {
                let expected = begun.take().unwrap_or_else(|| now.clone());
                if frame % 4 == 0 {
                    assert_changes_are_reported(&shown, field, area);
                }
                shown = expected;
            }
        }
        assert_same(field, &shown, area, rng);
    }
}

#[test]
fn budgeted_updates_match_a_fresh_solve() {
    for_each_seed(30, |rng| {
        deferred_updates_match(rng, |field, grid, rng| {
            field
                .update_within(grid, Budget::work(pick(rng, &[0, 1, 7, 40, 40, 500, 500])))
                .unwrap()
        });
    });
}

#[cfg(feature = "threads")]
#[test]
fn background_updates_match_a_fresh_solve() {
    for_each_seed(15, |rng| {
        deferred_updates_match(rng, |field, grid, rng| {
            field.set_lockstep(true);
            match rng.u32(..8) {
                0 => field.update_within(grid, Budget::work(5)).unwrap(),
                _ => field.update_in_background(grid).unwrap(),
            }
        });
    });
}

#[test]
fn a_large_batch_is_repaired_if_its_effect_is_small_and_else_solved_afresh() {
    let mut grid = Grid::new(300, 300).unwrap();
    let mut ring = |middle| {
        let inside = Rect::from(middle).grown(5);
        let cells = inside.grown(1).cells().filter(|&cell| !inside.contains(cell));
        cells
            .map(|cell| grid.place(Structure::at(cell).breach_cost(50.0)).unwrap())
            .collect::<Vec<_>>()
    };
    let rings = [(ring((250, 250)), Update::Repaired), (ring((40, 40)), Update::Solved)];
    let solved =
        |grid: &Grid| crate::cases::field_to([Goal::at((40, 40))], Default::default(), grid);
    let mut field = solved(&grid);
    for (walls, expected) in rings {
        for (cost, budget) in
            [(30.0, Budget::UNLIMITED), (70.0, Budget::work(5)), (20.0, Budget::work(5))]
        {
            walls.iter().for_each(|&wall| grid.set_breach_cost(wall, cost).unwrap());
            let mut updates =
                std::iter::repeat_with(|| field.update_within(&grid, budget).unwrap());
            assert_eq!(updates.find(|&update| update != Update::Pending), Some(expected));
            assert_eq!(field.hash(), solved(&grid).hash());
        }
    }
}
