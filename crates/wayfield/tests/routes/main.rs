//! Single routes and next-step tables, against the reference model and known answers.

#[path = "../common/mod.rs"]
mod common;

mod published;
mod route_cases;
mod route_properties;
mod table_cases;
mod table_properties;
mod walks;
