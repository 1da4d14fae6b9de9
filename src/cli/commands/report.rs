//! `judge report`

use std::path::PathBuf;

use crate::cli::hand_back::HandBack;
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
  judge report results.json --adjust late.csv   apply extensions and overrides to saved grades

The exit status is that of the command that gave the results.")]
pub struct Args {
    /// Files that --json wrote
    #[arg(value_name = "RESULT.json", required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    hand_back: HandBack,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &Running::default(), cancel)?;
    args.outputs.prepare(judge.config())?;
    let mut report = course::merge(&args.results, &Terminal)?;
    let mut gradebook = None;
    if let Some(course) = &report.course {
        gradebook = args.hand_back.prepare(&course.assignment)?;
        let request = args.hand_back.review_request(gradebook.as_ref());
        judge.review_saved(&mut report, request, &Terminal)?;
    }
    if let Some(course) = &report.course {
        return args
            .hand_back
            .deliver(&report, course, gradebook.as_ref(), &args.outputs);
    }
    if args.hand_back.is_wanted() {
        let message =
            "these results have no students, so there are no grades or feedback to hand back";
        return Err(Error::input(message).with_help("give results of `judge grade`"));
    }
    args.outputs.write(&report)?;
    let thinned = args.outputs.thinned(&report);
    ui::say(pages::run::saved_results(
        thinned.as_ref().unwrap_or(&report),
    ));
    let by_findings = Status::rejected_if(report.count_findings(Severity::Error) > 0);
    Ok(Status::of_results(&report).max(by_findings))
}
