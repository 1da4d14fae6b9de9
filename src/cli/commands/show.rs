//! `judge show`

use crate::cli::options::{ProblemOptions, Running};
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge show bishop2\n  judge show package.zip --json -")]
pub struct Args {
    /// A problem folder, a folder of tests, a package, a zip, or a name from `judge list`
    problem: String,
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
    let plan = judge.load_with(&args.problem, &args.overrides.overrides(), cancel)?;
    let report = judge.show(&plan, &Terminal, cancel)?;
    if !args.output.is_on_stdout() {
        ui::say(pages::show::page(&report));
    }
    args.output.write(&report)?;
    Ok(Status::AsExpected)
}
