//! The horde scenes end as they should, alike on every machine, with nobody in a wall.

use wayfield::{Backend, Diagonals, Goal, Grid, Link, Profile, Rect, Structure, Terrain};
use wayfield_scenes::{March, SCENES, Scene, Settings, State};

const RULES: [Diagonals; 3] = [Diagonals::Strict, Diagonals::Loose, Diagonals::None];

fn start(name: &str, settings: &Settings) -> Box<dyn Scene> {
    (SCENES.iter().find(|scene| scene.name == name).unwrap().start)(settings).unwrap()
}

/// Runs until it is over or for `most` ticks, and gives the number run.
fn run(scene: &mut dyn Scene, most: u32, mut check: impl FnMut(&dyn Scene)) -> u32 {
    for ticks in 0..most {
        check(scene);
        if scene.is_over() {
            return ticks;
        }
        scene.tick().unwrap();
    }
    most
}

#[test]
fn the_siege_breaches_the_walls_and_razes_every_building() {
    let mut siege = start("siege", &Settings::default());
    assert_eq!(SCENES[0].name, "siege");
    assert!(run(&mut *siege, 1500, |_| ()) < 1500);
    let tally = siege.tally();
    // There are 15 buildings, and 188 blocks of wall, of which most are walked round.
    assert!((15 + 2..15 + 94).contains(&tally.structures_broken), "{tally:?}");
    assert!(siege.agents().len() == 3000 && tally.arrived > 100);
}

#[test]
fn both_outposts_fall_to_attackers_from_outside_the_field() {
    let mut outposts = start("outposts", &Settings::default().agents(400));
    let far =
        |scene: &dyn Scene| scene.agents().iter().filter(|a| a.position.x > 999_000.0).count();
    let at_far_base = far(&*outposts);
    assert!((150..250).contains(&at_far_base));
    assert!(run(&mut *outposts, 1500, |scene| assert_eq!(far(scene), at_far_base)) < 1500);
    assert!(outposts.tally().structures_broken >= 6 + 2);
}

#[test]
fn a_scene_is_the_same_on_every_back_end_and_differs_by_seed() {
    for name in ["siege", "outposts"] {
        let hash = |settings: Settings| {
            let mut scene = start(name, &settings.agents(200));
            run(&mut *scene, 260, |_| ());
            assert!(scene.tally().structures_broken > 0);
            scene.hash()
        };
        let first = hash(Settings::default());
        assert!(
            Backend::available().all(|backend| hash(Settings::default().backend(backend)) == first)
        );
        assert_ne!(hash(Settings::default().seed(1)), first);
    }
}

#[test]
fn on_any_map_all_who_have_a_route_arrive_and_no_centre_enters_a_wall() {
    let (area, mut agents) = (Rect::new((-9, -5), 24, 18), 0);
    for seed in 0..96 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = [1, 1, 2][seed as usize % 3];
        let mut grid = Grid::bounded(area, Terrain::GROUND).unwrap();
        for cell in area.cells() {
            match rng.u32(0..16 * size * size) {
                0..4 => grid.set_terrain(cell, Terrain::WALL).unwrap(),
                4 => drop(grid.place(Structure::at(cell).breach_cost(rng.f64() * 6.0)).unwrap()),
                kind @ (5 | 6) => grid.set_terrain(cell, Terrain::new(kind as u16)).unwrap(),
                _ => {}
            }
        }
        grid.add_link(Link::new((12, 10), (-6, -3))).unwrap();
        let settings = Settings::default()
            .seed(seed)
            .agents(60)
            .size(size)
            .diagonals(RULES[seed as usize / 3 % 3]);
        let profile =
            Profile::default().terrain(Terrain::new(5), 0.3).terrain(Terrain::new(6), 4.0);
        let mut field = settings.field(profile).unwrap();
        field.add_goal(Goal::at(Rect::new((-8, -4), 2, 2))).unwrap();
        let mut march = March::new(grid.clone(), field, &[], &settings).unwrap();
        let ticks = run(&mut march, 3000, |scene| {
            for agent in scene.agents() {
                let terrain = grid.terrain(agent.position.cell());
                assert!(
                    terrain.is_some_and(|kind| kind != Terrain::WALL),
                    "seed {seed}: {agent:?}"
                );
            }
        });
        assert!(ticks < 3000, "seed {seed}: {:?}", march.tally());
        agents += march.tally().arrived;
    }
    assert!(agents > 80 * 60);
}

#[test]
fn agents_breach_only_where_that_is_cheaper_than_walking_round() {
    for (breach_cost, broken) in [(3.0, 1), (5.0, 0)] {
        let mut grid = Grid::new(5, 3).unwrap();
        grid.set_terrain(Rect::new((1, 1), 3, 1), Terrain::WALL).unwrap();
        grid.place(Structure::at((2, 0)).breach_cost(breach_cost)).unwrap();
        let settings = Settings::default().agents(1);
        let mut field = settings.field(Profile::default()).unwrap();
        field.add_goal(Goal::at((4, 0))).unwrap();
        let mut march = March::new(grid, field, &[(0, 0).into()], &settings).unwrap();
        run(&mut march, 100, |scene| {
            let is_inside = scene.agents()[0].position.cell() == (2, 0).into();
            assert!(!is_inside || scene.tally().structures_broken == 1);
        });
        assert_eq!(
            (march.agents()[0].state, march.tally().structures_broken),
            (State::Arrived, broken)
        );
    }
}
