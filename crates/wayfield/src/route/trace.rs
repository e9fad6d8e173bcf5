//! Reading a route back out of a flood's costs.

use super::Route;
use super::answer::Paid;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::search::{Flood, Place, Surface};
use crate::units::NEVER;

impl Route {
    /// Fills in the cells from a start to `end`. Among equal moves it keeps its heading.
    pub(super) fn trace(&mut self, flood: &Flood, surface: &mut Surface, grid: &Grid, end: Cell) {
        let (mut next, mut heading) = (surface.standing(end), 0);
        while let Some(place) = next {
            surface.make_ready(grid, place.0);
            let cost = flood.cost(place);
            // A search that was cut short may have lowered a cell after its neighbours drew from it.
            let supports = |&(before, weight): &(Place, u32)| {
                weight != NEVER && flood.cost(before).saturating_add(weight) <= cost
            };
            let step = [heading].into_iter().chain(0..8).find_map(|direction| {
                let weight = surface.costs(place.0).weight(direction, place.1);
                heading = direction;
                Some((surface.beside(place, direction), weight)).filter(supports)
            });
            let cell = surface.cell(place);
            let link = || {
                let hops = surface.hops.iter().filter(|hop| hop.drawer == cell);
                hops.filter_map(|hop| Some((surface.standing(hop.source)?, hop.weight)))
                    .find(supports)
            };
            let onto = step.or_else(link);
            self.cells.push(cell);
            let total = onto.map_or(0, |(_, weight)| weight);
            self.moves.push(Paid { total, is_link: step.is_none() && onto.is_some() });
            next = onto.map(|(before, _)| before);
        }
        self.cells.reverse();
        self.moves.reverse();
        let mut total = 0;
        for paid in &mut self.moves {
            total += paid.total;
            paid.total = total;
        }
        self.waypoints.extend(self.cells.first());
    }
}
