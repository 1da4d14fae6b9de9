//! `judge check`

use super::options::{Running, default_problems, open_workspace};
use super::outputs::Outputs;
use super::ui::Progress;
use super::{Status, ui};
use crate::model::finding::{Finding, Severity};
use crate::model::results::Report;
use crate::package::{self, Overrides};
use crate::report::findings;
use crate::report::terminal::{bold, dim, name, tick};
use crate::support::error::Result;
use crate::support::text::count;
use crate::workflow::check::{self, Checked, Depth};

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
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.outputs.prepare(&workspace.config)?;
    let names = if args.problems.is_empty() {
        default_problems(&workspace)?
    } else {
        args.problems.clone()
    };
    let mut problems = names
        .iter()
        .map(|name| package::load(name, &workspace, &args.overrides))
        .collect::<Result<Vec<_>>>()?;
    let only_tests = args.overrides.tests.is_some() || args.overrides.filter.is_some();
    let depth = if only_tests {
        Depth::Tests
    } else if args.all {
        Depth::EveryRun
    } else {
        Depth::Usual
    };
    let host = args.running.start(&workspace, &problems)?;
    let (mut report, mut all) = (Report::of(Vec::new()), Vec::new());
    for problem in &mut problems {
        // What keeps the solutions from being timed comes up again below, as a finding.
        if !only_tests && super::options::settle_time_limit(&host, problem).is_err() {
            crate::support::interrupt::check()?;
        }
        let progress = Progress::start(&problem.id, None);
        let on_step = |step: &str| progress.show(|| format!("{}: {step}", problem.id));
        let Checked {
            findings,
            results,
            skipped,
            suggestion,
        } = check::check(&host, problem, depth, &on_step)?;
        drop(progress);
        let facts = format!(
            "({}, {})",
            count(problem.tests.len(), "test"),
            count(results.len(), "submission")
        );
        let mut page = format!(
            "{}  {}\n{}",
            bold(name(&problem.id)),
            dim(facts),
            findings::catchers(&results)
        );
        page.extend(suggestion.map(|suggestion| {
            format!(
                "  Time limit {}; suggested: {}\n",
                problem.settings.time(),
                name(&suggestion)
            )
        }));
        ui::say(page + "\n" + &findings.iter().map(findings::finding).collect::<String>());
        report.results.extend(results);
        report.skipped.extend(skipped);
        all.extend(findings);
    }
    let amount = |severity| {
        all.iter()
            .filter(|finding: &&Finding| finding.severity == severity)
            .count()
    };
    let (errors, warnings) = (amount(Severity::Error), amount(Severity::Warning));
    let has_passed = errors == 0 && (warnings == 0 || !args.strict);
    ui::say(format!(
        "{} {}, {}.\n",
        tick(has_passed),
        count(errors, "error"),
        count(warnings, "warning")
    ));
    args.outputs.write(&Report {
        findings: Some(all),
        ..report
    })?;
    Ok(if has_passed {
        Status::AsExpected
    } else {
        Status::Rejected
    })
}
