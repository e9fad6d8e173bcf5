//! How the horde scenes look. Few colours and hard edges keep their animations small.

use crate::State;
use crate::battle::{BUILDING, Battle};
use crate::horde::RADIUS;
use wayfield::{Cell, Rect, Structure, Terrain};
use wayfield_io::{Color, Picture, Result, View};

pub const ROAD: Terrain = Terrain::new(2);
pub const FOREST: Terrain = Terrain::new(3);
pub const WATER: Terrain = Terrain::new(4);

pub const GRASS: Color = Color::hex(0x2c3b2e);
const WALL: Color = Color::hex(0xc3c7cf);
const WEAK_WALL: Color = Color::hex(0xa97c50);
const HOUSE: Color = Color::hex(0x6fb7e9);
const RUIN: Color = Color::hex(0x4a2320);
const WALKING: Color = Color::hex(0xff6a5c);
const BREACHING: Color = Color::hex(0xffe14d);
const STUCK: Color = Color::hex(0xb48ead);
const GOAL: Color = Color::hex(0x5fe39a);

const CAPTION_HEIGHT: u32 = 44;
const CAPTION_WIDTH: u32 = 560;

/// The colours of the built-in scenes' terrain.
pub fn countryside(terrain: Terrain) -> Color {
    match terrain {
        ROAD => Color::hex(0x57503f),
        FOREST => Color::hex(0x17291d),
        WATER => Color::hex(0x1d3f63),
        Terrain::WALL => Color::hex(0x55585f),
        _ => GRASS,
    }
}

/// Shows the battle in each of `views`, over a caption.
pub fn draw(
    battle: &Battle,
    views: &[View],
    status: &str,
    ground: impl Fn(Cell, Terrain) -> Color,
) -> Result<Picture> {
    let shown = views.iter().fold(Rect::default(), |shown, view| shown.union(view.pixels()));
    let (width, top) = (shown.width().max(CAPTION_WIDTH), shown.height());
    let mut picture = Picture::new(width, top + CAPTION_HEIGHT, Color::PAPER)?;
    let radius = RADIUS + f64::from(battle.field().profile().get_size() - 1) / 2.0;
    for &view in views {
        picture.fill_cells(view, |cell| {
            let structure = battle.grid.structure_at(cell).and_then(|id| battle.grid.structure(id));
            let terrain = battle.grid.terrain(cell).unwrap_or(Terrain::WALL);
            structure.map_or_else(|| ground(cell, terrain), structure_color)
        });
        battle.buildings().for_each(|building| label_worth(&mut picture, view, building));
        for cell in battle.field().goals().flat_map(|(_, goal)| goal.area().cells()) {
            picture.disc(view, cell.center(), (4.0 / view.scale()).max(0.45), GOAL);
        }
        for (agent, number) in battle.agents().iter().zip(0u32..) {
            let color = match agent.state {
                // In three shades, so that a packed crowd is still seen to move.
                State::Walking => WALKING.mixed(RUIN, f64::from(number % 3) * 0.2),
                State::Breaching => BREACHING,
                State::Stuck => STUCK,
                State::Arrived => continue,
            };
            picture.disc(view, agent.position, radius, color);
        }
    }

    let status = format!("tick {:<5} {status}", battle.ticks);
    picture.text((10, top as i32 + 9), &status, 1, Color::INK);
    let agents = [(WALKING, "walking"), (BREACHING, "breaking"), (STUCK, "no route")];
    let things = match battle.field().goals().next() {
        Some(_) => &[(GOAL, "goal"), (WEAK_WALL, "structure")][..],
        None => &[(WALL, "stone"), (WEAK_WALL, "timber"), (HOUSE, "building, with its worth")],
    };
    picture.swatches((10, top as i32 + 27), &[&agents[..], things].concat());
    Ok(picture)
}

/// It darkens in four steps as it is damaged.
fn structure_color(structure: &Structure) -> Color {
    const STONE_HEALTH: u64 = 50;
    let full = structure.get_user_data();
    let color = match structure.get_tags().intersects(BUILDING) {
        true => HOUSE,
        false if full >= STONE_HEALTH => WALL,
        false => WEAK_WALL,
    };
    let lost = (1.0 - structure.get_breach_cost() / full as f64).max(0.0);
    color.mixed(RUIN, (lost * 4.0).floor() / 5.0)
}

fn label_worth(picture: &mut Picture, view: View, building: &Structure) {
    let text = building.get_worth().to_string();
    let centre = view.to_pixels(building.bounds().center()).cell();
    if view.pixels().contains(centre) {
        picture.text(centre.offset(-4 * text.len() as i32, -4), &text, 1, Color::PAPER);
    }
}
