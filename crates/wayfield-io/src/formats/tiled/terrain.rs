//! Which terrains lie on the corners and edges of a tileset's tiles.

use crate::error::Result;
use crate::input::Element;

/// The names of a tile's terrains, by the terrain types of Tiled before 1.5.
pub(super) fn of_tile<'e>(tile: &Element, types: &[&'e str]) -> Vec<&'e str> {
    indices(tile, "terrain").filter_map(|index| types.get(index).copied()).collect()
}

pub(super) fn types<'e>(tileset: &'e Element) -> Vec<&'e str> {
    names(listed(tileset, "terraintypes", "terrain", "terrains"))
}

/// Each Wang tile's id, with the names of its colours.
pub(super) fn of_wang_tiles<'e>(tileset: &'e Element) -> Result<Vec<(u32, Vec<&'e str>)>> {
    let mut found = Vec::new();
    for set in listed(tileset, "wangsets", "wangset", "wangsets") {
        let colors = |xml, json| names(set.all(xml).chain(set.all(json)));
        // Before Tiled 1.5, edges and corners had colours of their own.
        let both = colors("wangcolor", "colors");
        let apart =
            [colors("wangedgecolor", "edgecolors"), colors("wangcornercolor", "cornercolors")];
        for tile in set.all("wangtile").chain(set.all("wangtiles")) {
            let name = |(place, color): (usize, usize)| {
                let names = if both.is_empty() { &apart[place % 2] } else { &both };
                names.get(color.checked_sub(1)?).copied()
            };
            found.push((
                tile.whole("tileid")?,
                wang_id(tile).into_iter().enumerate().filter_map(name).collect(),
            ));
        }
    }
    Ok(found)
}

/// The colour of the top edge, the top right corner and so on round the tile, from 1.
fn wang_id(tile: &Element) -> Vec<usize> {
    let digits = tile.text("wangid").and_then(|text| text.strip_prefix("0x"));
    match digits.and_then(|digits| usize::from_str_radix(digits, 16).ok()) {
        Some(packed) => (0..8).map(|place| packed >> (4 * place) & 0xf).collect(),
        None => indices(tile, "wangid").collect(),
    }
}

/// The items of a list, which XML wraps in one element and JSON does not.
fn listed<'e>(
    owner: &'e Element<'e>,
    wrapper: &'e str,
    xml: &'e str,
    json: &'e str,
) -> impl Iterator<Item = &'e Element<'e>> {
    owner.all(wrapper).flat_map(move |list| list.all(xml)).chain(owner.all(json))
}

fn names<'e>(elements: impl Iterator<Item = &'e Element<'e>>) -> Vec<&'e str> {
    elements.map(|element| element.text("name").unwrap_or("unnamed")).collect()
}

/// Up to eight numbers with commas between them. One that is left out or negative names nothing.
fn indices<'e>(owner: &'e Element, name: &str) -> impl Iterator<Item = usize> + use<'e> {
    let list = owner.text(name).or(owner.child(name).map(|list| list.content));
    list.unwrap_or_default()
        .split(',')
        .take(8)
        .map(|text| text.trim().parse().unwrap_or(usize::MAX))
}
