//! Tiles split into the pieces that are connected within them.

use crate::geometry::Cell;
use crate::geometry::direction::{EAST, OFFSETS, SOUTH, SOUTH_EAST, SOUTH_WEST};
use crate::geometry::tile::{AREA, SIDE, TileBits, TilePos, index_in_tile};
use crate::store::TileMap;

const OPEN: TileBits = [!0; SIDE];
const SOLID: TileBits = [0; SIDE];
const NO_PIECE: u8 = u8::MAX;

#[derive(Clone)]
pub(super) struct Patch {
    standable: TileBits,
    /// Each cell's piece, numbered from 0.
    pub pieces: [u8; AREA],
    pub count: u8,
    /// A piece, a direction, and the piece of the tile there that it touches. Each pair of tiles
    /// is listed by the one that is read first.
    pub joins: Vec<(u8, usize, u8)>,
}

/// A tile with no patch is solid; in an endless plain it is open, and so are all tiles round it.
#[derive(Clone, Default)]
pub(super) struct Patches {
    pub tiles: TileMap<Patch>,
    pub is_plain: bool,
    joins_corners: bool,
}

impl Patches {
    pub fn new(is_plain: bool, joins_corners: bool) -> Self {
        Self { tiles: TileMap::default(), is_plain, joins_corners }
    }

    pub fn standable(&self, pos: TilePos) -> &TileBits {
        self.tiles
            .get(pos)
            .map_or(if self.is_plain { &OPEN } else { &SOLID }, |patch| &patch.standable)
    }

    /// `None` if the tile has no patch, `Some(None)` in a wall.
    pub fn piece(&self, cell: Cell) -> Option<Option<u8>> {
        let piece = self.tiles.get(TilePos::of(cell))?.pieces[index_in_tile(cell)];
        Some((piece != NO_PIECE).then_some(piece))
    }

    /// Gives tiles new cells to stand on. Returns whether any piece or join came or went.
    pub fn replace(
        &mut self,
        mut tiles: Vec<TilePos>,
        mut standable: impl FnMut(&Self, TilePos) -> TileBits,
    ) -> bool {
        let mut reshaped = false;
        tiles.sort_unstable();
        tiles.dedup();
        tiles.retain(|&pos| {
            let new = standable(self, pos);
            let is_changed = new != *self.standable(pos);
            reshaped |= is_changed && self.set(pos, (self.is_plain || new != SOLID).then_some(new));
            is_changed
        });
        if self.is_plain {
            tiles = with_neighbors(&tiles);
            for &pos in &tiles {
                let is_needed =
                    with_neighbors(&[pos]).into_iter().any(|near| *self.standable(near) != OPEN);
                if is_needed != self.tiles.get(pos).is_some() {
                    reshaped |= self.set(pos, is_needed.then_some(OPEN));
                }
            }
        }
        with_neighbors(&tiles)
            .into_iter()
            .fold(reshaped, |reshaped, pos| self.rejoin(pos) | reshaped)
    }

    /// Returns whether the number of pieces changed.
    fn set(&mut self, pos: TilePos, standable: Option<TileBits>) -> bool {
        let (mut old_count, joins_corners) = (0, self.joins_corners);
        let (pieces, count) = split(standable.unwrap_or(SOLID), joins_corners);
        let blank = || Patch { standable: SOLID, pieces, count: 0, joins: Vec::new() };
        self.tiles.edit(pos, blank, |patch| {
            old_count = patch.count;
            (patch.standable, patch.pieces, patch.count) =
                (standable.unwrap_or(SOLID), pieces, count);
            standable.is_none()
        });
        // A solid patch has no piece, but still cuts the plain's rows.
        old_count != count || count == 0
    }

    /// Returns whether the joins changed.
    fn rejoin(&mut self, pos: TilePos) -> bool {
        let Some(patch) = self.tiles.get(pos) else { return false };
        let mut joins = Vec::new();
        for direction in [EAST, SOUTH, SOUTH_EAST, SOUTH_WEST] {
            let Some(other) =
                self.tiles.get(pos.offset(OFFSETS[direction].0, OFFSETS[direction].1))
            else {
                continue;
            };
            self.for_each_contact(direction, |own, theirs| {
                let join = (patch.pieces[own], direction, other.pieces[theirs]);
                if join.0 != NO_PIECE && join.2 != NO_PIECE && joins.last() != Some(&join) {
                    joins.push(join);
                }
            });
        }
        joins.sort_unstable();
        joins.dedup();
        let is_changed = joins != patch.joins;
        if is_changed {
            let new = Patch { joins, ..*patch };
            self.tiles.edit(
                pos,
                || new.clone(),
                |patch| {
                    patch.clone_from(&new);
                    false
                },
            );
        }
        is_changed
    }

    /// Visits each cell of a tile with each cell that it touches in the tile toward `direction`.
    fn for_each_contact(&self, direction: usize, mut visit: impl FnMut(usize, usize)) {
        let (last, slack) = (SIDE - 1, usize::from(self.joins_corners));
        let along = (0..SIDE).flat_map(|own| {
            (own.saturating_sub(slack)..=last.min(own + slack)).map(move |other| (own, other))
        });
        match direction {
            EAST => along.for_each(|(own, other)| visit(own * SIDE + last, other * SIDE)),
            SOUTH => along.for_each(|(own, other)| visit(last * SIDE + own, other)),
            SOUTH_EAST if self.joins_corners => visit(AREA - 1, 0),
            SOUTH_WEST if self.joins_corners => visit(last * SIDE, last),
            _ => {}
        }
    }
}

fn with_neighbors(tiles: &[TilePos]) -> Vec<TilePos> {
    let around = tiles.iter().flat_map(|pos| OFFSETS.map(|(dx, dy)| pos.offset(dx, dy)));
    let mut all: Vec<TilePos> = around.chain(tiles.iter().copied()).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Floods each piece in turn, a whole row at a time.
fn split(mut left: TileBits, joins_corners: bool) -> ([u8; AREA], u8) {
    if left == OPEN {
        return ([0; AREA], 1);
    }
    let (mut pieces, mut count) = ([NO_PIECE; AREA], 0);
    let widened = |row: u16| row | row << 1 | row >> 1;
    while let Some(first) = left.iter().position(|&row| row != 0) {
        let mut piece = SOLID;
        piece[first] = left[first] & left[first].wrapping_neg();
        let mut before = SOLID;
        while std::mem::replace(&mut before, piece) != piece {
            for y in (first..SIDE).chain((first..SIDE).rev()) {
                let near = piece[y.saturating_sub(1)] | piece[(y + 1).min(SIDE - 1)];
                let mut row = (piece[y]
                    | if joins_corners { widened(near & !piece[y]) } else { near })
                    & left[y];
                while std::mem::replace(&mut piece[y], row) != row || widened(row) & left[y] != row
                {
                    row = widened(row) & left[y];
                }
            }
        }
        for (y, (left, mut cells)) in left.iter_mut().zip(piece).enumerate() {
            *left &= !cells;
            while cells != 0 {
                pieces[y * SIDE + cells.trailing_zeros() as usize] = count;
                cells &= cells - 1;
            }
        }
        count += 1;
    }
    (pieces, count)
}
