//! The one place where bytes become text, numbers and documents.

mod bytes;
mod element;
pub(crate) mod json;
mod json_tree;
mod source;
mod tree;
mod words;
mod xml_tree;

pub use bytes::read_file;
pub(crate) use bytes::{filled, read_limited, unreadable};
pub(crate) use element::Element;
pub(crate) use source::Source;
pub(crate) use tree::parse_tree;
pub(crate) use words::{number, unquoted};
