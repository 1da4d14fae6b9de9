//! `judge schema`

use schemars::schema_for;

use super::{Status, ui};
use crate::host::config::ConfigFile;
use crate::model::results::Report;
use crate::package::ProblemFile;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge schema problem > problem.schema.json\n  judge schema report"
)]
pub struct Args {
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// What --json writes
    Report,
    /// judge.toml
    Judge,
    /// problem.toml
    Problem,
}

pub fn run(args: &Args) -> Result<Status> {
    let schema = match args.file {
        File::Report => schema_for!(Report),
        File::Judge => schema_for!(ConfigFile),
        File::Problem => schema_for!(ProblemFile),
    };
    ui::emit(|out| {
        serde_json::to_writer_pretty(&mut *out, &schema)?;
        writeln!(out)
    });
    Ok(Status::AsExpected)
}
