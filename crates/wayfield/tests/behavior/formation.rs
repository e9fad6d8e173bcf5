//! Formations keep their shape, narrow at a gap and close ranks.

use crate::common::random::{self, for_each_seed};
use crate::stage::{FRAME, Stage};
use wayfield::behavior::{Formation, Shape};
use wayfield::crowd::{Agent, AgentId, Order, Status};
use wayfield::{Point, Rect, Terrain};

const SPACING: f64 = 1.2;

struct Drill {
    stage: Stage,
    formation: Formation,
}

impl Drill {
    /// A huddle of `count` behind a leader at (30.5, 40.5).
    fn new(shape: Shape, count: usize) -> Self {
        let mut stage = Stage::open(130, 81);
        let leader = stage.crowd.add(Agent::at((30.5, 40.5))).unwrap();
        let cells = Rect::new((16, 36), 12, 9).cells().take(count);
        let members: Vec<_> =
            cells.map(|cell| stage.crowd.add(Agent::at(cell.center())).unwrap()).collect();
        let mut formation = Formation::new(leader, shape);
        formation.enlist_all(&stage.crowd, &members).unwrap();
        Self { stage, formation }
    }

    fn step(&mut self) {
        self.formation.update(&mut self.stage.crowd, &self.stage.grid).unwrap();
        self.stage.crowd.step(&self.stage.grid, FRAME).unwrap();
    }

    /// Until all stand still.
    fn march_to(&mut self, point: (f64, f64), mut watch: impl FnMut(&Self)) {
        self.stage.crowd.order(self.formation.leader(), Order::go_to(point)).unwrap();
        self.settle(&mut watch);
    }

    fn settle(&mut self, mut watch: impl FnMut(&Self)) {
        for _ in 0..4000 {
            self.step();
            watch(self);
            if self
                .stage
                .crowd
                .agents()
                .all(|agent| matches!(agent.status(), Status::Idle | Status::Arrived))
            {
                return;
            }
        }
        panic!("they never stand still: {:?}", self.offsets());
    }

    /// For each member, how far it is behind and beside a leader that faces east, in spacings.
    fn offsets(&self) -> Vec<[f64; 2]> {
        let leader = self.stage.at(self.formation.leader());
        let offset = |at: Point| [(leader.x - at.x) / SPACING, (at.y - leader.y) / SPACING];
        self.formation.members().iter().map(|&id| offset(self.stage.at(id))).collect()
    }

    /// The farthest that any place of ranks with these widths is from a member, in spacings.
    fn error(&self, ranks: &[usize]) -> f64 {
        let offsets = self.offsets();
        assert_eq!(offsets.len(), ranks.iter().sum());
        let places = ranks.iter().zip(1..).flat_map(|(&width, depth)| {
            (0..width).map(move |file| {
                Point::new(f64::from(depth), file as f64 - (width - 1) as f64 / 2.0)
            })
        });
        let nearest =
            |place: Point| offsets.iter().map(|&at| place.distance(at)).fold(f64::MAX, f64::min);
        places.map(nearest).fold(0.0, f64::max)
    }
}

#[test]
fn each_shape_is_kept_on_the_march_and_at_the_halt() {
    let shapes: [(Shape, &[usize]); 4] = [
        (Shape::Line, &[20]),
        (Shape::Column, &[2; 10]),
        (Shape::Wedge, &[2, 3, 4, 5, 6]),
        (Shape::Box, &[5; 4]),
    ];
    let mut drill = Drill::new(Shape::Box, 20);
    for ((shape, ranks), x) in shapes.into_iter().zip([55.0, 79.0, 103.0, 127.0]) {
        drill.formation.set_shape(shape);
        drill.march_to((x, 40.5), |drill| {
            let is_in_stride =
                (x - 4.0..x - 2.0).contains(&drill.stage.at(drill.formation.leader()).x);
            assert!(!is_in_stride || drill.error(ranks) < 0.4, "{shape:?}: {:?}", drill.offsets());
        });
        assert!(drill.error(ranks) < 0.3, "{shape:?}: {:?}", drill.offsets());
    }
}

#[test]
fn a_box_of_100_passes_a_gap_3_cells_wide_and_is_back_in_shape_after_it() {
    for thickness in [1, 25] {
        let mut drill = Drill::new(Shape::Box, 100);
        drill.stage.paint(Rect::new((55, 0), thickness, 81), Terrain::WALL);
        drill.stage.paint(Rect::new((55, 39), thickness, 3), Terrain::GROUND);
        let mut longest: f64 = 0.0;
        drill.march_to((120.5, 40.5), |drill| {
            let x = drill.stage.at(drill.formation.leader()).x;
            assert!(
                !(44.0..46.0).contains(&x) && x < 117.0 || drill.error(&[10; 10]) < 0.5,
                "at {x}"
            );
            longest =
                drill.offsets().iter().fold(longest, |longest, offset| offset[0].max(longest));
            let stuck = drill.stage.crowd.agents().filter(|agent| agent.status() == Status::Stuck);
            assert_eq!(stuck.count(), 0);
        });
        assert!(drill.error(&[10; 10]) < 0.3 && longest > 14.0, "{longest}");
    }
    // Sent there as a mere group, they end in no such shape.
    let mut mob = Drill::new(Shape::Box, 100);
    let all: Vec<_> = mob.stage.crowd.agents().map(|agent| agent.id()).collect();
    mob.stage.crowd.order_all(&all, Order::go_to((120.5, 40.5))).unwrap();
    mob.stage.run(1200);
    assert!(mob.error(&[10; 10]) > 3.0);
}

#[test]
fn a_formation_follows_round_corners_and_turns_about() {
    let mut drill = Drill::new(Shape::Box, 36);
    drill.stage.paint(Rect::new((45, 10), 2, 71), Terrain::WALL);
    drill.stage.paint(Rect::new((55, 0), 2, 70), Terrain::WALL);
    for point in [(100.5, 75.5), (70.5, 40.5), (100.5, 40.5), (125.5, 40.5)] {
        drill.march_to(point, |_| ());
    }
    assert!(drill.error(&[6; 6]) < 0.3, "{:.1?}", drill.offsets());
}

#[test]
fn ranks_close_after_losses_with_short_steps_that_do_not_cross() {
    for_each_seed(8, |rng| {
        let mut drill = Drill::new(Shape::Box, 100);
        drill.march_to((60.5, 40.5), |_| ());
        let mut members = drill.formation.members().to_vec();
        rng.shuffle(&mut members);
        let (dead, ranks): (usize, &[usize]) = random::pick(rng, &[(10, &[10; 9]), (19, &[9; 9])]);
        members.drain(..dead).for_each(|id| drill.stage.crowd.remove(id).unwrap());
        let before: Vec<_> = members.iter().map(|&id| drill.stage.at(id)).collect();
        drill.settle(|_| ());
        assert!(drill.error(ranks) < 0.3);

        let walks: Vec<_> =
            before.into_iter().zip(members.iter().map(|&id| drill.stage.at(id))).collect();
        let side = |(a, b): (Point, Point), c: Point| {
            ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / a.distance(b)
        };
        let splits = |line, (c, d): (Point, Point)| {
            side(line, c).min(side(line, d)) < -0.2 && side(line, c).max(side(line, d)) > 0.2
        };
        for (n, &walk) in walks.iter().enumerate() {
            assert!(walk.0.distance(walk.1) < 3.0 * SPACING, "{walk:?}");
            assert!(
                walks[..n].iter().all(|&other| !splits(walk, other) || !splits(other, walk)),
                "{walk:?}"
            );
        }
    });
}

#[test]
fn the_leader_keeps_a_pace_that_the_members_can_and_gets_its_speed_back() {
    let mut drill = Drill::new(Shape::Column, 10);
    let leader = drill.formation.leader();
    let speed = |drill: &Drill, id: AgentId| drill.stage.crowd.agent(id).unwrap().speed();
    drill.stage.crowd.set_speed(leader, 9.0).unwrap();
    drill.march_to((60.5, 40.5), |drill| assert!(speed(drill, leader) < 4.0));

    let heir = drill.formation.members()[0];
    drill.formation.set_leader(&mut drill.stage.crowd, heir).unwrap();
    assert_eq!((speed(&drill, leader), drill.formation.members().len()), (9.0, 9));
    drill.stage.crowd.remove(leader).unwrap();
    drill.march_to((90.5, 20.5), |_| ());
    let near = |&id: &AgentId| {
        drill.formation.place(&drill.stage.crowd, id).unwrap().distance(drill.stage.at(id)) < 0.3
    };
    assert!(drill.formation.members().iter().all(near));

    drill.stage.crowd.order(heir, Order::go_to((20.5, 20.5))).unwrap();
    (0..60).for_each(|_| drill.step());
    drill.stage.crowd.remove(heir).unwrap();
    drill.step();
    assert!(drill.stage.crowd.agents().all(|agent| agent.status() == Status::Idle));
}

#[test]
fn members_that_are_cut_off_from_the_trail_find_their_way_back() {
    let mut drill = Drill::new(Shape::Box, 16);
    drill.stage.paint(Rect::new((70, 20), 1, 61), Terrain::WALL);
    drill.step();
    drill.stage.crowd.teleport(drill.formation.leader(), (85.5, 40.5)).unwrap();
    drill.march_to((120.5, 40.5), |_| ());
    assert!(drill.error(&[4; 4]) < 0.3 && drill.stage.crowd.shared_fields() == 0);
}

#[test]
fn members_too_wide_for_their_leaders_door_go_round_by_the_gate() {
    let mut drill = Drill::new(Shape::Box, 4);
    for (y, height) in [(0, 40), (41, 15), (60, 21)] {
        drill.stage.paint(Rect::new((45, y), 1, height), Terrain::WALL);
    }
    for y in [30.0, 33.0, 48.0] {
        let ogre = drill.stage.crowd.add(Agent::at((24.0, y)).radius(0.9)).unwrap();
        drill.formation.enlist(&drill.stage.crowd, ogre).unwrap();
    }
    drill.march_to((75.5, 40.5), |_| ());
    assert!(drill.stage.crowd.agents().all(|agent| agent.position().x > 60.0));
}

#[test]
fn members_do_not_step_backward_on_the_march_even_at_a_gap() {
    let mut drill = Drill::new(Shape::Box, 100);
    drill.stage.paint(Rect::new((70, 0), 3, 81), Terrain::WALL);
    drill.stage.paint(Rect::new((70, 39), 3, 3), Terrain::GROUND);
    drill.march_to((45.5, 40.5), |_| ());
    let mut backward = [0.0; 101];
    drill.march_to((120.5, 40.5), |drill| {
        for agent in drill.stage.crowd.agents() {
            backward[agent.id().index()] += (-agent.velocity()[0] * FRAME).max(0.0);
        }
    });
    // What is left is jostling in the gap.
    let (mean, most) =
        (backward.iter().sum::<f64>() / 100.0, backward.into_iter().fold(0.0, f64::max));
    assert!(mean < 0.1 && most < 0.8, "{mean} {most}");
}
