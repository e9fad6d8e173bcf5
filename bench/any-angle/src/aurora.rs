//! All of Aurora's rows, waypoints included, against their published lengths.

use crate::{Levels, map, mebibytes};
use bench_harness::{data_folder, median, processor_timed};
use polyanya::{Coords, Mesh, PolyanyaFile};
use std::hint::black_box;
use wayfield::NoRoute;
use wayfield::Point;
use wayfield::visibility::{Trip, VisibilityGraph};

pub struct Row {
    pub start: Point,
    pub goal: Point,
    length: f64,
}

pub fn rows() -> Vec<Row> {
    let text =
        std::fs::read_to_string(data_folder().join("anyangle/Aurora.anyangle.scen")).unwrap();
    let row = |line: &str| {
        let n: Vec<f64> = line.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
        Row { start: Point::new(n[0], n[1]), goal: Point::new(n[2], n[3]), length: n[4] }
    };
    let mut rows: Vec<Row> = text.lines().skip(1).map(row).collect();
    // The file's order would let neighbouring rows warm the cache for each other.
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    rows
}

/// Microseconds a row: the median of `passes`.
fn time_rows(rows: &[Row], passes: usize, length: impl Fn(&Row) -> f64) -> f64 {
    let pass = |_| {
        let (seconds, lengths) = processor_timed(|| rows.iter().map(&length).collect::<Vec<_>>());
        for (row, length) in rows.iter().zip(lengths) {
            assert!((length - row.length).abs() <= 1e-3 + 1e-5 * row.length, "from {}", row.start);
        }
        seconds * 1e6 / rows.len() as f64
    };
    median(&(0..passes).map(pass).collect::<Vec<_>>())
}

/// What polyanya takes for a row.
pub fn peer_micros(rows: &[Row]) -> f64 {
    let file = std::fs::read(data_folder().join("anyangle/aurora-merged.mesh")).unwrap();
    let mesh = Mesh::try_from(PolyanyaFile::from_bytes(&file)).unwrap();
    let coords = |at: Point| Coords::on_mesh([at.x as f32, at.y as f32].into());
    time_rows(rows, 1, |row| {
        black_box(mesh.path(coords(row.start), coords(row.goal))).unwrap().length.into()
    })
}

pub fn run() {
    let rows = rows();
    let peer = peer_micros(&rows);
    let obstacles = map::traced("Aurora");
    let Levels { plain, baked, build_seconds, bake_seconds } = Levels::new(&obstacles);
    let route = |graph: &VisibilityGraph, row: &Row| {
        black_box(graph.route(Trip::new(row.start, row.goal))).unwrap().length()
    };
    println!("Aurora: {} vertices, {} rows, {baked:?}", obstacles.vertex_count(), rows.len());
    for (name, micros) in [
        ("polyanya, merged mesh", peer),
        ("unbaked", time_rows(&rows, 1, |row| route(&plain, row))),
        ("baked", time_rows(&rows, 15, |row| route(&baked, row))),
        (
            "baked, length alone",
            time_rows(&rows, 15, |r| baked.length(Trip::new(r.start, r.goal)).unwrap()),
        ),
    ] {
        println!("{name:24}{micros:9.2} µs {:7.1}x", peer / micros);
    }

    let corners: Vec<Point> = baked.corners().collect();
    let is_apart =
        |&&at: &&Point| baked.length(Trip::new(rows[0].start, at)) == Err(NoRoute::Unreachable);
    let apart: Vec<Point> = corners.iter().filter(is_apart).copied().collect();
    let (seconds, refused) = processor_timed(|| {
        apart.iter().all(|&at| plain.route(Trip::new(at, rows[0].goal)).is_err())
    });
    assert!(refused && !apart.is_empty());
    println!("{:24}{:9.2} µs", "no route", seconds * 1e6 / apart.len() as f64);

    let saved = baked.save();
    let (load_seconds, loaded) =
        processor_timed(|| VisibilityGraph::from_saved(&saved, &obstacles).unwrap());
    time_rows(&rows, 1, |row| route(&loaded, row));
    let queries = (build_seconds + bake_seconds) * 1e6 / peer;
    println!(
        "build {build_seconds:.2} s and bake {bake_seconds:.2} s: {queries:.0} polyanya queries"
    );
    let [plain, baked] = [plain, baked].map(|graph| mebibytes(graph.memory_bytes()));
    println!("memory {plain:.1} MiB unbaked, {baked:.1} MiB baked");
    println!("file {:.1} MiB, loaded in {load_seconds:.2} s", mebibytes(saved.len()));
}
