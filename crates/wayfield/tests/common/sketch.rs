//! Small maps written as text.

use wayfield::{Cell, Grid, Profile, Rect, Structure, Terrain};

pub const SHORE: Terrain = Terrain::new(20);

/// Rows split by `/`. `#` is a wall, `~` shore, a digit terrain of that cost, and each `W` a
/// structure. Other letters are ground.
pub struct Sketch {
    pub grid: Grid,
    letters: Vec<(Cell, char)>,
}

impl Sketch {
    pub fn new(rows: &str, breach_cost: f64) -> Self {
        Self::at((0, 0), rows, breach_cost)
    }

    pub fn at(origin: (i32, i32), rows: &str, breach_cost: f64) -> Self {
        let rows: Vec<&str> = rows.split('/').map(str::trim).collect();
        let bounds = Rect::new(origin, rows[0].len() as u32, rows.len() as u32);
        let letters: Vec<_> = bounds.cells().zip(rows.concat().chars()).collect();
        let mut grid = Grid::bounded(bounds, Terrain::GROUND).unwrap();
        for &(cell, letter) in &letters {
            match (letter, letter.to_digit(10)) {
                ('#', _) => grid.set_terrain(cell, Terrain::WALL).unwrap(),
                ('~', _) => grid.set_terrain(cell, SHORE).unwrap(),
                ('W', _) => _ = grid.place(Structure::at(cell).breach_cost(breach_cost)).unwrap(),
                (_, Some(digit)) => {
                    grid.set_terrain(cell, Terrain::new(10 + digit as u16)).unwrap()
                }
                _ => {}
            }
        }
        Self { grid, letters }
    }

    /// The profile that gives the letters their meaning.
    pub fn profile() -> Profile {
        let with_digit =
            |profile: Profile, digit: u16| profile.terrain(Terrain::new(10 + digit), digit.into());
        (0..10).fold(Profile::default().avoid(SHORE), with_digit)
    }

    pub fn cells(&self, letter: char) -> impl Iterator<Item = Cell> {
        self.letters.iter().filter(move |entry| entry.1 == letter).map(|entry| entry.0)
    }

    pub fn cell(&self, letter: char) -> Cell {
        self.cells(letter).next().expect("the letter is on the map")
    }
}

#[track_caller]
pub fn assert_near(found: impl Into<Option<f64>>, expected: f64) {
    let found = found.into();
    assert!(
        found.is_some_and(|found| (found - expected).abs() < 1e-4),
        "{found:?} is not {expected}"
    );
}
