//! One submission on its way through the tests, which any number of threads may run.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::executor::Executor;
use super::failing_case;
use super::plan::EvidenceLevel;
use super::session::Session;
use super::test::Test;
use crate::build::{self, BuildError, Program, Source};
use crate::model::results::{Skipped, State, SubmissionResult, SubmittedCode, TestResult};
use crate::model::scoring::{self, Outcome, Standing, Tally};
use crate::model::verdict::Verdict;
use crate::package::{Expectation, JurySubmission};
use crate::support::error::Result;
use crate::support::parallel::lock;

/// A class of failing submissions must still fit in memory, and in a report.
const FAILURES_WITH_EVIDENCE: usize = 20;
const NOTHING_JUDGED: &str = "no input has an answer, so nothing was judged";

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

    fn with_expectation(&self, mut result: SubmissionResult) -> SubmissionResult {
        if let Some(expectation) = self.expectation {
            result.expected = Some(expectation.label.clone());
            result.unmet = expectation.unmet_by(&result);
        }
        result
    }
}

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
                let result = self.conclude()?;
                self.session.close(&self.task.executor.host.sandbox);
                listener(self.index, Event::Finished(Box::new(Ok(result))))?;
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

    fn conclude(&self) -> Result<SubmissionResult> {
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
    fn result(&self, shows_all: bool) -> SubmissionResult {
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
