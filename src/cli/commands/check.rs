//! `judge check`

use crate::cli::options::{ProblemOptions, Running, SpecOption};
use crate::cli::outputs::Outputs;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::execute::Plan;
use crate::model::finding::Severity;
use crate::package;
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::workflow::check::{CheckObserver, CheckRequest, CheckedProblem, Depth};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge check                        every problem in the project
  judge check problems/sum --strict  one problem; a warning fails it too
  judge check bishop2 --tests new/   just these test files")]
pub struct Args {
    /// Problem folders, folders of tests, packages, zips or names [default: the project's]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Run even the submissions that time out on every test
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    spec: SpecOption,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &args.running, cancel)?;
    args.outputs.prepare(judge.config())?;
    let names = if args.problems.is_empty() {
        package::default_problems(judge.config())?
    } else {
        args.problems.clone()
    };
    let overrides = args.spec.added_to(args.overrides.overrides());
    let plans = names
        .iter()
        .map(|name| judge.load_with(name, &overrides, cancel));
    let plans = plans.collect::<Result<Vec<Plan>>>()?;
    let depth = if args.overrides.selects_tests() {
        Depth::Tests
    } else if args.all {
        Depth::EveryRun
    } else {
        Depth::Usual
    };
    let request = CheckRequest {
        plans: plans.iter().collect(),
        depth,
    };
    let mut report = judge.check(&request, &Terminal, cancel)?;
    // JSON often lands in a log, where the solutions have no place unasked.
    if !args.outputs.shows_code() {
        for result in &mut report.results {
            result.code = None;
        }
    }

    let has_failed = report.count_findings(Severity::Error) > 0
        || (args.strict && report.count_findings(Severity::Warning) > 0);
    ui::say(pages::check::summary(&report, !has_failed));
    args.outputs.write(&report)?;
    Ok(Status::rejected_if(has_failed))
}

impl CheckObserver for Terminal {
    fn checked(&self, plan: &Plan, checked: &CheckedProblem) {
        ui::say(pages::check::problem(plan, checked));
    }
}
