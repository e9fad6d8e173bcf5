//! `wayfield info`: what a level holds.

mod suggest;

use crate::Result;
use crate::level_args::LevelArgs;
use crate::report::Report;
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use wayfield::Rect;
use wayfield::spaces::HexLayout;
use wayfield_io::{Key, KeyKind, Marker, Stagger};

/// The most rows in a table for people. JSON has them all.
const ROWS: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A level: .txt, .map, .tmx, .tmj, .ldtk, .png, .csv, .npy or .wfg
    map: PathBuf,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> Result<Report> {
    if wayfield_io::polygons::GeoJson::is_meant(&args.map) {
        return crate::any_angle::info(&args.map, &args.level);
    }
    let (level, legend) = args.level.open(&args.map, [])?;
    let (bounds, keys) = (level.bounds(), level.keys(&legend));
    let flags = suggest::flags(&level, &legend, &keys, args.level.tile_ids);
    let (markers, stagger) = (level.markers_with(&legend), level.stagger());
    let by_key = |value: fn(&Key) -> Value| -> Map<_, _> {
        keys.iter().map(|key| (key.name.clone(), value(key))).collect()
    };
    let mut report = Report::new(json!({
        "format": level.format().to_string(),
        "width": bounds.width(),
        "height": bounds.height(),
        "origin": [bounds.origin().x, bounds.origin().y],
        "cell_shape": stagger.map_or("square", cell_shape),
        "shifted": stagger.map(shifted_lines),
        "keys": by_key(|key| key.cells.into()),
        "meanings": by_key(|key| key.meaning.map(|meaning| meaning.to_string()).into()),
        "levels": level.parts().map(|(name, area)| json!({"name": name, "area": area_json(area)})).collect::<Value>(),
        "objects": markers.iter().map(marker_json).collect::<Value>(),
        "suggested_flags": flags,
    }));
    report.line("format", level.format());
    report.line("size", format!("{} × {} cells, {bounds}", bounds.width(), bounds.height()));
    if let Some(stagger) = stagger {
        report.line(
            "cells",
            format!("{}s, with {} shifted", cell_shape(stagger), shifted_lines(stagger)),
        );
    }
    for heading in ["property", "terrain", "key"] {
        let rows = keys.iter().filter(|key| heading_of(key) == heading).map(key_row);
        add_table(&mut report, &[heading, "cells", "meaning"], rows);
    }
    if let Some(tileset) = keys
        .iter()
        .filter(|key| key.kind == KeyKind::Tiles)
        .find_map(|key| key.name.strip_suffix(":*"))
    {
        report.row([format!("Each tile is a key too, as are ranges: {tileset}:7, {tileset}:0-11")]);
    }
    let parts = level.parts().map(|(name, area)| vec![name.into(), area.to_string()]);
    add_table(&mut report, &["level", "cells"], parts);
    let is_named = |marker: &&Marker| !marker.name().is_empty() || !marker.class().is_empty();
    let markers = markers.iter().filter(is_named).map(marker_row);
    add_table(&mut report, &["object", "class", "layer", "cells", "role"], markers);
    if !flags.is_empty() {
        let why = match &*flags[0] {
            "--tile-ids" => "The numbers look like the tile ids of an exported layer",
            _ if keys.iter().any(|key| key.needs_meaning) => "Some keys need a meaning",
            _ => "Some keys may mark walls",
        };
        report.table(&[&format!("{why}. This is a guess, so check it:")]);
        report.row([flags.iter().map(|word| for_shell(word)).collect::<Vec<_>>().join(" ")]);
    }
    Ok(report)
}

fn cell_shape(stagger: Stagger) -> &'static str {
    if stagger.is_hexagonal() { "hexagon" } else { "diamond" }
}

fn shifted_lines(stagger: Stagger) -> &'static str {
    match stagger.layout() {
        HexLayout::OddRows => "odd rows",
        HexLayout::EvenRows => "even rows",
        HexLayout::OddColumns => "odd columns",
        _ => "even columns",
    }
}

fn heading_of(key: &Key) -> &'static str {
    match key.kind {
        KeyKind::Property => "property",
        KeyKind::Terrain => "terrain",
        _ => "key",
    }
}

fn add_table(report: &mut Report, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        report.table(headings);
    }
    rows.by_ref().take(ROWS).for_each(|row| report.row(row));
    if let more @ 1.. = rows.count() {
        report.row([format!("and {more} more; --json lists them all")]);
    }
}

fn key_row(key: &Key) -> Vec<String> {
    let none = if key.needs_meaning { "needs one" } else { "-" };
    let meaning = key.meaning.map_or(none.into(), |meaning| meaning.to_string());
    let name = if key.name == " " { "space" } else { &key.name };
    vec![name.into(), key.cells.to_string(), meaning]
}

fn marker_row(marker: &Marker) -> Vec<String> {
    let area = marker.area();
    let cells = if area.cell_count() == 1 { area.origin().to_string() } else { area.to_string() };
    let role = match marker.worth() {
        Some(worth) => format!("goal worth {worth}"),
        None if marker.is_goal() => "goal".into(),
        None if marker.is_spawn() => "spawn".into(),
        None => String::new(),
    };
    vec![marker.name().into(), marker.class().into(), marker.layer().into(), cells, role]
}

fn area_json(area: Rect) -> Value {
    json!([area.origin().x, area.origin().y, area.width(), area.height()])
}

fn marker_json(marker: &Marker) -> Value {
    json!({
        "name": marker.name(),
        "class": marker.class(),
        "layer": marker.layer(),
        "area": area_json(marker.area()),
        "worth": marker.worth(),
    })
}

/// A word as a POSIX shell would take it back, whatever the level put in it.
fn for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_=.:".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
