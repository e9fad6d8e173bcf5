//! What is measured of the walkers' tracks, and the general targets.

use super::{ACCELERATION, Scene, Task, Tracks};
use Measure::*;
use rustc_hash::FxHashMap;
use std::fmt;
use wayfield::Point;

/// The share of its top speed above which an agent is walking.
const WALKING: f64 = 0.1;

pub type Values<'a> = &'a [(Measure, f64)];

/// The overlap of two agents is 1 - distance / summed radii. Those who hold are not sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Seconds until the last has left (120 at most) or has stopped walking for good (30 at most).
    Time,
    /// Agents that never left, or that ended away from where they should stay.
    Left,
    /// The deepest overlap, in percent.
    Worst,
    /// The 99th percentile, over agent-steps, of the agent's deepest overlap (0 if it has none).
    P99,
    /// Contacts that went deeper than 50% and ended with the two on swapped sides.
    Through,
    /// The deepest that a disc entered a wall, in percent of its radius.
    Wall,
    /// Degrees between each walking step and the agent's last, per second of walking.
    Turn,
    /// Such turns of over 90 degrees, per agent-second.
    Reverse,
    /// The highest speed of displacement, over the agent's limit.
    Speed,
    /// Percent of agent-steps whose acceleration is more than 1% over the limit.
    Jolts,
    /// Mean speed in the last 5 seconds, in cells a second.
    Rest,
    /// Agents a second for each cell of the gate, over the middle 80% of crossings.
    Flow,
    /// Cells of the gate that the middle 90% of crossings span.
    Width,
    /// Percent of crossings that go the same way as the last within half a cell. Chance is 50.
    Lanes,
    /// Chasers that end in range, give or take 0.1 cells.
    InRange,
}

/// Each measure, its decimals, and its target unless a scenario has its own. From `Flow` on, more
/// is better.
const MEASURES: [(Measure, usize, Option<f64>); 15] = [
    (Time, 1, None),
    (Left, 0, Some(0.0)),
    (Worst, 1, Some(35.0)),
    (P99, 1, Some(15.0)),
    (Through, 0, Some(0.0)),
    (Wall, 0, Some(10.0)),
    (Turn, 1, Some(80.0)),
    (Reverse, 3, Some(0.02)),
    (Speed, 2, Some(1.01)),
    (Jolts, 2, Some(1.0)),
    (Rest, 3, None),
    (Flow, 2, None),
    (Width, 1, None),
    (Lanes, 0, None),
    (InRange, 0, None),
];

/// One measure that has a target.
pub struct Score {
    pub measure: Measure,
    pub value: f64,
    pub target: f64,
    decimals: usize,
}

impl Score {
    pub fn is_met(&self) -> bool {
        let is_floor = self.measure as u8 >= Flow as u8;
        if is_floor { self.value >= self.target } else { self.value <= self.target }
    }
}

/// How a scene was played. It is shown as a row with `!` after each miss.
pub struct Verdict(pub Vec<Score>);

impl Verdict {
    pub fn of(scene: &Scene, tracks: &Tracks, step_time: f64, targets: Values) -> Self {
        let mut values = measure_walks(scene, tracks, step_time);
        values.extend(measure_contacts(scene, tracks));
        values.extend(scene.gate.iter().flat_map(|&gate| measure_gate(gate, tracks, step_time)));
        let scores = MEASURES.into_iter().filter_map(|(measure, decimals, general)| {
            let find = |list: Values| list.iter().find(|m| m.0 == measure).map(|m| m.1);
            let (value, target) = (find(&values).unwrap_or(f64::NAN), find(targets).or(general)?);
            Some(Score { measure, value, target, decimals })
        });
        Self(scores.collect())
    }

    pub fn is_met(&self) -> bool {
        self.0.iter().all(Score::is_met)
    }

    /// Whether all got where they should, within their speed and clear of the walls.
    #[allow(dead_code, reason = "only the tests ask")]
    pub fn is_sound(&self) -> bool {
        self.0
            .iter()
            .filter(|score| matches!(score.measure, Left | Speed | Wall))
            .all(Score::is_met)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|score| {
            let Score { measure, value, target, decimals } = *score;
            write!(f, " {measure:?} {value:.decimals$}")?;
            if score.is_met() { Ok(()) } else { write!(f, "!({target})") }
        })
    }
}

fn between(from: Point, to: Point) -> [f64; 2] {
    [to.x - from.x, to.y - from.y]
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// NaN, which misses any target, if there are no values.
fn percentile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    *values.select_nth_unstable_by((last as f64 * share).round() as usize, f64::total_cmp).1
}

fn measure_walks(scene: &Scene, tracks: &Tracks, step_time: f64) -> Vec<(Measure, f64)> {
    let [mut time, mut left, mut wall, mut fastest, mut rest, mut in_range] = [0.0_f64; 6];
    let [mut agents, mut steps, mut walked, mut turned, mut reversals, mut jolts] = [0.0; 6];
    for (walker, track) in scene.walkers.iter().zip(tracks) {
        let (end, first) = (track[track.len() - 1], scene.walkers[0]);
        left += f64::from(!walker.is_done(end, scene));
        match walker.task {
            Task::Hold => continue,
            Task::Chase(range) => {
                let gap = end.distance(first.start) - first.radius - walker.radius;
                in_range += f64::from(gap <= range + 0.1);
            }
            _ => {}
        }
        let (mut before, mut heading) = ([0.0_f64; 2], None);
        for (step, &at) in track.iter().enumerate().skip(1) {
            // In units of the agent's top speed.
            let velocity = between(track[step - 1], at).map(|way| way / step_time / walker.speed);
            let speed = dot(velocity, velocity).sqrt();
            let change = Point::from(velocity).distance(before);
            (before, fastest, steps) = (velocity, fastest.max(speed), steps + 1.0);
            jolts += f64::from(change > 1.01 * ACCELERATION * step_time);
            if speed > WALKING || walker.leaves() {
                time = time.max(step as f64 * step_time);
            }
            if speed > WALKING {
                let last = heading.replace(velocity).unwrap_or(velocity);
                turned += cross(last, velocity).atan2(dot(last, velocity)).abs().to_degrees();
                reversals += f64::from(dot(last, velocity) < 0.0);
                walked += step_time;
            }
            if (track.len() - step) as f64 * step_time <= 5.0 {
                rest += speed * walker.speed * step_time / 5.0;
            }
            for rect in &scene.walls {
                let [x, y] = between(rect.center(), at).map(f64::abs);
                let (x, y) =
                    (x - f64::from(rect.width()) / 2.0, y - f64::from(rect.height()) / 2.0);
                wall = wall.max(
                    1.0 - Point::new(x.max(0.0), y.max(0.0)).distance((0.0, 0.0)) / walker.radius,
                );
            }
        }
        agents += 1.0;
    }
    vec![
        (Time, time),
        (Left, left),
        (Wall, 100.0 * wall),
        (Turn, turned / walked),
        (Reverse, reversals / (steps * step_time)),
        (Speed, fastest),
        (Jolts, 100.0 * jolts / steps),
        (Rest, rest / agents),
        (InRange, in_range),
    ]
}

fn measure_contacts(scene: &Scene, tracks: &Tracks) -> [(Measure, f64); 3] {
    let widest = scene.walkers.iter().map(|walker| 2.0 * walker.radius).fold(0.0, f64::max);
    // For each pair in contact: the offset at which they met, and their deepest overlap since.
    let mut contacts: FxHashMap<(usize, usize), ([f64; 2], f64)> = FxHashMap::default();
    let (mut samples, mut through) = (Vec::new(), 0.0);
    let mut present: Vec<_> = tracks.iter().map(|track| track[0]).zip(0..).collect();
    for step in 1..tracks.iter().map(Vec::len).max().unwrap_or(0) {
        present.retain_mut(|(at, a)| tracks[*a].get(step).inspect(|&&now| *at = now).is_some());
        present.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let (mut ended, mut depths) = (std::mem::take(&mut contacts), vec![0.0_f64; tracks.len()]);
        for (n, &(at, a)) in present.iter().enumerate() {
            let near = present[n + 1..].iter().take_while(|other| other.0.x - at.x < widest);
            for &(_, b) in near.filter(|other| (other.0.y - at.y).abs() < widest) {
                let (a, b) = (a.min(b), a.max(b));
                let offset = between(tracks[a][step], tracks[b][step]);
                let radii = scene.walkers[a].radius + scene.walkers[b].radius;
                let depth = 1.0 - dot(offset, offset).sqrt() / radii;
                if depth > 0.0 {
                    let (met, deepest) = ended.remove(&(a, b)).unwrap_or((offset, 0.0));
                    contacts.insert((a, b), (met, deepest.max(depth)));
                    (depths[a], depths[b]) = (depths[a].max(depth), depths[b].max(depth));
                }
            }
        }
        for ((a, b), (met, deepest)) in ended {
            let parted = between(tracks[a][step - 1], tracks[b][step - 1]);
            through += f64::from(deepest > 0.5 && dot(met, parted) < 0.0);
        }
        let walkers = present.iter().filter(|&&(_, a)| scene.walkers[a].task != Task::Hold);
        samples.extend(walkers.map(|&(_, a)| 100.0 * depths[a]));
    }
    [
        (Worst, percentile(&mut samples, 1.0)),
        (P99, percentile(&mut samples, 0.99)),
        (Through, through),
    ]
}

/// Each agent counts once, when it first crosses.
fn measure_gate([from, to]: [Point; 2], tracks: &Tracks, step_time: f64) -> [(Measure, f64); 3] {
    let (line, length) = (between(from, to), from.distance(to));
    let side = |at| cross(line, between(from, at)) > 0.0;
    let first_crossing = |track: &Vec<Point>| {
        (1..track.len()).find_map(|step| {
            let (at, place) = (track[step], dot(line, between(from, track[step])) / length);
            let crosses = side(at) != side(track[step - 1]) && (0.0..length).contains(&place);
            crosses.then_some((step, place, side(at)))
        })
    };
    let mut crossings: Vec<_> = tracks.iter().filter_map(first_crossing).collect();
    crossings.sort_by_key(|crossing| crossing.0);
    let (mut times, mut places, mut followed) = (Vec::new(), Vec::new(), Vec::new());
    for (n, &(step, place, way)) in crossings.iter().enumerate() {
        let last = crossings[..n].iter().rfind(|other| (other.1 - place).abs() < 0.5);
        followed.extend(last.map(|other| f64::from(other.2 == way)));
        times.push(step as f64 * step_time);
        places.push(place);
    }
    let span = |values: &mut [f64], tail| percentile(values, 1.0 - tail) - percentile(values, tail);
    [
        (Flow, 0.8 * crossings.len() as f64 / span(&mut times, 0.1) / length),
        (Width, span(&mut places, 0.05)),
        (Lanes, 100.0 * followed.iter().sum::<f64>() / followed.len() as f64),
    ]
}
