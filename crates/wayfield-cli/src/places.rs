//! Goals, spawn areas and the ends of routes, typed as cells or as the names of objects.

use crate::report::tell;
use crate::{Result, values};
use wayfield::{Cell, Point, Rect, limits};
use wayfield_io::{Legend, Level, Map, Marker};

pub struct Places<'a> {
    map: &'a Map,
    bounds: Rect,
    markers: Vec<Marker>,
}

/// Splits `X,Y[,WORTH]` or `NAME[,WORTH]`.
pub fn without_worth(text: &str) -> (&str, Option<f64>) {
    let split =
        text.rsplit_once(',').and_then(|(rest, worth)| Some((rest, worth.trim().parse().ok()?)));
    match split {
        Some((rest, worth)) if values::cell(text).is_err() => (rest, Some(worth)),
        _ => (text, None),
    }
}

/// A typed point, or `None` for what may be a name.
pub fn typed_point(flag: &str, text: &str) -> Result<Option<Point>> {
    let Ok(point) = values::numbers::<f64, 2>(text, "") else { return Ok(None) };
    let limit = limits::MAX_COORDINATE;
    match point.iter().all(|value| value.abs() <= limit.into()) {
        true => Ok(Some(point.into())),
        false => Err(format!("{flag}: coordinates must be from -{limit} to {limit}").into()),
    }
}

pub fn is_open(map: &Map, cell: Cell) -> bool {
    map.grid().terrain(cell).and_then(|kind| map.profile().multiplier(kind)).is_some()
}

impl<'a> Places<'a> {
    pub fn new(level: &Level, legend: &Legend, map: &'a Map) -> Self {
        Self { map, bounds: level.bounds(), markers: level.markers_with(legend) }
    }

    /// The goals that were typed, or else the level's own, each with its worth.
    pub fn goals(&self, typed: &[String]) -> Result<Vec<(Rect, f64)>> {
        let own = self.markers.iter().filter(|marker| typed.is_empty() && marker.is_goal());
        let mut goals = own.map(|marker| self.goal(marker, None)).collect::<Result<Vec<_>>>()?;
        for text in typed {
            goals
                .extend(self.typed_goals(text).map_err(|error| format!("--goal {text}: {error}"))?);
        }
        if goals.is_empty() {
            return Err(
                "there is no goal; add --goal X,Y, or --goal NAME for an object of the level"
                    .into(),
            );
        }
        let is_walled = |area: &Rect| !area.cells().any(|cell| is_open(self.map, cell));
        for area in goals.iter().map(|&(area, _)| area).filter(is_walled).take(5) {
            tell(
                "note",
                format!("the goal at {} is in a wall, and leads nobody there", area.origin()),
            );
        }
        Ok(goals)
    }

    fn typed_goals(&self, text: &str) -> Result<Vec<(Rect, f64)>> {
        let (place, worth) = without_worth(text);
        if let Ok(cell) = values::cell(place) {
            return Ok(vec![(self.on_map(cell.into())?, worth.unwrap_or(0.0))]);
        }
        let markers = self.named(place, "X,Y or X,Y,WORTH, with X and Y whole")?;
        markers.into_iter().map(|marker| self.goal(marker, worth)).collect()
    }

    fn goal(&self, marker: &Marker, worth: Option<f64>) -> Result<(Rect, f64)> {
        Ok((self.on_map(marker.area())?, worth.or(marker.worth()).unwrap_or(0.0)))
    }

    /// The spawn areas that were typed, or else the level's own.
    pub fn spawns(&self, typed: &[String]) -> Result<Vec<Rect>> {
        let areas = |text: &str| -> Result<Vec<Rect>> {
            if let Ok([x, y, width @ 1..=i32::MAX, height @ 1..=i32::MAX]) =
                values::numbers(text, "")
            {
                return Ok(vec![self.on_map(Rect::new((x, y), width as u32, height as u32))?]);
            }
            let markers = self.named(text, "X,Y,W,H, with W and H 1 or more")?;
            markers.into_iter().map(|marker| self.on_map(marker.area())).collect()
        };
        let own = self.markers.iter().filter(|marker| typed.is_empty() && marker.is_spawn());
        let mut spawns =
            own.map(|marker| self.on_map(marker.area())).collect::<Result<Vec<_>>>()?;
        for text in typed {
            spawns.extend(areas(text).map_err(|error| format!("--spawn {text}: {error}"))?);
        }
        Ok(spawns)
    }

    /// Each typed cell, and one cell for each object with a typed name.
    pub fn cells(&self, flag: &str, typed: &[String]) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        for text in typed {
            let found = values::cell(text).map(|cell| vec![cell]).or_else(|_| {
                let markers = self.named(text, "X,Y, two whole numbers")?;
                markers.into_iter().map(|marker| self.middle(marker)).collect::<Result<_>>()
            });
            cells.extend(found.map_err(|error| format!("{flag} {text}: {error}"))?);
        }
        Ok(cells)
    }

    /// One end of a route on the cells.
    pub fn end(&self, flag: &str, text: &str) -> Result<Cell> {
        match typed_point(flag, text)? {
            Some(point) if point.x.fract() == 0.0 && point.y.fract() == 0.0 => Ok(point.cell()),
            Some(_) => {
                Err(format!("{flag}: a cell is two whole numbers; for a point, add --any-angle")
                    .into())
            }
            None => Ok(self.only(text).map_err(|error| format!("{flag} {text}: {error}"))?),
        }
    }

    /// The cell of the one object with this name, or else with this class or layer.
    fn only(&self, name: &str) -> Result<Cell> {
        let mut found = self.named(name, "X,Y")?;
        let is_own_name = |marker: &&Marker| marker.name().to_lowercase() == name.to_lowercase();
        if found.iter().any(is_own_name) {
            found.retain(is_own_name);
        }
        if let [only] = found[..] {
            return self.middle(only);
        }
        let some: Vec<_> =
            found.iter().take(6).map(|marker| marker.area().origin().to_string()).collect();
        let more = if found.len() > some.len() { " and more" } else { "" };
        Err(format!(
            "{} objects are called so, at {}{more}; give one as X,Y",
            found.len(),
            some.join(", ")
        )
        .into())
    }

    /// The open cell of an object that is nearest to its middle.
    fn middle(&self, marker: &Marker) -> Result<Cell> {
        let area = self.on_map(marker.area())?;
        let rank = |&cell: &Cell| {
            (!is_open(self.map, cell), cell.center().distance(area.center()).to_bits())
        };
        Ok(area.cells().min_by_key(rank).unwrap_or(area.origin()))
    }

    fn named(&self, name: &str, form: &str) -> Result<Vec<&Marker>> {
        let found: Vec<_> =
            self.markers.iter().filter(|m| !name.is_empty() && m.is_called(name)).collect();
        if found.is_empty() {
            return Err(format!(
                "write {form}, or the name of an object that `wayfield info` lists"
            )
            .into());
        }
        Ok(found)
    }

    /// The part of an area that is on the map.
    fn on_map(&self, area: Rect) -> Result<Rect> {
        let off = || format!("{} is off the map, which covers {}", area.origin(), self.bounds);
        Ok(area.intersection(self.bounds).ok_or_else(off)?)
    }
}
