//! Whether temporary obstacles let a point stand, or a line pass, that the fixed ones allow.
//!
//! A line that crosses a wall is blocked. Wherever it only touches one, the [`Surroundings`] decide.

use super::overlay::Overlay;
use super::polygon::{Polygon, is_between};
use super::surroundings::{Hand, LEFT, RIGHT, Surroundings};
use crate::visibility::exact::{Crossings, Site};

/// One end of a line.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub site: Site,
    /// Where the route goes on, the outside of its turn, which nothing may touch.
    pub outside: Option<Hand>,
}

impl Overlay {
    pub fn is_free(&self, site: &Site, around: &mut Surroundings) -> bool {
        !self.gather(site, around) || around.has_room(self.crossings())
    }

    /// Whether a route whose first site is free can be walked.
    pub fn lets_through(
        &self,
        mut sites: impl Iterator<Item = Site>,
        around: &mut Surroundings,
    ) -> bool {
        let Some(first) = sites.next() else { return true };
        let (mut from, mut here) = (End { site: first, outside: None }, first);
        for next in sites {
            let turn = self.crossings().side(&from.site, &here, &next);
            if turn != 0.0 || !is_between([&from.site, &next], &here) {
                let to = End { site: here, outside: (turn != 0.0).then(|| -turn.signum()) };
                if !self.is_clear([from, to], around) {
                    return false;
                }
                from = to;
            }
            here = next;
        }
        from.site.at == here.at || self.is_clear([from, End { site: here, outside: None }], around)
    }

    /// Whether a line that starts outside every temporary obstacle can be walked.
    pub(super) fn is_clear(&self, ends: [End; 2], around: &mut Surroundings) -> bool {
        let line = [&ends[0].site, &ends[1].site];
        self.polygons_along(line).all(|polygon| {
            only_touches(self.crossings(), polygon, line, |site| self.passes(ends, site, around))
        })
    }

    /// Whether a line crosses a wall outright. That is quicker to tell than [`Overlay::is_clear`].
    pub(super) fn cuts(&self, line: [&Site; 2]) -> bool {
        !self.polygons_along(line).all(|p| only_touches(self.crossings(), p, line, |_| true))
    }

    /// Whether the legs of a route that cross a wall come, on average, in its second half.
    pub fn is_cut_late(&self, sites: impl Iterator<Item = Site> + Clone) -> bool {
        let legs = sites.clone().zip(sites.skip(1));
        let last = legs.clone().count() as i64 - 1;
        let cut = (0..).zip(legs).filter(|(_, (from, to))| self.cuts([from, to]));
        cut.map(|(leg, _)| 2 * leg - last).sum::<i64>() > 0
    }

    pub(super) fn gather(&self, site: &Site, around: &mut Surroundings) -> bool {
        around.gather(&self.fixed.space, self.polygons_at(site.at), site)
    }

    /// Whether a line gets past a site on it.
    fn passes(&self, ends: [End; 2], site: &Site, around: &mut Surroundings) -> bool {
        let (crossings, line) = (self.crossings(), [&ends[0].site, &ends[1].site]);
        if !self.gather(site, around) {
            return true;
        }
        let end = ends.iter().position(|end| end.site.at == site.at);
        match end.map(|end| (ends[end].outside, line[1 - end])) {
            Some((Some(outside), _)) => around.is_half_free(crossings, line, outside),
            Some((None, other)) => {
                [LEFT, RIGHT].iter().any(|&h| around.is_open(crossings, other, h))
            }
            None => [LEFT, RIGHT].iter().any(|&hand| around.is_half_free(crossings, line, hand)),
        }
    }

    fn crossings(&self) -> &Crossings {
        &self.fixed.space.mesh.crossings
    }
}

/// Whether a line crosses no wall of a polygon, and `passes` each site at which it touches one.
fn only_touches(
    crossings: &Crossings,
    polygon: &Polygon,
    line @ [from, to]: [&Site; 2],
    mut passes: impl FnMut(&Site) -> bool,
) -> bool {
    let differ = |a: f64, b: f64| (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0);
    let walls_allow = polygon.vertices().all(|[_, a, b]| {
        let sides = [&a, &b].map(|end| crossings.side(from, to, end));
        if sides[0] != 0.0 && !differ(sides[0], sides[1]) {
            return true;
        }
        let across = line.map(|end| crossings.side(&a, &b, end));
        let is_on_wall = |end: usize| across[end] == 0.0 && is_between([&a, &b], line[end]);
        !(differ(sides[0], sides[1]) && differ(across[0], across[1]))
            && (sides[0] != 0.0 || !is_between(line, &a) || passes(&a))
            && (0..2).all(|end| !is_on_wall(end) || line[end].at == a.at || passes(line[end]))
    });
    let is_on_line = |site: &&Site| is_between(line, site) && crossings.side(from, to, site) == 0.0;
    walls_allow && polygon.contacts.iter().filter(is_on_line).all(passes)
}
