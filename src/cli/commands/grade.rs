//! `judge grade`

use std::path::{Path, PathBuf};

use crate::cli::hand_back::HandBack;
use crate::cli::options::{ProblemOptions, Running};
use crate::cli::outputs::Outputs;
use crate::cli::ui::{self, Terminal};
use crate::cli::values::{CreditValue, LayoutValue};
use crate::cli::{Status, open_judge};
use crate::model::results::{Course, Report, Shard};
use crate::model::verdict::Verdict;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::quantities::Time;
use crate::support::text::number;
use crate::workflow::course::{self, ClassRequest, GradeObserver, GradeRequest};
use crate::workflow::{Observer, Progress};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade bishop2 class/ --csv grades.csv            a file or folder for each student
  judge grade week1 submissions.zip --feedback out/      a learning platform's download
  judge grade week1 submissions.zip --adjust late.csv    with extensions and overrides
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
    layout: Option<LayoutValue>,
    /// CLASS is the file or folder of this one student
    #[arg(
        long,
        value_name = "ID",
        conflicts_with_all = ["roster", "layout", "shard"],
        value_parser = clap::builder::NonEmptyStringValueParser::new()
    )]
    student: Option<String>,
    /// Grade only the student or team with this id or name
    #[arg(long, value_name = "ID", conflicts_with_all = ["student", "shard"])]
    only: Option<String>,
    /// Where partial credit comes from [default: groups if the problem has points, else tests]
    #[arg(long, value_name = "FROM")]
    credit: Option<CreditValue>,
    /// Grade only part I of N of the class
    #[arg(long, value_name = "I/N", conflicts_with = "gradebook")]
    #[arg(value_parser = course::parse_shard)]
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
    /// Write the judged code here, a folder for each student, for JPlag, MOSS or Dolos
    #[arg(long, value_name = "DIR", conflicts_with = "shard")]
    sources: Option<PathBuf>,
    /// Exit with 1 if any grade is below this
    #[arg(long, value_name = "POINTS")]
    pass_mark: Option<f64>,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    hand_back: HandBack,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    refuse_missing_class(args)?;
    let untrusted = std::slice::from_ref(&args.class);
    let judge = open_judge(untrusted, &args.running, cancel)?;
    args.outputs.prepare(judge.config())?;
    let overrides = args.overrides.overrides();
    let credit = args.credit.map(Into::into);
    let assignment = judge
        .load_assignment(&args.assignment, &overrides, credit, cancel)
        .map_err(|error| course::explain_ignored_settings(error, untrusted))?;
    let class = ClassRequest {
        path: &args.class,
        student: args.student.as_deref(),
        layout: args.layout.map(Into::into),
        roster: args.roster.as_deref(),
    };
    let class = judge.open_class(&class, &assignment, &Terminal, cancel)?;
    let gradebook = args.hand_back.prepare(&assignment.name)?;

    let request = GradeRequest {
        assignment: &assignment,
        class_path: &args.class,
        shard: args.shard,
        only: args.only.as_deref(),
        sources: args.sources.as_deref(),
        review: args.hand_back.review_request(gradebook.as_ref()),
        resume: args.resume,
        run_all: args.all,
        counterexample_budget: args.counterexamples.map(|time| time.0),
    };
    let outcome = judge.grade(&request, class, &Checkpoints(&args.outputs), cancel)?;
    if let Some(error) = outcome.stop {
        keep_what_was_finished(&outcome.report, &args.outputs);
        return Err(error);
    }
    let Some(course) = &outcome.report.course else {
        return Ok(Status::JudgeFault);
    };
    let status =
        args.hand_back
            .deliver(&outcome.report, course, gradebook.as_ref(), &args.outputs)?;
    Ok(status.max(status_by_pass_mark(course, args.pass_mark)))
}

/// Said first, since with the two arguments swapped any other error would mislead.
fn refuse_missing_class(args: &Args) -> Result<()> {
    if args.class.exists() || !Path::new(&args.assignment).exists() {
        return Ok(());
    }
    let error = Error::input(format!(
        "cannot read {}: there is no such class",
        args.class.display()
    ));
    Err(error.with_help(
        "check its spelling; the assignment comes first, and then the folder or zip of the class",
    ))
}

fn keep_what_was_finished(report: &Report, outputs: &Outputs) {
    let has_news = report
        .results
        .iter()
        .any(|result| result.verdict != Verdict::JudgeError || !result.tests.is_empty());
    if !has_news {
        return;
    }
    if let Err(error) = outputs.write(report) {
        ui::print_error(&error);
    }
    ui::note("finished results are kept; the same command with --resume goes on from here");
}

fn status_by_pass_mark(course: &Course, pass_mark: Option<f64>) -> Status {
    let mut grades = course.students.iter().filter_map(|student| student.grade);
    if let Some(mark) = pass_mark
        && grades.any(|grade| grade < mark)
    {
        ui::note(&format!(
            "a grade is below the pass mark of {}",
            number(mark)
        ));
        return Status::Rejected;
    }
    Status::AsExpected
}

/// The terminal, and the reports that are kept current.
struct Checkpoints<'a>(&'a Outputs);

impl Observer for Checkpoints<'_> {
    fn note(&self, text: &str) {
        Terminal.note(text);
    }

    fn warning(&self, text: &str) {
        Terminal.warning(text);
    }

    fn progress(&self, progress: Progress<'_>) {
        Terminal.progress(progress);
    }
}

impl GradeObserver for Checkpoints<'_> {
    fn checkpoint(&self, report: &dyn Fn() -> Report) {
        self.0.checkpoint(report);
    }
}
