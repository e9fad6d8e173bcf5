//! Hexagonal and staggered maps, checked against the library's hexagons and squares.

use crate::tiled::layer;
use crate::{drawn, legend, read};
use wayfield::spaces::{HexMap, Space, SpaceField};
use wayfield::{Cell, Diagonals, Field, Goal, Grid, Point, Rect, Structure};
use wayfield_io::{Level, Result};

const LAYOUTS: [(&str, &str); 4] = [("y", "odd"), ("y", "even"), ("x", "odd"), ("x", "even")];
const RULES: &str = "ignore L; wall tileset:2; cost tileset:3=2.5";

/// Tiles are 32 pixels square, and hexagons have sides of 16.
fn map(orientation: &str, (axis, index): (&str, &str), side: u32, content: &str) -> Result<Level> {
    let sizes = format!(
        r#"width="{side}" height="{side}" tilewidth="32" tileheight="32" hexsidelength="16""#
    );
    let kind =
        format!(r#"orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}""#);
    read("a.tmx", format!("<map {kind} {sizes}>{content}</map>"))
}

fn random_tiles(rng: &mut fastrand::Rng) -> String {
    let mut row = |_| {
        (0..9).map(|_| ["1", "1", "1", "2", "3", "4"][rng.usize(..6)]).collect::<Vec<_>>().join(",")
    };
    layer("L", "", &format!("1{}", &(0..9).map(&mut row).collect::<Vec<_>>().join("/")[1..]))
}

fn costs_to_origin(level: &Level, rules: &str, diagonals: Diagonals) -> Vec<Option<f64>> {
    let map = level.build_staggered(&legend(rules)).unwrap();
    let graph = level.stagger().unwrap().graph(&map, diagonals).unwrap();
    let mut field = SpaceField::new();
    field.add_goal(0u32, 0.0).unwrap();
    field.update(&graph).unwrap();
    (0..graph.node_count()).map(|node| field.cost(node)).collect()
}

#[test]
fn hexagons_cost_what_they_do_in_a_hex_map() {
    let mut rng = fastrand::Rng::with_seed(1);
    for layout in LAYOUTS.repeat(5) {
        let level = map("hexagonal", layout, 9, &random_tiles(&mut rng)).unwrap();
        let built = level.build_staggered(&legend(RULES)).unwrap();
        let mut hexes = HexMap::new(9, 9, level.stagger().unwrap().layout()).unwrap();
        for cell in level.bounds().cells() {
            hexes
                .set_multiplier(
                    cell,
                    built.profile().multiplier(built.grid().terrain(cell).unwrap()),
                )
                .unwrap();
        }
        let expected = level
            .bounds()
            .cells()
            .map(|cell| hexes.route(cell, (0, 0)).ok().map(|route| route.cost()));
        assert!(expected.eq(costs_to_origin(&level, RULES, Diagonals::Strict)));
    }
}

#[test]
fn diamonds_cost_what_they_do_on_a_turned_grid() {
    let (mut rng, rules) = (fastrand::Rng::with_seed(2), format!("{RULES}; breach tileset:4=3"));
    for diagonals in [Diagonals::Strict, Diagonals::Loose, Diagonals::Always, Diagonals::None] {
        for layout in LAYOUTS.repeat(3) {
            let level = map("staggered", layout, 9, &random_tiles(&mut rng)).unwrap();
            let built = level.build_staggered(&legend(&rules)).unwrap();
            let turned = |cell: Cell| {
                let Point { x, y } = level.stagger().unwrap().center(cell);
                Point::new(y + x + 0.25, y - x + 0.25).cell()
            };
            let mut grid =
                Grid::bounded(Rect::new((-20, -20), 40, 40), wayfield::Terrain::WALL).unwrap();
            for cell in level.bounds().cells() {
                grid.set_terrain(turned(cell), built.grid().terrain(cell).unwrap()).unwrap();
                if built.grid().structure_at(cell).is_some() {
                    grid.place(Structure::at(turned(cell)).breach_cost(3.0)).unwrap();
                }
            }
            let mut field = Field::new(built.profile().clone().diagonals(diagonals));
            field.add_goal(Goal::at(turned(Cell::new(0, 0)))).unwrap();
            field.update(&grid).unwrap();
            let expected: Vec<_> =
                level.bounds().cells().map(|cell| field.cost(turned(cell))).collect();
            assert_eq!(
                costs_to_origin(&level, &rules, diagonals),
                expected,
                "{layout:?} {diagonals:?}"
            );
        }
    }
}

#[test]
fn objects_lie_where_the_editor_draws_them() {
    let cell_of = |orientation, layout, (x, y): (i32, i32)| {
        let point =
            format!(r#"<objectgroup><object x="{x}" y="{y}"><point/></object></objectgroup>"#);
        let Cell { x, y } =
            map(orientation, layout, 4, &point).unwrap().markers()[0].area().origin();
        (x, y)
    };
    // Rows of hexagons are 24 pixels apart, and the corners of a tile's box belong to others.
    let points = [(16, 16), (32, 40), (48, 64), (31, 30), (1, 1)];
    assert_eq!(
        points.map(|at| cell_of("hexagonal", LAYOUTS[0], at)),
        [(0, 0), (0, 1), (1, 2), (0, 1), (-1, -1)]
    );
    assert_eq!(cell_of("hexagonal", LAYOUTS[1], (48, 40)), (1, 1));
    assert_eq!(cell_of("hexagonal", LAYOUTS[2], (40, 32)), (1, 0));
    assert_eq!(cell_of("hexagonal", LAYOUTS[3], (16, 60)), (0, 1));
    assert_eq!(
        [(16, 16), (30, 30), (48, 48)].map(|at| cell_of("staggered", LAYOUTS[0], at)),
        [(0, 0), (0, 1), (1, 2)]
    );
}

#[test]
fn shapes_and_offsets_follow_the_hexagons() {
    let drawn = |content: &str| drawn(map("hexagonal", LAYOUTS[0], 3, content), "wall L");
    let traced = r#"<objectgroup name="L"><object x="48" y="24"><polygon points="16,-1 33,8 32,25 15,32 0,24.5 -1,8"/></object></objectgroup>"#;
    assert_eq!(drawn(traced), ".../.#./...");
    assert_eq!(
        drawn(
            r#"<objectgroup name="L"><object x="-99" y="-99" width="999" height="999"/></objectgroup>"#
        ),
        "###/###/###"
    );
    assert_eq!(drawn(&layer("L", r#"offsetx="16" offsety="24""#, "1,0,0/1,0,0")), ".../#../.#.");
}

#[test]
fn a_collision_shape_turns_with_its_hexagon() {
    // A large picture, centred on its cell, with a dot on the neighbour to the right.
    let tileset = r#"<tileset firstgid="1" tilewidth="96" tileheight="96"><tileoffset x="-32" y="32"/>
<tile id="0"><objectgroup><object x="78" y="46" width="4" height="4"/></objectgroup></tile></tileset>"#;
    let turned = |flags: u32| {
        let tiles = layer("L", "", &format!("0,0/0,{}", flags << 28 | 1));
        drawn(map("hexagonal", LAYOUTS[0], 3, &format!("{tileset}{tiles}")), "ignore L")
    };
    // By 0°, 60°, 120° and 180°.
    assert_eq!(
        [0, 2, 1, 3].map(turned),
        [".../..#/...", ".../.../..#", ".../.../.#.", ".../#../..."]
    );
}

#[test]
fn no_line_leaks_between_hexagons_or_diamonds() {
    let mut rng = fastrand::Rng::with_seed(4);
    for orientation in ["hexagonal", "staggered"].repeat(10) {
        for layout in LAYOUTS {
            // From above the map to below it, often along borders, between the first and last column.
            let mut vertex = |y: i32| format!("{},{}", 8 * rng.i32(9..15), y);
            let points: Vec<_> = (-2..18).map(|step| vertex(16 * step)).collect();
            let line = format!(
                r#"<objectgroup name="O"><object><polyline points="{}"/></object></objectgroup>"#,
                points.join(" ")
            );
            let side = if layout.0 == "y" { 7 } else { 8 };
            let level = map(orientation, layout, side, &line).unwrap();
            let costs = costs_to_origin(&level, "wall O", Diagonals::Loose);
            let mut last_column = costs.iter().skip(side as usize - 1).step_by(side as usize);
            assert!(
                costs[side as usize].is_some() && last_column.all(Option::is_none),
                "{points:?}"
            );
        }
    }
}
