//! The custom properties that mean something here: `wall`, `breach`, `cost` and `worth`.

use crate::error::{Error, Result, quoted};
use crate::input::number;
use crate::legend::Meaning;
use crate::level::{Level, Name};
use wayfield::limits::MAX_COST;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Properties {
    wall: Option<bool>,
    breach: Option<f64>,
    cost: Option<f64>,
    pub worth: Option<f64>,
    /// Whether it has a flag by which other engines know a wall. That is a hint, and no more.
    pub looks_solid: bool,
}

impl Properties {
    /// Takes one property in. Those with other names, or with no value, are the game's own.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let wrong = |right: &str| {
            let (name, value) = (quoted(name), quoted(value));
            Error::new(format!("the property {name} is {value}, but must be {right}"))
        };
        let from = |min: f64| match number(value).filter(|n| (min..=MAX_COST).contains(n)) {
            None => Err(wrong(&format!("a number from {min} to {MAX_COST}"))),
            found => Ok(found),
        };
        match name.trim().to_lowercase().as_str() {
            _ if value.trim().is_empty() => {}
            "solid" | "collides" | "collision" | "blocked" => self.looks_solid |= value == "true",
            "cost" => self.cost = from(0.0)?,
            "breach" => self.breach = from(0.0)?,
            "worth" => self.worth = from(-MAX_COST)?,
            "wall" => match value.trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => self.wall = Some(true),
                "false" | "no" | "0" => self.wall = Some(false),
                _ => return Err(wrong("true or false")),
            },
            _ => {}
        }
        Ok(())
    }

    /// These, and `base` for the ones that are not set.
    pub fn or(self, base: Self) -> Self {
        Self {
            wall: self.wall.or(base.wall),
            breach: self.breach.or(base.breach),
            cost: self.cost.or(base.cost),
            worth: self.worth.or(base.worth),
            looks_solid: self.looks_solid || base.looks_solid,
        }
    }

    /// The key of whatever has these properties.
    pub fn name(self, key: &str, level: &mut Level) -> Name {
        let name = level.name(key, self.meaning());
        if self.looks_solid {
            level.hint_solid(name);
        }
        name
    }

    /// A wall with a breach cost is breakable. A breach cost of 0 is an editor's unset number.
    pub fn meaning(self) -> Option<Meaning> {
        match (self.breach, self.wall, self.cost) {
            (Some(cost), ..) if cost > 0.0 => Some(Meaning::Breach(cost)),
            (_, Some(true), _) => Some(Meaning::Wall),
            (.., Some(cost)) => Some(Meaning::Cost(cost)),
            (_, Some(false), None) => Some(Meaning::Ignore),
            _ => None,
        }
    }
}
