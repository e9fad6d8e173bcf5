//! `wayfield sim`: runs a built-in scene, or a horde on any level.

use crate::field_args::SolverArgs;
use crate::level_args::LevelArgs;
use crate::places::Places;
use crate::recorder::Recorder;
use crate::report::{Report, median, milliseconds, progress, tell};
use crate::{Result, values};
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;
use wayfield::Goal;
use wayfield_scenes::{March, SCENES, Scene, Settings, State};

/// Where a run ends if it is given no `--ticks` and never settles.
const MOST_TICKS: u32 = 200_000;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in scene, or a level
    #[arg(value_name = "SCENE|MAP", default_value = SCENES[0].name)]
    scene: PathBuf,
    /// On a level, a goal: a cell, or the objects with a name [default: the level's own goals]
    #[arg(long, value_name = "X,Y[,WORTH]|NAME", allow_hyphen_values = true)]
    goal: Vec<String>,
    /// On a level, where agents start [default: the level's own spawns, or else everywhere]
    #[arg(long, value_name = "X,Y,W,H|NAME", allow_hyphen_values = true)]
    spawn: Vec<String>,
    /// How many agents there are [default: the scene's own number, or 500 on a level]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=16_000_000))]
    agents: Option<u32>,
    /// Stop after this many ticks [default: when nothing is left to happen]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Whether crowded cells cost more, so that agents go round a jam [default: on in a scene with a
    /// horde, off on a level]
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on", hide_possible_values = true)]
    congestion: Option<Switch>,
    /// Write tick,agent,x,y,state for every agent and tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write an animation, or the last tick as a still [default for a scene: SCENE.gif]
    #[arg(long, value_name = "FILE.gif|.png")]
    out: Option<PathBuf>,
    /// Write no picture
    #[arg(long, conflicts_with = "out")]
    no_picture: bool,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

pub fn scene_list() -> String {
    let lines = SCENES.iter().map(|scene| format!("\n  {:10}{}", scene.name, scene.about));
    format!("Scenes:{}", lines.collect::<String>())
}

/// A scene that is ready to run.
struct Stage {
    scene: Box<dyn Scene>,
    usual_ticks: u32,
    picture: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Report> {
    args.out.as_ref().map(|out| values::extension(out, &["gif", "png"])).transpose()?;
    let Stage { mut scene, usual_ticks, picture } = set_up(args)?;
    let limit = args.ticks.unwrap_or(MOST_TICKS);
    let expected = usual_ticks.min(limit);
    let mut recorder = Recorder::new(picture.as_deref(), args.trace.as_deref(), expected, &*scene)?;

    let bar = progress("ticks", expected.into());
    let mut tick_ms = Vec::new();
    let is_idle = |scene: &dyn Scene| {
        scene.agents().iter().all(|a| a.state == State::Stuck || a.state.has_left())
    };
    for tick in 1..=limit {
        if scene.is_over() || (args.ticks.is_none() && is_idle(&*scene)) {
            break;
        }
        let start = Instant::now();
        scene.tick()?;
        tick_ms.push(milliseconds(start.elapsed()));
        recorder.record(tick, &*scene)?;
        bar.set_length(expected.max(tick).into());
        bar.inc(1);
    }
    recorder.finish(&*scene)?;
    drop(bar);
    if let Some(path) = picture.as_ref().filter(|_| args.out.is_none()) {
        tell("note", format!("the animation is in {}; --out names another file", path.display()));
    }
    Ok(summary(&*scene, &tick_ms))
}

fn set_up(args: &Args) -> Result<Stage> {
    let settings = args.solver.settings().seed(args.seed);
    let settings =
        args.agents.iter().fold(settings, |settings, &count| settings.agents(count as usize));
    let settings = args
        .congestion
        .iter()
        .fold(settings, |settings, &switch| settings.congestion(switch == Switch::On));
    let Some(recipe) = SCENES.iter().find(|scene| args.scene.as_os_str() == scene.name) else {
        return set_up_level(args, &settings);
    };
    if !args.goal.is_empty() || !args.spawn.is_empty() || args.level != LevelArgs::default() {
        let name = recipe.name;
        return Err(format!(
            "{name} has its own map; --goal, --spawn and a legend are for a level"
        )
        .into());
    }
    let unasked = (!args.no_picture).then(|| format!("{}.gif", recipe.name).into());
    let picture = args.out.clone().or(unasked);
    Ok(Stage { scene: (recipe.start)(&settings)?, usual_ticks: recipe.usual_ticks, picture })
}

fn set_up_level(args: &Args, settings: &Settings) -> Result<Stage> {
    if !args.scene.exists() {
        let names: Vec<_> = SCENES.iter().map(|scene| scene.name).collect();
        let (name, names) = (args.scene.display(), names.join(", "));
        return Err(format!("{name} is neither a file nor a scene; the scenes are {names}").into());
    }
    let (level, legend) = args.level.open(&args.scene, args.goal.iter().chain(&args.spawn))?;
    let map = level.build(&legend)?;
    let places = Places::new(&level, &legend, &map);
    let mut field = settings.field(map.profile().clone())?;
    for (area, worth) in places.goals(&args.goal)? {
        field.add_goal(Goal::at(area).worth(worth))?;
    }
    let spawns = places.spawns(&args.spawn)?;
    let march = March::new(map.into_parts().0, field, &spawns, settings)?;
    if march.agents().is_empty() && args.agents != Some(0) {
        return Err(match spawns[..] {
            [] => "no cell has a route to a goal, so no agent can start; move the goal",
            _ => "the spawn areas have no cell that an agent can stand on; move --spawn",
        }
        .into());
    }
    Ok(Stage {
        usual_ticks: march.usual_ticks(),
        scene: Box::new(march),
        picture: args.out.clone(),
    })
}

fn summary(scene: &dyn Scene, tick_ms: &[f64]) -> Report {
    let (agents, ticks, tally) = (scene.agents().len(), tick_ms.len(), scene.tally());
    let count = |state| scene.agents().iter().filter(|agent| agent.state == state).count();
    let (stuck, dead) = (count(State::Stuck), count(State::Dead));
    let (tick_ms, hash) = (median(tick_ms), format!("{:016x}", scene.hash()));
    let mut report = Report::new(json!({
        "agents": agents,
        "ticks": ticks,
        "arrived": tally.arrived,
        "stuck": stuck,
        "dead": dead,
        "structures_broken": tally.structures_broken,
        "tick_ms": tick_ms,
        "hash": hash,
    }));
    report.line("agents", agents);
    report.line("ticks", ticks);
    report.line("arrived", tally.arrived);
    if stuck > 0 {
        report.line("with no route", stuck);
    }
    if dead > 0 {
        report.line("dead", dead);
    }
    report.line("structures broken", tally.structures_broken);
    report.line("median tick", format!("{tick_ms:.3} ms"));
    report.line("hash", hash);
    report
}
