//! A hero walks east through generated chunks, with a horde in pursuit. It fails if memory grows, or
//! if slow frames are much slower than usual ones.

use crate::world::{FIRE, MUD, World};
use bench_harness::{median, processor_timed, quantile};
use fastrand::Rng;
use wayfield::crowd::{Agent, AgentId, Crowd, Options, Order};
use wayfield::{Passage, Point, Profile};

pub const CELLS: f64 = 100_000.0;
const PURSUERS: usize = 2000;
/// In seconds, and cells a second. Pursuers are faster by 10% to 40%, as a throng slows them.
const TIME: f64 = 1.0 / 10.0;
const SPEED: f64 = 6.0;
/// The hero is sent this many cells further whenever it has gone half of them.
const LEG: f64 = 48.0;
/// One that falls this far behind is about to leave the loaded ground, and comes back nearer.
const LOST: f64 = 90.0;
const ALLOWED_GROWTH: f64 = 0.05;
const ALLOWED_SLOWNESS: f64 = 3.0;

struct Game {
    world: World,
    crowd: Crowd,
    profile: Profile,
    hero: AgentId,
    pursuers: Vec<AgentId>,
    rng: Rng,
    next_leg: f64,
    frames: usize,
    brought_back: usize,
}

impl Game {
    fn new() -> Self {
        let profile =
            Profile::default().other_structures(Passage::Wall).terrain(MUD, 2.0).penalty(FIRE, 1.0);
        let options = Options::default().parallel(false);
        let mut crowd = Crowd::with_options(profile.clone(), options).unwrap();
        let hero = crowd.add(Agent::at((0.5, 0.5)).speed(SPEED).mass(1000.0)).unwrap();
        let (world, rng) = (World::round(Point::default()), Rng::with_seed(1));
        let (pursuers, next_leg, frames, brought_back) = Default::default();
        let mut game =
            Self { world, crowd, profile, hero, pursuers, rng, next_leg, frames, brought_back };
        for _ in 0..PURSUERS {
            let agent = Agent::at(game.place_behind()).speed(SPEED * (1.1 + 0.3 * game.rng.f64()));
            game.pursuers.push(game.crowd.add_with_order(agent, Order::chase(hero, 1.0)).unwrap());
        }
        game
    }

    fn at(&self, id: AgentId) -> Point {
        self.crowd.agent(id).unwrap().position()
    }

    /// Where one can stand, between two corners that are counted from the hero.
    fn place_within(&mut self, low: (f64, f64), high: (f64, f64)) -> Point {
        loop {
            let x = self.at(self.hero).x + low.0 + (high.0 - low.0) * self.rng.f64();
            let y = self.at(self.hero).y + low.1 + (high.1 - low.1) * self.rng.f64();
            if self.profile.can_stand(&self.world.grid, Point::new(x, y).cell()) {
                return Point::new(x, y);
            }
        }
    }

    fn place_behind(&mut self) -> Point {
        self.place_within((-60.0, -40.0), (-10.0, 40.0))
    }

    fn frame(&mut self) {
        let hero = self.at(self.hero);
        self.world.stream(hero);
        if hero.x >= self.next_leg {
            let goal = self.place_within((LEG, -16.0), (LEG + 4.0, 16.0));
            self.crowd.order(self.hero, Order::go_to(goal)).unwrap();
            self.next_leg = hero.x + LEG / 2.0;
        }
        for number in (self.frames % 16..PURSUERS).step_by(16) {
            if self.at(self.pursuers[number]).distance(hero) > LOST {
                let place = self.place_behind();
                self.crowd.teleport(self.pursuers[number], place).unwrap();
                self.brought_back += 1;
            }
        }
        self.crowd.step(&self.world.grid, TIME).unwrap();
        self.frames += 1;
    }
}

pub fn run(cells: f64) {
    let mut made = None;
    let mut held = allocation_counter::measure(|| made = Some(Game::new())).bytes_current;
    let mut game = made.unwrap();
    let (mut times, mut heaps) = (Vec::new(), Vec::new());
    println!("  cells  frames  mean heap KiB  prepared KiB  median ms  99th percentile ms");
    for tenth in 1..=10 {
        let (first, mut heap) = (times.len(), 0.0);
        while game.at(game.hero).x < cells * f64::from(tenth) / 10.0 {
            let mut seconds = 0.0;
            held += allocation_counter::measure(|| seconds = processor_timed(|| game.frame()).0)
                .bytes_current;
            times.push(seconds * 1e3);
            heap += held as f64 / 1024.0;
            let walked = game.frames as f64 * TIME * SPEED;
            assert!(walked < 2.0 * game.at(game.hero).x + 500.0, "the hero is held up");
        }
        let (frames, hero) = (&times[first..], game.at(game.hero));
        heaps.push(heap / frames.len() as f64);
        println!(
            "{:7.0}{:8}{:15.0}{:14}{:11.3}{:20.3}",
            hero.x,
            times.len(),
            heap / frames.len() as f64,
            game.world.grid.prepared_bytes() / 1024,
            median(frames),
            quantile(frames, 0.99)
        );
        game.world.check();
    }
    let World { unloaded, file_bytes, straddlers, .. } = game.world;
    println!(
        "{unloaded} chunks left, at {} bytes a file, with {straddlers} straddlers",
        file_bytes / unloaded
    );
    let kept_up = cells * PURSUERS as f64 / game.brought_back.max(1) as f64;
    println!("a pursuer fell behind and was brought back once in {kept_up:.0} cells");
    let (growth, slowness) = (heaps[9] / heaps[1] - 1.0, quantile(&times, 0.99) / median(&times));
    println!("the last tenth's heap is {:+.1}% on the second's", 100.0 * growth);
    println!("the 99th-percentile frame takes {slowness:.2}x the median");
    assert!(kept_up > 2.0 * LOST, "the pursuers do not follow");
    assert!(growth <= ALLOWED_GROWTH, "memory grows");
    assert!(slowness <= ALLOWED_SLOWNESS, "frames are uneven");
}
