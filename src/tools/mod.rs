//! The tools that make and vet a problem's data: generators, validators, a solver and a shrinker.
//!
//! Each is a trait. A *provider* looks at a package and adds the tools that it can give, so no
//! other code knows whether a tool is built in or is a program.

mod built_in;
mod family;
pub mod grader;
pub mod jury;
mod program;
mod runner;
mod text_shrinker;

use std::sync::Arc;

pub use self::built_in::embedded_solver;
pub use self::family::{Draw, Family, Origin};
pub use self::program::LooseTools;
pub use self::runner::ToolRunner;
use self::text_shrinker::TextShrinker;
use crate::build::Source;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::package::{GeneratorCall, Package, TestRules};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};

type Provider = fn(&Package, &mut Tools) -> Result<()>;

/// Each adds its families of inputs. Its other tools replace those of the providers before it.
const PROVIDERS: &[Provider] = &[built_in::provide, program::provide];

/// What generators, validators and solvers have in common.
pub trait DataTool: Send + Sync {
    /// Builds it if need be, and gives a digest that changes whenever its behaviour could.
    fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest>;

    /// The source that its author can edit, if there is one.
    fn source(&self) -> Option<&Source> {
        None
    }
}

pub trait Generator: DataTool {
    /// The same seed and size must always give the same input.
    fn generate(&self, runner: &ToolRunner<'_>, seed: u64, size: u32) -> Result<Content>;
}

pub trait Validator: DataTool {
    /// Judges `input` exactly as it is. An error means that the validator itself failed.
    fn validate(
        &self,
        runner: &ToolRunner<'_>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<Objection>>;
}

pub trait Solver: DataTool {
    /// The right output for a valid input.
    fn solve(&self, runner: &ToolRunner<'_>, invocation: &Invocation) -> Result<Content>;

    /// The same, if it can be had without starting a sandbox.
    fn solve_at_once(&self, _input: &[u8]) -> Option<Result<Vec<u8>>> {
        None
    }
}

pub trait Shrinker: Send + Sync {
    /// Strictly simpler variants of a valid input, boldest first. They need not all be valid.
    fn candidates(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>>>;
}

/// The bounds and kinds of answer that a full test set should reach.
pub trait Goals: Send + Sync {
    fn all(&self) -> Vec<String>;

    fn reached_by(&self, input: &[u8]) -> Vec<String>;
}

/// Why an input is not valid.
#[derive(Debug, Clone)]
pub struct Objection {
    pub message: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// All the data tools of one problem.
#[derive(Clone, Default)]
pub struct Tools {
    /// Those that recipes can name.
    families: Vec<Family>,
    /// Given on the command line. Fresh inputs then come from this one alone.
    loose_family: Option<Family>,
    /// All must accept an input.
    pub validators: Vec<Arc<dyn Validator>>,
    pub solver: Option<Arc<dyn Solver>>,
    shrinker: Option<Arc<dyn Shrinker>>,
    pub goals: Option<Arc<dyn Goals>>,
}

impl Tools {
    pub fn of(package: &Package, loose: &LooseTools) -> Result<Self> {
        let mut tools = Self::default();
        for provide in PROVIDERS {
            provide(package, &mut tools)?;
        }
        loose.add_to(&mut tools)?;
        Ok(tools)
    }

    /// The families that fresh inputs come from.
    pub fn families(&self) -> &[Family] {
        match &self.loose_family {
            Some(family) => std::slice::from_ref(family),
            None => &self.families,
        }
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// With no shrinker of its own and no validator, nothing could tell whether an edited input is
    /// one that a program has to handle.
    pub fn shrinker(&self) -> Option<&dyn Shrinker> {
        match &self.shrinker {
            Some(own) => Some(own.as_ref()),
            None if self.has_validator() => Some(&TextShrinker),
            None => None,
        }
    }

    /// Finds the generator that a recipe asks for.
    pub fn draw_for(&self, call: &GeneratorCall) -> Result<Draw> {
        match call {
            GeneratorCall::Command {
                source,
                arguments,
                output_file,
            } => Ok(program::draw_by_command(
                source,
                arguments,
                output_file.as_deref(),
            )),
            GeneratorCall::Family {
                name,
                seed,
                size,
                place,
            } => {
                let family =
                    Family::named(name, &self.families).map_err(|error| error.at(place.clone()))?;
                let size = size.unwrap_or(family.max_size);
                if size > family.max_size {
                    let message = format!(
                        "the size {size} is above the generator's `max_size` of {}",
                        family.max_size
                    );
                    return Err(Error::input(message).at(place.clone()));
                }
                Ok(Draw {
                    generator: family.generator.clone(),
                    seed: *seed,
                    size,
                })
            }
        }
    }

    /// Builds them all now, so that compiling takes nothing from a time budget. The digest changes
    /// whenever their behaviour could.
    pub fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let mut all: Vec<&dyn DataTool> = Vec::new();
        for family in self.families() {
            all.push(family.generator.as_ref());
        }
        for validator in &self.validators {
            all.push(validator.as_ref());
        }
        if let Some(solver) = &self.solver {
            all.push(solver.as_ref());
        }
        let digests = runner.host.pool().map(&all, |tool| tool.prepare(runner))?;
        Ok(Digest::of("tools").with(digests))
    }

    /// The first objection that a validator has to `input`. An error means that a validator failed.
    pub fn validate(
        &self,
        runner: &ToolRunner<'_>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<Objection>> {
        for validator in &self.validators {
            if let Some(objection) = validator.validate(runner, input, rules)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }
}
