//! Finds the case that has failed, where a spec says that an input is a series of cases.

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
    let Some(cases) = spec.whole.cases_in(&input) else {
        return Ok(());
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
    let Some(index) = search.failing_case()? else {
        return Ok(());
    };
    let case = search.describe(index);
    let passes_alone = index > 0 && search.passes_alone(index)?;

    let evidence = failure.evidence.get_or_insert_default();
    evidence.case = case;
    evidence.near.clear();
    if passes_alone {
        evidence.hint = format!("{}\n{PASSES_ALONE}", evidence.hint)
            .trim_start()
            .to_owned();
    }
    Ok(())
}

impl Search<'_> {
    fn failing_case(&self) -> Result<Option<usize>> {
        let count = self.cases.count();
        // Rounds that do not each get an answer are the parts of one case, such as its points.
        if count < 2 || self.answer_lines.len() < count {
            return Ok(None);
        }
        if self.has_a_line_for_each()
            && let Some(line) = self.mismatch().and_then(Mismatch::wrong_line)
        {
            return Ok(Some(line - 1).filter(|&index| index < count));
        }
        // On fewer cases the output is always too short, so that would tell nothing.
        let is_too_short = self.mismatch().is_some_and(Mismatch::is_missing_output);
        let runs = u64::from(count.ilog2()) + 2;
        if is_too_short || self.failure.cpu_ms() * runs > MOST_CPU_MS {
            return Ok(None);
        }
        let index = self.first_case_to_fail_alike()?;
        // A checker may have the same words for any output that is too short.
        let is_by_checker =
            self.failure.verdict == Verdict::WrongAnswer && self.mismatch().is_none();
        Ok(Some(index).filter(|&index| index > 0 || !is_by_checker))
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
            let shorter = self.with_input(self.cases.input_of(0..middle + 1));
            let result = self.executor.run_test(self.program, &shorter)?;
            if result.verdict == self.failure.verdict && result.message == self.failure.message {
                latest = middle;
            } else {
                earliest = middle + 1;
            }
        }
        Ok(latest)
    }

    /// False where that cannot be told.
    fn passes_alone(&self, index: usize) -> Result<bool> {
        let mut alone = self.with_input(self.cases.input_of(index..index + 1));
        let plan = self.executor.plan;
        if self.has_a_line_for_each() {
            alone.answer = Content::of_bytes(self.answer_lines[index]);
        } else if self.failure.verdict == Verdict::RunTimeError {
            alone.checks = checks::for_timing(plan, &plan.default_rules);
        } else {
            return Ok(false);
        }
        let result = self.executor.run_test(self.program, &alone)?;
        Ok(result.verdict.is_accepted())
    }

    fn with_input(&self, input: Vec<u8>) -> Test {
        let mut test = self.test.clone();
        test.invocation.input = Content::of_bytes(input);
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
