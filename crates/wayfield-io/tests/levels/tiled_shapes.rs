use crate::tiled::{layer, tmx};
use crate::tiled_keys::properties;
use crate::{assert_refused, drawn, legend, notes, read, read_all};
use wayfield::{Cell, Point, Rect, Terrain};
use wayfield_io::ReadOptions;

fn objects(content: &str) -> String {
    tmx(r#"width="4" height="3""#, &format!(r#"<objectgroup name="O">{content}</objectgroup>"#))
}

#[track_caller]
fn walls(content: &str) -> String {
    drawn(read("a.tmx", objects(content)), "wall O")
}

#[test]
fn each_form_of_object_covers_the_cells_that_it_overlaps() {
    assert_eq!(walls(r#"<object x="16" y="0" width="32" height="16"/>"#), ".##./..../....");
    assert_eq!(
        walls(r#"<object x="16" y="0" width="48" height="16" rotation="90"/>"#),
        "#.../#.../#..."
    );
    assert_eq!(walls(r#"<object x="-99" y="20" width="999" height="1"/>"#), "..../####/....");
    assert_eq!(walls(r#"<object><polygon points="0,0 48,0 0,48"/></object>"#), "###./##../#...");
    assert_eq!(walls(r#"<object x="32"><polyline points="0,0 0,32"/></object>"#), ".##./.##./....");
    let round =
        |form| format!(r#"<object x="-64" y="-64" width="112" height="112"><{form}/></object>"#);
    assert_eq!(walls(&round("ellipse")), "###./###./##..");
    assert_eq!(walls(&round("capsule")), "###./###./##..");
    assert_eq!(walls(&round("text")), "..../..../....");
}

#[test]
fn objects_are_obstacles_only_when_told_and_the_user_hears_of_it() {
    let level = read("a.tmx", objects(r#"<object name="Gate" x="8" width="16" height="16"/>"#));
    assert_eq!(drawn(level.clone(), ""), "..../..../....");
    assert_eq!(drawn(level.clone(), "cost Gate=3; wall O"), "33../..../....");
    let level = level.unwrap();
    assert!(level.notes(&legend(""))[0].contains("--wall 'O'"));
    assert_eq!(level.build(&legend("breach O=9")).unwrap().grid().structures().count(), 1);

    let map = level.build(&legend("wall O")).unwrap();
    let outline = [(0.5, 0.0), (1.5, 0.0), (1.5, 1.0), (0.5, 1.0)].map(Point::from);
    assert_eq!(map.outlines(), [outline]);
    assert_eq!(map.grid_without_outlines().terrain((0, 0)), Some(Terrain::GROUND));
}

#[test]
fn a_polygon_covers_every_cell_with_a_point_in_it_and_no_far_cell() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let mut coordinate = || f64::from(rng.i32(-8..56)) / 4.0;
        let ring: Vec<_> = (0..6).map(|_| (coordinate(), coordinate())).collect();
        let points: Vec<_> =
            ring.iter().map(|(x, y)| format!("{},{}", x * 16.0, y * 16.0)).collect();
        let object = format!(r#"<object><polygon points="{}"/></object>"#, points.join(" "));
        let file = objects(&object).replace(r#"width="4" height="3""#, r#"width="12" height="12""#);
        let map = read("a.tmx", file).unwrap().build(&legend("wall O")).unwrap();

        let edges = || ring.iter().zip(ring.iter().cycle().skip(1));
        let is_inside = |x: f64, y: f64| {
            let crosses = |(a, b): &(&(f64, f64), &(f64, f64))| {
                (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) * (b.0 - a.0) / (b.1 - a.1)
            };
            edges().filter(crosses).count() % 2 == 1
        };
        let along = |a: f64, b: f64, step: i32| a + (b - a) * f64::from(step) / 500.0;
        let outline: Vec<_> = edges()
            .flat_map(|(a, b)| (0..500).map(|t| Point::new(along(a.0, b.0, t), along(a.1, b.1, t))))
            .collect();
        for cell in Rect::new((0, 0), 12, 12).cells() {
            let Point { x, y } = cell.center();
            let offsets = [-0.49, -0.21, 0.03, 0.49];
            let is_touched =
                offsets.iter().any(|dx| offsets.iter().any(|dy| is_inside(x + dx, y + dy)));
            let is_near = || outline.iter().any(|p| (p.x - x).abs().max((p.y - y).abs()) < 0.55);
            let is_wall = map.grid().terrain(cell) == Some(Terrain::WALL);
            assert!(if is_wall { is_touched || is_near() } else { !is_touched }, "{cell} {ring:?}");
        }
    }
}

/// Tile 1 has a shape near its top left corner, and tile 2 one that fills it.
const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">
<tile id="0"><objectgroup><object width="8" height="4"/></objectgroup></tile>
<tile id="1"><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>"#;

#[test]
fn collision_shapes_are_walls_and_flip_with_their_tiles() {
    // Where the corner (8, 4) of the shape lands, by flags: across, down, diagonal, a quarter turn.
    let cases =
        [(0, (0.5, 0.25)), (8, (0.5, 0.25)), (4, (0.5, 0.75)), (2, (0.25, 0.5)), (10, (0.75, 0.5))];
    for (flags, (x, y)) in cases {
        let tiles = layer("L", "", &format!("0,{},2", flags << 28 | 1u32));
        let level = read("a.tmx", tmx(r#"width="3" height="1""#, &format!("{TILESET}{tiles}")));
        assert_eq!(drawn(level.clone(), "ignore L"), ".##");
        assert_eq!(drawn(level.clone(), "cost L=2; ignore collision"), ".22");
        let map = level.unwrap().build(&legend("ignore L")).unwrap();
        let [outline] = map.outlines() else { panic!("a whole cell needs no outline") };
        assert_eq!(outline[2], Point::new(1.0 + x, y));
        assert_eq!(outline[0].x, if flags & 8 == 0 { 1.0 } else { 2.0 });
    }
}

#[test]
fn a_tall_tile_stands_on_its_cell() {
    let tall = TILESET.replace(r#"tileheight="16""#, r#"tileheight="48""#);
    let file = tmx(r#"width="1" height="3""#, &format!("{tall}{}", layer("L", "", "0/0/1")));
    assert_eq!(drawn(read("a.tmx", file), "ignore L"), "#/./.");
}

#[test]
fn templates_give_what_objects_leave_out() {
    let tree = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "set.tsx"},
"object": {"name": "Tree", "gid": 2, "width": 16, "height": 32,
"properties": [{"name": "wall", "type": "bool", "value": true}]}}"#;
    let file = objects(
        r#"<object template="t/tree.tj" x="0" y="32"/>
<object template="t/tree.tj" name="Keep" x="32" y="48" width="32"><properties>
<property name="breach" value="5"/><property name="worth" value="80"/></properties></object>
<object type="Spawn" x="16" y="40"><point/></object>"#,
    );
    let files = [("a.tmx", &*file), ("t/tree.tj", tree), ("t/set.tsx", TILESET)];
    let level = read_all(&ReadOptions::new(), &files.map(|(name, text)| (name, text.as_bytes())));
    assert_eq!(drawn(level.clone(), ""), "#.../#.BB/..BB");
    let level = level.unwrap();
    let roles = level.markers().iter().map(|m| (m.name(), m.area(), m.is_goal(), m.is_spawn()));
    let expected = [
        ("Tree", Rect::new((0, 0), 1, 2), false, false),
        ("Keep", Rect::new((2, 1), 2, 2), true, false),
        ("", Cell::new(1, 2).into(), false, true),
    ];
    assert!(roles.eq(expected));
}

#[test]
fn an_isometric_map_is_a_grid() {
    let isometric = |content: &str| {
        let attributes = r#"orientation="isometric" width="4" height="3" tilewidth="32""#;
        drawn(read("a.tmx", tmx(attributes, content)), "wall L; ignore M")
    };
    let object =
        r#"<objectgroup name="L"><object x="32" y="16" width="32" height="16"/></objectgroup>"#;
    assert_eq!(isometric(object), "..../..##/....");
    // One tile's height down the screen is one cell along both axes.
    assert_eq!(isometric(&layer("L", r#"offsety="16""#, "1,0,0,0")), "..../.#../....");
    let cube = r#"<tileset firstgid="1" tilewidth="32" tileheight="32">
<grid orientation="isometric" width="32" height="16"/>
<tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>"#;
    assert_eq!(isometric(&format!("{cube}{}", layer("M", "", "0,0/0,1"))), "..../.#../....");
}

#[test]
fn shapes_past_the_limits_are_refused() {
    assert_refused(
        read("a.tmx", objects(r#"<object width="1e300" height="1"/>"#)),
        &["line 3", "limit"],
    );
    assert_refused(read("a.tmx", objects(r#"<object x="NaN"/>"#)), &["'x' is 'NaN'"]);
    let vast = objects(&r#"<object width="1e6" height="1e6"/>"#.repeat(1000));
    let vast = vast.replace(r#"width="4" height="3""#, r#"width="1000" height="1000""#);
    assert_refused(read("a.tmx", vast), &["shapes together"]);
}

#[test]
fn a_hand_drawn_edge_adds_no_cells() {
    let rectangle = r#"<object x="15.91" y="-0.5" width="16.18" height="32.9"/>"#;
    assert_eq!(walls(rectangle), ".#../.#../....");
    assert_eq!(
        read("a.tmx", objects(rectangle)).unwrap().markers()[0].area(),
        Rect::new((1, 0), 1, 2)
    );
    let bent =
        r#"<object><polygon points="0.3,0 48.5,-1 47.6,16.4 16.2,16.9 17,32.1 -1,33"/></object>"#;
    assert_eq!(walls(bent), "###./#.../....");
    assert_eq!(walls(r#"<object x="-16" width="16.09" height="48"/>"#), "..../..../....");
    assert_eq!(walls(r#"<object x="16" width="18" height="16"/>"#), ".##./..../....");
    // Thin along a border, and too long by a hair.
    assert_eq!(walls(r#"<object x="16" width="1" height="32.09"/>"#), ".#../.#../....");
    assert_eq!(walls(r#"<object x="16" y="16" width="1" height="1"/>"#), "..../.#../....");
}

#[test]
fn no_thin_wall_leaks() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..2000 {
        // An upright wall near a border, which may lean, taper, or be an arm of a thick block.
        let mut near = |to: f64| to + (rng.f64() - 0.5) * 5.0;
        let (top, bottom, thickness) = (near(32.0), near(32.0), near(2.6) / 2.0);
        let (right, foot) = (top + thickness, bottom + thickness);
        let block =
            if rng.bool() { format!("99,-40 99,8 {right},8") } else { format!("{right},-40") };
        let points = format!("{top},-40 {block} {foot},48 {bottom},48");
        let rows = walls(&format!(r#"<object><polygon points="{points}"/></object>"#));
        assert!(rows.split('/').all(|row| row[1..3].contains('#')), "{points}: {rows}");
    }
}

/// A tile 32 pixels wide, with a shape on each half. The second has these properties.
fn halves(pairs: &str, content: &str) -> wayfield_io::Result<wayfield_io::Level> {
    let second = format!(r#"<object x="16" width="16" height="16">{}</object>"#, properties(pairs));
    let shapes = format!(r#"<objectgroup><object width="16" height="16"/>{second}</objectgroup>"#);
    let tileset = format!(
        r#"<tileset firstgid="1" tilewidth="32" tileheight="16"><tile id="0">{shapes}</tile></tileset>"#
    );
    read("a.tmx", tmx(r#"width="3" height="1""#, &(tileset + content)))
}

#[test]
fn a_collision_shape_has_properties() {
    let drawn = |pairs, rules: &str| {
        drawn(halves(pairs, &layer("L", "", "1,0,0")), &format!("ignore L; {rules}"))
    };
    assert_eq!(drawn("", ""), "##.");
    assert_eq!(drawn("wall=false", ""), "#..");
    assert_eq!(drawn("wall=false", "wall collision"), "#..");
    assert_eq!(drawn("cost=3", ""), "#3.");
    assert_eq!(drawn("sensor=true", "ignore sensor"), "#..");
    assert_eq!(drawn("wall=true", "ignore collision"), "...");
}

#[test]
fn a_tile_objects_collision_shapes_are_walls_unless_it_has_another_role() {
    let level = |name: &str, pairs| {
        halves(
            pairs,
            &format!(
                r#"<objectgroup name="O"><object name="{name}" gid="1" x="16" y="16"/></objectgroup>"#
            ),
        )
    };
    assert_eq!(
        (drawn(level("Tree", ""), ""), notes(level("Tree", ""), "")),
        (".##".into(), String::new())
    );
    assert_eq!(drawn(level("Tree", "wall=false"), ""), ".#.");
    assert_eq!(drawn(level("Tree", "wall=false"), "breach O=4"), ".B.");
    assert_eq!(drawn(level("Tree", ""), "ignore Tree"), "...");
    assert_eq!(drawn(level("Tree", ""), "ignore collision"), "...");
    assert_eq!(drawn(level("Goal", ""), ""), "...");
    let map = level("Hero", "").unwrap().build(&legend("").with_place("hero")).unwrap();
    assert_eq!(crate::sketch(&map), "...");
}

#[test]
fn collision_shapes_move_with_their_tilesets_offset() {
    let outline = |orientation: &str, content: &str| {
        let tileset = format!(
            r#"<tileset firstgid="1" tilewidth="32" tileheight="32"><tileoffset x="0" y="16"/>
<grid orientation="{orientation}" width="32" height="16"/>
<tile id="0"><objectgroup><object width="16" height="8"/></objectgroup></tile></tileset>"#
        );
        let attributes =
            format!(r#"orientation="{orientation}" width="4" height="4" tilewidth="32""#);
        let level = read("a.tmx", tmx(&attributes, &(tileset + content))).unwrap();
        let map = level.build(&legend("ignore L")).unwrap();
        [0, 2].map(|corner| map.outlines()[0][corner]).map(|at| (at.x, at.y))
    };
    // One tile's height down the screen is one cell along both axes.
    assert_eq!(outline("isometric", &layer("L", "", "1")), [(1.0, 1.0), (2.0, 1.5)]);
    // An object stands on its bottom centre, here the bottom corner of the cell (0, 0).
    let object = |size: u32| {
        format!(
            r#"<objectgroup><object gid="1" x="16" y="16" width="{size}" height="{size}"/></objectgroup>"#
        )
    };
    assert_eq!(outline("isometric", &object(32)), [(1.0, 1.0), (2.0, 1.5)]);
    // At twice the size, the offset is twice as far.
    assert_eq!(outline("orthogonal", &object(64)), [(0.5, -1.0), (1.5, 0.0)]);
}
