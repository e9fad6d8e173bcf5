//! The scenarios: where the walls and the walkers are, and the targets.

use super::measures::Measure::*;
use super::measures::Values;
use super::{Scene, Task};
use std::f64::consts::TAU;

const ANY: f64 = f64::INFINITY;

pub struct Scenario {
    pub name: &'static str,
    layout: fn(&mut Scene),
    /// Those that differ from the general ones.
    pub(super) targets: Values<'static>,
}

const fn scenario(
    name: &'static str,
    layout: fn(&mut Scene),
    targets: Values<'static>,
) -> Scenario {
    Scenario { name, layout, targets }
}

impl Scenario {
    pub fn scene(&self, seed: u64) -> Scene {
        let mut scene = Scene::new(seed);
        (self.layout)(&mut scene);
        scene
    }
}

pub const STANDARD: [Scenario; 17] = [
    scenario("head-on", |s| s.pair((28.5, 16.5), (4.5, 16.5), 4.0), PAIR),
    scenario("crossing", |s| s.pair((16.5, 4.5), (16.5, 28.5), 4.0), PAIR),
    scenario("overtake", |s| s.pair((7.5, 16.5), (16.5, 16.5), 1.5), PAIR),
    scenario("circle-50", |s| s.circle(50, 15.0), &[(Time, 14.0), (Reverse, 0.06)]),
    scenario("circle-250", |s| s.circle(250, 45.0), &[(Time, 41.0)]),
    scenario("four-groups", Scene::four_groups, &[(Time, 33.0), (P99, 18.0)]),
    scenario("two-way", |s| s.corridor(10, 100, 1.6), &[(Time, 19.0), (Lanes, 85.0)]),
    scenario(
        "two-way-dense",
        |s| s.corridor(10, 200, 1.0),
        &[(Time, 45.0), (P99, 20.0), (Lanes, 85.0)],
    ),
    scenario("two-way-narrow", |s| s.corridor(1, 8, 1.5), SQUEEZE),
    scenario("door", Scene::door, &[(Time, 38.0), (P99, 25.0), (Flow, 4.0)]),
    scenario("corner", |s| s.bend(false), &[(Time, 20.0), (Width, 6.5)]),
    scenario("u-turn", |s| s.bend(true), &[(Time, 24.5), (Width, 5.5)]),
    scenario("march", Scene::march, &[(Time, 31.0), (Turn, 15.0), (Width, 7.0)]),
    scenario("gather", Scene::gather, &[(Time, 17.0), (Rest, 0.01)]),
    scenario("chase", Scene::chase, &[(Time, 9.0), (Rest, 0.01), (InRange, 10.0)]),
    scenario("picket", Scene::picket, &[(Time, 10.6), (Reverse, 0.025)]),
    scenario("mixed-radii", Scene::mixed_radii, &[(Time, 20.0)]),
];
const PAIR: Values = &[(Time, 6.7), (Worst, 10.0), (Turn, 15.0)];
const SQUEEZE: Values = &[(Time, 16.5), (Worst, ANY), (P99, ANY), (Through, ANY), (Reverse, 0.035)];

/// Other layouts, with the general targets. Their times only tell a crowd that flows from one that jams.
pub const FURTHER: [Scenario; 9] = [
    scenario("crossroads", Scene::crossroads, &[(Time, 35.0), (P99, 18.0)]),
    scenario("two-way-3", |s| s.corridor(3, 30, 1.2), &[(Time, 35.0), (P99, 20.0)]),
    scenario("two-way-packed", |s| s.corridor(7, 180, 1.0), &[(Time, 60.0), (P99, 20.0)]),
    scenario("two-way-door", Scene::two_way_door, &[(Time, 45.0), (P99, 25.0)]),
    scenario("narrow-door", Scene::narrow_door, &[(Time, 45.0), (P99, 25.0)]),
    scenario("forest", Scene::forest, &[(Time, 22.0)]),
    scenario("pillars", Scene::pillars, &[(Time, 28.0)]),
    scenario("mixed-speeds", Scene::mixed_speeds, &[(Time, 33.0)]),
    scenario("through-idlers", Scene::through_idlers, &[(Time, 20.0)]),
];

impl Scene {
    fn pair(&mut self, from: (f64, f64), to: (f64, f64), speed: f64) {
        self.map(33, 33, &[]);
        self.add((4.5, 16.5), Task::Reach(self.point((28.5, 16.5)), 1.2));
        self.add(from, Task::Reach(self.point(to), 1.2)).speed = speed;
    }

    fn circle(&mut self, count: u32, radius: f64) {
        let (count, middle) = (self.about(count), radius + 5.0);
        self.map(2 * middle as u32, 2 * middle as u32, &[]);
        for n in 0..count {
            let (sin, cos) = (TAU * f64::from(n) / f64::from(count)).sin_cos();
            let at = |radius: f64| (middle + radius * cos, middle + radius * sin);
            self.add(at(radius), Task::Reach(self.point(at(-radius)), 1.2));
        }
    }

    fn four_groups(&mut self) {
        self.map(64, 64, &[]);
        for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            let task = Task::Reach(self.point((32.0 - 22.0 * x, 32.0 - 22.0 * y)), 6.0);
            self.block(100, 10, (32.0 + 17.5 * x, 32.0 + 22.0 * y), x, task);
        }
    }

    fn corridor(&mut self, width: u32, count: u32, gap: f64) {
        self.map(80, width + 2, &[]);
        self.gate((40.0, 1.0), (40.0, f64::from(width + 1)));
        let (files, y) = (((f64::from(width) / gap) as u32).max(1), f64::from(width + 2) / 2.0);
        self.block(count, files, (34.5, y), -gap, Task::Exit(self.rect(72, 1, 7, width)));
        self.block(count, files, (45.5, y), gap, Task::Exit(self.rect(1, 1, 7, width)));
    }

    fn door(&mut self) {
        self.map(50, 40, &[[32, 0, 2, 18], [32, 22, 2, 18]]);
        self.gate((33.0, 18.0), (33.0, 22.0));
        self.block(500, 24, (27.5, 20.0), -1.0, Task::Exit(self.rect(44, 1, 5, 38)));
    }

    /// A column 10 abreast in a street 12 wide, which bends at (40, 13).
    fn bend(&mut self, turns_back: bool) {
        let (height, thickness, gate_end) = if turns_back { (28, 2, 13.0) } else { (42, 29, 1.0) };
        self.map(53, height, &[[0, 13, 40, thickness]]);
        self.gate((40.0, 13.0), (52.0, gate_end));
        let exit = if turns_back { self.rect(1, 15, 19, 12) } else { self.rect(40, 35, 12, 6) };
        self.block(240, 10, (31.5, 7.0), -1.1, Task::Exit(exit));
    }

    /// The block is 13 cells wide and goes askew to the grid. The gate is halfway.
    fn march(&mut self) {
        self.map(120, 70, &[]);
        self.gate((68.0, 15.0), (52.0, 55.0));
        self.block(144, 12, (17.5, 15.0), -1.2, Task::Reach(self.point((110.0, 55.0)), 10.0));
    }

    fn gather(&mut self) {
        self.map(56, 40, &[]);
        self.block(200, 14, (22.5, 20.0), -1.2, Task::Gather(self.point((40.5, 20.5)), 10.0));
    }

    fn chase(&mut self) {
        self.map(40, 30, &[]);
        self.add((28.5, 15.5), Task::Hold);
        self.block(60, 8, (14.5, 15.0), -1.2, Task::Chase(1.0));
    }

    /// The gaps in the line are 1.2 cells wide.
    fn picket(&mut self) {
        self.map(44, 30, &[]);
        for n in 1..15 {
            self.add((24.5, f64::from(2 * n)), Task::Hold);
        }
        self.block(100, 10, (16.5, 15.0), -1.0, Task::Exit(self.rect(36, 1, 7, 28)));
    }

    fn mixed_radii(&mut self) {
        self.map(90, 50, &[]);
        self.block(48, 7, (35.0, 25.0), -3.2, Task::Reach(self.point((80.0, 25.0)), 8.0));
        self.block(48, 7, (55.0, 25.0), 3.2, Task::Reach(self.point((10.0, 25.0)), 8.0));
        let radii = [0.3, 0.4, 1.5, 0.6, 0.9].into_iter().cycle();
        self.walkers.iter_mut().zip(radii).for_each(|(walker, radius)| walker.radius = radius);
    }

    /// Two streets 10 wide, with a column on each.
    fn crossroads(&mut self) {
        self.map(70, 70, &[[0, 0, 30, 30], [40, 0, 30, 30], [0, 40, 30, 30], [40, 40, 30, 30]]);
        self.block(120, 8, (25.5, 35.0), -1.1, Task::Exit(self.rect(62, 30, 7, 10)));
        for n in 0..self.about(120) {
            let at = (31.15 + 1.1 * f64::from(n % 8), 25.5 - 1.1 * f64::from(n / 8));
            self.add(at, Task::Exit(self.rect(30, 62, 10, 7)));
        }
    }

    fn two_way_door(&mut self) {
        self.map(60, 30, &[[29, 0, 2, 12], [29, 18, 2, 12]]);
        self.block(80, 10, (22.5, 15.0), -1.1, Task::Exit(self.rect(52, 1, 7, 28)));
        self.block(80, 10, (37.5, 15.0), 1.1, Task::Exit(self.rect(1, 1, 7, 28)));
    }

    fn narrow_door(&mut self) {
        self.map(36, 25, &[[22, 0, 1, 12], [22, 13, 1, 12]]);
        self.block(100, 10, (17.5, 12.5), -1.0, Task::Exit(self.rect(30, 1, 5, 23)));
    }

    /// Holders of three sizes, in staggered rows.
    fn forest(&mut self) {
        self.map(60, 30, &[]);
        for n in 0..35 {
            let (row, file) = (f64::from(n / 7), f64::from(n % 7));
            let at = (22.0 + 4.0 * row, 2.5 + 3.8 * file + 1.9 * (row % 2.0));
            self.add(at, Task::Hold).radius = [0.4, 1.0, 0.7][n as usize % 3];
        }
        self.block(150, 15, (16.5, 15.0), -1.1, Task::Exit(self.rect(52, 1, 7, 28)));
    }

    /// Two-way traffic among pillars of 2 × 2.
    fn pillars(&mut self) {
        let pillar = |n: u32| [24 + 6 * (n / 4), 3 + 6 * (n % 4) + 3 * (n / 4 % 2), 2, 2];
        self.map(70, 28, &(0..16).map(pillar).collect::<Vec<_>>());
        self.block(120, 15, (20.5, 14.0), -1.3, Task::Exit(self.rect(62, 1, 7, 26)));
        self.block(120, 15, (49.5, 14.0), 1.3, Task::Exit(self.rect(1, 1, 7, 26)));
    }

    fn mixed_speeds(&mut self) {
        self.map(90, 16, &[]);
        self.block(150, 8, (33.5, 8.0), -1.5, Task::Exit(self.rect(66, 1, 7, 14)));
        let speeds = [2.5, 4.0, 6.0].into_iter().cycle();
        self.walkers.iter_mut().zip(speeds).for_each(|(walker, speed)| walker.speed = speed);
    }

    /// A group gathers in a street, and another must pass it.
    fn through_idlers(&mut self) {
        self.map(70, 12, &[]);
        self.block(60, 8, (43.5, 6.0), -1.1, Task::Gather(self.point((40.5, 6.5)), 25.0));
        self.block(40, 8, (12.5, 6.0), -1.1, Task::Exit(self.rect(62, 1, 7, 10)));
    }
}
