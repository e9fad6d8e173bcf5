//! Contacts: from the velocity that an agent tries to walk at to the one that it gets.
//!
//! First it eases off toward those that it presses on, so a queue builds little pressure. Then each
//! contact limits how fast the two may close, and they share the correction by mass. That is one
//! Jacobi pass in velocity, which inertia carries on from step to step. Walls, acceleration and top
//! speed have the last word.
//!
//! A game chooses its own unit of time, so times here are in cells of walking at top speed.

pub(super) mod exit;
pub(super) mod solid;
pub(super) mod walls;

use super::avoidance::Steered;
use super::batch::{Agents, plan, touch};
use super::lanes::Vectors;
use super::member::LONGEST_STRIDE;
use super::neighbors::body::Bodies;
use super::neighbors::index::Bins;
use super::neighbors::nearby::{Candidates, Circles, FARTHEST, Nearest, Neighbors, scrambled};
use super::status::sleep::WakeUps;
use crate::geometry::direction::{EAST, NORTH, OFFSETS, SOUTH, WEST};
use crate::simd::{Floats, Ints, Lanes, MOST_LANES, Mask};

/// As many as fit round an agent of their own size. Of more, the deepest count.
const MOST_CONTACTS: usize = 6;
/// An agent that overlaps so many by this share is in a heap.
const HEAPED: f32 = 0.2;
/// The share of their pushes that it then feels.
const PUSH_IN_HEAP: f32 = 0.3;
/// Two agents touch within this gap, in radii.
const TOUCHING: f32 = 0.25;
/// The widest gap, in radii, at which two agents limit how fast they close.
const WIDEST_GAP: f32 = 1.5;
/// Otherwise it is this many strides.
const CLOSING_GAP: f32 = 1.5;
/// The share of the distance at which two touch that they may overlap by, so that they come to rest.
const SLOP: f32 = 0.005;

/// An agent stops walking toward another when their overlap is the inverse of this.
const EASING: f32 = 3.7;
/// With one that it pushes aside, it begins only at this overlap. Otherwise it would run over slow ones.
const PUSHING_OVERLAP: f32 = 0.076;
/// From this overlap on, an agent also stops sliding along one that it is behind, and fully at the
/// inverse of [`WEDGE_BRAKING`] more. Sliding into a wedge would build pressure.
const WEDGED: f32 = 0.075;
const WEDGE_BRAKING: f32 = 18.0;
/// The same without the look-ahead, where nothing else slows an agent down in a jam.
const BLIND_WEDGED: f32 = -0.03;
/// How much of that it does for one abreast of it, and how much more for one that leads it.
const ABREAST_BRAKING: f32 = 0.5;
const LEAD_BRAKING: f32 = 1.1;
/// The share of its speed at which an agent skirts an obstacle.
const SKIRTING_SPEED: f32 = 0.8;
/// The share of the speed that it gives up to one who stands or opposes it with which it steps aside.
const SIDESTEP: f32 = 0.49;
/// The same without the look-ahead, where nothing else gets two past each other.
const BLIND_SIDESTEP: f32 = 1.5;
/// How far to its usual side an oncoming agent must be, as a sine, for it to be passed on the other.
const USUAL_SIDE: f32 = 0.3;
/// The cosine below which two headings oppose each other.
const OPPOSED: f32 = -0.5;
/// The cosine below which they cross.
const CROSSING: f32 = 0.2;
/// The cosine above which another is in an agent's way.
const IN_THE_WAY: f32 = 0.5;

/// An agent of speed 0 is shoved by up to this many radii in a step.
const SHOVED_STRIDE: f32 = 0.33;
/// However sluggish an agent is, contacts can change its velocity by this share of its top speed in a
/// cell of walking. Otherwise it would sink into others.
const LEAST_AGILITY: f32 = 0.75;
/// Cells of walking in which a jostled agent gets back to the velocity that it wants.
const INERTIA: f32 = 0.36;
/// The share of a contact's excess speed that one step removes, between the two.
const RELAXATION: f32 = 0.83;
/// With many contacts, their sum is divided by this times their number, or a packed crowd would shiver.
const DAMPING: f32 = 0.41;
/// The share of an overlap that is to be undone in a cell of walking.
const STIFFNESS: f32 = 3.0;
/// The same for closing a gap.
const CLOSING: f32 = 2.0;
/// One who stands with so many contacts keeps this share of its velocity from step to step. A packed
/// crowd then gives way as a whole, and several times sooner.
const PACKED: usize = 3;
const PACKED_MOMENTUM: f32 = 0.62;
/// Beside one who walks, one who stands counts as no more than this share of the walker's mass.
const YIELDING: f32 = 0.55;
/// Two who stand part at no more than this share of their top speed.
const GENTLE_PARTING: f32 = 0.33;
/// One who stands steps out of a walker's path, at this share of the walker's speed.
const MAKING_ROOM: f32 = 0.1;
/// A walker that is held up counts as having this share of the other's top speed.
const LEAST_HURRY: f32 = 0.3;
/// Of two who go the same way, the one behind takes this much more of a correction.
const RIGHT_OF_WAY: f32 = 0.039;
/// One who stands is not moved at less than this share of its top speed.
const STATIC_FRICTION: f32 = 0.01;

/// The share of its acceleration with which an agent brakes for a wall.
const WALL_BRAKING: f32 = 0.4;
/// It aims this many cells into the wall, so that it does touch it.
const WALL_PRESSURE: f32 = 0.001;

/// What holds for all contacts of a step.
pub(crate) struct Solver<'a> {
    pub bins: &'a Bins,
    pub wake_ups: &'a WakeUps,
    pub looks_ahead: bool,
    pub time: f32,
    pub tick: u32,
}

/// One contact for each lane.
#[derive(Clone, Copy)]
struct Contact<L> {
    /// Toward the other agent.
    normal: Vectors<L>,
    /// The highest speed along the normal that the agent may have.
    limit: Floats<L>,
    /// Where the limit is on the change of that speed, and not on the speed.
    is_spring: Mask<L>,
    /// The agent's part of a correction; 0 in a lane with no contact.
    share: Floats<L>,
    /// The other's place if it is asleep, and else negative.
    sleeper: Ints<L>,
}

impl Solver<'_> {
    /// Gives each agent's displacement, and its bits of [`touch`].
    #[inline(always)]
    pub fn solve<L: Lanes>(
        &self,
        agents: &Agents<L>,
        steered: Steered<L>,
        neighbors: &mut Neighbors<L>,
    ) -> (Vectors<L>, Ints<L>) {
        // An agent that cannot walk can still be shoved, and one under a joystick goes as it is told.
        let top_speed = (agents.radius * (SHOVED_STRIDE / self.time))
            .or_where(agents.top_speed.gt(0.0), agents.top_speed);
        let top_speed = top_speed.max(steered.velocity.length());
        let acceleration = agents.acceleration.max(top_speed * top_speed * LEAST_AGILITY);
        let nearest = self.find(agents, top_speed, neighbors);
        let (sidestep, wedged) =
            if self.looks_ahead { (SIDESTEP, WEDGED) } else { (BLIND_SIDESTEP, BLIND_WEDGED) };

        let mut wanted = steered.velocity.only(!agents.plan(plan::WAITS));
        let (zero, mut touches) = (Floats::from(0.0), Ints::from(0));
        let none = Contact {
            normal: Vectors::zero(),
            limit: zero,
            is_spring: Mask::none(),
            share: zero,
            sleeper: 0.into(),
        };
        let (mut contacts, mut count, mut wedging) = ([none; MOST_CONTACTS], 0, zero);
        let mut is_in_heap = Mask::none();
        while let Some(other) = nearest.get(count) {
            let pair = Pair::new(self.bins, agents, steered.heading, other);
            if agents.plan(plan::SKIRTS).any() {
                wanted = pair.skirted(wanted);
            }
            wanted = pair.eased(wanted, sidestep);
            if agents.plan(plan::STAYS).any() {
                wanted = wanted + pair.making_room().only(agents.plan(plan::STAYS));
            }
            wedging = pair.wedging(wedged).max(wedging);
            touches = touches | pair.touches();
            contacts[count] = pair.contact(top_speed, self.time);
            count += 1;
            if count == MOST_CONTACTS {
                // In a heap, pushes cancel out. Keeping on whichever way it moves gets an agent out.
                is_in_heap = pair.is_there & pair.overlap.gt(HEAPED) & agents.plan(plan::STAYS);
                let onward = agents.velocity * (top_speed / (agents.velocity.length() + 1e-6));
                wanted = wanted.or_where(is_in_heap, onward);
            }
        }

        let stays = agents.plan(plan::STAYS | plan::WAITS);
        let is_jostled = touches.has(touch::ANYBODY) & !stays;
        let response =
            Floats::from(1.0).or_where(is_jostled, (top_speed * (self.time / INERTIA)).min(1.0));
        let is_packed = stays & contacts[PACKED - 1].share.gt(0.0) & touches.has(touch::ANYBODY);
        let response = response.or_where(is_packed, 1.0 - PACKED_MOMENTUM);
        let most_change = acceleration * self.time;
        let lag = (wanted * (Floats::from(1.0) - wedging) - agents.velocity) * response;
        let driven = agents.velocity + lag.limited(most_change);
        let push = self.push(&contacts[..count], driven)
            * Floats::from(1.0).or_where(is_in_heap, PUSH_IN_HEAP);
        let velocity = brake_for_walls(agents, driven + push, acceleration);
        let velocity = agents.velocity + (velocity - agents.velocity).limited(most_change);

        // By share, so that the two of a pair stop together.
        let share = contacts[..count].iter().fold(
            zero,
            #[inline(always)]
            |most, contact| contact.share.max(most),
        );
        let slowest = top_speed * share * (2.0 * STATIC_FRICTION);
        let rests =
            stays & (velocity.dot(velocity).lt(slowest * slowest) | agents.bodies.is_fixed());
        let farthest = (top_speed * self.time).min(LONGEST_STRIDE);
        ((velocity * self.time).limited(farthest).only(!rests), touches)
    }

    /// The others that each agent touches, or may touch within the step.
    #[inline(always)]
    fn find<L: Lanes>(
        &self,
        agents: &Agents<L>,
        top_speed: Floats<L>,
        neighbors: &mut Neighbors<L>,
    ) -> Nearest<L, MOST_CONTACTS> {
        let radius = agents.radius;
        let gap =
            (top_speed * (CLOSING_GAP * self.time)).max(radius * TOUCHING).min(radius * WIDEST_GAP);
        let (reach, mut nearest) = (radius + gap, Nearest::new());
        let per_area = Floats::from(FARTHEST) / ((reach + radius) * (reach + radius));
        for level in self.bins.layout.levels() {
            let radius = reach + level.widest;
            neighbors.for_each_in::<3>(
                level,
                Circles { cell: agents.cell, center: agents.center(), radius },
                (agents.plan(plan::MOVES), agents.places + ((self.tick as i32) << 24)),
                #[inline(always)]
                |Candidates { places, bodies: other, is_there }| {
                    let (offset, reach) = (agents.bodies.to(&other), reach + other.radius());
                    let beyond = offset.dot(offset) - reach * reach;
                    let is_near = is_there & beyond.lt(0.0) & !places.eq(agents.places);
                    nearest.offer(places, beyond * per_area, is_near);
                },
            );
        }
        nearest
    }

    /// What the contacts add to `velocity`. Wakes the sleepers among them that are pushed back.
    #[inline(always)]
    fn push<L: Lanes>(&self, contacts: &[Contact<L>], velocity: Vectors<L>) -> Vectors<L> {
        let (mut push, mut count) = (Vectors::zero(), Floats::from(0.0));
        for contact in contacts {
            let excess = velocity.dot(contact.normal).only(!contact.is_spring) - contact.limit;
            let is_active = excess.gt(0.0) & contact.share.gt(0.0);
            push = push - contact.normal * (excess * contact.share).only(is_active);
            count += Floats::from(DAMPING).only(is_active);
            let wakes = is_active & contact.sleeper.gt(-1);
            if wakes.any() {
                let mut places = [0; MOST_LANES];
                contact.sleeper.store(&mut places);
                wakes.lanes().for_each(|lane| self.wake_ups.request(places[lane] as usize));
            }
        }
        push * (Floats::from(RELAXATION) / count.max(1.0))
    }
}

/// Each lane's agent, and one other near it.
struct Pair<'a, L> {
    agents: &'a Agents<L>,
    heading: Vectors<L>,
    other: Bodies<L>,
    places: Ints<L>,
    is_there: Mask<L>,
    /// Toward the other.
    normal: Vectors<L>,
    /// From rim to rim, and negative if they overlap.
    gap: Floats<L>,
    /// As a share of the distance at which they touch.
    overlap: Floats<L>,
    opposes: Mask<L>,
    /// Whether both walk, and their ways cross or oppose each other.
    crosses: Mask<L>,
    /// If both walk the same way: from -1 if the agent is behind to 1 if it is in front.
    lead: Floats<L>,
    /// Whether the other is one of its group that has settled.
    is_mate: Mask<L>,
    /// Whether the two pass through each other.
    is_squeezed: Mask<L>,
}

impl<'a, L: Lanes> Pair<'a, L> {
    #[inline(always)]
    fn new(
        bins: &Bins,
        agents: &'a Agents<L>,
        heading: Vectors<L>,
        (places, is_there): (Ints<L>, Mask<L>),
    ) -> Self {
        let (own, other) = (&agents.bodies, Bodies::at(&bins.bodies, places));
        let mut offset = own.to(&other);
        let coincides = offset.dot(offset).lt(1e-10);
        if coincides.any() {
            offset = offset.or_where(coincides, any_way_apart(agents.places, places));
        }
        let (distance, contact) = (offset.length(), own.radius() + other.radius());
        let (facing, other_facing) = (own.facing(), other.facing());
        let opposes = facing.dot(other_facing).lt(OPPOSED);
        let per_both = Floats::from(1.0) / (distance * contact);
        let (normal, gap) = (offset * (contact * per_both), distance - contact);
        let go_together = !(opposes | own.stands() | other.stands());
        let is_across = facing.dot(other_facing).lt(CROSSING);
        let may_squeeze = is_across & !other.is_fixed();
        Self {
            agents,
            heading,
            other,
            places,
            is_there,
            normal,
            lead: (normal.dot(facing + other_facing) * -2.0).clamp(-1.0, 1.0).only(go_together),
            gap,
            overlap: -gap * distance * per_both,
            opposes,
            crosses: is_across & !own.stands() & !other.stands(),
            is_mate: other.has_settled_with(agents.group),
            is_squeezed: may_squeeze & (own.squeezes() | other.squeezes()),
        }
    }

    /// Whether the other stands, and makes room for the agent.
    #[inline(always)]
    fn other_yields(&self) -> Mask<L> {
        let is_firm = self.other.is_fixed()
            | (self.is_mate & (self.agents.plan(plan::MAY_SETTLE) | self.other.is_queued()));
        self.other.stands() & !is_firm & !self.agents.bodies.stands()
    }

    /// Whether the other stands, and will go on standing there.
    #[inline(always)]
    fn is_obstacle(&self) -> Mask<L> {
        let holds = self.other.is_fixed() & self.other.is_asleep();
        self.is_there & (holds | (self.is_mate & self.agents.plan(plan::MAY_SETTLE)))
    }

    /// Whether the agent waits for the other, and does not push it aside.
    #[inline(always)]
    fn waits(&self) -> Mask<L> {
        let is_heavy =
            (self.other.mass() * 2.0).gt(self.agents.bodies.mass()) | self.other.is_fixed();
        self.is_there & is_heavy & !self.other_yields() & !self.is_squeezed
    }

    /// The overlap, less what the agent accepts in pushing the other aside.
    #[inline(always)]
    fn pressure(&self) -> Floats<L> {
        let pressure = self.overlap - Floats::from(PUSHING_OVERLAP).only(!self.waits());
        pressure.or_where(!self.is_there | self.is_squeezed, -1.0)
    }

    /// The share of its whole velocity that the agent gives up for being wedged in behind the other.
    #[inline(always)]
    fn wedging(&self, wedged: f32) -> Floats<L> {
        let depth = ((self.pressure() - wedged) * WEDGE_BRAKING).clamp(0.0, 1.0);
        let behind = (Floats::from(ABREAST_BRAKING) - self.lead * LEAD_BRAKING).clamp(0.0, 1.0);
        (depth * behind).only(self.normal.dot(self.heading).gt(0.0))
    }

    /// What is left of a velocity when the agent eases off toward the other, and slides along it.
    #[inline(always)]
    fn eased(&self, velocity: Vectors<L>, sidestep: f32) -> Vectors<L> {
        let Self { heading, other, normal, .. } = *self;
        let waits = self.waits();
        let toward = velocity.dot(normal).max(0.0);
        // It does not ease off for one that it goes before, so the foremost is never held back.
        let easing = Floats::from(EASING) - self.lead.max(0.0) * EASING;
        let given_up = toward * (self.pressure() * easing).clamp(0.0, 1.0);

        let sideways = normal.dot(heading.turned());
        let is_on_usual_side = sideways.gt(Floats::from(0.0).or_where(self.crosses, USUAL_SIDE));
        let aside = Floats::from(sidestep).or_where(is_on_usual_side, -sidestep);
        let steps_aside = waits
            & self.is_touching()
            & (self.crosses | other.stands())
            & !self.agents.plan(plan::SKIRTS);
        velocity - normal * given_up + normal.turned() * (toward * aside).only(steps_aside)
    }

    /// Turns the velocity of an agent that skirts obstacles along the other's rim.
    #[inline(always)]
    fn skirted(&self, velocity: Vectors<L>) -> Vectors<L> {
        let agents = self.agents;
        let skirts =
            agents.plan(plan::SKIRTS) & self.is_obstacle() & velocity.dot(self.normal).gt(0.0);
        let side =
            Floats::from(SKIRTING_SPEED).or_where(agents.plan(plan::SKIRTS_LEFT), -SKIRTING_SPEED);
        // It leans toward the other, so as not to lose touch.
        let leaning = (self.gap / (agents.radius * TOUCHING)).clamp(0.0, 1.0) * SKIRTING_SPEED;
        velocity
            .or_where(skirts, (self.normal.turned() * side + self.normal * leaning) * agents.speed)
    }

    /// The velocity with which an agent that stands steps out of the path of the other.
    #[inline(always)]
    fn making_room(&self) -> Vectors<L> {
        let facing = self.other.facing();
        let (toward, aside) = (-self.normal.dot(facing), facing.turned());
        let side = Floats::from(MAKING_ROOM).or_where(self.normal.dot(aside).gt(0.0), -MAKING_ROOM);
        let speed = self.other.velocity().dot(facing).max(self.agents.top_speed * LEAST_HURRY);
        aside
            * (toward.max(0.0) * side * speed)
                .only(self.is_touching() & self.agents.bodies.stands())
    }

    #[inline(always)]
    fn is_touching(&self) -> Mask<L> {
        self.is_there & self.gap.lt(self.agents.radius * TOUCHING)
    }

    /// Bits of [`touch`].
    #[inline(always)]
    fn touches(&self) -> Ints<L> {
        let is_ahead = self.normal.dot(self.heading).gt(IN_THE_WAY);
        let obstructs =
            (self.opposes | (is_ahead & (self.crosses | self.other_yields()))) & !self.is_mate;
        let bits = Ints::from(touch::ANYBODY)
            | Ints::from(touch::MATE).only(self.is_mate)
            | Ints::from(touch::MATE_AHEAD).only(self.is_mate & is_ahead)
            | Ints::from(touch::QUEUED_MATE).only(self.is_mate & is_ahead & self.other.is_queued())
            | Ints::from(touch::OBSTRUCTOR).only(obstructs)
            | Ints::from(touch::OBSTACLE).only(
                self.is_obstacle()
                    & self.normal.dot(self.heading).gt(0.0)
                    & self.agents.plan(plan::HAS_POINT),
            )
            | Ints::from(touch::SQUEEZER).only(obstructs & self.other.squeezes());
        bits.only(self.is_touching())
    }

    #[inline(always)]
    fn contact(&self, top_speed: Floats<L>, time: f32) -> Contact<L> {
        let Self { agents, other, normal, gap, .. } = *self;
        let (own, both_stand) = (&agents.bodies, agents.bodies.stands() & other.stands());
        let (depth, room) = ((gap + (own.radius() + other.radius()) * SLOP).min(0.0), gap.max(0.0));
        let closing = room * (top_speed * CLOSING).min(1.0 / time)
            + depth * (top_speed * STIFFNESS).min(1.0 / time);
        // Between two who stand, only the overlap counts.
        let parting = ((room + depth) * (1.0 / time)).max(top_speed * -GENTLE_PARTING);
        let limit = (other.velocity().dot(normal) + closing).or_where(both_stand, parting);

        // However heavy one who stands is, it makes room for one who walks.
        let (mass, other_mass) = (own.mass(), other.mass());
        let yields = own.stands() & !other.stands();
        let (mass, other_mass) = (
            mass.or_where(yields, mass.min(other_mass * YIELDING)),
            other_mass.or_where(self.other_yields(), other_mass.min(mass * YIELDING)),
        );
        let share = ((Floats::from(1.0) - self.lead * RIGHT_OF_WAY) * other_mass
            / (mass + other_mass))
            .or_where(other.is_fixed(), 1.0);
        Contact {
            normal,
            limit,
            is_spring: both_stand,
            share: share.only(self.is_there & !self.is_squeezed),
            sleeper: Ints::from(-1).or_where(other.is_asleep() & !other.is_fixed(), self.places),
        }
    }
}

/// Slows each agent in time for the solid cells round its own, so that it does not stop with a jolt.
#[inline(always)]
fn brake_for_walls<L: Lanes>(
    agents: &Agents<L>,
    mut velocity: Vectors<L>,
    acceleration: Floats<L>,
) -> Vectors<L> {
    if !agents.plan(0xff).any() {
        return velocity;
    }
    let (one, within) = (Floats::from(1.0), agents.within);
    let rim = (agents.radius - agents.overhang).clamp(0.01, 0.499);
    // On each axis, only the side that the agent moves toward can be in its way.
    let (goes_east, goes_south) = (velocity.x.gt(0.0), velocity.y.gt(0.0));
    let across = Ints::from(1 << WEST).or_where(goes_east, 1 << EAST);
    let down = Ints::from(1 << NORTH).or_where(goes_south, 1 << SOUTH);
    let gap = Vectors {
        x: within.x.or_where(goes_east, one - within.x),
        y: within.y.or_where(goes_south, one - within.y),
    };
    let (most_x, most_y) =
        (safe_speed(gap.x - rim, acceleration), safe_speed(gap.y - rim, acceleration));
    velocity.x = velocity.x.or_where(agents.plans.has(across), velocity.x.min(most_x).max(-most_x));
    velocity.y = velocity.y.or_where(agents.plans.has(down), velocity.y.min(most_y).max(-most_y));

    for (corner, &(x, y)) in OFFSETS.iter().enumerate().skip(4) {
        let sides = 1 << if x > 0 { EAST } else { WEST } | 1 << if y > 0 { SOUTH } else { NORTH };
        let juts = (agents.plans & (sides | 1 << corner)).eq(1 << corner);
        if juts.any() {
            let at = Vectors { x: (x.max(0) as f32).into(), y: (y.max(0) as f32).into() };
            let distance = (at - within).length().max(1e-6);
            let normal = (at - within) * (one / distance);
            let excess = velocity.dot(normal) - safe_speed(distance - rim, acceleration);
            velocity = velocity - normal * excess.max(0.0).only(juts);
        }
    }
    velocity
}

/// The speed from which an agent can stop within `gap`.
#[inline(always)]
fn safe_speed<L: Lanes>(gap: Floats<L>, acceleration: Floats<L>) -> Floats<L> {
    ((gap.max(0.0) + WALL_PRESSURE) * acceleration * (2.0 * WALL_BRAKING)).sqrt()
}

/// For agents on one point: tiny offsets that the two of a pair see as opposite.
#[inline(always)]
fn any_way_apart<L: Lanes>(own: Ints<L>, others: Ints<L>) -> Vectors<L> {
    let bits = scrambled(own.min(others) * 0x0001_0003 + own.max(others));
    let (x, y) = ((bits & 0xff).to_floats() - 127.5, ((bits >> 8) & 0xff).to_floats() - 127.5);
    Vectors { x, y } * Floats::from(-1e-6).or_where(own.lt(others), 1e-6)
}
