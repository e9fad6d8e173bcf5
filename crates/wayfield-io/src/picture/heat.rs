//! A field as a heat map.

use super::canvas::Picture;
use super::color::Color;
use super::view::View;
use crate::error::{Error, Result};
use crate::level::Stagger;
use crate::map::Map;
use wayfield::limits::MAX_CELLS;
use wayfield::spaces::{Graph, SpaceField};
use wayfield::{Cell, Field, Grid, Point, Profile, Rect, Step};

const WALL: Color = Color::hex(0x08080a);
const NO_ROUTE: Color = Color::hex(0x8b8d94);
const STRUCTURE: Color = Color::hex(0xe8833a);
const GOAL: Color = Color::hex(0xe0243c);
const ROUTE: Color = Color::hex(0xffffff);

/// Pixels to a cell from which arrows can be read.
const ARROW_SCALE: f64 = 12.0;
const LEGEND_WIDTH: u32 = 480;
const LEGEND_HEIGHT: u32 = 72;

/// Draws the costs of `area` over a legend, with the routes from `starts`, and with an arrow in each
/// cell if the area is small enough. The picture's top left is the area's.
///
/// # Errors
/// If the area is empty or past the limit.
pub fn heat_map(grid: &Grid, field: &Field, area: Rect, starts: &[Cell]) -> Result<Picture> {
    if area.is_empty() || area.cell_count() > MAX_CELLS {
        return Err(Error::new(format!("a heat map cannot show {area}")));
    }
    let goals = field.goals().filter_map(|(_, goal)| goal.area().intersection(area));
    let heat = Heat {
        grid,
        profile: field.profile(),
        area,
        stagger: None,
        cost: &|cell| field.cost(cell),
        next: &|cell| if let Step::Go(next) = field.step(cell) { Some(next) } else { None },
    };
    heat.draw(
        starts.iter().map(|&start| (start, field.path(start).collect())),
        goals.flat_map(Rect::cells),
    )
}

/// As [`heat_map`], for a field on the [graph](Stagger::graph) of a hexagonal or staggered map.
///
/// # Errors
/// If the picture would be too large.
pub fn staggered_heat_map(
    stagger: Stagger,
    map: &Map,
    field: &SpaceField<Graph>,
    starts: &[Cell],
) -> Result<Picture> {
    let area = map.grid().bounds().unwrap_or_default();
    let node = |cell: Cell| area.index_of(cell).map_or(u32::MAX, |index| index as u32);
    let width = area.width().max(1);
    let cell = |node: u32| area.origin().offset((node % width) as i32, (node / width) as i32);
    let heat = Heat {
        grid: map.grid(),
        profile: map.profile(),
        area,
        stagger: Some(stagger),
        cost: &|at| field.cost(node(at)),
        next: &|at| field.step(node(at)).toward().map(cell),
    };
    let routes = starts.iter().map(|&start| (start, field.path(node(start)).map(cell).collect()));
    heat.draw(routes, area.cells().filter(|&at| matches!(field.step(node(at)), Step::Arrived(_))))
}

/// A solved field of either kind.
struct Heat<'a> {
    grid: &'a Grid,
    profile: &'a Profile,
    area: Rect,
    stagger: Option<Stagger>,
    cost: &'a dyn Fn(Cell) -> Option<f64>,
    next: &'a dyn Fn(Cell) -> Option<Cell>,
}

impl Heat<'_> {
    /// `routes` has each start with the cells of its route.
    fn draw(
        &self,
        routes: impl Iterator<Item = (Cell, Vec<Cell>)>,
        goals: impl Iterator<Item = Cell>,
    ) -> Result<Picture> {
        let Self { grid, area, stagger, .. } = *self;
        let center = |cell: Cell| stagger.map_or(cell.center(), |stagger| stagger.center(cell));
        let extent = stagger.map_or(area, |stagger| stagger.extent(area));
        let view = View::fit(extent, extent.width().max(extent.height()).clamp(1200, 4096));
        let (width, height) = (view.pixels().width(), view.pixels().height());
        let mut picture =
            Picture::new(width.max(LEGEND_WIDTH), height + LEGEND_HEIGHT, Color::PAPER)?;

        let costs = area.cells().filter_map(self.cost);
        let range = costs.map(|cost| (cost, cost)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = range.unwrap_or_default();
        let share = |cell| Some(((self.cost)(cell)? - low) / (high - low).max(f64::MIN_POSITIVE));
        let is_open =
            |cell| grid.terrain(cell).and_then(|kind| self.profile.multiplier(kind)).is_some();
        let color = |cell| match share(cell) {
            _ if grid.structure_at(cell).is_some() => STRUCTURE,
            Some(share) => Color::heat(share),
            None if is_open(cell) => NO_ROUTE,
            None => WALL,
        };
        match stagger {
            Some(stagger) => picture.fill_staggered_cells(view, stagger, area, color),
            None => picture.fill_cells(view, color),
        }

        // Arrows and dots must fit into the flattest cells.
        let size = stagger.map_or(1.0, |stagger| stagger.size().y.min(1.0));
        for cell in area.cells().take_while(|_| view.scale() * size >= ARROW_SCALE) {
            if let (Some(next), Some(share)) = ((self.next)(cell), share(cell)) {
                let ink = if share < 0.55 { Color::PAPER } else { Color::INK };
                let ends = [center(cell), center(next)];
                draw_arrow(&mut picture, view, ends, size, ink.mixed(Color::heat(share), 0.25));
            }
        }
        for (start, route) in routes {
            let route: Vec<_> = route.into_iter().map(center).collect();
            picture.line(view, &route, (view.scale() as f32 / 8.0).max(2.0), ROUTE);
            picture.disc(view, center(start), (4.0 / view.scale()).max(0.2 * size), ROUTE);
        }
        for cell in goals {
            picture.disc(view, center(cell), (5.0 / view.scale()).max(0.3 * size), GOAL);
        }
        draw_legend(&mut picture, height as i32, range);
        Ok(picture)
    }
}

fn draw_arrow(picture: &mut Picture, view: View, [from, to]: [Point; 2], size: f64, color: Color) {
    let length = from.distance(to) / size;
    let (dx, dy) = ((to.x - from.x) / length, (to.y - from.y) / length);
    let at = |ahead: f64, aside: f64| {
        Point::new(from.x + dx * ahead - dy * aside, from.y + dy * ahead + dx * aside)
    };
    let (tail, tip) = (at(-0.28, 0.0), at(0.28, 0.0));
    let strokes = [tail, tip, at(0.08, 0.16), tip, at(0.08, -0.16)];
    picture.line(view, &strokes, (view.scale() as f32 / 20.0).max(1.0), color);
}

fn draw_legend(picture: &mut Picture, top: i32, range: Option<(f64, f64)>) {
    const MARGIN: i32 = 12;
    // Under the legend, so that nothing which was drawn past the map's edge shows.
    picture.fill(Rect::new((0, top), picture.bounds().width(), LEGEND_HEIGHT), Color::PAPER);
    let length = LEGEND_WIDTH as i32 - 2 * MARGIN;
    if let Some((low, high)) = range {
        for x in 0..length {
            let color = Color::heat(f64::from(x) / f64::from(length - 1));
            picture.fill(Rect::new((MARGIN + x, top + 10), 1, 14), color);
        }
        let decimals = if high - low < 100.0 { 1 } else { 0 };
        let label = |cost: f64| format!("{cost:.decimals$}");
        let labels = [format!("cost {}", label(low)), label(low.midpoint(high)), label(high)];
        for (text, half) in labels.iter().zip(0..) {
            let x = MARGIN + (length - 8 * text.len() as i32) * half / 2;
            picture.text((x, top + 30), text, 1, Color::INK);
        }
    }
    let entries =
        [(GOAL, "goal"), (WALL, "wall"), (STRUCTURE, "structure"), (NO_ROUTE, "no route")];
    picture.swatches((MARGIN, top + 52), &entries);
}
