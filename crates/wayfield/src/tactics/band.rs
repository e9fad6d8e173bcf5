//! Holding a distance from a target.

use crate::check;
use crate::cost::Profile;
use crate::error::Result;
use crate::field::{Field, Update};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::Grid;
use crate::sight::Sight;

const FARTHEST: f64 = 1024.0;
/// Cells beyond the band that are covered on an unbounded grid.
const MARGIN: u32 = 25;

/// Leads archers to the nearest cell within a band of distance from a target, where they arrive.
/// Those who are too close back away.
#[derive(Clone, Debug)]
pub struct Band {
    field: Field,
    nearest: f64,
    farthest: f64,
    needs_sight: bool,
    target: Option<Point>,
    values: Vec<f64>,
}

impl Band {
    /// The band from `nearest` to `farthest`, from an agent's centre to the target as the crow flies.
    pub fn new(profile: Profile, nearest: f64, farthest: f64) -> Self {
        Self {
            field: Field::new(profile),
            nearest,
            farthest,
            needs_sight: false,
            target: None,
            values: Vec::new(),
        }
    }

    /// Whether only cells from which the target can be seen will do; false by default.
    #[must_use]
    pub fn in_sight(self, needs_sight: bool) -> Self {
        Self { needs_sight, target: None, ..self }
    }

    /// Follows the target and the grid's edits, and repairs the field.
    ///
    /// # Errors
    /// If the target is off the map, the distances are not in order from 0 to 1,024, or as for
    /// [`Field::update`].
    pub fn update(&mut self, grid: &Grid, target: impl Into<Point>) -> Result<Update> {
        let target = target.into();
        if self.target != Some(target) || !self.field.is_current(grid) {
            check::number("the far side of a band", self.farthest, (0.0, FARTHEST), None)?;
            check::number("the near side of a band", self.nearest, (0.0, self.farthest), None)?;
            check::area("the target", target.cell().into(), grid.extent())?;
            self.field.profile().check()?;
            self.mark(grid, target)?;
            self.target = Some(target);
        }
        self.field.update(grid)
    }

    /// The steps toward the band.
    pub fn field(&self) -> &Field {
        &self.field
    }

    fn mark(&mut self, grid: &Grid, target: Point) -> Result<()> {
        let profile = self.field.profile();
        let around = |reach| {
            Rect::from(target.cell()).grown(reach).intersection(grid.extent()).unwrap_or_default()
        };
        let reach = self.farthest.ceil() as u32 + profile.get_size();
        let is_in_band = |cell: Cell| {
            let center = profile.footprint(cell).center();
            (self.nearest..=self.farthest).contains(&center.distance(target))
                && (!self.needs_sight
                    || Sight::new(grid, profile).can_see(center, target) == Ok(true))
        };
        self.values.clear();
        self.values.extend(
            around(reach).cells().map(|cell| if is_in_band(cell) { 0.0 } else { f64::INFINITY }),
        );
        self.field.set_start_values(around(reach), &self.values)?;
        self.field.set_areas(&[around(reach + MARGIN)])
    }
}
