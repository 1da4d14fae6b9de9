//! `run` on an assignment: a student's files are shared out among its problems just as `grade` does.

use std::mem;
use std::path::PathBuf;

use super::assignment::Assignment;
use super::class::Class;
use super::intake::{Intake, Solution};
use crate::build::Source;
use crate::execute::Task;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::workflow::preparation::{self, Snapshot};
use crate::workflow::run::{self, BuildOptions, RunObserver, RunOutcome};
use crate::workflow::{Judge, Stage};

pub struct PracticeRequest<'a> {
    pub assignment: &'a Assignment,
    /// Files, folders and archives, which together are one student's work.
    pub files: &'a [PathBuf],
    pub building: BuildOptions,
    pub run_all: bool,
    pub keeps_code: bool,
}

impl Judge {
    /// An error means that no program was begun.
    pub(crate) fn practise(
        &self,
        request: &PracticeRequest<'_>,
        observer: &dyn RunObserver,
        cancel: &Cancel,
    ) -> Result<RunOutcome> {
        let assignment = request.assignment;
        let mut class = Class::of_one_student("", request.files)?;
        let member = class.members.remove(0);
        let (host, plans) =
            self.start_on(&assignment.plans(), self.sandbox_mode(), observer, cancel)?;
        let stage = Stage::begin(observer, "preparing the tests");
        let problems = preparation::prepare(&host, &plans, Snapshot::Skip, observer)?;
        let handed_in = Intake::new(&host, assignment, class)?.take_in(member)?;
        drop(stage);
        if let Some(reason) = handed_in.student.reason {
            return Err(Error::input(reason));
        }
        for note in &handed_in.student.notes {
            observer.note(note);
        }

        let mut tasks = Vec::new();
        let mut refusals = Vec::new();
        for ((executor, tests), solution) in problems.iter().zip(handed_in.solutions) {
            match solution {
                Solution::Program(copy) => {
                    let task = copy.into_task(executor, tests, request.run_all);
                    let source = Source {
                        language: request.building.language.clone(),
                        ..request.building.applied_to(task.source)
                    };
                    tasks.push(Task { source, ..task });
                }
                Solution::Missing => {
                    observer.warning(&format!("no file is named for {}", executor.plan.id()));
                }
                Solution::Unclear(reason) => refusals.push(Error::input(reason)),
            }
        }
        let mut outcome = run::judge_in_order(&tasks, request.keeps_code, observer);
        for mut refusal in mem::take(&mut outcome.refusals) {
            // The path of the copy means nothing to the reader.
            for task in &tasks {
                refusal = refusal.without_file(&task.source.path);
            }
            refusals.push(refusal);
        }
        outcome.refusals = refusals;
        Ok(outcome)
    }
}
