//! `run`: judges given programs, or a problem's own submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::preparation::{self, Snapshot};
use super::{Judge, Observer, Progress, Stage};
use crate::build::{self, BuildError, NearbyHeaders, Source};
use crate::execute::{self, Event, Executor, Plan, Task, TaskOutcome, Test};
use crate::host::Host;
use crate::model::results::{Report, Skipped, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::parallel::{lock, unlock};

/// Which programs to judge, and on what.
#[derive(Debug, Clone)]
pub struct RunRequest<'a> {
    pub(crate) plans: Vec<&'a Plan>,
    pub(crate) submissions: Submissions,
    pub(crate) building: BuildOptions,
    pub(crate) run_all: bool,
    /// Whether each result is to hold the text of its submission.
    pub(crate) keeps_code: bool,
}

#[derive(Debug, Clone)]
pub enum Submissions {
    Given(Vec<PathBuf>),
    /// Each problem's own, which are held to what their folders expect.
    Jury,
}

#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// The id of the given programs' language, if their extensions do not tell it.
    pub language: Option<String>,
    pub sanitize: bool,
    pub debug: bool,
    /// Whether a lone file may include the headers round it.
    pub takes_nearby_headers: bool,
}

/// What the command line needs to hear beyond what any caller does.
pub trait RunObserver: Observer {
    /// The results that follow are this problem's.
    fn next_problem(&self, _plan: &Plan) {}

    fn skipped(&self, _skipped: &Skipped) {}

    /// These come in any order, and some may turn out not to count.
    fn tested(&self, _test: &TestResult) {}

    /// The results so far have changed. Working them out takes time, so `report` does so on demand.
    fn checkpoint(&self, _report: &dyn Fn() -> Report) {}
}

/// What was finished is worth having even if the rest was not.
pub struct RunOutcome {
    pub report: Report,
    /// About submissions that are no programs. The others were judged all the same.
    pub refusals: Vec<Error>,
    /// What ended the work early, if anything did.
    pub stop: Option<Error>,
}

impl<'a> RunRequest<'a> {
    /// Each submission is a source file, a folder of sources or an executable.
    pub fn new(plan: &'a Plan, submissions: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            plans: vec![plan],
            submissions: Submissions::Given(submissions.into_iter().map(Into::into).collect()),
            building: BuildOptions::default(),
            run_all: false,
            keeps_code: false,
        }
    }

    /// Also runs the tests that can no longer change the score, as `--all` does.
    pub fn on_every_test(self) -> Self {
        Self {
            run_all: true,
            ..self
        }
    }
}

impl BuildOptions {
    /// A program that was given by its path.
    pub fn source(&self, plan: &Plan, path: &Path) -> Source {
        let nearby_headers = self.takes_nearby_headers.then(|| {
            let closed = plan.secrets();
            Arc::new(NearbyHeaders { closed })
        });
        self.applied_to(Source {
            language: self.language.clone(),
            nearby_headers,
            ..plan.source_at(path)
        })
    }

    /// The same source, with the checks and the debugging that are asked for.
    pub fn applied_to(&self, source: Source) -> Source {
        Source {
            sanitize: self.sanitize || self.debug,
            debug: self.debug,
            ..source
        }
    }
}

impl Judge {
    /// Builds and judges the submissions. The report has one result for each, in their order.
    ///
    /// A compile error is a result, with the verdict CE. So is a missing compiler or a crashed
    /// checker, with JE. An error means that a submission is no program, that the problem cannot be
    /// used, or that the request was cancelled. `observer` has then heard of each result that was
    /// finished.
    pub fn run(
        &self,
        request: &RunRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Report> {
        if let Submissions::Given(paths) = &request.submissions {
            self.verify_submissions(paths, &request.building)?;
        }
        let outcome = self.run_as_far_as_possible(request, &AnyObserver(observer), cancel)?;
        match outcome.stop.or(outcome.refusals.into_iter().next()) {
            Some(error) => Err(error),
            None => Ok(outcome.report),
        }
    }

    /// Finds a mistake in how the submissions were named, before any work is done.
    pub(crate) fn verify_submissions(
        &self,
        paths: &[PathBuf],
        building: &BuildOptions,
    ) -> Result<()> {
        for path in paths {
            path.metadata().reading(path)?;
            if let Some(id) = &building.language {
                self.config().languages.named(id)?;
            }
        }
        Ok(())
    }

    /// An error means that no submission was begun.
    pub(crate) fn run_as_far_as_possible(
        &self,
        request: &RunRequest<'_>,
        observer: &dyn RunObserver,
        cancel: &Cancel,
    ) -> Result<RunOutcome> {
        let (host, plans) = self.start_on(&request.plans, self.sandbox_mode(), observer, cancel)?;
        let stage = Stage::begin(observer, "preparing the tests");
        // Only programs that are compared with each other are worth the copying.
        let snapshot = match &request.submissions {
            Submissions::Given(paths) if paths.len() > 1 => Snapshot::Take,
            _ => Snapshot::Skip,
        };
        let problems = preparation::prepare(&host, &plans, snapshot, observer)?;
        drop(stage);

        let mut tasks = Vec::new();
        for (executor, tests) in &problems {
            tasks.extend(tasks_for(request, &host, executor, tests));
        }
        Ok(judge_in_order(&tasks, request.keeps_code, observer))
    }
}

fn tasks_for<'a>(
    request: &RunRequest<'_>,
    host: &Host,
    executor: &'a Executor<'a>,
    tests: &'a [Test],
) -> Vec<Task<'a>> {
    let mut tasks = Vec::new();
    match &request.submissions {
        Submissions::Given(paths) => {
            for path in paths {
                host.sandbox.hide(path);
                tasks.push(Task {
                    executor,
                    tests,
                    name: path.display().to_string(),
                    is_named_after_entry: false,
                    source: request.building.source(executor.plan, path),
                    run_all: request.run_all,
                    expectation: None,
                });
            }
        }
        Submissions::Jury => {
            for submission in &executor.plan.package.submissions {
                let mut task = Task::of_jury(executor, tests, submission, request.run_all);
                task.source = request.building.applied_to(task.source);
                tasks.push(task);
            }
        }
    }
    tasks
}

pub(super) fn judge_in_order(
    tasks: &[Task<'_>],
    keeps_code: bool,
    observer: &dyn RunObserver,
) -> RunOutcome {
    let stage = Stage::with_steps(observer, tasks.iter().map(|task| task.tests.len()).sum());
    let tests_run: Vec<AtomicUsize> = tasks.iter().map(|_| AtomicUsize::new(0)).collect();
    let sequencer = Mutex::new(Sequencer::new(tasks, observer));
    let latest_results = Mutex::new(BTreeMap::new());
    let checkpoint = |index: usize, result: &dyn Fn() -> SubmissionResult| {
        observer.checkpoint(&|| {
            let mut latest = lock(&latest_results);
            latest.insert(index, result());
            Report::of(latest.values().cloned().collect())
        });
    };

    let ending = execute::judge_all(tasks, &|index, event| {
        let task = &tasks[index];
        match event {
            Event::Started => stage.doing(&format!("building {}", task.name)),
            Event::Tested(test, so_far) => {
                observer.tested(test);
                checkpoint(index, so_far);
                tests_run[index].fetch_add(1, Ordering::Relaxed);
                stage.doing(&format!("running {}", task.name));
                stage.advance(1);
            }
            Event::Finished(mut outcome) => {
                if keeps_code && let Ok(result) = outcome.as_mut() {
                    result.code = task.code(build::MOST_CODE_SHOWN);
                }
                stage.advance(task.tests.len() - tests_run[index].load(Ordering::Relaxed));
                if let Ok(result) = outcome.as_ref() {
                    checkpoint(index, &|| result.clone());
                }
                lock(&sequencer).receive(index, *outcome);
            }
        }
        Ok(())
    });
    drop(stage);
    unlock(sequencer).finish(ending.err())
}

/// Passes outcomes on in the order of the tasks, as soon as that allows.
struct Sequencer<'a> {
    tasks: &'a [Task<'a>],
    observer: &'a dyn RunObserver,
    /// Those that ended before an earlier one.
    early: BTreeMap<usize, TaskOutcome>,
    next: usize,
    current_plan: Option<&'a Plan>,
    report: Report,
    refusals: Vec<Error>,
}

impl<'a> Sequencer<'a> {
    fn new(tasks: &'a [Task<'a>], observer: &'a dyn RunObserver) -> Self {
        Self {
            tasks,
            observer,
            early: BTreeMap::new(),
            next: 0,
            current_plan: None,
            report: Report::of(Vec::new()),
            refusals: Vec::new(),
        }
    }

    fn receive(&mut self, index: usize, outcome: TaskOutcome) {
        self.early.insert(index, outcome);
        while let Some(outcome) = self.early.remove(&self.next) {
            self.pass_on(self.next, outcome);
            self.next += 1;
        }
    }

    fn finish(mut self, stop: Option<Error>) -> RunOutcome {
        while let Some((index, outcome)) = self.early.pop_first() {
            self.pass_on(index, outcome);
        }
        RunOutcome {
            report: self.report,
            refusals: self.refusals,
            stop,
        }
    }

    fn pass_on(&mut self, index: usize, outcome: TaskOutcome) {
        let task = &self.tasks[index];
        let plan = task.executor.plan;
        if !self
            .current_plan
            .is_some_and(|current| std::ptr::eq(current, plan))
        {
            self.current_plan = Some(plan);
            self.observer.next_problem(plan);
        }
        match outcome {
            Ok(result) => self.add(result),
            // A package may well hold solutions in languages that this host lacks.
            Err(error) if task.expectation.is_some() => {
                let skipped = task.skipped(&error);
                self.observer.skipped(&skipped);
                self.report.skipped.push(skipped);
            }
            Err(BuildError::Unrecognised(error)) => self.refusals.push(error),
            Err(error) => {
                self.add(task.result_without_tests(Verdict::JudgeError, error.to_string()))
            }
        }
    }

    fn add(&mut self, result: SubmissionResult) {
        self.observer.judged(&result);
        self.report.results.push(result);
    }
}

/// Lets a library's caller observe a run without knowing of [`RunObserver`].
struct AnyObserver<'a>(&'a dyn Observer);

impl RunObserver for AnyObserver<'_> {}

impl Observer for AnyObserver<'_> {
    fn note(&self, text: &str) {
        self.0.note(text);
    }

    fn warning(&self, text: &str) {
        self.0.warning(text);
    }

    fn progress(&self, progress: Progress<'_>) {
        self.0.progress(progress);
    }

    fn judged(&self, result: &SubmissionResult) {
        self.0.judged(result);
    }
}
