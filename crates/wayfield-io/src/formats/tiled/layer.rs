//! A map's layers, out of their groups.

use super::properties::properties;
use super::space::{Space, add};
use crate::error::{Result, quoted};
use crate::input::Element;
use crate::level::{Level, Name};
use std::sync::Arc;
use wayfield::Point;

/// A tile or object layer.
pub(super) struct Layer<'e> {
    pub element: &'e Element<'e>,
    pub name: Arc<str>,
    /// The groups that hold it, outermost first, and then itself.
    path: Vec<&'e Element<'e>>,
    /// Its own and its groups' together, in cells.
    pub offset: Point,
}

impl<'e> Layer<'e> {
    /// From the bottom layer up. Hidden layers count: collision layers are often hidden.
    pub fn all(map: &'e Element<'e>, space: Space) -> Result<Vec<Self>> {
        let mut layers = Vec::new();
        collect_layers(map, space, &mut Vec::new(), Point::default(), &mut layers)?;
        Ok(layers)
    }

    pub fn has_tiles(&self) -> bool {
        layer_kind(self.element) == "layer"
    }

    pub fn described(&self) -> String {
        format!("the layer {}", quoted(&self.name))
    }

    /// Its name, properties and class, then those of its groups from the innermost out.
    pub fn names(&self, level: &mut Level) -> Vec<Name> {
        let mut names = Vec::new();
        for element in self.path.iter().rev() {
            let name = element.text("name").unwrap_or("unnamed");
            let properties = properties(element, &mut level.faults);
            names.push(level.name(name, None));
            names.extend(level.property_keys(&properties));
            names.extend(level.own_meanings(name, &properties));
            names.extend(element.text("class").map(|class| level.alias(class)));
        }
        names
    }
}

/// `layer`, `objectgroup`, `group` or something else, in either form of file.
fn layer_kind<'e>(element: &'e Element) -> &'e str {
    match (&*element.tag, element.text("type")) {
        ("layers", Some("tilelayer")) => "layer",
        ("layers", Some(kind)) => kind,
        (tag, _) => tag,
    }
}

fn collect_layers<'e>(
    parent: &'e Element<'e>,
    space: Space,
    path: &mut Vec<&'e Element<'e>>,
    offset: Point,
    layers: &mut Vec<Layer<'e>>,
) -> Result<()> {
    const MOST: usize = 65_536;
    for element in parent.children() {
        let kind = layer_kind(element);
        if !matches!(kind, "layer" | "objectgroup" | "group") {
            continue;
        }
        let own = (element.number_or_zero("offsetx")?, element.number_or_zero("offsety")?);
        let offset = add(offset, space.screen_to_cells(own.into()));
        path.push(element);
        if kind == "group" {
            collect_layers(element, space, path, offset, layers)?;
        } else if layers.len() < MOST {
            let name = element.text("name").unwrap_or("unnamed").into();
            layers.push(Layer { element, name, path: path.clone(), offset });
        } else {
            return Err(element.error(format!("the map is past the limit of {MOST} layers")));
        }
        path.pop();
    }
    Ok(())
}
