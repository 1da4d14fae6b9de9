//! The parts of a [`Package`](super::Package): its tests, tools and limits, as declared.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CommandLine, Scenario, SuiteCase};
use crate::build::Source;
use crate::model::comparison::Comparison;
use crate::model::content::Content;
use crate::model::provided::{Provided, ProvidedFiles};
use crate::model::scoring::{CheckerScoring, FULL_SCORE, Points};
use crate::sandbox::Limits;
use crate::support::digest::{Digest, Digestible};
use crate::support::error::{Place, Result};
use crate::support::files;
use crate::support::quantities::MIB;

const TOOL_OUTPUT_LIMIT: u64 = 1024 * MIB;

/// A test whose input may still have to be generated, and its answer worked out.
#[derive(Debug, Clone)]
pub struct DeclaredTest {
    pub name: String,
    pub input: Input,
    /// If absent, the reference solution gives it.
    pub answer: Option<PathBuf>,
    pub is_sample: bool,
    pub rules: TestRules,
}

#[derive(Debug, Clone)]
pub enum Input {
    File(PathBuf),
    Recipe(Recipe),
    /// It stands in the settings, or is named there.
    Written(Content),
}

/// How to generate an input.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub call: GeneratorCall,
    /// The start of the input's SHA-256, so that a changed generator cannot change a test
    /// unnoticed.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone)]
pub enum GeneratorCall {
    Family {
        name: String,
        seed: u64,
        /// The family's largest, if absent.
        size: Option<u32>,
        /// The values that fields of an `input.spec` are to have, by their names.
        fields: BTreeMap<String, String>,
        /// Where the recipe stands, for an error about its family.
        place: Place,
    },
    /// A program with exactly these arguments.
    Command {
        source: Source,
        arguments: Vec<String>,
        /// The file that it writes, if it does not print the input.
        output_file: Option<String>,
    },
}

/// How one test is run and judged.
#[derive(Debug, Clone)]
pub struct TestRules {
    /// The package's own. Without it the settings decide.
    pub comparison: Option<Comparison>,
    /// For the submission.
    pub arguments: Vec<String>,
    /// The file that gives `arguments`, if it is this test's own.
    pub arguments_file: Option<PathBuf>,
    /// A folder whose content the submission finds in its working folder.
    pub files: Option<PathBuf>,
    /// For the checkers and the interactor.
    pub checker_arguments: Vec<String>,
    /// These follow, for the checker or the interactor that they name.
    pub named_checker_arguments: Vec<ValidatorArguments>,
    pub validator_arguments: Vec<ValidatorArguments>,
    /// The input must also be valid under each of these, which are those of its other groups.
    pub other_validator_arguments: Vec<ValidatorArguments>,
    /// The names of the groups and the folders that the test is in.
    pub groups: Vec<String>,
    pub points: f64,
    pub points_if_rejected: f64,
    pub checker_scoring: CheckerScoring,
    /// Whether its points come on top of the full score.
    pub is_extra_credit: bool,
    pub scenario: Option<Arc<Scenario>>,
    /// The one case of the scenario's suite that it stands for.
    pub case: Option<SuiteCase>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ValidatorArguments {
    /// The name of the validator's file, with or without its extension. All get them if it is
    /// absent.
    pub validator: Option<String>,
    pub arguments: Vec<String>,
}

impl ValidatorArguments {
    pub fn for_all(arguments: Vec<String>) -> Self {
        Self {
            validator: None,
            arguments,
        }
    }

    pub fn are_for(&self, tool: &Tool) -> bool {
        let path = &tool.source.path;
        let names = [files::stem_of(path), files::name_of(path)];
        self.validator
            .as_ref()
            .is_none_or(|name| names.contains(name))
    }
}

impl Default for TestRules {
    fn default() -> Self {
        Self {
            comparison: None,
            arguments: Vec::new(),
            arguments_file: None,
            files: None,
            checker_arguments: Vec::new(),
            named_checker_arguments: Vec::new(),
            validator_arguments: Vec::new(),
            other_validator_arguments: Vec::new(),
            groups: Vec::new(),
            points: FULL_SCORE,
            points_if_rejected: 0.0,
            checker_scoring: CheckerScoring::Optional,
            is_extra_credit: false,
            scenario: None,
            case: None,
        }
    }
}

impl TestRules {
    /// The content of `files`, by the paths that a run finds it at.
    pub fn provided_files(&self) -> Result<ProvidedFiles> {
        match (&self.scenario, &self.files) {
            (Some(scenario), _) => Ok(scenario.files.clone()),
            (None, Some(folder)) => Provided::below(folder),
            (None, None) => Ok(ProvidedFiles::new()),
        }
    }

    pub fn has_arguments_or_files(&self) -> bool {
        !self.arguments.is_empty() || self.files.is_some()
    }

    /// Whether it is a suite whose cases have yet to be listed.
    pub fn awaits_its_cases(&self) -> bool {
        let suite = self
            .scenario
            .as_ref()
            .and_then(|scenario| scenario.suite.as_ref());
        suite.is_some_and(|suite| !suite.is_counted) && self.case.is_none()
    }

    /// What this test adds to the arguments of a checker or an interactor.
    pub fn arguments_for_checker(&self, checker: &Tool) -> Vec<String> {
        let mut arguments = self.checker_arguments.clone();
        for given in &self.named_checker_arguments {
            if given.are_for(checker) {
                arguments.extend_from_slice(&given.arguments);
            }
        }
        arguments
    }

    /// What this test adds to the arguments of a validator.
    pub fn arguments_for_validator(&self, validator: &Tool) -> Vec<String> {
        let given = self
            .validator_arguments
            .iter()
            .filter(|given| given.are_for(validator));
        given.flat_map(|given| given.arguments.clone()).collect()
    }

    /// These rules, and then the same with the validator's arguments of each other group of the test.
    pub fn for_each_validation(&self) -> impl Iterator<Item = Self> {
        let of_other_group = |arguments: &ValidatorArguments| Self {
            validator_arguments: vec![arguments.clone()],
            ..self.clone()
        };
        let others = self.other_validator_arguments.iter();
        let is_new = |other: &&ValidatorArguments| self.validator_arguments != [(*other).clone()];
        std::iter::once(self.clone()).chain(others.filter(is_new).map(of_other_group))
    }

    pub fn worth(&self) -> Points {
        Points {
            if_accepted: self.points,
            if_rejected: self.points_if_rejected,
            checker_scoring: self.checker_scoring,
        }
    }

    /// For a test taken out of its group, where a checker's points have no scale.
    pub fn make_pass_fail(&mut self) {
        if matches!(
            self.checker_scoring,
            CheckerScoring::OptionalPoints | CheckerScoring::Required
        ) {
            self.checker_scoring = CheckerScoring::Ignored;
        }
        self.points = FULL_SCORE;
        self.points_if_rejected = 0.0;
    }
}

/// A checker, an interactor or a validator.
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`; exit 0 accepts.
    #[default]
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK/ < OUTPUT`; exit 42 accepts and 43 rejects.
    Kattis,
}

/// A program that prints an input.
#[derive(Debug, Clone)]
pub struct DeclaredGenerator {
    /// The name of its family of inputs.
    pub name: String,
    pub about: String,
    pub max_size: Option<u32>,
    pub source: Source,
    pub arguments: GeneratorArguments,
}

impl DeclaredGenerator {
    pub fn of_line(name: &str, line: CommandLine, source: Source) -> Self {
        Self {
            name: name.to_owned(),
            about: line.spelling.clone(),
            max_size: Some(line.max_size()),
            source,
            arguments: GeneratorArguments::Line(line),
        }
    }
}

#[derive(Debug, Clone)]
pub enum GeneratorArguments {
    AfterSeedAndSize(Vec<String>),
    Line(CommandLine),
    /// They follow no seed, so it is no family. One that only command lines call has none of its own.
    Fixed(Vec<String>),
}

/// An output that the checker is known to accept, or to reject.
pub struct ExampleOutput {
    pub test: DeclaredTest,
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
    /// The lowest limit that leaves the margin above this run.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let with_margin = slowest.mul_f64(self.accepted_margin);
        let steps = with_margin.div_duration_f64(self.resolution).ceil() as u32;
        self.resolution * steps.max(1)
    }

    /// The highest limit that leaves the margin below this run.
    pub fn limit_below(&self, too_slow: Duration) -> Duration {
        let with_margin = too_slow.div_f64(self.rejected_margin);
        self.resolution * with_margin.div_duration_f64(self.resolution) as u32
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
    pub fn for_one_run(&self) -> Limits {
        Limits::for_tool(self.time, self.memory, TOOL_OUTPUT_LIMIT)
    }
}

impl Digestible for Convention {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
        });
    }
}
