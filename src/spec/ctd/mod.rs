//! Checktestdata, the language of the `.ctd` validators in Kattis packages.
//!
//! Where its two implementations differ, this follows the one in Python that Kattis runs: `&&` binds
//! tighter than `||`, `!` covers one comparison, and floats are exact fractions. Regular expressions
//! follow the one in C++, and take the longest match as POSIX does.

mod interpreter;
mod lexer;
mod number;
mod parser;
mod regex;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod variables;

use self::syntax::Command;
use super::{Failure, SpecError};

pub struct Script {
    commands: Vec<Command>,
    /// The syntax refers to a variable by its position in here.
    variable_names: Vec<String>,
}

impl Script {
    pub fn parse(text: &[u8]) -> Result<Self, SpecError> {
        parser::parse(lexer::tokens(text)?)
    }

    pub fn validate(&self, input: &[u8]) -> Result<(), Failure> {
        interpreter::run(self, input)
    }
}
