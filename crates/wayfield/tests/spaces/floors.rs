use crate::common::model::{Agent, Graph, units};
use crate::common::random::{self, for_each_seed};
use wayfield::spaces::{Floors, Voxel};
use wayfield::{Field, Goal, Profile, Step, Terrain};

#[test]
fn floors_are_joined_by_their_stairs_alone() {
    for_each_seed(30, |rng| {
        let size = [rng.u32(1..12), rng.u32(1..12), rng.u32(1..5)];
        let floors = Floors::new(size[0], size[1], size[2]).unwrap();
        let mut grid = floors.grid(Terrain::WALL).unwrap();
        let mut any =
            |floor| Voxel::new(rng.u32(..size[0]) as i32, rng.u32(..size[1]) as i32, floor);
        let (goal, start) = (any(0), any(size[2] as i32 - 1));
        let stairs: Vec<_> = (1..size[2] as i32)
            .map(|floor| floors.link(any(floor), any(floor - 1)).unwrap())
            .collect();
        let ids: Vec<_> =
            stairs.iter().map(|&link| grid.add_link(link.cost(3.0)).unwrap()).collect();
        let mut field = Field::new(Profile::default());
        field.add_goal(Goal::at(floors.cell(goal).unwrap())).unwrap();
        field.update(&grid).unwrap();

        let walk: Vec<Voxel> =
            std::iter::successors(Some(start), |&at| floors.step(&field, at).toward()).collect();
        let is_link =
            |at: &&Voxel| matches!(floors.step(&field, **at), Step::Link(to) if to.z == at.z - 1);
        assert_eq!((walk.last(), walk.iter().filter(is_link).count()), (Some(&goal), stairs.len()));
        let expected =
            Graph::of_map(&grid, &Agent::default()).costs([(floors.cell(goal).unwrap(), 0)], false);
        assert_eq!(expected.len() as u32, size.iter().product());
        assert!(expected.iter().all(|(&cell, &cost)| field.cost(cell).map(units) == Some(cost)));
        assert!(
            grid.bounds()
                .unwrap()
                .grown(2)
                .cells()
                .all(|cell| floors.place(cell).is_some() == expected.contains_key(&cell))
        );

        if let Some(id) = random::pick_from(rng, ids.into_iter()) {
            grid.remove_link(id).unwrap();
            field.update(&grid).unwrap();
            assert_eq!(floors.step(&field, start), Step::Unreachable);
        }
    });
}

#[test]
fn a_tall_tower_wraps_onto_more_rows() {
    let floors = Floors::new(5000, 20, 100).unwrap();
    for place in [(0, 0, 0), (4999, 19, 2), (7, 7, 3), (4999, 19, 99)].map(Voxel::from) {
        assert_eq!(floors.place(floors.cell(place).unwrap()), Some(place));
    }
    assert!(floors.cell((0, 0, 100)).is_err() && floors.place((i32::MAX, i32::MAX)).is_none());
    assert!(Floors::new(9000, 9000, 2).is_err());
}
