//! The one plain `Problem` that every loader gives.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::expectation::JurySubmission;
use super::scoring::Group;
use crate::build::{BuildRules, Source};
use crate::builtin::{BuiltIn, Family};
use crate::model::comparison::Comparison;
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::sandbox::Limits;
use crate::support::error::Error;
use crate::support::quantities::MIB;

/// What a problem with no points of its own is worth.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Default)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub root: PathBuf,
    /// The file that its settings stand in, or else its folder.
    pub settings_file: PathBuf,
    pub statement: Option<PathBuf>,
    pub settings: Settings,
    /// For what neither the problem nor `judge.toml` sets.
    pub format_defaults: Settings,
    pub timing: Timing,
    /// In the order in which `scoring` lists them.
    pub tests: Vec<Test>,
    /// Where `tests` came from, if they are not the problem's own.
    pub tests_folder: Option<PathBuf>,
    pub scoring: Group,
    /// Whether it gives partial scores by itself.
    pub has_points: bool,
    /// For tests from elsewhere: `--tests`, or fresh from a generator.
    pub default_rules: Rules,
    /// All must accept. With none, output is compared with the answer.
    pub checkers: Vec<Tool>,
    /// Set if it needs a checker that is missing. Only an explicit comparison can stand in.
    pub lacks_checker: Option<Error>,
    pub interactor: Option<Tool>,
    /// How many times a checker may run the submission on one test, if more than once.
    pub passes: Option<u32>,
    pub validators: Vec<Tool>,
    pub generators: Vec<Generator>,
    pub reference: Option<Source>,
    /// Stands in for `reference` and `validators` where those are absent.
    pub native: Option<&'static BuiltIn>,
    pub tool_limits: ToolLimits,
    pub build_rules: Arc<BuildRules>,
    pub submissions: Vec<JurySubmission>,
    pub invalid_inputs: Vec<Test>,
    pub example_outputs: Vec<ExampleOutput>,
    /// What the loader noticed, short of an error.
    pub findings: Vec<Finding>,
}

impl Problem {
    pub fn max_score(&self) -> f64 {
        self.scoring.max_score.unwrap_or(FULL_SCORE)
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some() || self.native.is_some()
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty() || self.native.is_some()
    }

    /// Whether a solution cannot be run on an input by itself, so that there is no answer to give.
    pub fn is_dialogue(&self) -> bool {
        self.interactor.is_some() || self.passes.is_some()
    }

    /// A contestant's program, under this problem's rules.
    pub fn submission(&self, path: &Path) -> Source {
        Source::at(path).with(&self.build_rules)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Test {
    pub name: String,
    pub input: Input,
    /// If absent, the reference solution gives it.
    pub answer: Option<PathBuf>,
    pub is_sample: bool,
    pub rules: Rules,
}

#[derive(Debug, Clone)]
pub enum Input {
    File(PathBuf),
    Recipe(Recipe),
}

impl Default for Input {
    fn default() -> Self {
        Self::File(PathBuf::new())
    }
}

#[derive(Debug, Clone)]
pub struct Recipe {
    pub maker: Maker,
    pub arguments: Vec<String>,
    /// The file that the generator writes, if not standard output.
    pub from_file: Option<String>,
    /// The start of the input's SHA-256, so that a changed generator cannot change a test unnoticed.
    pub sha256: Option<String>,
}

/// How one test is run and judged.
#[derive(Debug, Clone)]
pub struct Rules {
    /// The package's own; without it the settings decide.
    pub comparison: Option<Comparison>,
    /// For the submission.
    pub arguments: Vec<String>,
    /// A folder whose content the submission finds in its working folder.
    pub files: Option<PathBuf>,
    pub checker_arguments: Vec<String>,
    /// Each for the validator of that name, or for all.
    pub validator_arguments: Vec<(Option<String>, Vec<String>)>,
    pub points: f64,
    pub points_if_rejected: f64,
    pub checker_scoring: CheckerScoring,
}

impl Default for Rules {
    fn default() -> Self {
        let (comparison, arguments, files, checker_arguments, validator_arguments, checker_scoring) =
            Default::default();
        Self {
            comparison,
            arguments,
            files,
            checker_arguments,
            validator_arguments,
            points: FULL_SCORE,
            points_if_rejected: 0.0,
            checker_scoring,
        }
    }
}

impl Rules {
    /// For a test taken out of its group. A checker's points have no scale there.
    pub fn make_pass_fail(&mut self) {
        if matches!(
            self.checker_scoring,
            CheckerScoring::OptionalPoints | CheckerScoring::Required
        ) {
            self.checker_scoring = CheckerScoring::Ignored;
        }
        (self.points, self.points_if_rejected) = (FULL_SCORE, 0.0);
    }
}

/// Whether a checker may give a score of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CheckerScoring {
    /// It may, up to the test's points; testlib's `points` are a fraction of them.
    #[default]
    Optional,
    /// The same, but testlib's `points` are points.
    OptionalPoints,
    /// It must, in points, with no upper bound.
    Required,
    Forbidden,
    Ignored,
}

/// One of a problem's own programs.
#[derive(Debug, Clone)]
pub struct Tool {
    pub source: Source,
    pub convention: Convention,
    pub arguments: Vec<String>,
}

impl Tool {
    pub fn new(source: Source, convention: Convention) -> Self {
        Self {
            source,
            convention,
            arguments: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`; exit 0 accepts.
    #[default]
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK/ < OUTPUT`; exit 42 accepts and 43 rejects.
    Kattis,
}

/// A family of inputs. It is given a seed and a size.
#[derive(Debug, Clone)]
pub struct Generator {
    pub name: String,
    pub about: String,
    pub max_size: u32,
    pub maker: Maker,
    /// These follow the seed and the size.
    pub arguments: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Maker {
    BuiltIn(&'static Family),
    Program(Source),
}

impl Maker {
    pub fn native_name(&self) -> Option<&'static str> {
        if let Self::BuiltIn(family) = self {
            Some(family.name)
        } else {
            None
        }
    }
}

impl Generator {
    const USUAL_MAX_SIZE: u32 = 100;

    pub fn program(name: String, source: Source) -> Self {
        Self {
            name,
            about: String::new(),
            max_size: Self::USUAL_MAX_SIZE,
            maker: Maker::Program(source),
            arguments: Vec::new(),
        }
    }

    /// Spread over all orders of magnitude. Users store seeds, so this must never change.
    pub fn size_for(&self, seed: u64) -> u32 {
        let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let ceiling =
            u64::from(self.max_size >> ((mixed >> 48) % u64::from(self.max_size.ilog2().max(1))));
        (ceiling - (mixed >> 16) % ceiling.div_ceil(2)) as u32
    }

    pub fn recipe(&self, seed: u64, size: u32) -> Recipe {
        let arguments = [seed.to_string(), size.to_string()]
            .into_iter()
            .chain(self.arguments.clone())
            .collect();
        Recipe {
            maker: self.maker.clone(),
            arguments,
            from_file: None,
            sha256: None,
        }
    }
}

/// An output that the checker is known to accept, or to reject.
pub struct ExampleOutput {
    pub test: Test,
    pub output: PathBuf,
    pub is_valid: bool,
}

/// How the time limit should relate to the problem's own submissions.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// Whether a limit that nobody gave is worked out from them.
    pub is_derived: bool,
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A submission that is too slow takes at least this many times the limit.
    pub rejected_margin: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            is_derived: false,
            accepted_margin: 2.0,
            rejected_margin: 1.5,
            resolution: Duration::from_millis(500),
        }
    }
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        self.resolution
            * (slowest
                .mul_f64(self.accepted_margin)
                .div_duration_f64(self.resolution)
                .ceil() as u32)
                .max(1)
    }
}

/// Limits for checkers, validators, generators and the reference solution.
#[derive(Debug, Clone, Copy)]
pub struct ToolLimits {
    pub time: Duration,
    pub memory: u64,
}

impl Default for ToolLimits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(20),
            memory: 2048 * MIB,
        }
    }
}

impl ToolLimits {
    pub fn bounds(&self) -> Limits {
        Limits::for_tool(self.time, self.memory, 1024 * MIB)
    }
}
