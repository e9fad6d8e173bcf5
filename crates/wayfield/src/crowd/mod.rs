//! Agents that move by fields, tables and routes.
