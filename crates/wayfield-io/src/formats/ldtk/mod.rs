//! LDtk projects: the values, tagged tiles and entities of every level, in world coordinates.

mod entities;
mod layers;
mod schema;
mod world;

use super::files::Files;
use super::options::ReadOptions;
use crate::error::{Error, Result, quoted};
use crate::input::{Source, json};
use crate::level::{Format, Level, Meaning};
use layers::{Frame, Painter};
use schema::{ExternalLevel, Layer, World};
use serde_json::value::RawValue;
use wayfield::{Point, Rect};
use world::Placed;

/// Whether a file is a project, or one level's own file.
pub(super) fn is_project(source: &Source) -> Result<bool> {
    let is_json = source.text().trim_start().starts_with('{');
    Ok(is_json && has_any(source, &["jsonVersion", "defs", "layerInstances"])?)
}

fn has_any(source: &Source, names: &[&str]) -> Result<bool> {
    let members = json::members(source, json::parse_file::<&RawValue>(source)?.get())?;
    Ok(members.iter().any(|(name, _)| names.contains(&name.trim_matches('"'))))
}

pub(super) fn read(source: &Source, options: &ReadOptions, files: &mut Files) -> Result<Level> {
    let project = match has_any(source, &["layerInstances"])? {
        true => World { levels: vec![json::parse(source, source.text())?], ..World::default() },
        false => json::parse(source, source.text())?,
    };
    let (levels, notes) = world::choose(&project, options)?;
    let mut open = |placed: &Placed| match &placed.level.external_rel_path {
        Some(path) if placed.level.layer_instances.is_empty() && !path.is_empty() => {
            files.open(source, "level", path)
        }
        _ => Ok(None),
    };
    let sources = levels.iter().map(&mut open).collect::<Result<Vec<_>>>()?;
    let external = sources.iter().map(|own| own.as_ref().map(json::parse_file).transpose());
    let external = external.collect::<Result<Vec<Option<ExternalLevel>>>>()?;
    let layers_of = |index: usize| match &external[index] {
        Some(own) => &own.layer_instances,
        None => &levels[index].level.layer_instances,
    };

    let mut painter = Painter::new(&project.defs, options);
    let cell = painter.cell_size(&Vec::from_iter((0..levels.len()).flat_map(layers_of)))?;
    let areas = levels.iter().map(|placed| cells_of(placed, cell)).collect::<Result<Vec<_>>>()?;
    let bounds = areas.iter().fold(Rect::default(), |bounds, &area| bounds.union(area));
    let mut level = Level::new(Format::Ldtk, bounds)?;
    notes.iter().for_each(|note| level.note(note));
    lay_out(&mut level, &levels, &areas, cell)?;
    for (index, &area) in areas.iter().enumerate() {
        let source = sources[index].as_ref().unwrap_or(source);
        let mut part = Part { name: levels[index].name(), source, area, cell, level: &mut level };
        part.read(layers_of(index), &mut painter)?;
    }
    Ok(level)
}

fn cells_of(placed: &Placed, cell: f64) -> Result<Rect> {
    let origin = ((placed.corner.x / cell).round() as i64, (placed.corner.y / cell).round() as i64);
    let side = |pixels: f64| (pixels / cell).ceil() as u64;
    let area = Level::area(origin, side(placed.level.px_wid), side(placed.level.px_hei));
    area.map_err(|error| Error::new(format!("in the level {}, {error}", quoted(placed.name()))))
}

/// Marks what lies inside a level and what lies between levels.
fn lay_out(level: &mut Level, levels: &[Placed], areas: &[Rect], cell: f64) -> Result<()> {
    level.blank("outside", Meaning::Wall, &[])?;
    let empty = level.blank("empty", Meaning::Cost(1.0), &["0"])?;
    let bounds = level.bounds();
    for (index, (placed, &area)) in levels.iter().zip(areas).enumerate() {
        let mut meets_another = false;
        for place in area.cells().filter_map(|cell| bounds.index_of(cell)) {
            meets_another |= std::mem::replace(&mut level.cells[place], empty) == empty;
        }
        // Levels that only touch may still share a cell, if their sizes are not whole cells.
        let earlier = &levels[..if meets_another { index } else { 0 }];
        if let Some(other) = earlier.iter().find(|other| other.overlaps(placed)) {
            let both = format!("{} and {}", quoted(other.name()), quoted(placed.name()));
            return Err(Error::new(format!("the levels {both} overlap; choose with --level")));
        }
        if placed.corner.x % cell != 0.0 || placed.corner.y % cell != 0.0 {
            level.note(format!("the level {} is moved to whole cells", quoted(placed.name())));
        }
        level.add_part(placed.name(), area);
    }
    Ok(())
}

/// One of LDtk's levels, as it is read into its part of the map.
struct Part<'a> {
    name: &'a str,
    source: &'a Source,
    area: Rect,
    cell: f64,
    level: &'a mut Level,
}

impl Part<'_> {
    fn read(&mut self, layers: &[Layer], painter: &mut Painter) -> Result<()> {
        // The file lists the topmost layer first.
        for layer in layers.iter().rev() {
            let (frame, name) = (self.frame(layer), layer.identifier.as_str().into());
            for entity in &layer.entity_instances {
                entities::add(self.level, self.source, &name, entity, |x, y| frame.to_cells(x, y))
                    .map_err(|error| self.blame(layer, error))?;
            }
            painter.paint_values(self.level, layer, frame).map_err(|e| self.blame(layer, e))?;
        }
        // Tags go on last, since a value replaces `empty` only where nothing lies on it.
        for layer in layers.iter().rev() {
            let frame = self.frame(layer);
            painter
                .paint_tags(self.level, self.source, layer, frame)
                .map_err(|e| self.blame(layer, e))?;
        }
        Ok(())
    }

    fn frame(&self, layer: &Layer) -> Frame {
        let x = f64::from(self.area.origin().x) + layer.offset_x / self.cell;
        let y = f64::from(self.area.origin().y) + layer.offset_y / self.cell;
        Frame { area: self.area, corner: Point::new(x, y), cell: self.cell }
    }

    fn blame(&self, layer: &Layer, error: Error) -> Error {
        if error.path().is_some() {
            return error;
        }
        let (layer, level) = (quoted(&layer.identifier), quoted(self.name));
        Error::new(format!("the layer {layer} of {level}: {error}")).in_file(self.source.path())
    }
}
