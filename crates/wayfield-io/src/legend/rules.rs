//! What the keys of a level mean.

use crate::error::{Error, Result, quoted};
use crate::input::{Source, number, read_file, unquoted};
use crate::level::Meaning;
use std::collections::BTreeMap;
use std::path::Path;

/// What keys mean, for every format. It overrides what a format or a file says of the same key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    meanings: BTreeMap<String, Meaning>,
    pub(crate) others: Option<Meaning>,
    pub(super) places: Vec<String>,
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
        Self::from_bytes(&path, read_file(&path)?)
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

    /// Says that routes start or end at the objects with this name, class or layer, so that their
    /// tiles' collision shapes are no walls. Those of a level's own goals and spawns never are.
    #[must_use]
    pub fn with_place(mut self, name: &str) -> Self {
        self.places.push(name.into());
        self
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

    pub(super) fn rules(&self) -> impl Iterator<Item = (&str, Meaning)> {
        self.meanings.iter().map(|(key, &meaning)| (key.as_str(), meaning))
    }
}

/// One spelling for each key: a colour's digits may be typed in either case.
pub(crate) fn canonical(key: &str) -> String {
    let digits = key.strip_prefix('#').unwrap_or_default();
    let is_color = digits.len() >= 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if is_color { key.to_ascii_lowercase() } else { key.into() }
}

/// A key such as `beach:0-11`, or `0-11` in a table of tile ids.
pub(super) struct TileRange<'a> {
    tileset: &'a str,
    first: u32,
    last: u32,
}

impl<'a> TileRange<'a> {
    pub fn parse(key: &'a str) -> Option<Self> {
        let (tileset, ids) = key.rsplit_once(':').unwrap_or(("", key));
        let (first, last) = ids.split_once('-')?;
        Some(Self { tileset, first: first.parse().ok()?, last: last.parse().ok()? })
    }

    /// Whether it has the tile with this key and id.
    pub fn has(&self, key: &str, id: u32) -> bool {
        (self.first..=self.last).contains(&id)
            && key.rsplit_once(':').map_or("", |(tileset, _)| tileset) == self.tileset
    }

    pub fn width(&self) -> u32 {
        self.last.saturating_sub(self.first)
    }
}
