//! Single routes on hexagons or diamonds.

use super::found::Found;
use crate::Result;
use crate::commands::route::Args;
use crate::nodes::{cell_of, nearest_open, node_of};
use crate::places::is_open;
use wayfield::spaces::SpaceField;
use wayfield::{Cell, Flow, NoRoute, Rect};
use wayfield_io::{Map, Stagger};

/// One field from the start gives the cost of every cell, so the best end can simply be picked.
pub fn search(
    args: &Args,
    stagger: Stagger,
    map: &Map,
    area: Rect,
    [from, to]: [Cell; 2],
) -> Result<Result<Found, NoRoute>> {
    let within = args.within.unwrap_or(0.0);
    if args.smooth {
        return Err("--smooth is for maps of square cells".into());
    } else if !(0.0..f64::INFINITY).contains(&within) {
        return Err("--within takes a range of 0 or more".into());
    }
    let graph = args.solver.graph(stagger, map)?;
    let start = match is_open(map, from) {
        _ if !area.contains(from) => return Ok(Err(NoRoute::StartOutOfBounds)),
        _ if !area.contains(to) && !args.closest => return Ok(Err(NoRoute::GoalOutOfBounds)),
        true => Some(from),
        false => nearest_open(map, stagger, from).filter(|_| args.free_start),
    };
    let Some(start) = start else { return Ok(Err(NoRoute::StartInsideObstacle)) };
    let mut field = SpaceField::new();
    field.set_flow(Flow::Outward);
    field.add_goal(node_of(area, start), 0.0)?;
    field.update(&graph)?;

    let reached = area.cells().filter_map(|cell| {
        Some((stagger.distance(cell, to).max(within), field.cost(node_of(area, cell))?, cell))
    });
    let best = reached.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let Some((distance, cost, end)) = best.filter(|best| best.0 <= within || args.closest) else {
        let is_blocked = within == 0.0 && !is_open(map, to);
        return Ok(Err(if is_blocked {
            NoRoute::GoalInsideObstacle
        } else {
            NoRoute::Unreachable
        }));
    };
    let mut cells: Vec<_> =
        field.path(node_of(area, end)).map(|node| cell_of(area, node)).collect();
    cells.reverse();
    Ok(Ok(Found {
        cost,
        is_partial: distance > within,
        waypoints: waypoints(&cells, stagger),
        cells,
    }))
}

fn waypoints(cells: &[Cell], stagger: Stagger) -> Vec<Cell> {
    let is_straight = |index: usize| {
        let [a, b, c] = [index.checked_sub(1)?, index, index + 1]
            .map(|at| cells.get(at).map(|&cell| stagger.center(cell)));
        Some(b?.distance((a?.x.midpoint(c?.x), a?.y.midpoint(c?.y))) < 1e-6)
    };
    (0..cells.len())
        .filter(|&index| is_straight(index) != Some(true))
        .map(|index| cells[index])
        .collect()
}
