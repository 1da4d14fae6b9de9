//! `judge run`

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::options::{Building, ProblemOptions, Running};
use crate::cli::outputs::Outputs;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, gradescope, open_judge};
use crate::execute::{Overrides, Plan};
use crate::model::results::{Report, Skipped, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package;
use crate::report::pages;
use crate::report::terminal::{self, Extent};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::shell_word;
use crate::workflow::course::{self, Assignment, PracticeRequest};
use crate::workflow::run::{RunObserver, RunOutcome, RunRequest, Submissions};
use crate::workflow::{Judge, Observer, Progress};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run bishop2 a.cpp                       one program on a built-in problem
  judge run tests/ a.py b.py --time-limit 1s    two programs on a plain folder of tests
  judge run week1 my-work/                      a student's files on an assignment in judge.toml
  judge run package.zip                         a Kattis or Polygon package's own submissions
  judge run                                     those of every problem in the project")]
pub struct Args {
    /// A problem folder, a folder of tests, a package, a zip, a name from `judge list`, or an assignment
    problem: Option<String>,
    /// Source files, folders of sources or executables [default: the problem's own]
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Go on after the first failed test
    #[arg(long)]
    all: bool,
    /// Show each test's output, standard error and dialogue in full, even if it passes
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&args.submissions, &args.running, cancel)?;
    args.outputs.prepare(judge.config())?;
    let building = args.building.build_options();
    let assignment = load_assignment(args, &judge, cancel)?;
    let plans = load_plans(args, assignment.as_ref(), &judge, cancel)?;
    judge
        .verify_submissions(&args.submissions, &building)
        .map_err(gradescope::for_the_student)?;

    let printer = Printer::new(args, &plans, assignment.is_some());
    let outcome = match &assignment {
        Some(assignment) if !args.submissions.is_empty() => {
            let request = PracticeRequest {
                assignment,
                files: &args.submissions,
                building,
                run_all: args.all,
                keeps_code: args.outputs.shows_code(),
            };
            judge.practise(&request, &printer, cancel)?
        }
        _ => {
            let request = RunRequest {
                plans: plans.iter().collect(),
                submissions: args.submissions(),
                building,
                run_all: args.all,
                keeps_code: args.outputs.shows_code(),
            };
            judge.run_as_far_as_possible(&request, &printer, cancel)?
        }
    };
    let RunOutcome {
        report,
        refusals,
        stop,
    } = outcome;

    // What was finished before an interruption is still worth having.
    if stop.is_none() || !report.results.is_empty() {
        args.outputs.write(&report)?;
    }
    if let Some(error) = stop {
        return Err(error);
    }
    if args.submissions.is_empty() || report.results.len() + refusals.len() > 1 {
        let thinned = args.outputs.thinned(&report);
        ui::say(pages::run::group_tables(
            thinned.as_ref().unwrap_or(&report),
        ));
        ui::say(pages::run::summary(&report));
    }
    ui::fail_with_all(refusals).map_err(gradescope::for_the_student)?;
    Ok(Status::of_results(&report))
}

impl Args {
    fn overrides(&self) -> Overrides {
        Overrides {
            shows_everything: self.verbose,
            ..self.overrides.overrides()
        }
    }

    fn submissions(&self) -> Submissions {
        if self.submissions.is_empty() {
            Submissions::Jury
        } else {
            Submissions::Given(self.submissions.clone())
        }
    }
}

/// Nothing if the name is that of a problem, which comes first here.
fn load_assignment(args: &Args, judge: &Judge, cancel: &Cancel) -> Result<Option<Assignment>> {
    let Some(name) = args
        .problem
        .as_ref()
        .filter(|name| judge.names_only_an_assignment(name))
    else {
        return Ok(None);
    };
    let overrides = args.overrides();
    let loaded = judge.load_assignment(name, &overrides, None, cancel);
    loaded.map(Some)
}

/// Those that have something to judge. There is at least one.
fn load_plans(
    args: &Args,
    assignment: Option<&Assignment>,
    judge: &Judge,
    cancel: &Cancel,
) -> Result<Vec<Plan>> {
    let names = match &args.problem {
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
            .map(|name| judge.load_with(name, &args.overrides(), cancel))
            .collect::<Result<Vec<Plan>>>()
            .map_err(|error| course::explain_ignored_settings(error, &args.submissions))?,
    };
    if args.submissions.is_empty() {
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

/// Prints each result as it comes: a given program's in full, and the problem's own in a table.
struct Printer<'a> {
    args: &'a Args,
    /// Of the table's column of names.
    width: usize,
    can_stress: bool,
    has_printed: AtomicBool,
}

impl<'a> Printer<'a> {
    fn new(args: &'a Args, plans: &[Plan], is_assignment: bool) -> Self {
        let submissions = plans.iter().flat_map(|plan| &plan.package.submissions);
        let has_generators = plans
            .iter()
            .any(|plan| !plan.tools.drawn_families().is_empty());
        Self {
            args,
            width: pages::width_of(submissions.map(|submission| &submission.name)),
            can_stress: has_generators && !is_assignment,
            has_printed: AtomicBool::new(false),
        }
    }

    fn say_after_blank_line(&self, text: &str) {
        let gap = if self.has_printed.swap(true, Ordering::Relaxed) {
            "\n"
        } else {
            ""
        };
        ui::say(format!("{gap}{text}"));
    }

    /// A command that may find a small input for this failure.
    fn next_step(&self, result: &SubmissionResult) -> Option<String> {
        let problem = shell_word(self.args.problem.as_ref()?);
        let would_help = self.can_stress
            && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RunTimeError);
        would_help.then(|| format!("judge stress {problem} {}", shell_word(&result.submission)))
    }
}

impl Observer for Printer<'_> {
    fn note(&self, text: &str) {
        Terminal.note(text);
    }

    fn warning(&self, text: &str) {
        Terminal.warning(text);
    }

    fn progress(&self, progress: Progress<'_>) {
        Terminal.progress(progress);
    }

    fn judged(&self, result: &SubmissionResult) {
        let shown = self.args.outputs.for_the_terminal(result);
        if !self.args.submissions.is_empty() || self.args.verbose {
            let extent = if self.args.verbose {
                Extent::EveryTest
            } else {
                Extent::FirstFailures
            };
            let next = self
                .next_step(result)
                .filter(|_| !self.args.submissions.is_empty());
            self.say_after_blank_line(&terminal::to_extent(&shown, next.as_deref(), extent));
            return;
        }
        ui::say(terminal::row(&shown, self.width));
        if result.unmet.is_some() && !result.verdict.is_accepted() {
            ui::say(format!("\n{}\n", terminal::in_full(&shown, None)));
        }
    }
}

impl RunObserver for Printer<'_> {
    fn next_problem(&self, plan: &Plan) {
        if self.args.submissions.is_empty() && !self.args.verbose {
            self.say_after_blank_line(&pages::run::heading(plan, self.width));
        }
    }

    fn skipped(&self, skipped: &Skipped) {
        ui::say(terminal::skipped_row(
            &skipped.submission,
            &skipped.reason,
            self.width,
        ));
    }

    fn checkpoint(&self, report: &dyn Fn() -> Report) {
        self.args.outputs.checkpoint(report);
    }
}
