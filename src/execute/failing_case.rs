//! Finds the case that has failed, where a spec says that an input is a series of cases.

use std::ops::Range;

use super::checks;
use super::executor::Executor;
use super::plan::EvidenceLevel;
use super::repeat::{INPUT_LINES, LINE_WIDTH};
use super::test::Test;
use crate::build::Program;
use crate::model::comparison::Mismatch;
use crate::model::content::Content;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::model::violation::Violation;
use crate::spec::Failure;
use crate::spec::input::Cases;
use crate::support::error::Result;
use crate::support::text;

/// The terminal shows no more in full.
const FAILURES_SEARCHED: usize = 3;
/// For all the runs that one search takes.
const MOST_CPU_MS: u64 = 3000;
const PASSES_ALONE: &str =
    "it passes this case by itself, so it may keep something from an earlier case";

/// One failed test, cut into its cases.
struct Search<'a> {
    executor: &'a Executor<'a>,
    program: &'a Program,
    test: &'a Test,
    failure: &'a TestResult,
    cases: Cases<'a>,
    answer_lines: Vec<&'a [u8]>,
}

pub fn add_to_first_failures(
    result: &mut SubmissionResult,
    executor: &Executor<'_>,
    program: &Program,
    tests: &[Test],
) -> Result<()> {
    let plan = executor.plan;
    if plan.evidence == EvidenceLevel::Brief || !plan.package.protocol.is_batch() {
        return Ok(());
    }
    let failures = result
        .tests
        .iter_mut()
        .filter(|test| !test.verdict.is_accepted());
    for failure in failures.take(FAILURES_SEARCHED) {
        let is_of_one_case = matches!(
            failure.verdict,
            Verdict::WrongAnswer | Verdict::RunTimeError
        );
        let test = tests.iter().find(|test| test.name == failure.name);
        if let Some(test) = test.filter(|test| is_of_one_case && test.scenario.is_none()) {
            add_to(failure, executor, program, test)?;
        }
    }
    Ok(())
}

fn add_to(
    failure: &mut TestResult,
    executor: &Executor<'_>,
    program: &Program,
    test: &Test,
) -> Result<()> {
    let Some(spec) = &executor.plan.tools.spec else {
        return Ok(());
    };
    // The verdict stands even if the test's files have gone meanwhile.
    let (Ok(input), Ok(answer)) = (test.input().bytes(), test.answer.bytes()) else {
        return Ok(());
    };
    let cases = match spec.whole.cases_in(&input) {
        Ok(Some(cases)) => cases,
        Ok(None) | Err(Failure::Spec(_)) => return Ok(()),
        Err(Failure::Input(Violation { line, message, .. })) => {
            let hint = format!(
                "the failing case cannot be shown, since line {line} of the input breaks the spec: {message}"
            );
            add_hint(failure, &hint);
            return Ok(());
        }
    };
    let search = Search {
        executor,
        program,
        test,
        failure,
        cases,
        answer_lines: answer
            .trim_ascii_end()
            .split(|&byte| byte == b'\n')
            .collect(),
    };
    let Some(mut index) = search.failing_case()? else {
        return Ok(());
    };
    let mut passes_alone = search.passes_alone(index)?;
    // The wrong line may be one that an earlier case has printed too many.
    if passes_alone && search.has_a_line_for_each() && search.can_afford_bisecting() {
        index = search.first_case_to_fail_alike()?;
        passes_alone = search.passes_alone(index)?;
    }
    let case = search.describe(index);

    let evidence = failure.evidence.get_or_insert_default();
    evidence.case = case;
    evidence.near.clear();
    if passes_alone {
        add_hint(failure, PASSES_ALONE);
    }
    Ok(())
}

fn add_hint(failure: &mut TestResult, hint: &str) {
    let evidence = failure.evidence.get_or_insert_default();
    evidence.hint = format!("{}\n{hint}", evidence.hint).trim_start().to_owned();
}

impl Search<'_> {
    fn failing_case(&self) -> Result<Option<usize>> {
        let count = self.cases.count();
        // Rounds that do not each get an answer are the parts of one case, such as its points.
        if count < 2 || self.answer_lines.len() < count {
            return Ok(None);
        }
        let wrong_line = self.mismatch().and_then(Mismatch::wrong_line);
        if let Some(line) = wrong_line.filter(|&line| self.has_a_line_for_each() && line <= count) {
            return Ok(Some(line - 1));
        }
        if !self.can_afford_bisecting() {
            return Ok(None);
        }
        if self.has_a_line_for_each() {
            return self.first_case_to_fail_alike().map(Some);
        }
        // The answer cannot be cut, so on fewer cases the output is always too short.
        if self.mismatch().is_some_and(Mismatch::is_missing_output) {
            return Ok(None);
        }
        let index = self.first_case_to_fail_alike()?;
        // A checker may have the same words for any output that is too short.
        let is_by_checker =
            self.failure.verdict == Verdict::WrongAnswer && self.mismatch().is_none();
        Ok(Some(index).filter(|&index| index > 0 || !is_by_checker))
    }

    fn can_afford_bisecting(&self) -> bool {
        let runs = u64::from(self.cases.count().ilog2()) + 2;
        self.failure.cpu_ms() * runs <= MOST_CPU_MS
    }

    fn has_a_line_for_each(&self) -> bool {
        self.answer_lines.len() == self.cases.count()
    }

    fn mismatch(&self) -> Option<&Mismatch> {
        self.failure.evidence.as_ref()?.mismatch.as_ref()
    }

    /// Bisects on how many of the cases the program is given.
    fn first_case_to_fail_alike(&self) -> Result<usize> {
        let mut earliest = 0;
        let mut latest = self.cases.count() - 1;
        while earliest < latest {
            let middle = earliest.midpoint(latest);
            let result = self
                .executor
                .run_test(self.program, &self.test_of(0..middle + 1))?;
            let has_same_cause =
                self.has_a_line_for_each() || result.message == self.failure.message;
            if result.verdict == self.failure.verdict && has_same_cause {
                latest = middle;
            } else {
                earliest = middle + 1;
            }
        }
        Ok(latest)
    }

    /// False where that cannot be told, or would tell nothing.
    fn passes_alone(&self, index: usize) -> Result<bool> {
        if index == 0 {
            return Ok(false);
        }
        let mut alone = self.test_of(index..index + 1);
        if !self.has_a_line_for_each() {
            if self.failure.verdict != Verdict::RunTimeError {
                return Ok(false);
            }
            let plan = self.executor.plan;
            alone.checks = checks::needing_no_answer(plan, &plan.default_rules);
        }
        let result = self.executor.run_test(self.program, &alone)?;
        Ok(result.verdict.is_accepted())
    }

    /// It keeps the whole answer, unless that can be cut too.
    fn test_of(&self, cases: Range<usize>) -> Test {
        let mut test = self.test.clone();
        if self.has_a_line_for_each() {
            let mut answer = self.answer_lines[cases.clone()].join(&b'\n');
            answer.push(b'\n');
            test.answer = Content::of_bytes(answer);
        }
        test.invocation.input = Content::of_bytes(self.cases.input_of(cases));
        test.evidence = EvidenceLevel::Brief;
        test
    }

    fn describe(&self, index: usize) -> String {
        format!(
            "{} of {}, from line {}:\n{}",
            index + 1,
            self.cases.count(),
            self.cases.first_line_of(index),
            text::excerpt(self.cases.text_of(index), INPUT_LINES, LINE_WIDTH)
        )
    }
}
