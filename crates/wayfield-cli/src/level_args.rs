//! The flags that say how to read a level, which all commands share.

use crate::report::tell;
use crate::{Result, places, values};
use std::path::{Path, PathBuf};
use wayfield_io::{Legend, Level, Map, ReadOptions};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Reading the level")]
pub struct LevelArgs {
    /// Cells with this key are terrain with this multiplier
    #[arg(long, value_name = "KEY=N", allow_hyphen_values = true)]
    cost: Vec<String>,
    /// Cells with this key are walls: a layer, class, property, terrain, TILESET:0-11…
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    wall: Vec<String>,
    /// Each cell with this key is a structure that costs N to break
    #[arg(long, value_name = "KEY=N", allow_hyphen_values = true)]
    breach: Vec<String>,
    /// This key is decoration. `cost`, `wall`, `breach` or `worth`: that property is the game's own
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    ignore: Vec<String>,
    /// What keys with no meaning are, instead of an error
    #[arg(long, value_name = "MEANING", value_parser = ["wall", "ignore"])]
    others: Option<String>,
    /// A file with one such rule a line, as in `wall Rocks`; flags override it
    #[arg(long, value_name = "FILE")]
    legend: Option<PathBuf>,
    /// PNG: pixels darker than this are walls
    #[arg(long, value_name = "0-255")]
    threshold: Option<u8>,
    /// PNG: grey is cost, from black's to white's
    #[arg(long, visible_alias = "gray-cost", value_name = "BLACK,WHITE")]
    #[arg(value_parser = |text: &str| values::numbers::<f64, 2>(text, "BLACK,WHITE"))]
    grey_cost: Option<[f64; 2]>,
    /// LDtk: read only this level or world
    #[arg(long, value_name = "NAME")]
    level: Vec<String>,
    /// LDtk: read only this layer
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// LDtk: read the levels at this world depth [default: the one nearest to 0]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    depth: Option<i32>,
    /// CSV, NPY: the numbers are tile ids and no costs, and -1 is `empty`
    #[arg(long)]
    pub tile_ids: bool,
    /// Go on without tilesets, templates and level files that are missing
    #[arg(long)]
    skip_missing: bool,
}

impl LevelArgs {
    /// The level and its legend. The user is told of the reader's choices. `places` is what
    /// was typed for starts and goals, which may name objects.
    pub fn open<'a>(
        &self,
        path: &Path,
        places: impl IntoIterator<Item = &'a String>,
    ) -> Result<(Level, Legend)> {
        let names = places.into_iter().map(|text| places::without_worth(text).0);
        let legend = names.fold(self.legend()?, Legend::with_place);
        let level = self.options().open(path)?;
        level.notes(&legend).iter().for_each(|note| tell("note", note));
        Ok((level, legend))
    }

    /// The level, and the grid made of it.
    pub fn build(&self, path: &Path) -> Result<(Level, Map)> {
        let (level, legend) = self.open(path, [])?;
        let map = level.build(&legend)?;
        Ok((level, map))
    }

    fn legend(&self) -> Result<Legend> {
        let mut legend = self.legend.as_ref().map(Legend::open).transpose()?.unwrap_or_default();
        let rules = [
            ("cost", &self.cost[..]),
            ("breach", &self.breach),
            ("wall", &self.wall),
            ("ignore", &self.ignore),
            ("others", self.others.as_slice()),
        ];
        let mut verbs = std::collections::BTreeMap::new();
        for (verb, arguments) in rules {
            for argument in arguments {
                legend = legend.with_rule(verb, argument).map_err(|e| format!("--{verb}: {e}"))?;
                let key = match (verb, argument.rsplit_once('=')) {
                    ("others", _) => continue,
                    ("cost" | "breach", Some((key, _))) => key,
                    _ => argument,
                };
                if let Some(other) = verbs.insert(key, verb).filter(|&other| other != verb) {
                    return Err(format!("'{key}' is given both --{other} and --{verb}").into());
                }
            }
        }
        Ok(legend)
    }

    fn options(&self) -> ReadOptions {
        let options = ReadOptions::new().skip_missing(self.skip_missing).tile_ids(self.tile_ids);
        let options = self.depth.into_iter().fold(options, ReadOptions::depth);
        let options = self.threshold.into_iter().fold(options, ReadOptions::threshold);
        let options =
            self.grey_cost.iter().fold(options, |o, &[black, white]| o.grey_cost(black, white));
        let options = self.level.iter().fold(options, |options, name| options.level(name));
        self.layer.iter().fold(options, |options, name| options.layer(name))
    }
}
