//! A number for each of several agents, as many as one register holds.
//!
//! Every operation works on each lane alone and is exactly rounded, so a lane's bits depend neither
//! on the instruction set nor on the width.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitOrAssign, Div, Mul, Neg, Not, Shl, Shr, Sub};

/// The lanes of the widest register.
pub(crate) const MOST_LANES: usize = 16;

/// A register of 32-bit lanes. A comparison sets all bits of a lane, or none.
pub(crate) trait Lanes: bytemuck::Pod {
    const COUNT: usize;

    fn splat(bits: u32) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `yes` where this mask is set.
    fn select(self, yes: Self, no: Self) -> Self;
    /// A bit for each lane of this mask.
    fn bits(self) -> u32;

    fn add_floats(self, other: Self) -> Self;
    fn sub_floats(self, other: Self) -> Self;
    fn mul_floats(self, other: Self) -> Self;
    fn div_floats(self, other: Self) -> Self;
    /// `other`, unless this is less.
    fn min_floats(self, other: Self) -> Self;
    /// `other`, unless this is greater.
    fn max_floats(self, other: Self) -> Self;
    fn less_floats(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Toward zero. Each lane must fit an `i32`.
    fn to_ints(self) -> Self;

    fn add_ints(self, other: Self) -> Self;
    fn sub_ints(self, other: Self) -> Self;
    fn mul_ints(self, other: Self) -> Self;
    fn min_ints(self, other: Self) -> Self;
    fn max_ints(self, other: Self) -> Self;
    fn less_ints(self, other: Self) -> Self;
    fn equal_ints(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// Keeps the sign.
    fn shift_right(self, bits: u32) -> Self;
    fn to_floats(self) -> Self;

    /// The item at each lane's index, or the last one if that is past the end. There must be one.
    fn gather(self, items: &[u32]) -> Self;
    /// The same for items of four numbers, which come back in a register each.
    fn gather_quads(self, items: &[[u32; 4]]) -> [Self; 4];
}

/// The highest index that a gather may use.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn last_index<T>(items: &[T]) -> i32 {
    assert!(!items.is_empty());
    (items.len() - 1).min(i32::MAX as usize) as i32
}

#[derive(Clone, Copy)]
pub(crate) struct Floats<L>(L);

/// Signed, and wrapping on overflow.
#[derive(Clone, Copy)]
pub(crate) struct Ints<L>(L);

#[derive(Clone, Copy)]
pub(crate) struct Mask<L>(L);

/// Implements operators between two registers, and with a number on the right.
macro_rules! operators {
    ($type:ident $(, $number:ty)?: $trait:ident $method:ident $lanes:ident) => {
        impl<L: Lanes> $trait for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$lanes(other.0))
            }
        }
        $(impl<L: Lanes> $trait<$number> for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $number) -> Self {
                Self(self.0.$lanes(Self::from(other).0))
            }
        })?
    };
}

operators!(Floats, f32: Add add add_floats);
operators!(Floats, f32: Sub sub sub_floats);
operators!(Floats, f32: Mul mul mul_floats);
operators!(Floats, f32: Div div div_floats);
operators!(Ints, i32: Add add add_ints);
operators!(Ints, i32: Sub sub sub_ints);
operators!(Ints, i32: Mul mul mul_ints);
operators!(Ints, i32: BitAnd bitand and);
operators!(Ints, i32: BitOr bitor or);
operators!(Mask: BitAnd bitand and);
operators!(Mask: BitOr bitor or);

/// What floats and integers both have.
macro_rules! numbers {
    ($type:ident, $number:ty, $min:ident, $max:ident, $less:ident) => {
        impl<L: Lanes> From<$number> for $type<L> {
            #[inline(always)]
            fn from(number: $number) -> Self {
                Self(L::splat(bytemuck::cast(number)))
            }
        }

        impl<L: Lanes> $type<L> {
            /// The first numbers of a slice.
            #[inline(always)]
            pub fn load(numbers: &[$number]) -> Self {
                Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[..L::COUNT])))
            }

            #[inline(always)]
            pub fn store(self, numbers: &mut [$number]) {
                numbers[..L::COUNT].copy_from_slice(bytemuck::cast_slice(&[self.0]));
            }

            #[inline(always)]
            pub fn min(self, other: impl Into<Self>) -> Self {
                Self(self.0.$min(other.into().0))
            }

            #[inline(always)]
            pub fn max(self, other: impl Into<Self>) -> Self {
                Self(self.0.$max(other.into().0))
            }

            #[inline(always)]
            pub fn lt(self, other: impl Into<Self>) -> Mask<L> {
                Mask(self.0.$less(other.into().0))
            }

            #[inline(always)]
            pub fn gt(self, other: impl Into<Self>) -> Mask<L> {
                other.into().lt(self)
            }

            /// Zero where the mask is not set.
            #[inline(always)]
            pub fn only(self, mask: Mask<L>) -> Self {
                Self(mask.0.select(self.0, L::splat(0)))
            }

            /// `other` where the mask is set.
            #[inline(always)]
            pub fn or_where(self, mask: Mask<L>, other: impl Into<Self>) -> Self {
                Self(mask.0.select(other.into().0, self.0))
            }
        }
    };
}

numbers!(Floats, f32, min_floats, max_floats, less_floats);
numbers!(Ints, i32, min_ints, max_ints, less_ints);

impl<L: Lanes> Floats<L> {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.and(L::splat(!0 >> 1)))
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.max(low).min(high)
    }

    /// Toward zero. Each lane must fit an `i32`.
    #[inline(always)]
    pub fn truncated(self) -> Ints<L> {
        Ints(self.0.to_ints())
    }
}

impl<L: Lanes> Neg for Floats<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.xor(L::splat(1 << 31)))
    }
}

impl<L: Lanes> AddAssign for Floats<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> Ints<L> {
    #[inline(always)]
    pub fn eq(self, other: impl Into<Self>) -> Mask<L> {
        Mask(self.0.equal_ints(other.into().0))
    }

    /// Where any of `bits` is set.
    #[inline(always)]
    pub fn has(self, bits: impl Into<Self>) -> Mask<L> {
        !(self & bits.into()).eq(0)
    }

    #[inline(always)]
    pub fn to_floats(self) -> Floats<L> {
        Floats(self.0.to_floats())
    }

    /// The floats that have these bits.
    #[inline(always)]
    pub fn as_floats(self) -> Floats<L> {
        Floats(self.0)
    }

    /// See [`Lanes::gather`].
    #[inline(always)]
    pub fn gather(self, items: &[u32]) -> Self {
        Self(self.0.gather(items))
    }

    /// See [`Lanes::gather_quads`].
    #[inline(always)]
    pub fn gather_quads(self, items: &[[u32; 4]]) -> [Self; 4] {
        let [a, b, c, d] = self.0.gather_quads(items);
        [Self(a), Self(b), Self(c), Self(d)]
    }
}

impl<L: Lanes> Shl<u32> for Ints<L> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.shift_left(bits))
    }
}

impl<L: Lanes> Shr<u32> for Ints<L> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0.shift_right(bits))
    }
}

impl<L: Lanes> Mask<L> {
    #[inline(always)]
    pub fn none() -> Self {
        Self(L::splat(0))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.bits() != 0
    }

    /// The numbers of the lanes that are set.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        let bits = self.0.bits();
        (0..L::COUNT).filter(move |lane| bits >> lane & 1 != 0)
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.xor(L::splat(!0)))
    }
}

impl<L: Lanes> BitOrAssign for Mask<L> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
