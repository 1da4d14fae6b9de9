//! `judge list`

use crate::cli::options::{Loading, Running};
use crate::cli::outputs::JsonOutput;
use crate::cli::{Status, open_judge, ui};
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list --json -")]
pub struct Args {
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &Running::only(args.loading), cancel)?;
    args.output.prepare(judge.config())?;
    let report = judge.list(cancel)?;
    ui::say(pages::show::list(&report));
    args.output.write(&report)?;
    ui::fail_with_all(report.errors)?;
    Ok(Status::AsExpected)
}
