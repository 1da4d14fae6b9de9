//! Finds tests for the solutions that are meant to be too slow, and get through.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use super::original::Original;
use crate::build::Program;
use crate::execute::{Executor, Test};
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::workflow::stress::{Search, has_failed};
use crate::workflow::{Observer, Stage};

/// A solution that should pass the time limit, and does so on none of the problem's tests.
#[derive(Serialize, JsonSchema)]
pub struct SlowSolution {
    pub solution: String,
    /// The new test on which it does; null if none was found.
    pub test: Option<String>,
    /// On the slowest input that was found.
    pub cpu_ms: u64,
}

pub struct SlowHunt<'a> {
    pub search: &'a Search<'a>,
    pub tests: &'a [Test],
    pub originals: &'a [Original],
    pub budget_for_each: Duration,
}

impl SlowHunt<'_> {
    /// Adds what it finds to `new_tests`.
    pub fn go(
        &self,
        new_tests: &mut Vec<Test>,
        stage: &Stage<'_>,
        observer: &dyn Observer,
    ) -> Result<Vec<SlowSolution>> {
        let executor = self.search.executor;
        let mut solutions = Vec::new();
        for submission in executor
            .plan
            .package
            .submissions
            .iter()
            .filter(|submission| submission.expectation.is_too_slow())
        {
            stage.doing(&format!("timing {}", submission.name));
            let Ok(program) = executor.host.builder.build(&submission.source) else {
                executor.host.cancel.check()?;
                observer.note(&format!(
                    "{} is not timed, since it cannot be built here",
                    submission.name
                ));
                continue;
            };
            if times_out_on_any(executor, &program, self.tests)? {
                continue;
            }
            let slowest = self.search.find_slowest(
                &program,
                Instant::now() + self.budget_for_each,
                &|| {},
            )?;
            let mut test = None;
            if slowest.result.verdict == Verdict::TimeLimit {
                let found = executor
                    .maker
                    .fresh_test("", slowest.test.input().clone())?
                    .named_by_content("harden")?;
                self.insist_that_originals_pass(&found)?;
                test = Some(found.name.clone());
                if new_tests.iter().all(|other| other.name != found.name) {
                    new_tests.push(found);
                }
            }
            solutions.push(SlowSolution {
                solution: submission.name.clone(),
                test,
                cpu_ms: slowest.result.cpu_ms(),
            });
        }
        Ok(solutions)
    }

    fn insist_that_originals_pass(&self, test: &Test) -> Result<()> {
        for original in self.originals {
            if has_failed(&self.search.executor.run_test(&original.program, test)?)? {
                let message = format!(
                    "the accepted solution {} fails on a large generated input",
                    original.name
                );
                return Err(Error::input(message)
                    .with_help("`judge stress --slow` on that solution shows such an input"));
            }
        }
        Ok(())
    }
}

/// The largest tests come first, since each run that does not time out is wasted.
fn times_out_on_any(executor: &Executor<'_>, program: &Program, tests: &[Test]) -> Result<bool> {
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_cached_key(|test| std::cmp::Reverse(test.input().size()));
    let timed_out = executor.host.pool().find_first(tests.len(), |index| {
        let result = executor.run_test_within(executor.time_limit(), program, tests[index])?;
        Ok((result.verdict == Verdict::TimeLimit).then_some(()))
    })?;
    Ok(timed_out.is_some())
}
