//! A picture of obstacles and a route, as SVG or as pixels.

use crate::error::Result;
use crate::picture::{Color, Picture, View};
use std::io::{self, Write};
use wayfield::Point;
use wayfield::visibility::Obstacles;

/// The longer side of a chart without its margin, and that margin, in pixels.
const SIZE: f64 = 1200.0;
const MARGIN: f64 = 16.0;
const ROUTE_WIDTH: f32 = 2.5;

const FREE: Color = Color::hex(0x16324f);
const SOLID: Color = Color::hex(0xb9b08f);
const ROUTE: Color = Color::hex(0xff7a45);
const START: Color = Color::hex(0x7ee08a);

/// Obstacles, a route and its ends, fitted to about 1,200 pixels.
#[derive(Clone, Debug)]
pub struct Chart {
    outlines: Vec<Vec<Point>>,
    bounds: Option<[Point; 2]>,
    route: Vec<Point>,
    ends: Option<[Point; 2]>,
    y_up: bool,
}

/// A chart in pixels.
struct Layout {
    size: [u32; 2],
    /// Filled by the even-odd rule.
    solid: Vec<Vec<Point>>,
    route: Vec<Point>,
    /// A centre, a radius and a colour.
    dots: Vec<(Point, f64, Color)>,
}

impl Chart {
    /// The obstacles as they are before they grow by their radius, with y downward.
    ///
    /// # Errors
    /// If a polygon has no area.
    pub fn new(obstacles: &Obstacles) -> Result<Self> {
        let (outlines, bounds) = (obstacles.outlines()?, obstacles.bounds());
        Ok(Self { outlines, bounds, route: Vec::new(), ends: None, y_up: false })
    }

    /// Whether y points up, as on a map of the world.
    #[must_use]
    pub fn y_up(self, y_up: bool) -> Self {
        Self { y_up, ..self }
    }

    /// Shows a route through these waypoints.
    #[must_use]
    pub fn route(self, points: &[Point]) -> Self {
        Self { route: points.to_vec(), ..self }
    }

    /// Marks the start and the goal that were asked for, which a route may not reach.
    #[must_use]
    pub fn ends(self, start: impl Into<Point>, goal: impl Into<Point>) -> Self {
        Self { ends: Some([start.into(), goal.into()]), ..self }
    }

    /// Writes it as an SVG image.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let Layout { size: [width, height], solid, route, dots } = self.layout();
        let hex = |color: Color| color.channels().map(|channel| format!("{channel:02x}")).concat();
        let list = |points: &[Point]| {
            points.iter().map(|at| format!("{:.3},{:.3}", at.x, at.y)).collect::<Vec<_>>().join(" ")
        };
        let size = format!(r#"width="{width}" height="{height}""#);
        let page = format!(r#"{size} viewBox="0 0 {width} {height}" stroke="none""#);
        writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {page}>"#)?;
        writeln!(out, r##"<rect {size} fill="#{}"/>"##, hex(FREE))?;
        writeln!(out, r##"<path fill="#{}" fill-rule="evenodd" d=""##, hex(SOLID))?;
        solid.iter().try_for_each(|ring| writeln!(out, "M{}Z", list(ring)))?;
        writeln!(out, r#""/>"#)?;
        let stroke = format!(r##"stroke="#{}" stroke-width="{ROUTE_WIDTH}""##, hex(ROUTE));
        let points = list(&route);
        writeln!(
            out,
            r#"<polyline fill="none" {stroke} stroke-linejoin="round" points="{points}"/>"#
        )?;
        for (Point { x, y }, radius, color) in dots {
            let fill = hex(color);
            writeln!(out, r##"<circle cx="{x:.3}" cy="{y:.3}" r="{radius}" fill="#{fill}"/>"##)?;
        }
        writeln!(out, "</svg>")
    }

    /// Draws it, for [`Picture::write_png`].
    ///
    /// # Errors
    /// If there is no memory for the picture.
    pub fn picture(&self) -> Result<Picture> {
        let Layout { size: [width, height], solid, route, dots } = self.layout();
        let mut picture = Picture::new(width, height, FREE)?;
        let pixels = View::fit(picture.bounds(), width.max(height));
        picture.polygon(pixels, solid.iter().map(Vec::as_slice), SOLID);
        picture.line(pixels, &route, ROUTE_WIDTH, ROUTE);
        dots.into_iter()
            .for_each(|(center, radius, color)| picture.disc(pixels, center, radius, color));
        Ok(picture)
    }

    fn layout(&self) -> Layout {
        let is_sane = |at: &Point| at.x.abs() < 1e12 && at.y.abs() < 1e12;
        let route: Vec<Point> = self.route.iter().copied().filter(is_sane).collect();
        let ends = self.ends.or(route.first().zip(route.last()).map(|(&a, &b)| [a, b]));
        let ends =
            ends.into_iter().flatten().zip([START, Color::INK]).filter(|end| is_sane(&end.0));
        let shown =
            self.outlines.iter().flatten().chain(self.bounds.iter().flatten()).chain(&route);
        let shown = shown.copied().chain(ends.clone().map(|end| end.0));
        let span = |axis: fn(Point) -> f64| {
            let values = shown.clone().map(axis).map(|value| (value, value));
            values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
        };
        let ((left, right), (low, high)) = (span(|at| at.x), span(|at| at.y));
        let scale = SIZE / (right - left).max(high - low).max(1e-30);
        let place = |at: &Point| {
            let down = if self.y_up { high - at.y } else { at.y - low };
            Point::new(MARGIN + (at.x - left) * scale, MARGIN + down * scale)
        };
        let [width, height] =
            [right - left, high - low].map(|side| (side * scale + 2.0 * MARGIN).round());
        let mut solid: Vec<Vec<Point>> =
            self.outlines.iter().map(|ring| ring.iter().map(place).collect()).collect();
        if self.bounds.is_some() {
            let page = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
            solid.push(page.map(Point::from).to_vec());
        }
        let rimmed = |(at, color)| [(place(&at), 7.0, Color::PAPER), (place(&at), 5.0, color)];
        let turns = route.iter().map(|at| (place(at), 2.5, ROUTE));
        let dots = turns.chain(ends.flat_map(rimmed)).collect();
        let route = route.iter().map(place).collect();
        Layout { size: [width as u32, height as u32], solid, route, dots }
    }
}
