//! `info`, `field`, `scen`, `sim` and `save`, run as a user would.

mod common;

use common::Folder;
use serde_json::{Value, json};

/// Two rooms with a door between them, a spawn area in one and a chest in the other.
const ROOMS: &str = r#"<?xml version="1.0"?>
<map infinite="1" width="9" height="9" tilewidth="8" tileheight="8">
<layer name="Walls"><data encoding="csv"><chunk x="-2" y="-1" width="5" height="3">
0,0,1,0,0, 0,0,0,0,0, 0,0,1,0,0</chunk></data></layer>
<objectgroup name="Things">
<object name="Spawn" x="-16" y="-8" width="8" height="24"/>
<object name="Door" x="0" y="0" width="8" height="8">
<properties><property name="breach" value="6"/></properties></object>
<object name="Chest&#10;&#155;31m" type="Loot" x="20" y="4"><point/>
<properties><property name="worth" value="20"/></properties></object>
</objectgroup></map>"#;

/// A text map, with `/` between its rows. `S` and `T` are ground.
fn map(rows: &str) -> Folder {
    Folder::with(&[("m.txt", &rows.replace('/', "\n").replace(['S', 'T'], "."))])
}

impl Folder {
    /// The cost of each `--at`, to four places.
    #[track_caller]
    fn costs(&self, line: &str) -> Vec<Option<f64>> {
        let cost = |at: &Value| at["cost"].as_f64().map(|cost| (cost * 1e4).round() / 1e4);
        self.answer(line)["at"].as_array().unwrap().iter().map(cost).collect()
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.command(line).output().unwrap().stdout).unwrap()
    }

    fn files(&self) -> usize {
        std::fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn info_lists_keys_and_suggests_flags_that_work() {
    let folder = Folder::with(&[("rooms.tmx", ROOMS)]);
    let info = folder.answer("info rooms.tmx");
    assert_eq!(
        (&info["width"], &info["height"], &info["origin"]),
        (&json!(5), &json!(3), &json!([-2, -1]))
    );
    assert_eq!((&info["keys"]["Walls"], &info["keys"]["empty"]), (&json!(2), &json!(13)));
    assert_eq!(info["suggested_flags"], json!(["--wall", "Walls"]));
    folder.refuses("field rooms.tmx", "--wall Walls");
    assert_eq!(folder.costs("field rooms.tmx --wall Walls --at -2,0"), [Some(4.0 + 6.0 - 20.0)]);
    for line in ["info rooms.tmx", "info rooms.tmx --json"] {
        let text = folder.text(line);
        assert!(text.contains("Chest\\n") && !text.contains('\u{9b}'), "{text}");
    }
}

#[test]
fn field_says_what_a_cost_is_made_of() {
    let folder = map("S.W3T/.###./....9");
    let line = "field m.txt --goal 4,0,10 --breach W=3 --at 0,0 --at 4,0 --at 1,1 --at 9,9";
    let answer = folder.answer(line);
    let parts =
        json!({"walking": 4.0, "terrain": 2.0, "breaching": 3.0, "links": 0.0, "worth": 10.0});
    let first = json!({"cell": [0, 0], "cost": -1.0, "state": "go", "next": [1, 0], "goal": [4, 0], "parts": parts});
    assert_eq!((&answer["at"][0], &answer["reached"]), (&first, &json!(12)));
    assert_eq!([1, 2, 3].map(|at| &answer["at"][at]["state"]), ["arrived", "in_wall", "outside"]);
    assert!(folder.text(line).contains("walking 4 to (4, 0) + terrain 2 + breaching 3 - worth 10"));
}

#[test]
fn goals_are_cells_or_objects() {
    let folder = Folder::with(&[("rooms.tmx", ROOMS), ("rules", "wall Walls\nignore Door")]);
    let cost =
        |goal: &str| folder.costs(&format!("field rooms.tmx --legend rules --at -2,0 {goal}"))[0];
    assert_eq!(cost("--goal -2,-1"), Some(1.0));
    assert_eq!(cost("--goal -2,-1,-2.5"), Some(3.5));
    assert_eq!(cost("--goal loot"), Some(-16.0));
    assert_eq!(cost("--goal Loot,1 --breach Door=2"), Some(5.0));
}

#[test]
fn field_follows_range_size_and_diagonals() {
    let folder = map("S..#T../......./...#.../...#.../......./.......");
    let cost = |flags: &str| folder.costs(&format!("field m.txt --goal 4,0 --at 0,0 {flags}"))[0];
    assert_eq!(["--size 1", "--size 2", "--size 3"].map(cost), [Some(5.4142), Some(11.4142), None]);
    assert_eq!(["--diagonals none", "--diagonals loose"].map(cost), [Some(6.0), Some(4.8284)]);
    assert_eq!(["--range 5.5", "--range 5.4"].map(cost), [Some(5.4142), None]);
    let hash =
        |flags: &str| folder.answer(&format!("field m.txt --goal 4,0 {flags}"))["hash"].clone();
    assert_eq!(hash("--threads 1 --backend portable"), hash("--threads 3 --repeat 3"));
}

#[test]
fn edits_repair_the_field_to_what_a_fresh_solve_gives() {
    let folder = Folder::with(&[
        ("m.txt", ".....\n.###.\n....."),
        ("end.txt", "..r..\n.###.\n..#.."),
        ("1", "2,0 #"),
        ("2", "2,0 #\n2,2 #"),
        ("3", "2,0 #\n2,2 #\n2,0 r"),
    ]);
    let line = |rest: &str| format!("field {rest} --goal 4,0 --at 0,0 --cost r=0.5");
    let cost = |edits| folder.costs(&line(&format!("m.txt --edits {edits}")))[0];
    assert_eq!([1, 2, 3].map(cost), [Some(8.0), None, Some(3.5)]);
    let repaired = folder.answer(&line("m.txt --edits 3"));
    assert_eq!(repaired["repair_ms"].as_array().unwrap().len(), 3);
    assert_eq!(repaired["hash"], folder.answer(&line("end.txt"))["hash"]);
}

#[test]
fn field_writes_tables_and_heat_maps() {
    let folder = map("T.#./.2#.");
    for out in ["f.csv", "f.npy", "f.PNG"] {
        folder.answer(&format!("field m.txt --goal 0,0,1 --out {out}"));
    }
    assert_eq!(folder.read("f.csv"), b"-1,0,inf,inf\n0,0.41421568627450983,inf,inf\n");
    let array = folder.read("f.npy");
    assert!(String::from_utf8_lossy(&array).contains("'shape': (2, 4)"));
    assert_eq!(array[128..152], [-1.0, 0.0, f64::INFINITY].map(f64::to_le_bytes).concat());
    // Read back as a level, the picture shows how much of it is wall and how much has no route.
    let colors = &folder.answer("info f.PNG")["keys"];
    for color in ["#08080a", "#8b8d94"] {
        assert_eq!(colors[color], 2 * 48 * 48 + 8 * 8);
    }
}

#[test]
fn bad_input_names_its_cause_and_leaves_old_files_alone() {
    let folder = Folder::with(&[("m.txt", "..#\n..."), ("old.csv", "old"), ("edits", "0,0 ?")]);
    let refusals = [
        ("", "--goal"),
        (" --goal 3,0", "(3, 0) is off the map"),
        (" --goal 0.5,0", "X,Y"),
        (" --goal 0,0,NaN", "NaN"),
        (" --goal 0,0 --cost .=-1", "from 0 to"),
        (" --goal 0,0 --breach #=2000000000", "from 0 to"),
        (" --goal 0,0 --wall . --cost .=2", "both"),
        (" --goal 0,0 --size 0", "size"),
        (" --goal 0,0 --range NaN", "range"),
        (" --goal 0,0 --edits edits", "edits: line 1, column 5"),
        (" --goal 0,0 --edits lost", "lost: cannot be read"),
    ];
    for (flags, cause) in refusals {
        folder.refuses(&format!("field m.txt --out old.csv{flags}"), cause);
    }
    folder.refuses("field m.txt --goal 0,0 --out f.jpg", ".png or .csv or .npy");
    folder.refuses("sim m.txt --goal 0,0 --trace old.csv --out no/a.gif", "folder");
    folder.refuses("sim m.txt --goal 0,0 --spawn 2,0,1,1", "stand on");
    folder.refuses("sim m.txt --goal 0,0 --spawn 5,5,1,1", "off the map");
    folder.refuses("sim seige", "siege, outposts");
    folder.refuses("sim siege --goal 1,1", "its own map");
    assert_eq!((folder.read("old.csv"), folder.files()), (b"old".into(), 3));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = map("..");
    let mut command = folder.command("info m.txt --wall unknown");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
}

#[test]
fn a_saved_grid_gives_the_same_field() {
    let folder = map("S.W.T/.3##./.....");
    assert_eq!(folder.answer("save m.txt --breach W=1 --out m.wfg")["costs"], json!(["3=3"]));
    let hash = |line| folder.answer(line)["hash"].clone();
    assert_eq!(
        hash("field m.wfg --goal 4,0 --cost 3=3"),
        hash("field m.txt --goal 4,0 --breach W=1")
    );
}

#[test]
fn scen_counts_wrong_rows() {
    let rows = "version 1\n0 m 4 1 0 0 1 0 1\n0 m 4 1 1 0 1 0 0\n0 m 4 1 0 0 3 0 3\n";
    let folder = Folder::with(&[("m.txt", "..#."), ("s", rows), ("far", "0 m 9 9 0 0 8 8 1")]);
    let output = folder.run("scen m.txt s --method field");
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &answer["wrong"]), (Some(1), &json!(1)));
    assert_eq!(answer["lengths"], json!([1.0, 0.0, null]));
    assert_eq!(folder.answer("scen m.txt s --method field --cost #=1")["rows"], 3);
    folder.refuses("scen m.txt far --method field", "far: line 1: (8, 8) is off the map");
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn a_sample_of_each_public_scenario_has_its_published_lengths() {
    let data = std::path::Path::new(&std::env::var("WAYFIELD_DATA").unwrap()).join("movingai");
    let names = std::fs::read_dir(&data).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<_> =
        names.filter_map(|name| name.to_str()?.strip_suffix(".scen").map(String::from)).collect();
    assert_eq!(names.len(), 19);
    for name in names {
        let text = std::fs::read_to_string(data.join(format!("{name}.scen"))).unwrap();
        let rows: Vec<_> = text.lines().skip(1).filter(|row| !row.trim().is_empty()).collect();
        // The rows are sorted by length, so this takes the longest and a spread of the rest.
        let sample: Vec<_> = rows.iter().rev().step_by(rows.len() / 16).copied().collect();
        let folder = Folder::with(&[("s", &sample.join("\n"))]);
        let answer = folder.answer(&format!("scen $DATA/movingai/{name} s --method field"));
        assert_eq!(
            (&answer["rows"], &answer["wrong"]),
            (&json!(sample.len()), &json!(0)),
            "{name}"
        );
    }
}

#[test]
fn sim_walks_a_horde_from_a_levels_spawns_to_its_goals() {
    let folder = Folder::with(&[("rooms.tmx", ROOMS)]);
    let line = "sim rooms.tmx --wall Walls --agents 30";
    let answer = folder.answer(line);
    assert_eq!(
        (&answer["arrived"], &answer["structures_broken"], folder.files()),
        (&json!(30), &json!(1), 1)
    );
    let traced = folder.answer(&format!("{line} --threads 1 --trace t.csv --out a.gif"));
    assert_eq!(traced["hash"], answer["hash"]);
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));

    let trace = String::from_utf8(folder.read("t.csv")).unwrap();
    assert!(trace.starts_with("tick,agent,x,y,state\n0,0,-1."));
    assert_eq!(trace.matches(",arrived").count(), 30);
    assert!(trace.lines().last().unwrap().starts_with(&format!("{},", answer["ticks"])));

    let walled_in = format!("{line} --wall Door --spawn -2,-1,2,2");
    assert_eq!(folder.answer(&walled_in)["stuck"], 30);
    assert_eq!(folder.answer(&format!("{walled_in} --ticks 9"))["ticks"], 9);
}

#[test]
fn sim_alone_is_the_siege_and_says_where_its_picture_is() {
    let folder = Folder::with(&[]);
    let output = folder.run("sim --ticks 3");
    assert!(String::from_utf8_lossy(&output.stderr).contains("siege.gif"));
    assert!(folder.read("siege.gif").ends_with(b";"));
    assert_eq!(folder.answer("sim outposts --ticks 2 --agents 7 --no-picture")["agents"], 7);
    assert_eq!(folder.files(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_names_the_file() {
    let folder = map("..");
    for (flag, name) in [("--out", "a.gif"), ("--out", "a.png"), ("--trace", "a.csv")] {
        std::os::unix::fs::symlink("/dev/full", folder.0.path().join(name)).unwrap();
        let line = format!("sim m.txt --goal 0,0 {flag} {name}");
        folder.refuses(&line, &format!("error: {name}: cannot be written: No space left"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_command_leaves_no_draft() {
    use std::io::Read;
    let folder = Folder::with(&[("old.gif", "old")]);
    let mut command = folder.command("sim --out old.gif --trace /dev/stdout");
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    // The trace starts once the picture's draft is open, and then waits for this reader.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((folder.read("old.gif"), folder.files()), (b"old".into(), 1));
}
