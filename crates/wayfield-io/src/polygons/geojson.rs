//! GeoJSON, with its coordinates taken as points on a plane.

use crate::error::{Error, Result, quoted};
use crate::input::{Document, Element, Source};
use serde_json::value::RawValue;
use std::path::Path;
use wayfield::Point;
use wayfield::limits::MAX_VERTICES;
use wayfield::visibility::Obstacles;

/// The polygons of a GeoJSON file, as obstacles.
///
/// Coordinates are x and y on a plane; a third is dropped. Rings may wind either way and need not
/// be closed. Polygons are numbered from 0 in the order of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoJson {
    obstacles: Obstacles,
    polygons: usize,
    skipped: usize,
}

/// The numbers stay text until they are read exactly.
type Rings<'a> = Vec<Vec<Vec<&'a RawValue>>>;

impl GeoJson {
    /// Reads a geometry, a feature or a collection of either.
    ///
    /// # Errors
    /// If the file cannot be read or is not GeoJSON, or a polygon is degenerate or not finite.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path, crate::read_file(&path)?)
    }

    /// As [`GeoJson::open`], for a file that is in memory. Errors call it `name`.
    ///
    /// # Errors
    /// If it is not GeoJSON, or a polygon is degenerate or not finite.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let source = Source::decode(name.as_ref(), bytes)?;
        let source = Source::decode(name.as_ref(), with_wild_numbers_quoted(source.text()))?;
        let mut this = Self::default();
        this.add(&Document::parse(&source)?)?;
        Ok(this)
    }

    /// Whether a file is meant as GeoJSON rather than as a level: it is named `.geojson`, or it is
    /// named `.json` and has a GeoJSON type. A file that cannot be read is not.
    pub fn is_meant(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let is_named = |name| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
        let has_type = |source: Source| {
            let text = with_wild_numbers_quoted(source.text());
            let source = Source::decode(path, text).ok()?;
            let root = Document::parse(&source).ok()?;
            Some(root.text("type")?.starts_with(|first: char| first.is_ascii_uppercase()))
        };
        let source = || crate::read_file(path).and_then(|bytes| Source::decode(path, bytes)).ok();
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

    /// The polygons, with no bounds and no radius.
    pub fn into_obstacles(self) -> Obstacles {
        self.obstacles
    }

    fn add(&mut self, object: &Element) -> Result<()> {
        let members = match object.text("type") {
            Some("FeatureCollection") => "features",
            Some("Feature") => "geometry",
            Some("GeometryCollection") => "geometries",
            Some(kind @ ("Polygon" | "MultiPolygon")) => return self.add_polygons(object, kind),
            Some("Point" | "MultiPoint" | "LineString" | "MultiLineString") => {
                self.skipped += 1;
                return Ok(());
            }
            Some("Topology") => return Err(object.error("this is TopoJSON; convert it to GeoJSON")),
            Some(kind) => return Err(object.error(format!("{} is no GeoJSON type", quoted(kind)))),
            None => return Err(object.error("a GeoJSON object needs a 'type'")),
        };
        if object.text(members).is_some() {
            return Err(object.error(format!("'{members}' must hold GeoJSON objects")));
        }
        object.all(members).try_for_each(|member| self.add(member))
    }

    fn add_polygons(&mut self, geometry: &Element, kind: &str) -> Result<()> {
        let content = geometry.child("coordinates").map_or("", |list| list.content);
        // Bounds the memory before any is taken, at up to six numbers a vertex.
        if content.bytes().filter(|&byte| byte == b',').count() > 6 * MAX_VERTICES {
            return Err(geometry.error(format!("it is past the limit of {MAX_VERTICES} vertices")));
        }
        let text =
            if kind == "Polygon" { format!("[[{content}]]") } else { format!("[{content}]") };
        let lacks_list = content.is_empty() && geometry.child("coordinates").is_some()
            || geometry.text("coordinates").is_some();
        let polygons = serde_json::from_str::<Vec<&RawValue>>(&text).ok().filter(|_| !lacks_list);
        let polygons = polygons.ok_or_else(|| geometry.blame(self.misshapen()))?;
        polygons.iter().try_for_each(|p| self.add_polygon(p)).map_err(|e| geometry.blame(e))
    }

    fn add_polygon(&mut self, polygon: &RawValue) -> Result<()> {
        let rings: Rings = serde_json::from_str(polygon.get()).map_err(|_| self.misshapen())?;
        let read_ring = |ring: &Vec<_>| ring.iter().map(|at: &Vec<_>| self.point(at)).collect();
        let mut rings =
            rings.iter().map(read_ring).collect::<Result<Vec<Vec<Point>>>>()?.into_iter();
        self.obstacles.add_with_holes(rings.next().unwrap_or_default(), rings)?;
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
