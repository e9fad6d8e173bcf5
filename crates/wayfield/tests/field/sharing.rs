//! The tiles that a grid keeps prepared change no answer, and are made once.

use crate::common::random::{self, for_each_seed};
use wayfield::{Field, Flow, Goal, Grid, Layer, Profile, Rect, Router, Structure, Terrain, Trip};

fn solved(grid: &Grid, profile: &Profile, goal: Rect) -> Field {
    let mut field = Field::new(profile.clone());
    field.add_goal(Goal::at(goal)).unwrap();
    field.update(grid).unwrap();
    field
}

fn pillars(side: u32) -> Grid {
    let mut grid = Grid::new(side, side).unwrap();
    let kind = |cell: wayfield::Cell| Terrain::new(u16::from(cell.x % 5 == 2 && cell.y % 7 == 3));
    grid.set_terrain_with(grid.bounds().unwrap(), kind).unwrap();
    grid
}

/// A loaded grid has nothing prepared.
#[test]
fn clones_that_are_edited_apart_each_get_their_own_answers() {
    for_each_seed(60, |rng| {
        let mut grids = vec![random::bounded_grid(rng, 60)];
        let area = grids[0].bounds().unwrap();
        let profiles = [0; 2].map(|_| random::agent(rng).profile());
        for _ in 0..20 {
            let at = rng.u32(..grids.len() as u32) as usize;
            if random::chance(rng, 30) {
                grids.push(grids[at].clone());
            }
            (0..rng.u32(..4)).for_each(|_| random::edit(rng, &mut grids[at], area));
            let grid = &grids[rng.u32(..grids.len() as u32) as usize];
            let (profile, goal) =
                (&profiles[usize::from(rng.bool())], random::rect_in(rng, area, 3));
            let fresh = Grid::from_saved(&grid.save()).unwrap();
            assert_eq!(solved(grid, profile, goal).hash(), solved(&fresh, profile, goal).hash());
        }
    });
}

#[test]
fn further_readers_and_clones_prepare_nothing() {
    let (mut grid, profile) = (pillars(200), Profile::default());
    let (before, goal) = (grid.clone(), Rect::new((0, 0), 1, 1));
    assert_eq!(grid.prepared_bytes(), 0);
    solved(&grid, &profile, goal);
    let one = grid.prepared_bytes();
    assert!(one > 13 * 13 * 500, "{one}");
    assert_eq!(before.prepared_bytes(), one);

    solved(&before, &profile, Rect::new((150, 150), 2, 2));
    grid.set_terrain((100, 100), Terrain::WALL).unwrap();
    solved(&grid, &profile, goal);
    assert_eq!([&grid, &before].map(Grid::prepared_bytes), [one; 2]);

    let mut outward = solved(&grid, &profile, goal);
    outward.set_flow(Flow::Outward);
    outward.update(&grid).unwrap();
    let both = grid.prepared_bytes();
    Router::new(profile).unwrap().route(&grid, Trip::new((0, 0), (199, 150))).unwrap();
    assert_eq!(grid.prepared_bytes(), both);
}

#[test]
fn prices_that_come_and_go_leave_the_right_moves() {
    const FIRE: Layer = Layer::new(0);
    let (mut grid, profile) = (pillars(48), Profile::default().penalty(FIRE, 1.0));
    grid.set_terrain(Rect::new((10, 10), 28, 28), Terrain::GROUND).unwrap();
    let wall = grid.place(Structure::at(Rect::new((40, 0), 2, 40))).unwrap();
    let goal = Rect::new((47, 0), 1, 1);
    let bare = solved(&grid, &profile, goal).hash();
    grid.set_penalty(FIRE, Rect::new((5, 5), 30, 30), 3.0).unwrap();
    grid.set_breach_cost(wall, 9.0).unwrap();
    let fresh = Grid::from_saved(&grid.save()).unwrap();
    assert_eq!(solved(&grid, &profile, goal).hash(), solved(&fresh, &profile, goal).hash());
    grid.clear_penalties(FIRE);
    grid.set_breach_cost(wall, 0.0).unwrap();
    assert_eq!(solved(&grid, &profile, goal).hash(), bare);
}

#[test]
fn a_long_walk_over_an_endless_grid_keeps_a_bounded_part_of_it() {
    let (mut grid, mut most) = (Grid::unbounded(), Vec::new());
    for camp in 0..900 {
        let place = Rect::new((camp * 128 + 60, 60), 1, 1);
        grid.set_terrain(place, Terrain::WALL).unwrap();
        solved(&grid, &Profile::default(), place.grown(1));
        most.push(grid.prepared_bytes());
    }
    assert_eq!(most[..300].iter().max(), most[600..].iter().max());
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn threads_prepare_one_grid_side_by_side() {
    let (grid, profile, goal) = (pillars(300), Profile::default(), Rect::new((9, 9), 1, 1));
    let expected = solved(&pillars(300), &profile, goal).hash();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(solved(&grid, &profile, goal).hash(), expected));
        }
    });
}
