//! Saved grids. A terrain's number is its key, because costs belong to a profile and not the grid.

use crate::error::{Error, Result};
use crate::level::{Format, Level, Meaning};
use rustc_hash::FxHashMap;
use wayfield::{Grid, Terrain};

pub(super) fn read(bytes: &[u8]) -> Result<Level> {
    let grid = Grid::from_saved(bytes)?;
    let endless = || Error::new("this grid has no edge, so only Grid::from_saved can read it");
    let bounds = grid.bounds().ok_or_else(endless)?;
    let mut level = Level::new(Format::Saved, bounds)?;
    let mut kinds = FxHashMap::default();
    kinds.insert(Terrain::GROUND, level.kind("0", Some(Meaning::Cost(1.0)), &["ground"])?);
    kinds.insert(Terrain::WALL, level.kind("1", Some(Meaning::Wall), &["wall"])?);
    for (index, terrain) in bounds.cells().filter_map(|cell| grid.terrain(cell)).enumerate() {
        level.cells[index] = match kinds.get(&terrain) {
            Some(&kind) => kind,
            None => *kinds.entry(terrain).or_insert(level.kind(
                &terrain.kind().to_string(),
                None,
                &[],
            )?),
        };
    }
    level.note(format!(
        "it holds {} structures and {} links",
        grid.structures().count(),
        grid.links().count()
    ));
    level.saved = Some(grid);
    Ok(level)
}
