//! The any-angle forms of `route`, `bake`, `scen` and `info`.

mod commands;
mod shapes;

pub use commands::{bake, info, route, scen};
pub use shapes::{ShapeArgs, Shapes};
