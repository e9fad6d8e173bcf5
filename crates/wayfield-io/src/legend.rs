//! What the keys of a level mean.

use crate::error::{Error, Result, quoted};
use crate::input::{Source, number, unquoted};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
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

/// What keys mean, for every format. It overrides what a format or a file says of the same key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    meanings: BTreeMap<String, Meaning>,
    pub(crate) others: Option<Meaning>,
}

impl Legend {
    /// A legend that says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file with one [rule](Legend::with_rule) a line. A line that starts with `#` is a
    /// comment.
    ///
    /// # Errors
    /// If the file cannot be read, or a line is no rule.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path, crate::read_file(&path)?)
    }

    /// As [`Legend::open`], for a file that is in memory. Errors call it `name`.
    ///
    /// # Errors
    /// If a line is no rule.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let source = Source::decode(name.as_ref(), bytes)?;
        source.statements().try_fold(Self::new(), |legend, line| {
            let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let rule = legend.with_rule(verb.trim_start_matches('-'), unquoted(rest));
            rule.map_err(|error| source.error(line, error.message()))
        })
    }

    /// Gives a key a meaning, in place of any that it had.
    #[must_use]
    pub fn with(mut self, key: &str, meaning: Meaning) -> Self {
        self.meanings.insert(canonical(key), meaning);
        self
    }

    /// Gives a meaning to the cells whose keys have none, which are an error otherwise.
    #[must_use]
    pub fn with_others(self, meaning: Meaning) -> Self {
        Self { others: Some(meaning), ..self }
    }

    /// Adds a rule as it is typed: `cost` or `breach` with `KEY=N`, `wall` or `ignore` with `KEY`,
    /// or `others` with `wall` or `ignore`.
    ///
    /// # Errors
    /// If it is none of these, or the number is negative, NaN or past the limit.
    pub fn with_rule(self, verb: &str, argument: &str) -> Result<Self> {
        let with_number = |meaning: fn(f64) -> Meaning| {
            let parts = argument.rsplit_once('=').filter(|(key, _)| !key.is_empty());
            let Some((key, Some(value))) = parts.map(|(key, value)| (key, number(value))) else {
                let found = quoted(argument);
                return Err(Error::new(format!("{verb} takes KEY=NUMBER, not {found}")));
            };
            // A lone space is a letter of a text map.
            let key = if key.trim().is_empty() { key } else { unquoted(key) };
            Ok((key, meaning(value).checked(key)?))
        };
        let (key, meaning) = match (verb.to_lowercase().as_str(), argument) {
            ("cost", _) => with_number(Meaning::Cost)?,
            ("breach", _) => with_number(Meaning::Breach)?,
            ("wall" | "ignore", "") => return Err(Error::new(format!("{verb} takes a key"))),
            ("wall", key) => (key, Meaning::Wall),
            ("ignore", key) => (key, Meaning::Ignore),
            ("others", "wall") => return Ok(self.with_others(Meaning::Wall)),
            ("others", "ignore") => return Ok(self.with_others(Meaning::Ignore)),
            _ => {
                return Err(Error::new(format!(
                    "{} is no rule; write 'cost KEY=N', 'wall KEY', 'breach KEY=N', 'ignore KEY', \
                     'others wall' or 'others ignore'",
                    quoted(format!("{verb} {argument}").trim_end())
                )));
            }
        };
        Ok(self.with(key, meaning))
    }

    /// What this legend says of a key.
    pub fn get(&self, key: &str) -> Option<Meaning> {
        self.meanings.get(&canonical(key)).copied()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(String::as_str)
    }
}

/// One spelling for each key: a colour's digits may be typed in either case.
pub(crate) fn canonical(key: &str) -> String {
    let digits = key.strip_prefix('#').unwrap_or_default();
    let is_color = digits.len() >= 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if is_color { key.to_ascii_lowercase() } else { key.into() }
}
