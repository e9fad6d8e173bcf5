//! The files of a streamed world, frozen in each version of their formats.

use wayfield::{Chunk, Grid, Layer, Link, Rect, Result, Streamer, Structure, StructureId, Terrain};

const FIRE: Layer = Layer::new(7);

/// Old files were made from this, so it must never change.
fn half_unloaded() -> Result<(Grid, Streamer, Chunk, StructureId)> {
    let (mut grid, mut streamer) = (Grid::unbounded(), Streamer::new().penalties(FIRE));
    streamer.load(&mut grid, &Chunk::new(Rect::new((4, -2), 6, 6), vec![Terrain::new(300); 36]))?;
    grid.set_terrain(Rect::new((-2, 0), 3, 1), Terrain::WALL)?;
    grid.place(Structure::from_cells([(0, 2), (1, 3)]).worth(5.0).user_data(77))?;
    let hall = grid.place(Structure::at(Rect::new((3, 0), 2, 2)).breach_cost(9.0).opaque(false))?;
    grid.add_link(Link::new((0, -1), (8, 3)).cost(2.5))?;
    grid.set_penalty(FIRE, (1, 1), 4.0)?;
    let chunk = streamer.unload(&mut grid, Rect::new((-2, -2), 6, 6))?;
    Ok((grid, streamer, chunk, hall))
}

#[test]
fn a_chunk_and_a_streamer_of_version_1_load_whole() -> Result<()> {
    let files = [&include_bytes!("chunk-1.bin")[..], include_bytes!("streamer-1.bin")];
    let (mut grid, made_streamer, made_chunk, hall) = half_unloaded()?;
    let (chunk, mut streamer) = (Chunk::from_saved(files[0])?, Streamer::from_saved(files[1])?);
    assert_eq!((&chunk, chunk.former_ids()), (&made_chunk, made_chunk.former_ids()));
    assert_eq!([made_chunk.save(), made_streamer.save()], files, "a new version needs new files");

    grid.set_breach_cost(hall, 1.0)?;
    assert!(streamer.load(&mut grid, &chunk)?.contains(&Some(hall)));
    assert_eq!((grid.penalty(FIRE, (1, 1)), grid.structures().count()), (4.0, 2));
    Ok(())
}
