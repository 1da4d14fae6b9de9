//! `judge run`

mod job;
mod names;
mod printer;
mod watch;

use std::path::PathBuf;

use self::job::Job;
use crate::cli::options::{Building, JuryOptions, ProblemOptions, Running, SpecOption};
use crate::cli::outputs::Outputs;
use crate::cli::{Status, open_judge};
use crate::support::cancel::Cancel;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(
    override_usage = "judge run [OPTIONS] [PROBLEM] [SUBMISSION]...",
    after_help = "\
Examples:
  judge run a.cpp --watch                       one program on the tests beside it, on every save
  judge run bishop2 a.cpp                       one program on a built-in problem
  judge run tests/ a.py b.py --time-limit 1s    two programs on a plain folder of tests
  judge run week1 my-work/                      a student's files on an assignment in judge.toml
  judge run package.zip                         a Kattis or Polygon package's own submissions
  judge run                                     those of every problem in the project"
)]
pub struct Args {
    /// A problem folder, a folder of tests, a package, a zip, a name from `judge list`, or an
    /// assignment [default: the tests beside the submission]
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
    /// Judge again whenever the source, a header or a test is saved
    #[arg(short, long, conflicts_with = "gradescope")]
    watch: bool,
    #[command(flatten)]
    spec: SpecOption,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    jury: JuryOptions,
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
    let job = Job::load(args, &judge, None, cancel)?;
    if args.watch {
        let watched = job.watched_files();
        drop(job);
        return watch::judge_on_every_save(args, judge, watched, cancel);
    }
    Ok(Status::of_results(&job.run(cancel)?))
}
