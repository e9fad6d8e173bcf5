//! What a game starts from: a built-in scene or a level.

use super::Palette;
use std::collections::BTreeSet;
use std::rc::Rc;
use wayfield::{Cell, Field, Goal, Point, Rect, Terrain};
use wayfield_io::{Legend, Level, Map, Result};
use wayfield_scenes::{March, Recipe, Scene, Settings};

/// The built-in scenes use the kinds of terrain below this.
const FIRST_FREE_KIND: u16 = 16;

#[derive(Clone)]
pub enum Source {
    BuiltIn(Recipe),
    Level(Rc<Loaded>),
}

pub struct Loaded {
    name: String,
    about: String,
    map: Map,
    goals: Vec<Goal>,
    spawns: Vec<Rect>,
}

impl Source {
    pub fn from_level(name: String, level: &Level, legend: &Legend) -> Result<Self> {
        let (map, bounds) = (level.build(legend)?, level.bounds());
        let markers = level.markers_with(legend);
        let mut goals: Vec<_> = (markers.iter())
            .filter(|marker| marker.is_goal())
            .filter_map(|marker| {
                Some(
                    Goal::at(marker.area().intersection(bounds)?)
                        .worth(marker.worth().unwrap_or(0.0)),
                )
            })
            .collect();
        let spawns =
            markers.iter().filter(|marker| marker.is_spawn()).map(|marker| marker.area()).collect();
        let mut about =
            format!("a {} of {} × {} cells", level.format(), bounds.width(), bounds.height());
        if goals.is_empty()
            && let Some(cell) = well_connected_cell(&map, bounds)?
        {
            goals.push(Goal::at(cell));
            about += "; it names no goal, so it was given one";
        }
        Ok(Self::Level(Rc::new(Loaded { name, about, map, goals, spawns })))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(recipe) => recipe.name,
            Self::Level(level) => &level.name,
        }
    }

    pub fn about(&self) -> &str {
        match self {
            Self::BuiltIn(recipe) => recipe.about,
            Self::Level(level) => &level.about,
        }
    }

    pub(super) fn start(&self, settings: &Settings) -> Result<Box<dyn Scene>> {
        let level = match self {
            Self::BuiltIn(recipe) => return (recipe.start)(settings),
            Self::Level(level) => level,
        };
        let mut field = settings.field(level.map.profile().clone())?;
        for &goal in &level.goals {
            field.add_goal(goal)?;
        }
        Ok(Box::new(March::new(level.map.grid().clone(), field, &level.spawns, settings)?))
    }

    pub(super) fn palette(&self) -> Palette {
        // A map numbers its costs from 2 up, and none of them is 1.
        let is_free = |&kind: &u16| match self {
            Self::BuiltIn(_) => true,
            Self::Level(level) => level.map.profile().multiplier(Terrain::new(kind)) == Some(1.0),
        };
        let first = (FIRST_FREE_KIND..u16::MAX).find(is_free).unwrap_or(u16::MAX - 1);
        Palette { road: Terrain::new(first), mud: Terrain::new(first + 1) }
    }

    pub(super) fn spawns(&self, scene: &dyn Scene) -> Vec<Rect> {
        match self {
            Self::BuiltIn(_) => blocks_round(scene.agents().iter().map(|agent| agent.position)),
            Self::Level(level) => level.spawns.clone(),
        }
    }
}

/// The squares of 4 × 4 cells that hold these points.
pub(super) fn blocks_round(points: impl Iterator<Item = Point>) -> Vec<Rect> {
    let corners = points.map(Point::cell).map(|cell| Cell::new(cell.x & !3, cell.y & !3));
    corners.collect::<BTreeSet<_>>().into_iter().map(|corner| Rect::new(corner, 4, 4)).collect()
}

/// A cell near the middle that much of the map can reach.
fn well_connected_cell(map: &Map, bounds: Rect) -> Result<Option<Cell>> {
    const TRIES: usize = 6;
    let (first, last, gap) =
        (bounds.origin(), bounds.last(), (bounds.cell_count() >> 16).isqrt() as usize + 1);
    let row = |y| (first.x..=last.x).step_by(gap).map(move |x| Cell::new(x, y));
    let mut open: Vec<_> = (first.y..=last.y).step_by(gap).flat_map(row).collect();
    open.retain(|&cell| {
        map.profile().can_stand(map.grid(), cell) && map.grid().structure_at(cell).is_none()
    });
    open.sort_by_cached_key(|cell| cell.center().distance(bounds.center()).to_bits());

    let (mut best, enough) = (None, open.len() / 2);
    let mut field = Field::new(map.profile().clone());
    for _ in 0..TRIES {
        let (Some(&cell), before) = (open.first(), open.len()) else { break };
        field.clear_goals();
        field.add_goal(Goal::at(cell))?;
        field.update(map.grid())?;
        open.retain(|&other| field.cost(other).is_none());
        best = best.max(Some((before - open.len(), cell)));
        if before - open.len() > enough {
            break;
        }
    }
    Ok(best.map(|(_, cell)| cell))
}
