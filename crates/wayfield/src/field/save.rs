//! A field in a saved file: not its answer, but the inputs that the answer is a function of, and
//! those of the update that is under way.

use super::request::{Inputs, Request, StartValues};

use super::{Field, Goal, Snapshot, Target};
use crate::check;
use crate::cost::{Flow, Profile};
use crate::error::Result;
use crate::grid::{Grid, Layer, Tags};
use crate::saved::{Reader, Writer, require};
use crate::store::Slab;
use crate::units::{HIGHEST, NEVER};

impl Field {
    /// What an update would now work from.
    pub(crate) fn snapshot(&self, grid: &Grid) -> Snapshot {
        Snapshot { grid: grid.clone(), request: self.request.clone() }
    }

    /// What the update that is under way works from.
    pub(crate) fn pending(&self) -> Option<&Snapshot> {
        self.deferred.snapshot.as_ref()
    }

    /// Whether the goals and rules are still those of `snapshot`.
    fn was_asked(&self, snapshot: &Snapshot) -> bool {
        self.request.journal.revision() == snapshot.request.journal.revision()
    }

    /// Whether each answer from now on keeps what it was computed from, so that it can be saved.
    pub(crate) fn keep_inputs(&mut self, keeps_inputs: bool) {
        self.keeps_inputs = keeps_inputs;
        self.answered.take_if(|_| !keeps_inputs);
    }

    /// The same for the answer that it came with, if that is for this grid.
    pub(crate) fn keep_present_inputs(&mut self, grid: &Grid) {
        self.keeps_inputs = true;
        if self.answered.is_none() && self.is_current(grid) {
            self.answered = Some(self.snapshot(grid));
        }
    }

    pub(crate) fn is_in_lockstep(&self) -> bool {
        self.lockstep
    }

    /// Writes the field, with what its answer was computed from and what its next one will be.
    pub(crate) fn write<'a>(&'a self, file: &mut Writer, grids: &mut Vec<&'a Grid>) {
        write_request(file, &self.request);
        for snapshot in [self.answered.as_ref(), self.pending()] {
            file.bool(snapshot.is_some());
            let Some(snapshot @ Snapshot { grid, request }) = snapshot else { continue };
            write_grid(file, grid, &request.rules.profile, grids);
            file.bool(self.was_asked(snapshot));
            if !self.was_asked(snapshot) {
                write_request(file, request);
            }
        }
    }

    /// Makes a new field the one that was saved, and solves it. Gives whether it has an answer.
    pub(crate) fn restore(&mut self, saved: SavedField) -> Result<bool> {
        let SavedField { now, shown, pending } = saved;
        if let Some(Snapshot { grid, request }) = &shown {
            self.request = request.clone();
            self.update(grid)?;
        }
        if let Some(Snapshot { grid, request }) = pending {
            self.request = request;
            self.check(&grid)?;
            self.deferred.begin(Inputs { grid: &grid, request: &self.request });
        }
        self.request = now;
        Ok(shown.is_some())
    }
}

/// What [`Field::write`] wrote.
pub(crate) struct SavedField {
    now: Request,
    shown: Option<Snapshot>,
    pending: Option<Snapshot>,
}

impl SavedField {
    pub fn read(file: &mut Reader, grids: &[Grid]) -> Result<Self> {
        let now = read_request(file)?;
        let mut snapshot = || -> Result<_> {
            if !file.bool()? {
                return Ok(None);
            }
            let grid = grids[file.index(grids.len())?].clone();
            let request = if file.bool()? { now.clone() } else { read_request(file)? };
            Ok(Some(Snapshot { grid, request }))
        };
        let (shown, pending) = (snapshot()?, snapshot()?);
        Ok(Self { now, shown, pending })
    }

    pub fn profile(&self) -> &Profile {
        &self.now.rules.profile
    }
}

/// Writes the number of a grid among those that the file holds, and adds it if it is not there. The
/// first is the live one. Whether an update is needed must be the same after a restore as before it.
pub(crate) fn write_grid<'a>(
    file: &mut Writer,
    grid: &'a Grid,
    reader: &Profile,
    grids: &mut Vec<&'a Grid>,
) {
    let all: [_; 256] = std::array::from_fn(|number| (Layer::new(number as u8), 1.0));
    let known = match grid.is_same_as(grids[0], reader.layers()) {
        true => Some(0),
        false => grids.iter().position(|known| grid.is_same_as(known, &all)),
    };
    file.size(known.unwrap_or(grids.len()));
    grids.extend(known.is_none().then_some(grid));
}

fn write_request(file: &mut Writer, request: &Request) {
    request.rules.profile.write(file);
    file.u8(match request.rules.flow {
        Flow::Inward => 0,
        Flow::Outward => 1,
    });
    request.goals.save(file, |file, goal| {
        file.rect(goal.area());
        file.f64(goal.get_worth());
        file.varint(goal.get_user_data());
    });
    file.list(&request.targets, |file, target| {
        file.varint(target.tags.to_bits());
        [target.weight, target.bonus].into_iter().for_each(|number| file.f64(number));
    });
    file.option(request.start_values.as_ref(), |file, values| {
        file.rect(values.area);
        file.list(&values.costs, |file, &cost| file.u32(cost));
    });
    file.list(&request.areas, |file, &area| file.rect(area));
    file.option(request.range, Writer::f64);
    file.option(request.flee, Writer::f64);
    file.option(request.margin, Writer::u32);
}

/// Everything goes through the checks that a caller's input gets.
fn read_request(file: &mut Reader) -> Result<Request> {
    let mut field = Field::new(Profile::read(file)?);
    field.set_flow([Flow::Inward, Flow::Outward][file.index(2)?]);
    let goals = Slab::load(file, |file| {
        Ok(Goal::at(file.rect()?).worth(file.f64()?).user_data(file.varint()?))
    })?;
    field.request.goals = goals.vacated();
    goals.iter().try_for_each(|(_, &goal)| field.add_goal(goal).map(drop))?;
    for _ in 0..file.count(17)? {
        let tags = Tags::from_bits(file.varint()?);
        field.target_structures(Target::tagged(tags).weight(file.f64()?).bonus(file.f64()?));
    }
    if file.bool()? {
        let (area, costs) = (file.rect()?, file.list(4, Reader::u32)?);
        check::area("a starting value", area, check::world())?;
        check::fits("the starting values", costs.len(), area)?;
        require(costs.iter().all(|&cost| cost <= HIGHEST || cost == NEVER), "a cost is too high")?;
        field.request.set_start_values(Some(StartValues { area, costs }));
    }
    let areas = file.list(16, Reader::rect)?;
    field.set_areas(&areas)?;
    field.set_range(file.option(Reader::f64)?)?;
    field.set_flee(file.option(Reader::f64)?)?;
    field.set_margin(file.option(Reader::u32)?)?;
    Ok(field.request)
}
