//! Every level reader. The first byte picks the file's extension and the options, and `\n---\n`
//! ends the level and starts the file that stands for any that it refers to.

#![no_main]

use std::path::Path;
use wayfield::Diagonals;
use wayfield_io::{Legend, Meaning, ReadOptions};

const NAMES: [&str; 8] = ["a.txt", "a.map", "a.tmx", "a.tmj", "a.ldtk", "a.png", "a.csv", "a.npy"];
const BUILT_IN: [&str; 4] = ["wall", "breach", "cost", "worth"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, data)) = data.split_first() else { return };
    let name = Path::new(NAMES[usize::from(choice) % 8]);
    let options = match choice / 8 % 4 {
        0 => ReadOptions::new().threshold(128),
        1 => ReadOptions::new().grey_cost(9.0, 1.0),
        3 => ReadOptions::new().tile_ids(true),
        _ => ReadOptions::new(),
    };
    let end = data.windows(5).position(|mark| mark == b"\n---\n");
    let (main, other) = end.map_or((data, &[][..]), |end| (&data[..end], &data[end + 5..]));
    let load = |path: &Path| Ok(if path == name { main } else { other }.to_vec());
    let level = match options.open_with(name, load) {
        Ok(level) if level.bounds().cell_count() <= 1 << 14 => level,
        Ok(_) => return,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let legend = Legend::new().with("L", Meaning::Wall).with("O", Meaning::Breach(2.0));
    let legend = legend.with("solid", Meaning::Wall).with("s:1-3", Meaning::Cost(2.0));
    level.notes(&legend);
    // A built-in property with a bad value is refused whatever the keys mean, unless it is ignored.
    let legend = match level.build_staggered(&legend.clone().with_others(Meaning::Wall)) {
        Ok(_) => legend,
        Err(_) => BUILT_IN.iter().fold(legend, |legend, name| legend.with(name, Meaning::Ignore)),
    };
    let is_complete = !level.keys(&legend).iter().any(|key| key.needs_meaning);
    assert_eq!(level.build_staggered(&legend).is_ok(), is_complete);
    assert_eq!(level.markers_with(&legend).len(), level.markers().len());
    let map = level.build_staggered(&legend.with_others(Meaning::Cost(3.0))).unwrap();
    match level.stagger() {
        Some(stagger) => drop(stagger.graph(&map, Diagonals::Strict).unwrap()),
        None => wayfield_fuzz::walk(map.grid(), map.profile()),
    }
});
