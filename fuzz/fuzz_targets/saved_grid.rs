//! The fields of a saved grid, behind a checksum that passes.

#![no_main]

use wayfield::{Grid, Layer, Profile};

libfuzzer_sys::fuzz_target!(|fields: &[u8]| {
    let Ok(grid) = Grid::from_saved(&wayfield_fuzz::framed(b"GRID", fields)) else { return };
    let saved = grid.save();
    let again = Grid::from_saved(&saved).unwrap();
    assert!(again.structures().eq(grid.structures()) && again.links().eq(grid.links()));
    wayfield_fuzz::walk(&grid, &Profile::default().penalty(Layer::new(1), 1.0));
});
