//! Crowded cells cost more.

use crate::stage::{CROWDING, HERO, Stage};
use wayfield::behavior::Flanking;
use wayfield::crowd::{Agent, Order};
use wayfield::{Rect, Terrain};

/// The steps that 2,000 agents take, and how often each turns from one way to the other, at most
/// and in all.
fn clear(flanking: Option<Flanking>) -> (usize, u32, u32) {
    let mut stage = Stage::open(110, 100);
    stage.flanking = flanking;
    stage.paint(Rect::new((60, 0), 4, 100), Terrain::WALL);
    stage.paint(Rect::new((60, 24), 4, 3), Terrain::GROUND);
    stage.paint(Rect::new((60, 70), 4, 16), Terrain::GROUND);
    let field = stage.field_to(Rect::new((90, 15), 4, 20));
    for cell in Rect::new((5, 5), 50, 40).cells() {
        let id = stage.crowd.add(Agent::at(cell.center())).unwrap();
        stage.crowd.order(id, Order::follow(field)).unwrap();
    }
    // A turn is a walk of 8 cells south after one of 8 north, or the reverse, before the wall.
    let mut walks: Vec<_> =
        stage.crowd.agents().map(|agent| (agent.position().y, 0.0, 0)).collect();
    let steps = stage.until(9000, |stage| {
        for agent in stage.crowd.agents().filter(|agent| agent.position().x < 60.0) {
            let ((extreme, way, turns), y) = (&mut walks[agent.id().index()], agent.position().y);
            if (y - *extreme) * *way > 0.0 {
                *extreme = y;
            } else if (y - *extreme).abs() > 8.0 {
                *turns += u32::from(*way != 0.0);
                (*extreme, *way) = (y, (y - *extreme).signum());
            }
        }
        stage.is_cleared()
    });
    let turns = walks.iter().map(|walk| walk.2);
    (steps.unwrap(), turns.clone().max().unwrap(), turns.sum())
}

#[test]
fn a_longer_wide_way_clears_a_horde_a_quarter_sooner_and_nobody_dithers() {
    let (with, without) = (clear(Some(Flanking::new(CROWDING))), clear(None));
    assert!(with.0 <= without.0 * 3 / 4, "{with:?} {without:?}");
    // Going round by the wide way takes up to two turns.
    assert!(with.1 <= 3 && with.2 < 500, "{with:?}");
}

#[test]
fn a_jam_costs_what_it_is_told_to_and_the_cost_goes_when_it_does() {
    let mut stage = Stage::open(21, 21);
    stage.flanking = Some(Flanking::new(CROWDING).jam_cost(10.0).tagged(HERO));
    let heroes: Vec<_> =
        Rect::new((17, 17), 4, 4).cells().map(|cell| stage.hero(cell.center())).collect();
    stage.monsters(Rect::new((2, 2), 4, 4));
    stage.run(200);
    // Each covers 0.8 × 0.8 of its cell.
    let costs =
        [(18, 18), (20, 20), (3, 3), (10, 10)].map(|cell| stage.grid.penalty(CROWDING, cell));
    assert!(
        costs[..2].iter().all(|cost| (4.8..=6.4).contains(cost)) && costs[2..] == [0.0; 2],
        "{costs:?}"
    );

    let mut disbanded = stage.grid.clone();
    stage.flanking.clone().unwrap().disband(&mut disbanded);
    assert_eq!(disbanded.penalty(CROWDING, (18, 18)), 0.0);

    heroes.into_iter().for_each(|id| stage.crowd.remove(id).unwrap());
    let steps = stage.until(1500, |stage| stage.grid.penalty(CROWDING, (18, 18)) == 0.0);
    assert!(steps.is_some_and(|steps| steps > 48));
}

#[test]
fn a_crowd_that_sets_off_does_not_flee_the_cost_of_its_own_standing() {
    let mut stage = Stage::open(160, 140);
    stage.flanking = Some(Flanking::new(CROWDING));
    let (field, starts) = (stage.field_to(Rect::new((150, 68), 4, 4)), Rect::new((40, 25), 40, 90));
    let agents: Vec<_> = starts.cells().map(|cell| Agent::at(cell.center())).collect();
    let ids = stage.crowd.add_all(&agents).unwrap();
    stage.run(150);
    stage.crowd.order_all(&ids, Order::follow(field)).unwrap();
    let mut has_fled = vec![false; ids.len()];
    for _ in 0..12 {
        stage.run(20);
        for ((has_fled, &id), start) in has_fled.iter_mut().zip(&ids).zip(starts.cells()) {
            *has_fled |= stage.at(id).x < start.center().x - 10.0;
        }
    }
    let fled = has_fled.iter().filter(|&&has_fled| has_fled).count();
    assert!(fled < ids.len() / 50, "{fled}");
}

#[test]
fn a_queue_at_the_only_gate_takes_at_most_15_percent_longer_than_without() {
    let [with, without] = [Some(Flanking::new(CROWDING)), None].map(|flanking| {
        let mut stage = Stage::open(60, 50);
        stage.flanking = flanking;
        stage.paint(Rect::new((40, 0), 4, 50), Terrain::WALL);
        stage.paint(Rect::new((40, 24), 4, 3), Terrain::GROUND);
        let order = Order::follow(stage.field_to(Rect::new((55, 15), 4, 20)));
        for cell in Rect::new((15, 10), 20, 30).cells() {
            stage.crowd.add_with_order(Agent::at(cell.center()), order.clone()).unwrap();
        }
        stage.until(4000, Stage::is_cleared).unwrap()
    });
    assert!(with <= without * 115 / 100, "{with} {without}");
}
