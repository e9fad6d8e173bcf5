//! Monsters find heroes by the heroes' fields.

use crate::common::sketch::Sketch;
use crate::stage::{BUILDING, CROWDING, DOOR, HERO, MONSTER, Stage};
use wayfield::behavior::{Activity, Aggro, Event, Flanking, Horde, Hunting, Siege};
use wayfield::crowd::Order;
use wayfield::{Grid, Rect, Terrain};

/// From `M` to `H` is a walk of 50 cells.
const MAZE: &str = "M#.......#... / .#.#####.#.#. / .#.#...#...#. / .#.#.#.#####. / ...#H#.......";

#[test]
fn a_monster_solves_a_maze_to_reach_a_hero_in_range() {
    for (range, finds) in [(Some(60.0), true), (Some(30.0), false), (None, false)] {
        let maze = Sketch::new(MAZE, 0.0);
        let mut stage = Stage::on(maze.grid.clone());
        stage.horde = Horde::new().hunting(range.map(|range| Hunting::new(HERO).range(range)));
        let (orc, hero) =
            (stage.monster(maze.cell('M').center()), stage.hero(maze.cell('H').center()));
        assert_eq!(stage.until(500, |stage| stage.fights(orc, hero)).is_some(), finds);
        assert_eq!(stage.events.first(), finds.then_some(&Event::Spotted(orc, hero)));
    }
}

#[test]
fn monsters_take_the_hero_that_is_the_shortest_walk_away_and_add_no_fields() {
    let mut stage = Stage::on(Grid::unbounded());
    stage.horde = Horde::new().hunting(Hunting::new(HERO));
    stage.paint(Rect::new((-3, -12), 1, 25), Terrain::WALL);
    let [behind_wall, in_open] = [(-5.5, 0.5), (15.5, 0.5)].map(|at| stage.hero(at));
    let (near, far) = (stage.monsters(Rect::new((0, -4), 5, 8)), stage.monster((200.5, 0.5)));
    stage.run(10);
    // The profile weighs a layer, so each hero has a field with it and one without.
    assert!(near.iter().all(|&orc| stage.activity(orc) == Activity::Hunting(in_open)));
    assert_eq!((stage.activity(far), stage.crowd.fields().count()), (Activity::Idle, 2 * 2));
    stage.crowd.remove(in_open).unwrap();
    stage.run(60);
    assert!(near.iter().all(|&orc| stage.activity(orc) == Activity::Hunting(behind_wall)));
    assert_eq!((stage.crowd.fields().count(), stage.crowd.shared_fields()), (2, 0));
    stage.horde.clone().disband(&mut stage.crowd);
    assert_eq!(stage.crowd.fields().count(), 0);
}

#[test]
fn a_hero_that_runs_is_run_down() {
    let mut stage = Stage::open(120, 30);
    stage.horde = Horde::new().hunting(Hunting::new(HERO).range(20.0));
    (1..10).for_each(|n| stage.paint(Rect::new((10 * n, 5 * (n % 2)), 1, 25), Terrain::WALL));
    let (orc, hero) = (stage.monster((7.5, 8.5)), stage.hero((12.5, 8.5)));
    stage.crowd.set_speed(hero, 3.2).unwrap();
    stage.crowd.order(hero, Order::go_to((115.0, 15.0))).unwrap();
    stage.until(1500, |stage| stage.fights(orc, hero)).unwrap();
    assert!(stage.at(hero).x > 25.0 && !stage.events.contains(&Event::Lost(orc, hero)));
}

#[test]
fn with_a_clear_way_a_monster_heads_for_the_hero_itself_but_not_through_a_swamp() {
    let mut stage = Stage::open(20, 20);
    stage.horde = Horde::new().hunting(Hunting::new(HERO));
    let (orc, hero) = (stage.monster((2.5, 10.05)), stage.hero((12.5, 10.05)));
    let mut swampy = stage.clone();
    // The field leads to the middle of the hero's cell, at y = 10.5.
    let keeps_line = |stage: &mut Stage| {
        assert!((stage.at(orc).y - 10.05).abs() < 0.08);
        stage.fights(orc, hero)
    };
    stage.until(100, keeps_line).unwrap();

    swampy.paint(Rect::new((6, 8), 3, 5), Terrain::new(19));
    let stays_dry = |stage: &mut Stage| {
        assert!(!Rect::new((7, 9), 1, 3).contains(stage.at(orc).cell()));
        stage.fights(orc, hero)
    };
    swampy.until(160, stays_dry).unwrap();
}

#[test]
fn hunters_with_a_siege_open_doors_on_their_way() {
    for siege in [Some(Siege::default()), None] {
        let mut stage = Stage::open(20, 1);
        stage.horde = Horde::new().hunting(Hunting::new(HERO)).siege(siege);
        stage.build((9, 0), 0.0, DOOR);
        let (orc, hero) = (stage.monster((2.5, 0.5)), stage.hero((15.5, 0.5)));
        assert_eq!(stage.until(200, |stage| stage.fights(orc, hero)).is_some(), siege.is_some());
    }
}

#[test]
fn aggro_goes_before_hunting_and_hunting_before_the_siege() {
    let mut stage = Stage::open(60, 20);
    stage.build((59, 10), 1e5, BUILDING);
    let siege = stage.siege();
    stage.horde = Horde::new().siege(siege).hunting(Hunting::new(HERO)).aggro(Aggro::new(DOOR));
    let (orc, hero, pest) =
        (stage.monster((20.5, 10.5)), stage.hero((2.5, 10.5)), stage.hero((20.5, 17.5)));
    stage.crowd.set_tags(pest, DOOR).unwrap();
    for (activity, gone) in [
        (Activity::Chasing(pest), pest),
        (Activity::Hunting(hero), hero),
        (Activity::Marching, orc),
    ] {
        stage.run(12);
        assert_eq!(stage.activity(orc), activity);
        stage.crowd.remove(gone).unwrap();
    }
}

#[test]
fn four_monsters_at_a_fork_split_up_and_arrive_from_both_sides() {
    // The way over the top is 2 cells shorter.
    let rows = "########......... / ########.#######. / ########.#######H / MMMM.....#######. \
        / ########.#######. / ########.#######. / ########.........";
    for is_on in [true, false] {
        let map = Sketch::new(rows, 0.0);
        let mut stage = Stage::on(map.grid.clone());
        stage.horde = Horde::new().hunting(Hunting::new(HERO));
        stage.flanking = is_on.then(|| Flanking::new(CROWDING).tagged(MONSTER));
        let hero = stage.hero(map.cell('H').center());
        let orcs: Vec<_> = map.cells('M').map(|cell| stage.monster(cell.center())).collect();
        // Too soon for any to have turned back from a queue.
        stage.run(200);
        let from = |side: f64| {
            orcs.iter().any(|&orc| stage.fights(orc, hero) && (stage.at(orc).y - 2.5) * side > 0.0)
        };
        assert_eq!((from(-1.0), from(1.0)), (true, is_on));
    }
}

#[test]
fn heroes_that_are_replaced_leave_no_fields_behind() {
    let mut stage = Stage::open(20, 20);
    stage.horde = Horde::new().hunting(Hunting::new(HERO).range(5.0));
    stage.monster((1.5, 1.5));
    let mut fields_after = |updates| {
        for _ in 0..updates {
            let heroes = [5.5, 9.5].map(|x| stage.hero((x, 9.5)));
            stage.step();
            heroes.into_iter().for_each(|hero| stage.crowd.remove(hero).unwrap());
        }
        stage.crowd.fields().count()
    };
    assert_eq!(fields_after(60), fields_after(60));
}

#[test]
fn a_released_member_is_no_longer_among_the_attacks() {
    let mut stage = Stage::open(20, 20);
    stage.horde = Horde::new().hunting(Hunting::new(HERO));
    let hero = stage.hero((9.5, 9.5));
    let orcs = [(8.5, 9.5), (10.5, 9.5), (9.5, 8.5)].map(|at| stage.monster(at));
    assert!(stage.until(60, |stage| orcs.iter().all(|&orc| stage.fights(orc, hero))).is_some());
    for (gone, orc) in orcs.into_iter().enumerate() {
        assert!(stage.horde.attacks().iter().map(|attack| &attack.0).eq(&orcs[gone..]));
        stage.horde.release(&mut stage.crowd, orc).unwrap();
        stage.horde.enlist(&stage.crowd, orc).unwrap();
    }
    assert!(stage.horde.attacks().is_empty());
}
