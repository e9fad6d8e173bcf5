//! A map and its walkers, and the tools that layouts are written with.

use wayfield::{Point, Rect};

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Follow a field to an area, and leave the scene on entering it.
    Exit(Rect),
    /// Go to a point, and leave the scene within this distance of it.
    Reach(Point, f64),
    /// Go to a point, and stay within this distance of it.
    Gather(Point, f64),
    /// Chase the first agent to this range, rim to rim, and stay within 7 cells of it.
    Chase(f64),
    Hold,
}

#[derive(Clone, Copy)]
pub struct Walker {
    pub start: Point,
    pub radius: f64,
    pub speed: f64,
    pub task: Task,
}

/// Layouts are written plainly: `point` and `rect` mirror and transpose them.
pub struct Scene {
    pub size: (u32, u32),
    /// With the border.
    pub walls: Vec<Rect>,
    pub walkers: Vec<Walker>,
    /// The line at which flow, width and lanes are measured.
    pub gate: Option<[Point; 2]>,
    seed: u64,
    random: fastrand::Rng,
}

impl Scene {
    pub(super) fn new(seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { size: (0, 0), walls: vec![], walkers: vec![], gate: None, seed, random }
    }

    pub(super) fn point(&self, (x, y): (f64, f64)) -> Point {
        let (x, y) = if self.seed & 1 == 0 { (x, y) } else { (y, x) };
        let x = if self.seed & 2 == 0 { x } else { f64::from(self.size.0) - x };
        let y = if self.seed & 4 == 0 { y } else { f64::from(self.size.1) - y };
        Point::new(x, y)
    }

    pub(super) fn rect(&self, x: u32, y: u32, width: u32, height: u32) -> Rect {
        let cell = |x, y| self.point((f64::from(x) + 0.5, f64::from(y) + 0.5)).cell();
        Rect::spanning(cell(x, y), cell(x + width - 1, y + height - 1))
    }

    /// Comes first in a layout. A wall is x, y, width and height.
    pub(super) fn map(&mut self, w: u32, h: u32, walls: &[[u32; 4]]) {
        self.size = if self.seed & 1 == 0 { (w, h) } else { (h, w) };
        let border = [[0, 0, w, 1], [0, h - 1, w, 1], [0, 0, 1, h], [w - 1, 0, 1, h]];
        self.walls =
            walls.iter().chain(&border).map(|&[x, y, w, h]| self.rect(x, y, w, h)).collect();
    }

    pub(super) fn gate(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.gate = Some([self.point(from), self.point(to)]);
    }

    pub(super) fn noise(&mut self, most: f64) -> f64 {
        if self.seed == 0 { 0.0 } else { most * (2.0 * self.random.f64() - 1.0) }
    }

    pub(super) fn about(&mut self, count: u32) -> u32 {
        (f64::from(count) * (1.0 + self.noise(0.1))).round() as u32
    }

    pub(super) fn add(&mut self, (x, y): (f64, f64), task: Task) -> &mut Walker {
        let at = (x + self.noise(0.07), y + self.noise(0.07));
        self.walkers.push(Walker { start: self.point(at), radius: 0.4, speed: 4.0, task });
        self.walkers.last_mut().unwrap()
    }

    /// Ranks of `files` agents. The first has its middle at `front`, and each next is `gap` further.
    pub(super) fn block(
        &mut self,
        count: u32,
        files: u32,
        front: (f64, f64),
        gap: f64,
        task: Task,
    ) {
        for n in 0..self.about(count) {
            let across = f64::from(n % files) - f64::from(files - 1) / 2.0;
            self.add((front.0 + gap * f64::from(n / files), front.1 + gap.abs() * across), task);
        }
    }
}

impl Walker {
    pub(super) fn leaves(&self) -> bool {
        matches!(self.task, Task::Exit(_) | Task::Reach(..))
    }

    pub(super) fn is_done(&self, at: Point, scene: &Scene) -> bool {
        match self.task {
            Task::Exit(area) => area.contains(at.cell()),
            Task::Reach(point, within) | Task::Gather(point, within) => at.distance(point) < within,
            Task::Chase(_) => at.distance(scene.walkers[0].start) < 7.0,
            Task::Hold => at.distance(self.start) < 0.01,
        }
    }
}
