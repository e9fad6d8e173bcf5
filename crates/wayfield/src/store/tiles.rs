//! A sparse plane of tiles, in shared blocks.

use crate::geometry::tile::TilePos;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// 8 × 8 tiles.
type Block<T> = [Option<Arc<T>>; 64];

#[derive(Clone, Debug)]
pub(crate) struct TileMap<T> {
    blocks: Arc<FxHashMap<TilePos, Arc<Block<T>>>>,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        Self { blocks: Arc::default() }
    }
}

#[inline]
fn split(pos: TilePos) -> (TilePos, usize) {
    (TilePos { x: pos.x >> 3, y: pos.y >> 3 }, ((pos.y & 7) * 8 + (pos.x & 7)) as usize)
}

impl<T: Clone> TileMap<T> {
    #[inline]
    pub fn get(&self, pos: TilePos) -> Option<&T> {
        let (block, index) = split(pos);
        self.blocks.get(&block)?[index].as_deref()
    }

    /// The tile at `pos` and its neighbours, by `[dy + 1][dx + 1]`.
    #[inline]
    pub fn around(&self, pos: TilePos) -> [[Option<&T>; 3]; 3] {
        let (place, _) = split(pos);
        let (own, mut tiles) = (self.blocks.get(&place), [[None; 3]; 3]);
        for (dy, row) in (-1..).zip(&mut tiles) {
            for (dx, tile) in (-1..).zip(row) {
                let (near, index) = split(pos.offset(dx, dy));
                let block = if near == place { own } else { self.blocks.get(&near) };
                *tile = block.and_then(|block| block[index].as_deref());
            }
        }
        tiles
    }

    /// Changes the tile at `pos`, which starts as `blank()`. If `edit` says that the tile is
    /// blank again, it is freed.
    pub fn edit(
        &mut self,
        pos: TilePos,
        blank: impl FnOnce() -> T,
        edit: impl FnOnce(&mut T) -> bool,
    ) {
        let (place, index) = split(pos);
        let blocks = Arc::make_mut(&mut self.blocks);
        let block = blocks.entry(place).or_insert_with(|| Arc::new([const { None }; 64]));
        let block = Arc::make_mut(block);
        let is_blank = edit(Arc::make_mut(block[index].get_or_insert_with(|| Arc::new(blank()))));
        if is_blank {
            block[index] = None;
            if block.iter().all(Option::is_none) {
                blocks.remove(&place);
            }
        }
    }

    /// The tiles, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (TilePos, &T)> {
        self.blocks.iter().flat_map(|(place, block)| {
            block.iter().zip(0..).filter_map(move |(tile, index)| {
                let pos = TilePos { x: place.x * 8 + index % 8, y: place.y * 8 + index / 8 };
                Some((pos, tile.as_deref()?))
            })
        })
    }
}
