//! GeoJSON, with its coordinates taken as points on a plane.

use crate::error::{Error, Result, quoted};
use crate::input::{Source, json, read_file};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::path::Path;
use wayfield::Point;
use wayfield::limits::MAX_VERTICES;
use wayfield::visibility::Obstacles;

/// The polygons of a GeoJSON file, as obstacles.
///
/// Coordinates are x and y on a plane; a third is dropped. Rings may wind either way and need not
/// be closed. Polygons are numbered from 0 in the order of the file, leaving out the empty ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoJson {
    obstacles: Obstacles,
    polygons: usize,
    skipped: usize,
    empty: usize,
}

/// A geometry, a feature or a collection. Its members are read only once its type is known.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
    #[serde(borrow)]
    geometry: Option<&'a RawValue>,
    #[serde(borrow)]
    geometries: Option<&'a RawValue>,
    #[serde(borrow)]
    features: Option<&'a RawValue>,
}

/// The numbers stay text until they are read exactly.
type Rings<'a> = Vec<Vec<Vec<&'a RawValue>>>;

impl GeoJson {
    /// Reads a geometry, a feature or a collection of either.
    ///
    /// # Errors
    /// If the file cannot be read or is not GeoJSON, or a polygon is degenerate or not finite.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path, read_file(&path)?)
    }

    /// As [`GeoJson::open`], for a file that is in memory. Errors call it `name`.
    ///
    /// # Errors
    /// If it is not GeoJSON, or a polygon is degenerate or not finite.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let source = decode(name.as_ref(), bytes)?;
        let mut this = Self::default();
        this.add(&source, json::parse_file::<&RawValue>(&source)?.get())?;
        Ok(this)
    }

    /// Whether a file is meant as GeoJSON rather than as a level: it is named `.geojson`, or it is
    /// named `.json` and has a GeoJSON type. A file that cannot be read is not.
    pub fn is_meant(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let is_named = |name| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
        let has_type = |source: Source| {
            let root: Object = json::parse_file(&source).ok()?;
            Some(root.kind?.starts_with(|first: char| first.is_ascii_uppercase()))
        };
        let source = || read_file(path).and_then(|bytes| decode(path, bytes)).ok();
        is_named("geojson") || (is_named("json") && source().and_then(has_type) == Some(true))
    }

    /// The number of polygons.
    pub fn polygon_count(&self) -> usize {
        self.polygons
    }

    /// The number of point and line geometries, which have no area and are no obstacles.
    pub fn skipped_count(&self) -> usize {
        self.skipped
    }

    /// The number of polygons that have no points, and are left out.
    pub fn empty_count(&self) -> usize {
        self.empty
    }

    /// The polygons, with no bounds and no radius.
    pub fn into_obstacles(self) -> Obstacles {
        self.obstacles
    }

    fn add(&mut self, source: &Source, text: &str) -> Result<()> {
        let untyped = || source.error(text, "a GeoJSON object needs a 'type'");
        if !text.starts_with('{') {
            return Err(untyped());
        }
        let object: Object = json::parse(source, text)?;
        let members = match object.kind.as_deref().ok_or_else(untyped)? {
            "FeatureCollection" => object.features,
            "Feature" => object.geometry,
            "GeometryCollection" => object.geometries,
            kind @ ("Polygon" | "MultiPolygon") => {
                let coordinates = object.coordinates.map_or("[]", RawValue::get);
                let added = self.add_polygons(coordinates, kind == "MultiPolygon");
                return added.map_err(|error| source.error(text, error.message()));
            }
            "Point" | "MultiPoint" | "LineString" | "MultiLineString" => {
                self.skipped += 1;
                None
            }
            "Topology" => return Err(source.error(text, "this is TopoJSON; convert it to GeoJSON")),
            kind => return Err(source.error(text, format!("{} is no GeoJSON type", quoted(kind)))),
        };
        match members.map(RawValue::get) {
            Some(list) if list.starts_with('[') => {
                let mut members =
                    json::members(source, list)?.into_iter().filter(|&(_, m)| m != "null");
                members.try_for_each(|(_, member)| self.add(source, member))
            }
            member => member.map_or(Ok(()), |member| self.add(source, member)),
        }
    }

    fn add_polygons(&mut self, coordinates: &str, is_list: bool) -> Result<()> {
        // Bounds the memory before any is taken, at up to six numbers a vertex.
        if coordinates.bytes().filter(|&byte| byte == b',').count() > 6 * MAX_VERTICES {
            return Err(Error::new(format!("it is past the limit of {MAX_VERTICES} vertices")));
        }
        if !is_list {
            return self.add_polygon(coordinates);
        }
        let polygons: Vec<&RawValue> =
            serde_json::from_str(coordinates).map_err(|_| self.misshapen())?;
        polygons.iter().try_for_each(|polygon| self.add_polygon(polygon.get()))
    }

    fn add_polygon(&mut self, text: &str) -> Result<()> {
        let rings: Rings = serde_json::from_str(text).map_err(|_| self.misshapen())?;
        if rings.iter().flatten().all(Vec::is_empty) {
            self.empty += 1;
            return Ok(());
        }
        let read_ring = |ring: &Vec<_>| ring.iter().map(|at: &Vec<_>| self.point(at)).collect();
        let mut rings =
            rings.iter().map(read_ring).collect::<Result<Vec<Vec<Point>>>>()?.into_iter();
        let outline = rings.next().unwrap_or_default();
        self.obstacles.add_with_holes(outline, rings.filter(|hole| !hole.is_empty()))?;
        self.polygons += 1;
        Ok(())
    }

    fn point(&self, position: &[&RawValue]) -> Result<Point> {
        let [x, y, ..] = position else { return Err(self.misshapen()) };
        let number = |value: &RawValue| {
            let text = value.get();
            text.parse().map_err(|_| {
                let found = if text.starts_with("\"~") {
                    "NaN or an infinity".into()
                } else {
                    quoted(text)
                };
                Error::new(format!("polygon {} has {found} where a number must be", self.polygons))
            })
        };
        Ok(Point::new(number(x)?, number(y)?))
    }

    fn misshapen(&self) -> Error {
        let form = "a list of rings, each a list of points, as in [[[0,0], [1,0], [0,1]]]";
        Error::new(format!("polygon {} must be {form}", self.polygons))
    }
}

fn decode(path: &Path, bytes: Vec<u8>) -> Result<Source> {
    Source::decode(path, with_wild_numbers_quoted(Source::decode(path, bytes)?.text()))
}

/// Python and others write `NaN` and `Infinity`, which JSON forbids. As strings of the same length
/// they are harmless in properties, and in coordinates they get an error that names the polygon.
fn with_wild_numbers_quoted(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        let mut wild = ["NaN", "Infinity", "-Infinity"].into_iter().filter(|_| !in_string);
        if let Some(word) = wild.find(|word| bytes[at..].starts_with(word.as_bytes())) {
            let word = &mut bytes[at..at + word.len()];
            word.fill(b'~');
            (word[0], word[word.len() - 1]) = (b'"', b'"');
            continue;
        }
        in_string ^= byte == b'"';
        at += if byte == b'\\' { 2 } else { 1 };
    }
    bytes
}
