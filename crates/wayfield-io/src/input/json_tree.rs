//! JSON as a tree of elements. Each depth is split into slices of the text, which keeps the
//! place of every value, and leaves a list of a million tiles as one slice.

use super::element::{Document, Element};
use super::json::{self, LONG_LISTS, members};
use super::source::Source;
use crate::error::Result;
use serde_json::value::RawValue;
use std::borrow::Cow;

pub(super) fn parse(source: &Source) -> Result<Element<'_>> {
    let root: &RawValue = json::parse_file(source)?;
    object(&mut Document::new(source), "".into(), root.get())
}

fn object<'a>(document: &mut Document<'a>, tag: Cow<'a, str>, raw: &'a str) -> Result<Element<'a>> {
    let mut element = document.element(tag, raw)?;
    for (name, value) in members(document.source, raw)? {
        let name = json::text(document.source, name)?;
        match value.as_bytes()[0] {
            b'{' => element.children.push(object(document, name, value)?),
            b'[' if value[1..].trim_start().starts_with('{') && !LONG_LISTS.contains(&&*name) => {
                for (_, item) in members(document.source, value)? {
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
                let value = json::text(document.source, value)?;
                document.attribute(&mut element, name, value)?;
            }
        }
    }
    Ok(element.finished())
}
