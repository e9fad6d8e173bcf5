//! What a key can mean.

use crate::error::{Error, Result, quoted};
use std::fmt;
use wayfield::limits::MAX_COST;

/// What a key makes of its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Terrain with this multiplier: 1 for plain ground, 0.5 for a road.
    Cost(f64),
    /// A wall that nobody passes.
    Wall,
    /// On each cell a structure with this breach cost, on plain ground. An object is one structure.
    Breach(f64),
    /// Decoration: the cell is what the other layers make it, or else plain ground.
    Ignore,
}

impl Meaning {
    /// Which of two meanings in one cell wins: the higher.
    pub(crate) fn rank(self) -> u8 {
        match self {
            Self::Ignore => 0,
            Self::Cost(_) => 1,
            Self::Breach(_) => 2,
            Self::Wall => 3,
        }
    }

    /// What a number in a table means by itself. 0 and negative numbers mean walls in some games
    /// and ground in others, so the legend must say.
    pub(crate) fn of_number(value: f64) -> Option<Self> {
        if value == f64::INFINITY {
            return Some(Self::Wall);
        }
        (value > 0.0 && value <= MAX_COST).then_some(Self::Cost(value))
    }

    /// Refuses a cost that no grid could hold.
    pub(crate) fn checked(self, key: &str) -> Result<Self> {
        match self {
            Self::Cost(cost) | Self::Breach(cost) if !(0.0..=MAX_COST).contains(&cost) => {
                let key = quoted(key);
                Err(Error::new(format!("{key} has {self}, but that must be from 0 to {MAX_COST}")))
            }
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cost(cost) => write!(f, "cost {cost}"),
            Self::Wall => f.write_str("wall"),
            Self::Breach(cost) => write!(f, "breach {cost}"),
            Self::Ignore => f.write_str("ignored"),
        }
    }
}
