//! Loads what the arguments of `run` name, and judges it once.

use std::path::{Path, PathBuf};

use super::Args;
use super::names::Names;
use super::printer::Printer;
use crate::cli::{gradescope, ui};
use crate::execute::{EvidenceLevel, Overrides, Plan};
use crate::model::results::Report;
use crate::package;
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::shell_word;
use crate::workflow::Judge;
use crate::workflow::course::{self, Assignment, PracticeRequest};
use crate::workflow::run::{BuildOptions, RunOutcome, RunRequest, Submissions};
use crate::workflow::watch::WatchedFiles;

pub struct Job<'a> {
    pub args: &'a Args,
    judge: &'a Judge,
    pub names: Names,
    pub assignment: Option<Assignment>,
    /// Those that have something to judge. There is at least one.
    pub plans: Vec<Plan>,
}

impl<'a> Job<'a> {
    pub fn load(
        args: &'a Args,
        judge: &'a Judge,
        first_test: Option<String>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let names = Names::of(args, judge)?;
        let overrides = Overrides {
            first_test,
            ..overrides_for(args, &names)
        };
        let assignment = load_assignment(&names, &overrides, judge, cancel)?;
        let plans = load_plans(&names, &overrides, assignment.as_ref(), judge, cancel)?;
        judge
            .verify_submissions(&names.submissions, &args.building.build_options())
            .map_err(gradescope::for_the_student)?;
        Ok(Self {
            args,
            judge,
            names,
            assignment,
            plans,
        })
    }

    /// Prints the results and writes the reports.
    pub fn run(&self, cancel: &Cancel) -> Result<Report> {
        let outputs = &self.args.outputs;
        let RunOutcome {
            report,
            refusals,
            stop,
        } = self.judge_all(cancel)?;

        // What was finished before an interruption is still worth having.
        if stop.is_none() || !report.results.is_empty() {
            outputs.write(&report)?;
        }
        if let Some(error) = stop {
            return Err(error);
        }
        if self.names.submissions.is_empty() || report.results.len() + refusals.len() > 1 {
            let thinned = outputs.thinned(&report);
            ui::say(pages::run::group_tables(
                thinned.as_ref().unwrap_or(&report),
            ));
            ui::say(pages::run::summary(&report));
        }
        ui::fail_with_all(refusals).map_err(gradescope::for_the_student)?;
        Ok(report)
    }

    fn judge_all(&self, cancel: &Cancel) -> Result<RunOutcome> {
        let given = &self.names.submissions;
        let printer = Printer::new(self);
        let keeps_code = self.args.outputs.shows_code();
        if let Some(assignment) = self.assignment.as_ref().filter(|_| !given.is_empty()) {
            let request = PracticeRequest {
                assignment,
                files: given,
                building: self.building(),
                run_all: self.args.all,
                keeps_code,
            };
            return self.judge.practise(&request, &printer, cancel);
        }
        let request = RunRequest {
            plans: self.plans.iter().collect(),
            submissions: if given.is_empty() {
                Submissions::Jury
            } else {
                Submissions::Given(given.clone())
            },
            building: self.building(),
            run_all: self.args.all,
            keeps_code,
        };
        self.judge
            .run_as_far_as_possible(&request, &printer, cancel)
    }

    fn building(&self) -> BuildOptions {
        BuildOptions {
            // There the result is a grade.
            takes_nearby_headers: !self.args.outputs.is_for_gradescope(),
            ..self.args.building.build_options()
        }
    }

    pub fn watched_files(&self) -> WatchedFiles {
        let config = self.judge.config();
        let mut watched = self.judge.files_to_watch(&self.plans);
        watched.files.extend(
            self.names
                .problem
                .iter()
                .map(PathBuf::from)
                .filter(|path| path.is_file()),
        );
        for plan in &self.plans {
            for path in &self.names.submissions {
                watched.add_source(&self.building().source(plan, path), config);
            }
        }
        watched.leave_out(&self.args.outputs.paths());
        watched
    }
}

fn overrides_for(args: &Args, names: &Names) -> Overrides {
    let has_programs = !names.submissions.is_empty();
    // Where a script may rely on the verdict, a missing answer must stay an error.
    let is_for_a_person = names.is_problem_left_out || args.verbose || args.watch;
    let evidence = match (args.verbose, has_programs) {
        (true, _) => EvidenceLevel::Everything,
        (false, true) => EvidenceLevel::Thorough,
        (false, false) => EvidenceLevel::Brief,
    };
    let overrides = Overrides {
        evidence,
        shows_unanswered_inputs: has_programs && is_for_a_person,
        ..args.overrides.overrides()
    };
    let mut overrides = args.jury.added_to(args.spec.added_to(overrides));
    if let Some(tests) = names.problem.as_ref().filter(|_| names.is_problem_left_out)
        && overrides.tools.spec.is_none()
    {
        overrides.tools.spec = package::spec_beside(&names.submissions[0], Path::new(tests));
    }
    overrides
}

/// Nothing if the name is that of a problem, which comes first here.
fn load_assignment(
    names: &Names,
    overrides: &Overrides,
    judge: &Judge,
    cancel: &Cancel,
) -> Result<Option<Assignment>> {
    let problem = names.problem.as_ref();
    let Some(name) = problem.filter(|name| judge.names_only_an_assignment(name)) else {
        return Ok(None);
    };
    // It is to give the result that `grade` will.
    let overrides = Overrides {
        shows_unanswered_inputs: false,
        ..overrides.clone()
    };
    judge
        .load_assignment(name, &overrides, None, cancel)
        .map(Some)
}

fn load_plans(
    given: &Names,
    overrides: &Overrides,
    assignment: Option<&Assignment>,
    judge: &Judge,
    cancel: &Cancel,
) -> Result<Vec<Plan>> {
    let names = match &given.problem {
        Some(name) => vec![name.clone()],
        None => package::default_problems(judge.config())?,
    };
    let mut plans = match assignment {
        Some(assignment) => assignment
            .parts
            .iter()
            .map(|part| part.plan.clone())
            .collect(),
        None => names
            .iter()
            .map(|name| judge.load_with(name, overrides, cancel))
            .collect::<Result<Vec<Plan>>>()
            .map_err(|error| course::explain_ignored_settings(error, &given.submissions))?,
    };
    if given.submissions.is_empty() {
        plans.retain(|plan| !plan.package.submissions.is_empty());
    }
    if plans.is_empty() {
        let message = format!(
            "there is nothing to judge: {} has no submissions of its own",
            names.join(", ")
        );
        let help = format!(
            "name a program, as in `judge run {} a.cpp`",
            shell_word(&names[0])
        );
        return Err(Error::input(message).with_help(help));
    }
    Ok(plans)
}
