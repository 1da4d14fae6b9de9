//! Judges one program through the library, and prints a line for each test that was run.
//!
//! ```sh
//! cargo run --example judge_one -- examples/contest/tests examples/contest/mine.py
//! ```

use std::process::ExitCode;

use judge::{Cancel, Error, Judge, Observer, RunRequest, Verdict};

/// Shows the judge's warnings, such as that of a weakened sandbox.
struct ShowWarnings;

impl Observer for ShowWarnings {
    fn warning(&self, text: &str) {
        eprintln!("warning: {text}");
    }
}

fn main() -> ExitCode {
    // The sandbox starts this executable again as its helper, which takes over here.
    judge::init();

    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [problem, submission] = arguments.as_slice() else {
        eprintln!("usage: judge_one PROBLEM SUBMISSION");
        return ExitCode::from(2);
    };
    match judge_one(problem, submission) {
        Ok(Verdict::Accepted) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn judge_one(problem: &str, submission: &str) -> Result<Verdict, Error> {
    let judge = Judge::open()?;
    let cancel = Cancel::new();
    let plan = judge.load(problem, &cancel)?;
    let request = RunRequest::new(&plan, [submission]).on_every_test();
    let report = judge.run(&request, &ShowWarnings, &cancel)?;

    let result = &report.results[0];
    for test in &result.tests {
        let message = test.message.as_deref().unwrap_or_default();
        println!("{:3} {}  {message}", test.verdict, test.name);
    }
    println!(
        "{}, {} of {} points",
        result.verdict, result.score, result.max_score
    );
    Ok(result.verdict)
}
