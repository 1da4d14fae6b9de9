//! `judge harden`

use std::path::PathBuf;

use crate::cli::options::{ProblemOptions, Running, SpecOption};
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::execute::Overrides;
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::quantities::Time;
use crate::workflow::harden::HardenRequest;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge harden problems/sum --out new-tests
  judge harden bishop2 --filter sample --budget 30s    see what the samples alone would miss")]
pub struct Args {
    /// A problem with a generator, a reference and accepted submissions
    problem: String,
    /// About how long to spend on mutants
    #[arg(long, value_name = "TIME", default_value = "60s")]
    budget: Time,
    /// Chooses the order of the mutants and the sequence of inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write the new tests to this folder, as NAME.in and NAME.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Count a partial score from the checker as a pass
    #[arg(long)]
    accept_partial: bool,
    #[command(flatten)]
    spec: SpecOption,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &args.running, cancel)?;
    args.output.prepare(judge.config())?;
    let overrides = Overrides {
        demands_full_scores: !args.accept_partial,
        ..args.spec.added_to(args.overrides.overrides())
    };
    let plan = judge.load_with(&args.problem, &overrides, cancel)?;
    let request = HardenRequest {
        plan: &plan,
        budget: args.budget.0,
        seed: args.seed,
        folder: args.out.as_deref(),
    };
    let report = judge.harden(&request, &Terminal, cancel)?;
    ui::say(pages::harden::page(&report, request.folder));
    args.output.write(&report)?;
    Ok(Status::rejected_if(!report.new_tests.is_empty()))
}
