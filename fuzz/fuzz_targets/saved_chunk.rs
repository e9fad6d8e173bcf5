//! The fields of a saved chunk, or of a saved streamer, behind a checksum that passes.

#![no_main]

use wayfield::{Chunk, Grid, Layer, Profile, Rect, Streamer, Structure, Terrain};

libfuzzer_sys::fuzz_target!(|fields: &[u8]| {
    let chunk = Chunk::from_saved(&wayfield_fuzz::framed(b"CHNK", fields));
    let streamer = Streamer::from_saved(&wayfield_fuzz::framed(b"STRM", fields));
    let mut streamer = streamer.unwrap_or_default();
    let chunk = chunk.unwrap_or_else(|_| {
        Chunk::new(Rect::new((0, 0), 4, 4), vec![Terrain::GROUND; 16])
            .with_structure(Structure::at(Rect::new((3, 1), 2, 2)))
    });
    let saved = chunk.save();
    assert_eq!(Chunk::from_saved(&saved).unwrap().save(), saved);

    let mut grid = Grid::bounded(Rect::new((-16, -16), 40, 40), Terrain::GROUND).unwrap();
    let empty = grid.hash();
    if streamer.load(&mut grid, &chunk).is_ok() {
        wayfield_fuzz::walk(&grid, &Profile::default().penalty(Layer::new(1), 1.0));
        assert_eq!(streamer.unload(&mut grid, chunk.area()).unwrap().terrain(), chunk.terrain());
        Streamer::from_saved(&streamer.save()).unwrap();
    } else {
        assert_eq!(grid.hash(), empty);
    }
});
