//! A running scene, with what the user has done to it.

mod edit;
mod history;
mod save;
mod solver;
mod source;
mod tuning;

pub use edit::{Edit, HAZARDS};
pub use solver::{Engine, Solver};
pub use source::Source;
pub use tuning::{Live, Palette, Setup, Tuning};

use history::History;
use std::time::Duration;
use wayfield::crowd::{AgentId, AgentView, FieldId, Order};
use wayfield::{Field, Goal, Passage, Profile, Rect};
use wayfield_io::Result;
use wayfield_scenes::{Scene, Stage};

/// What has changed since the map was last drawn.
#[derive(Default)]
pub struct News {
    pub has_ticked: bool,
    /// The cells that the user edited.
    pub edited: Rect,
    /// The answers of the shown field that changed.
    pub repaired: Vec<Rect>,
    /// The time that updating fields took.
    pub repair_time: Duration,
}

pub struct Game {
    pub source: Source,
    pub scene: Box<dyn Scene>,
    pub tuning: Tuning,
    pub palette: Palette,
    /// The field that overlays show, if the user picked one.
    pub picked_field: Option<FieldId>,
    pub news: News,
    /// How many agents the scene started with.
    pub first_agents: usize,
    /// Where the scene's own agents came from.
    spawns: Vec<Rect>,
    hero: Option<AgentId>,
    history: History,
    /// Whether the grid has edits that the scene has not been told of.
    needs_survey: bool,
}

impl Game {
    pub fn start(source: Source, tuning: Tuning) -> Result<Self> {
        let palette = source.palette();
        let scene = source.start(&tuning.settings(palette))?;
        let (spawns, first_agents) = (source.spawns(&*scene), scene.agents().len());
        let (picked_field, news, hero, history) = Default::default();
        let usual = Tuning { live: Live::default(), ..tuning };
        let mut game = Self {
            source,
            scene,
            tuning: usual,
            palette,
            picked_field,
            news,
            first_agents,
            spawns,
            hero,
            history,
            needs_survey: false,
        };
        game.tune(tuning.live)?;
        Ok(game)
    }

    /// The same scene at its first tick, with the user's edits made again.
    pub fn restarted(&self, tuning: Tuning) -> Result<Self> {
        let mut game = Self::start(self.source.clone(), tuning)?;
        game.replay(&self.history)?;
        game.survey()?;
        Ok(game)
    }

    /// Tells the scene of the edits since the last call.
    pub fn survey(&mut self) -> Result<()> {
        if std::mem::take(&mut self.needs_survey) { self.scene.survey() } else { Ok(()) }
    }

    pub fn stage(&self) -> &Stage {
        self.scene.stage()
    }

    /// The profile of the scene's own agents, as it is tuned.
    pub fn profile(&self) -> Profile {
        let first = self.stage().crowd.profile(Default::default());
        let profile = self.main_field().map(Field::profile).or(first);
        profile.cloned().unwrap_or_default()
    }

    fn main_field(&self) -> Option<&Field> {
        self.stage().crowd.field(*self.stage().fields().first()?)
    }

    /// The fields worth showing: those of the hordes, then those that lead to heroes and foes.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        let stage = self.stage();
        let is_of_use = |(id, field): &(FieldId, &Field)| {
            stage.fields().contains(id) || field.goals().next().is_some()
        };
        stage.crowd.fields().filter(is_of_use)
    }

    pub fn shown_field(&self) -> Option<(FieldId, &Field)> {
        let picked = self.fields().find(|&(id, _)| Some(id) == self.picked_field);
        picked.or_else(|| self.fields().next())
    }

    pub fn has_horde_on_field(&self) -> bool {
        !self.stage().fields().is_empty()
    }

    pub fn goals(&self) -> Vec<Goal> {
        self.main_field().into_iter().flat_map(Field::goals).map(|(_, &goal)| goal).collect()
    }

    pub fn hero(&self) -> Option<AgentView<'_>> {
        self.stage().crowd.agent(self.hero?)
    }

    /// Sends the hero in a direction, or stops it.
    pub fn steer_hero(&mut self, [x, y]: [f64; 2]) -> Result<()> {
        let Some(hero) = self.hero() else { return Ok(()) };
        let (id, pace) = (hero.id(), hero.speed() / x.hypot(y).max(1.0));
        Ok(self.scene.stage_mut().crowd.order(id, Order::velocity([x * pace, y * pace]))?)
    }

    pub fn tick(&mut self, solver: &mut Solver) -> Result<()> {
        let shown = self.shown_field().map(|(id, _)| id);
        self.news.has_ticked = true;
        if self.tuning.setup.field_delay > 0 {
            // Delayed repairs are the crowd's own work, and it does not tell when one lands.
            solver.hand_over(self.scene.stage_mut())?;
            self.scene.tick()?;
            let covered =
                self.shown_field().into_iter().flat_map(|(_, field)| field.covered_areas());
            let covered = covered.fold(Rect::default(), Rect::union);
            self.news.repaired.push(covered);
            return Ok(());
        }
        self.scene.tick_with(&mut |stage| solver.update(stage, shown, &mut self.news))
    }

    /// Brings the fields up to date with no tick, so that a paused scene shows what an edit does.
    pub fn repair(&mut self, solver: &mut Solver) -> Result<()> {
        let shown = self.shown_field().map(|(id, _)| id);
        if self.tuning.setup.field_delay > 0 {
            return Ok(());
        }
        solver.update(self.scene.stage_mut(), shown, &mut self.news)
    }

    /// Applies the settings that need no restart.
    pub fn tune(&mut self, live: Live) -> Result<()> {
        let (old, stage) = (self.tuning.live, self.scene.stage_mut());
        for (horde, id) in stage.fields().to_vec().into_iter().enumerate() {
            let Some(field) = stage.crowd.field_mut(id) else { continue };
            let mut profile = (field.profile().clone())
                .terrain(self.palette.road, live.road_cost)
                .terrain(self.palette.mud, live.mud_cost)
                .penalty(HAZARDS, live.hazard_weight);
            // Other hordes keep their own view of walls, which is what sets them apart.
            if horde == 0 {
                profile = profile.other_structures(Passage::Breach(live.breach_weight));
            }
            if profile != *field.profile() {
                field.set_profile(profile);
            }
        }
        if (live.speed, live.agility) != (old.speed, old.agility) {
            let agents: Vec<_> = stage.crowd.agents().map(|agent| agent.id()).collect();
            for id in agents {
                self.scale_pace(id, live.speed / old.speed, live.agility / old.agility)?;
            }
        }
        self.tuning.live = live;
        Ok(())
    }

    fn scale_pace(&mut self, id: AgentId, speed: f64, agility: f64) -> Result<()> {
        let crowd = &mut self.scene.stage_mut().crowd;
        let Some(agent) = crowd.agent(id) else { return Ok(()) };
        let (speed, acceleration) = (agent.speed() * speed, agent.acceleration() * speed * agility);
        crowd.set_speed(id, speed)?;
        Ok(crowd.set_acceleration(id, acceleration)?)
    }
}
