//! `route`, `bake --table`, and `scen` by routes and tables.

mod common;

use common::Folder;
use serde_json::json;

const YARD: &str = "...#..\n.#.#..\n.#...#\n####.#\n";
const SCENARIO: &str = "version 1\n0 m 6 4 0 0 5 0 8.41421\n0 m 6 4 4 3 4 0 3\n";

fn folder() -> Folder {
    Folder::with(&[("yard.txt", YARD), ("yard.scen", SCENARIO), ("split.txt", "...#.\n")])
}

#[test]
fn a_route_lists_its_cells_and_is_drawn() {
    let folder = folder();
    let answer = folder.answer("route yard.txt --from 0,0 --to 5,0 --out route.png");
    assert_eq!(
        (&answer["status"], answer["points"].as_array().unwrap().len()),
        (&json!("found"), 9)
    );
    assert!((answer["length"].as_f64().unwrap() - 8.41421).abs() < 1e-4);
    assert!(folder.read("route.png").starts_with(b"\x89PNG"));
    let straight =
        folder.answer("route yard.txt --from 0,0 --to 5,0 --diagonals none --out route.svg");
    assert_eq!(straight["length"], 9.0);
    assert!(String::from_utf8(folder.read("route.svg")).unwrap().contains(r#"points="0.5,0.5 "#));
    let near = folder.answer("route split.txt --from 0,0 --to 4,0 --within 2 --smooth");
    assert_eq!((&near["status"], &near["points"]), (&json!("found"), &json!([[0, 0], [2, 0]])));
}

#[test]
fn no_route_is_an_answer_and_bad_input_is_not() {
    let folder = folder();
    let status = |rest: &str| folder.answer(&format!("route split.txt {rest}"))["status"].clone();
    assert_eq!(status("--from 0,0 --to 4,0"), "unreachable");
    assert_eq!(status("--from 0,0 --to 3,0"), "blocked");
    assert_eq!(status("--from 3,0 --to 0,0"), "blocked");
    assert_eq!(status("--from 3,0 --to 0,0 --free-start"), "found");
    assert_eq!(status("--from 0,0 --to 3,0 --closest"), "partial");
    folder.refuses("route split.txt --from -1,0 --to 1,0", "off the map");
    folder.refuses("route split.txt --from 0.5,0 --to 1,0", "whole numbers");
    folder.refuses("route split.txt --from 0,0 --to 1,0 --radius 1", "--any-angle");
    folder.refuses("route split.txt --from 0,0 --to 1,0 --any-angle --size 2", "on the grid");
    folder.refuses("route split.txt --from 0,0 --to 1,0 --within -1", "range");
}

#[test]
fn a_baked_table_serves_only_its_own_map_and_flags() {
    let folder = folder();
    let baked = folder.answer("bake yard.txt --table --out yard.wft");
    assert_eq!(
        (&baked["bytes"], &baked["mode"]),
        (&json!(folder.read("yard.wft").len()), &json!("exact"))
    );
    for method in ["route", "table", "table --mode hierarchy", "table --baked yard.wft"] {
        assert_eq!(
            folder.answer(&format!("scen yard.txt yard.scen --method {method}"))["wrong"],
            0
        );
    }
    let scen = "scen yard.txt yard.scen --method table --baked";
    folder.refuses(&format!("{scen} yard.wft --diagonals loose"), "another profile");
    folder.refuses(&format!("{scen} yard.txt"), "not a saved table");
    folder.answer("bake split.txt --table --out split.wft");
    folder.refuses(&format!("{scen} split.wft"), "another map");
    folder.refuses("bake yard.txt --table --memory 0 --out none.wft", "least memory");
    folder.refuses("bake yard.txt --any-angle --far 3 --out none.wft", "--table");
}
