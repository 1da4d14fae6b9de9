//! What `run` prints while it works.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Args;
use super::job::Job;
use super::names::Names;
use crate::cli::ui::{self, Terminal};
use crate::execute::Plan;
use crate::model::results::{Report, Skipped, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::report::pages;
use crate::report::privacy::Detail;
use crate::report::terminal::{self, Extent};
use crate::support::text::shell_word;
use crate::workflow::run::RunObserver;
use crate::workflow::{Observer, Progress};

/// Prints each result as it comes: a given program's in full, and the problem's own in a table.
pub struct Printer<'a> {
    args: &'a Args,
    names: &'a Names,
    /// The test that has failed last, under `--watch`.
    first_test: Option<&'a str>,
    /// Of the table's column of names.
    width: usize,
    can_stress: bool,
    has_printed: AtomicBool,
}

impl<'a> Printer<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let plans = &job.plans;
        let submissions = plans.iter().flat_map(|plan| &plan.package.submissions);
        let has_generators = plans
            .iter()
            .any(|plan| !plan.tools.drawn_families().is_empty());
        Self {
            args: job.args,
            names: &job.names,
            first_test: plans[0].first_test.as_deref(),
            width: pages::width_of(submissions.map(|submission| &submission.name)),
            can_stress: has_generators && job.assignment.is_none(),
            has_printed: AtomicBool::new(false),
        }
    }

    fn say_after_blank_line(&self, text: &str) {
        let gap = if self.has_printed.swap(true, Ordering::Relaxed) {
            "\n"
        } else {
            ""
        };
        ui::say(format!("{gap}{text}"));
    }

    /// A command that may find a small input for this failure.
    fn next_step(&self, result: &SubmissionResult) -> Option<String> {
        let problem = shell_word(self.names.problem.as_ref()?);
        let would_help = self.can_stress
            && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RunTimeError);
        would_help.then(|| format!("judge stress {problem} {}", shell_word(&result.submission)))
    }
}

impl Observer for Printer<'_> {
    fn note(&self, text: &str) {
        Terminal.note(text);
    }

    fn warning(&self, text: &str) {
        Terminal.warning(text);
    }

    fn progress(&self, progress: Progress<'_>) {
        Terminal.progress(progress);
    }

    fn judged(&self, result: &SubmissionResult) {
        let shown = self.args.outputs.for_the_terminal(result);
        if !self.names.submissions.is_empty() || self.args.verbose {
            let extent = if self.args.verbose {
                Extent::EveryTest
            } else {
                Extent::FirstFailures
            };
            let next = self
                .next_step(result)
                .filter(|_| !self.names.submissions.is_empty());
            self.say_after_blank_line(&terminal::to_extent(&shown, next.as_deref(), extent));
            return;
        }
        ui::say(terminal::row(&shown, self.width));
        if result.unmet.is_some() && !result.verdict.is_accepted() {
            ui::say(format!("\n{}\n", terminal::in_full(&shown, None)));
        }
    }
}

impl RunObserver for Printer<'_> {
    fn next_problem(&self, plan: &Plan) {
        if self.names.submissions.is_empty() && !self.args.verbose {
            self.say_after_blank_line(&pages::run::heading(plan, self.width));
        }
    }

    fn skipped(&self, skipped: &Skipped) {
        ui::say(terminal::skipped_row(
            &skipped.submission,
            &skipped.reason,
            self.width,
        ));
    }

    fn tested(&self, test: &TestResult) {
        let may_be_shown = self
            .args
            .outputs
            .detail()
            .is_none_or(|detail| detail == Detail::Full);
        if self.first_test == Some(&test.name) && may_be_shown {
            self.say_after_blank_line(&pages::run::last_failure(test));
        }
    }

    fn checkpoint(&self, report: &dyn Fn() -> Report) {
        self.args.outputs.checkpoint(report);
    }
}
