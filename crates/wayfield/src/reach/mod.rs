//! Which cells an agent can get between at all.
//!
//! A diagonal step that needs a free side cell can be made as two straight ones, so only
//! [`Diagonals::Always`] joins anything by a corner, and every walk can be made backward. Each tile
//! is split into the pieces that are connected within it, and a union-find joins the pieces.

mod nearest;
mod patch;
mod regions;
mod shared;

pub(crate) use nearest::squared_distance;

use crate::budget::{Budget, Effort, Meter, Paused};
use crate::check;
use crate::cost::{Diagonals, Flow, Preparer, Profile, Rules};
use crate::error::{Error, Result};
use crate::geometry::tile::{TileBits, TilePos, Tiles};
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, Seen};
use patch::Patches;
use regions::Regions;
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::Arc;

/// The tiles that are read in one piece of work under a budget.
const BATCH: usize = 8;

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
/// assert!(reach.would_cut(&grid, (4, 2), &[(0, 0).into()], &[(8, 0).into()])?);
/// # Ok::<(), wayfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Reachability {
    rules: Arc<Rules>,
    seen: Seen,
    extent: Rect,
    patches: Patches,
    /// The start and end of each link that the profile takes.
    links: Arc<Vec<(Cell, Cell)>>,
    regions: Arc<Regions>,
    /// The tiles that an unfinished update has yet to read, and whether it must join pieces anew.
    unread: Vec<TilePos>,
    must_rejoin: bool,
}

impl Reachability {
    /// Nothing is reachable until the first [`update`](Reachability::update).
    pub fn new(profile: Profile) -> Self {
        Self::with_rules(Arc::new(Rules::new(profile, Flow::Inward)))
    }

    pub(crate) fn with_rules(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            seen: Seen::default(),
            extent: Rect::default(),
            patches: Patches::default(),
            links: Arc::default(),
            regions: Arc::default(),
            unread: Vec::new(),
            must_rejoin: false,
        }
    }

    /// Takes in the grid's edits. One that joins or splits nothing nearby takes microseconds.
    ///
    /// # Errors
    /// If the profile has a number out of range.
    pub fn update(&mut self, grid: &Grid) -> Result<()> {
        if !self.is_current(grid) {
            self.rules.profile.check()?;
        }
        while self.update_within(grid, &mut Meter::new(Budget::UNLIMITED)).is_err() {}
        Ok(())
    }

    /// The profile must be sound. Answers mean nothing until this returns `Ok`.
    pub(crate) fn update_within(
        &mut self,
        grid: &Grid,
        meter: &mut Meter<'_>,
    ) -> Result<(), Paused> {
        if self.is_current(grid) {
            return Ok(());
        }
        // Under a budget it does all the work, so that its course depends on no other reader.
        match self.has_seen(grid) || !meter.is_unlimited() {
            true => self.read_edits(grid, meter),
            false => self.update_shared(grid, meter),
        }
    }

    fn read_edits(&mut self, grid: &Grid, meter: &mut Meter<'_>) -> Result<(), Paused> {
        if !self.seen.is_current(grid) {
            self.note_edits(grid);
        }
        let (mut preparer, rules) = (None, Arc::clone(&self.rules));
        while !self.unread.is_empty() {
            meter.spend(Effort::Tile)?;
            let left =
                if meter.is_unlimited() { 0 } else { self.unread.len().saturating_sub(BATCH) };
            let batch = self.unread.split_off(left);
            meter.charge(2 * batch.len());
            let preparer: &mut Preparer = preparer.get_or_insert_default();
            self.replace_tiles(batch, |_, pos| preparer.standable(grid, &rules, pos));
        }
        self.unread.shrink_to_fit();
        self.rejoin();
        Ok(())
    }

    /// Whether an update would read only what was edited.
    fn has_seen(&self, grid: &Grid) -> bool {
        self.seen.is_on_record(grid)
    }

    fn note_edits(&mut self, grid: &Grid) {
        let overhang = self.rules.size() - 1;
        let touching = |area: Rect| Tiles::touching(area.extended(overhang, 0));
        let starts_over = !self.has_seen(grid);
        let edited = &mut self.unread;
        if starts_over {
            edited.clear();
            let is_open = grid.bounds().is_none()
                && self.rules.profile.multiplier(grid.background()).is_some();
            self.patches =
                Patches::new(is_open, self.rules.profile.get_diagonals() == Diagonals::Always);
            match grid.bounds() {
                Some(bounds) => edited.extend(Tiles::touching(bounds)),
                None => edited.extend(grid.stored_tiles().flat_map(|pos| touching(pos.rect()))),
            }
        }
        let mut distinct = edited.len();
        let mut moves_walls = starts_over;
        self.seen.catch_up(grid, &[], |edit| {
            moves_walls |= edit.moves_walls;
            edited.extend(edit.moves_walls.then(|| touching(edit.area)).into_iter().flatten());
            if edited.len() > 2 * distinct + 1024 {
                edited.sort_unstable();
                edited.dedup();
                distinct = edited.len();
            }
        });
        self.extent = grid.extent();
        if !moves_walls {
            return;
        }

        let taken = grid.links().filter(|(_, link)| self.rules.profile.takes_link(link.get_tags()));
        let links: Vec<_> = taken.map(|(_, link)| (link.start(), link.end())).collect();
        self.must_rejoin |= starts_over || links != *self.links;
        self.links = Arc::new(links);
    }

    /// Whether the answers are those for this grid as it is now.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.seen.is_current(grid) && self.unread.is_empty() && !self.must_rejoin
    }

    /// Whether any route leads from one cell to the other. False if the agent cannot stand on both.
    ///
    /// This takes constant time. The exceptions are one-way links, which are searched, and the
    /// untouched parts of an endless plain, which take a binary search.
    pub fn can_reach(&self, from: impl Into<Cell>, to: impl Into<Cell>) -> bool {
        let ends = self.region(from.into()).zip(self.region(to.into()));
        ends.is_some_and(|(from, to)| self.regions.leads(from, |region| region == to))
    }

    /// Whether a wall on `area` would leave any of `spawns` with no route to any of `goals`, or
    /// cover one. A spawn that has no route now does not count. Pass the cells of walking agents as
    /// spawns too, so that none is walled in. This takes in the grid's edits first.
    ///
    /// # Errors
    /// If the area is empty or not wholly on the map, or the agent can stand on none of the goals.
    pub fn would_cut(
        &mut self,
        grid: &Grid,
        area: impl Into<Rect>,
        spawns: &[Cell],
        goals: &[Cell],
    ) -> Result<bool> {
        self.update(grid)?;
        let area = area.into();
        check::area("the area to build on", area, self.extent)?;
        let before = self.goal_regions(goals);
        if before.is_empty() {
            let why =
                "the agent can stand on no goal; a structure that is one must not be a wall to it";
            return Err(Error::Unavailable { what: "the build check", why });
        }
        let built = self.without([area]);
        let after = built.goal_regions(goals);
        Ok(spawns
            .iter()
            .any(|&spawn| self.arrives(spawn, &before) && !built.arrives(spawn, &after)))
    }

    /// The answers as they would be with walls on these areas.
    pub(crate) fn without(&self, areas: impl IntoIterator<Item = impl Into<Rect>>) -> Self {
        let mut walls = FxHashMap::<TilePos, TileBits>::default();
        for barred in areas.into_iter().map(|area| area.into().extended(self.rules.size() - 1, 0)) {
            Tiles::touching(barred).for_each(|pos| pos.mark(barred, walls.entry(pos).or_default()));
        }
        let mut built = self.clone();
        built.replace_tiles(walls.keys().copied().collect(), |patches, pos| {
            let (standable, walls) = (patches.standable(pos), walls[&pos]);
            std::array::from_fn(|y| standable[y] & !walls[y])
        });
        built.rejoin();
        built
    }

    fn replace_tiles(
        &mut self,
        tiles: Vec<TilePos>,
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
        self.must_rejoin |= reshaped || before != pieces_at_links(&self.patches);
    }

    fn rejoin(&mut self) {
        if std::mem::take(&mut self.must_rejoin) {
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
        let overhang = self.rules.size() - 1;
        self.regions_in(goals.iter().map(|&goal| Rect::from(goal).extended(overhang, 0)))
    }

    /// The regions of all positions in some areas, in order.
    pub(crate) fn regions_in(&self, areas: impl Iterator<Item = Rect>) -> Vec<u32> {
        let mut regions = Vec::new();
        for region in areas.flat_map(Rect::cells).filter_map(|at| self.region(at)) {
            regions.extend((regions.last() != Some(&region)).then_some(region));
        }
        regions.sort_unstable();
        regions
    }

    /// Whether a route leads from a cell to any of these [regions](Self::regions_in).
    pub(crate) fn arrives(&self, from: Cell, goals: &[u32]) -> bool {
        self.region(from)
            .is_some_and(|from| self.regions.leads(from, |to| goals.binary_search(&to).is_ok()))
    }
}

impl fmt::Debug for Reachability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reachability").field("profile", &self.rules.profile).finish_non_exhaustive()
    }
}
