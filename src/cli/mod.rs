//! Arguments, signals, progress and the exit status. This is the only code that prints or knows
//! clap.

mod commands;
mod destination;
mod gradescope;
mod hand_back;
mod help;
mod options;
mod outputs;
mod ui;
mod values;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use self::commands::Command;
use self::options::Running;
use crate::host::config::Config;
use crate::model::results::Report;
use crate::sandbox::inherited;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, ErrorKind, Result};
use crate::workflow::Judge;

/// Judges programs: builds them, runs them confined and under limits, and says AC, WA, TLE or RE
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  judge run                      judge the bundled submissions, to see every verdict
  judge run a.cpp                judge a program on the tests beside it
  judge stress bishop2 a.cpp     find the smallest input that breaks it
  judge init problem sum         start a problem from a working example
  judge grade sum class/         grade a folder or zip of students on it
  judge help grade               see a command's options and examples

Exit status:
  0    all was as expected
  1    a program was rejected, or a check failed
  2    bad usage, settings or problem data
  3    a fault of the problem or the host (JE)
  130  interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a command that ran to its end went, from best to worst. The number is the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AsExpected = 0,
    Rejected = 1,
    JudgeFault = 3,
}

pub fn main() -> ExitCode {
    let command = parse_arguments();
    let cancel = Cancel::new();
    match run_catching_panics(command, &cancel) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            // What goes wrong after Ctrl-C is most likely caused by it.
            let error = cancel.check().err().unwrap_or(error);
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

/// Exits on bad usage, or after printing the help.
fn parse_arguments() -> Command {
    let matches = help::with_grouped_commands(Cli::command()).try_get_matches();
    match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => {
            gradescope::begin(std::env::args_os());
            cli.command
        }
        // Asking for help writes no file.
        Err(help) if !help.use_stderr() => help.exit(),
        Err(misuse) => {
            gradescope::begin(std::env::args_os());
            let message = misuse.to_string();
            gradescope::record_failure(&Error::input(message.trim_start_matches("error: ")));
            misuse.exit()
        }
    }
}

fn run_catching_panics(command: Command, cancel: &Cancel) -> Result<Status> {
    let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(|| command.run(cancel))) else {
        return Err(Error::of_panic());
    };
    let status = outcome?;
    ui::check_stdout()?;
    Ok(status)
}

/// The first step of most commands. A `judge.toml` inside any of `untrusted` does not count.
fn open_judge(untrusted: &[PathBuf], running: &Running, cancel: &Cancel) -> Result<Judge> {
    catch_signals(cancel)?;
    open_judge_again(untrusted, running)
}

fn catch_signals(cancel: &Cancel) -> Result<()> {
    // A second signal does nothing more: `timeout` and CI runners send each one twice.
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, cancel.flag()).trying_to("catch signals")?;
    }
    inherited::raise_soft_limits();
    // A write past `ulimit -f` then fails with an error, where it would end the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).trying_to("catch signals")?;
    Ok(())
}

/// For a command that has caught the signals already.
fn open_judge_again(untrusted: &[PathBuf], running: &Running) -> Result<Judge> {
    let judge = Judge::open_with(Config::find(untrusted)?, running.host_options())?;
    if let Some(trouble) = judge.cache_trouble() {
        ui::warn(&format!(
            "{}; builds will not be kept. Set XDG_CACHE_HOME to a writable folder",
            trouble.message()
        ));
    }
    Ok(judge)
}

impl Status {
    fn rejected_if(has_failed: bool) -> Self {
        if has_failed {
            Self::Rejected
        } else {
            Self::AsExpected
        }
    }

    /// That of the worst result.
    fn of_results(report: &Report) -> Self {
        // Skipping everything proves nothing.
        let is_all_skipped = report.results.is_empty() && !report.skipped.is_empty();
        if is_all_skipped || report.has_judge_error() {
            return Self::JudgeFault;
        }
        Self::rejected_if(report.results.iter().any(|result| !result.is_as_expected()))
    }
}
