//! The flags for whatever solves a field: the kind of agent, and the instructions.

use crate::Result;
use crate::report::tell;
use clap::builder::{EnumValueParser, TypedValueParser};
use std::sync::Once;
use wayfield::spaces::Graph;
use wayfield::{Backend, Diagonals, Profile};
use wayfield_io::{Map, Stagger};
use wayfield_scenes::Settings;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Solving")]
pub struct SolverArgs {
    /// When a step may be diagonal [default: strict]
    #[arg(long, value_name = "RULE")]
    diagonals: Option<DiagonalRule>,
    /// The agent's width in cells; it is placed by its top left cell [default: 1]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// The instructions to solve with; all give the same answer [default: auto]
    #[arg(long, value_name = "NAME", value_parser = EnumValueParser::new().try_map(if_built))]
    backend: Option<BackendName>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum DiagonalRule {
    /// If both cells beside the step are free
    Strict,
    /// If one of them is
    Loose,
    Always,
    None,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum BackendName {
    Auto,
    Portable,
    Avx2,
    Avx512,
    Neon,
    /// For `field`, in a build with the feature `gpu`
    Gpu,
}

fn if_built(name: BackendName) -> Result<BackendName, &'static str> {
    let how = "this build has no GPU support; in Wayfield's source folder, run \
               `cargo install --path crates/wayfield-cli --features gpu`";
    if name == BackendName::Gpu && !cfg!(feature = "gpu") { Err(how) } else { Ok(name) }
}

impl SolverArgs {
    pub fn settings(&self) -> Settings {
        Settings::default()
            .diagonals(self.diagonals())
            .size(self.size.unwrap_or(1))
            .backend(self.backend())
    }

    fn diagonals(&self) -> Diagonals {
        match self.diagonals {
            None | Some(DiagonalRule::Strict) => Diagonals::Strict,
            Some(DiagonalRule::Loose) => Diagonals::Loose,
            Some(DiagonalRule::Always) => Diagonals::Always,
            Some(DiagonalRule::None) => Diagonals::None,
        }
    }

    /// The moves of this kind of agent on a hexagonal or staggered map.
    pub fn graph(&self, stagger: Stagger, map: &Map) -> Result<Graph> {
        if self.size.is_some_and(|size| size != 1) {
            return Err("--size is for maps of square cells".into());
        } else if self.diagonals.is_some() && stagger.is_hexagonal() {
            return Err("hexagons have no diagonal steps, so --diagonals does not apply".into());
        }
        Ok(stagger.graph(map, self.diagonals())?)
    }

    /// The level's profile, for this kind of agent.
    pub fn profile(&self, map: &Map) -> Result<Profile> {
        Ok(self.settings().field(map.profile().clone())?.profile().clone())
    }

    /// Whether they ask for an agent that only a grid can have.
    pub fn shapes_the_agent(&self) -> bool {
        self.size.is_some_and(|size| size != 1)
            || self.diagonals.is_some_and(|rule| rule != DiagonalRule::Strict)
    }

    /// Splits `--backend gpu` off, for a command that acts on it.
    pub fn without_gpu(&self) -> (Self, bool) {
        let backend = self.backend.filter(|&name| name != BackendName::Gpu);
        (Self { backend, ..*self }, backend != self.backend)
    }

    pub fn backend(&self) -> Backend {
        static NOTE: Once = Once::new();
        match self.backend {
            Some(BackendName::Gpu) => {
                NOTE.call_once(|| {
                    tell("note", "only `field` runs on the GPU; this runs on the CPU")
                });
                Backend::default()
            }
            None | Some(BackendName::Auto) => Backend::default(),
            Some(BackendName::Portable) => Backend::Portable,
            Some(BackendName::Avx2) => Backend::Avx2,
            Some(BackendName::Avx512) => Backend::Avx512,
            Some(BackendName::Neon) => Backend::Neon,
        }
    }
}
