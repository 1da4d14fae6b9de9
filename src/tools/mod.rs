//! The tools that make and vet a problem's data: generators, validators, a solver and a shrinker.
//!
//! Each is a trait. A *provider* looks at a package and adds the tools that it can give, so no
//! other code knows whether a tool is built in or is a program.

mod built_in;
mod ctd;
mod family;
mod goals;
pub mod grader;
pub mod jury;
mod loose;
mod program;
mod runner;
mod spec;
mod testlib_record;
mod text_shrinker;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use self::built_in::embedded_solver;
pub use self::family::{Draw, Family, Origin};
pub use self::goals::{Goals, ValidInput};
pub use self::loose::LooseTools;
pub use self::program::DEFAULT_MAX_SIZE;
pub use self::runner::ToolRunner;
pub use self::spec::SpecFile;
use self::text_shrinker::TextShrinker;
use crate::build::Source;
use crate::builtin::Candidates;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::package::{GeneratorCall, Package, TestRules};
use crate::spec::Failure;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::shrinking::Trials;

type Provider = fn(&Package, &LooseTools, &mut Tools) -> Result<()>;

/// Each adds its families of inputs. A spec comes last, since what it generates has to pass all other
/// validators.
const PROVIDERS: &[Provider] = &[
    built_in::provide,
    program::provide,
    loose::provide,
    spec::provide,
];

const SLOW_GROWTH: u64 = 2;
/// For generators that come in numbers and reach far, such as the shapes of a spec.
const FAST_GROWTH: u64 = 8;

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

    /// The command line that gives this input, if it was declared as one.
    fn command_for(&self, _seed: u64, _size: u32) -> Option<String> {
        None
    }

    /// By this factor the large inputs of a search grow. It decides their sizes, so it must never change.
    fn growth(&self) -> u64 {
        SLOW_GROWTH
    }

    /// Whether each of its inputs has passed all validators already.
    fn is_always_valid(&self) -> bool {
        false
    }

    /// One that keeps to a recipe's fields and to its test's groups, if it knows of such things.
    fn for_recipe(
        &self,
        fields: &BTreeMap<String, String>,
        _rules: &TestRules,
    ) -> Result<Option<Arc<dyn Generator>>> {
        if fields.is_empty() {
            return Ok(None);
        }
        Err(Error::input("only a shape of an input.spec has `fields`"))
    }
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
    /// Offers ever simpler variants of a valid input. They need not all be valid.
    fn shrink(&self, input: Vec<u8>, trials: &mut dyn Trials) -> Result<()>;
}

/// For a shrinker that lists strictly simpler variants, the boldest first.
fn shrink_greedily(
    mut input: Vec<u8>,
    candidates_of: fn(&[u8]) -> Candidates,
    trials: &mut dyn Trials,
) -> Result<()> {
    while let Some(simpler) = trials.first_failure(&mut candidates_of(&input))? {
        input = simpler;
    }
    Ok(())
}

/// Why an input is not valid.
#[derive(Debug, Clone)]
pub struct Objection {
    pub message: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl Objection {
    /// From holding an input against the description in the file at `path`.
    fn of(outcome: Result<(), Failure>, path: &Path) -> Result<Option<Self>> {
        match outcome {
            Ok(()) => Ok(None),
            Err(Failure::Spec(error)) => Err(error.in_file(path)),
            Err(Failure::Input(violation)) => Ok(Some(Self {
                message: violation.message,
                line: Some(violation.line),
                column: Some(violation.column),
            })),
        }
    }
}

/// All the data tools of one problem.
#[derive(Clone, Default)]
pub struct Tools {
    /// Those that recipes can name.
    families: Vec<Family>,
    /// Those that fresh inputs come from.
    drawn_families: Vec<Family>,
    pub spec: Option<Arc<SpecFile>>,
    /// All must accept an input.
    pub validators: Vec<Arc<dyn Validator>>,
    pub solver: Option<Arc<dyn Solver>>,
    shrinker: Option<Arc<dyn Shrinker>>,
    pub goals: Vec<Arc<dyn Goals>>,
}

impl Tools {
    pub fn of(package: &Package, loose: &LooseTools) -> Result<Self> {
        let mut tools = Self::default();
        for provide in PROVIDERS {
            provide(package, loose, &mut tools)?;
        }
        Ok(tools)
    }

    fn add_family(&mut self, family: Family) {
        self.drawn_families.push(family.clone());
        self.families.push(family);
    }

    /// The families that fresh inputs come from.
    pub fn drawn_families(&self) -> &[Family] {
        &self.drawn_families
    }

    /// One of those, or else any that a recipe could name.
    pub fn family_named(&self, name: &str) -> Result<&Family> {
        Family::named(name, self.drawn_families.iter().chain(&self.families))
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
    pub fn draw_for(&self, call: &GeneratorCall, rules: &TestRules) -> Result<Draw> {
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
                fields,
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
                let fitted = family
                    .generator
                    .for_recipe(fields, rules)
                    .map_err(|error| error.at(place.clone()))?;
                Ok(Draw {
                    generator: fitted.unwrap_or_else(|| family.generator.clone()),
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
        for family in self.drawn_families() {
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
        first_objection(&self.validators, runner, input, rules)
    }
}

fn first_objection(
    validators: &[Arc<dyn Validator>],
    runner: &ToolRunner<'_>,
    input: &[u8],
    rules: &TestRules,
) -> Result<Option<Objection>> {
    for validator in validators {
        if let Some(objection) = validator.validate(runner, input, rules)? {
            return Ok(Some(objection));
        }
    }
    Ok(None)
}
