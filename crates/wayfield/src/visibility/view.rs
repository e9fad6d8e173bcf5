//! What a point sees, by triangular expansion (Bungiu and others, 2014).
//!
//! A cone of sight passes from triangle to triangle, and splits at each vertex inside it. Its two
//! rays belong to it, but a cone of no width is dropped. So whatever is seen has open space beside
//! the whole line to it, and no seam or point of contact lets a look through. A ray sees no corner
//! past the first: the graph goes on from there.

use super::NONE;
use super::exact::Site;
use super::mesh::{Mesh, next, previous};

/// A point, with the free triangles that it touches.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub site: Site,
    pub triangles: Vec<u32>,
}

impl Default for Place {
    fn default() -> Self {
        Self { site: Site::new((0.0, 0.0).into()), triangles: Vec::new() }
    }
}

/// Sight that is about to cross the side `exit`, between rays through the starts of two sides.
#[derive(Clone, Copy, Debug)]
struct Cone {
    exit: u32,
    right: u32,
    left: u32,
}

#[derive(Debug, Default)]
pub(super) struct View {
    cones: Vec<Cone>,
    /// The corners that were seen, some of them twice.
    pub corners: Vec<u32>,
}

impl View {
    /// Looks round from `eye`. With a `target`, it passes by the pockets that do not hold it, and
    /// stops with `true` on seeing it.
    pub fn look(&mut self, mesh: &Mesh, eye: &Place, target: Option<&Place>) -> bool {
        let wanted = target.map_or(&[][..], |target| &target.triangles);
        let first = wanted.iter().copied().min().unwrap_or(0);
        let last = wanted.iter().copied().max().unwrap_or(NONE - 1);
        self.cones.clear();
        self.corners.clear();
        for &triangle in &eye.triangles {
            if wanted.contains(&triangle) {
                return true;
            }
            for exit in (3 * triangle..).take(3).filter(|&s| mesh.side_of(s, &eye.site) > 0.0) {
                self.see(mesh.start(exit));
                self.see(mesh.start(next(exit)));
                self.cones.push(Cone { exit, right: exit, left: next(exit) });
            }
        }
        let is_open = |exit: u32| {
            let [from, to] = mesh.sides[exit as usize].leads_to;
            from <= last && first < to
        };
        let turn = |ray: u32, site: &Site| mesh.crossings.side(&eye.site, mesh.start(ray), site);
        while let Some(Cone { mut exit, mut right, mut left }) = self.cones.pop() {
            while is_open(exit) {
                let entry = mesh.twin(exit);
                if let Some(target) = target
                    && (first..=last).contains(&(entry / 3))
                    && wanted.contains(&(entry / 3))
                    && turn(right, &target.site) >= 0.0
                    && turn(left, &target.site) <= 0.0
                {
                    return true;
                }
                let (right_exit, left_exit) = (next(entry), previous(entry));
                let apex = mesh.start(left_exit);
                let from_right = turn(right, apex);
                if from_right <= 0.0 {
                    if from_right == 0.0 && mesh.start(right).corner == NONE {
                        self.see(apex);
                        right = left_exit;
                    }
                    exit = left_exit;
                    continue;
                }
                let from_left = turn(left, apex);
                if from_left < 0.0 && is_open(left_exit) {
                    self.cones.push(Cone { exit: left_exit, right: left_exit, left });
                }
                if from_left < 0.0 || (from_left == 0.0 && mesh.start(left).corner == NONE) {
                    self.see(apex);
                    left = left_exit;
                }
                exit = right_exit;
            }
        }
        false
    }

    #[inline]
    fn see(&mut self, site: &Site) {
        if site.corner != NONE {
            self.corners.push(site.corner);
        }
    }
}
