//! The native tools of the two built-in problems.

mod bishop2;
mod goal;
mod scanner;
mod solitaire;
#[cfg(test)]
mod tests;

use crate::model::violation::Violation;

/// Everything that a problem folder gets from `native = "<id>"`.
pub struct BuiltIn {
    pub id: &'static str,
    /// The reference answer. The input has passed `validate`.
    pub solve: fn(&[u8]) -> String,
    pub validate: fn(&[u8]) -> Result<(), Violation>,
    pub families: &'static [BuiltInFamily],
    /// Strictly simpler variants of a valid input, boldest first. They need not all be valid.
    pub simplify: fn(&[u8]) -> Candidates,
    /// The constraint bounds and kinds of answer that a full test set should reach.
    pub goals: &'static [&'static str],
    /// Which of `goals` a valid input reaches.
    pub goals_reached: fn(&[u8]) -> Vec<&'static str>,
}

pub type Candidates = Box<dyn Iterator<Item = Vec<u8>>>;

/// A named generator. Its output for a seed and size is the same in every release.
#[derive(Debug)]
pub struct BuiltInFamily {
    pub name: &'static str,
    pub about: &'static str,
    /// Every size from 1 to this gives a valid input.
    pub max_size: u32,
    pub generate: fn(seed: u64, size: u32) -> Vec<u8>,
}

pub static ALL: &[&BuiltIn] = &[&bishop2::BUILT_IN, &solitaire::BUILT_IN];

pub fn find(id: &str) -> Option<&'static BuiltIn> {
    ALL.iter().copied().find(|built_in| built_in.id == id)
}
