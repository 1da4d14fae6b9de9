//! What the scheduler is asked to judge, and what it tells of that.

use super::executor::Executor;
use super::test::Test;
use crate::build::{self, BuildError, Source};
use crate::model::results::{Skipped, State, SubmissionResult, SubmittedCode, TestResult};
use crate::model::verdict::Verdict;
use crate::package::{Expectation, JurySubmission};
use crate::support::error::Result;

/// One submission to judge on one problem.
#[derive(Clone)]
pub struct Task<'a> {
    pub executor: &'a Executor<'a>,
    /// All those of the executor's plan, in its order.
    pub tests: &'a [Test],
    pub name: String,
    /// Whether its result is named after the file that stands for it, once that is known.
    pub is_named_after_entry: bool,
    pub source: Source,
    /// Whether to run even the tests that can no longer change the score.
    pub run_all: bool,
    pub expectation: Option<&'a Expectation>,
}

/// The error is `Unrecognised` or `NoToolchain`. A compile error is a result.
pub type TaskOutcome = Result<SubmissionResult, BuildError>;

/// The events of different tasks come in any order, and from any thread.
pub enum Event<'a> {
    Started,
    /// This test has ended. The function gives the result so far.
    Tested(&'a TestResult, &'a dyn Fn() -> SubmissionResult),
    Finished(Box<TaskOutcome>),
}

/// Hears of each task by its index. An error from it ends the work.
pub type Listener<'a> = &'a (dyn Fn(usize, Event<'_>) -> Result<()> + Sync);

impl<'a> Task<'a> {
    pub fn of_jury(
        executor: &'a Executor<'a>,
        tests: &'a [Test],
        submission: &'a JurySubmission,
        run_all: bool,
    ) -> Self {
        Self {
            executor,
            tests,
            name: submission.name.clone(),
            is_named_after_entry: false,
            source: submission.source.clone(),
            run_all: run_all || submission.expectation.needs_every_test(),
            expectation: Some(&submission.expectation),
        }
    }

    pub fn result_without_tests(&self, verdict: Verdict, message: String) -> SubmissionResult {
        self.with_expectation(self.executor.result_without_tests(
            &self.name,
            verdict,
            Some(message),
        ))
    }

    /// The result before the first test has ended.
    pub fn result_before_tests(&self) -> SubmissionResult {
        SubmissionResult {
            state: State::Unfinished,
            ..self
                .executor
                .result_without_tests(&self.name, Verdict::JudgeError, None)
        }
    }

    /// With at most `most_bytes` of its text.
    pub fn code(&self, most_bytes: usize) -> Option<SubmittedCode> {
        let languages = &self.executor.host.builder.languages;
        let files = build::code_files(&self.source, languages);
        build::submitted_code(&files, &self.name, languages, most_bytes)
    }

    /// For one of a problem's own submissions that this host cannot build.
    pub fn skipped(&self, error: &BuildError) -> Skipped {
        Skipped {
            problem: self.executor.plan.id().to_owned(),
            submission: self.name.clone(),
            reason: error.skip_reason(),
        }
    }

    pub(super) fn with_expectation(&self, mut result: SubmissionResult) -> SubmissionResult {
        if let Some(expectation) = self.expectation {
            result.expected = Some(expectation.label.clone());
            result.unmet = expectation.unmet_by(&result);
        }
        result
    }
}
