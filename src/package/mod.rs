//! Finds a problem and reads it, whatever its format, into a [`Package`].

mod accounting;
mod bare;
mod beside;
mod command_line;
pub mod companion;
mod cph;
mod declared;
mod expectation;
mod formats;
mod library;
mod pattern;
mod scenario;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use self::accounting::used_paths;
pub use self::bare::copies::mark_folder as mark_as_copies;
pub use self::bare::{ARGUMENTS_EXTENSION, FILES_EXTENSION};
pub use self::beside::{names_a_program, problem_round, spec_beside, tests_beside};
pub use self::command_line::CommandLine;
pub use self::declared::*;
pub use self::expectation::{Expectation, JurySubmission};
pub use self::formats::{CaseTable, ProblemFile, load_tests, settings_files};
pub use self::library::{Listing, Location, default_problems, find, list, load};
pub use self::pattern::Pattern;
pub use self::scenario::*;
use crate::build::{BuildRules, Source};
use crate::builtin::BuiltIn;
use crate::model::finding::Finding;
use crate::model::protocol::Protocol;
use crate::model::scoring::Group;
use crate::model::settings::Settings;
use crate::support::error::Error;

/// It may lie in a problem's folder whatever the format.
pub const SPEC_FILE: &str = "input.spec";

/// A problem as its author declared it. It never changes once it has been read: the settings and
/// flags are applied to it in a `Plan`.
#[derive(Default)]
pub struct Package {
    pub id: String,
    pub title: String,
    /// Such as its author and its licence, under the keys of the legacy Kattis format.
    pub credits: BTreeMap<&'static str, String>,
    pub root: PathBuf,
    /// The file that its settings stand in, or else its folder.
    pub settings_file: PathBuf,
    pub statement: Option<PathBuf>,
    /// Files that each show one talk with the interactor, as the Kattis format writes it.
    pub sample_exchanges: Vec<PathBuf>,

    pub settings: Settings,
    /// For what neither the problem nor `judge.toml` sets.
    pub format_defaults: Settings,
    pub timing: Timing,
    pub build_rules: Arc<BuildRules>,

    /// In the order in which `scoring` lists them.
    pub tests: Vec<DeclaredTest>,
    /// For tests from elsewhere: `--tests`, or fresh from a generator.
    pub default_rules: TestRules,
    pub scoring: Group,
    /// Whether it gives partial scores by itself.
    pub has_points: bool,
    /// Scores the groups that have `grader_arguments`.
    pub grader: Option<Source>,

    pub protocol: Protocol<Tool>,
    /// All must accept. With none, the output is compared with the answer.
    pub checkers: Vec<Tool>,
    /// Set if it needs a checker that it does not have. Only an explicit comparison can stand in.
    pub missing_checker: Option<Error>,

    pub input_spec: Option<PathBuf>,
    pub validators: Vec<Tool>,
    pub generators: Vec<DeclaredGenerator>,
    pub reference: Option<Source>,
    /// Lends its generators and shrinker, and stands in for a missing reference or validator.
    pub built_in: Option<&'static BuiltIn>,
    pub tool_limits: ToolLimits,

    pub submissions: Vec<JurySubmission>,
    pub invalid_inputs: Vec<DeclaredTest>,
    pub example_outputs: Vec<ExampleOutput>,
    /// What the reader noticed, short of an error.
    pub findings: Vec<Finding>,
    /// The files and folders not named above that were read, or for which the format has another
    /// use. Any other file that looks like a test or like settings becomes a finding.
    pub other_files: Vec<PathBuf>,
}

impl Package {
    /// Whether a program of its own is meant to judge the output.
    pub fn judges_output_itself(&self) -> bool {
        !self.checkers.is_empty() || !self.protocol.is_batch() || self.missing_checker.is_some()
    }

    /// Its reference, or else its first accepted submission.
    pub fn right_solution(&self) -> Option<&Source> {
        let mut accepted = self
            .submissions
            .iter()
            .filter(|own| own.expectation.is_accepted());
        self.reference
            .as_ref()
            .or_else(|| Some(&accepted.next()?.source))
    }

    /// All of its own programs.
    fn sources(&self) -> impl Iterator<Item = &Source> {
        let judges = self.checkers.iter().chain(self.protocol.interactor());
        let tools = judges.chain(&self.validators).map(|tool| &tool.source);
        tools
            .chain(self.generators.iter().map(|generator| &generator.source))
            .chain(self.submissions.iter().map(|submission| &submission.source))
            .chain(&self.reference)
            .chain(&self.grader)
    }
}
