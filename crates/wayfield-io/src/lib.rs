//! Levels in, pictures and arrays out, for [`wayfield`].
//!
//! A [`Level`] is a file as its editor saved it, in which each cell has a key: a letter, a colour,
//! a layer's name. A [`Legend`] says what the keys mean, and the two together make a [`Map`].
//!
//! ```no_run
//! use wayfield_io::{Legend, Level, Meaning};
//!
//! let level = Level::open("town.tmx")?;
//! let legend = Legend::new().with("Walls", Meaning::Wall).with("Ground", Meaning::Cost(1.0));
//! let map = level.build(&legend)?;
//! let (grid, profile) = (map.grid(), map.profile());
//! # Ok::<(), wayfield_io::Error>(())
//! ```

mod error;
mod formats;
mod input;
mod legend;
mod level;
pub mod limits;
mod map;
mod output;
mod picture;
pub mod polygons;
mod scenario;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
mod manual {}

pub use error::{Error, Result, printable};
pub use formats::ReadOptions;
pub use input::read_file;
pub use legend::{Key, KeyKind, Legend};
pub use level::{Format, Level, Marker, Meaning, Stagger};
pub use map::{Edit, Map};
pub use output::{WholeFile, write_csv, write_npy, write_whole};
pub use picture::{Animation, Color, Picture, View, heat_map, staggered_heat_map};
pub use scenario::{Scenario, Trip};
