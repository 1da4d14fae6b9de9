//! `judge solve`

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::cli::options::Running;
use crate::cli::outputs::JsonOutput;
use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, open_judge};
use crate::host::config::Config;
use crate::package;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::workflow::solve::{self, SolveRequest};

const LARGEST_INPUT: Size = Size(256 * MIB);
/// Room for most inputs, so that the buffer is not moved as it grows.
const USUAL_INPUT: usize = 4 << 20;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge solve bishop2 board.txt
  echo '4 4 4 5 5 4 6 5
  2 4 3 3 3 6 4 6' | judge solve solitaire")]
pub struct Args {
    /// A problem with a reference solution
    problem: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    // A wrong name is reported before waiting for input, and Ctrl-C is not caught until that wait
    // is over.
    let config = Config::find(&[])?;
    let problem = package::find(&args.problem, &config)?;
    args.output.prepare(&config)?;
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let input_name = file.unwrap_or(Path::new("standard input"));
    let input = match file {
        Some(path) => read_input(File::open(path).reading(path)?, input_name)?,
        None => {
            if io::stdin().is_terminal() {
                ui::note("type the input, then Ctrl-D");
            }
            read_input(io::stdin().lock(), input_name)?
        }
    };

    let request = SolveRequest {
        input: &input,
        input_name,
    };
    let report = match solve::solve_without_loading(&problem, &request) {
        Some(outcome) => outcome?,
        None => {
            let judge = open_judge(&[], &args.running, cancel)?;
            let plan = judge.load(&args.problem, cancel)?;
            judge.solve(&plan, &request, &Terminal, cancel)?
        }
    };
    if !args.output.is_on_stdout() {
        ui::emit(|out| out.write_all(&report.answer.0));
    }
    args.output.write(&report)?;
    Ok(Status::AsExpected)
}

fn read_input(source: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut input = Vec::with_capacity(USUAL_INPUT);
    source
        .take(LARGEST_INPUT.0 + 1)
        .read_to_end(&mut input)
        .reading(name)?;
    if input.len() as u64 > LARGEST_INPUT.0 {
        return Err(Error::too_large(name, LARGEST_INPUT));
    }
    Ok(input)
}
