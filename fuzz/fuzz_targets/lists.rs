//! The files with one item a line: legends, edits and scenarios.

#![no_main]

use wayfield_io::{Legend, ReadOptions, Scenario};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = Scenario::from_bytes("a.scen", data.into());
    let legend = Legend::from_bytes("legend", data.into()).unwrap_or_default();
    for (name, text) in [("a.txt", "..#\n.9."), ("a.csv", "1,2\ninf,3")] {
        let level = ReadOptions::new().open_with(name, |_| Ok(text.into())).unwrap();
        let mut map = level.build(&legend).unwrap();
        for edit in map.read_edits("edits", data.into(), &level, &legend).unwrap_or_default() {
            map.apply(&edit).unwrap();
        }
        map.profile().check().unwrap();
    }
});
