//! A level and a legend, made into a grid.

use crate::error::{Error, Result};
use crate::legend::{Legend, Meanings};
use crate::level::{Level, Meaning, PaintKind, Shape};
use rustc_hash::FxHashMap;
use wayfield::{Cell, Grid, Point, Profile, Structure, Terrain};

/// A level that is ready for navigation: a grid, and the profile that gives its terrain costs.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    profile: Profile,
    /// By the bits of the multiplier.
    terrains: FxHashMap<u64, Terrain>,
    without_outlines: Grid,
    outlines: Vec<Vec<Point>>,
}

impl Level {
    /// Makes a grid, with the legend's meanings before the file's own.
    ///
    /// Where layers overlap, a wall wins, then the topmost breach, then the topmost cost.
    ///
    /// # Errors
    /// If a cell's key has no meaning, or a cost is negative, NaN or past the limit. Also if the
    /// cells are no squares: see [`Level::build_staggered`].
    pub fn build(&self, legend: &Legend) -> Result<Map> {
        let Some(stagger) = self.stagger else { return self.build_staggered(legend) };
        let kind = if stagger.is_hexagonal() { "hexagonal" } else { "staggered" };
        let message = format!(
            "the map is {kind}, and this needs square cells; `wayfield info`, `field` and `route` \
             take it, but not at any angle"
        );
        Err(Error::new(message).in_file(&self.path))
    }

    /// As [`Level::build`], but also for a hexagonal or staggered map. Its grid then says only what
    /// is in each cell, and [`Stagger::graph`](crate::Stagger::graph) gives the moves.
    ///
    /// # Errors
    /// If a cell's key has no meaning, or a cost is negative, NaN or past the limit.
    pub fn build_staggered(&self, legend: &Legend) -> Result<Map> {
        self.build_map(legend).map_err(|error| error.in_file(&self.path))
    }

    fn build_map(&self, legend: &Legend) -> Result<Map> {
        let meanings = Meanings::new(self, legend);
        meanings.check_numbers()?;
        if legend.others.is_none() {
            meanings.check_defined()?;
        }
        let mut by_stack: Vec<Meaning> = Vec::with_capacity(self.stacks.len());
        for stack in &self.stacks {
            let others = legend.others.filter(|_| self.paint(stack.top).kind != PaintKind::Object);
            let top = meanings.of(stack.top).or(others).unwrap_or(Meaning::Ignore);
            let below = stack.below.map(|below| by_stack[below as usize]);
            by_stack.push(below.filter(|below| below.rank() > top.rank()).unwrap_or(top));
        }

        let mut map = Map::new(match &self.saved {
            Some(saved) => saved.clone(),
            None => Grid::bounded(self.bounds(), Terrain::GROUND)?,
        });
        let terrains = by_stack.iter().map(|&m| map.terrain(m)).collect::<Result<Vec<_>>>()?;
        let stack_at = |cell| self.bounds().index_of(cell).map_or(0, |i| self.cells[i] as usize);
        map.grid.set_terrain_with(self.bounds(), |cell| terrains[stack_at(cell)])?;
        if by_stack.iter().any(|meaning| matches!(meaning, Meaning::Breach(_))) {
            for (cell, &stack) in self.bounds().cells().zip(&self.cells) {
                if let Meaning::Breach(cost) = by_stack[stack as usize] {
                    map.build_on([cell], cost)?;
                }
            }
        }
        self.add_shapes(&mut map, &meanings.shapes())?;
        Ok(map)
    }

    fn add_shapes(&self, map: &mut Map, shapes: &[(&Shape, Meaning)]) -> Result<()> {
        let shapes = || shapes.iter().copied();
        let runs = |shape: &Shape| shape.runs(self.bounds(), self.stagger);
        for (shape, meaning) in shapes().filter(|(_, m)| matches!(m, Meaning::Cost(_))) {
            let terrain = map.terrain(meaning)?;
            for cell in runs(shape).into_iter().flat_map(|run| run.cells()) {
                if map.is_open(cell) {
                    map.grid.set_terrain(cell, terrain)?;
                }
            }
        }
        map.without_outlines = map.grid.clone();
        for (shape, _) in shapes().filter(|&(_, meaning)| meaning == Meaning::Wall) {
            for run in runs(shape) {
                map.grid.set_terrain(run, Terrain::WALL)?;
            }
            map.outlines.extend_from_slice(&shape.polygons);
        }
        for (shape, meaning) in shapes().rev() {
            if let Meaning::Breach(cost) = meaning {
                map.build_on(runs(shape).into_iter().flat_map(|r| r.cells()), cost)?;
                map.outlines.extend_from_slice(&shape.polygons);
            }
        }
        Ok(())
    }
}

impl Map {
    fn new(grid: Grid) -> Self {
        Self {
            without_outlines: grid.clone(),
            grid,
            profile: Profile::default(),
            terrains: [(1f64.to_bits(), Terrain::GROUND)].into_iter().collect(),
            outlines: Vec::new(),
        }
    }

    /// The cells. A shape counts on every cell that it overlaps by more than a slip of the hand.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The default profile, with the multiplier of each terrain in the grid.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The grid and the profile, to keep.
    pub fn into_parts(self) -> (Grid, Profile) {
        (self.grid, self.profile)
    }

    /// The objects and collision shapes that are walls or structures, as exact polygons in cells.
    /// They may overlap, wind either way, and reach off the map.
    pub fn outlines(&self) -> &[Vec<Point>] {
        &self.outlines
    }

    /// The grid without what the [outlines](Map::outlines) add to it. The two together are the
    /// obstacles for any-angle routes.
    pub fn grid_without_outlines(&self) -> &Grid {
        &self.without_outlines
    }

    pub(super) fn grids_mut(&mut self) -> [&mut Grid; 2] {
        [&mut self.grid, &mut self.without_outlines]
    }

    /// The terrain for a meaning. A new cost gets the next free kind.
    pub(super) fn terrain(&mut self, meaning: Meaning) -> Result<Terrain> {
        let cost = match meaning {
            Meaning::Wall => return Ok(Terrain::WALL),
            Meaning::Breach(_) | Meaning::Ignore => return Ok(Terrain::GROUND),
            Meaning::Cost(cost) => cost,
        };
        if let Some(&known) = self.terrains.get(&cost.to_bits()) {
            return Ok(known);
        }
        let kind = u16::try_from(self.terrains.len() + 1);
        let terrain = Terrain::new(kind.map_err(|_| Error::new("there are too many costs"))?);
        self.terrains.insert(cost.to_bits(), terrain);
        self.profile = std::mem::take(&mut self.profile).terrain(terrain, cost);
        Ok(terrain)
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.grid.terrain(cell) != Some(Terrain::WALL) && self.grid.structure_at(cell).is_none()
    }

    /// Puts one structure, on plain ground, on those of `cells` that are open.
    fn build_on(&mut self, cells: impl IntoIterator<Item = Cell>, cost: f64) -> Result<()> {
        let cells: Vec<_> = cells.into_iter().filter(|&cell| self.is_open(cell)).collect();
        for &cell in &cells {
            if self.grid.terrain(cell) != Some(Terrain::GROUND) {
                self.grid.set_terrain(cell, Terrain::GROUND)?;
            }
        }
        if !cells.is_empty() {
            self.grid.place(Structure::from_cells(cells).breach_cost(cost))?;
        }
        Ok(())
    }
}
