//! How agents treat each other, four agents at a time.
//!
//! Three rules make the crowd. Agents that overlap are moved apart, the lighter more. An agent does
//! not walk into one that goes before it, so no pressure builds up in a queue, and the foremost is
//! never held back. And it steps aside for those that stand or come toward it, by preference always
//! to the same side, so that opposing streams form lanes.

pub(super) mod walls;

use super::avoidance::DesiredVelocities;
use super::lanes::{Vectors, clamped, equal, positive, splat};
use super::neighbors::body::{Bodies, Body};
use super::neighbors::nearby::Round;
use super::vector::scramble;
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// As shares of the distance at which two agents touch: where they notice each other, where they
/// begin to be moved apart, and how close one follows another.
pub(crate) const NOTICE: f32 = 1.25;
const REST: f32 = 0.99;
const FOLLOW: f32 = 0.98;
/// The share of an overlap that one step undoes. More would make a packed crowd shiver.
const STIFFNESS: f32 = 0.5;
/// The cosine below which two headings oppose each other.
const OPPOSED: f32 = -0.3;

/// [`DesiredVelocities::bias`] for an agent that comes toward it.
const ONCOMING_BIAS: f32 = 0.9;
/// The tangent of the widest angle by which an agent steps aside.
const SHARPEST_DODGE: f32 = 1.5;

/// All that their neighbours ask of four agents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contacts {
    own: Bodies,
    push: Vectors,
    brake: Vectors,
    /// The sum of the squares of the brakings.
    braked: f32x4,
    dodge: f32x4,
    /// A mask.
    pub touches: f32x4,
    /// A mask of those that touch one of their group that has arrived.
    pub touches_group: f32x4,
}

/// Adds what one more neighbour each asks.
#[inline(always)]
pub(crate) fn meet(
    bodies: &[Body],
    desired: &DesiredVelocities,
    round: Round,
    contacts: &mut Contacts,
) {
    let own = contacts.own;
    let (radius, mass, heading) = (own.radius(), own.mass(), desired.heading);
    // Never 0, which stands for those who have not arrived.
    let group = desired.group | desired.group.simd_eq(i32x4::ZERO) & i32x4::splat(i32::MAX);
    let other = Bodies::at(bodies, round);
    let is_other = !equal(cast(round), desired.body);
    let mut apart = own.to(&other);
    let coincides = apart.dot(apart).simd_lt(splat(1e-10)) & is_other;
    if coincides.any() {
        apart = Vectors::select(coincides, any_way_apart(cast(desired.body), round), apart);
    }
    let distance = (apart.dot(apart) + splat(1e-20)).sqrt();
    let toward = apart * (splat(1.0) / distance);
    let (contact, other_mass) = (radius + other.radius(), other.mass());
    let is_near = distance.simd_lt(contact * splat(NOTICE)) & is_other;
    let (facing, is_mate) = (other.facing(), other.settled_with(group));
    let opposes = heading.dot(facing).simd_lt(splat(OPPOSED));

    let room = contact * splat(REST) * opposes.select(desired.girth, splat(1.0));
    let push = (positive(room - distance) * other_mass / (mass + other_mass)) & is_near;
    contacts.push = contacts.push - toward * push;

    let ahead = toward.dot(heading);
    let goes_before = (ahead + toward.dot(facing)).simd_gt(f32x4::ZERO) & !opposes;
    let is_firm = other_mass.simd_ge(mass + mass) | is_mate | !other.stands();
    let counts = is_near & (other_mass + other_mass).simd_gt(mass);
    let free = positive(distance - contact * splat(FOLLOW));
    let excess = positive(desired.stride.dot(toward) - free) & counts & goes_before & is_firm;
    contacts.brake = contacts.brake + toward * excess;
    contacts.braked += excess * excess;

    let bias = opposes.select(splat(ONCOMING_BIAS), desired.bias);
    let turns_left = toward.dot(heading.turned()).simd_gt(bias);
    let turn = positive(ahead - splat(0.1)) & counts & (opposes | other.stands());
    contacts.dodge += turn ^ (turns_left & splat(-0.0));

    let is_touching = distance.simd_lt(contact * splat(1.05)) & is_other;
    contacts.touches |= is_touching;
    contacts.touches_group |= is_touching & is_mate;
}

impl Contacts {
    #[inline(always)]
    pub fn none(bodies: &[Body], desired: &DesiredVelocities) -> Self {
        Self { own: Bodies::at(bodies, cast(desired.body)), ..Self::default() }
    }
    /// How far the agents go, if no wall is in the way.
    #[inline(always)]
    pub fn met_by(&self, stride: Vectors) -> Vectors {
        // Several neighbours may all ask for the same braking, which is then done only once.
        let share = self.braked / (self.brake.dot(self.brake) + splat(1e-20));
        let braked = stride - self.brake * share.fast_min(splat(2.0));
        let dodge = clamped(self.dodge + self.dodge, SHARPEST_DODGE);
        let dodged = (braked + stride.turned() * dodge).limited(stride.length());
        let shove = (self.push * splat(STIFFNESS)).limited(self.own.radius());
        Vectors::select(dodge.simd_eq(f32x4::ZERO), braked, dodged) + shove
    }
}

/// For agents on one point: tiny offsets that the two of a pair see as opposite.
#[cold]
fn any_way_apart(own: Round, others: Round) -> Vectors {
    let offset = |shift: u32| {
        f32x4::from_array(std::array::from_fn(|lane| {
            let (own, other) = (own[lane], others[lane]);
            let bits = scramble(own.min(other).wrapping_mul(0x0001_0003) ^ own.max(other)) >> shift;
            ((bits & 0xff) as f32 - 127.5) * if own < other { 1e-6 } else { -1e-6 }
        }))
    };
    Vectors { x: offset(0), y: offset(8) }
}
