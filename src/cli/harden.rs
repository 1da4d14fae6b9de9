//! `judge harden`

use std::path::PathBuf;

use serde_json::json;

use super::options::{Running, open_workspace, warn_of_deviations};
use super::outputs::{JsonOutput, prepare_folder};
use super::ui::Progress;
use super::{Status, ui};
use crate::execute::Judge;
use crate::model::results::SCHEMA;
use crate::package::{self, Overrides};
use crate::report::terminal::{bold, dim, name, tick};
use crate::support::error::Result;
use crate::support::quantities::Time;
use crate::support::text::{count, quote};
use crate::workflow::harden::{self, Fate, Hardened, Mutant};
use crate::workflow::stress::Search;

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
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.output.prepare(&workspace.config)?;
    let mut problems = [package::load(&args.problem, &workspace, &args.overrides)?];
    warn_of_deviations(&problems[0]);
    problems[0].families(None)?;
    args.out
        .iter()
        .try_for_each(|folder| prepare_folder(folder))?;
    let host = args.running.start_judging(&workspace, &mut problems)?;
    let judge = Judge::new(&host, &problems[0])?;
    let search = Search::new(&judge, None, args.seed)?;
    let progress = Progress::start("preparing the tests", None);
    let cases = judge.tools.cases()?;
    judge.tools.build_for_fresh_cases()?;
    search
        .vet_generators()?
        .iter()
        .for_each(|warning| ui::warn(warning));
    let Hardened {
        mutants,
        new_tests,
        notes,
    } = harden::harden(&search, &cases, args.budget.0, &|step| {
        progress.show(|| step)
    })?;
    drop(progress);
    if let Some(folder) = &args.out {
        new_tests
            .iter()
            .try_for_each(|case| case.save(folder).map(drop))?;
    }

    notes.iter().for_each(|note| ui::note(note));
    let facts = format!(
        "({}, {})",
        count(cases.len(), "test"),
        count(mutants.len(), "mutant")
    );
    let mut page = format!("{}  {}\n", bold(name(&judge.problem().id)), dim(facts));
    let with = |fits: fn(&Fate) -> bool| {
        mutants
            .iter()
            .filter(|mutant| fits(&mutant.fate))
            .collect::<Vec<_>>()
    };
    let (newly, unknown) = (
        with(|fate| matches!(fate, Fate::NewlyCaught { .. })),
        with(|fate| matches!(fate, Fate::NoDifferenceFound { .. })),
    );
    for (heading, group) in [
        (
            "No difference found; these may be harmless, or need inputs that no generator makes",
            &unknown,
        ),
        ("Newly caught", &newly),
    ] {
        page.extend((!group.is_empty()).then(|| format!("\n{}\n", bold(heading))));
        page.extend(group.iter().map(|mutant| describe(mutant)));
    }
    let (caught, broken) = (
        with(|fate| matches!(fate, Fate::Caught { .. })).len(),
        with(|fate| *fate == Fate::DoesNotCompile).len(),
    );
    let counts = format!(
        "{caught} caught, {} newly caught, {} with no difference found, {broken} not compiling",
        newly.len(),
        unknown.len()
    );
    page += &format!("\n{} {counts}.\n", tick(newly.is_empty()));
    if let untried @ 1.. = with(|fate| *fate == Fate::NotTried).len() {
        page += &format!(
            "Time ran out before {}; a longer --budget tries them.\n",
            count(untried, "mutant")
        );
    }
    page += &match &args.out {
        _ if new_tests.is_empty() => String::new(),
        Some(folder) => format!(
            "Wrote {} to {}; move them in with the problem's.\n",
            count(new_tests.len(), "new test"),
            name(&folder.to_string_lossy())
        ),
        None => format!(
            "Give --out DIR to keep the {}.\n",
            count(new_tests.len(), "new test")
        ),
    };
    ui::say(page);
    let tests: Vec<_> = new_tests.iter().map(|case| &case.name).collect();
    args.output
        .write(&json!({"schema": SCHEMA, "problem": judge.problem().id, "mutants": mutants, "new_tests": tests}))?;
    Ok(if new_tests.is_empty() {
        Status::AsExpected
    } else {
        Status::Rejected
    })
}

fn describe(mutant: &Mutant) -> String {
    let how = match &mutant.fate {
        Fate::NewlyCaught { test } => format!("by {test}"),
        Fate::NoDifferenceFound { inputs_tried } => format!("in {}", count(*inputs_tried, "input")),
        _ => String::new(),
    };
    let [before, after] =
        [&mutant.before, &mutant.after].map(|line| name(&quote(line.as_bytes(), 120)));
    format!(
        "  {}:{}  {}\n    {}\n    + {after}\n",
        name(&mutant.solution),
        mutant.line,
        dim(how),
        dim(format!("- {before}"))
    )
}
