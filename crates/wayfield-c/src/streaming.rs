//! Chunks as files, and the streamer that keeps what is loaded whole.

use crate::buffers::{List, Out, check_room, slice};
use crate::grid::{WfChunk, WfGrid};
use crate::handles::{changing, make, objects, reading};
use crate::ids::Id;
use crate::status::{WfStatus, call};
use crate::structures::WfStructureId;
use crate::values::WfRect;
use wayfield::{Chunk, Layer, Streamer, StructureId};

objects!(Streamer: "a streamer");

/// Loads and unloads the chunks of one grid. A structure stands whole while any chunk that it touches
/// is loaded.
pub type WfStreamer = u64;

fn numbers(ids: &[Option<StructureId>]) -> impl Iterator<Item = WfStructureId> {
    ids.iter().map(|id| id.map_or(0, Id::number))
}

/// Makes a streamer. The penalties of these layers leave and return with each chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_streamer_new(
    layers: *const u8,
    count: usize,
    streamer: *mut WfStreamer,
) -> WfStatus {
    call(|| {
        let layers = slice("layers", layers, count)?.iter().copied().map(Layer::new);
        Out::required("streamer", streamer)?
            .set(make(layers.fold(Streamer::new(), Streamer::penalties)))
    })
}

/// Takes an area out of the grid, with a copy of every structure that touches it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_streamer_unload(
    streamer: WfStreamer,
    grid: WfGrid,
    area: WfRect,
    chunk: *mut WfChunk,
) -> WfStatus {
    call(|| {
        let chunk = Out::required("chunk", chunk)?;
        changing(streamer, |streamer: &mut Streamer| {
            changing(grid, |grid| chunk.set(make(streamer.unload(grid, area.into())?)))
        })
    })
}

/// Puts a chunk back, and lists its structures' ids in the order of `wf_chunk_former_ids`. One that was
/// removed while the chunk was out has 0. If the list does not fit, nothing is loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_streamer_load(
    streamer: WfStreamer,
    grid: WfGrid,
    chunk: WfChunk,
    ids: *mut WfStructureId,
    capacity: usize,
    count: *mut usize,
) -> WfStatus {
    call(|| {
        let list = List::new(ids, capacity, count)?;
        reading(chunk, |chunk: &Chunk| {
            Out::required("count", count)?.set(chunk.structures().len())?;
            check_room(chunk.structures().len(), capacity)?;
            changing(streamer, |streamer: &mut Streamer| {
                changing(grid, |grid| list.fill(numbers(&streamer.load(grid, chunk)?)))
            })
        })
    })
}

/// Gives the bytes of a file that holds the streamer, to be kept with that of its grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_streamer_save(
    streamer: WfStreamer,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> WfStatus {
    call(|| reading(streamer, |it: &Streamer| List::new(bytes, capacity, count)?.fill(it.save())))
}

/// Makes a streamer from what `wf_streamer_save` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_streamer_from_saved(
    bytes: *const u8,
    count: usize,
    streamer: *mut WfStreamer,
) -> WfStatus {
    call(|| {
        let file = slice("bytes", bytes, count)?;
        Out::required("streamer", streamer)?.set(make(Streamer::from_saved(file)?))
    })
}

/// Lists the ids that a chunk's structures had when it was unloaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_chunk_former_ids(
    chunk: WfChunk,
    ids: *mut WfStructureId,
    capacity: usize,
    count: *mut usize,
) -> WfStatus {
    call(|| {
        let list = List::new(ids, capacity, count)?;
        reading(chunk, |chunk: &Chunk| list.fill(numbers(chunk.former_ids())))
    })
}

/// Gives the bytes of a file that holds the chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_chunk_save(
    chunk: WfChunk,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> WfStatus {
    call(|| reading(chunk, |chunk: &Chunk| List::new(bytes, capacity, count)?.fill(chunk.save())))
}

/// Makes a chunk from what `wf_chunk_save` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_chunk_from_saved(
    bytes: *const u8,
    count: usize,
    chunk: *mut WfChunk,
) -> WfStatus {
    call(|| {
        Out::required("chunk", chunk)?.set(make(Chunk::from_saved(slice("bytes", bytes, count)?)?))
    })
}
