//! Fields for more than chasing. Each wraps a [`Field`](crate::Field), which gives the answers.
//!
//! Fleeing, territory and mixed desires need no wrapper: see
//! [`Field::set_flee`](crate::Field::set_flee),
//! [`Field::export_territory`](crate::Field::export_territory) and
//! [`Field::weigh`](crate::Field::weigh). For fire and towers see [`Hazard`](crate::Hazard).

mod band;
mod exploration;
mod movement;

pub use band::Band;
pub use exploration::Exploration;
pub use movement::Movement;
