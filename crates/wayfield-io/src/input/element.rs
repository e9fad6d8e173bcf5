//! One tree for XML and JSON, so that a format with both forms is read once.

use super::source::Source;
use super::words::number;
use crate::error::{Error, Result, quoted};
use crate::limits::{MAX_ITEMS, MAX_NAME_BYTES};
use std::borrow::Cow;
use std::fmt::Display;

/// An XML element, or a JSON object or array.
///
/// In JSON, a member that is a string, number or flag is an attribute. An object is a child with
/// the member's name as its tag, as is each object in an array. Any other array is one child.
pub(crate) struct Element<'a> {
    pub tag: Cow<'a, str>,
    /// What stands between its tags or brackets, as written.
    pub content: &'a str,
    pub(super) source: &'a Source,
    /// The text from where it starts.
    pub(super) start: &'a str,
    pub(super) attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub(super) children: Vec<Element<'a>>,
}

/// A file on its way to being a tree.
pub(super) struct Document<'a> {
    pub(super) source: &'a Source,
    items: usize,
}

impl<'a> Document<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, items: 0 }
    }

    pub(super) fn element(&mut self, tag: Cow<'a, str>, start: &'a str) -> Result<Element<'a>> {
        self.count_item(start)?;
        let (attributes, children) = (Vec::new(), Vec::new());
        Ok(Element { tag, content: &start[..0], source: self.source, start, attributes, children })
    }

    pub(super) fn attribute(
        &mut self,
        element: &mut Element<'a>,
        name: Cow<'a, str>,
        value: Cow<'a, str>,
    ) -> Result<()> {
        self.count_item(element.start)?;
        // These are copied for each thing that they apply to.
        let is_name = ["name", "type", "class", "identifier", "__identifier"].contains(&&*name);
        if is_name && value.len() > MAX_NAME_BYTES {
            return Err(
                element.error(format!("a {name} is past the limit of {MAX_NAME_BYTES} bytes"))
            );
        }
        element.attributes.push((name, value));
        Ok(())
    }

    fn count_item(&mut self, at: &str) -> Result<()> {
        self.items += 1;
        if self.items > MAX_ITEMS {
            return Err(self.source.too_many_items(at));
        }
        Ok(())
    }
}

impl<'a> Element<'a> {
    /// Gives back the spare room of its lists, which would triple the memory of many small elements.
    pub(super) fn finished(mut self) -> Self {
        self.attributes.shrink_to_fit();
        self.children.shrink_to_fit();
        self
    }

    pub fn source(&self) -> &'a Source {
        self.source
    }

    /// What a file calls itself: its root's tag in XML, or its `type` in JSON.
    pub fn kind(&self) -> &str {
        if self.tag.is_empty() { self.text("type").unwrap_or_default() } else { &self.tag }
    }

    pub fn error(&self, message: impl Display) -> Error {
        self.source.error(self.start, message)
    }

    /// Gives an error this element's place, unless it has one.
    pub fn blame(&self, error: Error) -> Error {
        if error.path().is_some() { error } else { self.error(error.message()) }
    }

    pub fn children(&self) -> &[Element<'a>] {
        &self.children
    }

    pub fn all<'s>(&'s self, tag: &'s str) -> impl Iterator<Item = &'s Element<'a>> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Element<'a>> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (&**name, &**value))
    }

    /// An attribute that is not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes().find(|&(found, _)| found == name)?;
        (!value.is_empty()).then_some(value)
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.text(name), Some("1" | "true"))
    }

    /// An attribute that is a finite number, if it is there.
    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        let read = |text| {
            let wrong = || self.error(format!("'{name}' is {}, not a number", quoted(text)));
            number(text).filter(|value| value.is_finite()).ok_or_else(wrong)
        };
        self.text(name).map(read).transpose()
    }

    pub fn number_or_zero(&self, name: &str) -> Result<f64> {
        Ok(self.number(name)?.unwrap_or(0.0))
    }

    /// An attribute that must be there, and be a whole number that fits `T`.
    pub fn whole<T: TryFrom<i64>>(&self, name: &str) -> Result<T> {
        let value = self.number(name)?.ok_or_else(|| self.error(format!("'{name}' is missing")))?;
        let whole = (value.fract() == 0.0).then(|| T::try_from(value as i64).ok()).flatten();
        whole.ok_or_else(|| {
            self.error(format!("'{name}' is {value}, which is past its limits or not whole"))
        })
    }

    /// An attribute that must be there, and be a size in pixels.
    pub fn positive(&self, name: &str) -> Result<f64> {
        match self.whole::<u32>(name)? {
            0 => Err(self.error(format!("'{name}' is 0, but must be 1 or more"))),
            size => Ok(size.into()),
        }
    }
}
