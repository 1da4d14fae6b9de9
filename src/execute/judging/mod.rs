//! One submission on its way through the tests, which any number of threads may run.

mod conclusion;

use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::session::Session;
use super::task::{Event, Listener, Task};
use super::test::Test;
use crate::build::{BuildError, Program};
use crate::model::results::TestResult;
use crate::model::scoring::{self, Outcome};
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::support::parallel::lock;

/// A submission that has been built and is being tested.
pub struct Judging<'a> {
    index: usize,
    task: &'a Task<'a>,
    program: Program,
    session: Session,
    /// Whether its tests must run one after another, on the thread that has begun it.
    is_sequential: bool,
    /// The position of the test to begin with.
    first_test: usize,
    /// How many tests have been claimed.
    next_test: AtomicUsize,
    /// How many tests have neither been run nor passed over.
    open_tests: AtomicUsize,
    needless: Vec<AtomicBool>,
    has_judge_error: AtomicBool,
    results: Mutex<Vec<Option<TestResult>>>,
}

impl<'a> Judging<'a> {
    /// Builds the submission. Gives nothing if that finishes the task.
    pub fn begin(index: usize, task: &'a Task<'a>, listener: Listener<'_>) -> Result<Option<Self>> {
        let host = task.executor.host;
        host.cancel.check()?;
        listener(index, Event::Started)?;
        let built = task.executor.build_submission(&task.source, task.tests);
        // A Ctrl-C reaches the compiler too, and must not become its verdict.
        host.cancel.check()?;
        let outcome = match built {
            Ok(program) if task.tests.is_empty() => Ok(Self::new(index, task, program).conclude()?),
            Ok(program) => return Ok(Some(Self::new(index, task, program))),
            Err(BuildError::Rejected(messages)) => {
                Ok(task.result_without_tests(Verdict::CompileError, messages))
            }
            Err(BuildError::Failed(error)) => {
                Ok(task.result_without_tests(Verdict::JudgeError, error.to_string()))
            }
            Err(other) => Err(other),
        };
        listener(index, Event::Finished(Box::new(outcome)))?;
        Ok(None)
    }

    fn new(index: usize, task: &'a Task<'a>, program: Program) -> Self {
        let count = task.tests.len();
        let is_sequential = task.tests.iter().any(Test::shares_folder);
        let wanted_first = task.executor.plan.first_test.as_ref();
        let is_wanted_first = |test: &Test| Some(&test.name) == wanted_first && !is_sequential;
        Self {
            index,
            task,
            program,
            session: Session::default(),
            is_sequential,
            first_test: task.tests.iter().position(is_wanted_first).unwrap_or(0),
            next_test: AtomicUsize::new(0),
            open_tests: AtomicUsize::new(count),
            needless: (0..count).map(|_| AtomicBool::new(false)).collect(),
            has_judge_error: AtomicBool::new(false),
            results: Mutex::new(vec![None; count]),
        }
    }

    /// Whether another thread could run some of its tests.
    pub fn has_unclaimed_tests(&self) -> bool {
        !self.is_sequential && self.next_test.load(Relaxed) < self.task.tests.len()
    }

    /// Runs tests until all are claimed. The thread that ends the last one concludes.
    pub fn work(&self, listener: Listener<'_>, aborted: &AtomicBool) -> Result<()> {
        while !aborted.load(Relaxed) {
            let position = self.claim_test();
            let Some(test) = self.task.tests.get(position) else {
                break;
            };
            let is_unwanted = || self.needless[position].load(Relaxed) || aborted.load(Relaxed);
            if !is_unwanted() {
                let result = self.task.executor.run_test_in(
                    &self.session,
                    &self.program,
                    test,
                    &is_unwanted,
                )?;
                if !is_unwanted() {
                    self.record(position, result.clone());
                    let so_far = || self.result(self.task.run_all);
                    listener(self.index, Event::Tested(&result, &so_far))?;
                }
            }
            let was_last = self.open_tests.fetch_sub(1, AcqRel) == 1;
            if was_last && !aborted.load(Relaxed) {
                let outcome = match self.session.refusal.get() {
                    Some(reason) => Err(BuildError::Unrecognised(reason.clone())),
                    None => Ok(self.conclude()?),
                };
                self.session.close(&self.task.executor.host.sandbox);
                listener(self.index, Event::Finished(Box::new(outcome)))?;
            }
        }
        Ok(())
    }

    /// The position of the next test to run. It lies past the end once all are claimed.
    fn claim_test(&self) -> usize {
        match self.next_test.fetch_add(1, Relaxed) {
            0 => self.first_test,
            claimed if claimed <= self.first_test => claimed - 1,
            claimed => claimed,
        }
    }

    fn record(&self, position: usize, result: TestResult) {
        let verdict = result.verdict;
        let mut results = lock(&self.results);
        results[position] = Some(result);
        if !verdict.is_accepted() && !self.task.run_all {
            let root = &self.task.executor.plan.scoring;
            for needless in scoring::needless_tests(root, &outcomes_of(&results)) {
                self.needless[needless].store(true, Relaxed);
            }
        }
        if verdict == Verdict::JudgeError {
            self.has_judge_error.store(true, Relaxed);
        }
        if self.has_judge_error.load(Relaxed) {
            self.skip_after_judge_error(&results);
        }
    }

    /// One JE says enough, once it is sure that no earlier test will make that one needless.
    fn skip_after_judge_error(&self, results: &[Option<TestResult>]) {
        for (position, result) in results.iter().enumerate() {
            if self.needless[position].load(Relaxed) {
                continue;
            }
            let Some(result) = result else {
                return;
            };
            if result.verdict == Verdict::JudgeError {
                for later in &self.needless[position + 1..] {
                    later.store(true, Relaxed);
                }
                return;
            }
        }
    }
}

fn outcomes_of(results: &[Option<TestResult>]) -> Vec<Option<Outcome>> {
    let outcome_of = |test: &TestResult| Outcome {
        verdict: test.verdict,
        score: test.score,
    };
    results
        .iter()
        .map(|result| result.as_ref().map(outcome_of))
        .collect()
}
