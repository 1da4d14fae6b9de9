//! The steps of `grade`, from opening a class to its report.

use std::path::Path;
use std::time::Duration;

use super::assignment::Assignment;
use super::class::{Class, Naming};
use super::grading::{Grading, Setup};
use super::journal::Journal;
use super::layout::Layout;
use crate::execute::Plan;
use crate::model::results::{Report, Shard};
use crate::sandbox::Mode;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::count;
use crate::workflow::preparation::{self, Snapshot};
use crate::workflow::{Judge, Observer, Stage, settle, warn_of_deviations};

pub struct ClassRequest<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    /// If present, all of `path` is this one student's.
    pub student: Option<&'a str>,
    /// Without one, it is told from the names.
    pub layout: Option<Layout>,
    pub roster: Option<&'a Path>,
}

pub struct GradeRequest<'a> {
    pub assignment: &'a Assignment,
    pub class: Class,
    pub class_path: &'a Path,
    pub shard: Option<Shard>,
    /// Whether to keep the journalled results that still hold.
    pub resume: bool,
    pub run_all: bool,
    /// How long to search for a small failing input for each program, if at all.
    pub counterexample_budget: Option<Duration>,
}

pub trait GradeObserver: Observer {
    /// A lone student's results so far have changed. `report` works them out on demand.
    fn checkpoint(&self, report: &dyn Fn() -> Report);
}

/// What was finished is worth having even if the rest was not.
pub struct GradeOutcome {
    pub report: Report,
    /// What ended the work early, if anything did.
    pub stop: Option<Error>,
}

impl Judge {
    /// Lists the students. None of their files is read yet.
    pub(crate) fn open_class(
        &self,
        request: &ClassRequest<'_>,
        assignment: &Assignment,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Class> {
        let naming = if let Some(id) = request.student {
            Naming::OneStudent(id)
        } else if let Some(layout) = request.layout {
            Naming::Layout(layout)
        } else if let Some(pattern) = &assignment.student_pattern {
            Naming::Pattern(pattern)
        } else {
            Naming::Detect
        };
        let mut class = Class::open(request.path, &naming, cancel)?;
        if matches!(naming, Naming::Detect) && class.layout != Layout::Plain.id() {
            observer.note(&format!(
                "reading the names as a {} download; --layout says otherwise",
                class.layout
            ));
        }
        if let Some(roster) = request.roster {
            class.add_roster(roster)?;
        }
        for warning in &class.warnings {
            observer.warning(warning);
        }
        if class.members.is_empty() {
            let error = Error::in_file(request.path, "holds no submissions");
            return Err(error.with_help("give it a file or a folder for each student"));
        }
        Ok(class)
    }

    /// An error means that no program was begun.
    pub(crate) fn grade(
        &self,
        request: GradeRequest<'_>,
        observer: &dyn GradeObserver,
        cancel: &Cancel,
    ) -> Result<GradeOutcome> {
        let assignment = request.assignment;
        let plans: Vec<&Plan> = assignment.parts.iter().map(|part| &part.plan).collect();
        for plan in &plans {
            warn_of_deviations(plan, observer);
        }
        let host = self.start_host_in(
            self.sandbox_mode_for_grading(observer),
            &plans,
            observer,
            cancel,
        )?;
        host.sandbox.hide(request.class_path);
        let mut settled = Vec::new();
        for plan in plans {
            settled.push(settle(plan, &host, observer)?);
        }

        let stage = Stage::begin(observer, "preparing the tests");
        let problems = preparation::prepare(&host, &settled, Snapshot::Take, observer)?;

        stage.doing("trying the reference");
        for (executor, tests) in &problems {
            if let Some(failure) = executor.failures_of_reference(tests)?.into_iter().next() {
                return Err(failure);
            }
        }

        stage.doing("reading the submissions");
        if self.cache_trouble().is_some() {
            observer.warning(
                "without a cache there is no journal, so --resume cannot pick up this run",
            );
        }
        let journal = Journal::open(
            &host.cache,
            request.class_path,
            &assignment.name,
            request.shard,
            request.resume,
        )?;
        let setup = Setup {
            host: &host,
            assignment,
            problems: &problems,
            shard: request.shard,
            run_all: request.run_all,
            wants_counterexamples: request.counterexample_budget.is_some(),
        };
        let grading = Grading::prepare(&setup, request.class, journal)?;
        drop(stage);

        if request.resume {
            say_what_is_kept(&grading, observer);
        }
        let ending = grading.judge(request.counterexample_budget, observer);
        Ok(GradeOutcome {
            report: grading.into_report(),
            stop: ending.err(),
        })
    }

    /// Students' programs are strangers' programs, so only the command line can settle for less.
    fn sandbox_mode_for_grading(&self, observer: &dyn Observer) -> Mode {
        if let Some(mode) = self.options.sandbox {
            return mode;
        }
        if self.config().sandbox == Mode::Off {
            observer.note(
                "`sandbox = \"off\"` in judge.toml does not apply to grading; `--sandbox off` does",
            );
        }
        Mode::Strict
    }
}

fn say_what_is_kept(grading: &Grading<'_>, observer: &dyn Observer) {
    let workload = grading.workload();
    if workload.outdated > 0 {
        observer.note(&format!(
            "the journal has {} from an earlier release of judge; those programs are judged again",
            count(workload.outdated, "result")
        ));
    }
    observer.note(&format!(
        "{} kept from the journal, {} to judge",
        count(workload.kept, "result"),
        workload.waiting
    ));
}
