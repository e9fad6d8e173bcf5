//! A route's answer, on cells of any shape.

use wayfield::Cell;

pub struct Found {
    pub cost: f64,
    /// Whether it ends short of the goal.
    pub is_partial: bool,
    pub cells: Vec<Cell>,
    /// Its ends, and where it turns.
    pub waypoints: Vec<Cell>,
}
