//! The values that the other layers pass about, and the pure rules on them. Nothing here runs a program.

pub mod comparison;
pub mod finding;
pub mod protection;
pub mod results;
pub mod settings;
pub mod verdict;
