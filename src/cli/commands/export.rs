//! `judge export`

use std::path::PathBuf;

use crate::cli::options::Running;
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::values::FormatValue;
use crate::cli::{Status, open_judge};
use crate::execute::Overrides;
use crate::model::settings::Credit;
use crate::report::pages;
use crate::report::terminal::name;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::text::count;
use crate::workflow::export::{Export, ExportRequest};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export sum --format kattis --out out/sum         a package for Kattis or problemtools
  judge export sum --format domjudge --out sum.zip       a zip for DOMjudge
  judge export week1 --format handout --out week1.zip    an assignment's public tests, for students")]
pub struct Args {
    /// A problem, or for a handout a name under [assignments] in judge.toml
    problem: String,
    /// Whom it is for
    #[arg(long)]
    format: FormatValue,
    /// A new folder, or a new .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &args.running, cancel)?;
    args.output.prepare(judge.config())?;
    let deliver = |export: Export<'_>| {
        judge.export(
            &ExportRequest {
                export,
                out: &args.out,
            },
            &Terminal,
            cancel,
        )
    };
    let written = match args.format.contest_system() {
        Some(target) => {
            let plan = judge.load(&args.problem, cancel)?;
            deliver(Export::Package(&plan, target))?
        }
        None => {
            // A handout has no points, so the problem need have no full score.
            let credit = Some(Credit::Tests);
            let assignment =
                judge.load_assignment(&args.problem, &Overrides::default(), credit, cancel)?;
            let written = deliver(Export::Handout(&assignment))?;
            // The staff have to see that no secret is among them.
            for file in &written.files {
                ui::say(format!("  {}\n", name(file)));
            }
            written
        }
    };
    ui::say(pages::run::group_tables(&written.report));
    let files = count(written.files.len(), "file");
    ui::say(format!(
        "Wrote {files} to {}\n",
        name(&args.out.to_string_lossy())
    ));
    args.output.write(&written.report)?;
    Ok(Status::AsExpected)
}
