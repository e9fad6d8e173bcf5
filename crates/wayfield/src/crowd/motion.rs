//! One agent's step: what it wishes, what its neighbours leave of that, and what the walls leave.
//!
//! It reads the others only as they were before the step, so agents can move in any order.

use super::Status;
use super::avoidance::{DesiredVelocities, Input, intend};
use super::contacts::walls::{Edited, Ground};
use super::contacts::{Contacts, meet};
use super::heading::{Heading, Steering};
use super::lanes::LANES;
use super::member::{Blocked, FULL_PACE, Member, PATIENCE, TICKS_IN_CELL, ticks};
use super::neighbors::index::Bins;
use super::neighbors::nearby::{MOST_ROUNDS, Round};
use super::orders::{Task, flag};
use super::status::{Progress, update_status};
use super::vector::{Place, Vector};
use crate::cost::Profile;
use crate::grid::Grid;

use bytemuck::cast;
use wide::f32x4;

pub(crate) const BATCH: usize = 64;
const FOURS: usize = BATCH / LANES;
/// The share of its stride below which an agent makes no headway.
const HEADWAY: f32 = 0.25;

pub(crate) struct Motion<'a> {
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

/// What is left of a member's step when its neighbours have had their say.
#[derive(Clone, Copy, Default)]
struct Outcome {
    way: Vector,
    drive: Vector,
    heading: Vector,
    /// Of the stride that it meant to take.
    length: f32,
    facing: u32,
}

/// Room to work on a batch of members. Each list has only those that have a plan.
pub(crate) struct Scratch {
    planners: [u8; BATCH],
    inputs: [Input; BATCH],
    desired: [DesiredVelocities; FOURS],
    contacts: [Contacts; FOURS],
    outcomes: [[Outcome; LANES]; FOURS],
    rounds: [Round; 2 * MOST_ROUNDS],
    /// The four that each round is for.
    hosts: [u8; 2 * MOST_ROUNDS],
}

impl Default for Scratch {
    fn default() -> Self {
        let (desired, contacts, outcomes) = Default::default();
        let (planners, inputs, rounds) = ([0; _], [Input::default(); _], [[0; LANES]; _]);
        Self { planners, inputs, desired, contacts, outcomes, rounds, hosts: [0; _] }
    }
}

impl Motion<'_> {
    /// Moves up to [`BATCH`] members, whose bodies are at `places`. One stage is done for all before
    /// the next, so that the processor overlaps the members' long chains of roots and divisions.
    pub fn advance(&self, members: &mut [Member], places: &[u32], scratch: &mut Scratch) {
        let count = self.plan_all(members, places, scratch);
        self.negotiate(count.div_ceil(LANES), scratch);
        let Scratch { planners, inputs, contacts, outcomes, .. } = scratch;
        for (at, &planner) in planners[..count].iter().enumerate() {
            let touch = (&contacts[at / LANES], at % LANES);
            let outcome = &outcomes.as_flattened()[at];
            self.carry_out(&mut members[usize::from(planner)], &inputs[at], outcome, touch);
        }
    }

    /// Gives the number of plans. The last is repeated to fill its four.
    #[inline(never)]
    fn plan_all(&self, members: &mut [Member], places: &[u32], scratch: &mut Scratch) -> usize {
        let mut count = 0;
        for (at, (member, &body)) in members.iter_mut().zip(places).enumerate() {
            if let Some(input) = self.plan(member, body) {
                (scratch.planners[count % BATCH], scratch.inputs[count % BATCH]) =
                    (at as u8, input);
                count += 1;
            }
        }
        (count..count.next_multiple_of(LANES))
            .for_each(|at| scratch.inputs[at] = scratch.inputs[at - 1]);
        count
    }

    /// From inputs to outcomes.
    #[inline(never)]
    fn negotiate(&self, fours: usize, scratch: &mut Scratch) {
        let Scratch { inputs, desired, contacts, outcomes, rounds, hosts, .. } = scratch;
        let desired = &mut desired[..fours];
        for (desired, inputs) in desired.iter_mut().zip(inputs.as_chunks().0) {
            *desired = intend(inputs, self.time);
        }
        // Rounds are listed first and met in one loop, whose branches can then be foreseen.
        let mut four = 0;
        while four < fours {
            let mut count = 0;
            while four < fours
                && let Some(room) = rounds[count..].first_chunk_mut()
            {
                let found = self.bins.near(cast(desired[four].body), self.steering.tick, room);
                hosts[count..count + 16].fill(four as u8);
                if found > 16 {
                    hosts[count..count + found].fill(four as u8);
                }
                contacts[four] = Contacts::none(&self.bins.bodies, &desired[four]);
                (four, count) = (four + 1, count + found);
            }
            for (&round, &host) in rounds[..count].iter().zip(&*hosts) {
                let host = usize::from(host);
                meet(&self.bins.bodies, &desired[host], round, &mut contacts[host]);
            }
        }
        for ((outcomes, contacts), desired) in outcomes.iter_mut().zip(&*contacts).zip(&*desired) {
            let DesiredVelocities { drive, heading, length, facing, .. } = *desired;
            let way = contacts.met_by(desired.stride);
            let moves: [[f32; 4]; LANES] = cast(f32x4::transpose([way.x, way.y, drive.x, drive.y]));
            let aims: [[f32; 4]; LANES] =
                cast(f32x4::transpose([heading.x, heading.y, length, cast(facing)]));
            for (outcome, (moves, aims)) in outcomes.iter_mut().zip(moves.into_iter().zip(aims)) {
                *outcome = Outcome {
                    way: Vector::new(moves[0], moves[1]),
                    drive: Vector::new(moves[2], moves[3]),
                    heading: Vector::new(aims[0], aims[1]),
                    length: aims[2],
                    facing: aims[3].to_bits(),
                };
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
    fn plan(&self, member: &mut Member, body: u32) -> Option<Input> {
        let ground = self.ground(member);
        let start = member.spot;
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
        if member.rest > 0 {
            member.rest -= 1;
            return None;
        }
        member.blocked = Blocked::No;
        if matches!(member.task, Task::Hold) {
            (member.drive, member.velocity) = (Vector::ZERO, Vector::ZERO);
            return None;
        }

        let speed = member.speed * f32::from(member.pace) * (1.0 / FULL_PACE);
        let wish = self.steering.heading(member, ground, speed * self.time);
        if let Heading::Jump(end) = wish {
            (member.aim, member.spot) = (start.cell, Place::middle(end));
            member.flags = flag::TOOK_LINK;
            (member.until_reaim, member.velocity) = (0, Vector::ZERO);
            return None;
        }
        let pushes_in = member.pushes_in();
        let group = if pushes_in { 0 } else { self.steering.group_of(member) };
        Some(Input::of(member, wish, speed, group, body))
    }

    /// `touch` is the member's four, and its lane there.
    #[inline(always)]
    fn carry_out(
        &self,
        member: &mut Member,
        input: &Input,
        outcome: &Outcome,
        touch: (&Contacts, usize),
    ) {
        let start = member.spot;
        member.drive = outcome.drive;
        member.facing = [outcome.facing as i16, (outcome.facing >> 16) as i16];
        let moved = if member.stays_in_open_cell(outcome.way) {
            member.spot.within = start.within + outcome.way;
            member.spot.within - start.within
        } else {
            self.ground(member).slide(member, outcome.way);
            start.to(member.spot)
        };
        member.velocity = moved * (1.0 / self.time);
        count_down_to_reaim(member, input.speed() * self.time);
        if member.is_under_way() {
            let is_held_up = moved.dot(outcome.heading) < HEADWAY * outcome.length;
            if is_held_up
                || member.held_up > 0
                || member.status == Status::Stuck
                || input.stop().is_some()
            {
                let is_set = |mask: f32x4| mask.to_bitmask() >> touch.1 & 1 != 0;
                let progress = Progress {
                    stride: outcome.length,
                    is_held_up,
                    left: input.stop().map(|way| way - moved),
                    touches: is_set(touch.0.touches),
                    touches_group: is_set(touch.0.touches_group),
                };
                update_status(member, progress);
            }
        }
        if !self.moves {
            if member.spot.cell != start.cell {
                member.flags &= !flag::KNOWS_WALLS;
            }
            member.spot = start;
        }
    }

    /// Walks straight toward the way out, heedless of others, and keeps its facing.
    #[cold]
    fn leave_wall(&self, member: &mut Member, ground: Ground) {
        (member.drive, member.velocity) = (Vector::ZERO, Vector::ZERO);
        (member.rest, member.blocked) = (0, Blocked::No);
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
        if is_new || member.until_reaim == 0 || (had_exit && !ground.fits(member, member.aim)) {
            member.aim = ground.way_out(member).unwrap_or(member.spot.cell);
            member.until_reaim = (PATIENCE * TICKS_IN_CELL) as u16;
            if member.aim == member.spot.cell && had_exit {
                member.flags |= flag::GOT_STUCK;
            }
        }
        let stride = member.speed * self.time;
        if member.aim == member.spot.cell {
            return count_down_to_reaim(member, stride);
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

#[inline(always)]
fn count_down_to_reaim(member: &mut Member, stride: f32) {
    // One that walks into a wall may have been pushed off its line.
    let rate = if member.blocked == Blocked::No { 1.0 } else { 8.0 };
    member.until_reaim = member.until_reaim.saturating_sub(ticks(rate * stride));
}
