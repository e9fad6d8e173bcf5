//! From what four agents wish to the strides that they mean to take.

use super::heading::Heading;
use super::lanes::{LANES, Vectors, clamped, equal, positive, splat};
use super::member::{FULL_FACING, Member, PATIENCE, TICKS_IN_CELL};
use super::vector::Vector;
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// No step takes an agent further, in cells.
const LONGEST_STRIDE: f32 = 256.0;
/// The share of a swerve that lasts into the next step.
const SWERVE: f32 = 0.93;

/// The bits of an [`Input`]'s mood, above its held_up.
const HAS_POINT: i32 = 1 << 16;
const STOPS: i32 = 1 << 17;
const BY_WALL: i32 = 1 << 18;
const IS_ODD: i32 = 1 << 19;

/// All that decides an agent's stride, as vectors of four lanes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input {
    /// Its way or its velocity, its speed on this ground, and its acceleration.
    wish: [f32; 4],
    /// Its drive and its velocity.
    motion: [f32; 4],
    /// Its facing, its mood, its group, and where its body is.
    state: [u32; 4],
}

impl Input {
    #[inline(always)]
    pub fn of(member: &Member, wish: Heading, speed: f32, group: u32, body: u32) -> Self {
        let (way, kind) = match wish {
            Heading::Pass(way) => (way, HAS_POINT),
            Heading::Stop(way) => (way, HAS_POINT | STOPS),
            Heading::Velocity(velocity) => (velocity, 0),
            Heading::Stay | Heading::Jump(_) => (Vector::ZERO, 0),
        };
        let by_wall = i32::from(member.walls != 0) * BY_WALL;
        let mood = i32::from(member.held_up) | kind | by_wall | ((member.slot % 2) as i32 * IS_ODD);
        let Member { drive, velocity, .. } = *member;
        Self {
            wish: [way.x, way.y, speed, member.acceleration],
            motion: [drive.x, drive.y, velocity.x, velocity.y],
            state: [member.packed_facing(), mood as u32, group, body],
        }
    }

    /// The way to the point at which it means to stop.
    #[inline(always)]
    pub fn stop(&self) -> Option<Vector> {
        (self.state[1] as i32 & STOPS != 0).then_some(Vector::new(self.wish[0], self.wish[1]))
    }

    #[inline(always)]
    pub fn speed(&self) -> f32 {
        self.wish[2]
    }
}

/// What four agents mean to do in this step.
#[derive(Clone, Copy, Default)]
pub(crate) struct DesiredVelocities {
    pub drive: Vectors,
    pub facing: i32x4,
    pub stride: Vectors,
    /// Of the stride.
    pub length: f32x4,
    /// Of length 1, or zero if it does not mean to move.
    pub heading: Vectors,
    pub group: i32x4,
    pub body: i32x4,
    /// The share of its radius that it needs to get past oncoming agents.
    pub girth: f32x4,
    /// How far to its usual side one who stands must be, as a sine, for it to pass on the other.
    pub bias: f32x4,
}

/// Turns each agent's drive toward its wish.
#[inline(always)]
pub(crate) fn intend([a, b, c, d]: &[Input; LANES], time: f32) -> DesiredVelocities {
    let [x, y, speed, acceleration] =
        f32x4::transpose([cast(a.wish), cast(b.wish), cast(c.wish), cast(d.wish)]);
    let way = Vectors { x, y };
    let [x, y, across, down] =
        f32x4::transpose([cast(a.motion), cast(b.motion), cast(c.motion), cast(d.motion)]);
    let (drive, velocity) = (Vectors { x, y }, Vectors { x: across, y: down });
    let [facing, mood, group, body]: [i32x4; 4] =
        cast(f32x4::transpose([cast(a.state), cast(b.state), cast(c.state), cast(d.state)]));
    let has = |bit: i32| equal(mood & i32x4::splat(bit), i32x4::splat(bit));
    let held_up = (mood & i32x4::splat(0xffff)).round_float() * splat(1.0 / TICKS_IN_CELL);

    let distance = way.length();
    // It slows at half the rate that it could, which leaves enough to steer with.
    let slowed = has(STOPS).select(speed.fast_min((acceleration * distance).sqrt()), speed);
    let wanted = Vectors::select(has(HAS_POINT), way * (slowed / (distance + splat(1e-12))), way);
    let longest = splat(LONGEST_STRIDE);
    let farthest = has(HAS_POINT).select(distance.fast_min(longest), longest);
    let change = (wanted - drive).limited(acceleration * splat(time));
    let drive = (drive + change).limited(farthest * splat(1.0 / time));
    let pace = drive.length();
    let moves = pace.simd_gt(splat(1e-9));
    let heading = Vectors::select(moves, drive * (splat(1.0) / pace), Vectors::default());

    // An agent goes on the way that others last turned it. So a stream flows round a throng and
    // widens, where it would else crowd onto the one shortest line.
    let may_swerve = has(HAS_POINT) & !has(BY_WALL) & !(has(STOPS) & distance.simd_lt(splat(3.0)));
    let sideways = velocity.dot(Vectors::unpacked(facing).turned()) / (speed + splat(1e-9));
    let fading = positive(splat(1.0) - held_up * splat(1.0 / PATIENCE));
    let tangent = clamped(splat(SWERVE / FULL_FACING) * fading * sideways, 1.0) & may_swerve;
    // Near enough to the cosine that keeps the stride's length.
    let shortening = splat(1.0) - splat(0.3) * tangent * tangent;

    // One that is caught between two who stand picks a side and keeps to it.
    let side = has(IS_ODD).select(splat(-2.0), splat(2.0));
    DesiredVelocities {
        drive,
        facing: cast(
            moves.select(cast((heading * splat(FULL_FACING)).packed()), cast::<_, f32x4>(facing)),
        ),
        stride: (drive + drive.turned() * tangent) * (shortening * splat(time)),
        length: pace * splat(time),
        heading,
        group,
        body,
        // Those who cannot get past each other squeeze by, so that no corridor locks for good.
        girth: positive(splat(0.9) - held_up * splat(0.25)),
        bias: held_up.simd_gt(splat(0.5)).select(side, splat(0.05)),
    }
}
