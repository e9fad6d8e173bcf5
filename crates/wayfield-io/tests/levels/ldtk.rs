use crate::{as_people_save, assert_refused, drawn, legend, notes, read, read_all};
use serde_json::{Value, json};
use wayfield::Rect;
use wayfield_io::ReadOptions;

fn grid(name: &str, size: u32, width: usize, values: &[u32]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__gridSize": size, "__cWid": width,
        "__cHei": values.len() / width, "intGridCsv": values})
}

fn level(name: &str, (x, y): (i32, i32), layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": y, "pxWid": 32, "pxHei": 16, "layerInstances": layers})
}

fn project(layout: &str, levels: &[Value]) -> Value {
    let values = json!([{"value": 1, "identifier": "stone"}, {"value": 2, "identifier": null}]);
    json!({"jsonVersion": "1.5.3", "worldLayout": layout, "levels": levels,
        "defs": {"layers": [{"identifier": "Floor", "intGridValues": values}]}})
}

fn two_levels(layout: &str, first: (i32, i32), second: (i32, i32)) -> Value {
    let (a, b) = ([grid("Floor", 16, 2, &[1, 0])], [grid("Floor", 16, 2, &[0, 2])]);
    project(layout, &[level("A", first, &a), level("B", second, &b)])
}

const RULES: &str = "cost stone=5; cost Floor:2=2";

#[test]
fn levels_lie_in_world_coordinates_with_walls_between() {
    let file = format!("{:#}", two_levels("Free", (-32, -16), (-16, 0)));
    assert_eq!(read("a.ldtk", &file).unwrap().bounds(), Rect::new((-2, -1), 3, 2));
    for bytes in as_people_save(&file) {
        assert_eq!(drawn(read("a.ldtk", bytes), RULES), "5.#/#.2");
    }
    assert_eq!(
        drawn(read("a.ldtk", &file), "cost 1=5; cost 2=2; wall 0; cost outside=9"),
        "5#9/9#2"
    );
    assert_eq!(drawn(read("a.ldtk", &file), "wall Floor; cost Floor:stone=3"), "3.#/#.#");
    assert_refused(read("a.ldtk", &file), &["'stone' at (-2, -1)", "'Floor:2'"]);
}

#[test]
fn linear_layouts_are_put_edge_to_edge() {
    let file = |layout| two_levels(layout, (-1, -1), (-1, -1)).to_string();
    assert_eq!(drawn(read("a.ldtk", file("LinearHorizontal")), RULES), "5..2");
    assert_eq!(drawn(read("a.ldtk", file("LinearVertical")), RULES), "5./.2");
    assert!(notes(read("a.ldtk", file("LinearVertical")), RULES).contains("edge to edge"));
    let alone =
        read_all(&ReadOptions::new().level("B"), &[("a", file("LinearVertical").as_bytes())]);
    assert_eq!(notes(alone.clone(), ""), "");
    assert_eq!(alone.unwrap().bounds(), Rect::new((0, 0), 2, 1));
}

#[test]
fn overlapping_levels_and_several_worlds_need_a_choice() {
    let stacked = two_levels("Free", (0, 0), (16, 0));
    let mut worlds = project("", &[]);
    worlds["worlds"] = json!([
        {"identifier": "Day", "levels": [stacked["levels"][0]]},
        {"identifier": "Night", "levels": [stacked["levels"][1]]},
    ]);
    let only = |name, file: &Value| {
        read_all(&ReadOptions::new().level(name), &[("a.ldtk", file.to_string().as_bytes())])
    };
    assert_refused(read("a.ldtk", stacked.to_string()), &["'A' and 'B' overlap", "--level"]);
    assert_refused(read("a.ldtk", worlds.to_string()), &["'Day', 'Night'", "--level"]);
    assert_refused(only("C", &stacked), &["no level 'C'", "'A', 'B'"]);
    assert_eq!(drawn(only("B", &stacked), RULES), ".2");
    assert_eq!(drawn(only("Night", &worlds), RULES), ".2");
}

#[test]
fn levels_may_be_in_files_of_their_own() {
    let mut file = two_levels("Free", (0, 0), (32, 0));
    let own = file["levels"][1].to_string();
    file["levels"][1]["layerInstances"] = Value::Null;
    file["levels"][1]["externalRelPath"] = "a/B.ldtkl".into();
    let file = file.to_string();
    let files = [("a.ldtk", file.as_bytes()), ("a/B.ldtkl", own.as_bytes())];
    assert_eq!(drawn(read_all(&ReadOptions::new(), &files), RULES), "5..2");
    assert_eq!(drawn(read("B.ldtkl", own), RULES), ".2");
    assert_refused(read("a.ldtk", file), &["'a/B.ldtkl' is missing"]);
}

#[test]
fn the_finest_layer_sets_the_cell_and_the_first_is_on_top() {
    let mut fine = grid("Fine", 8, 4, &[1, 0, 0, 0, 0, 0, 0, 0]);
    fine["__pxTotalOffsetX"] = 8.into();
    let file =
        project("Free", &[level("A", (0, 0), &[fine, grid("Floor", 16, 2, &[1, 0])])]).to_string();
    assert_eq!(drawn(read("a.ldtk", &file), "cost stone=5; cost Fine=3"), "53../55..");
    let coarse = read_all(&ReadOptions::new().layer("Floor"), &[("a.ldtk", file.as_bytes())]);
    assert_eq!(drawn(coarse, RULES), "5.");
    assert_refused(read("a.ldtk", file.replace("[1,0]", "[1,0,0]")), &["3 cells, not 2 × 1"]);
    assert_refused(read("a.ldtk", file.replace(":32", ":4000000000")), &["limit"]);
}

#[test]
fn entities_are_goals_spawns_and_obstacles() {
    let fields =
        json!([{"__identifier": "worth", "__value": 7}, {"__identifier": "cost", "__value": null}]);
    let entities = json!({"__identifier": "Things", "__type": "Entities", "entityInstances": [
        {"__identifier": "Chest", "px": [24, 16], "__pivot": [0.5, 1], "width": 16, "height": 16,
            "fieldInstances": fields},
        {"__identifier": "Spawn", "px": [0, 0], "__pivot": [0, 0], "width": 16, "height": 16},
    ]});
    let file =
        project("Free", &[level("A", (160, -16), &[entities, grid("Floor", 16, 2, &[0, 0])])]);
    let level = read("a.ldtk", file.to_string());
    assert_eq!(drawn(level.clone(), "breach Chest=3"), ".B");
    let level = level.unwrap();
    let [chest, spawn] = level.markers() else { panic!("there are two entities") };
    assert_eq!((chest.area(), chest.worth(), chest.is_goal()), ((11, -1).into(), Some(7.0), true));
    assert_eq!((spawn.area(), spawn.is_spawn()), ((10, -1).into(), true));
}

#[test]
fn levels_at_different_depths_are_not_joined() {
    for second in [(0, 0), (32, 0)] {
        let mut file = two_levels("Free", (0, 0), second);
        file["levels"][1]["worldDepth"] = (-1).into();
        let read = |options| read_all(&options, &[("a.ldtk", file.to_string().as_bytes())]);
        assert_eq!(drawn(read(ReadOptions::new()), RULES), "5.");
        assert!(notes(read(ReadOptions::new()), "").contains("depths -1, 0, and only 0 is read"));
        assert_eq!(drawn(read(ReadOptions::new().depth(-1)), RULES), ".2");
        assert_eq!(drawn(read(ReadOptions::new().level("B")), RULES), ".2");
        assert_refused(read(ReadOptions::new().depth(3)), &["depth 3, only at -1, 0"]);
    }
}

#[test]
fn fields_and_tags_of_entities_are_keys() {
    let field = |name: &str, value: Value| json!({"__identifier": name, "__value": value});
    let entity = |x: u32, fields: Value, tags: Value| json!({"__identifier": "Thing", "px": [x, 0], "width": 16, "height": 16, "fieldInstances": fields, "__tags": tags});
    let first = json!([
        field("solid", true.into()),
        field("cost", "5 gold".into()),
        field("to", json!({"cx": 1}))
    ]);
    let second =
        json!([field("solid", false.into()), field("ground", json!(["Mud", null, "Ice"]))]);
    let entities = json!({"__identifier": "Things", "entityInstances":
        [entity(0, first, json!([])), entity(16, second, json!(["trap"]))]});
    let file = project("Free", &[level("A", (0, 0), &[entities, grid("Floor", 16, 2, &[0, 0])])]);
    let level = || read("a.ldtk", file.to_string());
    assert_eq!(drawn(level(), "ignore cost; wall solid; cost ground:Ice=3"), "#3");
    assert_eq!(drawn(level(), "ignore cost; breach trap=2"), ".B");
    assert_refused(level(), &["line 1", "'5 gold'", "--ignore cost"]);
}

#[test]
fn enum_tags_of_tiles_are_keys_that_need_no_meaning() {
    let tiles = json!({"__identifier": "Art", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 7,
        "gridTiles": [{"px": [0, 0], "t": 4}], "autoLayerTiles": [{"px": [16, 0], "t": 5}]});
    let with = |layers: &[Value]| {
        let mut file = project("Free", &[level("A", (0, 0), layers)]);
        file["defs"]["enums"] = json!([{"uid": 9, "identifier": "Surface"}]);
        file["defs"]["tilesets"] = json!([{"uid": 7, "tagsSourceEnumUid": 9, "enumTags":
            [{"enumValueId": "Solid", "tileIds": [4]}, {"enumValueId": "Mud", "tileIds": [4, 5]}]}]);
        read("a.ldtk", file.to_string())
    };
    let both = [grid("Floor", 16, 2, &[1, 0]), tiles.clone()];
    assert_eq!(drawn(with(&both), "cost stone=5; cost empty=2; others wall"), "52");
    let alone = || with(std::slice::from_ref(&tiles));
    assert_eq!(drawn(alone(), "wall Solid; cost Surface:Mud=3"), "#3");
    let first = &alone().unwrap().keys(&legend(""))[0];
    assert_eq!(
        (&*first.name, first.cells, first.looks_solid, first.needs_meaning),
        ("Solid", 1, true, false)
    );
}

#[test]
fn a_value_of_the_wrong_form_is_named_with_its_place() {
    let file = format!("{:#}", two_levels("Free", (0, 0), (32, 0)));
    let altered = |from, to: &str| read("a.ldtk", file.replacen(from, to, 1));
    assert_refused(altered("\"pxHei\": 16", "\"pxHei\": \"tall\""), &["line ", "\"tall\""]);
    assert_refused(altered("\"__gridSize\": 16", "\"__gridSize\": 0"), &["line ", "size is 0"]);
    assert_eq!(drawn(altered("\"value\": 1", "\"value\": 1.0"), RULES), "5..2");
    assert_refused(altered("stone", &"n".repeat(2000)), &["1024 bytes"]);
}
