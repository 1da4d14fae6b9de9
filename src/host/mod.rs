//! This machine, as a command uses it.

pub mod config;
pub mod workspace;
