use super::color::Color;
use super::view::View;
use crate::error::{Error, Result};
use crate::level::Stagger;
use std::fmt;
use std::io::{self, Write};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use wayfield::{Cell, Point, Rect};

/// The side of a letter, in pixels.
const LETTER: u32 = 8;

/// Pixels to draw on. What falls off the picture is left out.
#[derive(Clone)]
pub struct Picture {
    pub(crate) pixmap: Pixmap,
    smooth: bool,
}

impl Picture {
    /// A picture of one colour.
    ///
    /// # Errors
    /// If a side is 0 or past 16,384.
    pub fn new(width: u32, height: u32, color: Color) -> Result<Self> {
        let pixmap = (width.max(height) <= 16_384).then(|| Pixmap::new(width, height)).flatten();
        let wrong = || Error::new(format!("a picture cannot be {width} × {height} pixels"));
        let mut picture = Self { pixmap: pixmap.ok_or_else(wrong)?, smooth: true };
        picture.fill(picture.bounds(), color);
        Ok(picture)
    }

    /// Whether lines and polygons get soft edges, as at first. Hard ones keep a GIF small.
    pub fn set_smooth(&mut self, smooth: bool) {
        self.smooth = smooth;
    }

    /// Its pixels.
    pub fn bounds(&self) -> Rect {
        Rect::new((0, 0), self.pixmap.width(), self.pixmap.height())
    }

    /// The colour of one pixel.
    pub fn color_at(&self, pixel: impl Into<Cell>) -> Option<Color> {
        let [red, green, blue, _] = self.rgba()[self.bounds().index_of(pixel)?];
        Some(Color([red, green, blue]))
    }

    /// Fills a rectangle of pixels.
    pub fn fill(&mut self, pixels: impl Into<Rect>, color: Color) {
        self.fill_with(pixels.into(), |_| Some(color));
    }

    /// Colours the cells of a view. Where cells share a pixel, one of them is asked.
    pub fn fill_cells(&mut self, view: View, mut color_of: impl FnMut(Cell) -> Color) {
        let mut last = None;
        self.fill_with(view.pixels(), |pixel| {
            let cell = view.cell_at(pixel);
            last =
                last.filter(|&(known, _)| known == cell).or_else(|| Some((cell, color_of(cell))));
            last.map(|(_, color)| color)
        });
    }

    /// Colours the hexagons or diamonds of `cells`, in a view of their [extent](Stagger::extent).
    /// Large ones get a border.
    pub fn fill_staggered_cells(
        &mut self,
        view: View,
        stagger: Stagger,
        cells: Rect,
        mut color_of: impl FnMut(Cell) -> Color,
    ) {
        // Soft edges would let the background shine through between cells.
        let smooth = std::mem::replace(&mut self.smooth, false);
        for cell in cells.cells() {
            let (corners, color) = (stagger.corners(cell), color_of(cell));
            self.polygon(view, [&corners[..]], color);
            if view.scale() >= 12.0 {
                let ring = [&corners[..], &corners[..1]].concat();
                self.line(view, &ring, 1.0, color.mixed(Color::PAPER, 0.2));
            }
        }
        self.smooth = smooth;
    }

    /// A disc with hard edges, of at least one pixel, kept within the view. Sizes are in cells.
    pub fn disc(&mut self, view: View, center: Point, radius: f64, color: Color) {
        let (center, radius) = (view.to_pixels(center), radius * view.scale());
        let around = Rect::from(center.cell()).grown(radius.ceil() as u32);
        let covers =
            |pixel: Cell| pixel.center().distance(center) <= radius || pixel == center.cell();
        if let Some(pixels) = around.intersection(view.pixels()) {
            self.fill_with(pixels, |pixel| covers(pixel).then_some(color));
        }
    }

    /// A line through points on the map, `width` pixels wide.
    pub fn line(&mut self, view: View, points: &[Point], width: f32, color: Color) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path(view, [points]) {
            self.pixmap.stroke_path(
                &path,
                &self.paint(color),
                &stroke,
                Transform::identity(),
                None,
            );
        }
    }

    /// Fills a polygon on the map. A ring inside another is a hole.
    pub fn polygon<'a>(
        &mut self,
        view: View,
        rings: impl IntoIterator<Item = &'a [Point]>,
        color: Color,
    ) {
        if let Some(path) = path(view, rings) {
            let paint = self.paint(color);
            self.pixmap.fill_path(&path, &paint, FillRule::EvenOdd, Transform::identity(), None);
        }
    }

    /// Writes ASCII text from a pixel, and gives the pixel after it. A letter is 8 × `zoom` square.
    pub fn text(&mut self, corner: impl Into<Cell>, text: &str, zoom: u8, color: Color) -> Cell {
        let (mut corner, zoom) = (corner.into(), i32::from(zoom.max(1)));
        let side = LETTER * zoom as u32;
        for letter in text.chars() {
            let rows = font8x8::legacy::BASIC_LEGACY
                [if letter.is_ascii() { letter } else { '?' } as usize];
            self.fill_with(Rect::new(corner, side, side), |pixel| {
                let (x, y) = ((pixel.x - corner.x) / zoom, (pixel.y - corner.y) / zoom);
                (rows[y as usize] >> x & 1 == 1).then_some(color)
            });
            corner = corner.offset(side as i32, 0);
        }
        corner
    }

    /// Writes a row of colours from a pixel, each with what it stands for.
    pub fn swatches(&mut self, corner: impl Into<Cell>, entries: &[(Color, &str)]) {
        entries.iter().fold(corner.into(), |corner, &(color, label)| {
            let swatch = Rect::new(corner, LETTER, LETTER);
            self.fill(swatch.grown(1), Color::INK.mixed(Color::PAPER, 0.6));
            self.fill(swatch, color);
            self.text(corner.offset(14, 0), label, 1, Color::INK).offset(16, 0)
        });
    }

    /// Writes it as a PNG image.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgb);
        let rgb: Vec<u8> = self.rgba().iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        Ok(writer.finish()?)
    }

    pub(super) fn rgba(&self) -> &[[u8; 4]] {
        self.pixmap.data().as_chunks().0
    }

    fn fill_with(&mut self, pixels: Rect, mut color_of: impl FnMut(Cell) -> Option<Color>) {
        let (bounds, width) = (self.bounds(), self.pixmap.width() as usize);
        let rgba = self.pixmap.data_mut().as_chunks_mut().0;
        pixels.intersection(bounds).into_iter().flat_map(Rect::cells).for_each(|pixel| {
            if let Some(Color([red, green, blue])) = color_of(pixel) {
                rgba[pixel.y as usize * width + pixel.x as usize] = [red, green, blue, u8::MAX];
            }
        });
    }

    fn paint(&self, Color([red, green, blue]): Color) -> Paint<'static> {
        let mut paint = Paint { anti_alias: self.smooth, ..Paint::default() };
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        paint
    }
}

fn path<'a>(view: View, lines: impl IntoIterator<Item = &'a [Point]>) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for line in lines {
        for (index, &point) in line.iter().enumerate() {
            let Point { x, y } = view.to_pixels(point);
            let add = if index == 0 { PathBuilder::move_to } else { PathBuilder::line_to };
            add(&mut builder, x as f32, y as f32);
        }
    }
    builder.finish()
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} × {})", self.pixmap.width(), self.pixmap.height())
    }
}
