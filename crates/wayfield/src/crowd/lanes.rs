//! A number or a vector for each of four agents. As in `vector`, the bits are the same everywhere.

use bytemuck::cast;
use std::ops::{Add, Mul, Sub};
use wide::{f32x4, i32x4};

pub(crate) const LANES: usize = 4;

#[inline(always)]
pub(crate) fn splat(value: f32) -> f32x4 {
    f32x4::splat(value)
}

#[inline(always)]
pub(crate) fn positive(lanes: f32x4) -> f32x4 {
    lanes & lanes.simd_gt(f32x4::ZERO)
}

/// Within ±`most`, which is not 0: machines order zeros differently.
#[inline(always)]
pub(crate) fn clamped(lanes: f32x4, most: f32) -> f32x4 {
    lanes.fast_max(splat(-most)).fast_min(splat(most))
}

/// A mask of the lanes in which `a` and `b` are the same.
#[inline(always)]
pub(crate) fn equal(a: i32x4, b: i32x4) -> f32x4 {
    cast(a.simd_eq(b))
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Vectors {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vectors {
    /// From two signed halves of each lane, x in the lower.
    #[inline(always)]
    pub fn unpacked(halves: i32x4) -> Self {
        Self { x: ((halves << 16u32) >> 16u32).round_float(), y: (halves >> 16u32).round_float() }
    }

    /// The inverse of [`Vectors::unpacked`]. It rounds toward zero.
    #[inline(always)]
    pub fn packed(self) -> i32x4 {
        self.x.fast_trunc_int() & i32x4::splat(0xffff) | self.y.fast_trunc_int() << 16u32
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.dot(self).sqrt()
    }

    /// A quarter turn, from +x toward +y.
    #[inline(always)]
    pub fn turned(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The same directions, no longer than `most`.
    #[inline(always)]
    pub fn limited(self, most: f32x4) -> Self {
        let length = self.length();
        Self::select(length.simd_gt(most), self * (most / length), self)
    }

    #[inline(always)]
    pub fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y) }
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32x4> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
