//! How agents treat each other, four neighbours at a time.
//!
//! Three rules make the crowd. Agents that overlap are moved apart, the lighter more. An agent does
//! not walk into one that goes before it, so no pressure builds up in a queue, and the foremost is
//! never held back. And it steps aside for those that stand or come toward it, by preference always
//! to the same side, so that opposing streams form lanes.

use super::index::{Bins, Body, Nearby, RADIUS_UNITS};
use super::member::FULL_FACING;
use super::vector::{Vector, least, scramble};
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// As shares of the distance at which two agents touch: where they notice each other, where they
/// begin to be moved apart, and how close one follows another.
const NOTICE: f32 = 1.25;
const REST: f32 = 0.99;
const FOLLOW: f32 = 0.98;
/// The share of an overlap that one step undoes. More would make a packed crowd shiver.
const STIFFNESS: f32 = 0.5;
/// The cosine below which two headings oppose each other.
const OPPOSED: f32 = -0.3;

/// [`Intent::bias`] for an agent that comes toward it.
const ONCOMING_BIAS: f32 = 0.9;
/// The tangent of the widest angle by which an agent steps aside.
const SHARPEST_DODGE: f32 = 1.5;

/// What an agent means to do in this step.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    pub stride: Vector,
    /// Of length 1, or zero if it does not mean to move.
    pub heading: Vector,
    pub party: u32,
    /// The share of its radius that it needs to get past oncoming agents.
    pub girth: f32,
    /// How far to its usual side one who stands must be, as a sine, for it to pass on the other.
    pub bias: f32,
}

/// What its neighbours make of that.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub stride: Vector,
    pub shove: Vector,
    pub touches: bool,
    /// Whether it touches one of its party that has arrived.
    pub touches_party: bool,
}

#[inline(always)]
fn splat(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// In one order on every machine.
#[inline(always)]
fn sum(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

#[inline(always)]
fn positive(lanes: f32x4) -> f32x4 {
    lanes & lanes.simd_gt(f32x4::ZERO)
}

#[inline(always)]
fn whole(lanes: f32x4) -> i32x4 {
    cast(lanes)
}

/// From `place` to four bodies.
#[inline(always)]
fn offsets(place: [u32; 4], [a, b, c, d]: [&Body; 4]) -> (f32x4, f32x4) {
    let [cell_x, cell_y, x, y] =
        f32x4::transpose([cast(a.place), cast(b.place), cast(c.place), cast(d.place)]);
    let apart = |cell: f32x4, within: f32x4, axis: usize| {
        (whole(cell) - i32x4::splat(place[axis] as i32)).round_float()
            + (within - splat(f32::from_bits(place[axis + 2])))
    };
    (apart(cell_x, x, 0), apart(cell_y, y, 1))
}

/// Keeps those of the first `count` in `list` that body `own` may notice, in fours that are filled
/// up with `own`. Usually one four is left.
#[inline(always)]
pub(super) fn noticed<'a>(
    bins: &Bins,
    own: u32,
    list: &'a mut Nearby,
    count: usize,
) -> &'a [[u32; 4]] {
    let body = &bins.bodies[own as usize];
    let reach = NOTICE * (body.radius() + bins.layout.widest);
    let mut kept = 0;
    for start in (0..count).step_by(4) {
        let four = [list[start], list[start + 1], list[start + 2], list[start + 3]];
        let other = |lane: usize| &bins.bodies[four[lane] as usize];
        let (dx, dy) = offsets(body.place, [other(0), other(1), other(2), other(3)]);
        let is_own: f32x4 = cast(cast::<_, i32x4>(four).simd_eq(i32x4::splat(own as i32)));
        let near = ((dx * dx + dy * dy).simd_lt(splat(reach * reach)) & !is_own).to_bitmask();
        for (lane, other) in four.into_iter().enumerate() {
            list[kept % list.len()] = other;
            kept += (near >> lane & 1) as usize;
        }
    }
    list[kept..kept + 4].fill(own);
    // An empty four is cheaper than a branch that cannot be foreseen.
    list[..kept.max(1) + 3].as_chunks().0
}

#[inline(always)]
pub(super) fn meet(bodies: &[Body], own: u32, near: &[[u32; 4]], intent: &Intent) -> Outcome {
    let Body { place, traits } = bodies[own as usize];
    let radius = bodies[own as usize].radius();
    let mass = splat(f32::from_bits(traits[0] & 0xffff_0000));
    let (hx, hy) = (splat(intent.heading.x), splat(intent.heading.y));
    let (sx, sy) = (splat(intent.stride.x), splat(intent.stride.y));
    // Never 0, which stands for those who have not arrived.
    let party = i32x4::splat(if intent.party == 0 { i32::MAX } else { intent.party as i32 });
    let [mut push_x, mut push_y, mut brake_x, mut brake_y, mut braked, mut dodge] =
        [f32x4::ZERO; 6];
    let (mut touches, mut touches_party) = (f32x4::ZERO, f32x4::ZERO);

    for &four in near {
        let [a, b, c, d] = four.map(|body| &bodies[body as usize]);
        let [build, facing, arrived, _] =
            f32x4::transpose([a.traits, b.traits, c.traits, d.traits].map(cast));
        let (mut dx, mut dy) = offsets(place, [a, b, c, d]);
        let is_other: f32x4 = cast(!cast::<_, i32x4>(four).simd_eq(i32x4::splat(own as i32)));
        let mut squared = dx * dx + dy * dy;
        let coincides = squared.simd_lt(splat(1e-10)) & is_other;
        if coincides.any() {
            let (ax, ay) = any_way_apart(own, four);
            (dx, dy) = (coincides.select(ax, dx), coincides.select(ay, dy));
            squared = dx * dx + dy * dy;
        }
        let distance = (squared + splat(1e-20)).sqrt();
        let inverse = splat(1.0) / distance;
        let (nx, ny) = (dx * inverse, dy * inverse);
        let contact = (whole(build) & i32x4::splat(0xffff)).round_float()
            * splat(1.0 / RADIUS_UNITS)
            + splat(radius);
        let other_mass: f32x4 = cast(whole(build) & i32x4::splat(!0xffff));
        let is_near = distance.simd_lt(contact * splat(NOTICE)) & is_other;

        let ox = ((whole(facing) << 16u32) >> 16u32).round_float() * splat(1.0 / FULL_FACING);
        let oy = (whole(facing) >> 16u32).round_float() * splat(1.0 / FULL_FACING);
        let stands: f32x4 = cast(whole(facing).simd_eq(i32x4::ZERO));
        let is_mate: f32x4 = cast(whole(arrived).simd_eq(party));
        let opposes = (hx * ox + hy * oy).simd_lt(splat(OPPOSED));

        let room = contact * opposes.select(splat(REST * intent.girth), splat(REST));
        let push = (positive(room - distance) * other_mass / (mass + other_mass)) & is_near;
        (push_x, push_y) = (push_x - nx * push, push_y - ny * push);

        let ahead = nx * hx + ny * hy;
        let goes_before = (ahead + (nx * ox + ny * oy)).simd_gt(f32x4::ZERO) & !opposes;
        let is_firm = other_mass.simd_ge(mass + mass) | is_mate | !stands;
        let counts = is_near & (other_mass + other_mass).simd_gt(mass);
        let free = positive(distance - contact * splat(FOLLOW));
        let excess = positive(sx * nx + sy * ny - free) & counts & goes_before & is_firm;
        (brake_x, brake_y) = (brake_x + nx * excess, brake_y + ny * excess);
        braked += excess * excess;

        let beside = hx * ny - hy * nx;
        let turns_left = beside.simd_gt(opposes.select(splat(ONCOMING_BIAS), splat(intent.bias)));
        let turn = positive(ahead - splat(0.1)) & counts & (opposes | stands);
        dodge += turns_left.select(-turn, turn);

        let is_touching = distance.simd_lt(contact * splat(1.05)) & is_other;
        touches |= is_touching;
        touches_party |= is_touching & is_mate;
    }

    // Several neighbours may all ask for the same braking, which is then done only once.
    let brake = Vector::new(sum(brake_x), sum(brake_y));
    let brake = brake * least(sum(braked) / (brake.dot(brake) + 1e-20), 2.0);
    let dodge = (2.0 * sum(dodge)).clamp(-SHARPEST_DODGE, SHARPEST_DODGE);
    let stride = intent.stride - brake + intent.stride.turned() * dodge;
    Outcome {
        stride: if dodge == 0.0 { stride } else { stride.limited(intent.stride.length()) },
        shove: (Vector::new(sum(push_x), sum(push_y)) * STIFFNESS).limited(radius),
        touches: touches.any(),
        touches_party: touches_party.any(),
    }
}

/// For agents on one point: tiny offsets that the two of a pair see as opposite.
#[cold]
fn any_way_apart(own: u32, others: [u32; 4]) -> (f32x4, f32x4) {
    let offset = |shift: u32| {
        f32x4::from_array(others.map(|other| {
            let bits = scramble(own.min(other).wrapping_mul(0x0001_0003) ^ own.max(other)) >> shift;
            ((bits & 0xff) as f32 - 127.5) * if own < other { 1e-6 } else { -1e-6 }
        }))
    };
    (offset(0), offset(8))
}
