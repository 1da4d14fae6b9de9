//! `judge report`

use std::path::PathBuf;

use crate::cli::handouts::Handouts;
use crate::cli::options::Running;
use crate::cli::outputs::Outputs;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::model::finding::Severity;
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::workflow::course;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge report shard-*.json --csv grades.csv    merge the parts of a class; all must be there
  judge report results.json --junit junit.xml   another format, without judging again

The exit status is that of the command that gave the results.")]
pub struct Args {
    /// Files that --json wrote
    #[arg(value_name = "RESULT.json", required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    handouts: Handouts,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &Running::default(), cancel)?;
    args.outputs.prepare(judge.config())?;
    let report = course::merge(&args.results, &Terminal)?;
    if let Some(course) = &report.course {
        let gradebook = args.handouts.prepare(&course.assignment)?;
        return args
            .handouts
            .deliver(&report, course, gradebook.as_ref(), &args.outputs);
    }
    if args.handouts.are_wanted() {
        let message =
            "these results have no students, so there is no gradebook or feedback to write";
        return Err(Error::input(message).with_help("give results of `judge grade`"));
    }
    args.outputs.write(&report)?;
    ui::say(pages::run::saved_results(&report));
    let by_findings = Status::rejected_if(report.count_findings(Severity::Error) > 0);
    Ok(Status::of_results(&report).max(by_findings))
}
