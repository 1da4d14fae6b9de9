//! What each command shows on the terminal, made from its report.

pub mod check;
pub mod doctor;
mod groups;
pub mod harden;
pub mod listen;
pub mod run;
pub mod show;
pub mod stress;

use super::terminal::{bold, dim, name};

/// The width of a column that holds these names.
pub fn width_of<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or(0)
}

/// A first line such as `sum  (3 tests, 2 submissions)`.
fn title_line(problem: &str, facts: &[String]) -> String {
    format!("{}  {}\n", bold(name(problem)), in_brackets(facts))
}

fn in_brackets(facts: &[String]) -> String {
    dim(format!("({})", facts.join(", ")))
}
