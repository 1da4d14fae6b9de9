//! The steps of `grade`, from opening a class to its report.

use std::path::Path;
use std::time::Duration;

use super::assignment::Assignment;
use super::class::{Class, Naming};
use super::grading::Grading;
use super::journal::{self, Deleted, Journal};
use super::layout::Layout;
use super::review::{self, Review, ReviewRequest};
use super::setup::Setup;
use super::sources::SourceFolder;
use crate::model::results::{Course, Report, Shard};
use crate::sandbox::Mode;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::count;
use crate::workflow::preparation::{self, Snapshot};
use crate::workflow::{Judge, Observer, Stage};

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
    pub class_path: &'a Path,
    pub shard: Option<Shard>,
    /// The one student or team to grade.
    pub only: Option<&'a str>,
    /// Whether to keep the journalled results that still hold.
    pub resume: bool,
    /// How long to search for a small failing input for each student's feedback, if at all.
    pub counterexample_budget: Option<Duration>,
    /// Where to write the judged code.
    pub sources: Option<&'a Path>,
    pub review: ReviewRequest<'a>,
    pub run_all: bool,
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
        if let Some(id) = request.student {
            return Class::of_one_student(id, &[request.path.to_owned()]);
        }
        let naming = match (request.layout, &assignment.student_pattern) {
            (Some(layout), _) => Naming::Layout(layout),
            (None, Some(pattern)) => Naming::Pattern(pattern),
            (None, None) => Naming::Detect,
        };
        let mut class = Class::open(request.path, &naming, &assignment.name, cancel)?;
        if matches!(naming, Naming::Detect) && class.layout != Layout::Plain {
            observer.note(&format!(
                "reading the names as a download from {}; --layout says otherwise",
                class.layout.id()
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
        request: &GradeRequest<'_>,
        class: Class,
        observer: &dyn GradeObserver,
        cancel: &Cancel,
    ) -> Result<GradeOutcome> {
        let assignment = request.assignment;
        let whole_class = Course {
            students: class.students().into_iter().cloned().collect(),
            layout: class.layout.id().to_owned(),
            deadline: assignment.deadline,
            ..Course::default()
        };
        let review = Review::prepare(
            request.review,
            &whole_class,
            class.roster.as_ref(),
            observer,
        )?;
        drop(whole_class);
        let only = request.only.map(|text| review.sender_named(text));
        let only = only.transpose().map_err(|error| error.about("--only"))?;

        let mode = self.sandbox_mode_for_grading(observer);
        let (host, plans) = self.start_on(&assignment.plans(), mode, observer, cancel)?;
        host.sandbox.hide(request.class_path);
        let stage = Stage::begin(observer, "preparing the tests");
        let problems = preparation::prepare(&host, &plans, Snapshot::Take, observer)?;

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
        let mut sources = None;
        if let Some(folder) = request.sources {
            sources = Some(SourceFolder::create(folder, request.class_path)?);
            host.sandbox.hide(folder);
        }
        let setup = Setup {
            host: &host,
            assignment,
            problems: &problems,
            review: &review,
            shard: request.shard,
            only,
            run_all: request.run_all,
            counterexample_budget: request.counterexample_budget,
        };
        let grading = Grading::prepare(&setup, class, journal, sources)?;
        drop(stage);

        if request.resume {
            say_what_is_kept(&grading, observer);
        }
        let ending = grading.judge(observer);
        let report = grading.into_report();
        if let Some(course) = &report.course {
            review::warn_of_open_cases(course, observer);
        }
        Ok(GradeOutcome {
            report,
            stop: ending.err(),
        })
    }

    /// Applies a review to saved results of `grade`. The deadline is that in `judge.toml`, if that has
    /// the assignment.
    pub(crate) fn review_saved(
        &self,
        report: &mut Report,
        request: ReviewRequest<'_>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let Some(course) = &mut report.course else {
            return Ok(());
        };
        let config = self.config();
        if let Some(table) = config.assignments.get(&course.assignment) {
            let deadline = table.get_ref().deadline(course.max_grade(), &config.file)?;
            if deadline != course.deadline {
                observer.note(&format!(
                    "`due` or `late` has changed since these results were saved; those in {} count",
                    config.file.path.display()
                ));
            }
            course.deadline = deadline;
            course.visibility = table.get_ref().visibility;
        }
        Review::prepare(request, course, None, observer)?.apply(report);
        if let Some(course) = &report.course {
            review::warn_of_open_cases(course, observer);
        }
        Ok(())
    }

    /// Those of one assignment, or else all.
    pub(crate) fn delete_journals(&self, assignment: Option<&str>) -> Result<Deleted> {
        journal::delete(&self.workspace.cache, assignment)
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
