//! Each reader on small files with known answers, on files as people save them, and on bad ones.

mod geojson;
mod images;
mod ldtk;
mod legends;
mod letters;
mod output;
mod public_files;
mod staggered;
mod tables;
mod tiled;
mod tiled_keys;
mod tiled_shapes;

use std::io::ErrorKind;
use wayfield_io::{Legend, Level, Map, ReadOptions, Result};

/// Reads the first of some files that are in memory.
fn read_all(options: &ReadOptions, files: &[(&str, &[u8])]) -> Result<Level> {
    options.open_with(files[0].0, |path| {
        let found = files.iter().find(|(name, _)| path == std::path::Path::new(name));
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(ErrorKind::NotFound.into())
    })
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Level> {
    read_all(&ReadOptions::new(), &[(name, content.as_ref())])
}

/// Rules with semicolons between them.
fn legend(rules: &str) -> Legend {
    Legend::from_bytes("legend", rules.replace(';', "\n").into()).unwrap()
}

/// Rows with `/` between them: `#` a wall, `B` a structure, `.` ground, a digit a whole cost, and
/// any other cost in brackets.
fn sketch(map: &Map) -> String {
    let (grid, mut text) = (map.grid(), String::new());
    let bounds = grid.bounds().unwrap();
    for cell in bounds.cells() {
        if cell.x == bounds.origin().x && !text.is_empty() {
            text.push('/');
        }
        text += &match map.profile().multiplier(grid.terrain(cell).unwrap()) {
            _ if grid.structure_at(cell).is_some() => "B".into(),
            None => "#".into(),
            Some(1.0) => ".".into(),
            Some(cost) if cost.fract() == 0.0 && cost < 10.0 => cost.to_string(),
            Some(cost) => format!("[{cost}]"),
        };
    }
    text
}

#[track_caller]
fn drawn(level: Result<Level>, rules: &str) -> String {
    sketch(&level.unwrap().build_staggered(&legend(rules)).unwrap())
}

#[track_caller]
fn notes(level: Result<Level>, rules: &str) -> String {
    level.unwrap().notes(&legend(rules)).join("\n")
}

/// Asserts that reading or building fails with all of `parts` in the message.
#[track_caller]
fn assert_refused(level: Result<Level>, parts: &[&str]) {
    let message = level.and_then(|level| level.build(&Legend::new())).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in: {message}");
}

/// The same text, as different editors and systems save it.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "  \t\n").into(),
        text.replacen('\n', "   \n", 1).into(),
        format!("\n\n{}\n \n", text.replace('\n', "\n\n")).into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
    ]
}
