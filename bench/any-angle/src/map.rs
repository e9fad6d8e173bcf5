//! Moving AI maps as obstacles.

use bench_harness::data_folder;
use wayfield::visibility::Obstacles;
use wayfield::{Cell, Rect};

pub fn traced(name: &str) -> Obstacles {
    let text = std::fs::read_to_string(data_folder().join(format!("movingai/{name}.map"))).unwrap();
    let rows: Vec<&[u8]> = text.lines().skip(4).map(str::as_bytes).collect();
    let is_wall = |cell: Cell| !b".GS".contains(&rows[cell.y as usize][cell.x as usize]);
    let area = Rect::new((0, 0), rows[0].len() as u32, rows.len() as u32);
    Obstacles::trace(area, 0.0, is_wall).unwrap()
}
