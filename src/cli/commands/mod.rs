//! One file for each command. It turns arguments into a request, and the report into output.

mod check;
mod clean;
mod doctor;
mod export;
mod generate;
mod grade;
mod harden;
mod init;
mod list;
mod listen;
mod manual;
mod report;
mod run;
mod schema;
mod show;
mod solve;
mod stress;

use super::Status;
use crate::support::cancel::Cancel;
use crate::support::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge programs on a problem, or a problem's own submissions
    Run(run::Args),
    /// Receive problems from the browser extension Competitive Companion
    Listen(listen::Args),
    /// List the problems at hand
    List(list::Args),
    /// Show a problem's statement, limits, samples and generator families
    Show(show::Args),
    /// Print the reference answer for an input
    Solve(solve::Args),
    /// Write a problem's tests, or fresh ones, as NAME.in and NAME.ans
    Gen(generate::Args),
    /// Validate test data, the checker, the validator and the expected verdicts
    Check(check::Args),
    /// Find an input that breaks a program, and shrink it
    Stress(stress::Args),
    /// Find faults that the tests miss, and write tests that catch them
    Harden(harden::Args),
    /// Try this host's toolchains and protections
    Doctor(doctor::Args),
    /// Print the JSON Schema of a report, judge.toml or problem.toml
    Schema(schema::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man(manual::ManArgs),
    /// Grade a folder or zip of students
    Grade(Box<grade::Args>),
    /// Merge saved results and write them in any format
    Report(report::Args),
    /// Write a problem as a package for a contest system, or its public tests for students
    Export(export::Args),
    /// Delete the journals in which `grade` keeps students' results
    Clean(clean::Args),
    /// Start a problem, a course, or a description of the input
    Init(init::Args),
}

impl Command {
    pub(super) fn run(self, cancel: &Cancel) -> Result<Status> {
        match self {
            Self::Run(args) => run::run(&args, cancel),
            Self::Listen(args) => listen::run(&args, cancel),
            Self::List(args) => list::run(&args, cancel),
            Self::Show(args) => show::run(&args, cancel),
            Self::Solve(args) => solve::run(&args, cancel),
            Self::Gen(args) => generate::run(&args, cancel),
            Self::Check(args) => check::run(&args, cancel),
            Self::Stress(args) => stress::run(&args, cancel),
            Self::Harden(args) => harden::run(&args, cancel),
            Self::Doctor(args) => doctor::run(&args, cancel),
            Self::Grade(args) => grade::run(&args, cancel),
            Self::Report(args) => report::run(&args, cancel),
            Self::Export(args) => export::run(&args, cancel),
            Self::Clean(args) => clean::run(&args, cancel),
            Self::Init(args) => init::run(&args, cancel),
            Self::Schema(args) => Ok(schema::run(&args)),
            Self::Completions(args) => Ok(manual::completions(&args)),
            Self::Man(_) => Ok(manual::man()),
        }
    }
}
