//! The items of a list by their tiles: a chained hash table that takes a few nanoseconds an item to fill.

use crate::geometry::Cell;
use crate::geometry::tile::TilePos;

const END: usize = usize::MAX;

#[derive(Clone, Default)]
pub(crate) struct ByTile {
    /// For each bucket its last item, and for each item the one before it. The buckets are a power of two.
    last: Vec<usize>,
    before: Vec<usize>,
}

impl ByTile {
    /// Takes the cell of each item.
    pub fn fill(&mut self, cells: impl ExactSizeIterator<Item = Cell>) {
        let Self { last, before } = self;
        last.clear();
        last.resize(cells.len().div_ceil(2).next_power_of_two(), END);
        before.clear();
        before.extend(cells.enumerate().map(|(item, cell)| {
            let bucket = bucket(TilePos::of(cell), last.len());
            std::mem::replace(&mut last[bucket], item)
        }));
    }

    /// The places in the list of all items in a tile, and of a few others.
    pub fn around(&self, pos: TilePos) -> impl Iterator<Item = usize> {
        let item = |link: Option<&usize>| link.copied().filter(|&item| item != END);
        let last = item(self.last.get(bucket(pos, self.last.len())));
        std::iter::successors(last, move |&at| item(self.before.get(at)))
    }
}

#[inline]
fn bucket(pos: TilePos, buckets: usize) -> usize {
    let key = u64::from(pos.x as u32) << 20 ^ u64::from(pos.y as u32);
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & buckets.wrapping_sub(1)
}
