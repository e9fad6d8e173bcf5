//! Levels as editors and scripts save them: properties, tile ids, names, hexagons and diamonds.

mod common;

use common::Folder;
use serde_json::json;

/// A wall of tiles with `collides` and a gap at the bottom. The player is a tile with a collision shape.
const TOWN: &str = r#"<map orientation="orthogonal" width="3" height="3" tilewidth="32" tileheight="32"
staggeraxis="y" staggerindex="odd" hexsidelength="16">
<tileset firstgid="1" name="town" tilewidth="32" tileheight="32">
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="2"><objectgroup><object x="12" y="12" width="8" height="8"/></objectgroup></tile></tileset>
<layer name="World" width="3" height="3"><data encoding="csv">1,2,1, 1,2,1, 1,1,1</data></layer>
<objectgroup name="Things"><object name="Player" gid="3" x="0" y="32"/>
<object name="Exit" x="80" y="16"><point/></object></objectgroup></map>"#;
const RULES: &str = "--wall collides --ignore World";

fn folder() -> Folder {
    Folder::with(&[
        ("town.tmx", TOWN),
        ("hexes.tmx", &TOWN.replace("orthogonal", "hexagonal")),
        ("diamonds.tmx", &TOWN.replace("orthogonal", "staggered")),
        ("edits", "1,2 collides"),
    ])
}

#[test]
fn info_lists_a_games_own_property_first_and_suggests_it() {
    let folder = folder();
    let info = folder.answer("info town.tmx");
    assert_eq!(info["suggested_flags"], json!(RULES.split(' ').collect::<Vec<_>>()));
    assert_eq!((&info["keys"]["collides"], &info["cell_shape"]), (&json!(2), &json!("square")));
    let text = String::from_utf8(folder.command("info town.tmx").output().unwrap().stdout).unwrap();
    assert!(text.find("collides").unwrap() < text.find("World").unwrap(), "{text}");
    assert_eq!(folder.answer(&format!("info town.tmx {RULES}"))["suggested_flags"], json!([]));
}

#[test]
fn info_tells_an_exported_layer_from_costs() {
    let folder =
        Folder::with(&[("layer.csv", "-1,395,-1\n-1,-1,-1\n"), ("costs.csv", "1,-1,1\n1,20,1\n")]);
    assert_eq!(folder.answer("info costs.csv")["suggested_flags"], json!(["--wall", "-1"]));
    assert_eq!(
        folder.answer("info layer.csv")["suggested_flags"],
        json!(["--tile-ids", "--others", "wall"])
    );
    assert_eq!(folder.answer("info layer.csv --tile-ids")["keys"], json!({"empty": 5, "395": 1}));
    assert_eq!(
        folder.answer("route layer.csv --tile-ids --others wall --from 0,0 --to 2,0")["length"],
        4.0
    );
}

#[test]
fn names_work_wherever_a_cell_does() {
    let folder = folder();
    let answer = |line: &str| folder.answer(&format!("{line} {RULES}"));
    let route = answer("route town.tmx --from Player --to exit");
    assert_eq!(
        (&route["length"], &route["waypoints"]),
        (&json!(6.0), &json!([[0, 0], [0, 2], [2, 2], [2, 0]]))
    );
    let points = answer("route town.tmx --any-angle --from Player --to Exit")["points"].clone();
    assert_eq!(points, json!([[0.5, 0.5], [1.0, 2.0], [2.0, 2.0], [2.5, 0.5]]));
    let at = &answer("field town.tmx --goal Exit --at Player")["at"][0];
    assert_eq!((&at["cell"], &at["cost"]), (&json!([0, 0]), &json!(6.0)));
    // Where it is not named, the player's tile is in the way.
    assert_eq!(answer("route town.tmx --from 0,0 --to Exit")["status"], "blocked");
    folder.refuses(
        &format!("route town.tmx {RULES} --from Things --to Exit"),
        "2 objects are called so, at (0, 0), (2, 0)",
    );
    folder.refuses(
        &format!("route town.tmx {RULES} --from Player --to Door"),
        "--to Door: write X,Y, or the name",
    );
}

#[test]
fn hexagons_have_fields_and_routes() {
    let folder = folder();
    let info = folder.answer("info hexes.tmx");
    assert_eq!((&info["cell_shape"], &info["shifted"]), (&json!("hexagon"), &json!("odd rows")));
    let route = |flags: &str| folder.answer(&format!("route hexes.tmx {RULES} {flags}"));
    let found = route("--from Player --to Exit --out a.svg");
    assert_eq!(found["points"], json!([[0, 0], [0, 1], [1, 2], [2, 2], [2, 1], [2, 0]]));
    assert_eq!((&found["length"], &found["waypoints"][1]), (&json!(5.0), &json!([1, 2])));
    let picture = String::from_utf8(folder.read("a.svg")).unwrap();
    assert!(picture.contains(r#"<polygon points="0.5,0 1,0.25 1,0.75 0.5,1 0,0.75 0,0.25""#));
    assert_eq!(route("--from Player --to Exit --within 1")["length"], 4.0);
    assert_eq!(route("--from Player --to 1,0")["status"], "blocked");
    assert_eq!(route("--from Player --to 1,0 --closest")["status"], "partial");
    assert_eq!(route("--from 1,1 --to Exit --free-start")["length"], 0.0);

    let field = |flags: &str| {
        folder.answer(&format!("field hexes.tmx --ignore World --goal Exit,1 --at Player {flags}"))
    };
    let parts =
        json!({"walking": 2.0, "terrain": 0.0, "breaching": 2.0, "links": 0.0, "worth": 1.0});
    let at = json!({"cell": [0, 0], "cost": 3.0, "state": "go", "next": [1, 0], "goal": [2, 0], "parts": parts});
    assert_eq!(field("--breach collides=2")["at"][0], at);
    let walled = field("--wall collides --at 1,0 --at 9,9 --out a.csv");
    assert_eq!([1, 2].map(|at| &walled["at"][at]["state"]), ["in_wall", "outside"]);
    assert_eq!(folder.read("a.csv"), b"4,inf,-1\n3,inf,0\n3,2,1\n");
    let cut = field("--wall collides --edits edits --out a.png");
    assert!(
        cut["at"][0]["state"] == "unreachable"
            && cut["reached"] == 3
            && cut["hash"] != walled["hash"]
    );
    // Three walls, each three quarters of a square of 48 pixels, less their borders.
    let wall_pixels = folder.answer("info a.png")["keys"]["#08080a"].as_u64().unwrap();
    assert!((4800..=3 * 1728 + 64).contains(&wall_pixels), "{wall_pixels}");
}

#[test]
fn diamonds_have_diagonal_steps() {
    let folder = folder();
    let length = |flags: &str| {
        let route = folder
            .answer(&format!("route diamonds.tmx --ignore World --from Player --to 0,2 {flags}"));
        (route["length"].as_f64().unwrap() * 1e6).round() / 1e6
    };
    assert_eq!(["--out a.png", "--diagonals loose"].map(length), [2.0, 1.414216]);
    assert!(folder.read("a.png").starts_with(b"\x89PNG"));
}

#[test]
fn what_needs_squares_says_so() {
    let folder = folder();
    for (line, cause) in [
        ("sim hexes.tmx --goal Exit", "the map is hexagonal"),
        ("save diamonds.tmx --out a.wfg", "the map is staggered"),
        ("bake hexes.tmx --table --out a", "needs square cells"),
        ("route hexes.tmx --from 0,1 --to Exit --any-angle", "needs square cells"),
        ("route hexes.tmx --from 0,1 --to Exit --smooth", "--smooth"),
        ("route hexes.tmx --from 0,1 --to 5,5", "off the map"),
        ("field hexes.tmx --goal Exit --size 2", "--size"),
        ("field hexes.tmx --goal Exit --flee", "--flee"),
        ("field hexes.tmx --goal Exit --diagonals none", "no diagonal"),
    ] {
        folder.refuses(&format!("{line} {RULES}"), cause);
    }
}
