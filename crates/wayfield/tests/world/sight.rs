use crate::common::random::{cell_in, chance, for_each_seed, pick};
use crate::common::sketch::{Sketch, assert_near};
use fastrand::Rng;
use wayfield::{Cell, Diagonals, Grid, Point, Profile, Rect, Sight, Structure, Terrain};

/// Points lie on quarters of a cell, so that lines often meet corners and edges exactly.
const PARTS: i64 = 4;

fn walls(rng: &mut Rng) -> (Grid, Rect) {
    let area = Rect::new((pick(rng, &[-5, 1_000_000_000]), -6), rng.u32(1..14), rng.u32(1..14));
    let (mut grid, share) =
        (Grid::bounded(area, Terrain::GROUND).unwrap(), pick(rng, &[5, 15, 40]));
    grid.set_terrain_with(area, |_| Terrain::new(chance(rng, share).into())).unwrap();
    (grid, area)
}

fn point_in(rng: &mut Rng, area: Rect) -> Point {
    let cell = cell_in(rng, area);
    let [x, y] =
        [cell.x, cell.y].map(|whole| f64::from(whole) + pick(rng, &[0.0, 0.25, 0.5, 0.5, 0.75]));
    Point::new(x, y)
}

/// Looks at so many points of the line, in whole numbers, that it meets every corner and cell.
fn is_clear(grid: &Grid, from: Point, to: Point, slips: bool) -> bool {
    let [a, b] = [from, to].map(|point| [point.x, point.y].map(|v| (v * PARTS as f64) as i64));
    let samples = 2 * (b[0] - a[0]).abs().max(1) * (b[1] - a[1]).abs().max(1);
    let is_solid = |cell: Cell| {
        grid.terrain(cell) != Some(Terrain::GROUND) && cell != from.cell() && cell != to.cell()
    };
    from == to
        || (1..samples).all(|sample| {
            let [x, y] = [0, 1].map(|axis| {
                let place = a[axis] * samples + (b[axis] - a[axis]) * sample;
                [place - 1, place].map(|side| side.div_euclid(PARTS * samples) as i32)
            });
            let touched =
                [(0, 0), (1, 1), (0, 1), (1, 0)].map(|(i, j)| is_solid(Cell::new(x[i], y[j])));
            let is_corner = x[0] != x[1] && y[0] != y[1];
            let is_pinched = (touched[0] && touched[1]) || (touched[2] && touched[3]);
            if is_corner { slips || !is_pinched } else { !is_pinched }
        })
}

fn profile(rng: &mut Rng) -> Profile {
    Profile::default()
        .diagonals(pick(rng, &[Diagonals::Strict, Diagonals::Loose, Diagonals::Always]))
}

#[test]
fn lines_of_sight_are_exact_and_symmetric() {
    for_each_seed(300, |rng| {
        let ((grid, area), profile) = (walls(rng), profile(rng));
        let sight = Sight::new(&grid, &profile);
        for _ in 0..40 {
            let (from, to) = (point_in(rng, area), point_in(rng, area));
            let expected = is_clear(&grid, from, to, profile.get_diagonals() == Diagonals::Always);
            assert_eq!(sight.can_see(from, to).unwrap(), expected, "{from} to {to}");
            assert_eq!(sight.can_see(to, from).unwrap(), expected, "{to} to {from}");
            let hit = sight.cast(from, to).unwrap();
            if grid.terrain(to.cell()) == Some(Terrain::GROUND) {
                assert_eq!(hit.is_none(), expected);
            }
            if let Some(hit) = hit {
                assert_ne!(grid.terrain(hit.cell), Some(Terrain::GROUND));
                let offset = [hit.point.x - hit.cell.center().x, hit.point.y - hit.cell.center().y];
                assert_near(offset[0].abs().max(offset[1].abs()), 0.5);
            }
        }
    });
}

#[test]
fn a_view_holds_the_centres_in_sight_and_the_walls_that_are_lit() {
    for_each_seed(400, |rng| {
        let ((grid, area), profile) = (walls(rng), profile(rng));
        let (sight, eye, radius) =
            (Sight::new(&grid, &profile), point_in(rng, area), pick(rng, &[0.0, 3.5, 20.0]));
        let mut found = Vec::new();
        sight.visible_cells(eye, radius, &mut found).unwrap();
        let rays = (0..3000).map(|ray| (f64::from(ray) + 0.37) * std::f64::consts::TAU / 3000.0);
        let hits = rays.filter_map(|angle| {
            sight.cast(eye, (eye.x + 30.0 * angle.cos(), eye.y + 30.0 * angle.sin())).unwrap()
        });
        let lit: std::collections::BTreeSet<Cell> = hits.map(|hit| hit.cell).collect();
        let is_in_view = |&cell: &Cell| match grid.terrain(cell) {
            _ if cell == eye.cell() => true,
            _ if eye.distance(cell.center()) > radius => false,
            Some(Terrain::GROUND) => sight.can_see(eye, cell.center()).unwrap(),
            // The rays can miss a sliver, so what they do not find is settled by a finer look.
            _ => lit.contains(&cell) || (found.contains(&cell) && has_lit_spot(&sight, eye, cell)),
        };
        let wrong = area.cells().find(|cell| found.contains(cell) != is_in_view(cell));
        assert_eq!(
            wrong.map(|cell| (cell, grid.terrain(cell), found.contains(&cell))),
            None,
            "from {eye}"
        );
        assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|&cell| area.contains(cell)));
    });
}

fn has_lit_spot(sight: &Sight<'_>, eye: Point, cell: Cell) -> bool {
    let along = (0..4000).map(|spot| (f64::from(spot) + 0.5) / 4000.0);
    let mut spots = along.flat_map(|t| [(t, 1e-5), (t, 1.0 - 1e-5), (1e-5, t), (1.0 - 1e-5, t)]);
    spots.any(|(x, y)| {
        sight
            .cast(eye, (f64::from(cell.x) + x, f64::from(cell.y) + y))
            .unwrap()
            .is_some_and(|hit| hit.cell == cell)
    })
}

#[test]
fn sight_keeps_the_corner_rule() {
    let map = Sketch::new("S... / ..#. / .#.. / ...T", 0.0);
    let sees = |profile: Profile| {
        Sight::new(&map.grid, &profile).can_see(map.cell('S').center(), map.cell('T').center())
    };
    assert!(!sees(Profile::default()).unwrap());
    assert!(sees(Profile::default().diagonals(Diagonals::Always)).unwrap());
}

#[test]
fn blocking_sight_is_apart_from_blocking_the_way() {
    let (water, smoke) = (Terrain::new(2), Terrain::new(3));
    let profile = Profile::default().wall(water).opaque(smoke, true);
    let mut grid = Grid::new(20, 1).unwrap();
    let tower = grid.place(Structure::at(Rect::new((0, 0), 3, 1))).unwrap();
    grid.set_terrain((5, 0), water).unwrap();
    grid.place(Structure::at((7, 0)).opaque(false)).unwrap();
    grid.set_terrain((12, 0), smoke).unwrap();
    let sight = Sight::new(&grid, &profile);
    assert!(sight.can_see((0.5, 0.5), (11.5, 0.5)).unwrap());
    assert!(!sight.can_see((0.5, 0.5), (13.5, 0.5)).unwrap());
    let hit = sight.cast((11.5, 0.5), (-9.0, 0.5)).unwrap().unwrap();
    assert_eq!((hit.structure, hit.cell), (Some(tower), Cell::new(2, 0)));
    assert_near(hit.point.x, 3.0);
    assert_eq!(sight.cast((14.5, 0.5), (99.0, 0.5)).unwrap().unwrap().cell, Cell::new(20, 0));
    assert!(sight.can_see((0.5, f64::NAN), (1.5, 0.5)).is_err());
    assert!(sight.can_see((0.5, 0.5), (20.5, 0.5)).is_err());
}
