//! Fields on a map with no edge.

use crate::common::sketch::assert_near;
use wayfield::{Cell, Field, Goal, Grid, Profile, Rect, Step, Structure, Tags, Terrain, Update};

const PATCH: u64 = 51 * 51;

#[test]
fn patches_merge_split_and_are_freed() {
    let (grid, mut field) = (Grid::unbounded(), Field::new(Profile::default()));
    let home = field.add_goal(Goal::at((0, 0))).unwrap();
    let scout = field.add_goal(Goal::at((1_000_000, 0)).worth(100.0)).unwrap();
    field.update(&grid).unwrap();
    assert_eq!(
        (field.reached(), field.cost((25, 0)), field.cost((26, 0))),
        (2 * PATCH, Some(25.0), None)
    );

    field.replace_goal(scout, Goal::at((51, 0)).worth(100.0)).unwrap();
    field.update(&grid).unwrap();
    assert_eq!((field.reached(), field.cost((0, 0))), (2 * PATCH, Some(-49.0)));

    field.replace_goal(scout, Goal::at((52, 0)).worth(100.0)).unwrap();
    field.update(&grid).unwrap();
    assert_eq!(field.cost((0, 0)), Some(0.0));

    field.set_areas(&[Rect::new((26, 3), 1, 1), Rect::new((-900, 0), 4, 4)]).unwrap();
    field.update(&grid).unwrap();
    assert!(field.cost((0, 0)) < Some(0.0));
    assert_eq!(field.step((-900, 0)), Step::NoRouteInCoverage);

    field.set_areas(&[]).unwrap();
    [home, scout].into_iter().for_each(|goal| _ = field.remove_goal(goal).unwrap());
    field.update(&grid).unwrap();
    assert_eq!((field.covered_areas().count(), field.step((0, 0))), (0, Step::Outside(None)));
}

#[test]
fn memory_is_given_back_when_a_large_patch_goes() {
    let (grid, mut field) = (Grid::unbounded(), Field::new(Profile::default()));
    let goal = field.add_goal(Goal::at(Rect::new((0, 0), 700, 700))).unwrap();
    field.update(&grid).unwrap();
    let full = field.memory();
    field.remove_goal(goal).unwrap();
    field.update(&grid).unwrap();
    let left = field.memory();
    assert!(
        left.answer + left.prepared < (full.answer + full.prepared) / 3,
        "{left:?} of {full:?}"
    );
}

#[test]
fn far_agents_head_for_the_best_goal_as_the_crow_flies() {
    let (mut grid, mut field) = (Grid::unbounded(), Field::new(Profile::default()));
    grid.place(Structure::at(Rect::new((0, 0), 4, 4)).tags(Tags::bit(0))).unwrap();
    let keep = grid.place(Structure::at((1000, 2)).tags(Tags::bit(0))).unwrap();
    field.target_structures(Tags::bit(0));
    field.update(&grid).unwrap();
    assert_eq!(field.step((400, 2)), Step::Outside(Some(Cell::new(3, 2))));
    grid.set_worth(keep, 300.0).unwrap();
    field.update(&grid).unwrap();
    assert_eq!(field.step((400, 2)), Step::Outside(Some(Cell::new(1000, 2))));
}

#[test]
fn what_is_not_loaded_has_the_terrain_that_the_game_chose() {
    let (mut grid, mut field) =
        (Grid::unbounded_with(Terrain::WALL), Field::new(Profile::default()));
    grid.set_terrain(Rect::new((0, 0), 24, 8), Terrain::GROUND).unwrap();
    field.add_goal(Goal::at((0, 0))).unwrap();
    field.update(&grid).unwrap();
    let chunk = grid.unload(Rect::new((8, 0), 8, 8)).unwrap();
    assert_eq!(field.update(&grid), Ok(Update::Repaired));
    assert_eq!(
        [field.step((20, 0)), field.step((9, 0))],
        [Step::NoRouteInCoverage, Step::InWall(Some(Cell::new(7, 0)))]
    );
    grid.load(&chunk).unwrap();
    field.update(&grid).unwrap();
    assert_near(field.cost((20, 0)), 20.0);
}

#[test]
fn a_goal_may_stand_in_the_corner_of_the_world() {
    let (grid, corner) = (Grid::unbounded(), Cell::new(1 << 30, -(1 << 30)));
    let mut field = Field::new(Profile::default());
    field.add_goal(Goal::at(corner)).unwrap();
    field.update(&grid).unwrap();
    assert_eq!(field.reached(), 26 * 26);
    assert_eq!(
        [field.step(corner.offset(1, 0)), field.step((0, 0))],
        [Step::Outside(None), Step::Outside(Some(corner))]
    );
}
