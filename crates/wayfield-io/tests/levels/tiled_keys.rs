//! Custom properties, tile ids and terrains as keys.

use crate::tiled::{layer, tmx};
use crate::{assert_refused, drawn, legend, notes, read};
use wayfield_io::{KeyKind, Level, Result};

/// From `name=value` with spaces between them.
pub fn properties(pairs: &str) -> String {
    let property = |(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let all: String =
        pairs.split(' ').filter_map(|pair| pair.split_once('=')).map(property).collect();
    format!("<properties>{all}</properties>")
}

/// One row of the tiles 0 to 5 in the layer `L`, and then `more`.
fn row(tileset: &str, more: &str) -> Result<Level> {
    let tileset = format!(r#"<tileset firstgid="1" name="beach">{tileset}</tileset>"#);
    let content = tileset + &layer("L", "", "1,2,3,4,5,6") + more;
    read("a.tmx", tmx(r#"width="6" height="1""#, &content))
}

fn tiles(each: &[&str]) -> String {
    let tile =
        |(id, pairs): (usize, &&str)| format!(r#"<tile id="{id}">{}</tile>"#, properties(pairs));
    each.iter().enumerate().map(tile).collect()
}

fn object(attributes: &str, pairs: &str) -> String {
    let object =
        format!(r#"<object {attributes} width="16" height="16">{}</object>"#, properties(pairs));
    format!(r#"<objectgroup name="Things">{object}</objectgroup>"#)
}

#[test]
fn a_property_is_a_key_on_tiles_objects_and_layers() {
    let set = tiles(&["collides=true", "collides=false", "ground=mud", "ground=mud collides=True"]);
    let rules = "wall collides; cost ground:mud=3; ignore L";
    assert_eq!(drawn(row(&set, ""), rules), "#.3#..");
    assert_eq!(drawn(row(&set, ""), "wall L; ignore collides:false"), "#.####");
    assert_eq!(drawn(row(&set, &object(r#"x="64""#, "collides=true")), rules), "#.3##.");
    let muddy =
        format!("<group>{}{}</group>", properties("ground=mud"), layer("M", "", "0,0,0,0,0,9"));
    assert_eq!(drawn(row(&set, &muddy), rules), "#.3#.3");
    // An object's own value replaces its tile's.
    let placed = |pairs| object(r#"gid="1" x="64" y="16""#, pairs);
    assert_eq!(drawn(row(&set, &placed("")), rules), "#.3##.");
    assert_eq!(drawn(row(&set, &placed("collides=false")), rules), "#.3#..");

    assert_refused(row(&set, ""), &["'L' at (0, 0)", "try --wall 'collides'"]);
    assert!(notes(row(&set, ""), "wall ground").contains("but it has 'ground:mud'"));
}

#[test]
fn properties_are_listed_first_and_plain_tiles_not_at_all() {
    let level =
        row(&tiles(&["ground=mud", "collides=true", "collides=true", "walkable=false"]), "");
    let keys = level.unwrap().keys(&legend(""));
    let keys: Vec<_> =
        keys.iter().map(|key| (&*key.name, key.kind, key.cells, key.looks_solid)).collect();
    let expected = [
        ("collides", KeyKind::Property, 2, true),
        ("walkable:false", KeyKind::Property, 1, true),
        ("ground:mud", KeyKind::Property, 1, false),
        ("L", KeyKind::Name, 6, false),
        ("beach:*", KeyKind::Tiles, 6, false),
    ];
    assert_eq!(keys, expected);

    let signs: String = (0..50).map(|number| object("", &format!("text=Sign{number}"))).collect();
    assert_eq!(row("", &signs).unwrap().keys(&legend("")).len(), 3);
}

#[test]
fn properties_are_read_as_each_version_wrote_them() {
    let json = |tileset: &str| {
        let layers =
            r#"[{"type": "tilelayer", "name": "L", "width": 2, "height": 1, "data": [1, 2]}]"#;
        let sizes = r#""width": 2, "height": 1, "tilewidth": 8, "tileheight": 8"#;
        read(
            "a.tmj",
            format!(
                r#"{{{sizes}, "layers": {layers}, "tilesets": [{{"firstgid": 1, {tileset}}}]}}"#
            ),
        )
    };
    let rules = "wall solid; wall body.solid; wall Water; ignore L";
    for tileset in [
        r#""tileproperties": {"1": {"solid": true}}"#,
        r#""tiles": [{"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true}]}]"#,
        r#""tiles": [{"id": 1, "properties": [{"name": "body", "type": "class", "value": {"solid": true}}]}]"#,
        r#""terrains": [{"name": "Water"}], "tiles": {"1": {"terrain": [-1, 0, -1, -1]}}"#,
        r#""wangsets": [{"colors": [{"name": "Water"}], "wangtiles": [{"tileid": 1, "wangid": [0,1,0,0,0,0,0,0]}]}]"#,
    ] {
        assert_eq!(drawn(json(tileset), rules), ".#", "{tileset}");
    }
    let nested = format!(
        r#"<tile id="1"><properties><property name="body" type="class">{}</property></properties></tile>"#,
        properties("solid=true")
    );
    assert_eq!(drawn(row(&nested, ""), rules), ".#....");
}

#[test]
fn every_tile_has_its_id_and_the_narrowest_rule_wins() {
    let level = || row(r#"<tile id="2" type="rock"/>"#, "");
    assert_eq!(drawn(level(), "wall beach:1-3; ignore L"), ".###..");
    assert_eq!(
        drawn(level(), "cost beach:*=2; wall beach:0-4; cost beach:1-2=3; cost beach:2=4"),
        "#34##2"
    );
    assert_eq!(drawn(level(), "cost rock=5; wall beach:*; ignore L"), "##5###");
    assert_eq!(notes(level(), "wall beach:0-99; wall beach:6-9"), "the map has no key 'beach:6-9'");
}

#[test]
fn a_map_with_very_many_stacks_of_tiles_is_read() {
    let numbers = |of: fn(u32, u32) -> u32| {
        let row = |y| (0..300).map(|x| (1 + of(x, y)).to_string()).collect::<Vec<_>>().join(",");
        (0..300).map(row).collect::<Vec<_>>().join("/")
    };
    let layers = layer("A", "", &numbers(|x, _| x)) + &layer("B", "", &numbers(|_, y| y));
    let level = read("a.tmx", tmx(r#"width="300" height="300""#, &layers));
    assert_eq!(drawn(level, "wall tileset:7; others ignore").matches('#').count(), 599);
}

#[test]
fn a_terrain_covers_the_tiles_that_have_it_anywhere() {
    let wang = r#"<wangsets><wangset><wangcolor name="Sand"/><wangcolor name="Water"/>
<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/><wangtile tileid="1" wangid="0,1,0,1,0,1,0,2"/>
<wangtile tileid="2" wangid="2,0,0,0,0,0,0,0"/></wangset></wangsets>"#;
    let older_wang = r#"<wangsets><wangset><wangedgecolor name="Water"/>
<wangcornercolor name="Sand"/><wangcornercolor name="Water"/>
<wangtile tileid="0" wangid="0x10101010"/><wangtile tileid="1" wangid="0x20101010"/>
<wangtile tileid="2" wangid="0x1"/></wangset></wangsets>"#;
    let types = r#"<terraintypes><terrain name="Sand"/><terrain name="Water"/></terraintypes>
<tile id="0" terrain="0,0,0,0"/><tile id="1" terrain="0,0,0,1"/><tile id="2" terrain=",,1,"/>"#;
    for set in [wang, older_wang, types] {
        assert_eq!(drawn(row(set, ""), "wall Water; cost Sand=2; ignore L"), "2##...");
        assert_eq!(drawn(row(set, ""), "cost Water=5; cost Sand=2; ignore L"), "255...");
    }
    // A layer of that name keeps the key that it always had.
    let level = || row(wang, &layer("Water", "", "0,0,0,0,0,9"));
    assert_eq!(drawn(level(), "wall Water; ignore L"), ".....#");
    assert!(notes(level(), "wall Water").contains("does not cover 'terrain:Water'"));
    assert_eq!(drawn(level(), "wall terrain:Water; others ignore"), ".##...");
}

#[test]
fn a_games_own_properties_can_be_ignored() {
    let shop = || row("", &object(r#"type="Shop""#, "cost=5 worth=9"));
    let outcome = |rules| {
        let worth = shop().unwrap().markers_with(&legend(rules))[0].worth();
        (drawn(shop(), &format!("cost L=2; {rules}")), worth)
    };
    assert_eq!(outcome(""), ("522222".into(), Some(9.0)));
    assert_eq!(outcome("ignore cost"), ("222222".into(), Some(9.0)));
    assert_eq!(outcome("ignore worth"), ("522222".into(), None));
    assert_eq!(outcome("ignore Shop"), ("222222".into(), None));
    assert_eq!(outcome("ignore Things"), ("222222".into(), None));
    assert!(notes(shop(), "ignore Things").contains("overrules the property 'cost'"));

    let set = tiles(&["cost=5", "Wall=true"]);
    assert_eq!(drawn(row(&set, ""), "ignore L"), "5#....");
    assert!(notes(row(&set, ""), "ignore L").contains("say --ignore cost"));
    assert_eq!(drawn(row(&set, ""), "cost L=2; ignore cost; ignore Wall"), "222222");
    assert_eq!(notes(row(&set, ""), "ignore L; ignore cost; ignore wall"), "");

    let set = tiles(&["wall=brick"]);
    assert_refused(row(&set, ""), &["line 3", "'brick'", "--ignore wall"]);
    assert_eq!(drawn(row(&set, ""), "ignore wall; cost wall:brick=4; ignore L"), "4.....");
}
