//! The visibility cache: for each triangle, the corners that can be grazed from it, and on which
//! headings. Reading one list is quicker than following cones through the triangles.
//!
//! Headings are coarse, so a corner at the rim of its window is in doubt. It counts as seen, which
//! can only make routes shorter. If the shortest route does not use it, the doubt made no
//! difference; if it does, the query looks round exactly. So the cache never changes an answer.

use super::heading::{SLACK, TURN, heading, sure_heading};
use super::mesh::{Mesh, next, previous};
use super::pool::{Pool, map_all};
use super::tangents::{BATCH, look_from_corner};
use super::view::{Place, View};
use crate::geometry::Point;

/// Bounds the cache. The triangles that cover most ground for their windows get in first.
const WINDOWS_PER_CORNER: usize = 192;

/// The headings on which a corner is seen from a triangle, with slack at both ends.
#[derive(Clone, Copy, Debug, Default)]
struct Window {
    corner: u32,
    first: u16,
    width: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Windows {
    /// The first window of each free triangle, and then the number of windows. A triangle that has
    /// none is not cached.
    first: Vec<u32>,
    windows: Vec<Window>,
}

/// What the cache knows of one point.
#[derive(Debug, Default)]
pub(super) struct Sight {
    pub corners: Vec<u32>,
    /// Those of the corners that may be just out of sight.
    pub in_doubt: Vec<u32>,
    turns: Vec<u16>,
}

impl Windows {
    pub fn new(mesh: &Mesh) -> Self {
        // `None` for a triangle with a window that headings cannot describe.
        let mut counts = vec![Some(0); mesh.regions.len()];
        for_each_window(mesh, |triangle, window| {
            counts[triangle] = window.and(counts[triangle]).map(|count| count + 1);
        });
        let mut counts: Vec<usize> = counts.into_iter().map(|count| count.unwrap_or(0)).collect();
        let mut by_worth: Vec<(f64, usize)> =
            (0..counts.len()).map(|t| (area(mesh, t as u32) / (counts[t] + 1) as f64, t)).collect();
        by_worth.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut room = (WINDOWS_PER_CORNER * mesh.corners.len()).min(u32::MAX as usize);
        for (_, triangle) in by_worth {
            counts[triangle] *= usize::from(counts[triangle] <= room);
            room -= counts[triangle];
        }
        let mut first = vec![0];
        counts.iter().for_each(|&count| first.push(first[first.len() - 1] + count as u32));
        let mut windows = vec![Window::default(); first[counts.len()] as usize];
        for_each_window(mesh, |triangle, window| {
            if let Some(window) = window.filter(|_| counts[triangle] > 0) {
                windows[first[triangle + 1] as usize - counts[triangle]] = window;
                counts[triangle] -= 1;
            }
        });
        Self { first, windows }
    }

    fn of(&self, triangle: u32) -> &[Window] {
        let [first, end] = [0, 1].map(|step| self.first[triangle as usize + step] as usize);
        &self.windows[first..end]
    }

    /// Whether [`Windows::look`] can answer for `eye`.
    pub fn covers(&self, eye: &Place) -> bool {
        !eye.is_vertex && eye.triangles.iter().all(|&triangle| !self.of(triangle).is_empty())
    }

    /// Finds the corners that `eye` grazes, among others that it sees.
    pub fn look(&self, eye: &Place, corner_at: impl Fn(u32) -> Point, sight: &mut Sight) {
        let Sight { corners, in_doubt, turns } = sight;
        corners.clear();
        in_doubt.clear();
        for windows in eye.triangles.iter().map(|&triangle| self.of(triangle)) {
            turns.clear();
            turns.extend(windows.iter().map(|window| {
                heading(eye.site.at, corner_at(window.corner)).wrapping_sub(window.first) % TURN
            }));
            let mut count = corners.len();
            corners.resize(count + windows.len(), 0);
            for (window, &turn) in windows.iter().zip(&*turns) {
                corners[count] = window.corner;
                count += usize::from(turn <= window.width);
                if turn.min(window.width.wrapping_sub(turn)) <= 2 * SLACK {
                    in_doubt.push(window.corner);
                }
            }
            corners.truncate(count);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + size_of_val(&self.windows[..])
    }
}

fn area(mesh: &Mesh, triangle: u32) -> f64 {
    let [a, b, c] = [0, 1, 2].map(|index| mesh.start(3 * triangle + index).at);
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// Looks round from every corner in order, and tells of each triangle that its sight enters.
fn for_each_window(mesh: &Mesh, mut found: impl FnMut(usize, Option<Window>)) {
    let corners: Vec<u32> = (0..mesh.corners.len() as u32).collect();
    let scratch = Pool::default();
    for batch in corners.chunks(BATCH / 8) {
        let lists = map_all(batch, |&corner| scratch.with(|s| windows_onto(mesh, corner, s)));
        lists.into_iter().flatten().for_each(|(side, window)| found(side as usize / 3, window));
    }
}

fn windows_onto(
    mesh: &Mesh,
    corner: u32,
    scratch: &mut (Place, View),
) -> Vec<(u32, Option<Window>)> {
    let site = &mesh.corners[corner as usize].site;
    let window = |right: u32, left: u32| {
        let toward = |ray| sure_heading(mesh.start(ray), site).filter(|_| !site.is_rounded());
        let first = toward(right)?.wrapping_sub(SLACK);
        Some(Window { corner, first, width: toward(left)?.wrapping_sub(first) % TURN + SLACK })
    };
    let own = mesh.wedge(mesh.corner_walls[corner as usize]);
    let mut windows: Vec<_> = own.map(|side| (side, window(next(side), previous(side)))).collect();
    look_from_corner(mesh, corner, scratch, |cone| {
        windows.push((cone.entry, window(cone.right, cone.left)));
    });
    windows
}
