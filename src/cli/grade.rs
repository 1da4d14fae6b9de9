//! `judge grade`

use std::path::{Path, PathBuf};

use super::Status;
use super::handouts::Handouts;
use super::options::{Running, open_workspace, warn_of_deviations};
use super::outputs::Outputs;
use super::ui::{self, Progress};
use crate::execute::Judge;
use crate::host::config::{self};
use crate::host::workspace::Workspace;
use crate::model::results::Shard;
use crate::model::settings::Credit;
use crate::model::verdict::Verdict;
use crate::package::Overrides;
use crate::sandbox::Mode;
use crate::support::error::{Cause, Error, Result};
use crate::support::quantities::Time;
use crate::support::text::{count, number};
use crate::workflow::course::{
    self, Assignment, Class, Grading, Journal, Layout, Naming, Plan, Step,
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade bishop2 class/ --csv grades.csv            a file or folder for each student
  judge grade week1 submissions.zip --feedback out/      a Canvas, Moodle or Blackboard download
  judge grade week1 class/ --shard 2/4 --json 2.json     one of four parts; `judge report` merges them

Exit status: 0 everyone has a grade; 1 someone has none, and their row says why; 3 a JE or a missing compiler.")]
pub struct Args {
    /// A name under [assignments] in judge.toml, or a problem
    assignment: String,
    /// A folder or zip with a file or folder for each student, or a platform's download as it comes
    class: PathBuf,
    /// A CSV of the whole class; those who sent nothing get a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// How the names in CLASS are made [default: as most of them look]
    #[arg(long)]
    layout: Option<Layout>,
    /// CLASS is the file or folder of this one student
    #[arg(long, value_name = "ID", conflicts_with_all = ["roster", "layout", "shard"], value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: Option<String>,
    /// Where partial credit comes from [default: groups if the problem has points, else tests]
    #[arg(long, value_name = "FROM")]
    credit: Option<Credit>,
    /// Grade only part I of N of the class
    #[arg(long, value_name = "I/N", value_parser = course::parse_shard, conflicts_with = "gradebook")]
    shard: Option<Shard>,
    /// Keep the earlier results whose program, tests, limits and checker are unchanged
    #[arg(long)]
    resume: bool,
    /// Also run the tests that can no longer change a score
    #[arg(long)]
    all: bool,
    /// For feedback, search this long for a small input that a program fails, such as 5s
    #[arg(long, value_name = "TIME")]
    counterexamples: Option<Time>,
    /// Exit with 1 if any grade is below this
    #[arg(long, value_name = "POINTS")]
    pass_mark: Option<f64>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    handouts: Handouts,
}

pub fn run(args: &Args) -> Result<Status> {
    if !args.class.exists() && Path::new(&args.assignment).exists() {
        let error = Error::input(format!(
            "cannot read {}: there is no such class",
            args.class.display()
        ));
        return Err(
            error.with_help("check its spelling; the assignment comes first, and then the folder or zip of the class")
        );
    }
    let workspace = open_workspace(std::slice::from_ref(&args.class))?;
    args.outputs.prepare(&workspace.config)?;
    let mut assignment =
        Assignment::load(&args.assignment, &workspace, &args.overrides, args.credit)
            .map_err(|error| explain_untrusted_settings(args, error))?;
    assignment.problems.iter().for_each(warn_of_deviations);
    let class = open_class(args, &assignment)?;
    let gradebook = args.handouts.prepare(&assignment.name)?;
    let host = insisting_on_sandbox(args, &workspace)
        .start_judging(&workspace, &mut assignment.problems)?;
    host.sandbox.hide(&args.class);

    let progress = Progress::start("preparing the tests", None);
    let judges = assignment
        .problems
        .iter()
        .map(|problem| Judge::new(&host, problem))
        .collect::<Result<Vec<_>>>()?;
    let cases = judges
        .iter()
        .map(|judge| judge.tools.cases())
        .collect::<Result<Vec<_>>>()?;
    progress.show(|| "reading the submissions".into());
    let plan = Plan {
        host: &host,
        assignment: &assignment,
        judges: &judges,
        cases: &cases,
        shard: args.shard,
        run_all: args.all,
    };
    if workspace.cache_trouble.is_some() {
        ui::warn("without a cache there is no journal, so --resume cannot pick up this run");
    }
    let journal = Journal::open(
        &workspace.cache,
        &args.class,
        &assignment.name,
        args.shard,
        args.resume,
    )?;
    let grading = Grading::prepare(&plan, class, journal)?;
    drop(progress);

    let outcome = judge_class(args, &grading);
    let report = grading.finish();
    let (Ok(()), Some(course)) = (&outcome, &report.course) else {
        // What was finished is still worth having.
        if report
            .results
            .iter()
            .any(|result| result.verdict != Verdict::JudgeError || !result.tests.is_empty())
        {
            args.outputs
                .write(&report)
                .unwrap_or_else(|error| ui::print_error(&error));
            ui::note("finished results are kept; the same command with --resume goes on from here");
        }
        return outcome.map(|()| Status::JudgeFault);
    };
    let status = args
        .handouts
        .deliver(&report, course, gradebook.as_ref(), &args.outputs)?;
    let is_below = |mark: &f64| {
        course
            .students
            .iter()
            .any(|student| student.grade.is_some_and(|grade| grade < *mark))
    };
    let Some(mark) = args.pass_mark.filter(is_below) else {
        return Ok(status);
    };
    ui::note(&format!(
        "a grade is below the pass mark of {}",
        number(mark)
    ));
    Ok(status.max(Status::Rejected))
}

/// Students' programs are strangers' programs, so only the command line can settle for less.
fn insisting_on_sandbox(args: &Args, workspace: &Workspace) -> Running {
    if args.running.sandbox.is_none() && workspace.config.sandbox == Mode::Off {
        ui::note(
            "`sandbox = \"off\"` in judge.toml does not apply to grading; `--sandbox off` does",
        );
    }
    Running {
        sandbox: args.running.sandbox.or(Some(Mode::Strict)),
        ..args.running.clone()
    }
}

fn explain_untrusted_settings(args: &Args, error: Error) -> Error {
    match matches!(error.cause(), Cause::UnknownProblem { .. } | Cause::UnknownAssignment { .. })
        && args.class.join(config::FILE_NAME).exists()
    {
        true => error
            .with_help("a judge.toml inside CLASS is never read; keep the students' files in a folder of their own"),
        false => error,
    }
}

fn open_class(args: &Args, assignment: &Assignment) -> Result<Class> {
    let naming = match (&args.student, args.layout, &assignment.student_pattern) {
        (Some(id), ..) => Naming::OneStudent(id),
        (_, Some(layout), _) => Naming::Layout(layout),
        (.., Some(pattern)) => Naming::Pattern(pattern),
        _ => Naming::Detect,
    };
    let mut class = Class::open(&args.class, &naming, &crate::support::interrupt::SIGNALS)?;
    if matches!(naming, Naming::Detect) && class.layout != Layout::Plain.id() {
        ui::note(&format!(
            "reading the names as a {} download; --layout says otherwise",
            class.layout
        ));
    }
    if let Some(roster) = &args.roster {
        class.add_roster(roster)?;
    }
    class.warnings.iter().for_each(|warning| ui::warn(warning));
    if class.members.is_empty() {
        return Err(Error::in_file(&args.class, "holds no submissions")
            .with_help("give it a file or a folder for each student"));
    }
    Ok(class)
}

fn judge_class(args: &Args, grading: &Grading<'_>) -> Result<()> {
    let (waiting, all) = grading.workload();
    if args.resume {
        ui::note(&format!(
            "{} kept from the journal, {waiting} to judge",
            count(all - waiting, "result")
        ));
    }
    let progress = Progress::start("", Some(waiting));
    let checkpoint = || {
        if grading.students().len() == 1 {
            args.outputs.checkpoint(|| grading.snapshot())
        } else {
            Ok(())
        }
    };
    grading.judge(&|step| {
        match step {
            Step::Began(student) => progress.show(|| format!("judging {student}")),
            Step::Tested => checkpoint()?,
            Step::Finished => checkpoint().map(|()| progress.advance(1))?,
        }
        Ok(())
    })?;
    let Some(Time(budget)) = args.counterexamples else {
        return Ok(());
    };
    let fault = grading.find_counterexamples(budget, |student| {
        progress.show(|| format!("a counterexample for {student}"))
    })?;
    fault
        .iter()
        .for_each(|fault| ui::warn(&format!("some feedback has no counterexample: {fault}")));
    Ok(())
}
