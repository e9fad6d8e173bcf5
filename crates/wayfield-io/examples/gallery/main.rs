//! Draws the manual's pictures of tactical fields and other spaces into a folder.

mod spaces;
mod tactics;

use std::path::PathBuf;
use wayfield_io::{Color, Picture};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const WALL: Color = Color::hex(0x08080a);
const NO_ROUTE: Color = Color::hex(0x55575e);
const GOAL: Color = Color::hex(0xe0243c);
const ROUTE: Color = Color::hex(0xffffff);

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to draw into")?);
    let pictures: [(&str, Picture); 11] = [
        ("flee", tactics::flee()?),
        ("band", tactics::band()?),
        ("movement", tactics::movement()?),
        ("exploration", tactics::exploration()?),
        ("hazard", tactics::hazard()?),
        ("desires", tactics::desires()?),
        ("territory", tactics::territory()?),
        ("floors", spaces::floors()?),
        ("voxels", spaces::voxels()?),
        ("hexes", spaces::hexes()?),
        ("graph", spaces::graph()?),
    ];
    for (name, picture) in pictures {
        picture.write_png(std::fs::File::create(folder.join(name).with_extension("png"))?)?;
    }
    Ok(())
}

/// Colours a cost by where it lies among `all`.
fn palette(all: impl Iterator<Item = f64>) -> impl Fn(Option<f64>) -> Color {
    let (low, high) =
        all.fold((f64::MAX, f64::MIN), |(low, high), cost| (low.min(cost), high.max(cost)));
    move |cost| cost.map_or(NO_ROUTE, |cost| Color::heat((cost - low) / (high - low)))
}
