//! `input.spec`: one description of an input, which validates, generates and shrinks.
//!
//! `parse` makes the tree, and `walk` is its one interpreter. `read`, `generate` and `edit` supply
//! that with values. `docs/spec.md` describes the language.

mod arithmetic;
mod cases;
mod column;
mod cover;
mod draft;
mod edit;
mod evaluate;
mod generate;
mod goals;
mod graphs;
mod guide;
mod outlook;
mod parse;
mod python;
mod read;
mod state;
mod strings;
mod supplier;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod walk;

pub use self::cases::Cases;
pub use self::cover::Cover;
pub use self::draft::draft;
pub use self::generate::{Order, Shape};
use self::goals::Goal;
use self::guide::Guide;
use self::syntax::{Expression, Kind, Spec};
use self::value::Value;
use super::{Failure, SpecError};
use crate::support::error;
use crate::support::random::Random;
use crate::support::shrinking::Trials;

/// A spec with some of its groups in force.
pub struct InputSpec {
    spec: Spec,
    guide: Guide,
    goals: Vec<Goal>,
}

/// A Python program that validates as this spec does. It takes the groups in force as `groups=a,b`.
pub fn as_python_validator(text: &str) -> Result<String, SpecError> {
    let groups = parse::parse(text, &[])?.groups;
    python::validator(&parse::parse(text, &groups)?)
}

impl InputSpec {
    pub fn parse(text: &str, groups_in_force: &[String]) -> Result<Self, SpecError> {
        let spec = parse::parse(text, groups_in_force)?;
        let guide = Guide::of(&spec);
        let goals = goals::goals_of(&spec, &guide);
        Ok(Self { spec, guide, goals })
    }

    /// All that it names, in force or not.
    pub fn groups(&self) -> &[String] {
        &self.spec.groups
    }

    /// Whether a line is still marked as drafted from samples.
    pub fn has_guesses(&self) -> bool {
        self.spec.has_guesses
    }

    pub fn shapes(&self) -> Vec<Shape> {
        Shape::all_for(&self.spec, &self.guide)
    }

    pub fn max_size(&self) -> u32 {
        self.guide.max_size
    }

    pub fn validate(&self, input: &[u8]) -> Result<(), Failure> {
        read::read(&self.spec, input, &mut ())
    }

    pub fn cases_in<'a>(&self, input: &'a [u8]) -> Result<Option<Cases<'a>>, Failure> {
        Cases::of(&self.spec, input)
    }

    pub fn generate(&self, order: Order) -> Result<Vec<u8>, SpecError> {
        generate::generate(&self.spec, &self.guide, order)
    }

    pub fn mutate(&self, input: &[u8], seed: u64) -> Option<Vec<u8>> {
        edit::mutate(&self.spec, input, &mut Random::new(seed, 0))
    }

    pub fn shrink(&self, input: &[u8], trials: &mut dyn Trials) -> error::Result<()> {
        edit::shrink(&self.spec, input, trials)
    }

    /// The names of the bounds and shapes that a full set of tests reaches.
    pub fn goals(&self) -> impl Iterator<Item = &str> {
        self.goals.iter().map(|goal| goal.name.as_str())
    }

    pub fn goals_reached_by(&self, input: &[u8]) -> Vec<&str> {
        let reached = self
            .goals()
            .zip(goals::reached_by(&self.spec, &self.goals, input));
        reached
            .filter_map(|(name, is_reached)| is_reached.then_some(name))
            .collect()
    }

    /// The line to add to a spec so that a field has this value: a word, a number, an expression or
    /// a range.
    pub fn line_that_fixes(&self, name: &str, value: &str) -> Result<String, SpecError> {
        let names = || {
            self.spec
                .fields
                .iter()
                .map(|field| self.spec.name_of(field))
        };
        let Some(position) = names().position(|known| known == name) else {
            return Err(
                SpecError::new(1, format!("the spec has no field `{name}`")).suggest(name, names())
            );
        };
        let is_a_word = match &self.spec.fields[position].kind {
            Kind::Text { .. } | Kind::Pattern(_) => true,
            Kind::OneOf(options) => matches!(options[0], Expression::Literal(Value::Text(_))),
            Kind::Integer(_) | Kind::Real { .. } => false,
        };
        Ok(match value.split_once("..") {
            _ if is_a_word => format!("require {name} == {}", parse::quoted(value)),
            Some((low, high)) => format!("require {low} <= {name} <= {high}"),
            None => format!("require {name} == {value}"),
        })
    }
}
