//! The form of an object or a collision shape, as polygons.

use super::space::sin_cos;
use crate::error::Result;
use crate::input::{Element, number};
use wayfield::Point;
use wayfield::limits::MAX_VERTICES;

/// Straight pieces in a quarter of an ellipse.
const PIECES: u32 = 8;
/// Half a polyline's thickness, in pixels: enough for a line along a cell border to block.
const HALF_LINE: f64 = 0.25;

#[derive(Clone)]
pub(super) enum Outline {
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    /// A point or a text, which is in nobody's way.
    Nothing,
}

impl Outline {
    /// `None` if the object does not say, which means its template's form or a rectangle.
    pub fn of(object: &Element) -> Result<Option<Self>> {
        let is = |form| object.flag(form) || object.child(form).is_some();
        let listed = |form| object.child(form).map(vertices).transpose();
        Ok(match (listed("polygon")?, listed("polyline")?) {
            (Some(points), _) => Some(Self::Polygon(points)),
            (_, Some(points)) => Some(Self::Polyline(points)),
            _ if is("ellipse") => Some(Self::Ellipse),
            _ if is("capsule") => Some(Self::Capsule),
            _ => (is("point") || is("text")).then_some(Self::Nothing),
        })
    }

    /// In pixels from the object's position, before it is turned.
    pub fn polygons(&self, size: Point) -> Vec<Vec<Point>> {
        let Point { x: width, y: height } = size;
        match self {
            Self::Polygon(points) if points.len() >= 3 => vec![points.clone()],
            Self::Polygon(points) | Self::Polyline(points) => {
                points.windows(2).filter_map(|ends| thickened(ends[0], ends[1])).collect()
            }
            Self::Nothing => Vec::new(),
            _ if width == 0.0 || height == 0.0 => {
                thickened(Point::default(), size).into_iter().collect()
            }
            Self::Rectangle => {
                vec![
                    [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
                        .map(Point::from)
                        .into(),
                ]
            }
            Self::Ellipse => vec![rounded(size, Point::new(width / 2.0, height / 2.0))],
            Self::Capsule => {
                let radius = width.min(height) / 2.0;
                vec![rounded(size, Point::new(radius, radius))]
            }
        }
    }
}

/// A rectangle whose corners are quarters of an ellipse.
fn rounded(size: Point, radius: Point) -> Vec<Point> {
    let (right, bottom) = (size.x - radius.x, size.y - radius.y);
    let centres = [(right, bottom), (radius.x, bottom), (radius.x, radius.y), (right, radius.y)];
    let mut points = Vec::new();
    for ((x, y), quarter) in centres.into_iter().zip(0..) {
        points.extend((0..=PIECES).map(|piece| {
            let (sin, cos) =
                sin_cos(90.0 * f64::from(quarter * PIECES + piece) / f64::from(PIECES));
            Point::new(x + radius.x * cos, y + radius.y * sin)
        }));
    }
    points.dedup();
    points
}

/// A thin rectangle along a line.
fn thickened(a: Point, b: Point) -> Option<Vec<Point>> {
    let scale = HALF_LINE / a.distance(b);
    let (dx, dy) = ((a.y - b.y) * scale, (b.x - a.x) * scale);
    let corners = [(a, 1.0), (b, 1.0), (b, -1.0), (a, -1.0)];
    (a != b)
        .then(|| corners.map(|(end, side)| Point::new(end.x + side * dx, end.y + side * dy)).into())
}

fn vertices(list: &Element) -> Result<Vec<Point>> {
    #[derive(serde::Deserialize)]
    struct Vertex {
        x: f64,
        y: f64,
    }
    let text = list.text("points");
    let count = text.map_or(list.content.matches('{').count(), |text| text.matches(',').count());
    if count > MAX_VERTICES {
        return Err(list.error(format!("the shape is past the limit of {MAX_VERTICES} vertices")));
    }
    let points = match text {
        Some(text) => text
            .split_whitespace()
            .map(|pair| {
                pair.split_once(',').and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?)))
            })
            .collect(),
        None => serde_json::from_str::<Vec<Vertex>>(&format!("[{}]", list.content))
            .ok()
            .map(|all| all.into_iter().map(|Vertex { x, y }| Point::new(x, y)).collect()),
    };
    points.ok_or_else(|| list.error("the shape's points are not pairs of numbers"))
}
