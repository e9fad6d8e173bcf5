//! A generated world, of which a square of chunks round one point is loaded.

use fastrand::Rng;
use wayfield::{Cell, Chunk, Grid, Hazard, Layer, Point, Rect, Streamer, Structure, Terrain};

pub const FIRE: Layer = Layer::new(0);
pub const MUD: Terrain = Terrain::new(2);
const SIDE: i32 = 32;
/// In chunks from the middle one.
const SIGHT: i32 = 3;

pub struct World {
    pub grid: Grid,
    streamer: Streamer,
    loaded: Vec<Cell>,
    /// The chunks that were unloaded, the bytes of their files, and their straddling structures.
    pub unloaded: usize,
    pub file_bytes: usize,
    pub straddlers: usize,
}

impl World {
    pub fn round(center: Point) -> Self {
        let (grid, streamer) = (Grid::unbounded(), Streamer::new().penalties(FIRE));
        let (loaded, unloaded, file_bytes, straddlers) = Default::default();
        let mut world = Self { grid, streamer, loaded, unloaded, file_bytes, straddlers };
        while world.stream(center) {}
        world
    }

    /// Loads or unloads one chunk, if any is due.
    pub fn stream(&mut self, center: Point) -> bool {
        let middle = Cell::new(center.cell().x.div_euclid(SIDE), center.cell().y.div_euclid(SIDE));
        let wanted = Rect::from(middle).grown(SIGHT as u32);
        if let Some(chunk) = wanted.cells().find(|chunk| !self.loaded.contains(chunk)) {
            self.streamer.load(&mut self.grid, &generated(chunk)).unwrap();
            let fire = area_of(chunk).center();
            self.grid.add_hazard(FIRE, Hazard::new(fire, 4.0, 3.0)).unwrap();
            self.loaded.push(chunk);
        } else if let Some(far) = self.loaded.iter().position(|&c| !wanted.grown(1).contains(c)) {
            let area = area_of(self.loaded.swap_remove(far));
            let chunk = self.streamer.unload(&mut self.grid, area).unwrap();
            let straddles = |found: &&Structure| area.union(found.bounds()) != area;
            self.straddlers += chunk.structures().iter().filter(straddles).count();
            self.file_bytes += chunk.save().len();
            self.unloaded += 1;
        } else {
            return false;
        }
        true
    }

    /// Asserts that the grid holds the houses of the loaded chunks, whole, and no others.
    pub fn check(&self) {
        let mut houses: Vec<Rect> =
            self.loaded.iter().flat_map(|&chunk| houses_in(chunk)).collect();
        let mut standing: Vec<Rect> = self.grid.structures().map(|(_, s)| s.bounds()).collect();
        houses.sort_by_key(|house| house.origin());
        houses.dedup();
        standing.sort_by_key(|house| house.origin());
        assert_eq!(standing, houses);
    }
}

fn area_of(chunk: Cell) -> Rect {
    Rect::new((chunk.x * SIDE, chunk.y * SIDE), SIDE as u32, SIDE as u32)
}

fn dice(place: Cell, purpose: u64) -> Rng {
    Rng::with_seed((place.x as u64) << 32 ^ u64::from(place.y as u32) << 2 ^ purpose)
}

/// Each lot has a house. Lots do not line up with chunks, so many houses straddle a border.
fn houses_in(chunk: Cell) -> impl Iterator<Item = Rect> {
    const LOT: i32 = 21;
    let area = area_of(chunk);
    let lot_of = |cell: Cell| Cell::new(cell.x.div_euclid(LOT), cell.y.div_euclid(LOT));
    let house = |lot: Cell| {
        let mut rng = dice(lot, 0);
        let corner = (lot.x * LOT + rng.i32(0..LOT - 8), lot.y * LOT + rng.i32(0..LOT - 8));
        Rect::new(corner, rng.u32(3..=6), rng.u32(3..=6))
    };
    let lots = Rect::spanning(lot_of(area.origin()), lot_of(area.last())).cells();
    lots.map(house).filter(move |house| house.intersection(area).is_some())
}

fn generated(chunk: Cell) -> Chunk {
    let (area, mut rng) = (area_of(chunk), dice(chunk, 1));
    let mut terrain = vec![Terrain::GROUND; area.cell_count() as usize];
    for (kind, side) in [(MUD, 6)].into_iter().chain([(Terrain::WALL, 2); 6]) {
        let corner = area.origin().offset(rng.i32(0..SIDE), rng.i32(0..SIDE));
        for index in Rect::new(corner, side, side).cells().filter_map(|cell| area.index_of(cell)) {
            terrain[index] = kind;
        }
    }
    houses_in(chunk).map(Structure::at).fold(Chunk::new(area, terrain), Chunk::with_structure)
}
