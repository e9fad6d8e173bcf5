//! JSON as a tree of elements. Each depth is split into slices of the text, which keeps the
//! place of every value, and leaves a list of a million tiles as one slice.

use super::{Document, Element};
use crate::error::{Error, Result};
use crate::limits::{MAX_ITEMS, MAX_NESTING};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// Lists of objects that are long, and are read from their content or not at all.
const LEFT_WHOLE: [&str; 5] = ["polygon", "polyline", "autoLayerTiles", "gridTiles", "rules"];

pub(super) fn parse<'a>(document: &mut Document<'a>) -> Result<Element<'a>> {
    let source = document.source;
    if let Some(offset) = first_too_deep(source.text()) {
        return Err(document.too_deep(&source.text()[offset..]));
    }
    let root: &RawValue = serde_json::from_str(source.text()).map_err(|error| {
        let position = (error.line(), error.column().max(1));
        Error::new(malformed(&error)).in_file(source.path()).at(Some(position))
    })?;
    object(document, "".into(), root.get())
}

fn malformed(error: &serde_json::Error) -> String {
    let text = error.to_string();
    format!("this is not valid JSON: {}", text.split(" at line ").next().unwrap_or_default())
}

fn first_too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    text.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

fn object<'a>(document: &mut Document<'a>, tag: Cow<'a, str>, raw: &'a str) -> Result<Element<'a>> {
    let mut element = document.element(tag, raw)?;
    for (name, value) in members(document, raw)? {
        let name = string(document, name)?;
        match value.as_bytes()[0] {
            b'{' => element.children.push(object(document, name, value)?),
            b'[' if value[1..].trim_start().starts_with('{') && !LEFT_WHOLE.contains(&&*name) => {
                for (_, item) in members(document, value)? {
                    if item.starts_with('{') {
                        element.children.push(object(document, name.clone(), item)?);
                    }
                }
            }
            b'[' if value[1..].trim_start().starts_with(']') => {}
            b'[' => {
                let content = &value[1..value.len() - 1];
                element.children.push(Element { content, ..document.element(name, value)? });
            }
            b'n' => {}
            _ => {
                let value = string(document, value)?;
                document.attribute(&mut element, name, value)?;
            }
        }
    }
    Ok(element.finished())
}

/// A string without its quotes and escapes, or a number or flag as it stands.
fn string<'a>(document: &Document<'a>, raw: &'a str) -> Result<Cow<'a, str>> {
    if raw.contains('\\') {
        let text = serde_json::from_str(raw).map(Cow::Owned);
        return text.map_err(|error| document.source.error(raw, malformed(&error)));
    }
    Ok(raw.trim_matches('"').into())
}

/// The names and values in an object. The values in an array have no name.
fn members<'a>(document: &Document<'a>, raw: &'a str) -> Result<Vec<(&'a str, &'a str)>> {
    let members = serde_json::Deserializer::from_str(raw).deserialize_any(Members);
    members.map_err(|error| document.source.error(raw, malformed(&error)))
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
