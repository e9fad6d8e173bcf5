//! Quick tests of whether a small area holds anything, which spare a walk from cell to cell.

use super::{Grid, Terrain, VACANT};
use crate::geometry::Rect;
use crate::geometry::tile::{SIDE, index_in_tile, tile_parts};

impl Grid {
    /// Whether no structure has a cell in `area`, and all its terrain passes a test.
    #[inline]
    pub(crate) fn is_bare(&self, area: Rect, allows: impl Fn(Terrain) -> bool) -> bool {
        tile_parts(area).all(|(pos, part)| {
            let Some(tile) = self.tile(pos) else { return allows(self.background) };
            let (first, width) = (index_in_tile(part.origin()), part.width() as usize);
            let rows = first / SIDE..first / SIDE + part.height() as usize;
            let cells = |row: usize| row * SIDE + first % SIDE..row * SIDE + first % SIDE + width;
            let columns = (u16::MAX >> (SIDE - width)) << (first % SIDE);
            let is_vacant = tile.structures.as_ref().is_none_or(|structures| {
                // `VACANT` has every bit set.
                let all =
                    |row| structures[cells(row)].iter().fold(VACANT, |all, index| all & index);
                rows.clone().all(|row| all(row) == VACANT)
            });
            is_vacant
                && match tile.palette.kinds() {
                    Some(kinds) => kinds.iter().all(|(kind, bits)| {
                        allows(*kind) || bits[rows.clone()].iter().all(|row| row & columns == 0)
                    }),
                    None => {
                        rows.flat_map(|row| &tile.terrain[cells(row)]).all(|&kind| allows(kind))
                    }
                }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Structure;

    #[test]
    fn agrees_with_a_look_at_every_cell() {
        let (mut rng, mut bare) = (fastrand::Rng::with_seed(1), 0);
        for background in 0..6 {
            let mut grid = Grid::unbounded_with(Terrain::new(background));
            let mut rect = |most| {
                Rect::new((rng.i32(-30..30), rng.i32(-30..30)), rng.u32(1..most), rng.u32(1..most))
            };
            for kind in 0..40 {
                grid.set_terrain(rect(5), Terrain::new(kind % 7)).unwrap();
            }
            (0..10).for_each(|_| _ = grid.place(Structure::at(rect(3))));
            for area in (0..500).map(|_| rect(20)) {
                let is_bare =
                    |c| grid.terrain(c) != Some(Terrain::WALL) && grid.structure_at(c).is_none();
                let expected = area.cells().all(is_bare);
                assert_eq!(grid.is_bare(area, |kind| kind != Terrain::WALL), expected, "{area}");
                bare += usize::from(expected);
            }
        }
        assert!((500..2500).contains(&bare), "{bare}");
    }
}
