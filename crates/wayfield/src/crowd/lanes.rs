//! A vector for each of several agents.

use crate::simd::{Floats, Ints, Lanes, Mask};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Vectors<L> {
    pub x: Floats<L>,
    pub y: Floats<L>,
}

impl<L: Lanes> Vectors<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { x: 0.0.into(), y: 0.0.into() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<L> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length(self) -> Floats<L> {
        self.dot(self).sqrt()
    }

    /// A quarter turn, from +x toward +y.
    #[inline(always)]
    pub fn turned(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The parts along and across `axis`, which has length 1.
    #[inline(always)]
    pub fn relative_to(self, axis: Self) -> Self {
        Self { x: self.dot(axis), y: self.y * axis.x - self.x * axis.y }
    }

    /// The same directions, no longer than `most`.
    #[inline(always)]
    pub fn limited(self, most: Floats<L>) -> Self {
        let length = self.length();
        self.or_where(length.gt(most), self * (most / length))
    }

    /// Zero where the mask is not set.
    #[inline(always)]
    pub fn only(self, mask: Mask<L>) -> Self {
        Self { x: self.x.only(mask), y: self.y.only(mask) }
    }

    /// `other` where the mask is set.
    #[inline(always)]
    pub fn or_where(self, mask: Mask<L>, other: Self) -> Self {
        Self { x: self.x.or_where(mask, other.x), y: self.y.or_where(mask, other.y) }
    }
}

/// For numbers of a few hundred at most.
#[inline(always)]
pub(crate) fn floor<L: Lanes>(numbers: Floats<L>) -> Ints<L> {
    const OFFSET: i32 = 256;
    (numbers + OFFSET as f32).truncated() - OFFSET
}

impl<L: Lanes> Add for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<L: Lanes> Sub for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<L: Lanes, T: Into<Floats<L>>> Mul<T> for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        let factor = factor.into();
        Self { x: self.x * factor, y: self.y * factor }
    }
}
