//! Caves of 128³ voxels, beside dijkstra3d through `caves.py`.

use bench_harness::{median, timed};
use std::io::Write;
use std::process::{Command, Stdio};
use wayfield::spaces::{Neighbors, SpaceField, Volume, Voxel};

const SIDE: i32 = 128;

fn is_cave(Voxel { x, y, z }: Voxel) -> bool {
    let wave = |a: i32, b: i32, period: f64| {
        (f64::from(a) / period + (f64::from(b) / (period * 1.7)).sin()).sin()
    };
    wave(x, y, 5.0) + wave(y, z, 6.3) + wave(z, x, 4.1) > -0.3
}

pub fn run() {
    let voxels: Vec<Voxel> =
        (0..SIDE.pow(3)).map(|n| Voxel::new(n % SIDE, n / SIDE % SIDE, n / SIDE / SIDE)).collect();
    let goal = *voxels[voxels.len() / 2 + 8256..].iter().find(|&&voxel| is_cave(voxel)).unwrap();
    let volume =
        Volume::new([SIDE as u32; 3], Neighbors::TwentySix, |voxel| is_cave(voxel).then_some(1.0))
            .unwrap();
    let runs = [(); 5].map(|()| {
        let mut field = SpaceField::<Volume>::new();
        field.add_goal(goal, 0.0).unwrap();
        (timed(|| field.update(&volume).unwrap()).0, field)
    });

    let costs = voxels
        .iter()
        .flat_map(|&voxel| runs[0].1.cost(voxel).unwrap_or(f64::INFINITY).to_le_bytes());
    let input: Vec<u8> = voxels.iter().map(|&voxel| is_cave(voxel).into()).chain(costs).collect();
    let mut python = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/caves.py"))
        .args([SIDE, goal.x, goal.y, goal.z].map(|number| number.to_string()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("python3 starts");
    let sent = python.stdin.take().unwrap().write_all(&input);
    let output = python.wait_with_output().unwrap();
    assert!(sent.is_ok() && output.status.success(), "caves.py failed; see bench/requirements.txt");
    let rival = String::from_utf8(output.stdout).unwrap().trim().parse().unwrap();
    crate::report("Caves of 128³ voxels, dijkstra3d", median(&runs.map(|run| run.0)), rival);
}
