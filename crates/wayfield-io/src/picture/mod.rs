//! Pictures: a canvas in cells, heat maps, and animations.

mod animation;
mod canvas;
mod color;
mod view;

pub use animation::Animation;
pub use canvas::Picture;
pub use color::Color;
pub use view::View;
