//! An online-judge style grader: it builds programs, runs them confined and under limits, and gives verdicts.
//!
//! The stable interfaces are the command line and its JSON. This library offers only [`main`].

mod archive;
mod builtin;
mod cache;
mod check;
mod cli;
mod compare;
mod compile;
mod config;
mod course;
mod engine;
mod error;
mod files;
mod finding;
mod harden;
mod interrupt;
mod language;
mod limits;
mod parallel;
mod problem;
mod report;
mod results;
mod sandbox;
mod scratch;
mod stress;
mod text;
mod toml_file;
mod tools;
mod verdict;
mod workspace;

use std::process::ExitCode;

/// Runs the `judge` command with this process's arguments.
///
/// Call it first thing in `main`: the sandbox starts the current executable again as its helper.
pub fn main() -> ExitCode {
    if sandbox::serve_if_helper() { ExitCode::SUCCESS } else { cli::main() }
}

/// Property tests give the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1505);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
