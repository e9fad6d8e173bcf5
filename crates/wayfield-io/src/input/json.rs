//! JSON within the limits, and with each error at its place in the file.

use super::source::Source;
use crate::error::{Error, Result};
use crate::limits::{MAX_ITEMS, MAX_NESTING};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// Lists of tiles, vertices and rules, whose items do not count toward [`MAX_ITEMS`].
pub(super) const LONG_LISTS: [&str; 5] =
    ["polygon", "polyline", "autoLayerTiles", "gridTiles", "rules"];

pub(crate) fn parse_file<'a, T: Deserialize<'a>>(source: &'a Source) -> Result<T> {
    check_limits(source)?;
    parse(source, source.text())
}

/// Reads `part`, which is a slice of a file that [`parse_file`] has read.
pub(crate) fn parse<'a, T: Deserialize<'a>>(source: &Source, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| located(source, part, &error))
}

/// A string without its quotes and escapes, or a number or flag as it stands.
pub(crate) fn text<'a>(source: &Source, part: &'a str) -> Result<Cow<'a, str>> {
    if part.contains('\\') {
        parse(source, part).map(Cow::Owned)
    } else {
        Ok(part.trim_matches('"').into())
    }
}

fn located(source: &Source, part: &str, error: &serde_json::Error) -> Error {
    let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    let cause = &cause[..cause.floor_char_boundary(200)];
    let fault =
        if error.is_data() { "the JSON has the wrong form" } else { "this is not valid JSON" };
    source.error(&part[part.floor_char_boundary(offset)..], format!("{fault}: {cause}"))
}

/// Counts the nesting, the objects and their plain values before any memory is taken for them.
fn check_limits(source: &Source) -> Result<()> {
    let text = source.text();
    let (mut depth, mut items, mut long_list_depth) = (0usize, 0, usize::MAX);
    let (mut string_start, mut last_string, mut is_escaped) = (None, "", false);
    for (at, byte) in text.bytes().enumerate() {
        let counts = depth < long_list_depth;
        match (string_start, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(start), b'"') => (last_string, string_start) = (&text[start..at], None),
            (None, b'"') => string_start = Some(at + 1),
            (None, b':') if counts => match text[at + 1..].trim_start().bytes().next() {
                Some(b'[') if LONG_LISTS.contains(&last_string) => long_list_depth = depth + 1,
                Some(b'[' | b'{' | b'n') => {}
                _ => items += 1,
            },
            (None, b'[' | b'{') => {
                items += usize::from(counts && byte == b'{');
                depth += 1;
            }
            (None, b']' | b'}') => {
                long_list_depth =
                    if depth == long_list_depth { usize::MAX } else { long_list_depth };
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(source.too_deep(&text[at..]));
        } else if items > MAX_ITEMS {
            return Err(source.too_many_items(&text[at..]));
        }
    }
    Ok(())
}

/// The names and values in an object, as they are written. The values in an array have no name.
pub(crate) fn members<'a>(source: &Source, part: &'a str) -> Result<Vec<(&'a str, &'a str)>> {
    let members = serde_json::Deserializer::from_str(part).deserialize_any(Members);
    members.map_err(|error| located(source, part, &error))
}

struct Members;

impl Members {
    fn collect<'a, E: serde::de::Error>(
        mut next: impl FnMut() -> Result<Option<(&'a str, &'a str)>, E>,
    ) -> Result<Vec<(&'a str, &'a str)>, E> {
        let all = std::iter::from_fn(|| next().transpose()).take(MAX_ITEMS + 1);
        let all = all.collect::<Result<Vec<_>, E>>()?;
        let past = || E::custom(format!("a list is past the limit of {MAX_ITEMS} items"));
        if all.len() > MAX_ITEMS { Err(past()) } else { Ok(all) }
    }
}

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a str, &'a str)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let texts = |(name, value): (&'a RawValue, &'a RawValue)| (name.get(), value.get());
        Self::collect(|| Ok(map.next_entry()?.map(texts)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        Self::collect(|| Ok(items.next_element::<&RawValue>()?.map(|item| ("", item.get()))))
    }
}
