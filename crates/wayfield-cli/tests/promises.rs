//! The examples in `--help` work, and no command, flag, value or JSON key ever goes away.

#[allow(dead_code, reason = "it serves several tests")]
mod common;

use common::Folder;
use serde_json::Value;
use std::collections::BTreeSet;

const YARD: &str = "\
..........333.....\n..#####W#.3333....\n..#.....#..333....\n..#.....#.........\n..#.....####..###.
..#.............#.\n..##########....#.\n......99..........\n......99..........\n";
const LAND: &str = r#"{"type": "Polygon", "coordinates": [[[2,0], [4,0], [4,4], [2,4], [2,0]]]}"#;
const TOWN: &str = r#"<map orientation="orthogonal" width="12" height="8" tilewidth="1" tileheight="1">
    <objectgroup name="Walls"><object x="6" y="0" width="1" height="6"/></objectgroup>
    <objectgroup name="People"><object name="Player" x="1" y="1"><point/></object></objectgroup>
    <objectgroup name="Loot"><object name="Chest" type="Gold" x="10.5" y="4.5"><point/>
    <properties><property name="worth" type="float" value="2"/></properties></object></objectgroup></map>"#;
const WORLD: &str = r#"{"defs": {"layers": []}, "levels": [{"identifier": "A", "worldX": 0, "worldY": 0,
    "pxWid": 1, "pxHei": 1, "layerInstances": [{"__identifier": "L", "__type": "IntGrid",
    "__cWid": 1, "__cHei": 1, "__gridSize": 1, "intGridCsv": [0]}]}]}"#;

/// With the files that the examples name.
fn folder() -> Folder {
    let arena = format!("type octile\nheight 6\nwidth 12\nmap\n{}", "............\n".repeat(6));
    Folder::with(&[
        ("yard.txt", YARD),
        ("land.geojson", LAND),
        ("town.tmx", TOWN),
        ("hexes.tmx", &TOWN.replace("orthogonal", "hexagonal")),
        ("world.ldtk", WORLD),
        ("arena.map", &arena),
        ("arena.map.scen", "version 1\n0\tarena.map\t12\t6\t0\t0\t5\t0\t5\n"),
        ("edits.txt", "1,1 @\n"),
    ])
}

#[track_caller]
fn printed(folder: &Folder, line: &str) -> String {
    let output = folder.command(line.trim()).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The first word of each line under a heading of a help page.
fn listed<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = help.lines().skip_while(move |&line| line != heading).skip(1);
    lines.map_while(|line| line.split_whitespace().next())
}

/// The help page of the program, under the name "", and that of each command.
fn help_pages(folder: &Folder, flag: &str) -> Vec<(String, String)> {
    let program = printed(folder, flag);
    let names = listed(&program, "Commands:").filter(|&name| name != "help").chain([""]);
    names.map(|name| (name.into(), printed(folder, &format!("{name} {flag}")))).collect()
}

#[test]
fn every_help_page_has_examples_that_run() {
    let folder = folder();
    for (command, help) in help_pages(&folder, "--help") {
        let examples: Vec<_> = help.lines().filter_map(|l| l.strip_prefix("  wayfield ")).collect();
        assert!(examples.iter().any(|example| example.starts_with(&command)), "{command} has none");
        for example in examples {
            let line = example.split(" > ").next().unwrap();
            let briefly = if line.starts_with("sim") { " --ticks 1" } else { "" };
            assert!(!printed(&folder, &format!("{line}{briefly}")).is_empty());
        }
    }
}

#[test]
fn each_shell_completes_commands_and_flags() {
    let folder = folder();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = printed(&folder, &format!("completions {shell}"));
        assert!(script.lines().count() > 50, "{shell}");
        assert!(["scen", "no-picture", "any-angle"].iter().all(|word| script.contains(word)));
    }
    folder.refuses("completions cmd", "possible values");
}

/// A line for each command, flag, named value and scene.
fn words(folder: &Folder) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (command, help) in help_pages(folder, "-h") {
        let command = format!("wayfield {command}").trim().to_owned();
        found.extend(listed(&help, "Scenes:").map(|scene| format!("{command} {scene}")));
        let mut subject = command.clone();
        for line in help.lines().map(str::trim).take_while(|&line| line != "Examples:") {
            if line.starts_with('-') {
                let flag = line.split_whitespace().find(|word| word.starts_with("--")).unwrap();
                subject = format!("{command} {}", flag.split('[').next().unwrap());
            }
            let notes = |label| line.split(label).skip(1).flat_map(|n| n.split(']').next());
            let items = |label| notes(label).flat_map(|note| note.split(", "));
            found.extend(items("[possible values: ").map(|value| format!("{subject} {value}")));
            let aliases = items("[aliases: ").chain(items("[alias: "));
            found.extend(aliases.map(|alias| format!("{command} {alias}")));
            found.insert(subject.clone());
        }
        found.insert(command);
    }
    found
}

/// Adds a line for each key within `value`, with its type.
fn add_keys(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_keys(&format!("{path}[]"), item, found));
            "array"
        }
        Value::Object(members) => {
            let are_a_levels_own = path.ends_with(".keys") || path.ends_with(".meanings");
            for (key, member) in members {
                let key = if are_a_levels_own { "*" } else { key };
                add_keys(&format!("{path}.{key}"), member, found);
            }
            "object"
        }
    };
    found.insert(format!("{path}: {kind}"));
}

/// A line for each JSON key of each form of each command.
fn keys(folder: &Folder) -> BTreeSet<String> {
    let runs = [
        ("info", "town.tmx"),
        ("info", "yard.txt"),
        ("info", "world.ldtk"),
        ("info", "hexes.tmx"),
        ("info land.geojson", ""),
        ("field", "arena.map --goal 4,3 --at 0,0 --edits edits.txt"),
        ("route", "arena.map --from 0,0 --to 5,2"),
        ("route", "town.tmx --wall Walls --from 0,0 --to 6,0"),
        ("route --any-angle", "land.geojson --from 0,1 --to 6,1"),
        ("route --any-angle", "land.geojson --from 0,1 --to 3,1"),
        ("bake --table", "arena.map --out table"),
        ("bake --any-angle", "arena.map --out graph"),
        ("scen", "arena.map arena.map.scen"),
        ("sim", "arena.map --goal 4,3 --agents 5 --ticks 1"),
        ("save", "yard.txt --wall W --out yard.wfg"),
        ("completions", "bash"),
    ];
    let mut found = BTreeSet::new();
    for (form, rest) in runs {
        let answer = folder.answer(format!("{form} {rest}").trim());
        add_keys(&format!("wayfield {form} prints $"), &answer, &mut found);
    }
    found
}

#[test]
fn the_command_line_is_what_was_promised() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promised.txt");
    let mut promised: BTreeSet<_> =
        std::fs::read_to_string(path).unwrap().lines().map(String::from).collect();
    let folder = folder();
    let present = &words(&folder) | &keys(&folder);
    if std::env::var_os("WAYFIELD_PROMISE").is_some() {
        promised.extend(present.iter().cloned());
        let text: String = promised.iter().flat_map(|line| [line, "\n"]).collect();
        std::fs::write(path, text).unwrap();
    }
    let (gone, new) = (&promised - &present, &present - &promised);
    assert!(gone.is_empty(), "these were promised, and are gone: {gone:#?}");
    assert!(new.is_empty(), "promise these with `.ci/promises add`: {new:#?}");
}
