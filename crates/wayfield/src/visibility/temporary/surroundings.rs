//! The directions that are free round one point, where several obstacles may touch.
//!
//! Each obstacle at the point gives its free sectors, which do not overlap. So a direction is free
//! if as many sectors hold it as there are obstacles. That closes seams and points of contact
//! without ever computing a union.

use super::polygon::{Polygon, alignment, is_on};
use crate::visibility::exact::{Crossings, Site};
use crate::visibility::mesh::next;
use crate::visibility::space::Space;
use crate::visibility::view::Place;

/// A side of a directed line, as the sign that [`Crossings::side`] gives it.
pub(super) type Hand = f64;
pub(super) const LEFT: Hand = 1.0;
pub(super) const RIGHT: Hand = -1.0;

#[derive(Default)]
pub(in crate::visibility) struct Surroundings {
    place: Place,
    obstacles: usize,
    /// Each runs anticlockwise from the direction of one site to that of another.
    sectors: Vec<[Site; 2]>,
    /// The far ends of the walls that meet at the point.
    walls: Vec<Site>,
}

impl Surroundings {
    /// Looks at `site`, and tells whether any of the polygons touches or covers it. If none does,
    /// there is nothing more to ask.
    pub(super) fn gather<'a>(
        &mut self,
        fixed: &Space,
        polygons: impl Iterator<Item = &'a Polygon>,
        site: &Site,
    ) -> bool {
        self.obstacles = 0;
        self.sectors.clear();
        self.walls.clear();
        polygons.for_each(|polygon| self.add_polygon(&fixed.mesh.crossings, polygon, site));
        let is_touched = self.obstacles > 0;
        if is_touched {
            self.add_fixed(fixed, site);
        }
        is_touched
    }

    fn add_polygon(&mut self, crossings: &Crossings, polygon: &Polygon, site: &Site) {
        let known = self.sectors.len();
        for [before, here, after] in polygon.vertices() {
            if here.at == site.at {
                self.sectors.push([after, before]);
            } else if after.at != site.at && is_on(crossings, [&here, &after], site) {
                self.sectors.push([after, here]);
            }
        }
        self.walls.extend(self.sectors[known..].iter().flatten());
        let is_here = self.sectors.len() > known || polygon.winds_round(crossings, site);
        self.obstacles += usize::from(is_here);
    }

    fn add_fixed(&mut self, fixed: &Space, site: &Site) {
        let mesh = &fixed.mesh;
        fixed.place(*site, &mut self.place);
        self.obstacles += 1;
        for side in self.place.triangles.iter().flat_map(|&t| 3 * t..3 * t + 3) {
            let ends = [*mesh.start(side), *mesh.start(next(side))];
            if mesh.side_of(side, site) > 0.0 {
                self.sectors.push(ends);
            } else if !mesh.is_free(mesh.twin(side) / 3) {
                self.walls.extend(ends.iter().filter(|end| end.at != site.at));
            }
        }
    }

    /// Whether any direction is free.
    pub(super) fn has_room(&self, crossings: &Crossings) -> bool {
        self.sectors.iter().any(|[first, _]| self.is_open(crossings, first, LEFT))
    }

    /// Whether all walls lie within less than half a turn, as they do at a convex corner.
    pub(super) fn may_be_corner(&self, crossings: &Crossings) -> bool {
        let is_first = |first| self.walls.iter().all(|wall| self.follows(crossings, first, wall));
        self.walls.iter().any(is_first) && self.has_room(crossings)
    }

    fn follows(&self, crossings: &Crossings, first: &Site, other: &Site) -> bool {
        self.turn(crossings, first, other, LEFT) > 0.0
    }

    /// Whether there is room on one hand of the line that leaves toward `target`.
    pub(super) fn is_open(&self, crossings: &Crossings, target: &Site, hand: Hand) -> bool {
        let holds = |[first, last]: &&[Site; 2]| {
            let is_past_first = self.turn(crossings, first, target, hand) > 0.0;
            let is_before_last = self.turn(crossings, last, target, hand) < 0.0;
            if crossings.side(&self.place.site, first, last) > 0.0 {
                is_past_first && is_before_last
            } else {
                is_past_first || is_before_last
            }
        };
        self.sectors.iter().filter(holds).count() >= self.obstacles
    }

    /// Whether nothing touches the point from one hand of a line that runs through it.
    pub(super) fn is_half_free(
        &self,
        crossings: &Crossings,
        [from, to]: [&Site; 2],
        hand: Hand,
    ) -> bool {
        let (target, open_hand) =
            if to.at == self.place.site.at { (from, -hand) } else { (to, hand) };
        self.walls.iter().all(|wall| hand * crossings.side(from, to, wall) <= 0.0)
            && self.is_open(crossings, target, open_hand)
    }

    /// The side of the ray toward `ray` on which `target` lies, once turned a hair to one hand.
    fn turn(&self, crossings: &Crossings, ray: &Site, target: &Site, hand: Hand) -> f64 {
        let side = crossings.side(&self.place.site, ray, target);
        if side == 0.0 { hand * alignment(&self.place.site, ray, target) } else { side }
    }
}
