//! An online-judge style grader: it builds programs, runs them confined and under limits, and gives
//! verdicts.
//!
//! A [`Judge`] loads a problem into a [`Plan`], and answers a [`RunRequest`] with a [`Report`]:
//!
//! ```no_run
//! use judge::{Cancel, Judge, RunRequest};
//!
//! fn main() -> Result<(), judge::Error> {
//!     judge::init();
//!     let judge = Judge::open()?;
//!     let cancel = Cancel::new();
//!     let plan = judge.load("bishop2", &cancel)?;
//!     let report = judge.run(&RunRequest::new(&plan, ["a.cpp"]), &(), &cancel)?;
//!     println!("{}", report.results[0].verdict);
//!     Ok(())
//! }
//! ```
//!
//! `docs/architecture.md` shows how the code is laid out.

// All that is public is a promise, so none of it may be so by accident or go unexplained.
#![warn(missing_docs, unnameable_types)]

mod build;
mod builtin;
mod cli;
mod execute;
mod host;
mod model;
mod package;
mod report;
mod sandbox;
mod spec;
mod support;
mod tools;
mod workflow;

use std::process::ExitCode;

pub use crate::execute::Plan;
pub use crate::model::results::{
    Evidence, GroupResult, Report, SubmissionResult, TestResult, Usage,
};
pub use crate::model::verdict::Verdict;
pub use crate::support::cancel::Cancel;
pub use crate::support::error::{Error, ErrorKind, Place};
pub use crate::workflow::run::RunRequest;
pub use crate::workflow::{Judge, Observer, Progress, init};

/// Runs the `judge` command with this process's arguments.
///
/// Call it first thing in `main`: the sandbox starts the current executable again as its helper.
pub fn main() -> ExitCode {
    init();
    cli::main()
}

/// Property tests give the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1505),
        failure_persistence: None,
        ..Default::default()
    }
}
