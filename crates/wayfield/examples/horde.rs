//! From a map to a horde that breaks through a palisade: `cargo run --example horde`.

use wayfield::crowd::{Agent, Crowd, Event, Order};
use wayfield::{Grid, Profile, Rect, Structure};

fn main() -> wayfield::Result<()> {
    let mut grid = Grid::new(96, 64)?;
    for y in 0..64 {
        grid.place(Structure::at((48, y)).breach_cost(30.0))?;
    }

    let mut crowd = Crowd::new(Profile::default())?;
    for cell in Rect::new((4, 20), 20, 25).cells() {
        let orc = crowd.add(Agent::at(cell.center()).speed(5.0))?;
        crowd.order(orc, Order::go_to((80.0, 32.0)))?;
    }

    let mut arrived = 0;
    while arrived < crowd.len() {
        crowd.step(&grid, 1.0 / 30.0)?;
        arrived += crowd.events().iter().filter(|event| matches!(event, Event::Arrived(_))).count();
        for orc in crowd.agents() {
            if let Some(stake) = orc.blocker(&grid) {
                grid.remove(stake)?;
            }
        }
    }
    println!("{arrived} arrived; {} of 64 stakes stand", grid.structures().count());
    Ok(())
}
