//! How a reader fills a level.

use super::contents::Level;
use super::format::Format;
use super::marker::Marker;
use super::meaning::Meaning;
use super::paint::{Builtin, Name, Paint, PaintId, PaintKind, Role, Stack, StackId, Word, WordId};
use super::properties::{Properties, is_true, looks_solid};
use super::shape::Shape;
use crate::error::{Error, Result, printable};
use crate::input::filled;
use crate::limits::{MAX_KINDS, MAX_LAYERS, MAX_MARKERS};
use wayfield::limits::{MAX_COORDINATE, MAX_SIDE};
use wayfield::{Cell, Rect};

/// The most different stacks of tiles, counting those that lie under others.
const MOST_STACKS: usize = 1 << 24;

impl Level {
    /// The cells that a header claims, if they are within the limits.
    pub(crate) fn area(origin: (i64, i64), width: u64, height: u64) -> Result<Rect> {
        if width == 0 || height == 0 {
            return Err(Error::new(format!("the map is {width} × {height}, and has no cell")));
        }
        if width.max(height) > MAX_SIDE.into() {
            return Err(Error::new(format!(
                "the map is {width} × {height} cells, past the limit of {MAX_SIDE} × {MAX_SIDE}; \
                 split it into smaller maps"
            )));
        }
        let limit = i64::from(MAX_COORDINATE);
        let fits = |start: i64, side: u64| (-limit..=limit + 1 - side as i64).contains(&start);
        if !fits(origin.0, width) || !fits(origin.1, height) {
            let message = format!("cells at {origin:?} are past the limit of ±{limit}");
            return Err(Error::new(message));
        }
        Ok(Rect::new((origin.0 as i32, origin.1 as i32), width as u32, height as u32))
    }

    /// A level in which every cell holds the first stack that will be made.
    pub(crate) fn new(format: Format, bounds: Rect) -> Result<Self> {
        let origin = (bounds.origin().x.into(), bounds.origin().y.into());
        Self::area(origin, bounds.width().into(), bounds.height().into())?;
        Ok(Self {
            path: Default::default(),
            format,
            bounds,
            stagger: None,
            cells: filled(bounds.cell_count() as usize, 0)?,
            stacks: Vec::new(),
            stack_ids: Default::default(),
            paints: Vec::new(),
            paint_ids: Default::default(),
            parts: Vec::new(),
            name_count: 0,
            property_count: 0,
            words: Vec::new(),
            word_ids: Default::default(),
            shapes: Vec::new(),
            shape_load: Default::default(),
            markers: Vec::new(),
            marker_paints: Vec::new(),
            notes: Vec::new(),
            faults: Default::default(),
            row_lines: Vec::new(),
            saved: None,
        })
    }

    /// A key, and what it means here unless the legend says otherwise.
    pub(crate) fn name(&mut self, key: &str, own: Option<Meaning>) -> Name {
        let name = self.alias(key);
        self.words[name.word.0].listed = true;
        Name { own, ..name }
    }

    /// A key that a legend may use, but that is not listed.
    pub(crate) fn alias(&mut self, key: &str) -> Name {
        self.key(key, Role::Name)
    }

    /// An unlisted key. It keeps the role that it had first.
    pub(crate) fn key(&mut self, text: &str, role: Role) -> Name {
        let word = self.word_ids.get(text).copied().unwrap_or_else(|| {
            let word = WordId(self.words.len());
            let (short, listed, looks_solid) = Default::default();
            self.words.push(Word { text: text.into(), short, role, listed, looks_solid });
            self.word_ids.insert(text.into(), word);
            word
        });
        Name { word, own: None, by: None }
    }

    /// A listed key `KIND:NAME` that also goes by its name alone, as terrains and tags do.
    pub(crate) fn label(&mut self, kind: &str, name: &str, role: Role) -> Name {
        let label = self.key(&format!("{kind}:{name}"), role);
        let word = &mut self.words[label.word.0];
        (word.short, word.listed) = (Some(name.into()), true);
        word.looks_solid |= looks_solid(name, "true");
        label
    }

    /// The key `NAME:VALUE` of each custom property.
    pub(crate) fn property_keys(&mut self, properties: &Properties) -> Vec<Name> {
        let key = |(name, value): (&str, &str)| {
            let key = self.key(&format!("{name}:{value}"), Role::Property);
            let word = &mut self.words[key.word.0];
            word.listed |= Builtin::named(name).is_none();
            word.looks_solid |= looks_solid(name, value);
            word.short = is_true(value).then(|| name.into()).or(word.short.take());
            self.property_count += 1;
            key
        };
        properties.values().map(key).collect()
    }

    /// The key of a tile, object or layer, once for each meaning that its properties give it. These
    /// come after its other keys, so that they yield to a rule for any of them.
    pub(crate) fn own_meanings(&mut self, key: &str, properties: &Properties) -> Vec<Name> {
        if let Some(word) = self.word_ids.get(key) {
            self.words[word.0].looks_solid |= properties.looks_solid();
        }
        let name = |(by, own): (_, Option<Meaning>)| {
            let name = if own.is_some() { self.name(key, own) } else { self.alias(key) };
            Name { by: Some(by), ..name }
        };
        properties.effects().map(name).collect()
    }

    pub(crate) fn add_paint(&mut self, kind: PaintKind, names: Vec<Name>) -> PaintId {
        *self.paint_ids.entry(Paint { names, kind }).or_insert_with_key(|paint| {
            self.name_count += paint.names.len();
            self.paints.push(paint.clone());
            PaintId(self.paints.len() as u32 - 1)
        })
    }

    /// Deep groups and templates multiply the names of all that is in them.
    pub(crate) fn check_name_count(&self) -> Result<()> {
        const MOST: usize = 4 * MAX_MARKERS;
        if self.name_count > MOST || self.property_count > 4 * MOST {
            let message =
                format!("tiles, objects and their layers are past the limit of {MOST} names");
            return Err(Error::new(message));
        }
        Ok(())
    }

    /// The stack of a cell that has one key, with other spellings.
    pub(crate) fn kind(
        &mut self,
        key: &str,
        own: Option<Meaning>,
        also: &[&str],
    ) -> Result<StackId> {
        self.single(PaintKind::Tile, key, own, also)
    }

    /// The stack of a cell that no layer has touched.
    pub(crate) fn blank(&mut self, key: &str, own: Meaning, also: &[&str]) -> Result<StackId> {
        self.single(PaintKind::Blank, key, Some(own), also)
    }

    fn single(
        &mut self,
        kind: PaintKind,
        key: &str,
        own: Option<Meaning>,
        also: &[&str],
    ) -> Result<StackId> {
        if self.stacks.len() == MAX_KINDS {
            let message = format!("the map is past the limit of {MAX_KINDS} kinds of cell");
            return Err(Error::new(message));
        }
        let mut names: Vec<_> = also.iter().map(|alias| self.alias(alias)).collect();
        // The format's meaning goes last, so that it yields to a legend under any spelling.
        names.insert(0, self.name(key, None));
        names.push(self.name(key, own));
        let paint = self.add_paint(kind, names);
        self.stack(None, paint)
    }

    /// Puts a paint on top of what a cell holds. A cell off the map is left out.
    pub(crate) fn paint_cell(&mut self, cell: Cell, paint: PaintId) -> Result<()> {
        let Some(index) = self.bounds.index_of(cell) else { return Ok(()) };
        let below = self.cells[index];
        let top = self.stacks[below as usize].top;
        let replaces =
            self.paint(top).kind == PaintKind::Blank && self.paint(paint).kind == PaintKind::Tile;
        if top != paint {
            self.cells[index] = self.stack((!replaces).then_some(below), paint)?;
        }
        Ok(())
    }

    fn stack(&mut self, below: Option<StackId>, top: PaintId) -> Result<StackId> {
        if let Some(&known) = self.stack_ids.get(&(below, top)) {
            return Ok(known);
        }
        let height = below.map_or(0, |below| self.stacks[below as usize].height) + 1;
        if usize::from(height) > MAX_LAYERS {
            return Err(Error::new(format!("a cell is past the limit of {MAX_LAYERS} layers")));
        }
        if self.stacks.len() == MOST_STACKS {
            let message = format!("the map is past the limit of {MOST_STACKS} stacks of tiles");
            return Err(Error::new(message));
        }
        self.check_name_count()?;
        let id = self.stacks.len() as StackId;
        self.stacks.push(Stack { below, top, height });
        self.stack_ids.insert((below, top), id);
        Ok(id)
    }

    pub(crate) fn add_shape(&mut self, shape: Shape) -> Result<()> {
        self.shape_load.add(&shape, self.bounds, self.stagger)?;
        if !shape.polygons.is_empty() {
            self.shapes.push(shape);
        }
        self.check_name_count()
    }

    /// Gives the marker's index.
    pub(crate) fn add_marker(&mut self, marker: Marker, paint: PaintId) -> Result<usize> {
        if self.markers.len() == MAX_MARKERS {
            return Err(Error::new(format!("the map is past the limit of {MAX_MARKERS} objects")));
        }
        self.markers.push(marker);
        self.marker_paints.push(paint);
        Ok(self.markers.len() - 1)
    }

    pub(crate) fn add_part(&mut self, name: &str, area: Rect) {
        self.parts.push((name.into(), area));
    }

    /// Tells the user of a choice that the reader made.
    pub(crate) fn note(&mut self, note: impl AsRef<str>) {
        const MOST: usize = 20;
        let note = printable(note.as_ref());
        if self.notes.len() < MOST && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
