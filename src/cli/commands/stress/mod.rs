//! `judge stress`

mod reproduce;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use crate::cli::options::{Building, JuryOptions, Running, SettingOptions};
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::execute::{Overrides, Plan};
use crate::package::{self, CommandLine};
use crate::report::pages;
use crate::report::terminal::name;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::quantities::Time;
use crate::tools::LooseTools;
use crate::workflow::Judge;
use crate::workflow::stress::{Quest, StressRequest};

#[derive(clap::Args)]
#[command(
    override_usage = "judge stress [OPTIONS] [PROBLEM] SUBMISSION
       judge stress [OPTIONS] SUBMISSION --spec FILE --reference FILE
       judge stress [OPTIONS] SUBMISSION --generator FILE --reference FILE",
    after_help = "\
Examples:
  judge stress bishop2 a.cpp --out found
  judge stress a.cpp --reference brute.py      in a problem's folder, with its input.spec
  judge stress a.cpp --spec input.spec --reference brute.py
  judge stress a.cpp --spec input.spec --reference brute.py --from big.in
  judge stress a.cpp --spec input.spec --slow
  judge stress a.cpp --command \"gen.py -n {1..10} {seed}\" --reference brute.py
  judge stress a.cpp --generator gen.py --reference brute.py --validator check_input.py"
)]
pub struct Args {
    /// A problem with a generator or a spec; it can be left out if it lies beside the submission
    problem: String,
    /// A source file, a folder of sources or an executable
    submission: Option<PathBuf>,
    /// How long to search; shrinking may take as long again
    #[arg(long, value_name = "TIME", default_value = "10s")]
    budget: Time,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Chooses the sequence of inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only inputs of this family; `judge show` lists them
    #[arg(long)]
    family: Option<String>,
    /// The largest size to ask of a generator
    #[arg(long, value_name = "N")]
    max_size: Option<NonZeroU32>,
    /// Write the counterexample to this folder, as NAME.in and NAME.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Shrink this input, a file or a test's name, in place of searching
    #[arg(long, value_name = "INPUT", conflicts_with_all = ["slow", "family", "count"])]
    from: Option<String>,
    /// Look for the slowest input in place of a wrong output; this needs no reference
    #[arg(long, conflicts_with = "count")]
    slow: bool,
    /// Do not try the reference on the stored tests first
    #[arg(long)]
    trust_reference: bool,
    /// Count a partial score from the checker as a pass
    #[arg(long)]
    accept_partial: bool,
    /// Only inputs that keep to this group of the spec
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// A description of the input, which generates, validates and shrinks
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    spec: Option<PathBuf>,
    /// A program that prints an input; its arguments are a seed and a size
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    generator: Option<PathBuf>,
    /// A generator with all its arguments, as in "gen.py -n {1..10} {seed}"
    #[arg(long, value_name = "LINE", help_heading = "Loose tools", conflicts_with = "generator", value_parser = CommandLine::parse)]
    command: Option<CommandLine>,
    /// A right solution; without one, only crashes and timeouts are found
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    reference: Option<PathBuf>,
    /// A program that exits with 0 on a valid input; it lets the input be shrunk further
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    validator: Option<PathBuf>,
    #[command(flatten)]
    jury: JuryOptions,
    #[command(flatten)]
    settings: SettingOptions,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let submission = args
        .submission
        .as_deref()
        .unwrap_or(Path::new(&args.problem));
    let judge = open_judge(&[submission.to_owned()], &args.running, cancel)?;
    args.output.prepare(judge.config())?;
    let problem = problem_of(args, &judge)?;
    let plan = load_plan(args, problem.as_deref(), &judge, cancel)?;
    if args.command.as_ref().is_some_and(|line| !line.varies()) {
        ui::warn(
            "--command has no `{seed}` and no range, so all inputs are alike unless the generator seeds itself",
        );
    }
    let request = StressRequest {
        plan: &plan,
        submission,
        building: args.building.build_options(),
        quest: match &args.from {
            Some(name) => Quest::From(name),
            None if args.slow => Quest::Slowest,
            None => Quest::Failure,
        },
        budget: args.budget.0,
        count: args.count,
        seed: args.seed,
        family: args.family.as_deref(),
        max_size: args.max_size.map(u32::from),
        trusts_reference: args.trust_reference,
        folder: args.out.as_deref(),
    };
    let report = judge.stress(&request, &Terminal, cancel)?;

    ui::say(pages::stress::page(&report));
    if let Some(command) = reproduce::command(args, problem.as_deref(), submission, &report) {
        ui::say(format!("Reproduce: {}\n", name(&command)));
    }
    args.output.write(&report)?;
    cancel.check()?;
    Ok(Status::of_results(&report.report))
}

/// Nothing where loose tools stand for a problem.
fn problem_of(args: &Args, judge: &Judge) -> Result<Option<String>> {
    if args.submission.is_some() {
        return Ok(Some(args.problem.clone()));
    }
    let gives_inputs = args.generator.is_some() || args.command.is_some() || args.spec.is_some();
    if gives_inputs {
        return Ok(None);
    }
    let submission = Path::new(&args.problem);
    let is_a_program = package::names_a_program(&args.problem, judge.config());
    if is_a_program && let Some(problem) = package::tests_beside(submission, "stress")? {
        return Ok(Some(problem));
    }
    if args.from.is_some() {
        return Ok(None);
    }
    let message =
        "stress needs a problem and a submission, or a submission and a generator or a spec";
    let help = "try `judge stress bishop2 a.cpp` or `judge stress a.cpp --generator gen.py \
                --reference brute.py`";
    Err(Error::input(message).with_help(help))
}

fn load_plan(args: &Args, problem: Option<&str>, judge: &Judge, cancel: &Cancel) -> Result<Plan> {
    let tests_beside = problem.filter(|_| args.submission.is_none()).map(Path::new);
    let spec_beside =
        tests_beside.and_then(|tests| package::spec_beside(Path::new(&args.problem), tests));
    let overrides = args.jury.added_to(Overrides {
        settings: args.settings.settings(),
        tools: LooseTools {
            generator: args.generator.clone(),
            max_size: args.max_size.map(u32::from),
            command: args.command.clone(),
            validator: args.validator.clone(),
            reference: args.reference.clone(),
            spec: args.spec.clone().or(spec_beside),
            group: args.group.clone(),
            ..LooseTools::default()
        },
        demands_full_scores: !args.accept_partial,
        ..Overrides::default()
    });
    match problem {
        Some(problem) => judge.load_with(problem, &overrides, cancel),
        None => judge.plan_of_loose_tools("stress", &overrides),
    }
}
