//! Custom properties. Each is a key, and `wall`, `breach`, `cost` and `worth` also mean something.

use super::meaning::Meaning;
use super::paint::Builtin;
use crate::error::{Error, quoted};
use crate::input::number;
use crate::limits::MAX_NAME_BYTES;
use std::collections::BTreeMap;
use wayfield::limits::MAX_COST;

#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    /// A list has several values.
    values: BTreeMap<String, Vec<String>>,
    wall: Option<bool>,
    breach: Option<f64>,
    cost: Option<f64>,
    pub worth: Option<f64>,
}

/// The first bad value of each built-in property. It is an error unless the legend ignores that
/// property, since a game may have a `cost` of "5 gold".
#[derive(Clone, Default)]
pub(crate) struct Faults(pub Vec<(Builtin, Error)>);

impl Properties {
    /// Takes one property in. `blame` gives a message its place in the file.
    pub fn set(
        &mut self,
        name: &str,
        value: &str,
        faults: &mut Faults,
        blame: impl FnOnce(String) -> Error,
    ) {
        let (name, value) = (name.trim(), value.trim());
        self.add_key(name, value);
        if let Some(builtin) = Builtin::named(name).filter(|_| !value.is_empty())
            && let Err(right) = self.set_builtin(builtin, value)
            && faults.0.iter().all(|&(known, _)| known != builtin)
        {
            let (property, value) = (quoted(name), quoted(value));
            let cure = format!("if it is the game's own, say --ignore {name}");
            let message =
                format!("the property {property} is {value}, but must be {right}; {cure}");
            faults.0.push((builtin, blame(message)));
        }
    }

    /// Takes a value in only as a key, as for one item of a list.
    pub fn add_key(&mut self, name: &str, value: &str) {
        // Longer ones are prose, which nobody types as a key.
        if name.len() + value.len() <= MAX_NAME_BYTES {
            let value = if is_true(value) { "true" } else { value };
            self.values.entry(name.into()).or_default().push(value.into());
        }
    }

    /// The error says what the value must be.
    fn set_builtin(&mut self, builtin: Builtin, value: &str) -> Result<(), String> {
        let from = |min: f64| match number(value).filter(|n| (min..=MAX_COST).contains(n)) {
            None => Err(format!("a number from {min} to {MAX_COST}")),
            found => Ok(found),
        };
        match builtin {
            Builtin::Cost => self.cost = from(0.0)?,
            Builtin::Breach => self.breach = from(0.0)?,
            Builtin::Worth => self.worth = from(-MAX_COST)?,
            Builtin::Wall => self.wall = Some(as_flag(value).ok_or("true or false")?),
        }
        Ok(())
    }

    /// These, and `base` for the ones that are not set.
    pub fn or(mut self, base: &Self) -> Self {
        for (name, values) in &base.values {
            self.values.entry(name.clone()).or_insert_with(|| values.clone());
        }
        Self {
            values: self.values,
            wall: self.wall.or(base.wall),
            breach: self.breach.or(base.breach),
            cost: self.cost.or(base.cost),
            worth: self.worth.or(base.worth),
        }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().flat_map(|(name, all)| all.iter().map(move |value| (&**name, &**value)))
    }

    pub(super) fn looks_solid(&self) -> bool {
        self.values().any(|(name, value)| looks_solid(name, value))
    }

    /// Each built-in property that is set, with its meaning, the strongest first. So a wall with a
    /// breach cost is breakable. A breach cost of 0 is an editor's unset number.
    pub(super) fn effects(&self) -> impl Iterator<Item = (Builtin, Option<Meaning>)> + use<> {
        let meanings = [
            (Builtin::Breach, self.breach.filter(|&cost| cost > 0.0).map(Meaning::Breach)),
            (Builtin::Wall, (self.wall == Some(true)).then_some(Meaning::Wall)),
            (Builtin::Cost, self.cost.map(Meaning::Cost)),
            (Builtin::Wall, (self.wall == Some(false)).then_some(Meaning::Ignore)),
        ];
        let worth = self.worth.map(|_| (Builtin::Worth, None));
        meanings.into_iter().filter(|(_, meaning)| meaning.is_some()).chain(worth)
    }

    /// What they make of their owner with no legend.
    pub fn meaning(&self) -> Option<Meaning> {
        self.effects().find_map(|(_, meaning)| meaning)
    }
}

/// `1` is left out, because it is more often a count.
pub(super) fn is_true(value: &str) -> bool {
    value != "1" && as_flag(value) == Some(true)
}

fn as_flag(value: &str) -> Option<bool> {
    match value.to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Whether games commonly mark a wall so. That is a hint, and no more.
pub(super) fn looks_solid(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    // In some engines a property counts just by being there.
    let is_set = if value.is_empty() { Some(true) } else { as_flag(value) };
    if has(&["solid", "collid", "collision", "block", "obstacle", "impassable", "unwalkable"]) {
        is_set == Some(!name.starts_with("no"))
    } else {
        has(&["walkable", "passable"]) && is_set == Some(name.starts_with("no"))
    }
}
