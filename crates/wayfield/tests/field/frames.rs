//! What a game that edits and updates on every frame can count on.

use crate::cases::field_to;
use crate::common::random::{self, for_each_seed};
use crate::setup::Setup;
use wayfield::{Budget, Field, Goal, Grid, Layer, Profile, Rect, Step, Terrain, Update};

/// A wall down the middle with one door, and a goal west of it.
fn two_rooms() -> (Grid, Field) {
    let mut grid = Grid::new(200, 200).unwrap();
    grid.set_terrain(Rect::new((180, 0), 1, 200), Terrain::WALL).unwrap();
    grid.set_terrain((180, 100), Terrain::GROUND).unwrap();
    let field = field_to([Goal::at((5, 100))], Profile::default(), &grid);
    (grid, field)
}

#[test]
fn the_only_door_closes_and_the_last_goal_goes() {
    let (mut grid, mut field) = two_rooms();
    let open = field.hash();
    grid.set_terrain((180, 100), Terrain::WALL).unwrap();
    assert_eq!(field.update(&grid), Ok(Update::Repaired));
    assert_eq!((field.step((199, 0)), field.reached()), (Step::Unreachable, 180 * 200));
    assert!(field.changed_areas().all(|area| area.last().x >= 160));

    grid.set_terrain((180, 100), Terrain::GROUND).unwrap();
    assert_eq!((field.update(&grid), field.hash()), (Ok(Update::Repaired), open));

    field.clear_goals();
    // Taking every cost away is slower than starting over.
    assert_eq!(field.update(&grid), Ok(Update::Solved));
    assert_eq!((field.step((5, 100)), field.reached()), (Step::Unreachable, 0));
    assert_eq!((field.update(&grid), field.changed_areas().count()), (Ok(Update::Unchanged), 0));
}

#[test]
fn another_grid_a_clone_edited_apart_and_a_flood_of_edits_are_all_noticed() {
    let (grid, mut field) = two_rooms();
    let mut others = [
        grid.clone(),
        grid.clone(),
        Grid::new(200, 200).unwrap(),
        Grid::unbounded(),
        grid.clone(),
        grid,
    ];
    others[0].set_terrain((6, 100), Terrain::WALL).unwrap();
    others[1].set_terrain((4, 100), Terrain::WALL).unwrap();
    for cell in Rect::new((10, 0), 150, 150).cells() {
        others[5]
            .set_terrain(cell, Terrain::new(u16::from(cell.x % 3 == 0 && cell.y % 7 != 0)))
            .unwrap();
    }
    for other in others.iter().chain(others.iter().rev().skip(1)) {
        assert!(!field.is_current(other));
        field.update(other).unwrap();
        assert_eq!(field.hash(), field_to([Goal::at((5, 100))], Profile::default(), other).hash());
    }
}

#[test]
fn only_a_field_that_names_a_layer_depends_on_it() {
    let (mut grid, careless) = two_rooms();
    let mut careful =
        field_to([Goal::at((5, 100))], Profile::default().penalty(Layer::new(3), 2.0), &grid);
    grid.set_penalty(Layer::new(3), (180, 100), 10.0).unwrap();
    assert!(careless.is_current(&grid) && !careful.is_current(&grid));
    careful.update(&grid).unwrap();
    assert_eq!(careful.cost((199, 100)), Some(194.0 + 20.0));
}

type Work = fn(&mut Field, &Grid) -> Update;

const DEFERRED: &[Work] = &[
    |field, grid| field.update_within(grid, Budget::work(0)).unwrap(),
    |field, grid| field.update_within(grid, Budget::time(std::time::Duration::ZERO)).unwrap(),
    #[cfg(feature = "threads")]
    |field, grid| field.update_in_background(grid).unwrap(),
];

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs a clock")]
fn edits_on_every_frame_do_not_starve_an_update() {
    for work in DEFERRED {
        let (mut grid, _) = two_rooms();
        let mut field = Field::new(Profile::default());
        field.add_goal(Goal::at((5, 100))).unwrap();
        let mut published = 0;
        for frame in 0u16.. {
            grid.set_terrain((180, 100), Terrain::new(frame % 2)).unwrap();
            let before = field.step((199, 100));
            assert_eq!(before == Step::Pending, published == 0);
            match work(&mut field, &grid) {
                Update::Pending => {
                    assert!(field.step((199, 100)) == before && !field.is_current(&grid))
                }
                _ if published == 3 => break,
                _ => published += 1,
            }
            std::thread::sleep(std::time::Duration::from_micros(u64::from(frame / 1000) * 20));
        }
        while work(&mut field, &grid) != Update::Unchanged {}
        assert_eq!(field.hash(), field_to([Goal::at((5, 100))], Profile::default(), &grid).hash());
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs a clock")]
fn lockstep_peers_see_the_same_answer_on_every_tick() {
    for_each_seed(6, |rng| {
        let mut grid = random::bounded_grid(rng, 120);
        let area = grid.bounds().unwrap();
        let mut field = Setup::random(rng, area).field;
        field.set_lockstep(true);
        let fast: Work = |field, grid| field.update_within(grid, Budget::UNLIMITED).unwrap();
        let mut peers: Vec<_> =
            DEFERRED.iter().chain([&fast]).map(|work| (work, field.clone())).collect();
        for tick in 0..60 {
            random::edit(rng, &mut grid, area);
            for (work, field) in &mut peers {
                work(field, &grid);
                if tick % 4 == 3 {
                    field.publish();
                }
            }
            if tick % 10 == 5 {
                // One peer is restored from a copy that was taken in the middle of an update.
                peers[0].1 = peers[1].1.clone();
            }
            assert!(
                peers.iter().all(|(_, field)| field.hash() == peers[0].1.hash()),
                "tick {tick}"
            );
        }
        assert_ne!(peers[0].1.step(area.origin()), Step::Pending);
    });
}
