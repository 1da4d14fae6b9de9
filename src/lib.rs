//! An online-judge style grader: it builds programs, runs them confined and under limits, and gives verdicts.
//!
//! The stable interfaces are the command line and its JSON. This library offers only [`main`].

mod build;
mod builtin;
mod cli;
mod execute;
mod host;
mod model;
mod package;
mod report;
mod sandbox;
mod support;
mod tools;
mod workflow;

use std::process::ExitCode;

pub use support::cancel::Cancel;
pub use support::error::{Error, ErrorKind, Place};

/// Runs the `judge` command with this process's arguments.
///
/// Call it first thing in `main`: the sandbox starts the current executable again as its helper.
pub fn main() -> ExitCode {
    if sandbox::serve_if_helper() {
        ExitCode::SUCCESS
    } else {
        cli::main()
    }
}

/// Property tests give the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1505);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
