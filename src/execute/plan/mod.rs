//! A package, resolved with `judge.toml` and the flags.

mod rescoring;
mod resolve;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::resolve::Overrides;
use crate::build::Source;
use crate::model::comparison::Comparison;
use crate::model::finding::Finding;
use crate::model::invocation::Channel;
use crate::model::scoring::{FULL_SCORE, Group};
use crate::model::settings::Settings;
use crate::package::{self, DeclaredTest, Package, TestRules, Tool};
use crate::support::error::{Error, Result};
use crate::support::quantities::Time;
use crate::tools::{Family, Tools, jury};

/// How much a result keeps of each run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EvidenceLevel {
    /// Excerpts of each failure. Those of a whole class fit in memory.
    #[default]
    Brief,
    /// Also much of a failure's standard error, and the case of its input that has failed.
    Thorough,
    /// Also every test's output, standard error and dialogue in full, even if it passes.
    Everything,
}

/// A problem that is ready to be judged: its tests, limits, checks and scoring, with all settings
/// applied.
///
/// [`Judge::load`](crate::Judge::load) makes one. It does not change, and can serve any number of
/// requests.
#[derive(Clone)]
pub struct Plan {
    pub(crate) package: Arc<Package>,
    /// All the layers together.
    pub(crate) settings: Settings,
    /// Whether the time limit has yet to be worked out from the problem's own submissions.
    pub(crate) needs_timing: bool,
    /// In the order in which `scoring` lists them.
    pub(crate) tests: Vec<DeclaredTest>,
    /// Inputs that are run only to show their output. They are no tests, and count for nothing.
    pub(crate) unanswered: Vec<DeclaredTest>,
    /// Where `tests` came from, if they are not the package's.
    pub(crate) tests_folder: Option<PathBuf>,
    /// For tests that are fresh from a generator.
    pub(crate) default_rules: TestRules,
    pub(crate) scoring: Group,
    /// Whether `scoring` is still the package's own, with partial scores.
    pub(crate) has_points: bool,
    /// A filter that has to wait for the cases of a suite.
    pending_filter: Option<String>,
    /// Whether the command line gives the time limit, which then also replaces a test's own.
    pub(crate) overrides_time_limits: bool,
    /// Whether a comparison on the command line stands in for the package's checkers.
    replaces_checkers: bool,
    pub(crate) evidence: EvidenceLevel,
    pub(crate) first_test: Option<String>,
    /// Whether a partial score is a wrong answer, as it is in a search for faults.
    pub(crate) demands_full_scores: bool,
    pub(crate) tools: Tools,
    pub(crate) findings: Vec<Finding>,
}

impl Plan {
    /// The problem's id, as results name it.
    pub fn id(&self) -> &str {
        &self.package.id
    }

    /// The names of its tests, in the order in which they count.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().map(|test| test.name.as_str())
    }

    pub(crate) fn max_score(&self) -> f64 {
        self.scoring.max_score.unwrap_or(FULL_SCORE)
    }

    pub(crate) fn checkers(&self) -> &[Tool] {
        if self.replaces_checkers {
            &[]
        } else {
            &self.package.checkers
        }
    }

    /// A written test goes to them only with an output that it compares as the problem does.
    pub(crate) fn checkers_of(&self, rules: &TestRules) -> &[Tool] {
        let Some(scenario) = rules
            .scenario
            .as_ref()
            .filter(|_| self.package.protocol.is_batch())
        else {
            return self.checkers();
        };
        match scenario.outputs.get(&Channel::Stdout) {
            Some(output) if !output.settings.changes_comparison() && rules.comparison.is_none() => {
                self.checkers()
            }
            _ => &[],
        }
    }

    /// The checkers and the interactor, each with its role.
    pub(crate) fn jury(&self) -> Vec<(&'static str, &Tool)> {
        let mut tools = Vec::new();
        for checker in self.checkers() {
            tools.push((jury::CHECKER, checker));
        }
        if let Some(interactor) = self.package.protocol.interactor() {
            tools.push((jury::INTERACTOR, interactor));
        }
        tools
    }

    pub(crate) fn missing_checker(&self) -> Option<&Error> {
        if self.replaces_checkers {
            None
        } else {
            self.package.missing_checker.as_ref()
        }
    }

    /// The package's grader, unless its groups have been set aside.
    pub(crate) fn grader(&self) -> Option<&Source> {
        if self.scoring.needs_grader() {
            self.package.grader.as_ref()
        } else {
            None
        }
    }

    pub(crate) fn comparison(&self, rules: &TestRules) -> Comparison {
        rules
            .comparison
            .unwrap_or_else(|| self.settings.applied_to(Comparison::default()))
    }

    /// Whether a generated input can be judged: it needs either no answer, or a solver to give one.
    pub(crate) fn can_judge_fresh_inputs(&self) -> bool {
        self.tools.solver.is_some() || !self.package.protocol.is_batch()
    }

    /// The named family, or else all. There is at least one.
    pub(crate) fn families(&self, only: Option<&str>) -> Result<&[Family]> {
        let all = self.tools.drawn_families();
        if all.is_empty() {
            let help = "describe the input in an input.spec, which `judge init spec` drafts, or list \
                        one under [generators] in problem.toml; `judge stress` also takes --spec FILE \
                        or --generator FILE";
            return Err(Error::input(format!("{} has no generator", self.id())).with_help(help));
        }
        match only {
            Some(name) => self.tools.family_named(name).map(std::slice::from_ref),
            None => Ok(all),
        }
    }

    /// A program that was given by its path, under this problem's rules.
    pub(crate) fn source_at(&self, path: &Path) -> Source {
        let rules = &self.package.build_rules;
        Source {
            takes_no_constants: !rules.constants.is_empty() && !self.is_own_submission(path),
            ..Source::at(path).with_rules(rules)
        }
    }

    /// The files and folders that no submission may read.
    pub(crate) fn secrets(&self) -> Vec<PathBuf> {
        let package = &self.package;
        let reference = self
            .tools
            .solver
            .as_ref()
            .and_then(|solver| solver.source());
        let solutions = package.submissions.iter().map(|own| &own.source);
        let mut paths = vec![package.root.clone()];
        paths.extend(self.tests_folder.clone());
        paths.extend(solutions.chain(reference).map(|source| source.path.clone()));
        paths
    }

    /// The files and folders that it was read from.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let tests = [self.tests.as_slice(), &self.unanswered].concat();
        let mut paths = Vec::from_iter(package::used_paths(&self.package, &tests));
        paths.extend(self.tools.spec.iter().map(|spec| spec.path().to_owned()));
        paths
    }

    fn is_own_submission(&self, path: &Path) -> bool {
        let Ok(real_path) = path.canonicalize() else {
            return false;
        };
        let submissions = self.package.submissions.iter();
        submissions
            .flat_map(|submission| submission.source.path.canonicalize())
            .any(|own| own == real_path)
    }

    pub(crate) fn with_time_limit(mut self, limit: Time) -> Self {
        self.settings.time_limit = Some(limit);
        self.needs_timing = false;
        self
    }

    pub(crate) fn showing_everything(self) -> Self {
        Self {
            evidence: EvidenceLevel::Everything,
            ..self
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}
