//! Keys, and the lists of them that cells and shapes carry.

use super::meaning::Meaning;
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WordId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PaintId(pub u32);

pub(crate) type StackId = u32;

/// A key's spelling.
#[derive(Clone)]
pub(crate) struct Word {
    pub text: String,
    /// `collides` for `collides:true`, or `Water` for `terrain:Water`. It holds only if the level
    /// has no other key that is spelled so.
    pub short: Option<String>,
    pub role: Role,
    /// False for a mere second spelling, such as an IntGrid value's number.
    pub listed: bool,
    pub looks_solid: bool,
}

/// What a key names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A letter, colour, number, class, layer or object.
    Name,
    /// `NAME:VALUE` of a custom property, field or tag.
    Property,
    Terrain,
    /// One tile. Its key ends in this id, and a range of ids covers it.
    Tile(u32),
    /// All tiles of a tileset.
    Tileset,
}

/// The custom properties that mean something with no legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    Wall,
    Breach,
    Cost,
    Worth,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Wall, Self::Breach, Self::Cost, Self::Worth];
        all.into_iter().find(|builtin| name.trim().eq_ignore_ascii_case(builtin.name()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Breach => "breach",
            Self::Cost => "cost",
            Self::Worth => "worth",
        }
    }
}

/// A key, with the meaning that the format or the file gives it in this place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Name {
    pub word: WordId,
    pub own: Option<Meaning>,
    /// The property that gives it that meaning, or a worth.
    pub by: Option<Builtin>,
}

// A meaning's number is checked before it gets here, so it is never NaN.
impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.word.hash(state);
        if let Some(Meaning::Cost(cost) | Meaning::Breach(cost)) = self.own {
            (cost + 0.0).to_bits().hash(state);
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Paint {
    pub names: Vec<Name>,
    pub kind: PaintKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PaintKind {
    /// It stands for "nothing here", and a tile replaces it.
    Blank,
    /// A letter, pixel, value or tile, which needs a meaning.
    Tile,
    /// An object, collision shape or tag, which is decoration unless it has a meaning.
    Object,
}

#[derive(Clone, Copy)]
pub(crate) struct Stack {
    pub below: Option<StackId>,
    pub top: PaintId,
    pub height: u16,
}
