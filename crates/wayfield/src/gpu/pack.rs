//! A prepared tile as the shaders read it: a header of fixed size, and a body.

use crate::cost::{Flow, Kind, TileCosts};
use crate::field::{Handoff, Tile};
use crate::geometry::direction::{OFFSETS, is_diagonal};
use crate::geometry::tile::{AREA, SIDE};
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

/// The words of `Tile` in `tiles.wgsl`.
pub(super) type Header = [u32; 34];
const AROUND: usize = 0;
const PLANES: usize = 8;
const STANDABLE: usize = 16;
const KIND: usize = 24;
const STEPS: usize = 25;
pub(super) const BODY: usize = 27;
const SEEDS: usize = 28;
const HOPS: usize = 29;
const HOP_COUNTS: usize = 30;
const CORNER: usize = 32;

const RING: usize = SIDE + 2;
const PLANE: usize = RING * RING;
/// Bodies come in multiples of this many words, so that a freed one is likely to fit another.
const GRAIN: usize = 64;

/// Fills `body`, and gives the header, in which the body's place is left to be set.
pub(super) fn pack(handoff: &Handoff, slot: usize, body: &mut Vec<u32>) -> Header {
    let mut header = [0; _];
    body.clear();
    let Some(tile) = handoff.tile(slot) else { return header };
    let (costs, corner) = (tile.costs, tile.pos.cell(0));
    header[AROUND..][..8].copy_from_slice(&tile.around);
    for (word, rows) in header[STANDABLE..].iter_mut().zip(costs.standable.chunks(2)) {
        *word = halves(rows[0], rows[1]);
    }
    header[KIND] = match costs.kind {
        Kind::Solid => 1,
        Kind::Open => 2,
        Kind::Plain => 3,
        Kind::Weighted => 4,
    };
    header[STEPS..][..2].copy_from_slice(&costs.steps);
    header[CORNER..].copy_from_slice(&[corner.x as u32, corner.y as u32]);

    if matches!(costs.kind, Kind::Plain | Kind::Weighted) {
        let (rows, columns) = (&costs.allowed().by_row, &costs.allowed().by_column);
        let lines = rows.as_flattened().iter().zip(columns.as_flattened());
        body.extend(lines.map(|(&row, &column)| halves(row, column)));
    }
    if costs.kind == Kind::Weighted {
        header[PLANES..][..8].copy_from_slice(&pack_planes(&tile, body));
    }
    header[SEEDS] = tile.seeds.map_or(u32::MAX, |_| body.len() as u32);
    body.extend_from_slice(tile.seeds.map_or(&[], |seeds| seeds.0.as_flattened()));
    header[HOPS] = body.len() as u32;
    for (count, hops) in header[HOP_COUNTS..].iter_mut().zip(handoff.hops(slot)) {
        let start = body.len();
        body.extend(hops.flatten());
        *count = ((body.len() - start) / 3) as u32;
    }
    body.resize(body.len().next_multiple_of(GRAIN), 0);
    header
}

/// The length of a tile's body, unless it needs a plane for each direction.
pub(super) fn usual_length(tile: &Tile<'_>) -> usize {
    let moves = match tile.costs.kind {
        Kind::Solid | Kind::Open => 0,
        Kind::Plain => 8 * SIDE,
        Kind::Weighted => 8 * SIDE + 2 * PLANE,
    };
    (moves + tile.seeds.map_or(0, |_| AREA) + 3 * tile.most_hops).next_multiple_of(GRAIN)
}

/// Tells whether the GPU already has a tile.
pub(super) fn digest(header: &Header, body: &[u32]) -> u128 {
    let head = xxh3_128(bytemuck::cast_slice(header));
    head ^ xxh3_128_with_seed(bytemuck::cast_slice(body), head as u64)
}

fn halves(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// Gives the place of each direction's first weight. Where a price depends only on the cell
/// entered, the straight moves share one plane and the diagonal ones another.
fn pack_planes(tile: &Tile<'_>, body: &mut Vec<u32>) -> [u32; 8] {
    let base = body.len();
    let shared: [usize; 8] = std::array::from_fn(|direction| {
        let (dx, dy) = if tile.flow == Flow::Inward { OFFSETS[direction] } else { (0, 0) };
        let plane = base + usize::from(is_diagonal(direction)) * PLANE;
        plane + (1 + dy) as usize * RING + (1 + dx) as usize
    });
    body.resize(base + 2 * PLANE, 0);
    rows(tile.costs, shared).for_each(|(at, row)| body[at..][..SIDE].copy_from_slice(&row));
    if rows(tile.costs, shared).all(|(at, row)| body[at..][..SIDE] == row) {
        return shared.map(|start| start as u32);
    }
    let apart = std::array::from_fn(|direction| base + direction * SIDE * RING);
    body.resize(base + 8 * SIDE * RING, 0);
    rows(tile.costs, apart).for_each(|(at, row)| body[at..][..SIDE].copy_from_slice(&row));
    apart.map(|start| start as u32)
}

/// Every row of weights, with its place in the body.
fn rows(
    costs: &TileCosts,
    starts: [usize; 8],
) -> impl Iterator<Item = (usize, [u32; SIDE])> + use<'_> {
    (0..8).flat_map(move |direction| {
        (0..SIDE).map(move |y| {
            (
                starts[direction] + y * RING,
                std::array::from_fn(|x| costs.price(direction, y * SIDE + x)),
            )
        })
    })
}
