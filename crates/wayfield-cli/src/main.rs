//! The `wayfield` program.

mod any_angle;
mod commands;
mod examples;
mod field_args;
mod level_args;
mod nodes;
mod on_grid;
mod places;
mod recorder;
mod report;
mod values;

use clap::{CommandFactory, Parser, Subcommand};
use report::Report;
use std::process::ExitCode;

/// Any error here is bad input, and its text is for the user.
type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

/// Exact, fast navigation for games with hordes.
#[derive(Parser)]
#[command(name = "wayfield", version, after_help = examples::PROGRAM)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of a table
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Show what a level holds, and suggest flags for its keys
    #[command(after_help = examples::INFO)]
    Info(commands::info::Args),
    /// Find one shortest route
    #[command(after_help = examples::ROUTE)]
    Route(commands::route::Args),
    /// Do work ahead, for faster routes
    #[command(after_help = examples::BAKE)]
    Bake(commands::bake::Args),
    /// Solve a field: the cost and the next step from every cell to the best goal
    #[command(after_help = examples::FIELD)]
    Field(commands::field::Args),
    /// Check routes against a Moving AI scenario's published lengths
    #[command(after_help = examples::SCEN)]
    Scen(commands::scen::Args),
    /// Run a built-in scene, or walk a horde across a level
    #[command(after_help = format!("{}\n\n{}", commands::sim::scene_list(), examples::SIM))]
    Sim(commands::sim::Args),
    /// Save a level as a compact Wayfield grid
    #[command(after_help = examples::SAVE)]
    Save(commands::save::Args),
    /// Print a script that lets a shell complete commands and flags
    #[command(after_help = examples::COMPLETIONS)]
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match run(&cli).and_then(|report| Ok(report.print(cli.json)?)) {
        Ok(code) => code,
        Err(error) => {
            report::tell("error", error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: &Cli) -> Result<Report> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match &cli.command {
        Command::Info(args) => commands::info::run(args),
        Command::Route(args) => commands::route::run(args),
        Command::Bake(args) => commands::bake::run(args),
        Command::Field(args) => commands::field::run(args),
        Command::Scen(args) => commands::scen::run(args),
        Command::Sim(args) => commands::sim::run(args),
        Command::Save(args) => commands::save::run(args),
        Command::Completions(args) => commands::completions::run(args, Cli::command()),
    }
}
