//! `judge gen`

use std::num::NonZeroU32;
use std::path::PathBuf;

use crate::cli::options::{Running, SpecOption};
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::execute::Overrides;
use crate::report::terminal::name;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::text::count;
use crate::workflow::generate::{FreshTests, GenerateRequest, Wanted};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen bishop2 --out tests                                  the problem's own tests
  judge gen bishop2 --out more --family maze --seed 7 --count 5  fresh ones, from seeds 7 to 11
  judge gen problems/sum --out more --cover                      every bound and shape of its spec
  judge gen --spec input.spec --out inputs                       inputs from a spec alone")]
pub struct Args {
    /// A problem folder, a package, a zip, or a name from `judge list`
    #[arg(required_unless_present = "spec")]
    problem: Option<String>,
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
    /// Make a whole set from the spec, with every shape and every bound in each group
    #[arg(long, conflicts_with_all = ["family", "count", "size", "group"])]
    cover: bool,
    /// Make fresh tests that keep to this group of the spec
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// A right solution to give the answers, in place of the problem's own
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    spec: SpecOption,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &args.running, cancel)?;
    args.output.prepare(judge.config())?;
    let mut overrides = args.spec.added_to(Overrides::default());
    overrides.tools.group = args.group.clone();
    overrides.tools.reference = args.reference.clone();
    let plan = match &args.problem {
        Some(problem) => judge.load_with(problem, &overrides, cancel)?,
        None => judge.plan_of_loose_tools("gen", &overrides)?,
    };
    let request = GenerateRequest {
        plan: &plan,
        folder: &args.out,
        wanted: args.wanted(),
        has_answers: args.problem.is_some() || args.reference.is_some(),
    };
    let report = judge.generate(&request, &Terminal, cancel)?;
    ui::say(format!(
        "Wrote {} to {}\n",
        count(
            report.tests.len(),
            if request.has_answers { "test" } else { "input" }
        ),
        name(&args.out.to_string_lossy())
    ));
    args.output.write(&report)?;
    Ok(Status::AsExpected)
}

impl Args {
    /// Any one of the options for fresh tests asks for those.
    fn wanted(&self) -> Wanted {
        let first_seed = self.seed.unwrap_or(1);
        let are_fresh = self.problem.is_none()
            || self.family.is_some()
            || self.seed.is_some()
            || self.count.is_some()
            || self.size.is_some()
            || self.group.is_some();
        if self.cover {
            Wanted::Cover { first_seed }
        } else if are_fresh {
            Wanted::Fresh(FreshTests {
                family: self.family.clone(),
                first_seed,
                count: self.count.unwrap_or(10),
                size: self.size.map(u32::from),
            })
        } else {
            Wanted::OwnTests
        }
    }
}
