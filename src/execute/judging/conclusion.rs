//! Makes a submission's result from those of its tests, and runs what that still lacks.

use super::{Judging, outcomes_of};
use crate::execute::failing_case;
use crate::execute::plan::EvidenceLevel;
use crate::execute::task::Task;
use crate::model::results::{State, SubmissionResult, TestResult};
use crate::model::scoring::{Standing, Tally};
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::support::parallel::lock;

/// A class of failing submissions must still fit in memory, and in a report.
const FAILURES_WITH_EVIDENCE: usize = 20;
const NOTHING_JUDGED: &str = "no input has an answer, so nothing was judged";

impl Judging<'_> {
    pub(super) fn conclude(&self) -> Result<SubmissionResult> {
        let Task {
            executor, tests, ..
        } = self.task;
        let mut result = self.decided_result()?;
        failing_case::add_to_first_failures(&mut result, executor, &self.program, tests)?;
        for declared in &executor.plan.unanswered {
            let test = executor.maker.test_to_show(declared)?;
            let run = executor.run_test(&self.program, &test)?;
            result.unchecked.push(run.into());
        }
        if tests.is_empty() {
            result.verdict = Verdict::JudgeError;
            result.score = 0.0;
            result.message = Some(NOTHING_JUDGED.to_owned());
        }
        Ok(result)
    }

    fn decided_result(&self) -> Result<SubmissionResult> {
        let mut result = self.result(self.task.run_all);
        // A grader may reject a group and so leave a JE unreached, for which tests were passed
        // over.
        while !result.state.is_finished()
            && let Some(position) = self.awaited_test()
        {
            self.run_late(position)?;
            result = self.result(self.task.run_all);
        }
        let Some(expectation) = self.task.expectation else {
            return Ok(result);
        };
        // A verdict that the problem requires may lie in a test that was passed over.
        for position in 0..self.task.tests.len() {
            if !expectation.may_yet_be_met_by(&result) {
                break;
            }
            self.run_late(position)?;
            result = self.result(true);
        }
        Ok(result)
    }

    fn awaited_test(&self) -> Option<usize> {
        let outcomes = outcomes_of(&lock(&self.results));
        match self.task.executor.tally(&outcomes).total.ok()?.standing {
            Standing::WaitingFor(position) => Some(position),
            Standing::Decided(_) => None,
        }
    }

    fn run_late(&self, position: usize) -> Result<()> {
        if lock(&self.results)[position].is_none() {
            let result = self.task.executor.run_test_in(
                &self.session,
                &self.program,
                &self.task.tests[position],
                &|| false,
            )?;
            lock(&self.results)[position] = Some(result);
        }
        Ok(())
    }

    /// Unless `shows_all`, it holds only the tests that a run in order would have reached, so that
    /// it is the same with any number of threads.
    pub(super) fn result(&self, shows_all: bool) -> SubmissionResult {
        let executor = self.task.executor;
        let results = lock(&self.results).clone();
        let Tally {
            total,
            reached,
            groups,
        } = executor.tally(&outcomes_of(&results));

        let mut result = executor.result_without_tests(&self.task.name, Verdict::JudgeError, None);
        match total {
            Ok(total) => {
                result.verdict = total.standing.saved_verdict();
                result.score = total.score;
                if let Standing::WaitingFor(_) = total.standing {
                    result.state = State::Unfinished;
                }
            }
            Err(error) => result.message = Some(error.to_string()),
        }
        for (test, is_reached) in results.into_iter().zip(reached) {
            if is_reached || shows_all {
                result.tests.extend(test);
            }
        }
        if result.message.is_none() {
            result.message = self.session.compile_messages.get().cloned();
        }
        end_at_first_judge_error(&mut result);
        if executor.plan.evidence < EvidenceLevel::Everything {
            limit_evidence(&mut result.tests);
        }
        if executor.plan.has_points {
            result.groups = groups;
        }
        result.max_score = executor
            .plan
            .scoring
            .max_score
            .unwrap_or(result.score.max(0.0));
        if let Some(name) = self
            .program
            .main_file
            .as_ref()
            .filter(|_| self.task.is_named_after_entry)
        {
            result.submission.clone_from(name);
        }
        result.notes = self.session.notes_with(&self.program);
        result.language.clone_from(&self.program.language);
        result.encoding = self.program.converted_from.map(String::from);
        result.time_limit_ms = executor.time_limit_for(&self.program).as_millis() as u64;
        self.task.with_expectation(result)
    }
}

fn end_at_first_judge_error(result: &mut SubmissionResult) {
    let Some(position) = result
        .tests
        .iter()
        .position(|test| test.verdict == Verdict::JudgeError)
    else {
        return;
    };
    result.tests.truncate(position + 1);
    result.verdict = Verdict::JudgeError;
    result.state = State::Finished;
    result.message.clone_from(&result.tests[position].message);
}

fn limit_evidence(tests: &mut [TestResult]) {
    let with_evidence = tests.iter_mut().filter(|test| test.evidence.is_some());
    for test in with_evidence.skip(FAILURES_WITH_EVIDENCE) {
        test.evidence = None;
    }
}
