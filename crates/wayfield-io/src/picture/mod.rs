//! Pictures: a canvas in cells, heat maps, and animations.

mod animation;
mod canvas;
mod color;
mod heat;
mod view;

pub use animation::Animation;
pub use canvas::Picture;
pub use color::Color;
pub use heat::{heat_map, staggered_heat_map};
pub use view::View;
