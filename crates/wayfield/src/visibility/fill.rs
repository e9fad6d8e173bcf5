//! Tells free triangles from solid ones.
//!
//! A depth-first walk over the triangles keeps the winding number of every ring, and undoes each
//! crossing on its way back. So the union is never computed, only read off.

use super::exact::flushed;
use super::triangulation::{FRAME_EDGES, Segment, Triangulation};
use crate::error::{Error, Result};
use crate::geometry::Point;

/// The winding number that is positive wherever the world exists.
const WORLD: u32 = 0;

/// What a winding number other than zero means.
#[derive(Clone, Copy)]
struct Role {
    polygon: usize,
    is_hole: bool,
}

/// The segments to triangulate, and what they enclose.
#[derive(Clone)]
pub(super) struct Drawing {
    pub segments: Vec<Segment>,
    /// The role of each winding number after [`WORLD`].
    roles: Vec<Role>,
}

impl Drawing {
    /// A world that lies on the left of `rings`.
    pub fn new(rings: &[Vec<Point>]) -> Self {
        let mut drawing = Self { segments: Vec::new(), roles: Vec::new() };
        drawing.add_segments(rings, WORLD);
        drawing
    }

    /// A world that is a rectangle.
    pub fn within([low, high]: [Point; 2]) -> Self {
        Self::new(&[vec![low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]])
    }

    /// Adds an outline or a hole to a polygon. Polygons must come in order.
    pub fn add(&mut self, rings: &[Vec<Point>], polygon: usize, is_hole: bool) {
        self.roles.push(Role { polygon, is_hole });
        self.add_segments(rings, self.roles.len() as u32);
    }

    pub fn polygon_count(&self) -> usize {
        self.roles.last().map_or(0, |role| role.polygon + 1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.segments[..]) + size_of_val(&self.roles[..])
    }

    fn add_segments(&mut self, rings: &[Vec<Point>], winding: u32) {
        for ring in rings {
            let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
            self.segments
                .extend(pairs.map(|(&a, &b)| Segment { ends: [a, b].map(flushed), winding }));
        }
    }

    /// For each half-edge, whether the triangle on its left is free.
    pub fn fill(&self, triangulation: &Triangulation) -> Result<Vec<bool>> {
        let polygons = self.polygon_count();
        let mut cover = Cover {
            roles: &self.roles,
            windings: vec![0; self.roles.len() + 1],
            lacks: vec![1; polygons],
            solids: 0,
        };
        let mut has_area = vec![false; polygons];
        let mut free = vec![None; triangulation.half_edges()];
        let mut steps = vec![(0, 1)];
        while let Some((edge, way)) = steps.pop() {
            let entering = way > 0;
            if entering && free[edge as usize].is_some() {
                continue;
            }
            let along = |edge, turn| triangulation.segments_along(edge).map(move |s| (s, turn));
            let crossed = || along(edge, way).chain(along(edge ^ 1, -way));
            crossed().for_each(|(segment, turn)| cover.wind(segment.winding, turn));
            if entering {
                for role in crossed().filter_map(|(segment, _)| cover.role(segment.winding)) {
                    has_area[role.polygon] |= cover.lacks[role.polygon] == 0;
                }
                steps.push((edge, -1));
                for side in triangulation.triangle(edge) {
                    free[side as usize] = Some(cover.is_free());
                    steps.extend((side >= FRAME_EDGES).then_some((side ^ 1, 1)));
                }
            }
        }
        match has_area.iter().position(|&has_area| !has_area) {
            Some(index) => Err(Error::Polygon { index, problem: "has no area".into() }),
            None => Ok(free.into_iter().map(|free| free == Some(true)).collect()),
        }
    }
}

/// What covers the triangle that the walk stands in.
struct Cover<'a> {
    roles: &'a [Role],
    windings: Vec<i32>,
    /// For each polygon, the reasons why it is not solid here: its holes, and being outside it.
    lacks: Vec<i32>,
    solids: i32,
}

impl Cover<'_> {
    fn role(&self, winding: u32) -> Option<Role> {
        winding.checked_sub(1).map(|index| self.roles[index as usize])
    }

    fn wind(&mut self, winding: u32, turn: i32) {
        let before = self.windings[winding as usize];
        self.windings[winding as usize] += turn;
        if let Some(Role { polygon, is_hole }) = self.role(winding) {
            let entered = i32::from(before == 0) - i32::from(before + turn == 0);
            self.solids -= i32::from(self.lacks[polygon] == 0);
            self.lacks[polygon] += if is_hole { entered } else { -entered };
            self.solids += i32::from(self.lacks[polygon] == 0);
        }
    }

    fn is_free(&self) -> bool {
        self.windings[WORLD as usize] > 0 && self.solids == 0
    }
}
