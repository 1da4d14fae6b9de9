//! One workflow for each command.

pub mod check;
pub mod course;
pub mod harden;
pub mod stress;
