//! Files that Tiled and LDtk really saved, checked against a plain reading of their numbers.

use crate::{drawn, legend};
use serde_json::Value;
use std::path::{Path, PathBuf};
use wayfield::{Grid, Terrain};
use wayfield_io::{Level, ReadOptions};

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("WAYFIELD_DATA").expect("WAYFIELD_DATA is set")).join(name)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn walled(path: &Path, rules: &str) -> Grid {
    let level = ReadOptions::new().skip_missing(true).open(path).unwrap();
    level
        .build(&legend(&format!("{rules}; ignore collision; others ignore")))
        .unwrap()
        .into_parts()
        .0
}

fn assert_walls(grid: &Grid, corner: [&Value; 2], unit: i64, width: &Value, numbers: &Value) {
    let ([x, y], width) = (corner.map(|n| n.as_i64().unwrap() / unit), width.as_i64().unwrap());
    for (number, index) in numbers.as_array().unwrap().iter().zip(0..) {
        let cell = ((x + index % width) as i32, (y + index / width) as i32);
        assert_eq!(grid.terrain(cell) == Some(Terrain::WALL), number != 0, "{cell:?}");
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn every_file_opens_or_is_refused_with_its_true_cause() {
    let mut opened = 0;
    for path in [files_under(&data("tiled")), files_under(&data("ldtk"))].concat() {
        let cause = match path.extension().and_then(|extension| extension.to_str()) {
            None => continue,
            Some("tsx" | "tsj") => "this is a Tiled tileset",
            Some("tx" | "tj") => "this is a Tiled template",
            _ if path.ends_with("example-city.tmj") => "the template 'cone.tx' is missing",
            _ => "",
        };
        match Level::open(&path) {
            Ok(level) if cause.is_empty() => drop(level.build(&legend("others wall")).unwrap()),
            Err(error) if !cause.is_empty() && error.message().starts_with(cause) => continue,
            other => panic!("{}: {other:?}", path.display()),
        }
        opened += 1;
    }
    assert_eq!(opened, 14);
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn one_map_in_five_encodings_is_one_grid() {
    let path = |name| data(&format!("tiled/rs-tiled/assets/tiled_{name}.tmx"));
    let text = std::fs::read_to_string(path("csv")).unwrap();
    let rows = text.split("<data encoding=\"csv\">").nth(1).unwrap().split('<').next().unwrap();
    let letter = |gid| if gid == "0" { '.' } else { '#' };
    let row = |row: &'_ str| {
        row.split_terminator(',').map(|gid| letter(gid.to_owned())).collect::<String>()
    };
    let expected = rows.split_whitespace().map(row).collect::<Vec<_>>().join("/");
    for name in ["csv", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"] {
        assert_eq!(drawn(Level::open(path(name)), "wall Tile Layer 1"), expected, "{name}");
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn tiled_cells_keep_their_coordinates() {
    for name in ["orthogonal-infinite/orthogonal-infinite.tmj", "formats/example-city.tmj"] {
        let path = data("tiled/excalibur-tiled/example").join(name);
        for layer in json(&path)["layers"].as_array().unwrap().iter().take(3) {
            let grid = walled(&path, &format!("wall {}", layer["name"]));
            for block in layer["chunks"].as_array().map_or(std::slice::from_ref(layer), |c| c) {
                assert_walls(&grid, [&block["x"], &block["y"]], 1, &block["width"], &block["data"]);
            }
        }
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn ldtk_cells_keep_their_coordinates() {
    let path = data("ldtk/Typical_2D_platformer_example.ldtk");
    let grid = walled(&path, "wall dirt; wall 2; wall stone");
    for level in json(&path)["levels"].as_array().unwrap() {
        let (layer, corner) = (&level["layerInstances"][2], [&level["worldX"], &level["worldY"]]);
        assert_walls(&grid, corner, 16, &layer["__cWid"], &layer["intGridCsv"]);
    }
}
