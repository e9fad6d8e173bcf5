//! XML as a tree of elements. Entities that a file declares are never expanded.

use super::element::{Document, Element};
use super::source::Source;
use crate::error::{Result, quoted};
use crate::limits::MAX_NESTING;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

pub(super) fn parse<'a>(source: &'a Source) -> Result<Element<'a>> {
    let document = &mut Document::new(source);
    let text = source.text().trim_start();
    let from = |offset: u64| text.get(offset as usize..).unwrap_or(source.end());
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element<'a>> = Vec::new();
    loop {
        let here = from(reader.buffer_position());
        let malformed = |error| source.error(here, format!("this is not valid XML: {error}"));
        match reader.read_event().map_err(malformed)? {
            // A layer may have an element for each cell, and is read straight from its content.
            Event::Start(start) if start.name().0 == "tile" && holds_cells(open.last()) => {
                reader.read_to_end(start.name()).map_err(malformed)?;
            }
            Event::Start(_) if open.len() == MAX_NESTING => return Err(source.too_deep(here)),
            Event::Start(start) => {
                let content = from(reader.buffer_position());
                open.push(Element { content, ..element(document, &start, here)? });
            }
            Event::End(_) => {
                let Some(mut closed) = open.pop() else { continue };
                closed.content = &closed.content[..closed.content.len().saturating_sub(here.len())];
                match open.last_mut() {
                    Some(parent) => parent.children.push(closed.finished()),
                    None => return Ok(closed),
                }
            }
            Event::Eof => {
                let within = open.last().map(|last| format!(", inside {}", quoted(&last.tag)));
                let message = format!("the XML ends too soon{}", within.unwrap_or_default());
                return Err(source.error(source.end(), message));
            }
            _ => {}
        }
    }
}

fn holds_cells(element: Option<&Element>) -> bool {
    element.is_some_and(|element| element.tag == "data" || element.tag == "chunk")
}

fn element<'a>(document: &mut Document<'a>, tag: &BytesStart, at: &'a str) -> Result<Element<'a>> {
    let source = document.source;
    let malformed = |error| source.error(at, format!("this is not valid XML: {error}"));
    let mut element = document.element(tag.name().0.to_owned().into(), at)?;
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| malformed(quick_xml::Error::from(error)))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
        document.attribute(
            &mut element,
            attribute.key.0.to_owned().into(),
            value.into_owned().into(),
        )?;
    }
    Ok(element)
}
