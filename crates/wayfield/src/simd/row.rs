//! A row of 16 lanes, made of as many registers as that takes.

use bytemuck::{Pod, Zeroable};
use std::mem::transmute_copy;

/// One vector register of unsigned lanes.
pub(super) trait Register: Pod {
    const LANES: usize;

    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    /// All ones in the lanes that are equal.
    fn eq(self, other: Self) -> Self;
    /// The last lane of `before`, then all but the last of `self`.
    fn shift_up(self, before: Self) -> Self;
    /// All but the first lane of `self`, then the first of `after`.
    fn shift_down(self, after: Self) -> Self;
    /// The low halves of both, lane by lane in turn.
    fn zip_low(self, other: Self) -> Self;
    fn zip_high(self, other: Self) -> Self;
    fn is_zero(self) -> bool;

    /// The first round of a transposition. Registers that zip their halves apart swap them here.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn first_round(self, other: Self) -> (Self, Self) {
        (self.zip_low(other), self.zip_high(other))
    }
}

/// 16 unsigned lanes. `add` and `sub` wrap; a mask is all ones or all zeros in each lane.
pub(crate) trait Row: Pod {
    /// The highest value of a lane.
    const MAX: u32;

    /// Keeps the low bits of `value`.
    fn splat(value: u32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    fn eq(self, other: Self) -> Self;
    /// Each lane's western neighbour. The first lane's is in `beyond`, a splat.
    fn west(self, beyond: Self) -> Self;
    /// Each lane's eastern neighbour. The last lane's is in `beyond`, a splat.
    fn east(self, beyond: Self) -> Self;
    /// Like [`Row::west`] and [`Row::east`], but the lane beyond one end is that at the other. The two
    /// together take fewer instructions.
    fn rotated(self) -> [Self; 2];
    fn is_zero(self) -> bool;
    fn lowest(self) -> u32;
    fn highest(self) -> u32;
    fn transpose(rows: &mut [Self; 16]);

    #[cfg_attr(not(unoptimized), inline(always))]
    fn not(self) -> Self {
        self.xor(Self::splat(Self::MAX))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn at_most(self, other: Self) -> Self {
        self.min(other).eq(self)
    }

    /// Reads 16 lanes of this row's width.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn load<T: Pod>(lanes: &[T; 16]) -> Self {
        const { assert!(size_of::<Self>() == size_of::<[T; 16]>()) };
        // SAFETY: both are plain data of one size.
        unsafe { transmute_copy(lanes) }
    }

    /// The inverse of [`Row::load`].
    #[cfg_attr(not(unoptimized), inline(always))]
    fn lanes<T: Pod>(self) -> [T; 16] {
        // SAFETY: both are plain data, and the call refuses a target that is larger.
        unsafe { transmute_copy(&self) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Registers<R, const N: usize>(pub [R; N]);

// SAFETY: a transparent wrapper round an array of plain data.
unsafe impl<R: Register, const N: usize> Zeroable for Registers<R, N> {}
// SAFETY: as above.
unsafe impl<R: Register, const N: usize> Pod for Registers<R, N> {}

/// Repeats a statement for each register. A loop would be copied into every caller, for the compiler to
/// unroll there, which takes it several times as long.
macro_rules! each {
    ($i:ident => $body:expr) => {{
        each!($i => $body; 0 1 2 3)
    }};
    ($i:ident => $body:expr; $($at:literal)*) => {{$(
        if const { $at < N } {
            let $i: usize = const { $at % N };
            $body;
        }
    )*}};
}

macro_rules! in_each_register {
    ($($method:ident),*) => {$(
        #[cfg_attr(not(unoptimized), inline(always))]
        fn $method(mut self, other: Self) -> Self {
            each!(i => self.0[i] = self.0[i].$method(other.0[i]));
            self
        }
    )*};
}

/// These three use no instruction set of their own, so each is optimised once and then inlined.
#[inline]
fn repeated<T: Copy>(value: T) -> [T; 16] {
    [value; 16]
}

#[inline]
fn lowest<T: Copy + Ord + Into<u32>>(lanes: [T; 16]) -> u32 {
    lanes.into_iter().fold(lanes[0], T::min).into()
}

#[inline]
fn highest<T: Copy + Ord + Into<u32>>(lanes: [T; 16]) -> u32 {
    lanes.into_iter().fold(lanes[0], T::max).into()
}

impl<R: Register, const N: usize> Row for Registers<R, N> {
    const MAX: u32 = if size_of::<Self>() == 64 { u32::MAX } else { u16::MAX as u32 };

    in_each_register!(min, max, and, or, xor, add, sub, saturating_add, eq);

    #[cfg_attr(not(unoptimized), inline(always))]
    fn lowest(self) -> u32 {
        if const { Self::MAX == u32::MAX } {
            lowest::<u32>(self.lanes())
        } else {
            lowest::<u16>(self.lanes())
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn highest(self) -> u32 {
        if const { Self::MAX == u32::MAX } {
            highest::<u32>(self.lanes())
        } else {
            highest::<u16>(self.lanes())
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn splat(value: u32) -> Self {
        // SAFETY: a row is plain data, of the size of the array that is chosen.
        unsafe {
            match const { Self::MAX == u32::MAX } {
                true => transmute_copy(&repeated(value)),
                false => transmute_copy(&repeated(value as u16)),
            }
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn west(self, beyond: Self) -> Self {
        let mut shifted = self;
        each!(i => shifted.0[i] = self.0[i].shift_up(if i == 0 { beyond.0[N - 1] } else { self.0[(i + N - 1) % N] }));
        shifted
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn east(self, beyond: Self) -> Self {
        let mut shifted = self;
        each!(i => shifted.0[i] = self.0[i].shift_down(if i + 1 == N { beyond.0[0] } else { self.0[(i + 1) % N] }));
        shifted
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn rotated(self) -> [Self; 2] {
        [self.west(self), self.east(self)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_zero(self) -> bool {
        let mut any = self.0[0];
        each!(i => any = any.or(self.0[i]));
        any.is_zero()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn transpose(rows: &mut [Self; 16]) {
        for down in 0..N {
            for across in down..N {
                let upper = transposed_block(rows, down, across);
                if across != down {
                    let lower = transposed_block(rows, across, down);
                    for i in 0..R::LANES {
                        rows[down * R::LANES + i].0[across] = lower[i];
                    }
                }
                for i in 0..R::LANES {
                    rows[across * R::LANES + i].0[down] = upper[i];
                }
            }
        }
    }
}

/// Transposes a square that is one register wide. Each round swaps one bit of the row's number
/// for one of the lane's.
#[cfg_attr(not(unoptimized), inline(always))]
fn transposed_block<R: Register, const N: usize>(
    rows: &[Registers<R, N>; 16],
    down: usize,
    across: usize,
) -> [R; 16] {
    let mut block = [R::zeroed(); 16];
    for i in 0..R::LANES {
        block[i] = rows[down * R::LANES + i].0[across];
    }
    zip_round::<R, 8>(&mut block);
    zip_round::<R, 4>(&mut block);
    zip_round::<R, 2>(&mut block);
    zip_round::<R, 1>(&mut block);
    block
}

#[cfg_attr(not(unoptimized), inline(always))]
fn zip_round<R: Register, const APART: usize>(block: &mut [R; 16]) {
    if APART >= R::LANES {
        return;
    }
    for pair in 0..R::LANES / 2 {
        let i = pair / APART * 2 * APART + pair % APART;
        let (a, b) = (block[i], block[i + APART]);
        (block[i], block[i + APART]) =
            if 2 * APART == R::LANES { a.first_round(b) } else { (a.zip_low(b), a.zip_high(b)) };
    }
}
