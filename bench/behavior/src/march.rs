//! A tick of `wayfield sim` on an open level, beside a plain step of the same crowd.

use crate::games::ATTACKERS;
use bench_harness::timed;
use wayfield::{Goal, Grid, Profile, Rect};
use wayfield_scenes::{March, Scene, Settings};

const WARM_UP: usize = 16;
const ROUNDS: usize = 6;
const TICKS_IN_ROUND: usize = 16;

pub fn run() {
    let settings = Settings::default().agents(ATTACKERS);
    let mut field = settings.field(Profile::default()).unwrap();
    field.add_goal(Goal::at(Rect::new((510, 0), 2, 408))).unwrap();
    let (grid, spawn) = (Grid::new(512, 408).unwrap(), Rect::new((0, 0), 408, 408));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| {
        let mut march = March::new(grid, field, &[spawn], &settings).unwrap();
        (0..WARM_UP).for_each(|_| march.tick().unwrap());
        let (mut crowd, grid) = (march.stage().crowd.clone(), march.stage().grid.clone());
        let (mut ticks, mut steps) = (0.0, 0.0);
        for _ in 0..ROUNDS {
            ticks += timed(|| (0..TICKS_IN_ROUND).for_each(|_| march.tick().unwrap())).0;
            steps += timed(|| (0..TICKS_IN_ROUND).for_each(|_| crowd.step(&grid, 1.0).unwrap())).0;
        }
        assert_eq!(crowd.hash(), march.stage().crowd.hash());
        println!("a tick of a march on open ground: {:.2}x a plain step", ticks / steps);
    });
}
