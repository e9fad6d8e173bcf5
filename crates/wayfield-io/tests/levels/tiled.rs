use crate::{as_people_save, assert_refused, drawn, legend, read, read_all};
use base64::Engine;
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use std::io::Read;
use wayfield::Rect;
use wayfield_io::ReadOptions;

/// Tile 1 is plain, 2 is of the class `mud`, 3 a wall, 4 costs 4, and 5 is a breakable goal.
const TILES: &str = r#"<tile id="1" type="mud"/>
<tile id="2"><properties><property name="wall" type="bool" value="true"/></properties></tile>
<tile id="3" class="sand"><properties><property name="Cost" value="4"/></properties></tile>
<tile id="4"><properties><property name="breach" value="9"/><property name="worth" value="50"/>
</properties></tile>"#;

/// A map of tiles 16 pixels square, unless `attributes` has other ones.
pub fn tmx(attributes: &str, content: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map {attributes} tilewidth=\"16\" tileheight=\"16\">\n{content}\n</map>\n"
    )
}

pub fn layer(name: &str, attributes: &str, rows: &str) -> String {
    let (width, height) =
        (rows.split('/').next().unwrap().split(',').count(), rows.split('/').count());
    let data = format!("<data encoding=\"csv\">\n{}\n</data>", rows.replace('/', ",\n"));
    format!(
        "<layer name=\"{name}\" width=\"{width}\" height=\"{height}\" {attributes}>{data}</layer>"
    )
}

fn map(width: u32, height: u32, layers: &str) -> String {
    let tileset = format!(r#"<tileset firstgid="1" name="set">{TILES}</tileset>"#);
    tmx(&format!(r#"width="{width}" height="{height}""#), &format!("{tileset}\n{layers}"))
}

fn tmj(layer: &str) -> String {
    format!(
        r#"{{"type": "map", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
"tilesets": [{{"firstgid": 1, "source": "sets\\a é.tsx"}}],
"layers": [{{"type": "tilelayer", "name": "L", "width": 3, "height": 2, {layer}}}]}}"#
    )
}

fn packed(bytes: &[u8], compression: &str) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => drop(ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut out)),
        "gzip" => drop(GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut out)),
        "zstd" => {
            out = ruzstd::encoding::compress_to_vec(
                bytes,
                ruzstd::encoding::CompressionLevel::Fastest,
            )
        }
        _ => out.extend(bytes),
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn encoded(attributes: &str, data: &str) -> String {
    map(
        3,
        2,
        &format!(
            r#"<layer name="L" width="3" height="2"><data {attributes}>{data}</data></layer>"#
        ),
    )
}

#[test]
fn every_encoding_gives_the_same_map() {
    let gids: [u32; 6] = [0, 1, 0x8000_0002, 0xf000_0003, 4, 5];
    let (bytes, list) =
        (gids.map(u32::to_le_bytes).concat(), gids.map(|gid| gid.to_string()).join(","));
    let elements =
        gids.map(|gid| if gid == 0 { "<tile/>".into() } else { format!("<tile gid=\"{gid}\"/>") });
    let mut files = vec![
        encoded("", &elements.join("\n")),
        encoded(r#"encoding="csv""#, &list),
        tmj(&format!(r#""data": [{list}]"#)),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&bytes, compression);
        files.push(encoded(
            &format!(r#"encoding="base64" compression="{compression}""#),
            &format!("\n{data}\n"),
        ));
        let data = data.replace('/', "\\/");
        files.push(tmj(&format!(
            r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#
        )));
    }
    let tileset = format!(r#"<tileset name="set">{TILES}</tileset>"#);
    for file in files.iter().flat_map(|file| as_people_save(file)) {
        let files = [("maps/a.TMX", &file[..]), ("maps/sets/a é.tsx", tileset.as_bytes())];
        let level = read_all(&ReadOptions::new(), &files);
        assert_eq!(drawn(level.clone(), "cost L=2; cost mud=3"), ".23/#4B");
        assert_eq!(drawn(level.clone(), "wall L; cost set:2=1; wall empty"), "###/.4B");
        let level = level.unwrap();
        let [goal] = level.markers() else { panic!("one tile has a worth") };
        assert_eq!((goal.area(), goal.worth()), ((2, 1).into(), Some(50.0)));
    }
}

#[test]
fn no_layer_is_taken_for_a_wall_or_for_ground() {
    let file = map(2, 1, &(layer("Floor", "", "1,2") + &layer("Walls", "", "0,1")));
    assert_refused(read("a.tmx", &file), &["'Floor' at (0, 0)", "--wall Floor", "'Walls'"]);
    let error = read("a.tmx", &file).unwrap().build(&legend("cost Floor=1")).unwrap_err();
    assert!(error.message().starts_with("'Walls' at (1, 0)"));
    assert_eq!(drawn(read("a.tmx", &file), "wall Walls; others ignore"), ".#");
}

#[test]
fn a_wall_wins_then_a_breach_then_the_top_cost() {
    let layers = [("a", "1,1,1,1,1"), ("b", "0,1,3,5,0"), ("c", "0,0,1,1,0"), ("d", "1,1,1,1,1")];
    let file = map(5, 1, &layers.map(|(name, row)| layer(name, "visible=\"0\"", row)).concat());
    assert_eq!(drawn(read("a.tmx", file), "cost a=5; cost b=2; cost c=3; ignore d"), "52#B5");
}

#[test]
fn groups_pass_on_their_offsets_names_and_properties() {
    let inner = layer("L", r#"offsetx="16""#, "1,0,0,0/0,0,0,0");
    let group = |extra| {
        format!(
            r#"<group name="G" offsetx="16"><group offsety="17">{extra}{inner}</group></group>"#
        )
    };
    let level = read("a.tmx", map(4, 2, &group("")));
    assert!(level.as_ref().unwrap().notes(&legend(""))[0].contains("rounded"));
    assert_eq!(drawn(level, "wall G"), "..../..#.");
    let costly = group(r#"<properties><property name="cost" value="2,5"/></properties>"#);
    assert_eq!(drawn(read("a.tmx", map(4, 2, &costly)), ""), "..../..[2.5].");
}

#[test]
fn an_infinite_map_keeps_the_editors_coordinates() {
    let xml = tmx(
        r#"width="30" height="20" infinite="1""#,
        r#"<layer name="L" width="30" height="20"><data encoding="csv">
<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="2" height="1">0,1</chunk>
</data></layer><layer name="M" width="30" height="20"><data encoding="csv"/></layer>"#,
    );
    let json = r#"{"infinite": true, "tilewidth": 8, "tileheight": 8, "layers": [
{"type": "tilelayer", "name": "M", "width": 9, "height": 9, "chunks": []},
{"type": "group", "layers": [{"type": "tilelayer", "name": "L", "chunks": [
{"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]},
{"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]}]}]}]}"#;
    for file in [&xml, json] {
        assert_eq!(read("a", file).unwrap().bounds(), Rect::new((-2, -1), 4, 2));
        assert_eq!(drawn(read("a", file), "wall L"), "#.../...#");
    }
    assert_refused(read("a", xml.replace("x=\"-2\"", "x=\"-2000000\"")), &["limit of 16384"]);
    assert_refused(read("a", xml.replace("x=\"-2\"", "x=\"-2000000000\"")), &["line 4", "limit"]);
}

#[test]
fn bad_maps_are_refused_with_their_cause_and_place() {
    let csv = |data| read("a.tmx", encoded(r#"encoding="csv""#, data));
    assert_refused(csv("1,1,1,\n1,1"), &["line 8", "'L' has fewer tiles"]);
    assert_refused(csv("1,1,1,\n1,x,1"), &["line 9, column 3", "'x'"]);
    assert_refused(read("a.tmx", encoded(r#"encoding="base64""#, "*")), &["damaged"]);
    assert_refused(
        read("a.tmx", encoded(r#"encoding="base64" compression="lzma""#, "AA")),
        &["lzma"],
    );
    for orientation in ["hexagonal", "staggered", "oblique"] {
        let attributes = format!(r#"orientation="{orientation}" width="1" height="1""#);
        assert_refused(read("a.tmx", tmx(&attributes, "")), &[orientation]);
    }
    assert_refused(
        read("a.tmx", map(1, 1, "").replace("\"4\"/>", "\"-4\"/>")),
        &["line 5", "'Cost'"],
    );
    assert_refused(read("a.tmx", map(1, 1, "<layer>")), &["line 9", "not valid XML"]);
    assert_refused(read("a.tmx", &map(1, 1, "")[..90]), &["line 3"]);
    assert_refused(read("a.tmj", "{\n\"width\": 1,,}"), &["line 2, column 12", "not valid JSON"]);
    assert_refused(read("a.tsx", "<?xml version=\"1.0\"?><tileset/>"), &["a Tiled tileset"]);

    let lacking = tmj(r#""data": [1, 1, 1, 0, 0, 0]"#);
    assert_refused(read("a.tmj", &lacking), &["line 2", "is missing", "--skip-missing"]);
    let level = read_all(&ReadOptions::new().skip_missing(true), &[("a.tmj", lacking.as_bytes())]);
    assert!(level.as_ref().unwrap().notes(&legend(""))[0].contains("is missing"));
    assert_eq!(drawn(level, "wall L"), "###/...");
}

#[test]
fn input_past_the_limits_is_refused() {
    assert_refused(read("a.tmx", map(2_000_000_000, 2_000_000_000, "")), &["limit of 16384"]);
    for compression in ["zlib", "gzip", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        let bomb = encoded(&attributes, &packed(&[0; 1 << 20], compression));
        assert_refused(read("a.tmx", bomb), &["more tiles"]);
    }
    let vast = r#"<layer width="16384" height="16384"><data encoding="csv">1</data></layer>"#;
    assert_refused(read("a.tmx", map(1, 1, &vast.repeat(2))), &["1 GiB"]);
    assert_refused(read("a.tmx", map(1, 1, &"<group>".repeat(100_000))), &["128 deep"]);
    assert_refused(read("a.tmj", "{\"layers\":[".repeat(100_000)), &["128 deep"]);

    assert_refused(read("a.tmx", map(1, 1, &layer(&"n".repeat(2000), "", "1"))), &["1024 bytes"]);
    let named: String = (0..40_000).map(|number| format!("<object name='{number}'/>")).collect();
    let deep = [
        "<group>".repeat(120),
        format!("<objectgroup>{named}</objectgroup>"),
        "</group>".repeat(120),
    ];
    assert_refused(read("a.tmx", map(1, 1, &deep.concat())), &["4000000 names"]);

    let user = map(1, 1, r#"<objectgroup><object template="a.tx"/></objectgroup>"#);
    let looped = br#"<template><object template="a.tx"/></template>"#;
    let files = [("a.tmx", user.as_bytes()), ("a.tx", looped)];
    assert_refused(read_all(&ReadOptions::new(), &files), &["a.tx: line 1", "cannot use another"]);
    let user = tmx(r#"width="1" height="1""#, r#"<tileset firstgid="1" source="a.tmx"/>"#);
    assert_refused(read("a.tmx", user), &["not a Tiled tileset"]);
    let entity = r#"<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><map class="&b;"/>"#;
    assert_refused(read("a.tmx", entity), &["not valid XML"]);
}
