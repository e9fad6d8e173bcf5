//! `route`, `bake`, `scen` and `info` among polygons.

mod common;

use common::Folder;
use serde_json::{Value, json};

const BLOCK: &str = r#"{"type": "Polygon", "coordinates": [[[2,0], [4,0], [4,4], [2,4], [2,0]]]}"#;
const PINCH: &str = "....\n..#.\n.#..\n....\n";

impl Folder {
    /// To four places.
    #[track_caller]
    fn length(&self, line: &str) -> f64 {
        (self.answer(line)["length"].as_f64().unwrap() * 1e4).round() / 1e4
    }
}

#[test]
fn each_status_is_an_answer() {
    let folder = Folder::with(&[("a.geojson", BLOCK)]);
    let route = |flags: &str| {
        let answer = folder.answer(&format!("route a.geojson --any-angle {flags}"));
        json!([answer["status"], answer["length"], answer["points"]])
    };
    let found = json!(["found", 12.0, [[-2.0, 3.0], [2.0, 0.0], [4.0, 0.0], [7.0, 4.0]]]);
    assert_eq!(route("--from -2,3 --to 7,4 --bounds -5,-5,9,4"), found);
    assert_eq!(route("--from 3,1 --to 6,1"), json!(["blocked", null, []]));
    assert_eq!(route("--from 1,2 --to 5,2 --bounds 0,0,6,4"), json!(["unreachable", null, []]));
    let partial = json!(["partial", 1.0, [[1.0, 2.0], [2.0, 2.0]]]);
    assert_eq!(route("--from 1,2 --to 5,2 --bounds 0,0,6,4 --closest"), partial);
    let moved = json!(["found", 2.0, [[4.0, 2.0], [6.0, 2.0]]]);
    assert_eq!(route("--from 3.5,2 --to 6,2 --free-start"), moved);
    assert_eq!(route("--from 0,-1 --to 6,-1 --radius 1")[1], 6.0);
    assert!(route("--from 0,-1 --to 6,-1 --radius 1.1")[1].as_f64() > Some(6.0));
}

#[test]
fn levels_are_traced_and_their_polygons_kept_exact() {
    let tiled = r#"<map orientation="orthogonal" width="8" height="8" tilewidth="10" tileheight="10">
        <objectgroup name="Rocks"><object id="1" x="0" y="0">
        <polygon points="45,25 55,80 35,80"/></object></objectgroup></map>"#;
    let folder = Folder::with(&[("a.txt", PINCH), ("a.tmx", tiled), ("w.txt", ".W.\n...\n")]);
    assert_eq!(folder.length("route a.txt --any-angle --from 0.5,0.5 --to 3.5,3.5"), 5.099);
    let narrowed = folder.answer("route a.txt --any-angle --from 0,0 --to 5,0 --bounds -9,-9,9,9");
    assert_eq!(narrowed["reason"], "the goal is out of bounds");
    assert_eq!(folder.length("route w.txt --breach W=1 --any-angle --from 0,0 --to 3,0"), 3.8284);
    let bent = folder.answer("route a.tmx --wall Rocks --any-angle --from 1,7 --to 7,7");
    assert_eq!(bent["points"], json!([[1.0, 7.0], [4.5, 2.5], [7.0, 7.0]]));
}

#[test]
fn every_form_of_geojson_is_read() {
    let text = r#"{"features": [
        {"type": "Feature", "properties": {"height": NaN, "name": "\"NaN"}, "geometry": null},
        {"type": "Feature", "geometry": {"type": "GeometryCollection", "geometries": [
            {"type": "Point", "coordinates": [1, 1]},
            {"type": "MultiPolygon", "coordinates": [
                [[[0,0,7], [9,0,7], [9,9,7], [0,9,7]], [[1,1], [8,1], [8,8], [1,8]]],
                [[[4,1], [5e0,1], [4.1,0.7000000000000001e1]]]]}]}}
        ], "type": "FeatureCollection"}"#;
    let folder = Folder::with(&[("a.json", &format!("\u{feff}{text}"))]);
    let route = folder.answer("route a.json --from 2,2 --to 7,2");
    assert_eq!(route["points"], json!([[2.0, 2.0], [4.1, 0.7000000000000001e1], [7.0, 2.0]]));
    assert_eq!(folder.answer("info a.json")["polygons"], 2);
    assert!(String::from_utf8_lossy(&folder.run("info a.json").stderr).contains("no obstacles"));
}

#[test]
fn a_bad_polygon_is_named() {
    for (rings, cause) in [
        ("[[[0,0], [1,0], [1e999,1]]]", "line 2, column 1: polygon 1 has the point (inf, 1)"),
        ("[[[0,0], [1,0], [NaN,1]]]", "polygon 1 has NaN or an infinity"),
        ("[[[0,0], [1,0], [1,-Infinity]]]", "polygon 1 has NaN or an infinity"),
        ("[[[0,0], [1,0], [null,1]]]", "polygon 1 has 'null'"),
        ("[[[0,0], [1,1], [2,2], [0,0]]]", "polygon 1 has no area"),
        ("[[[0,0], [1,0], [1,1], [1,0]]]", "polygon 1 has no area"),
        ("[[[0,0], [1,0], [1]]]", "polygon 1 must be a list of rings"),
        ("[[0,0], [1,0], [1,1]]", "polygon 1 must be a list of rings"),
        ("7", "polygon 1 must be a list of rings"),
        ("[[[0,0], [1,0]]]", "polygon 1 has fewer than three"),
    ] {
        let bad = format!(r#"{{"type": "Polygon", "coordinates": {rings}}}"#);
        let text =
            format!("{{\"type\": \"GeometryCollection\", \"geometries\": [{BLOCK},\n{bad}]}}");
        Folder::with(&[("a.geojson", &text)]).refuses("route a.geojson --from 0,0 --to 1,1", cause);
    }
}

#[test]
fn bad_flags_and_files_are_refused() {
    let odd = r#"{"type": "FeatureCollection", "features": [1, 2]}"#;
    let files = [("a.geojson", BLOCK), ("cut.json", &BLOCK[..40]), ("odd.geojson", odd)];
    let folder = Folder::with(&files);
    for (flags, cause) in [
        ("--radius -1", "--radius"),
        ("--bounds 0,0,0,5", "no area"),
        ("--bounds 0,0,nan,5", "--bounds"),
        ("--out a.jpg", ".png or .svg"),
        ("--wall x", "no keys"),
        ("--baked a.geojson", "not a saved visibility graph"),
    ] {
        folder.refuses(&format!("route a.geojson --from 0,0 --to 1,1 {flags}"), cause);
    }
    folder.refuses("route a.geojson --from nan,0 --to 1,1", "--from");
    folder.refuses("route cut.json --any-angle --from 0,0 --to 1,1", "not valid JSON");
    folder.refuses("route odd.geojson --from 0,0 --to 1,1", "GeoJSON object needs");
    folder.refuses("bake a.geojson --any-angle --out a.geojson", "the map itself");
    assert_eq!(folder.read("a.geojson"), BLOCK.as_bytes());
}

#[test]
fn a_baked_file_serves_its_own_map_only() {
    let folder = Folder::with(&[("a.txt", PINCH), ("b.txt", "....\n.#..\n....\n....\n")]);
    let baked = folder.answer("bake a.txt --any-angle --out a.bin");
    assert!(baked["bytes"] == folder.read("a.bin").len() && baked["bake_ms"].is_f64());
    let flags = "--any-angle --from 0.5,0.5 --to 3.5,3.5 --baked a.bin";
    assert_eq!(folder.length(&format!("route a.txt {flags}")), 5.099);
    folder.refuses(&format!("route b.txt {flags}"), "a.bin: the file was made for another map");
    folder.refuses(&format!("route a.txt {flags} --radius 0.1"), "another radius");
    std::fs::write(folder.0.path().join("a.bin"), &folder.read("a.bin")[..50]).unwrap();
    folder.refuses(&format!("route a.txt {flags}"), "damaged");
}

#[test]
fn pictures_show_the_route() {
    let folder = Folder::with(&[("a.geojson", BLOCK)]);
    for name in ["a.svg", "a.png"] {
        folder.answer(&format!("route a.geojson --from 2,1 --to 6,1 --out {name}"));
    }
    // 300 pixels to a unit, y upward, and a margin of 16.
    let line = r#"points="16.000,916.000 16.000,1216.000 616.000,1216.000 1216.000,916.000""#;
    assert!(String::from_utf8(folder.read("a.svg")).unwrap().contains(line));
    let picture = folder.answer("info a.png");
    let pixels = |color: &str| picture["keys"][color].as_u64().unwrap();
    assert_eq!((&picture["width"], &picture["height"]), (&json!(1232), &json!(1232)));
    assert!((710_000..=720_000).contains(&pixels("#b9b08f")) && pixels("#ff7a45") > 1500);
}

#[test]
fn a_scenario_runs_between_cell_corners() {
    let rows = |length| format!("version 1\n0 a 4 4 0 0 4 0 4\n0 a 4 4 0 0 4 4 {length}\n");
    let folder =
        Folder::with(&[("a.txt", PINCH), ("a.scen", &rows(6.32456)), ("b.scen", &rows(5.65685))]);
    folder.answer("bake a.txt --any-angle --out a.bin");
    for flags in ["", " --unbaked", " --baked a.bin"] {
        let answer = folder.answer(&format!("scen a.txt a.scen --method any-angle{flags}"));
        assert_eq!(
            json!([answer["rows"], answer["wrong"], answer["lengths"][0]]),
            json!([2, 0, 4.0])
        );
    }
    assert_eq!(folder.run("scen a.txt b.scen --method any-angle").status.code(), Some(1));
    folder.refuses("scen a.txt a.scen --method any-angle --size 2", "do not apply");
    folder.refuses("scen a.txt a.scen --method any-angle --baked a.txt", "not a saved");
}

#[test]
fn the_voyage_is_the_same_on_any_number_of_threads() {
    let folder = Folder::with(&[]);
    let sail = |flags| folder.answer(&format!("sim voyage --agents 30 --out a.png {flags}"));
    let (one, three) = (sail("--threads 1"), sail("--threads 3"));
    assert!(one["arrived"] == 30 && one["hash"] == three["hash"]);
    assert_ne!(one["hash"], sail("--seed 1")["hash"]);
    folder.refuses("sim voyage --size 2", "do not apply");
}

type Spot = [f64; 2];

fn turn(a: Spot, b: Spot, c: Spot) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn routes_across_the_world_stay_off_the_land() {
    let path = format!("{}/coast/ne_110m_land.json", std::env::var("WAYFIELD_DATA").unwrap());
    let land: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let rings = land["features"].as_array().unwrap().iter().flat_map(|feature| {
        serde_json::from_value::<Vec<Vec<Spot>>>(feature["geometry"]["coordinates"].clone())
            .unwrap()
    });
    let rings: Vec<Vec<Spot>> = rings.collect();
    let shores = || rings.iter().flat_map(|ring| ring.windows(2)).map(|edge| (edge[0], edge[1]));
    let is_inland = |at: Spot| {
        let spanning = shores().filter(|(a, b)| (a[1] > at[1]) != (b[1] > at[1]));
        spanning.filter(|&(a, b)| (turn(a, b, at) > 0.0) == (b[1] > a[1])).count() % 2 == 1
    };
    let folder = Folder::with(&[]);
    let seas = ["-40,30", "18,35", "80,0", "135,40", "-90,25", "-120,-20", "19,57", "-85,60"];
    for (index, from) in seas.iter().enumerate() {
        for to in &seas[..index] {
            let flags = format!("--bounds -180,-90,180,90 --from {from} --to {to}");
            let route = folder.answer(&format!("route $DATA/coast/ne_110m_land.json {flags}"));
            assert_eq!(route["status"], "found", "{flags}");
            let points: Vec<Spot> = serde_json::from_value(route["points"].clone()).unwrap();
            for (p, q) in points.windows(2).map(|leg| (leg[0], leg[1])) {
                let parts = |a, b, c, d| turn(a, b, c) * turn(a, b, d) < -1e-12;
                assert!(!shores().any(|(a, b)| parts(a, b, p, q) && parts(p, q, a, b)), "{flags}");
                // A leg may run along a shore, but then one side of it is sea.
                let beside = |by: f64| {
                    [
                        (p[0] + q[0]) / 2.0 + by * (p[1] - q[1]),
                        (p[1] + q[1]) / 2.0 + by * (q[0] - p[0]),
                    ]
                };
                assert!(!is_inland(beside(1e-7)) || !is_inland(beside(-1e-7)), "{flags}");
            }
        }
    }
    assert!(is_inland([20.0, 10.0]));
}
