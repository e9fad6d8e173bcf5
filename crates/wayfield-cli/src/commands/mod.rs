//! One file for each command: its flags, and a `run` that gives a report.

pub mod info;
pub mod save;
