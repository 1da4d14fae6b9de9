//! `judge schema`

use schemars::schema_for;

use crate::cli::{Status, ui};
use crate::host::config::ConfigFile;
use crate::model::results::Report;
use crate::package::ProblemFile;
use crate::workflow::doctor::DoctorReport;
use crate::workflow::generate::GenerateReport;
use crate::workflow::harden::HardenReport;
use crate::workflow::show::{ListReport, ShowReport};
use crate::workflow::solve::SolveReport;
use crate::workflow::stress::StressReport;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge schema problem > problem.schema.json\n  judge schema report"
)]
pub struct Args {
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// What --json writes for run, check, grade and report
    Report,
    /// judge.toml
    Judge,
    /// problem.toml
    Problem,
    /// What --json writes for list
    List,
    /// What --json writes for show
    Show,
    /// What --json writes for solve
    Solve,
    /// What --json writes for gen
    Gen,
    /// What --json writes for stress
    Stress,
    /// What --json writes for harden
    Harden,
    /// What --json writes for doctor
    Doctor,
}

pub(super) fn run(args: &Args) -> Status {
    let schema = match args.file {
        File::Report => schema_for!(Report),
        File::Judge => schema_for!(ConfigFile),
        File::Problem => schema_for!(ProblemFile),
        File::List => schema_for!(ListReport),
        File::Show => schema_for!(ShowReport),
        File::Solve => schema_for!(SolveReport),
        File::Gen => schema_for!(GenerateReport),
        File::Stress => schema_for!(StressReport),
        File::Harden => schema_for!(HardenReport),
        File::Doctor => schema_for!(DoctorReport),
    };
    ui::emit(|out| {
        serde_json::to_writer_pretty(&mut *out, &schema)?;
        writeln!(out)
    });
    Status::AsExpected
}
