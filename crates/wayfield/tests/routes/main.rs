//! Single routes and next-step tables, against the reference model and known answers.

#[path = "../common/mod.rs"]
mod common;

mod route_cases;
mod route_properties;
mod walks;
