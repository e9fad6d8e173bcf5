//! The plane as triangles, free ones first, with the convex corners marked.
//!
//! Triangle `t` has the sides `3t`, `3t + 1` and `3t + 2`, and lies on their left.
//!
//! A *pocket* is a part of the free space that has one edge for a mouth and no island inside. No
//! shortest route enters one unless it ends there. Triangles are numbered so that each pocket is a
//! range, which lets a query pass by the bays and inlets that make up most of a coast.

use super::NONE;
use super::exact::{Crossings, Site, side};
use super::fill::Drawing;
use super::triangulation::{FRAME_EDGES, Triangulation};
use crate::error::Result;
use crate::geometry::Point;

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Side {
    pub start: Site,
    /// The same edge in the triangle across it.
    pub twin: u32,
    /// 0 at a wall, the end of the pocket that starts across it, or else `NONE`.
    pocket_end: u32,
}

impl Side {
    /// Whether a route to one of the triangles from `first` to `last` may have to cross.
    #[inline]
    pub fn leads_to(&self, first: u32, last: u32) -> bool {
        (first < self.pocket_end) & ((self.pocket_end == NONE) | (self.twin / 3 <= last))
    }
}

/// A vertex round which more than half a turn is free.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub site: Site,
    /// The vertices before and after it on the outline, which has the obstacle on its right.
    pub neighbours: [Site; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Mesh {
    pub sides: Vec<Side>,
    pub crossings: Crossings,
    /// For each free triangle, the connected region that it is in.
    pub regions: Vec<u32>,
    /// In reading order, which does not depend on the triangulation.
    pub corners: Vec<Corner>,
    /// For each corner, the wall that ends at it.
    pub corner_walls: Vec<u32>,
}

#[inline]
pub(super) fn next(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

#[inline]
pub(super) fn previous(side: u32) -> u32 {
    if side.is_multiple_of(3) { side + 2 } else { side - 1 }
}

impl Mesh {
    pub fn new(drawing: &Drawing) -> Result<Self> {
        let triangulation = Triangulation::new(&drawing.segments)?;
        let free = drawing.fill(&triangulation)?;
        let Numbering { edges, side_of, regions, pocket_ends, .. } =
            Numbering::new(&triangulation, &free);
        let mut sides: Vec<Side> = (edges.iter())
            .map(|&edge| Side {
                start: *triangulation.start(edge),
                twin: side_of[edge as usize ^ 1],
                pocket_end: if free[edge as usize ^ 1] { NONE } else { 0 },
            })
            .collect();
        for (triangle, end) in (0..).zip(pocket_ends).filter(|&(_, end)| end != NONE) {
            let mouth = sides[3 * triangle as usize].twin;
            sides[mouth as usize].pocket_end = end;
        }
        let crossings = triangulation.crossings;
        let mut mesh = Self { sides, crossings, regions, corners: vec![], corner_walls: vec![] };
        mesh.mark_corners();
        Ok(mesh)
    }

    #[inline]
    pub fn start(&self, side: u32) -> &Site {
        &self.sides[side as usize].start
    }

    #[inline]
    pub fn twin(&self, side: u32) -> u32 {
        self.sides[side as usize].twin
    }

    /// Reads a little of the triangle of `side`, to have it in the cache for later.
    #[inline]
    pub fn touch(&self, side: u32) -> u32 {
        let triangle =
            self.sides.as_chunks().0.get(side.min(3 * self.regions.len() as u32) as usize / 3);
        triangle.map_or(0, |[first, _, last]| first.twin ^ last.twin)
    }

    /// Positive if `site` is on the triangle's side of the edge, zero if it is in line with it.
    #[inline]
    pub fn side_of(&self, side: u32, site: &Site) -> f64 {
        self.crossings.side(self.start(side), self.start(next(side)), site)
    }

    #[inline]
    pub fn is_free(&self, triangle: u32) -> bool {
        (triangle as usize) < self.regions.len()
    }

    /// The sides of free triangles that have a solid one across them.
    pub fn walls(&self) -> impl Iterator<Item = u32> {
        (0..3 * self.regions.len() as u32).filter(|&side| !self.is_free(self.twin(side) / 3))
    }

    /// The sides that leave the end of `wall` through one free wedge. The last is the next wall.
    pub fn wedge(&self, wall: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(next(wall)), |&side| {
            Some(self.twin(side)).filter(|twin| self.is_free(twin / 3)).map(next)
        })
    }

    fn wall_after(&self, wall: u32) -> u32 {
        self.wedge(wall).last().unwrap_or(wall)
    }

    fn mark_corners(&mut self) {
        let mut found: Vec<(Corner, u32)> = Vec::new();
        for wall in self.walls() {
            let after = self.wall_after(wall);
            let [a, site, b] = [wall, after, next(after)].map(|side| *self.start(side));
            if self.crossings.side(&a, &site, &b) < 0.0 {
                found.push((Corner { site, neighbours: [a, b] }, wall));
            }
        }
        found.sort_by(|(a, _), (b, _)| reading_order(a.site.at, b.site.at));
        (self.corners, self.corner_walls) = found.into_iter().unzip();
        let mut wedge = Vec::new();
        for (corner, &wall) in (0..).zip(&self.corner_walls) {
            wedge.extend(self.wedge(wall));
            wedge.drain(..).for_each(|side| self.sides[side as usize].start.corner = corner);
        }
    }

    pub fn bytes(&self) -> usize {
        let numbers = 4 * (self.regions.len() + self.corner_walls.len());
        size_of_val(&self.sides[..])
            + size_of_val(&self.corners[..])
            + numbers
            + self.crossings.bytes()
    }

    /// The rings that have the free space on their left, with crossings rounded.
    pub fn outlines(&self) -> Vec<Vec<Point>> {
        let mut seen = vec![false; 3 * self.regions.len()];
        let mut rings = Vec::new();
        for mut wall in self.walls() {
            let mut ring = Vec::new();
            while !std::mem::replace(&mut seen[wall as usize], true) {
                ring.push(self.start(wall).at);
                wall = self.wall_after(wall);
            }
            rings.extend(Some(turns(ring)).filter(|ring| ring.len() >= 3));
        }
        rings
    }
}

pub(super) fn reading_order(a: Point, b: Point) -> std::cmp::Ordering {
    a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
}

/// The ring without the points at which it goes straight on.
fn turns(mut ring: Vec<Point>) -> Vec<Point> {
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    let at = |index: usize| ring[index % ring.len()];
    let goes_on = |a: Point, b: Point, c: Point| {
        side(a, b, c) == 0.0 && reading_order(a, b) == reading_order(b, c)
    };
    (1..=ring.len()).filter(|&i| !goes_on(at(i - 1), at(i), at(i + 1))).map(at).collect()
}

/// Gives the half-edges of a triangulation their numbers as sides.
struct Numbering<'a> {
    triangulation: &'a Triangulation<'a>,
    /// The half-edge of each side. A triangle in a pocket starts with the side that leads out.
    edges: Vec<u32>,
    side_of: Vec<u32>,
    regions: Vec<u32>,
    /// For each free triangle, the end of the pocket that starts with it, or `NONE`.
    pocket_ends: Vec<u32>,
}

impl<'a> Numbering<'a> {
    fn new(triangulation: &'a Triangulation, free: &[bool]) -> Self {
        let side_of = vec![NONE; free.len()];
        let mut this =
            Self { triangulation, edges: vec![], side_of, regions: vec![], pocket_ends: vec![] };
        let (in_pocket, is_mouth) = find_pockets(triangulation, free);
        let is_open = |edge: u32| free[edge as usize] && !in_pocket[edge as usize];
        let inner = (0..free.len() as u32).filter(|&edge| edge >= FRAME_EDGES || edge % 2 == 0);
        let mut region = 0;
        for first in inner.clone().filter(|&edge| is_open(edge)) {
            let mut waiting = vec![first];
            while let Some(edge) = waiting.pop() {
                if this.side_of[edge as usize] == NONE {
                    this.add_with_pockets(edge, &is_mouth);
                    let across = triangulation.triangle(edge).map(|side| side ^ 1);
                    waiting.extend(across.into_iter().filter(|&twin| is_open(twin)));
                }
            }
            if this.regions.len() < this.pocket_ends.len() {
                this.regions.resize(this.pocket_ends.len(), region);
                region += 1;
            }
        }
        for edge in inner {
            if this.side_of[edge as usize] == NONE {
                this.add(edge);
            }
        }
        this
    }

    fn add(&mut self, first: u32) {
        for edge in self.triangulation.triangle(first) {
            self.side_of[edge as usize] = self.edges.len() as u32;
            self.edges.push(edge);
        }
    }

    fn add_with_pockets(&mut self, open: u32, is_mouth: &[bool]) {
        let first = self.pocket_ends.len();
        let mut waiting = vec![open];
        while let Some(edge) = waiting.pop() {
            self.add(edge);
            self.pocket_ends.push(self.pocket_ends.len() as u32 + 1);
            let sides = self.triangulation.triangle(edge).into_iter();
            waiting.extend(sides.filter(|&side| is_mouth[side as usize]).map(|side| side ^ 1));
        }
        for triangle in (first + 1..self.pocket_ends.len()).rev() {
            let outer = self.side_of[self.edges[3 * triangle] as usize ^ 1] as usize / 3;
            self.pocket_ends[outer] = self.pocket_ends[outer].max(self.pocket_ends[triangle]);
        }
        self.pocket_ends[first] = NONE;
    }
}

/// Peels off free triangles that have one way out. For each half-edge, tells whether its triangle
/// is in a pocket, and whether crossing it leads into one.
fn find_pockets(triangulation: &Triangulation, free: &[bool]) -> (Vec<bool>, Vec<bool>) {
    let (mut in_pocket, mut is_mouth) = (vec![false; free.len()], vec![false; free.len()]);
    for mut edge in (0..free.len() as u32).filter(|&edge| free[edge as usize]) {
        while !in_pocket[edge as usize] {
            let sides = triangulation.triangle(edge);
            let across = sides.iter().map(|side| *side as usize ^ 1);
            let mut ways_out = across.filter(|&twin| free[twin] && !in_pocket[twin]);
            let (Some(mouth), None) = (ways_out.next(), ways_out.next()) else { break };
            sides.into_iter().for_each(|side| in_pocket[side as usize] = true);
            is_mouth[mouth] = true;
            edge = mouth as u32;
        }
    }
    (in_pocket, is_mouth)
}
