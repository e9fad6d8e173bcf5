//! Searches find what a look at every agent finds.

use crate::common::random::{self, for_each_seed};
use crate::stage::FRAME;
use fastrand::Rng;
use wayfield::crowd::{Agent, AgentId, Crowd, Options, Order, Placement, Search};
use wayfield::{Grid, Point, Profile, Tags};

fn anywhere(rng: &mut Rng) -> Point {
    let far = random::pick(rng, &[0.0, 0.0, 0.0, 4096.0, -3e6]);
    Point::new(far + f64::from(rng.i16(-200..200)) / 4.0, f64::from(rng.i16(-100..100)) / 4.0)
}

fn with_its_answer(rng: &mut Rng, crowd: &Crowd) -> (Search, Vec<AgentId>) {
    let (center, corner, tags) = (anywhere(rng), anywhere(rng), random::tags(rng));
    let (range, count) =
        (random::pick(rng, &[0.0, 1.0, 5.0, 40.0, f64::INFINITY]), rng.u8(..6).into());
    let (kind, is_tagged, except) = (rng.u8(..3), rng.bool(), AgentId::from_bits(rng.u64(..50)));
    let between = |at: f64, a: f64, b: f64| a.min(b) <= at && at <= a.max(b);
    let holds = |at: Point| match kind {
        0 => between(at.x, center.x, corner.x) && between(at.y, center.y, corner.y),
        _ => at.distance(center) <= range,
    };
    let mut all: Vec<_> =
        crowd.agents().filter(|a| holds(a.position()) && a.id() != except).collect();
    all.retain(|agent| !is_tagged || agent.tags().intersects(tags));
    if kind == 2 {
        all.sort_by(|a, b| a.position().distance(center).total_cmp(&b.position().distance(center)));
        all.truncate(count);
    }
    let search = [
        Search::rectangle(center, corner),
        Search::within(center, range),
        Search::nearest(center, range, count),
    ];
    let search = search[usize::from(kind)].except(except);
    (
        if is_tagged { search.tagged(tags) } else { search },
        all.iter().map(|agent| agent.id()).collect(),
    )
}

#[test]
fn searches_agree_with_a_scan_whatever_was_done_since_the_last_step() {
    for_each_seed(20, |rng| {
        let placement =
            Placement::default().cell_size(random::pick(rng, &[1.0, 0.3])).origin([7.1, -2.0, 0.0]);
        let mut crowd =
            Crowd::with_options(Profile::default(), Options::default().placement(placement))
                .unwrap();
        let (grid, mut ids, mut found) = (Grid::unbounded(), Vec::new(), Vec::new());
        for _ in 0..1200 {
            let some = random::pick_from(rng, ids.iter().copied());
            match (rng.u8(..100), some) {
                (0, _) => crowd.step(&grid, FRAME).unwrap(),
                (1..15, Some(id)) => crowd.teleport(id, anywhere(rng)).unwrap(),
                (15..20, Some(id)) => crowd.set_tags(id, random::tags(rng)).unwrap(),
                (20..25, Some(id)) => crowd.order(id, Order::velocity([9.0, 2.0])).unwrap(),
                (25..30, Some(id)) => crowd.set_positions(&[(id, anywhere(rng))]).unwrap(),
                (30..45, Some(id)) => {
                    crowd.remove(id).unwrap();
                    ids.retain(|&known| known != id);
                }
                _ => {
                    let agent =
                        Agent::at(anywhere(rng)).radius(random::pick(rng, &[0.1, 0.4, 2.0]));
                    ids.push(crowd.add(agent.tags(random::tags(rng))).unwrap());
                }
            }
            let (search, answer) = with_its_answer(rng, &crowd);
            crowd.find(search, &mut found).unwrap();
            assert_eq!(found, answer, "{search:?}");
            assert_eq!(crowd.find_first(search), Ok(answer.first().copied()), "{search:?}");
        }
        let (searches, answers): (Vec<_>, Vec<_>) =
            (0..300).map(|_| with_its_answer(rng, &crowd)).unzip();
        let mut found = vec![Vec::new(); 300];
        crowd.find_each(&searches, &mut found).unwrap();
        assert!(found == answers && answers.iter().any(|answer| answer.len() > 10));
    });
}

#[test]
fn many_searches_for_far_foes_agree_with_a_scan_as_those_change() {
    for_each_seed(6, |rng| {
        let (mut crowd, foe, mut found) = (Crowd::default(), Tags::bit(3), Vec::new());
        let mut around =
            |x: f64| Point::new(x + f64::from(rng.u8(..60)) / 2.0, f64::from(rng.u8(..60)) / 2.0);
        for _ in 0..100 {
            crowd.add(Agent::at(around(0.0))).unwrap();
            crowd
                .add_with_order(Agent::at(around(300.0)).tags(foe), Order::velocity([-90.0, 0.0]))
                .unwrap();
        }
        for round in 0..400 {
            let (center, count) = (around(0.0), 1 + round % 20);
            let mut foes: Vec<_> =
                crowd.tagged(foe).map(|it| (it.position().distance(center), it.id())).collect();
            foes.sort_by(|a, b| a.0.total_cmp(&b.0));
            let search = Search::nearest(center, f64::INFINITY, count).tagged(foe);
            crowd.find(search, &mut found).unwrap();
            assert!(found.iter().eq(foes[..count].iter().map(|foe| &foe.1)), "round {round}");
            assert_eq!(crowd.find_first(search), Ok(Some(foes[0].1)));
            match round % 200 {
                30 | 31 => crowd.remove(foes[0].1).unwrap(),
                60 => crowd.teleport(foes[50].1, around(200.0)).unwrap(),
                90 => crowd.set_tags(foes[0].1, Tags::NONE).unwrap(),
                120 => _ = crowd.add(Agent::at(around(100.0)).tags(foe)).unwrap(),
                150 => crowd.set_positions(&[(foes[50].1, around(60.0))]).unwrap(),
                180 => crowd.step(&Grid::unbounded(), 1.0).unwrap(),
                _ => {}
            }
        }
    });
}
