//! The keys of tiles, objects and collision shapes, from the most particular to the most general.

use super::tileset::{Collision, TileUse};
use crate::level::{Level, Meaning, Name, PaintId, PaintKind, Properties, Role};

/// The keys of a tile or an object, up to those of its layer. With no class, `stand_in` is the key
/// under which its built-in properties are listed.
pub(super) fn names(
    level: &mut Level,
    tile: Option<&TileUse>,
    class: Option<&str>,
    properties: &Properties,
    stand_in: &str,
) -> Vec<Name> {
    let mut names = Vec::from_iter(tile.map(|tile| level.key(&tile.key(), Role::Tile(tile.id))));
    names.extend(class.map(|class| level.name(class, None)));
    names.extend(level.property_keys(properties));
    for terrain in tile.iter().flat_map(|tile| &tile.tile().terrains) {
        names.push(level.label("terrain", terrain, Role::Terrain));
    }
    names.extend(level.own_meanings(class.unwrap_or(stand_in), properties));
    if let Some(tile) = tile {
        let whole_set = format!("{}:*", tile.set.name);
        level.key(&whole_set, Role::Tileset);
        names.push(level.name(&whole_set, None));
    }
    names
}

pub(super) fn collision_paint(level: &mut Level, shape: &Collision) -> PaintId {
    let mut names = names(level, None, shape.class.as_deref(), &shape.properties, "shape");
    names.push(level.name("collision", Some(Meaning::Wall)));
    level.add_paint(PaintKind::Object, names)
}
