//! `judge run`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Status;
use super::options::{Building, Running, default_problems, open_workspace, warn_of_deviations};
use super::outputs::Outputs;
use super::ui::{self, Progress};
use crate::build::BuildError;
use crate::execute::{self, Entry, Event, Judge};
use crate::model::results::{Report, Skipped, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package::{self, Overrides};
use crate::report::terminal::{self, bold, dim, name};
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::quantities::Time;
use crate::support::text::{count, shell_word};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run bishop2 a.cpp                       one program on a built-in problem
  judge run tests/ a.py b.py --time-limit 1s    two programs on a plain folder of tests
  judge run package.zip                         a Kattis or Polygon package's own submissions
  judge run                                     those of every problem in the project")]
pub struct Args {
    /// A problem folder, a folder of tests, a package, a zip, or a name from `judge list`
    problem: Option<String>,
    /// Source files, folders of sources or executables [default: the problem's own]
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Go on after the first failed test
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&args.submissions)?;
    args.outputs.prepare(&workspace.config)?;
    let names = args
        .problem
        .clone()
        .map_or_else(|| default_problems(&workspace), |name| Ok(vec![name]))?;
    let mut problems = names
        .iter()
        .map(|name| package::load(name, &workspace, &args.overrides))
        .collect::<Result<Vec<_>>>()?;
    problems.retain(|problem| !args.submissions.is_empty() || !problem.submissions.is_empty());
    if problems.is_empty() {
        let error = Error::input(format!(
            "there is nothing to judge: {} has no submissions of its own",
            names.join(", ")
        ));
        return Err(error.with_help(format!(
            "name a program, as in `judge run {} a.cpp`",
            shell_word(&names[0])
        )));
    }
    problems.iter().for_each(warn_of_deviations);
    let host = args.running.start_judging(&workspace, &mut problems)?;

    let progress = Progress::start("preparing the tests", None);
    let judges = problems
        .iter()
        .map(|problem| Judge::new(&host, problem))
        .collect::<Result<Vec<_>>>()?;
    let cases = judges
        .iter()
        .map(|judge| judge.tools.cases())
        .collect::<Result<Vec<_>>>()?;
    drop(progress);
    let mut entries = Vec::new();
    for (judge, cases) in judges.iter().zip(&cases) {
        for path in &args.submissions {
            let source = args.building.source(&host, judge.problem(), path);
            let source = source.map_err(|error| args.outputs.for_the_student(error))?;
            entries.push(Entry {
                judge,
                cases,
                name: path.display().to_string(),
                source,
                run_all: args.all,
                expectation: None,
            });
        }
        for bundled in judge
            .problem()
            .submissions
            .iter()
            .filter(|_| args.submissions.is_empty())
        {
            let mut entry = Entry::bundled(judge, cases, bundled, args.all);
            entry.source.sanitize = args.building.sanitize;
            entries.push(entry);
        }
    }

    let printer = Mutex::new(Printer {
        args,
        entries: &entries,
        waiting: BTreeMap::new(),
        printed: 0,
        report: Report::of(Vec::new()),
        misuse: None,
    });
    let outcome = with_progress(&entries, &args.outputs, &|index, outcome| {
        lock(&printer).receive(index, outcome)
    });
    let mut printer = lock(&printer);
    // What was finished before an interruption is still worth having.
    printer.flush();
    if outcome.is_ok() || !printer.report.results.is_empty() {
        args.outputs.write(&printer.report)?;
    }
    outcome?;
    if args.submissions.len() != 1 {
        ui::say(summary(&printer.report));
    }
    printer
        .misuse
        .take()
        .map_or(Ok(status_of(&printer.report)), |error| {
            Err(args.outputs.for_the_student(error))
        })
}

pub type Outcome = Result<SubmissionResult, BuildError>;

/// Judges the entries under a progress bar that counts tests.
fn with_progress(
    entries: &[Entry<'_>],
    outputs: &Outputs,
    finished: &(dyn Fn(usize, Outcome) + Sync),
) -> Result<()> {
    let progress = Progress::start(
        "",
        Some(entries.iter().map(|entry| entry.cases.len()).sum()),
    );
    let tested: Vec<AtomicUsize> = entries.iter().map(|_| 0.into()).collect();
    let latest = Mutex::new(BTreeMap::new());
    let checkpoint = |index: usize, result: &dyn Fn() -> SubmissionResult| {
        outputs.checkpoint(|| {
            let mut latest = lock(&latest);
            latest.insert(index, result());
            Report::of(latest.values().cloned().collect())
        })
    };
    execute::judge_all(entries, &|index, event| {
        let entry = &entries[index];
        match event {
            Event::Started => progress.show(|| format!("building {}", entry.name)),
            Event::Tested(so_far) => {
                checkpoint(index, so_far)?;
                tested[index].fetch_add(1, Relaxed);
                progress.show(|| format!("running {}", entry.name));
                progress.advance(1);
            }
            Event::Finished(outcome) => {
                progress.advance(entry.cases.len() - tested[index].load(Relaxed));
                let saved = outcome
                    .iter()
                    .try_for_each(|result| checkpoint(index, &|| result.clone()));
                finished(index, *outcome);
                saved?;
            }
        }
        Ok(())
    })
}

/// Prints outcomes in the order of the entries, as soon as that allows.
struct Printer<'a> {
    args: &'a Args,
    entries: &'a [Entry<'a>],
    waiting: BTreeMap<usize, Outcome>,
    printed: usize,
    report: Report,
    /// A submission that is no program; the others are judged first.
    misuse: Option<Error>,
}

impl Printer<'_> {
    fn receive(&mut self, index: usize, outcome: Outcome) {
        self.waiting.insert(index, outcome);
        while let Some(outcome) = self.waiting.remove(&self.printed) {
            self.print(self.printed, outcome);
            self.printed += 1;
        }
    }

    fn flush(&mut self) {
        std::mem::take(&mut self.waiting)
            .into_iter()
            .for_each(|(index, outcome)| self.print(index, outcome));
    }

    fn print(&mut self, index: usize, outcome: Outcome) {
        let entry = &self.entries[index];
        let problem = entry.judge.problem();
        if entry.expectation.is_none() {
            let result = match outcome {
                Ok(result) => result,
                Err(BuildError::Unrecognised(error)) => {
                    return self.misuse.replace(error).iter().for_each(ui::print_error);
                }
                Err(other) => {
                    entry
                        .judge
                        .unjudged(&entry.name, Verdict::JudgeError, Some(other.to_string()))
                }
            };
            let can_stress = !problem.generators.is_empty()
                && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RunTimeError);
            let next = self.args.problem.as_ref().map(|problem| {
                format!(
                    "judge stress {} {}",
                    shell_word(problem),
                    shell_word(&entry.name)
                )
            });
            ui::say(
                if index == 0 { "" } else { "\n" }.to_owned()
                    + &terminal::in_full(
                        &self.args.outputs.for_the_terminal(&result),
                        next.as_deref().filter(|_| can_stress),
                    ),
            );
            return self.report.results.push(result);
        }
        let width = self
            .entries
            .iter()
            .map(|entry| entry.name.chars().count())
            .max()
            .unwrap_or(0);
        if index == 0 || !std::ptr::eq(self.entries[index - 1].judge, entry.judge) {
            let limits = format!(
                "({}, {}, {})",
                Time(entry.judge.time_limit),
                problem.settings.memory(),
                count(entry.cases.len(), "test")
            );
            let gap = if index == 0 { "" } else { "\n" };
            ui::say(format!(
                "{gap}{}  {}\n{}",
                bold(name(&problem.id)),
                dim(limits),
                terminal::table_head(width)
            ));
        }
        match outcome {
            Ok(result) => {
                let shown = self.args.outputs.for_the_terminal(&result);
                ui::say(terminal::row(&shown, width));
                if result.unmet.is_some() && !result.verdict.is_accepted() {
                    ui::say(format!("\n{}\n", terminal::in_full(&shown, None)));
                }
                self.report.results.push(result);
            }
            Err(error) => {
                let reason = error.skip_reason();
                ui::say(terminal::skipped_row(&entry.name, &reason, width));
                self.report.skipped.push(Skipped {
                    problem: problem.id.clone(),
                    submission: entry.name.clone(),
                    reason,
                });
            }
        }
    }
}

fn summary(report: &Report) -> String {
    let mut verdicts: BTreeMap<Verdict, usize> = BTreeMap::new();
    report
        .results
        .iter()
        .for_each(|result| *verdicts.entry(result.verdict).or_default() += 1);
    let mut parts: Vec<String> = verdicts
        .iter()
        .map(|(verdict, amount)| format!("{amount} {verdict}"))
        .collect();
    parts.extend((!report.skipped.is_empty()).then(|| format!("{} skipped", report.skipped.len())));
    let (met, total) = (
        report
            .results
            .iter()
            .filter(|result| result.is_as_expected())
            .count(),
        report.results.len(),
    );
    let goal = if report
        .results
        .iter()
        .all(|result| result.expected.is_none())
        && total > 0
    {
        "accepted"
    } else {
        "as expected"
    };
    format!(
        "\n{} {met} of {} {goal}: {}.\n",
        terminal::tick(met == total && total > 0),
        count(total, "submission"),
        parts.join(", ")
    )
}

pub fn status_of(report: &Report) -> Status {
    let of_result = |result: &SubmissionResult| match result.verdict {
        Verdict::JudgeError => Status::JudgeFault,
        _ if result.is_as_expected() => Status::AsExpected,
        _ => Status::Rejected,
    };
    // Skipping everything proves nothing.
    let if_none = if report.skipped.is_empty() {
        Status::AsExpected
    } else {
        Status::JudgeFault
    };
    report
        .results
        .iter()
        .map(of_result)
        .max()
        .unwrap_or(if_none)
}
