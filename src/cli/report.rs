//! `judge report`

use std::path::PathBuf;

use super::handouts::Handouts;
use super::options::open_workspace;
use super::outputs::Outputs;
use super::{Status, run, ui};
use crate::model::finding::Severity;
use crate::report::terminal;
use crate::support::error::{Error, Result};
use crate::support::text::count;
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

pub fn run(args: &Args) -> Result<Status> {
    args.outputs.prepare(&open_workspace(&[])?.config)?;
    let report = course::merge(&args.results)?;
    if let Some(course) = &report.course {
        let gradebook = args.handouts.prepare(&course.assignment)?;
        return args
            .handouts
            .deliver(&report, course, gradebook.as_ref(), &args.outputs);
    } else if args.handouts.are_wanted() {
        let error = Error::input(
            "these results have no students, so there is no gradebook or feedback to write",
        );
        return Err(error.with_help("give results of `judge grade`"));
    }
    args.outputs.write(&report)?;
    let width = report
        .results
        .iter()
        .map(|result| result.submission.chars().count())
        .max()
        .unwrap_or(0);
    for results in report.results.chunk_by(|a, b| a.problem == b.problem) {
        ui::say(format!(
            "{}\n{}",
            terminal::bold(terminal::name(&results[0].problem)),
            terminal::table_head(width)
        ));
        results
            .iter()
            .for_each(|result| ui::say(terminal::row(result, width)));
    }
    let findings = report.findings.as_deref().unwrap_or_default();
    let errors = findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error)
        .count();
    if report.findings.is_some() {
        ui::say(format!(
            "{}, {} among them.\n",
            count(findings.len(), "finding"),
            count(errors, "error")
        ));
    }
    Ok(run::status_of(&report).max(if errors > 0 {
        Status::Rejected
    } else {
        Status::AsExpected
    }))
}
