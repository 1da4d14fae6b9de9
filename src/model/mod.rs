//! The values that the other layers pass about, and the rules on them. Nothing here runs a program.

pub mod command;
pub mod comparison;
pub mod compiler_messages;
pub mod content;
pub mod dialogue;
mod final_grade;
pub mod finding;
pub mod invocation;
pub mod mistakes;
pub mod protection;
pub mod protocol;
pub mod provided;
pub mod raw_text;
pub mod results;
pub mod scoring;
pub mod settings;
pub mod suite;
pub mod verdict;
pub mod violation;
