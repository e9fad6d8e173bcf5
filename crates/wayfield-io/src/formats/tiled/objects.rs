//! Object layers. Every object is a marker, and one with an outline is also a shape.

use super::keys;
use super::layer::Layer;
use super::library::Library;
use super::object::Object;
use super::space::{Space, add, turned};
use crate::error::Result;
use crate::level::{Level, Marker, Meaning, Name, PaintKind, Shape};

pub(super) fn read(
    level: &mut Level,
    layer: &Layer,
    space: Space,
    library: &mut Library,
) -> Result<()> {
    let names = layer.names(level);
    for element in layer.element.all("object").chain(layer.element.all("objects")) {
        let object = library.object(element, &mut level.faults)?;
        add_object(level, &object, layer, &names, space).map_err(|error| element.blame(error))?;
    }
    Ok(())
}

fn add_object(
    level: &mut Level,
    object: &Object,
    layer: &Layer,
    layer_names: &[Name],
    space: Space,
) -> Result<()> {
    let position = add(layer.offset, space.object_to_cells(object.position));
    let mut parts = object.parts(space);
    for point in parts.iter_mut().flat_map(|(_, polygons)| polygons).flatten() {
        let on_screen = turned(*point, object.rotation.unwrap_or(0.0));
        *point = add(position, space.screen_to_cells(on_screen));
    }
    let tile = object.tile.as_ref();
    let mut properties = object.properties.clone();
    if let Some(tile) = tile {
        properties = properties.or(&tile.tile().properties);
    }
    let class = object.class.clone().or_else(|| tile?.tile().class.as_deref().map(Into::into));

    let mut names: Vec<_> = object.name.iter().map(|name| level.alias(name)).collect();
    names.extend(keys::names(level, tile, class.as_deref(), &properties, "object"));
    names.extend_from_slice(layer_names);
    let paint = level.add_paint(PaintKind::Object, names);

    let mut corners = parts.iter().flat_map(|(_, polygons)| polygons).flatten().copied().peekable();
    let alone = corners.peek().is_none().then_some(position);
    let marker = Marker {
        name: object.name.clone().unwrap_or_default(),
        class: class.unwrap_or_default(),
        layer: layer.name.clone(),
        area: Marker::span(corners.chain(alone), space.stagger),
        worth: properties.worth,
    };
    let index = level.add_marker(marker, paint)?;

    let mut form = Vec::new();
    for (collision, polygons) in parts {
        if collision.is_none_or(|shape| shape.properties.meaning() != Some(Meaning::Ignore)) {
            form.extend_from_slice(&polygons);
        }
        if let Some(collision) = collision {
            let paint = keys::collision_paint(level, collision);
            level.add_shape(Shape { paint, polygons, object: Some(index) })?;
        }
    }
    level.add_shape(Shape::new(paint, form))
}
