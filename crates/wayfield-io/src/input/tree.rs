//! The choice between XML and JSON.

use super::element::Element;
use super::source::Source;
use super::{json_tree, xml_tree};
use crate::error::Result;

/// Reads XML or JSON. The long lists that level editors write are left as `content`.
pub(crate) fn parse_tree(source: &Source) -> Result<Element<'_>> {
    let text = source.text().trim_start();
    match text.as_bytes().first() {
        Some(b'<') => xml_tree::parse(source),
        Some(b'{') => json_tree::parse(source),
        _ => Err(source.error(text, "this is neither XML nor a JSON object")),
    }
}
