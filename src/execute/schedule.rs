//! Shares out the building and testing of many submissions among threads.
//!
//! Each thread keeps to one submission while there are others to begin, and only then helps with
//! the rest. So few tests are run that an earlier failure makes needless.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::Judge;
use super::score::{self, Tally};
use crate::build::{BuildError, Program, Source};
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::package::{Expectation, JurySubmission};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::interrupt;
use crate::support::parallel::{lock, on_threads};
use crate::tools::Case;

/// A class of failing submissions must still fit in memory, and in a report.
const FAILURES_WITH_EVIDENCE: usize = 20;

/// One submission to judge.
#[derive(Clone)]
pub struct Entry<'a> {
    pub judge: &'a Judge<'a>,
    /// From `judge.tools.cases()`.
    pub cases: &'a [Case<'a>],
    pub name: String,
    pub source: Source,
    /// Whether to run even the tests that can no longer change the score.
    pub run_all: bool,
    pub expectation: Option<&'a Expectation>,
}

/// Events of different entries come in any order, and from any thread.
pub enum Event<'a> {
    Started,
    /// The function gives the result so far: tests yet to run earn nothing, and make the verdict JE.
    Tested(&'a dyn Fn() -> SubmissionResult),
    /// The error is `Unrecognised` or `NoToolchain`; a compile error is a result.
    Finished(Box<Result<SubmissionResult, BuildError>>),
}

/// A submission that has been built and is being tested.
struct Job<'a> {
    index: usize,
    entry: &'a Entry<'a>,
    program: Program,
    next_test: AtomicUsize,
    /// Tests that have neither been run nor passed over.
    open_tests: AtomicUsize,
    needless: Vec<AtomicBool>,
    has_judge_error: AtomicBool,
    results: Mutex<Vec<Option<TestResult>>>,
}

#[derive(Default)]
struct Queue<'a> {
    next_entry: usize,
    building: usize,
    jobs: Vec<Arc<Job<'a>>>,
    error: Option<Error>,
}

type Listener<'a> = &'a (dyn Fn(usize, Event<'_>) -> Result<()> + Sync);

/// Judges every entry, telling `listener` of each by its index. An error from it ends the work.
pub fn judge_all(entries: &[Entry<'_>], listener: Listener<'_>) -> Result<()> {
    let Some(host) = entries.first().map(|entry| entry.judge.tools.host) else {
        return Ok(());
    };
    host.builder
        .anticipate(entries.iter().map(|entry| &entry.source));
    let (queue, built, aborted) = (
        Mutex::new(Queue::default()),
        Condvar::new(),
        AtomicBool::new(false),
    );
    let next_job = || -> Result<Option<Arc<Job<'_>>>> {
        let mut state = lock(&queue);
        while state.error.is_none() {
            state
                .jobs
                .retain(|job| job.next_test.load(Relaxed) < job.needless.len());
            if let Some(entry) = entries.get(state.next_entry) {
                let index = state.next_entry;
                (state.next_entry, state.building) = (index + 1, state.building + 1);
                drop(state);
                let job = Job::begin(index, entry, listener).map(|job| job.map(Arc::new));
                state = lock(&queue);
                state.building -= 1;
                built.notify_all();
                if let Some(job) = job? {
                    state.jobs.push(job.clone());
                    return Ok(Some(job));
                }
            } else if !state.jobs.is_empty() || state.building == 0 {
                return Ok(state.jobs.first().cloned());
            } else {
                state = built.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
        Ok(None)
    };
    let work = || {
        while let Some(job) = next_job()? {
            job.work(listener, &aborted)?;
        }
        Ok(())
    };
    on_threads(
        host.jobs
            .min(entries.iter().map(|entry| entry.cases.len()).sum()),
        || {
            if let Err(error) = work() {
                lock(&queue).error.get_or_insert(error);
                aborted.store(true, Relaxed);
            }
        },
    );
    lock(&queue).error.take().map_or(Ok(()), Err)
}

/// The outcomes in the order of the entries.
pub fn judge_each(entries: &[Entry<'_>]) -> Result<Vec<Result<SubmissionResult, BuildError>>> {
    let outcomes = Mutex::new(BTreeMap::new());
    judge_all(entries, &|index, event| {
        if let Event::Finished(outcome) = event {
            lock(&outcomes).insert(index, *outcome);
        }
        Ok(())
    })?;
    Ok(std::mem::take(&mut *lock(&outcomes))
        .into_values()
        .collect())
}

impl<'a> Entry<'a> {
    pub fn bundled(
        judge: &'a Judge<'a>,
        cases: &'a [Case<'a>],
        bundled: &'a JurySubmission,
        run_all: bool,
    ) -> Self {
        let JurySubmission {
            name,
            source,
            expectation,
        } = bundled;
        let run_all = run_all || expectation.needs_every_test();
        Self {
            judge,
            cases,
            name: name.clone(),
            source: source.clone(),
            run_all,
            expectation: Some(expectation),
        }
    }

    fn compare_with_expectation(&self, mut result: SubmissionResult) -> SubmissionResult {
        result.expected = self
            .expectation
            .map(|expectation| expectation.label.clone());
        result.unmet = self
            .expectation
            .and_then(|expectation| expectation.unmet_by(&result));
        result
    }
}

impl<'a> Job<'a> {
    /// None if there is nothing to test.
    fn begin(index: usize, entry: &'a Entry<'a>, listener: Listener<'_>) -> Result<Option<Self>> {
        interrupt::check()?;
        listener(index, Event::Started)?;
        let unjudged = |verdict, message| {
            Ok(entry.compare_with_expectation(entry.judge.unjudged(
                &entry.name,
                verdict,
                Some(message),
            )))
        };
        let outcome = match entry.judge.tools.host.builder.build(&entry.source) {
            Ok(program) => {
                let count = entry.cases.len();
                let (needless, results) = (
                    entry.cases.iter().map(|_| false.into()).collect(),
                    vec![None; count].into(),
                );
                let (next_test, has_judge_error) = Default::default();
                return Ok(Some(Self {
                    index,
                    entry,
                    program,
                    next_test,
                    open_tests: count.into(),
                    needless,
                    has_judge_error,
                    results,
                }));
            }
            Err(BuildError::Failed(error)) if error.kind() == ErrorKind::Interrupted => {
                return Err(error);
            }
            Err(BuildError::Failed(error)) => unjudged(Verdict::JudgeError, error.to_string()),
            Err(BuildError::Rejected(messages)) => unjudged(Verdict::CompileError, messages),
            Err(other) => Err(other),
        };
        listener(index, Event::Finished(outcome.into())).map(|()| None)
    }

    fn work(&self, listener: Listener<'_>, aborted: &AtomicBool) -> Result<()> {
        while !aborted.load(Relaxed) {
            let test = self.next_test.fetch_add(1, Relaxed);
            let Some(case) = self.entry.cases.get(test) else {
                break;
            };
            let unwanted = || self.needless[test].load(Relaxed) || aborted.load(Relaxed);
            if !unwanted() {
                let result = self.entry.judge.try_case(&self.program, case, &unwanted)?;
                if !unwanted() {
                    self.record(test, result);
                    listener(
                        self.index,
                        Event::Tested(&|| self.result(self.entry.run_all)),
                    )?;
                }
            }
            if self.open_tests.fetch_sub(1, AcqRel) == 1 && !aborted.load(Relaxed) {
                listener(self.index, Event::Finished(Ok(self.conclude()?).into()))?;
            }
        }
        Ok(())
    }

    fn record(&self, test: usize, result: TestResult) {
        let mut results = lock(&self.results);
        let verdict = results[test].insert(result).verdict;
        if !verdict.is_accepted() && !self.entry.run_all {
            let root = &self.entry.judge.problem().scoring;
            score::ruled_out(root, &results)
                .into_iter()
                .for_each(|index| self.needless[index].store(true, Relaxed));
        }
        // One JE says enough, once it is sure that no earlier test will make that one needless.
        if verdict == Verdict::JudgeError || self.has_judge_error.load(Relaxed) {
            self.has_judge_error.store(true, Relaxed);
            let needed = (0..results.len()).filter(|&index| !self.needless[index].load(Relaxed));
            let mut in_order =
                needed.map_while(|index| Some((index, results[index].as_ref()?.verdict)));
            if let Some((broken, _)) = in_order.find(|(_, verdict)| *verdict == Verdict::JudgeError)
            {
                self.needless[broken + 1..]
                    .iter()
                    .for_each(|needless| needless.store(true, Relaxed));
            }
        }
    }

    fn conclude(&self) -> Result<SubmissionResult> {
        let mut result = self.result(self.entry.run_all);
        // A verdict that the problem requires may lie in a test that was passed over.
        for (test, case) in self.entry.cases.iter().enumerate() {
            if !self
                .entry
                .expectation
                .is_some_and(|expectation| expectation.may_yet_be_met_by(&result))
            {
                break;
            }
            if lock(&self.results)[test].is_none() {
                let late = self.entry.judge.try_case(&self.program, case, &|| false)?;
                lock(&self.results)[test] = Some(late);
            }
            result = self.result(true);
        }
        Ok(result)
    }

    fn result(&self, show_all: bool) -> SubmissionResult {
        let judge = self.entry.judge;
        let results = lock(&self.results).clone();
        let mut tally = Tally::new(&judge.tools, &results);
        let mut result = match tally.grade(&judge.problem().scoring) {
            Ok(grade) => {
                let verdict = if grade.verdict.is_accepted() {
                    grade.first_failure.unwrap_or(grade.verdict)
                } else {
                    grade.verdict
                };
                SubmissionResult {
                    score: score::rounded(grade.score),
                    ..judge.unjudged(&self.entry.name, verdict, None)
                }
            }
            Err(error) => judge.unjudged(
                &self.entry.name,
                Verdict::JudgeError,
                Some(error.to_string()),
            ),
        };
        let (reached, groups) = (tally.reached, tally.groups);
        result.tests = results
            .into_iter()
            .zip(reached)
            .filter_map(|(test, reached)| test.filter(|_| reached || show_all))
            .collect();
        if let Some(broken) = result
            .tests
            .iter()
            .position(|test| test.verdict == Verdict::JudgeError)
        {
            result.tests.truncate(broken + 1);
            result.verdict = Verdict::JudgeError;
            result.message.clone_from(&result.tests[broken].message);
        }
        for test in result
            .tests
            .iter_mut()
            .filter(|test| test.evidence.is_some())
            .skip(FAILURES_WITH_EVIDENCE)
        {
            test.evidence = None;
        }
        if result.verdict == Verdict::JudgeError && result.message.is_none() {
            result.state = crate::model::results::State::Unfinished;
        }
        result.groups = groups;
        result.max_score = judge
            .problem()
            .scoring
            .max_score
            .unwrap_or(result.score.max(0.0));
        result.language.clone_from(&self.program.language);
        result.time_limit_ms = judge.time_limit_for(&self.program).as_millis() as u64;
        self.entry.compare_with_expectation(result)
    }
}
