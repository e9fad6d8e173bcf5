//! Files of edits: a line `X,Y KEY` or `OBJECT KEY` for each.

use super::build::Map;
use crate::error::{Error, Result, quoted};
use crate::input::{Source, number, unquoted};
use crate::legend::{Legend, Meanings, advice, canonical};
use crate::level::{Format, Level, Meaning, Name, Role};
use crate::limits::MAX_MARKERS;
use rustc_hash::FxHashMap;
use std::path::Path;
use wayfield::{Cell, Rect, Structure, Terrain};

/// Makes one cell of a [`Map`] what a key means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    cell: Cell,
    terrain: Terrain,
    breach_cost: Option<f64>,
}

impl Map {
    /// Reads a file with a line `X,Y KEY` for each edit, in the keys of the level that this map was
    /// built from. A line `OBJECT KEY` edits each cell of the objects with that name, class or
    /// layer. Errors call the file `name`.
    ///
    /// Costs that only the edits have are added to [`Map::profile`], so read them before it is used.
    ///
    /// # Errors
    /// If a line is no edit, a cell is off the map, or a key has no meaning.
    pub fn read_edits(
        &mut self,
        name: impl AsRef<Path>,
        bytes: Vec<u8>,
        level: &Level,
        legend: &Legend,
    ) -> Result<Vec<Edit>> {
        let source = Source::decode(name.as_ref(), bytes)?;
        let own = meanings_by_key(level, legend);
        let is_table = matches!(level.format(), Format::Csv | Format::Npy);
        let meaning = |key: &str| {
            let as_cost = || number(key).filter(|_| is_table).and_then(Meaning::of_number);
            let known = legend.get(key).or_else(|| own.get(&canonical(key)).copied());
            let unknown = || Error::new(format!("{} has no meaning{}", quoted(key), advice(key)));
            known.or_else(as_cost).or(legend.others).ok_or_else(unknown)?.checked(key)
        };
        let mut edits = Vec::new();
        for line in source.statements() {
            let (areas, key) = target(line, level).map_err(|why| source.error(line, why))?;
            let cells: u64 = areas.iter().map(|area| area.cell_count()).sum();
            if cells > 1 && edits.len() as u64 + cells > MAX_MARKERS as u64 {
                let message = format!("the objects are past the limit of {MAX_MARKERS} edits");
                return Err(source.error(line, message));
            }
            let meaning = meaning(key).map_err(|error| source.error(key, error.message()))?;
            let breach_cost = if let Meaning::Breach(cost) = meaning { Some(cost) } else { None };
            let terrain = self.terrain(meaning)?;
            let cells = areas.into_iter().flat_map(Rect::cells);
            edits.extend(cells.map(|cell| Edit { cell, terrain, breach_cost }));
        }
        Ok(edits)
    }

    /// Applies an edit. A structure that stood there loses the cell, and keeps any others.
    ///
    /// # Errors
    /// If the edit was read for another map, and is off this one.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        for grid in self.grids_mut() {
            grid.set_terrain(edit.cell, edit.terrain)?;
            if let Some(id) = grid.structure_at(edit.cell) {
                let old = grid.remove(id)?;
                if old.bounds().cell_count() > 1 {
                    let rest = Structure::from_cells(old.cells().filter(|&cell| cell != edit.cell))
                        .tags(old.get_tags())
                        .breach_cost(old.get_breach_cost())
                        .worth(old.get_worth())
                        .opaque(old.is_opaque())
                        .user_data(old.get_user_data());
                    grid.place(rest)?;
                }
            }
            if let Some(cost) = edit.breach_cost {
                grid.place(Structure::at(edit.cell).breach_cost(cost))?;
            }
        }
        Ok(())
    }
}

/// What the level's own keys come to, under each of their spellings.
fn meanings_by_key(level: &Level, legend: &Legend) -> FxHashMap<String, Meaning> {
    let mut by_key = FxHashMap::default();
    for (paint, meaning) in Meanings::new(level, legend).paints() {
        // Up to the last mention of the main key stand its other spellings. The rest are layers'.
        let main = level.main_key(paint);
        let last = paint.names.iter().rposition(|name| name.word == main).unwrap_or(0);
        let is_spelling = |n: &&Name| matches!(level.word(n.word).role, Role::Name | Role::Tile(_));
        let spelling = |name: &Name| canonical(&level.word(name.word).text);
        let spellings = paint.names[..=last].iter().filter(is_spelling);
        by_key.extend(spellings.filter_map(|name| Some((spelling(name), meaning?))));
        let layers = paint.names[last + 1..].iter().rev();
        by_key.extend(layers.filter_map(|name| Some((spelling(name), name.own?))));
    }
    by_key
}

/// The cells that a line edits, and its key.
fn target<'a>(line: &'a str, level: &Level) -> Result<(Vec<Rect>, &'a str), String> {
    let bounds = level.bounds();
    if let Some((cell, key)) = split(line) {
        let off = || format!("{cell} is off the map, which covers {bounds}");
        return bounds.contains(cell).then(|| (vec![cell.into()], key)).ok_or_else(off);
    }
    let in_quotes = |quote| line.strip_prefix(quote)?.split_once(quote);
    let words = in_quotes('"').or_else(|| in_quotes('\'')).or(line.split_once(char::is_whitespace));
    let (name, key) = words.filter(|(name, key)| !name.is_empty() && !key.is_empty()).unzip();
    let named = level.markers().iter().filter(|m| name.is_some_and(|name| m.is_called(name)));
    let areas: Vec<_> = named.filter_map(|marker| marker.area().intersection(bounds)).collect();
    let wrong =
        || format!("{} is no edit; write X,Y KEY, or an object's name and a key", quoted(line));
    key.filter(|_| !areas.is_empty()).map(|key| (areas, unquoted(key))).ok_or_else(wrong)
}

fn split(line: &str) -> Option<(Cell, &str)> {
    fn field(text: &str) -> Option<(i32, &str)> {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let (number, rest) = text.trim_start().split_once(is_separator)?;
        Some((number.parse().ok()?, rest))
    }
    let (x, rest) = field(line)?;
    let (y, key) = field(rest)?;
    (!key.is_empty()).then(|| (Cell::new(x, y), unquoted(key)))
}
