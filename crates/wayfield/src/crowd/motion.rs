//! One agent's step: what it wishes, what its neighbours leave of that, and what the walls leave.
//!
//! It reads the others only as they were before the step, so agents can move in any order.

use super::Status;
use super::index::{Bins, Nearby};
use super::member::{FULL_FACING, FULL_PACE, Member, NO_BUMP, TICKS_IN_CELL, Task, flag};
use super::neighbors::{Intent, Outcome, meet, noticed};
use super::steering::{Steering, Wish, arrive};
use super::vector::{Place, Vector, least, most};
use super::walls::{Edited, Ground};

use crate::cost::Profile;
use crate::grid::Grid;

pub(super) const BATCH: usize = 64;
/// No step takes an agent further, in cells.
const LONGEST_STRIDE: f32 = 256.0;
/// The share of its stride below which an agent makes no headway.
const HEADWAY: f32 = 0.25;
/// After stalling for this many cells an agent is stuck.
const PATIENCE: f32 = 16.0;

/// The share of a swerve that lasts into the next step.
const SWERVE: f32 = 0.93;

pub(super) struct Motion<'a> {
    pub grid: &'a Grid,
    pub profiles: &'a [Profile],
    pub bins: &'a Bins,
    pub edited: Edited,
    pub steering: Steering<'a>,
    pub slows: bool,
    pub time: f32,
    /// False if the game moves the agents itself.
    pub moves: bool,
}

/// What a member means to do, before it has looked at its neighbours.
#[derive(Clone, Copy)]
struct Plan {
    wish: Wish,
    intent: Intent,
    /// Of its stride, and of a stride at full speed.
    length: f32,
    full_length: f32,
}

/// Room to work on a batch of members.
pub(super) struct Scratch {
    plans: [Option<Plan>; BATCH],
    outcomes: [Outcome; BATCH],
    nearby: Nearby,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { plans: [None; BATCH], outcomes: [Outcome::default(); BATCH], nearby: [0; _] }
    }
}

impl Motion<'_> {
    /// Moves up to [`BATCH`] members, whose bodies are at `places`. One stage is done for all before
    /// the next, so that the processor overlaps the members' long chains of roots and divisions.
    pub fn advance(&self, members: &mut [Member], places: &[u32], scratch: &mut Scratch) {
        let Scratch { plans, outcomes, nearby } = scratch;
        for (member, plan) in members.iter_mut().zip(&mut *plans) {
            *plan = self.plan(member);
        }
        for ((&body, plan), outcome) in places.iter().zip(&*plans).zip(&mut *outcomes) {
            if let Some(plan) = plan {
                let count = self.bins.near(body, self.steering.tick, nearby);
                let near = noticed(self.bins, body, nearby, count);
                *outcome = meet(&self.bins.bodies, body, near, &plan.intent);
            }
        }
        for ((member, plan), outcome) in members.iter_mut().zip(&*plans).zip(&*outcomes) {
            if let Some(plan) = plan {
                self.carry_out(member, plan, outcome);
            }
        }
    }

    #[inline(always)]
    fn ground(&self, member: &Member) -> Ground<'_> {
        let profile = &self.profiles[usize::from(member.profile)];
        Ground { grid: self.grid, profile, slows: self.slows }
    }

    /// `None` if the member's step does not depend on its neighbours, and is done.
    #[inline(always)]
    fn plan(&self, member: &mut Member) -> Option<Plan> {
        let ground = self.ground(member);
        let start = member.spot;
        member.bump = NO_BUMP;
        if !member.has(flag::KNOWS_WALLS) || self.edited.is_near(start.cell) {
            ground.survey(member);
            if !member.has(flag::KNOWS_WALLS) {
                self.leave_wall(member, ground);
                return None;
            }
            if matches!(member.status, Status::InWall | Status::Unloaded) {
                member.status = member.usual_status();
                member.restart();
            }
        }
        if matches!(member.task, Task::Hold) {
            (member.drive, member.velocity) = (Vector::ZERO, Vector::ZERO);
            return None;
        }

        let speed = member.speed * f32::from(member.pace) * (1.0 / FULL_PACE);
        let wish = self.steering.wish(member, ground, speed * self.time);
        if let Wish::Jump(end) = wish {
            (member.aim, member.spot) = (start.cell, Place::middle(end));
            member.flags = flag::TOOK_LINK;
            (member.fuel, member.velocity) = (0, Vector::ZERO);
            return None;
        }
        let swerve = swerve(member, wish, speed);
        let (mut intent, length) = self.accelerate(member, wish, speed);
        // The factor is near enough to the cosine that keeps the stride's length.
        intent.stride =
            (intent.stride + intent.stride.turned() * swerve) * (1.0 - 0.3 * swerve * swerve);
        Some(Plan { wish, intent, length, full_length: speed * self.time })
    }

    #[inline(always)]
    fn carry_out(&self, member: &mut Member, plan: &Plan, outcome: &Outcome) {
        let start = member.spot;
        self.ground(member).slide(member, outcome.stride + outcome.shove);
        let moved = start.to(member.spot);
        member.velocity = moved * (1.0 / self.time);
        burn_fuel(member, plan.full_length);
        if member.is_under_way() {
            take_stock(member, plan, outcome, moved);
        }
        if !self.moves {
            if member.spot.cell != start.cell {
                member.flags &= !flag::KNOWS_WALLS;
            }
            member.spot = start;
        }
    }

    /// Turns the member's drive toward its wish. Also gives the length of its stride.
    #[inline(always)]
    fn accelerate(&self, member: &mut Member, wish: Wish, speed: f32) -> (Intent, f32) {
        let (wanted, farthest) = match wish {
            Wish::Pass(way) | Wish::Stop(way) => {
                let distance = way.length();
                let speed = match wish {
                    // It slows at half the rate that it could, which leaves enough to steer with.
                    Wish::Stop(_) => least(speed, (member.acceleration * distance).sqrt()),
                    _ => speed,
                };
                (way * (speed / (distance + 1e-12)), least(distance, LONGEST_STRIDE))
            }
            Wish::Velocity(velocity) => (velocity, LONGEST_STRIDE),
            Wish::Stay | Wish::Jump(_) => (Vector::ZERO, LONGEST_STRIDE),
        };
        let change = (wanted - member.drive).limited(member.acceleration * self.time);
        member.drive = (member.drive + change).limited(farthest / self.time);
        let pace = member.drive.length();
        let mut heading = Vector::ZERO;
        if pace > 1e-9 {
            heading = member.drive * (1.0 / pace);
            member.facing = [heading.x, heading.y].map(|part| (part * FULL_FACING) as i32 as i16);
        }
        let party = match member.task {
            Task::Route { route, .. } => self.steering.guides.route(route).map_or(0, |r| r.party),
            _ if member.pushes_in() => 0,
            task => task.party(),
        };
        // Those who cannot get past each other squeeze by, so that no corridor locks for good.
        let girth = most(0.9 - f32::from(member.stall) * (0.25 / TICKS_IN_CELL), 0.0);
        // One that is caught between two who stand picks a side and keeps to it.
        let bias = match member.stall > TICKS_IN_CELL as u16 / 2 {
            true => [2.0, -2.0][member.slot as usize % 2],
            false => 0.05,
        };
        (Intent { stride: member.drive * self.time, heading, party, girth, bias }, pace * self.time)
    }

    /// Walks straight toward the way out, heedless of others, and keeps its facing.
    #[cold]
    fn leave_wall(&self, member: &mut Member, ground: Ground) {
        (member.drive, member.velocity) = (Vector::ZERO, Vector::ZERO);
        if ground.is_unloaded(member) {
            member.status = Status::Unloaded;
            return;
        }
        if matches!(member.task, Task::Hold) {
            member.status = Status::InWall;
            return;
        }
        let is_new = std::mem::replace(&mut member.status, Status::InWall) != Status::InWall;
        let had_exit = is_new || member.aim != member.spot.cell;
        if is_new || member.fuel == 0 || (had_exit && !ground.fits(member, member.aim)) {
            member.aim = ground.way_out(member).unwrap_or(member.spot.cell);
            member.fuel = (PATIENCE * TICKS_IN_CELL) as u16;
            if member.aim == member.spot.cell && had_exit {
                member.flags |= flag::GOT_STUCK;
            }
        }
        let stride = member.speed * self.time;
        if member.aim == member.spot.cell {
            return burn_fuel(member, stride);
        }
        let way = member.spot.to(Place::middle(member.aim)).limited(stride);
        member.velocity = way * (1.0 / self.time);
        if self.moves {
            let to = member.spot.within + way;
            let near = Place::of((f64::from(to.x), f64::from(to.y)).into());
            member.spot = Place { cell: member.spot.cell.offset(near.cell.x, near.cell.y), ..near };
        }
    }
}

/// The tangent of the angle by which a member goes on the way that others last turned it. So a
/// stream flows round a throng and widens, where it would else crowd onto the one shortest line.
#[inline(always)]
fn swerve(member: &Member, wish: Wish, speed: f32) -> f32 {
    match wish {
        Wish::Stop(way) if way.dot(way) < 9.0 => 0.0,
        Wish::Pass(_) | Wish::Stop(_) if member.walls == 0 => {
            let sideways = member.velocity.dot(member.facing().turned()) / (speed + 1e-9);
            let fading =
                most(1.0 - f32::from(member.stall) * (1.0 / (PATIENCE * TICKS_IN_CELL)), 0.0);
            least(most(SWERVE * fading * sideways, -1.0), 1.0)
        }
        _ => 0.0,
    }
}

/// In the units of `fuel` and `stall`, rounded up.
#[inline(always)]
fn ticks(cells: f32) -> u16 {
    (least(cells, 63.0) * TICKS_IN_CELL + 0.999) as i32 as u16
}

#[inline(always)]
fn burn_fuel(member: &mut Member, stride: f32) {
    // One that walks into a wall may have been pushed off its line.
    let rate = if member.bump == NO_BUMP { 1.0 } else { 8.0 };
    member.fuel = member.fuel.saturating_sub(ticks(rate * stride));
}

/// Decides whether a member that is under way has arrived or is stuck.
#[inline(always)]
fn take_stock(member: &mut Member, plan: &Plan, outcome: &Outcome, moved: Vector) {
    let Plan { wish, length: stride, .. } = *plan;
    let is_held_up = moved.dot(plan.intent.heading) < HEADWAY * stride;
    member.stall = match is_held_up {
        true => member.stall.saturating_add(ticks(stride)).min(ticks(PATIENCE)),
        false => member.stall.saturating_sub(ticks(stride).saturating_mul(2)),
    };
    let has_arrived = match wish {
        _ if matches!(member.task, Task::Chase { .. }) => false,
        Wish::Stop(way) if member.has(flag::ON_GOAL) => {
            let left = (way - moved).length();
            let is_close = left < member.radius + 0.75;
            left < 1e-3
                || (is_close && (is_held_up || outcome.touches_party))
                || (is_close && outcome.touches && matches!(member.task, Task::Follow { .. }))
                || (outcome.touches_party && is_held_up)
        }
        _ => outcome.touches_party && is_held_up,
    };
    if has_arrived {
        member.drive = Vector::ZERO;
        arrive(member);
    } else if member.stall == 0 {
        member.status = Status::Moving;
    } else if member.stall == ticks(PATIENCE) && member.status == Status::Moving {
        member.status = Status::Stuck;
        member.flags |= flag::GOT_STUCK;
    }
}
