//! `judge doctor`

use crate::cli::options::Running;
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if a protection is missing or an installed toolchain does not work.

Examples:
  judge doctor
  judge doctor --json -")]
pub struct Args {
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &args.running, cancel)?;
    args.output.prepare(judge.config())?;
    let report = judge.doctor(&Terminal, cancel)?;
    ui::say(pages::doctor::page(&report));
    args.output.write(&report)?;
    Ok(Status::rejected_if(!report.is_well()))
}
