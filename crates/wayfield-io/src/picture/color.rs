/// An opaque sRGB colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color(pub(super) [u8; 3]);

impl Color {
    /// The colour behind captions and legends.
    pub const PAPER: Self = Self::hex(0x14161c);
    /// The colour of captions.
    pub const INK: Self = Self::hex(0xe8e6df);

    /// From `0xRRGGBB`.
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self([red, green, blue])
    }

    /// Red, green and blue.
    pub const fn channels(self) -> [u8; 3] {
        self.0
    }

    /// A colour of the palette viridis, which looks evenly spaced, also in grey and to colour-blind
    /// eyes. 0 is bright yellow, and 1 is dark purple.
    pub fn heat(share: f64) -> Self {
        Self(colorous::VIRIDIS.eval_continuous(1.0 - share.clamp(0.0, 1.0)).as_array())
    }

    /// This colour at a `share` of 0, and `other` at 1.
    #[must_use]
    pub fn mixed(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f64::from(self.0[channel]), f64::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }
}
