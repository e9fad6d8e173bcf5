//! Floors, voxels, hexes and a graph.

use crate::{GOAL, ROUTE, Result, WALL, palette};
use wayfield::spaces::{Floors, Graph, HexLayout, HexMap, Neighbors, SpaceField, Volume, Voxel};
use wayfield::{Cell, Field, Goal, Point, Profile, Rect, Terrain};
use wayfield_io::{Color, Picture, View};

pub fn floors() -> Result<Picture> {
    let floors = Floors::new(20, 16, 3)?;
    let mut grid = floors.grid(Terrain::WALL)?;
    for floor in 0..3 {
        grid.set_terrain(Rect::new(floors.cell((9, floor * 2, floor))?, 1, 12), Terrain::WALL)?;
    }
    let (mut field, goal) = (Field::new(Profile::default()), floors.cell((17, 13, 2))?);
    grid.add_link(floors.link((17, 2, 0), (17, 2, 1))?)?;
    grid.add_link(floors.link((2, 12, 1), (2, 12, 2))?)?;
    field.add_goal(Goal::at(goal))?;
    field.update(&grid)?;
    let path: Vec<Cell> = field.path(floors.cell((2, 2, 0))?).collect();
    let legs: Vec<_> = path.chunk_by(|a, b| a.x.abs_diff(b.x) < 2).map(<[Cell]>::to_vec).collect();
    crate::tactics::draw(&grid, &field, |_, color| color, &legs, &[goal])
}

pub fn voxels() -> Result<Picture> {
    let is_rock = |Voxel { x, y, z }| {
        (x == 6 && z < 3) || (x == 13 && (z > 0 || y < 10)) || (y == 5 && x < 6 && z != 1)
    };
    let cave =
        Volume::new([20, 16, 4], Neighbors::TwentySix, |voxel| (!is_rock(voxel)).then_some(1.0))?;
    let (mut field, goal) = (SpaceField::<Volume>::new(), Voxel::new(17, 2, 2));
    field.add_goal(goal, 0.0)?;
    field.update(&cave)?;
    let (layers, flat) = (Rect::new((0, 0), 83, 16), |voxel: Voxel| {
        Cell::new(voxel.z * 21 + voxel.x, voxel.y).center()
    });
    let voxel = |cell: Cell| Voxel::new(cell.x % 21, cell.y, cell.x / 21);
    let (view, color) = (
        View::fit(layers, 83 * 9),
        palette(layers.cells().filter_map(|cell| field.cost(voxel(cell)))),
    );
    let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), WALL)?;
    picture.fill_cells(view, |cell| {
        cave.multiplier(voxel(cell)).map_or(WALL, |_| color(field.cost(voxel(cell))))
    });
    field.path((1, 1, 0)).for_each(|voxel| picture.disc(view, flat(voxel), 0.35, ROUTE));
    picture.disc(view, flat(goal), 0.6, GOAL);
    Ok(picture)
}

pub fn hexes() -> Result<Picture> {
    let (layout, goal) = (HexLayout::OddRows, Cell::new(20, 3));
    let (mut land, mut field) = (HexMap::new(23, 15, layout)?, SpaceField::<HexMap>::new());
    for ridge in [Rect::new((7, 4), 1, 11), Rect::new((14, 0), 2, 9)] {
        ridge.cells().try_for_each(|hex| land.set_multiplier(hex, None))?;
    }
    field.add_goal(goal, 0.0)?;
    field.update(&land)?;
    let (view, color) = (
        View::fit(Rect::new((-1, -1), 24, 14), 24 * 18),
        palette(land.bounds().cells().filter_map(|hex| field.cost(hex))),
    );
    let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), Color::PAPER)?;
    for hex in land.bounds().cells() {
        let middle = layout.center(hex);
        let angles = (0..6).map(|corner| f64::from(corner * 60 + 30).to_radians());
        let corners: Vec<_> = angles
            .map(|a| Point::new(middle.x + 0.54 * a.cos(), middle.y + 0.54 * a.sin()))
            .collect();
        picture.polygon(
            view,
            [&corners[..]],
            land.multiplier(hex).map_or(WALL, |_| color(field.cost(hex))),
        );
    }
    picture.line(
        view,
        &field.path((2, 12)).map(|hex| layout.center(hex)).collect::<Vec<_>>(),
        2.0,
        ROUTE,
    );
    picture.disc(view, layout.center(goal), 0.35, GOAL);
    Ok(picture)
}

pub fn graph() -> Result<Picture> {
    let at = |node: u32| {
        Point::new(
            f64::from(node % 10 * 22 + node * 7 % 11 + 12) / 10.0,
            f64::from(node / 10 * 21 + node * 5 % 13 + 10) / 10.0,
        )
    };
    let pairs =
        (0..60).flat_map(|from| (0..60).map(move |to| (from, to, at(from).distance(at(to)))));
    let edges: Vec<_> = pairs
        .filter(|&(from, to, length)| from != to && length < 3.1 && (from + to) % 7 != 0)
        .collect();
    let mut field = SpaceField::<Graph>::new();
    field.add_goal(9u32, 0.0)?;
    field.update(&Graph::new(60, edges.iter().copied())?)?;
    let (view, color) = (
        View::fit(Rect::new((0, 0), 24, 14), 24 * 18),
        palette((0..60u32).filter_map(|node| field.cost(node))),
    );
    let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), Color::PAPER)?;
    edges
        .iter()
        .for_each(|&(from, to, _)| picture.line(view, &[at(from), at(to)], 1.0, crate::NO_ROUTE));
    picture.line(view, &field.path(50u32).map(at).collect::<Vec<_>>(), 2.0, ROUTE);
    (0..60).for_each(|node| {
        picture.disc(view, at(node), 0.35, if node == 9 { GOAL } else { color(field.cost(node)) })
    });
    Ok(picture)
}
