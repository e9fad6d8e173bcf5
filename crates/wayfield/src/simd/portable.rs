//! Plain arrays of 128 bits, which the compiler vectorises where it can.

use super::row::{Register, Registers};
use super::{Row, Simd, Task};
use std::array::from_fn;

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Portable>()
}

macro_rules! array_register {
    ($name:ident, $lane:ty, $lanes:literal) => {
        register!($name, [$lane; $lanes]);

        impl Register for $name {
            const LANES: usize = $lanes;

            binary! {
                min(a, b) => from_fn(|i| a[i].min(b[i]));
                max(a, b) => from_fn(|i| a[i].max(b[i]));
                and(a, b) => from_fn(|i| a[i] & b[i]);
                or(a, b) => from_fn(|i| a[i] | b[i]);
                xor(a, b) => from_fn(|i| a[i] ^ b[i]);
                add(a, b) => from_fn(|i| a[i].wrapping_add(b[i]));
                sub(a, b) => from_fn(|i| a[i].wrapping_sub(b[i]));
                saturating_add(a, b) => from_fn(|i| a[i].saturating_add(b[i]));
                eq(a, b) => from_fn(|i| if a[i] == b[i] { <$lane>::MAX } else { 0 });
                shift_up(a, b) => from_fn(|i| if i == 0 { b[$lanes - 1] } else { a[i - 1] });
                shift_down(a, b) => from_fn(|i| if i + 1 == $lanes { b[0] } else { a[i + 1] });
                zip_low(a, b) => from_fn(|i| [a, b][i % 2][i / 2]);
                zip_high(a, b) => from_fn(|i| [a, b][i % 2][($lanes + i) / 2]);
            }

            #[inline(always)]
            fn is_zero(self) -> bool {
                self.0 == [0; $lanes]
            }
        }
    };
}

array_register!(U16x8, u16, 8);
array_register!(U32x4, u32, 4);

struct Portable;

impl Simd for Portable {
    type Narrow = Registers<U16x8, 2>;
    type Wide = Registers<U32x4, 4>;

    #[inline(always)]
    fn narrow(row: Self::Wide) -> Self::Narrow {
        Row::load(&row.lanes::<u32>().map(|lane| lane as u16))
    }

    #[inline(always)]
    fn widen(row: Self::Narrow) -> Self::Wide {
        Row::load(&row.lanes::<u16>().map(u32::from))
    }
}
