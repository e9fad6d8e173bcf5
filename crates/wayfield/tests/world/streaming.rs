//! A streamed world, against the same world kept whole.

use crate::common::random::{self, for_each_seed};
use fastrand::Rng;
use std::collections::BTreeMap;
use wayfield::{
    Cell, Chunk, Error, FileProblem, Grid, Hazard, Layer, Link, Rect, Streamer, Structure, Terrain,
};

const FIRE: Layer = Layer::new(2);
const NOISE: Layer = Layer::new(5);
const VOID: Terrain = Terrain::new(9);

fn structure_on(grid: &Grid, cell: Cell) -> Option<&Structure> {
    grid.structure(grid.structure_at(cell)?)
}

struct World {
    whole: Grid,
    grid: Grid,
    streamer: Streamer,
    map: Rect,
    areas: Vec<Rect>,
    /// The files of the chunks that are out, by their number.
    disk: BTreeMap<usize, Vec<u8>>,
}

impl World {
    /// Nine chunks, all loaded, so small that many structures straddle them.
    fn random(rng: &mut Rng) -> Self {
        let (side, origin) = (rng.i32(2..=7), Cell::new(rng.i32(-20..20), rng.i32(-20..20)));
        let area =
            |at: Cell| Rect::new(origin.offset(at.x * side, at.y * side), side as u32, side as u32);
        let map = Rect::new(origin, 3 * side as u32, 3 * side as u32);
        let mut whole = Grid::unbounded_with(VOID);
        random::furnish(rng, &mut whole, map);
        whole.set_penalty(FIRE, random::rect_in(rng, map, 9), 3.5).unwrap();
        let mut streamer = Streamer::new();
        streamer = (0..8).map(Layer::new).fold(streamer, Streamer::penalties);
        let areas = Rect::new((0, 0), 3, 3).cells().map(area).collect();
        Self { grid: whole.clone(), whole, streamer, map, areas, disk: BTreeMap::new() }
    }

    fn is_loaded(&self, cell: Cell) -> bool {
        self.map.contains(cell) && self.disk.keys().all(|&out| !self.areas[out].contains(cell))
    }

    fn toggle(&mut self, number: usize) {
        if let Some(file) = self.disk.remove(&number) {
            let chunk = Chunk::from_saved(&file).unwrap();
            let ids = self.streamer.load(&mut self.grid, &chunk).unwrap();
            assert_eq!(ids.len(), chunk.former_ids().len());
            for (id, old) in ids.iter().zip(chunk.structures()) {
                let now = id.map(|id| self.grid.structure(id).unwrap());
                assert!(now.is_none_or(|now| now.get_user_data() == old.get_user_data()));
            }
        } else {
            let before = self.grid.clone();
            let chunk = self.streamer.unload(&mut self.grid, self.areas[number]).unwrap();
            let former = chunk.former_ids().iter().map(|id| before.structure(id.unwrap()).unwrap());
            assert!(former.eq(chunk.structures()));
            self.disk.insert(number, chunk.save());
        }
    }

    /// Builds, damages, moves or razes, in both worlds. A new structure may jut into unloaded
    /// chunks where those have room.
    fn edit(&mut self, rng: &mut Rng) {
        let cell = random::cell_in(rng, self.map);
        let new = random::structure(rng, self.map).user_data(rng.u64(..));
        let has_room = new.cells().any(|cell| self.is_loaded(cell))
            && new
                .cells()
                .all(|cell| self.map.contains(cell) && self.whole.structure_at(cell).is_none());
        let (is_loaded, kind) = (self.is_loaded(cell), rng.u8(..6));
        for grid in [&mut self.whole, &mut self.grid] {
            match (kind, grid.structure_at(cell).filter(|_| is_loaded)) {
                (0, Some(id)) => drop(grid.remove(id).unwrap()),
                (1, Some(id)) => grid.set_worth(id, f64::from(cell.x)).unwrap(),
                (2, Some(id)) if has_room => {
                    let name = grid.structure(id).unwrap().get_user_data();
                    grid.replace(id, new.clone().user_data(name)).unwrap();
                }
                _ if has_room => drop(grid.place(new.clone()).unwrap()),
                _ => {}
            }
        }
    }

    fn assert_whole(&self) {
        for cell in self.map.cells() {
            let [now, whole] = [&self.grid, &self.whole].map(|grid| {
                (grid.terrain(cell), grid.penalty(FIRE, cell), structure_on(grid, cell))
            });
            if self.is_loaded(cell) {
                assert_eq!(now, whole, "{cell}");
            } else {
                assert!(
                    now == (Some(VOID), 0.0, None) || now == (Some(VOID), 0.0, whole.2),
                    "{cell}"
                );
            }
        }
        let links = self.whole.links().filter(|(_, link)| self.is_loaded(link.start()));
        assert_eq!(self.grid.links().count(), links.count());
    }
}

#[test]
fn what_is_loaded_stays_whole_in_any_order_and_through_edits() {
    for_each_seed(150, |rng| {
        let mut world = World::random(rng);
        for _ in 0..80 {
            match rng.u8(..10) {
                0..5 => world.toggle(rng.usize(..9)),
                5..9 => world.edit(rng),
                _ => {
                    world.grid = Grid::from_saved(&world.grid.save()).unwrap();
                    world.streamer = Streamer::from_saved(&world.streamer.save()).unwrap();
                }
            }
            world.assert_whole();
        }
        // With every chunk brought up to date and unloaded, nothing is left behind.
        world
            .disk
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|out| world.toggle(out));
        (0..9).for_each(|number| world.toggle(number));
        assert_eq!(world.grid.structures().count(), 0);
        assert_eq!(world.streamer.save(), World::random(rng).streamer.save());
    });
}

#[test]
fn a_generator_lists_a_straddler_on_both_sides() {
    let hall = Structure::at(Rect::new((3, 1), 2, 2));
    let [left, right] = [0, 4].map(|x| {
        Chunk::new(Rect::new((x, 0), 4, 4), vec![Terrain::GROUND; 16]).with_structure(hall.clone())
    });
    let (mut grid, mut streamer) = (Grid::unbounded(), Streamer::new());
    streamer.load(&mut grid, &right).unwrap();
    assert_eq!(streamer.unload(&mut grid, right.area()).unwrap(), right);
    assert_eq!((grid.structures().count(), streamer.save()), (0, Streamer::new().save()));

    let ids = streamer.load(&mut grid, &left).unwrap();
    assert_eq!(streamer.load(&mut grid, &right).unwrap(), ids);
    streamer.unload(&mut grid, left.area()).unwrap();
    assert_eq!(grid.structure_at((4, 1)), ids[0]);
}

#[test]
fn a_refused_chunk_changes_nothing() {
    let (mut grid, mut streamer) = (Grid::unbounded(), Streamer::new().penalties(FIRE));
    grid.place(Structure::at(Rect::new((3, 0), 2, 1))).unwrap();
    grid.place(Structure::at((1, 1))).unwrap();
    let chunk = streamer.unload(&mut grid, Rect::new((0, 0), 4, 4)).unwrap();
    let squatter = grid.place(Structure::at((1, 1)).worth(1.0)).unwrap();
    let before = (grid.hash(), streamer.save());
    assert!(matches!(streamer.load(&mut grid, &chunk), Err(Error::Occupied { .. })));
    assert!(streamer.unload(&mut grid, Rect::default()).is_err());
    let wild = Rect::new((i32::MAX, i32::MIN), u32::MAX, u32::MAX);
    for bad in [Chunk::new(wild, vec![]), chunk.clone().with_structure(Structure::at(wild))] {
        assert!(streamer.load(&mut grid, &Chunk::from_saved(&bad.save()).unwrap()).is_err());
    }
    assert_eq!((grid.hash(), streamer.save()), before);
    grid.remove(squatter).unwrap();
    assert_eq!(streamer.load(&mut grid, &chunk).unwrap().len(), 2);
}

#[test]
fn penalties_leave_on_the_chosen_layers_and_add_up_on_return() {
    let (mut grid, mut streamer) = (Grid::unbounded(), Streamer::new().penalties(FIRE));
    let (area, fire) = (Rect::new((0, 0), 40, 40), Hazard::new((40.5, 8.5), 6.0, 9.0));
    grid.set_penalty(FIRE, area, 2.0).unwrap();
    grid.set_penalty(NOISE, area, 1.0).unwrap();
    let before = grid.hash();
    let chunk = streamer.unload(&mut grid, area).unwrap();
    assert_eq!([FIRE, NOISE].map(|layer| grid.penalty(layer, (39, 8))), [0.0, 1.0]);
    grid.add_hazard(FIRE, fire).unwrap();
    streamer.load(&mut grid, &Chunk::from_saved(&chunk.save()).unwrap()).unwrap();
    grid.remove_hazard(FIRE, fire).unwrap();
    assert_eq!(grid.hash(), before);
}

#[test]
fn a_damaged_chunk_file_is_refused_with_its_reason() {
    let chunk = Chunk::new(Rect::new((-3, 0), 300, 2), vec![VOID; 600]);
    let file = chunk.with_link(Link::new((0, 0), (9, 9))).save();
    assert!(
        (0..file.len()).all(|cut| matches!(Chunk::from_saved(&file[..cut]), Err(Error::File(_))))
    );
    let refusal = Chunk::from_saved(&Grid::unbounded().save());
    assert!(matches!(refusal, Err(Error::File(FileProblem::WrongKind { .. }))));
}

#[test]
fn a_layer_that_was_emptied_leaves_no_trace_in_the_hash() {
    let (cell, fire) = (Cell::new(3, 3), Hazard::new((3.5, 3.5), 2.0, 5.0));
    let ways: [&dyn Fn(&mut Grid); 3] = [
        &|grid| grid.clear_penalties(NOISE),
        &|grid| grid.set_penalty(NOISE, Rect::from(cell).grown(2), 0.0).unwrap(),
        &|grid| grid.remove_hazard(NOISE, fire).unwrap(),
    ];
    for empty in ways {
        let mut grid = Grid::new(8, 8).unwrap();
        grid.set_penalty(FIRE, cell, 1.0).unwrap();
        let before = grid.hash();
        grid.add_hazard(NOISE, fire).unwrap();
        empty(&mut grid);
        assert_eq!((grid.hash(), Grid::from_saved(&grid.save()).unwrap().hash()), (before, before));
    }
}
