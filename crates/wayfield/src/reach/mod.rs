//! Which cells an agent can get between at all.
//!
//! A diagonal step that needs a free side cell can be made as two straight ones, so only
//! [`Diagonals::Always`] joins anything by a corner, and every walk can be made backward. Each tile
//! is split into the pieces that are connected within it, and a union-find joins the pieces.

mod patch;
mod regions;

use crate::check;
use crate::cost::{Diagonals, Flow, Preparer, Profile, Rules};
use crate::error::Result;
use crate::geometry::tile::{SIDE, TileBits, TilePos, Tiles};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::store::Revision;
use patch::Patches;
use regions::Regions;
use std::fmt;
use std::sync::Arc;

/// Which cells one kind of agent can get between, at any cost, answered without a search.
///
/// What the profile can open or break is no barrier. For a tower defence whose enemies never break
/// anything, use a profile with [`Passage::Wall`](crate::Passage::Wall).
///
/// ```
/// use wayfield::{Grid, Profile, Reachability, Rect, Terrain};
///
/// let mut grid = Grid::new(9, 3)?;
/// grid.set_terrain(Rect::new((4, 0), 1, 2), Terrain::WALL)?;
///
/// let mut reach = Reachability::new(Profile::default());
/// reach.update(&grid)?;
/// assert!(reach.can_reach((0, 0), (8, 0)));
/// assert!(reach.would_cut((4, 2), &[(0, 0).into()], &[(8, 0).into()])?);
/// # Ok::<(), wayfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Reachability {
    rules: Arc<Rules>,
    seen: Revision,
    extent: Rect,
    patches: Patches,
    /// The start and end of each link that the profile takes.
    links: Arc<Vec<(Cell, Cell)>>,
    regions: Arc<Regions>,
}

impl Reachability {
    /// Nothing is reachable until the first [`update`](Reachability::update).
    pub fn new(profile: Profile) -> Self {
        Self {
            rules: Arc::new(Rules::new(profile, Flow::Inward)),
            seen: Revision::default(),
            extent: Rect::default(),
            patches: Patches::default(),
            links: Arc::default(),
            regions: Arc::default(),
        }
    }

    /// Takes in the grid's edits. One that joins or splits nothing nearby takes microseconds.
    ///
    /// # Errors
    /// If the profile has a number out of range.
    pub fn update(&mut self, grid: &Grid) -> Result<()> {
        if self.is_current(grid) {
            return Ok(());
        }
        self.rules.profile.check()?;
        let overhang = self.rules.size() - 1;
        let touching = |area: Rect| Tiles::touching(area.extended(overhang, 0));
        let mut edited = Vec::new();
        let starts_over = !grid.journal().remembers(self.seen);
        if starts_over {
            let is_open = grid.bounds().is_none()
                && self.rules.profile.multiplier(grid.background()).is_some();
            self.patches =
                Patches::new(is_open, self.rules.profile.get_diagonals() == Diagonals::Always);
            match grid.bounds() {
                Some(bounds) => edited.extend(Tiles::touching(bounds)),
                None => edited.extend(grid.stored_tiles().flat_map(|pos| touching(pos.rect()))),
            }
        }
        while let Some((edit, next)) = grid.journal().after(self.seen) {
            edited.extend(touching(edit.area));
            self.seen = next;
        }
        (self.seen, self.extent) = (grid.journal().revision(), grid.extent());

        let taken = grid.links().filter(|(_, link)| self.rules.profile.takes_link(link.get_tags()));
        let links: Vec<_> = taken.map(|(_, link)| (link.start(), link.end())).collect();
        let relinked = links != *self.links;
        self.links = Arc::new(links);
        let (mut preparer, rules) = (Preparer::default(), Arc::clone(&self.rules));
        self.replace_tiles(edited, starts_over || relinked, |_, pos| {
            preparer.standable(grid, &rules, pos)
        });
        Ok(())
    }

    /// Whether the answers are those for this grid as it is now.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.seen == grid.journal().revision()
    }

    /// Whether any route leads from one cell to the other. False if the agent cannot stand on both.
    ///
    /// This takes constant time. The exceptions are one-way links, which are searched, and the
    /// untouched parts of an endless plain, which take a binary search.
    pub fn can_reach(&self, from: impl Into<Cell>, to: impl Into<Cell>) -> bool {
        let ends = self.region(from.into()).zip(self.region(to.into()));
        ends.is_some_and(|(from, to)| self.regions.leads(from, |region| region == to))
    }

    /// Whether a wall on `area` would leave any of `spawns` with no route to any of `goals`.
    /// A spawn that has none now does not count. Nothing is changed.
    ///
    /// # Errors
    /// If the area is empty or not wholly on the map.
    pub fn would_cut(
        &self,
        area: impl Into<Rect>,
        spawns: &[Cell],
        goals: &[Cell],
    ) -> Result<bool> {
        let area = area.into();
        check::area("the area to build on", area, self.extent)?;
        let barred = area.extended(self.rules.size() - 1, 0);
        let mut built = self.clone();
        built.replace_tiles(Tiles::touching(barred).collect(), false, |patches, pos| {
            let mut walls: TileBits = [0; SIDE];
            pos.mark(barred, &mut walls);
            std::array::from_fn(|y| patches.standable(pos)[y] & !walls[y])
        });
        let (before, after) = (self.goal_regions(goals), built.goal_regions(goals));
        Ok(spawns
            .iter()
            .any(|&spawn| self.arrives(spawn, &before) && !built.arrives(spawn, &after)))
    }

    fn replace_tiles(
        &mut self,
        tiles: Vec<TilePos>,
        rejoin: bool,
        standable: impl FnMut(&Patches, TilePos) -> TileBits,
    ) {
        let pieces_at_links = |patches: &Patches| -> Vec<_> {
            self.links
                .iter()
                .map(|&(start, end)| [start, end].map(|cell| patches.piece(cell)))
                .collect()
        };
        let before = pieces_at_links(&self.patches);
        let reshaped = self.patches.replace(tiles, standable);
        if rejoin || reshaped || before != pieces_at_links(&self.patches) {
            self.regions = Arc::new(Regions::new(&self.patches, &self.links));
        }
    }

    fn region(&self, cell: Cell) -> Option<u32> {
        let is_on_map = self.extent.contains(cell)
            && self.extent.contains(self.rules.profile.footprint(cell).last());
        self.regions.of(&self.patches, cell).filter(|_| is_on_map)
    }

    /// The regions from which the agent covers a goal, in order.
    fn goal_regions(&self, goals: &[Cell]) -> Vec<u32> {
        let covering = |&goal| Rect::from(goal).extended(self.rules.size() - 1, 0).cells();
        let mut regions: Vec<u32> =
            goals.iter().flat_map(covering).filter_map(|at| self.region(at)).collect();
        regions.sort_unstable();
        regions
    }

    fn arrives(&self, from: Cell, goals: &[u32]) -> bool {
        self.region(from)
            .is_some_and(|from| self.regions.leads(from, |to| goals.binary_search(&to).is_ok()))
    }
}

impl fmt::Debug for Reachability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reachability").field("profile", &self.rules.profile).finish_non_exhaustive()
    }
}
