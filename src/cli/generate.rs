//! `judge gen`

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::json;

use super::options::{Running, open_workspace, warn_of_deviations};
use super::outputs::{JsonOutput, prepare_folder};
use super::ui::Progress;
use super::{Status, ui};
use crate::model::results::SCHEMA;
use crate::package::{self, Generator, Overrides};
use crate::report::terminal::name;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text::count;
use crate::tools::Tools;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen bishop2 --out tests                                  the problem's own tests
  judge gen bishop2 --out more --family maze --seed 7 --count 5  fresh ones, from seeds 7 to 11")]
pub struct Args {
    /// A problem folder, a package, a zip, or a name from `judge list`
    problem: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Make fresh tests of this family; `judge show` lists them [default: each in turn]
    #[arg(long)]
    family: Option<String>,
    /// The seed of the first fresh test; each next one adds 1 [default: 1]
    #[arg(long)]
    seed: Option<u64>,
    /// How many fresh tests to make [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// The size of every fresh test [default: it varies with the seed]
    #[arg(long, value_name = "N")]
    size: Option<NonZeroU32>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.output.prepare(&workspace.config)?;
    let problems = [package::load(
        &args.problem,
        &workspace,
        &Overrides::default(),
    )?];
    let [problem] = &problems;
    warn_of_deviations(problem);
    let is_fresh =
        args.family.is_some() || args.seed.is_some() || args.count.is_some() || args.size.is_some();
    let plans = if is_fresh {
        plan(args, &problem.families(args.family.as_deref())?)?
    } else {
        Vec::new()
    };
    prepare_folder(&args.out)?;
    let host = args.running.start(&workspace, &problems)?;
    let tools = Tools::new(&host, problem);
    let progress = Progress::start("generating", None);
    let written = if is_fresh {
        parallel::map(host.jobs, &plans, |&(family, seed, size)| {
            let input = tools.generate(&family.recipe(seed, size))?;
            tools.insist_on_valid(family, seed, size, &input.bytes()?)?;
            tools
                .fresh_case(format!("{}-{seed}", family.name), input)?
                .save(&args.out)
        })?
    } else {
        parallel::map(host.jobs, &tools.cases()?, |case| case.save(&args.out))?
    };
    drop(progress);
    ui::say(format!(
        "Wrote {} to {}\n",
        count(written.len(), "test"),
        name(&args.out.to_string_lossy())
    ));
    let tests: Vec<_> = written
        .iter()
        .map(|input| json!({"input": input.to_string_lossy(), "answer": input.with_extension("ans").to_string_lossy()}))
        .collect();
    args.output
        .write(&json!({"schema": SCHEMA, "problem": problem.id, "tests": tests}))
        .map(|()| Status::AsExpected)
}

/// The family, seed and size of each fresh test.
fn plan<'a>(args: &Args, families: &[&'a Generator]) -> Result<Vec<(&'a Generator, u64, u32)>> {
    let one = |(index, family): (u32, &&'a Generator)| {
        let seed = args.seed.unwrap_or(1).wrapping_add(index.into());
        match args.size.map_or(family.size_for(seed), u32::from) {
            size if size <= family.max_size => Ok((*family, seed, size)),
            _ => Err(Error::input(format!(
                "the sizes of the family `{}` end at {}",
                family.name, family.max_size
            ))
            .with_help("give a smaller --size")),
        }
    };
    (0..args.count.unwrap_or(10))
        .zip(families.iter().cycle())
        .map(one)
        .collect()
}
