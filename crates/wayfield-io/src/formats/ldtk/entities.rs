//! Entities, which are markers and shapes.

use super::schema::Entity;
use crate::error::Result;
use crate::input::{Source, json};
use crate::level::{Level, Marker, PaintKind, Properties, Role, Shape};
use crate::limits::MAX_NAME_BYTES;
use std::sync::Arc;
use wayfield::Point;

/// `to_cells` converts a point in the layer's pixels.
pub(super) fn add(
    level: &mut Level,
    source: &Source,
    layer: &Arc<str>,
    entity: &Entity,
    to_cells: impl Fn(f64, f64) -> Point,
) -> Result<()> {
    let Entity { px, pivot, width, height, identifier: class, .. } = entity;
    let outline = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
        .map(|(u, v)| to_cells(px[0] + (u - pivot[0]) * width, px[1] + (v - pivot[1]) * height));
    let (mut properties, mut name) = (Properties::default(), String::new());
    for field in &entity.field_instances {
        let Some(raw) = field.value.map(|value| value.get()) else { continue };
        for value in plain_values(source, raw)?.into_iter().filter(|value| !value.is_empty()) {
            let blame = |message| source.error(raw, message);
            match raw.starts_with('[') {
                true => properties.add_key(&field.identifier, &value),
                false => properties.set(&field.identifier, &value, &mut level.faults, blame),
            }
            if field.identifier.eq_ignore_ascii_case("name") && !raw.starts_with('[') {
                name = value;
            }
        }
    }
    let tags = plain_values(source, entity.tags.map_or("null", |tags| tags.get()))?;
    let tags = tags.iter().filter(|tag| tag.len() <= MAX_NAME_BYTES);

    let mut names = vec![level.name(class, None)];
    names.extend(level.property_keys(&properties));
    names.extend(tags.map(|tag| level.label("tag", tag, Role::Property)));
    names.extend(level.own_meanings(class, &properties));
    names.push(level.name(layer, None));
    let paint = level.add_paint(PaintKind::Object, names);
    level.add_shape(Shape::new(paint, vec![outline.into()]))?;
    let marker = Marker {
        name: name.into(),
        class: class.as_str().into(),
        layer: layer.clone(),
        area: Marker::span(outline, None),
        worth: properties.worth,
    };
    level.add_marker(marker, paint).map(drop)
}

/// A string, number or flag, or those in a list. Points and references to entities are left out.
fn plain_values(source: &Source, raw: &str) -> Result<Vec<String>> {
    let items = if raw.starts_with('[') { json::members(source, raw)? } else { vec![("", raw)] };
    let plain = items.into_iter().filter(|(_, item)| !item.starts_with(['{', '[', 'n']));
    plain.map(|(_, item)| Ok(json::text(source, item)?.into_owned())).collect()
}
