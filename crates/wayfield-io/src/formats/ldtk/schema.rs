//! The parts of LDtk's JSON that are read.

use crate::error::quoted;
use crate::input;
use crate::limits::MAX_NAME_BYTES;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// LDtk writes `null` for an empty list, name or number.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// Names are bounded, as they are copied for each thing that they apply to.
fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name: String = or_default(from)?;
    let past = || D::Error::custom(format!("a name is past the limit of {MAX_NAME_BYTES} bytes"));
    (name.len() <= MAX_NAME_BYTES).then_some(name).ok_or_else(past)
}

/// A file that a script has rewritten may have `1.0` or `"1"` for 1. `null` is 0.
fn number<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let text = Option::<&RawValue>::deserialize(from)?.map_or("0", RawValue::get);
    let number = input::number(text.trim_matches('"')).filter(|number| number.is_finite());
    number.ok_or_else(|| D::Error::custom(format!("{} is not a number", quoted(text))))
}

fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    number(from).map(|number| number as i64)
}

/// A size in pixels or cells.
fn size<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let size = number(from)?;
    let wrong =
        || D::Error::custom(format!("a size is {size}, which is past its limits or not whole"));
    (size.fract() == 0.0 && (1.0..=u32::MAX.into()).contains(&size))
        .then_some(size)
        .ok_or_else(wrong)
}

/// A project, or one of its worlds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct World<'a> {
    #[serde(deserialize_with = "name")]
    pub identifier: String,
    #[serde(deserialize_with = "name")]
    pub world_layout: String,
    #[serde(borrow, deserialize_with = "or_default")]
    pub levels: Vec<Level<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub worlds: Vec<World<'a>>,
    #[serde(deserialize_with = "or_default")]
    pub defs: Definitions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
    pub enums: Vec<Enum>,
    pub external_enums: Vec<Enum>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    #[serde(deserialize_with = "name")]
    pub identifier: String,
    #[serde(deserialize_with = "or_default")]
    pub int_grid_values: Vec<IntGridValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct IntGridValue {
    #[serde(deserialize_with = "whole")]
    pub value: i64,
    #[serde(deserialize_with = "name")]
    pub identifier: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    #[serde(deserialize_with = "whole")]
    pub uid: i64,
    #[serde(deserialize_with = "whole")]
    pub tags_source_enum_uid: i64,
    #[serde(deserialize_with = "or_default")]
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EnumTag {
    #[serde(deserialize_with = "name")]
    pub enum_value_id: String,
    pub tile_ids: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Enum {
    #[serde(deserialize_with = "whole")]
    pub uid: i64,
    #[serde(deserialize_with = "name")]
    pub identifier: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level<'a> {
    #[serde(default, deserialize_with = "name")]
    pub identifier: String,
    #[serde(default, deserialize_with = "number")]
    pub world_x: f64,
    #[serde(default, deserialize_with = "number")]
    pub world_y: f64,
    #[serde(default, deserialize_with = "whole")]
    pub world_depth: i64,
    #[serde(deserialize_with = "size")]
    pub px_wid: f64,
    #[serde(deserialize_with = "size")]
    pub px_hei: f64,
    pub external_rel_path: Option<String>,
    #[serde(borrow, default, deserialize_with = "or_default")]
    pub layer_instances: Vec<Layer<'a>>,
}

/// What counts of a level's own file, when its project is read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ExternalLevel<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    pub layer_instances: Vec<Layer<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Layer<'a> {
    #[serde(rename = "__identifier", deserialize_with = "name")]
    pub identifier: String,
    #[serde(rename = "__type", deserialize_with = "name")]
    pub kind: String,
    #[serde(rename = "__cWid", deserialize_with = "number")]
    pub columns: f64,
    #[serde(rename = "__cHei", deserialize_with = "number")]
    pub rows: f64,
    #[serde(rename = "__gridSize", deserialize_with = "size")]
    pub grid_size: f64,
    #[serde(rename = "__pxTotalOffsetX", deserialize_with = "number")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", deserialize_with = "number")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<f64>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// Lists of [`Tile`], which are long, and are read only if the tileset has tags.
    #[serde(borrow)]
    pub grid_tiles: Option<&'a RawValue>,
    #[serde(borrow)]
    pub auto_layer_tiles: Option<&'a RawValue>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub entity_instances: Vec<Entity<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub px: [f64; 2],
    #[serde(rename = "t", deserialize_with = "whole")]
    pub id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity<'a> {
    #[serde(default, rename = "__identifier", deserialize_with = "name")]
    pub identifier: String,
    pub px: [f64; 2],
    #[serde(default, rename = "__pivot", deserialize_with = "or_default")]
    pub pivot: [f64; 2],
    #[serde(default, deserialize_with = "number")]
    pub width: f64,
    #[serde(default, deserialize_with = "number")]
    pub height: f64,
    /// A list of strings.
    #[serde(borrow, rename = "__tags")]
    pub tags: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "or_default")]
    pub field_instances: Vec<Field<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Field<'a> {
    #[serde(rename = "__identifier", deserialize_with = "name")]
    pub identifier: String,
    #[serde(borrow, rename = "__value")]
    pub value: Option<&'a RawValue>,
}
