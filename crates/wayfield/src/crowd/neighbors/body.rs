//! What others need to know of an agent.

use crate::crowd::Status;
use crate::crowd::lanes::{LANES, Vectors, equal, splat};
use crate::crowd::member::{FULL_FACING, Member};
use crate::crowd::orders::Task;
use bytemuck::cast;
use wide::{f32x4, i32x4};

const RADIUS_UNITS: f32 = 4096.0;
/// The mass of an agent that nothing moves.
const IMMOVABLE: f32 = 1e30;
const MASS_BITS: u32 = 0x7fff_0000;
const STANDS: u32 = 1 << 31;
/// A blip counts these to a cell.
pub(crate) const BLIP_UNITS: f32 = 256.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Body {
    /// Its centre: the cell, and the bits of the point within that.
    pub place: [u32; 4],
    /// [`STANDS`], the top bits of its mass, and its radius.
    build: u32,
    /// Its facing if it is under way. Else its group if it has arrived, or 0.
    bearing: u32,
}

impl Body {
    /// Also gives its blip: its centre, roughly and modulo 256 cells, in 16 bits for each axis.
    #[inline(always)]
    pub fn of(member: &Member) -> (Self, [i16; 2]) {
        let center = member.center();
        let is_fixed = matches!(member.task, Task::Hold)
            || member.status == Status::Unloaded
            || member.rest > 0;
        let mass = if is_fixed { IMMOVABLE } else { member.mass };
        let (stands, bearing) = match member.packed_facing() {
            facing @ 1.. if member.is_under_way() => (0, facing),
            _ if member.status == Status::Arrived => (STANDS, member.task.group()),
            _ => (STANDS, 0),
        };
        let radius = (member.radius * RADIUS_UNITS + 0.5) as i32 as u32;
        let (cell, within) = (center.cell, center.within);
        // Adding 1 puts the fraction's top bits where they can be read without a conversion.
        let blip = |cell: i32, within: f32| {
            ((cell as u32) << 8 | ((within + 1.0).to_bits() - 1f32.to_bits()).min(0x7f_ffff) >> 15)
                as i16
        };
        let place = [cell.x as u32, cell.y as u32, within.x.to_bits(), within.y.to_bits()];
        let body = Self { place, build: stands | mass.to_bits() & MASS_BITS | radius, bearing };
        (body, [blip(cell.x, within.x), blip(cell.y, within.y)])
    }

    #[inline(always)]
    pub fn radius(&self) -> f32 {
        (self.build & 0xffff) as f32 * (1.0 / RADIUS_UNITS)
    }
}

/// Four bodies.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bodies {
    cell: [i32x4; 2],
    within: Vectors,
    build: i32x4,
    bearing: i32x4,
}

impl Bodies {
    #[inline(always)]
    pub fn at(all: &[Body], [a, b, c, d]: [u32; LANES]) -> Self {
        let (a, b, c, d) = (&all[a as usize], &all[b as usize], &all[c as usize], &all[d as usize]);
        let [column, row, x, y] =
            f32x4::transpose([cast(a.place), cast(b.place), cast(c.place), cast(d.place)]);
        Self {
            cell: [cast(column), cast(row)],
            within: Vectors { x, y },
            build: cast([a.build, b.build, c.build, d.build]),
            bearing: cast([a.bearing, b.bearing, c.bearing, d.bearing]),
        }
    }

    #[inline(always)]
    pub fn to(&self, other: &Self) -> Vectors {
        let x = (other.cell[0] - self.cell[0]).round_float();
        let y = (other.cell[1] - self.cell[1]).round_float();
        Vectors { x, y } + (other.within - self.within)
    }

    #[inline(always)]
    pub fn radius(&self) -> f32x4 {
        (self.build & i32x4::splat(0xffff)).round_float() * splat(1.0 / RADIUS_UNITS)
    }

    #[inline(always)]
    pub fn mass(&self) -> f32x4 {
        cast(self.build & i32x4::splat(MASS_BITS as i32))
    }

    /// A mask.
    #[inline(always)]
    pub fn stands(&self) -> f32x4 {
        cast(self.build >> 31u32)
    }

    /// Zero for one that stands.
    #[inline(always)]
    pub fn facing(&self) -> Vectors {
        Vectors::unpacked(self.bearing) * (splat(1.0 / FULL_FACING) & !self.stands())
    }

    /// A mask of those that have arrived with `group`, which is not 0.
    #[inline(always)]
    pub fn settled_with(&self, group: i32x4) -> f32x4 {
        equal(self.bearing, group) & self.stands()
    }
}
