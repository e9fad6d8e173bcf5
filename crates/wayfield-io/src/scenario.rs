//! Moving AI scenarios: trips on a map, each with its shortest length.

use crate::error::{Result, quoted};
use crate::input::{Source, number, read_file, unquoted};
use std::path::Path;
use wayfield::{Cell, Rect};

const COLUMNS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";

/// The rows of a Moving AI scenario file.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    trips: Vec<Trip>,
}

/// One row of a [`Scenario`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// Its line in the file, from 1.
    pub line: usize,
    /// The cells of the map that it was made for.
    pub map: Rect,
    /// Where it starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The published length.
    pub length: f64,
}

impl Trip {
    /// Whether a computed length is the published one, which often has only six digits.
    ///
    /// `None` stands for no route. Files mark that with a length that is negative, infinite, or 0
    /// between different cells.
    pub fn agrees(&self, length: Option<f64>) -> bool {
        let has_route = self.length.is_finite() && (self.length > 0.0 || self.start == self.goal);
        length.map_or(!has_route, |length| {
            has_route && (length - self.length).abs() <= 1e-5 * self.length + 1e-3
        })
    }
}

impl Scenario {
    /// Reads a scenario file.
    ///
    /// # Errors
    /// If the file cannot be read, or a row is not a trip.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path, read_file(&path)?)
    }

    /// As [`Scenario::open`], for a file that is in memory. Errors call it `name`.
    ///
    /// # Errors
    /// If a row is not a trip.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let source = Source::decode(name.as_ref(), bytes)?;
        let is_blank = |text: &str| text.chars().all(|c| c.is_whitespace() || c == ';' || c == ',');
        let mut lines = source.numbered_lines().filter(|(_, text)| !is_blank(text)).peekable();
        let version = lines.next_if(|(_, text)| text.to_lowercase().trim().starts_with("version"));
        if version.is_none() && lines.peek().is_none() {
            return Err(source.error(source.end(), "the scenario is empty"));
        }
        let trips = lines.map(|(line, text)| trip(&source, line, text)).collect::<Result<_>>()?;
        Ok(Self { trips })
    }

    /// Its rows, in the file's order.
    pub fn trips(&self) -> &[Trip] {
        &self.trips
    }
}

fn trip(source: &Source, line: usize, text: &str) -> Result<Trip> {
    let split = |separator: fn(char) -> bool| -> Vec<&str> {
        text.split(separator).map(unquoted).filter(|field| !field.is_empty()).collect()
    };
    let mut fields = split(|c| c.is_whitespace() || c == ';');
    if fields.len() < 9 {
        fields = split(|c| c == ',');
    }
    // Counted from the end, because the map's name may hold spaces.
    let Some(([_, _, ..], [width, height, x0, y0, x1, y1, length])) = fields.split_last_chunk()
    else {
        return Err(source.error(text, format!("a row needs nine columns: {COLUMNS}")));
    };
    let wrong = |field: &str, kind| {
        source.error(field, format!("{} is not {kind}; a row has {COLUMNS}", quoted(field)))
    };
    let size = |field: &str| field.parse::<u32>().map_err(|_| wrong(field, "a size"));
    let place = |field: &str| field.parse::<i32>().map_err(|_| wrong(field, "a coordinate"));
    Ok(Trip {
        line,
        map: Rect::new((0, 0), size(width)?, size(height)?),
        start: Cell::new(place(x0)?, place(y0)?),
        goal: Cell::new(place(x1)?, place(y1)?),
        length: number(length).filter(|l| !l.is_nan()).ok_or_else(|| wrong(length, "a length"))?,
    })
}
