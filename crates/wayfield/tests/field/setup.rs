//! A field's inputs as plain data, and random changes to them.

use crate::common::model::Agent;
use crate::common::random::{self, chance, pick, pick_from, rect_in};
use fastrand::Rng;
use wayfield::{Field, Flow, Goal, GoalId, Grid, Rect, Tags, Target};

/// A field, and all that it was asked for.
#[derive(Clone)]
pub struct Setup {
    pub field: Field,
    pub agent: Agent,
    /// Where goals are put.
    pub area: Rect,
    pub goals: Vec<(GoalId, Goal)>,
    /// Tags, weight and bonus.
    pub targets: Vec<(Tags, f64, f64)>,
    pub start_values: Option<(Rect, Vec<f64>)>,
    pub range: Option<f64>,
    pub outward: bool,
    pub flee: Option<f64>,
    pub margin: Option<u32>,
    pub areas: Vec<Rect>,
}

impl Setup {
    pub fn new(agent: Agent, area: Rect) -> Self {
        let field = Field::new(agent.profile());
        let (goals, targets, areas) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            field,
            agent,
            area,
            goals,
            targets,
            start_values: None,
            range: None,
            outward: false,
            flee: None,
            margin: None,
            areas,
        }
    }

    pub fn random(rng: &mut Rng, area: Rect) -> Self {
        let mut setup = Self::new(random::agent(rng), area);
        for _ in 0..rng.u32(1..4) {
            setup.add_goal(rng);
        }
        for _ in 0..rng.u32(..4) {
            setup.change_a_setting(rng);
        }
        setup
    }

    pub fn set_margin(&mut self, margin: Option<u32>) {
        self.margin = margin;
        self.field.set_margin(margin).unwrap();
    }

    pub fn set_flee(&mut self, factor: Option<f64>) {
        self.flee = factor;
        self.field.set_flee(factor).unwrap();
    }

    pub fn add_goal(&mut self, rng: &mut Rng) {
        let goal = self.random_goal(rng);
        self.goals.push((self.field.add_goal(goal).unwrap(), goal));
    }

    fn random_goal(&self, rng: &mut Rng) -> Goal {
        let longest = pick(rng, &[1, 1, 1, 4, 20]);
        let worth = if rng.bool() { 0.0 } else { random::cost(rng) * pick(rng, &[1.0, 1.0, -1.0]) };
        Goal::at(rect_in(rng, self.area, longest)).worth(worth).user_data(rng.u64(..))
    }

    pub fn change_a_goal(&mut self, rng: &mut Rng) {
        match (rng.u32(..3), pick_from(rng, 0..self.goals.len())) {
            (0, Some(place)) => _ = self.field.remove_goal(self.goals.remove(place).0).unwrap(),
            (1, Some(place)) => {
                self.goals[place].1 = self.random_goal(rng);
                self.field.replace_goal(self.goals[place].0, self.goals[place].1).unwrap();
            }
            _ => self.add_goal(rng),
        }
    }

    pub fn change_a_setting(&mut self, rng: &mut Rng) {
        match rng.u32(..14) {
            0..3 => {
                let tags = Tags::bit(rng.u32(..3));
                let (weight, bonus) =
                    (pick(rng, &[1.0, 1.0, 0.5, -1.0]), pick(rng, &[0.0, 0.0, 7.5]));
                match self.targets.iter_mut().find(|target| target.0 == tags) {
                    Some(target) => *target = (tags, weight, bonus),
                    None => self.targets.push((tags, weight, bonus)),
                }
                self.field.target_structures(Target::tagged(tags).weight(weight).bonus(bonus));
            }
            3 => {
                let area = rect_in(rng, self.area, 30);
                let value = |rng: &mut Rng| {
                    if rng.bool() { f64::INFINITY } else { random::cost(rng) - 9.0 }
                };
                let values: Vec<f64> = area.cells().map(|_| value(rng)).collect();
                self.field.set_start_values(area, &values).unwrap();
                self.start_values = Some((area, values));
            }
            4..6 => {
                self.range = chance(rng, 70).then(|| random::cost(rng) - 2.0);
                self.field.set_range(self.range).unwrap();
            }
            6..9 => {
                self.outward = !self.outward;
                self.field.set_flow(if self.outward { Flow::Outward } else { Flow::Inward });
            }
            9 => self.set_margin(rng.bool().then(|| rng.u32(..20))),
            10..12 => {
                self.areas = (0..rng.u32(..3)).map(|_| rect_in(rng, self.area, 30)).collect();
                self.field.set_areas(&self.areas).unwrap();
            }
            12 => {
                self.agent = random::agent(rng);
                self.field.set_profile(self.agent.profile());
            }
            _ => {
                self.field.clear_goals();
                (self.goals, self.targets, self.start_values) = (Vec::new(), Vec::new(), None);
                self.add_goal(rng);
            }
        }
    }

    /// A new field with the same inputs and no history.
    pub fn fresh(&self, grid: &Grid) -> Field {
        let mut field = Field::new(self.agent.profile());
        for &(_, goal) in self.goals.iter().rev() {
            field.add_goal(goal).unwrap();
        }
        for &(tags, weight, bonus) in &self.targets {
            field.target_structures(Target::tagged(tags).weight(weight).bonus(bonus));
        }
        if let Some((area, values)) = &self.start_values {
            field.set_start_values(*area, values).unwrap();
        }
        field.set_range(self.range).unwrap();
        field.set_flow(if self.outward { Flow::Outward } else { Flow::Inward });
        field.set_margin(self.margin).unwrap();
        field.set_flee(self.flee).unwrap();
        field.set_areas(&self.areas).unwrap();
        field.update(grid).unwrap();
        field
    }
}
