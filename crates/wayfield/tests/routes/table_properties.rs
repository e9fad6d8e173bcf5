//! Tables on random worlds.

use crate::common::model::{Agent, Graph, Ground, LIMIT, units};
use crate::common::random::{self, cell_in, chance, for_each_seed, pick};
use crate::walks::Reference;
use fastrand::Rng;
use wayfield::{Budget, Cell, Grid, Rect, Step, Table, TableMode, TableOptions, Terrain};

const MODES: [TableMode; 2] = [TableMode::Exact, TableMode::Hierarchy];

/// Follows the steps by the reference's prices. Gives the cost and the answer that ended the walk.
fn walk(table: &Table, reference: &Reference, mut from: Cell, to: Cell) -> (i64, Step) {
    let mut cost = 0;
    for _ in 0..=reference.graph.footings.len() {
        let step = table.step(from, to);
        let (Step::Go(next) | Step::Link(next)) = step else { return (cost, step) };
        cost += reference.price(from, next, step == Step::Link(next)).expect("a legal move");
        from = next;
    }
    panic!("the walk to {to} loops");
}

fn check_target(table: &mut Table, reference: &Reference, to: Cell, far: f64) {
    let costs = reference.costs_to(to);
    table.step_now(to, to);
    for &from in reference.graph.footings.keys().filter(|_| !costs.is_empty()) {
        let ((walked, end), best) = (walk(table, reference, from, to), costs.get(&from));
        let Some(&best) = best.filter(|&&best| best <= LIMIT / 2) else {
            assert!(best.is_some() || matches!(end, Step::Unreachable | Step::TooFar), "{end:?}");
            assert_eq!(table.is_far(from, to), Some(true));
            continue;
        };
        assert!(matches!(end, Step::Arrived(_)), "{from} to {to}: {end:?}");
        assert_eq!(table.is_far(from, to), Some(best > units(far)), "{from} to {to}");
        match table.mode() {
            TableMode::Exact => assert_eq!(walked, best),
            _ => assert!(reference.size > 1 || 4 * walked <= 5 * best, "{from} to {to}"),
        }
        assert!((from.x + from.y) % 9 != 0 || table.cost(from, to).map(units) == Some(walked));
    }
}

fn options(rng: &mut Rng) -> (TableOptions, f64) {
    let far = pick(rng, &[0.0, 3.0, 11.5]);
    (TableOptions::default().mode(pick(rng, &MODES)).far(far), far)
}

#[test]
fn walks_arrive_and_cost_what_they_should_while_the_map_changes() {
    for_each_seed(30, |rng| {
        let longest = pick(rng, &[14, 36, 64]);
        let (mut grid, agent) = (random::bounded_grid(rng, longest), random::agent(rng));
        let (area, (options, far)) = (grid.bounds().unwrap(), options(rng));
        let mut table = Table::new(&grid, agent.profile(), options).unwrap();
        let targets = [(); 2].map(|()| cell_in(rng, area));
        for _ in 0..2 {
            table.update_within(&grid, Budget::work(20)).unwrap();
            let reference = Reference::new(&grid, &agent);
            // Rows that are out of date must neither loop nor take a move that is gone.
            for &from in reference.graph.footings.keys().step_by(5) {
                targets.iter().for_each(|&to| _ = walk(&table, &reference, from, to));
            }
            targets.iter().for_each(|&to| check_target(&mut table, &reference, to, far));
            (0..rng.u32(1..4)).for_each(|_| random::edit(rng, &mut grid, area));
        }
    });
}

#[test]
fn answers_depend_on_no_order_history_or_memory_cap() {
    for_each_seed(10, |rng| {
        let area = Rect::new((-7, 3), pick(rng, &[9, 30, 110]), rng.u32(1..14));
        let (mut grid, agent) = (Grid::bounded(area, Terrain::GROUND).unwrap(), random::agent(rng));
        random::furnish(rng, &mut grid, area);
        let (options, earlier) = (options(rng).0, grid.clone());
        let cap = pick(rng, &[400_000, 1 << 30]);
        let mut veteran = Table::new(&grid, agent.profile(), options.memory_cap(cap)).unwrap();
        for _ in 0..7 {
            veteran.step(cell_in(rng, area), cell_in(rng, area));
            veteran.update_within(&grid, Budget::work(pick(rng, &[0, 50, 3000, 30_000]))).unwrap();
            assert!(veteran.memory_bytes() <= cap);
            if chance(rng, 15) {
                grid = earlier.clone();
            }
            random::edit(rng, &mut grid, area);
        }
        veteran.update_within(&grid, Budget::UNLIMITED).unwrap();
        assert!(cap < 1 << 30 || veteran.fullness() == 1.0);
        let mut fresh = Table::new(&grid, agent.profile(), options).unwrap();
        fresh.bake(&grid).unwrap();
        let loaded =
            Table::from_saved(&fresh.save(&grid).unwrap(), &grid, agent.profile(), options)
                .unwrap();
        assert_eq!((fresh.fullness(), loaded.fullness()), (1.0, 1.0));
        let stride = 1 + area.cell_count() as usize / 20;
        for (to, from) in
            area.cells().step_by(stride).flat_map(|to| area.cells().map(move |from| (to, from)))
        {
            let expected = (fresh.step(from, to), fresh.is_far(from, to));
            assert_eq!(
                (veteran.step_now(from, to), veteran.is_far(from, to)),
                expected,
                "{from} to {to}"
            );
            assert_eq!((loaded.step(from, to), loaded.is_far(from, to)), expected);
        }
        assert!(veteran.memory_bytes() <= cap);
    });
}

#[test]
fn a_row_that_passes_its_check_is_the_one_that_would_be_computed() {
    for_each_seed(30, |rng| {
        let (mut grid, agent) = (random::bounded_grid(rng, 8), random::agent(rng));
        let (area, options) = (grid.bounds().unwrap(), options(rng).0);
        let mut veteran = Table::new(&grid, agent.profile(), options).unwrap();
        for _ in 0..6 {
            (0..rng.u32(1..3)).for_each(|_| random::edit(rng, &mut grid, area));
            veteran.update_within(&grid, Budget::UNLIMITED).unwrap();
            let mut fresh = Table::new(&grid, agent.profile(), options).unwrap();
            for (to, from) in area.cells().flat_map(|to| area.cells().map(move |from| (to, from))) {
                let expected = (fresh.step_now(from, to), fresh.is_far(from, to));
                assert_eq!((veteran.step(from, to), veteran.is_far(from, to)), expected);
            }
        }
    });
}

#[test]
fn a_hierarchy_keeps_its_bound_on_a_large_part_of_an_endless_map() {
    for_each_seed(6, |rng| {
        let (mut grid, area) = (Grid::unbounded(), Rect::new((-70, -9), 150, 60));
        random::furnish(rng, &mut grid, area);
        let grounds = vec![Ground::Cost(1.0), Ground::Wall, Ground::Cost(3.0), Ground::Cost(0.5)];
        let agent = Agent { grounds, ..Agent::default() };
        let reference = Reference::of(Graph::new(&grid, &agent, &area.cells().collect()), &agent);
        let options = TableOptions::default().area(area).mode(TableMode::Hierarchy);
        let mut table = Table::new(&grid, agent.profile(), options).unwrap();
        let to = random::pick_from(rng, reference.graph.footings.keys().copied()).unwrap();
        let costs = reference.costs_to(to);
        table.step_now(to, to);
        for &from in reference.graph.footings.keys().step_by(3) {
            match (walk(&table, &reference, from, to), costs.get(&from)) {
                ((walked, Step::Arrived(_)), Some(&best)) => assert!(4 * walked <= 5 * best),
                ((0, Step::NoRouteInCoverage | Step::TooFar), None) => {}
                ((_, Step::TooFar), Some(&best)) if best > LIMIT / 2 => {}
                wrong => panic!("{from} to {to}: {wrong:?}"),
            }
        }
    });
}

#[test]
fn edits_on_every_frame_neither_finish_a_row_nor_starve_it() {
    for_each_seed(12, |rng| {
        let (area, mut agent) = (Rect::new((0, 0), 70, 50), random::agent(rng));
        (agent.size, agent.grounds[0]) = (1, crate::common::model::Ground::Cost(1.0));
        let mut grid = Grid::bounded(area, Terrain::GROUND).unwrap();
        let options = TableOptions::default().mode(TableMode::Exact);
        let mut table = Table::new(&grid, agent.profile(), options).unwrap();
        let (to, mut frames) = (Cell::new(60, 40), 0);
        table.step((0, 0), to);
        while table.rows_computed() == 0 {
            table.update_within(&grid, Budget::work(1)).unwrap();
            random::edit(rng, &mut grid, Rect::new((0, 0), 30, 30));
            frames += 1;
        }
        // Each of its 20 tiles is settled and read out, one a frame.
        assert!((30..400).contains(&frames), "{frames}");
        table.update_within(&grid, Budget::work(0)).unwrap();
        let reference = Reference::new(&grid, &agent);
        reference
            .graph
            .footings
            .keys()
            .step_by(7)
            .for_each(|&from| _ = walk(&table, &reference, from, to));
        let mut fresh = Table::new(&grid, agent.profile(), options).unwrap();
        assert!(area.cells().all(|from| table.step_now(from, to) == fresh.step_now(from, to)));
    });
}
