//! When an agent may walk in a straight line.

use crate::cases::{field_to, field_to_t};
use crate::common::random::{cell_in, chance, for_each_seed, pick};
use crate::common::sketch::Sketch;
use wayfield::{Goal, Grid, Layer, Point, Profile, Rect, Terrain};

fn walks(rows: &str, radius: f64) -> bool {
    let map = Sketch::new(rows, 0.5);
    field_to_t(&map)
        .can_walk_straight(&map.grid, map.cell('S').center(), map.cell('T').center(), radius)
        .unwrap()
}

#[test]
fn a_disc_needs_room_and_loses_nothing() {
    assert!(walks("S.... / ..... / ....T", 0.4));
    assert!(walks("##### / S...T / #####", 0.5));
    assert!(!walks("##### / S...T / #####", 0.51));
    assert!(!walks("S... / ..#. / .#.. / ...T", 0.0));
    assert!(!walks("S.W.T", 0.1));
    assert!(!walks("S.~.T / .....", 0.1));
    assert!(walks("S333T", 0.4));
    assert!(!walks("S333T / .....", 0.4));
}

#[test]
fn a_penalty_on_the_line_counts() {
    let (mut grid, fire) = (Grid::new(9, 3).unwrap(), Layer::new(0));
    grid.set_penalty(fire, (4, 1), 5.0).unwrap();
    for (weight, is_straight) in [(0.0, true), (0.1, true), (1.0, false)] {
        let field = field_to([Goal::at((8, 1))], Profile::default().penalty(fire, weight), &grid);
        assert_eq!(field.can_walk_straight(&grid, (0.5, 1.5), (8.5, 1.5), 0.4), Ok(is_straight));
    }
}

#[test]
fn on_level_ground_only_the_distance_to_walls_decides() {
    let clear = std::cell::Cell::new(0);
    for_each_seed(200, |rng| {
        let area = Rect::new((-6, -6), 14, 12);
        let mut grid = Grid::bounded(area, Terrain::GROUND).unwrap();
        grid.set_terrain_with(area, |_| Terrain::new(chance(rng, 4).into())).unwrap();
        let [from, to] = [(); 2].map(|()| {
            let cell = cell_in(rng, area);
            Point::new(f64::from(cell.x) + rng.f64(), f64::from(cell.y) + rng.f64())
        });
        let walls =
            area.grown(1).cells().filter(|&cell| grid.terrain(cell) != Some(Terrain::GROUND));
        let spots = (0..=400)
            .map(|spot| f64::from(spot) / 400.0)
            .map(|t| (from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t));
        let gaps = walls.flat_map(|wall| {
            let gap = |value: f64, middle: f64| ((value - middle).abs() - 0.5).max(0.0);
            spots.clone().map(move |(x, y)| gap(x, wall.center().x).hypot(gap(y, wall.center().y)))
        });
        let (room, radius) = (gaps.fold(f64::MAX, f64::min), pick(rng, &[0.1, 0.4, 0.9]));
        if (room - radius).abs() > 0.03 {
            let field = field_to([Goal::at(to.cell())], Profile::default(), &grid);
            assert_eq!(
                field.can_walk_straight(&grid, from, to, radius),
                Ok(room > radius),
                "{from} to {to}"
            );
            clear.update(|clear| clear + u32::from(room > radius));
        }
    });
    assert!(clear.get() > 0);
}
