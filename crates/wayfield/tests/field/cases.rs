//! Small maps with known answers. Each stands for a kind of fault.

use crate::common::sketch::{Sketch, assert_near};
use wayfield::{
    Backend, Cell, Field, Flow, Goal, Grid, Link, Passage, Point, Profile, Rect, Step, Structure,
    Tags, Terrain,
};

pub fn field_to(goals: impl IntoIterator<Item = Goal>, profile: Profile, grid: &Grid) -> Field {
    let mut field = Field::new(profile);
    goals.into_iter().for_each(|goal| _ = field.add_goal(goal).unwrap());
    field.update(grid).unwrap();
    field
}

pub fn field_to_t(map: &Sketch) -> Field {
    field_to(map.cells('T').map(Goal::at), Sketch::profile(), &map.grid)
}

fn go(x: i32, y: i32) -> Step {
    Step::Go(Cell::new(x, y))
}

#[test]
fn a_goal_keeps_its_own_value() {
    let map = Sketch::new("TT..", 0.0);
    let costs = |field: &Field| [0, 1, 2, 3].map(|x| field.cost((x, 0)).unwrap());
    let field = field_to_t(&map);
    assert_eq!(costs(&field), [0.0, 0.0, 1.0, 2.0]);
    assert!(map.cells('T').all(|cell| matches!(field.step(cell), Step::Arrived(_))));

    let field =
        field_to([Goal::at((0, 0)).worth(5.0), Goal::at((1, 0))], Profile::default(), &map.grid);
    assert_eq!((costs(&field), field.step((1, 0))), ([-5.0, -4.0, -3.0, -2.0], go(0, 0)));
}

#[test]
fn a_breach_cost_is_paid_once() {
    for (wall, cost, first_step) in [(3.0, 2.0, go(1, 0)), (5.0, 3.0, go(0, 1))] {
        let mut map = Sketch::new("S.W.T / .###. / .....", wall);
        map.grid
            .place(Structure::at((4, 0)).worth(10.0).breach_cost(5.0).tags(Tags::bit(0)))
            .unwrap();
        let mut field = Field::new(Profile::default());
        field.target_structures(Tags::bit(0));
        field.update(&map.grid).unwrap();
        assert_eq!(
            [(4, 0), (3, 0), (0, 0)].map(|cell| field.cost(cell).unwrap()),
            [-10.0, -4.0, cost]
        );
        assert_eq!([field.step((3, 0)), field.step((0, 0))], [go(4, 0), first_step]);
    }
}

#[test]
fn nobody_slips_between_walls() {
    assert_near(field_to_t(&Sketch::new("SW / WT", 9.0)).cost((0, 0)), 11.0);
    assert_near(field_to_t(&Sketch::new("S... / ..#. / .#.. / ...T", 0.0)).cost((0, 0)), 6.0);
}

#[test]
fn nobody_swings_out() {
    let field = field_to_t(&Sketch::new("..... / S...T / .....", 0.0));
    assert!(field.path((0, 1)).eq(Rect::new((0, 1), 5, 1).cells()));
    assert_near(field.cost((0, 1)), 4.0);
}

#[test]
fn large_totals_saturate() {
    let mut map = Sketch::new("SWWWT#.", 1_500_000.0);
    let mut field = field_to_t(&map);
    assert_eq!([field.step((0, 0)), field.step((6, 0))], [Step::TooFar, Step::Unreachable]);
    assert_near(field.cost((1, 0)), 3_000_003.0);
    map.grid.remove(map.grid.structure_at((2, 0)).unwrap()).unwrap();
    field.update(&map.grid).unwrap();
    assert_near(field.cost((0, 0)), 3_000_004.0);

    let profile = Profile::default().terrain(Terrain::GROUND, 254.0);
    assert_near(
        field_to([Goal::at((0, 0))], profile, &Grid::new(301, 1).unwrap()).cost((300, 0)),
        76_200.0,
    );
}

#[test]
fn costs_may_span_the_whole_range_within_a_few_cells() {
    let map = Sketch::new("TWWW.W..", 2_500_000.0);
    let field = field_to([Goal::at((0, 0)).worth(4_000_000.0)], Profile::default(), &map.grid);
    assert_near(field.cost((5, 0)), 3_500_005.0);
    assert_eq!([field.step((5, 0)), field.step((6, 0))], [go(4, 0), Step::TooFar]);
}

#[test]
fn a_thick_structure_is_paid_for_once() {
    assert_near(field_to_t(&Sketch::new("SWWWT", 9.0)).cost((0, 0)), 31.0);
    let mut map = Sketch::new("S...T", 0.0);
    map.grid.place(Structure::at(Rect::new((1, 0), 3, 1)).breach_cost(9.0)).unwrap();
    assert_near(field_to_t(&map).cost((0, 0)), 13.0);
}

#[test]
fn no_move_is_free() {
    let mut map = Sketch::new("T0000 / ##### / 00000", 0.0);
    let link = Link::new((4, 0), (4, 2)).cost(0.0);
    map.grid.add_link(link).unwrap();
    map.grid.add_link(link.reversed()).unwrap();
    let field = field_to_t(&map);
    assert_eq!(field.path((0, 2)).take(99).count(), 10);
    assert_eq!([field.step((4, 2)), field.step((4, 0))], [Step::Link(Cell::new(4, 0)), go(3, 0)]);
    assert_near(field.cost((0, 2)), 1.0 + 8.0 / 408.0);
}

#[test]
fn outward_is_not_inward() {
    let map = Sketch::new("91", 0.0);
    let mut field = field_to([Goal::at((0, 0))], Sketch::profile(), &map.grid);
    assert_near(field.cost((1, 0)), 9.0);
    field.set_flow(Flow::Outward);
    field.update(&map.grid).unwrap();
    assert_near(field.cost((1, 0)), 1.0);
}

#[test]
fn a_target_in_or_behind_a_wall_has_no_route() {
    for x in [3, 4] {
        let field =
            field_to([Goal::at((x, 0))], Profile::default(), &Sketch::new("S..#.", 0.0).grid);
        assert_eq!((field.step((0, 0)), field.cost((0, 0))), (Step::Unreachable, None));
    }
}

#[test]
fn an_agent_in_a_wall_is_shown_the_way_out() {
    let field = field_to_t(&Sketch::new(".#.#.T / ...#.. / ......", 0.0));
    assert_eq!(field.step((1, 0)), Step::InWall(Some(Cell::new(1, 1))));
    assert_near(field.cost((1, 1)), 5.8284);
}

#[test]
fn an_agent_on_a_shore_is_led_off_it_and_not_through_a_wall() {
    let field = field_to_t(&Sketch::new("T~~~#. / .##### / ....~.", 0.0));
    assert_eq!(field.step((3, 0)), Step::Avoided(Some(Cell::new(2, 0))));
    assert_eq!(field.step((4, 2)), Step::Avoided(Some(Cell::new(3, 2))));
    assert_eq!(field.step((5, 2)), Step::Unreachable);
}

#[test]
fn a_map_of_any_size_is_reached_whole() {
    let field = field_to([Goal::at((0, 0))], Profile::default(), &Grid::new(19, 17).unwrap());
    assert_near(field.cost((18, 16)), 24.6274);
    assert_eq!((field.reached(), field.step((19, 16))), (323, Step::Outside(None)));
}

#[test]
fn any_offset_gives_the_same_answer() {
    for origin in [(-2, -1), (13, 15), (-(1 << 30), -(1 << 30)), ((1 << 30) - 3, (1 << 30) - 1)] {
        let field = field_to_t(&Sketch::at(origin, "S#.T / ....", 0.0));
        assert_near(field.cost(origin), 4.4142);
        let in_wall = Point::new(f64::from(origin.0) + 1.5, f64::from(origin.1) + 0.5);
        assert!(matches!(field.step(in_wall.cell()), Step::InWall(Some(_))));
    }
}

#[test]
fn answers_follow_edits() {
    let mut map = Sketch::new("S...T / .###. / .....", 0.0);
    let mut field = field_to_t(&map);
    assert_near(field.cost((0, 0)), 4.0);
    for (cell, terrain, cost) in [
        ((2, 0), Terrain::WALL, Some(8.0)),
        ((2, 2), Terrain::WALL, None),
        ((2, 0), Terrain::GROUND, Some(4.0)),
    ] {
        map.grid.set_terrain(cell, terrain).unwrap();
        field.update(&map.grid).unwrap();
        assert_eq!(field.cost((0, 0)), cost);
    }
}

#[test]
fn wide_agents_take_wide_ways() {
    let map = Sketch::new("S..#T.. / ....... / ...#... / ...#... / ....... / .......", 0.0);
    let cost = |size| {
        field_to([Goal::at(map.cell('T'))], Profile::default().size(size), &map.grid).cost((0, 0))
    };
    assert_near(cost(1), 5.4142);
    assert_near(cost(2), 11.4142);
    assert_eq!(cost(3), None);
}

#[test]
fn a_wide_agent_pays_for_all_that_it_must_break_to_fit() {
    let map = Sketch::new("S.W.. / ..W.T / ..#..", 7.0);
    let field = field_to([Goal::at(map.cell('T'))], Profile::default().size(2), &map.grid);
    assert_near(field.cost((0, 0)), 3.0 + 2.0 * 7.0);
}

#[test]
fn ties_do_not_depend_on_history() {
    let mut map = Sketch::new("... / S#T / ...", 0.0);
    let mut field = field_to_t(&map);
    for backend in Backend::available() {
        field.set_backend(backend).unwrap();
        for (side, terrain) in
            [(0, Terrain::WALL), (0, Terrain::GROUND), (2, Terrain::WALL), (2, Terrain::GROUND)]
        {
            map.grid.set_terrain((1, side), terrain).unwrap();
            field.update(&map.grid).unwrap();
            let way = if (side, terrain) == (2, Terrain::WALL) { 0 } else { 2 };
            assert_eq!((field.cost((0, 1)), field.step((0, 1))), (Some(4.0), go(0, way)));
        }
    }
}

#[test]
fn four_kinds_of_agent_share_one_grid() {
    let map = Sketch::new("S.W.#.T / .###... / .......", 10.0);
    let walker = Profile::default();
    let sapper = Profile::default().other_structures(Passage::Breach(0.01));
    let flyer = Profile::default().terrain(Terrain::WALL, 1.0).other_structures(Passage::Ignore);
    let animal = Profile::default().other_structures(Passage::Wall);
    let from = |cell, profile: &Profile| {
        field_to([Goal::at((3, 0))], profile.clone(), &map.grid).cost(cell)
    };
    assert_eq!(
        [&walker, &flyer, &animal].map(|profile| from((0, 0), profile)),
        [Some(13.0), Some(3.0), None]
    );
    assert_near(from((0, 0), &sapper), 3.0 + 41.0 / 408.0);
    assert_near(from((6, 0), &walker), 21.8284);
    assert_near(from((6, 0), &flyer), 3.0);
}
