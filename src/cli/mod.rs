//! Arguments, one file per command, and the exit status. This is the only code that prints.

mod check;
mod doctor;
mod generate;
mod grade;
mod gradescope;
mod handouts;
mod harden;
mod init;
mod list;
mod manual;
mod options;
mod outputs;
mod report;
mod run;
mod schema;
mod show;
mod solve;
mod stress;
mod ui;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::support::error::{Error, ErrorKind, Result};
use crate::support::interrupt;

/// Judges programs: builds them, runs them confined and under limits, and says AC, WA, TLE or RE
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  judge run                      judge the bundled submissions, to see every verdict
  judge run tests/ a.cpp         judge a program on a folder of tests
  judge stress bishop2 a.cpp     find the smallest input that breaks it

Exit status: 0 all as expected; 1 rejected, or a check failed; 2 bad usage, settings or problem data;
3 a fault of the problem or the host (JE); 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge programs on a problem, or a problem's own submissions
    Run(run::Args),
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
    Grade(grade::Args),
    /// Merge saved results and write them in any format
    Report(report::Args),
    /// Start a problem or a course
    Init(init::Args),
}

/// How a command that ran to its end went, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AsExpected = 0,
    Rejected = 1,
    JudgeFault = 3,
}

pub fn main() -> ExitCode {
    let parsed = Cli::try_parse();
    // Asking for help writes no file.
    if parsed.as_ref().err().is_none_or(clap::Error::use_stderr) {
        gradescope::begin(std::env::args_os());
    }
    let misused = |usage: clap::Error| {
        gradescope::record_failure(&Error::input(
            usage.to_string().trim_start_matches("error: "),
        ));
        usage.exit()
    };
    let command = parsed.unwrap_or_else(misused).command;
    let outcome = std::panic::catch_unwind(|| dispatch(command));
    let bug = || {
        Error::host("judge has hit a fault of its own")
            .with_help("please report it, with the message above")
    };
    match outcome
        .unwrap_or_else(|_| Err(bug()))
        .and_then(|status| ui::check_stdout().map(|()| status))
    {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            // What goes wrong after Ctrl-C is most likely caused by it.
            let error = interrupt::check().err().unwrap_or(error);
            ui::print_error(&error);
            gradescope::record_failure(&error);
            ExitCode::from(match error.kind() {
                ErrorKind::Input => 2,
                ErrorKind::Host => 3,
                ErrorKind::Interrupted => 130,
            })
        }
    }
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Run(args) => run::run(&args),
        Command::List(args) => list::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Harden(args) => harden::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Completions(args) => Ok(manual::completions(&args)),
        Command::Man(_) => Ok(manual::man()),
        Command::Grade(args) => grade::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Init(args) => init::run(&args),
    }
}
