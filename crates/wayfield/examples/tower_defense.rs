//! A tower defence with a build check: the player makes a maze of towers, but may never seal the way.

use wayfield::crowd::{Agent, Crowd, Event, Order, Search};
use wayfield::{Cell, Field, Goal, Grid, Passage, Profile, Reachability, Rect, Result, Structure};

const GATE: Cell = Cell::new(0, 5);
const KEEP: Cell = Cell::new(39, 5);
const CREEPS: usize = 60;

struct Game {
    grid: Grid,
    crowd: Crowd,
    reachability: Reachability,
    /// By the index of each creep's id.
    health: [u32; CREEPS],
    refused: Vec<Cell>,
    killed: usize,
    leaked: usize,
}

impl Game {
    /// Builds a tower, unless it would cut a creep or the gate off. Returns false if the player must
    /// wait for a creep to leave the spot.
    fn build(&mut self, cell: Cell) -> Result<bool> {
        let creeps: Vec<Cell> = self.crowd.agents().map(|creep| creep.position().cell()).collect();
        let starts: Vec<Cell> =
            creeps.iter().copied().filter(|&at| at != cell).chain([GATE]).collect();
        if self.reachability.would_cut(&self.grid, cell, &starts, &[KEEP])? {
            self.refused.push(cell);
        } else if creeps.contains(&cell) {
            return Ok(false);
        } else {
            self.grid.place(Structure::at(cell))?;
        }
        Ok(true)
    }

    /// Each tower hits the nearest creep in its range.
    fn shoot(&mut self) -> Result<()> {
        for (_, tower) in self.grid.structures() {
            let in_range = Search::nearest(tower.bounds().center(), 2.0, 1);
            if let Some(creep) = self.crowd.find_first(in_range)? {
                self.health[creep.index()] -= 1;
                if self.health[creep.index()] == 0 {
                    self.crowd.remove(creep)?;
                    self.killed += 1;
                }
            }
        }
        Ok(())
    }
}

fn play() -> Result<Game> {
    // By default agents break through structures. These creeps never do.
    let profile = Profile::default().other_structures(Passage::Wall);
    let mut game = Game {
        grid: Grid::new(40, 11)?,
        crowd: Crowd::new(profile.clone())?,
        reachability: Reachability::new(profile.clone()),
        health: [0; CREEPS],
        refused: Vec::new(),
        killed: 0,
        leaked: 0,
    };
    let mut to_keep = Field::new(profile);
    to_keep.add_goal(Goal::at(KEEP))?;
    let to_keep = game.crowd.add_field(to_keep)?;

    // The player tries to wall the map off three times: downward, upward and downward again.
    let column = |x| (0..11).map(move |y| Cell::new(x, y));
    let mut plan = column(30).chain(column(20).rev()).chain(column(10)).peekable();
    for tick in 0..3000 {
        if tick % 15 == 0 && tick / 15 < CREEPS {
            let creep =
                game.crowd.add_with_order(Agent::at(GATE.center()), Order::follow(to_keep))?;
            game.health[creep.index()] = 8;
        }
        if tick % 25 == 0
            && let Some(&cell) = plan.peek()
            && game.build(cell)?
        {
            plan.next();
        }
        if tick % 10 == 0 {
            game.shoot()?;
        }
        game.crowd.step(&game.grid, 1.0 / 30.0)?;
        for event in game.crowd.events().to_vec() {
            if let Event::Arrived(creep) = event {
                game.crowd.remove(creep)?;
                game.leaked += 1;
            }
        }
    }
    Ok(game)
}

fn main() -> Result<()> {
    let game = play()?;
    for cell in Rect::new((0, 0), 40, 11).cells() {
        let letter = match game.grid.structure_at(cell) {
            Some(_) => 'T',
            None if game.refused.contains(&cell) => 'x',
            None => '.',
        };
        print!("{letter}{}", if cell.x == 39 { "\n" } else { "" });
    }
    println!(
        "{} towers refused (x), {} creeps killed, {} leaked",
        game.refused.len(),
        game.killed,
        game.leaked
    );
    Ok(())
}

#[test]
fn each_wall_keeps_a_gap_and_no_creep_is_trapped() -> Result<()> {
    let game = play()?;
    assert_eq!(game.refused.iter().map(|cell| cell.x).collect::<Vec<_>>(), [30, 20, 10]);
    assert_eq!(game.grid.structures().count(), 30);
    assert_eq!(game.killed + game.leaked, CREEPS);
    assert!(game.killed > 0 && game.leaked > 0);
    Ok(())
}
