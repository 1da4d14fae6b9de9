//! `judge solve`

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::options::{Running, open_workspace};
use super::outputs::JsonOutput;
use super::{Status, ui};
use crate::host::config::Config;
use crate::model::results::SCHEMA;
use crate::package::{self, Overrides};
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text::Clean;
use crate::tools::{Data, Tools, solve_natively};

const LARGEST_INPUT: Size = Size(256 * MIB);

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge solve bishop2 board.txt\n  echo '4 4 4 5 5 4 6 5\n  2 4 3 3 3 6 4 6' | judge solve solitaire"
)]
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

pub fn run(args: &Args) -> Result<Status> {
    // A wrong name is reported before waiting for input, and Ctrl-C is not caught until that wait is over.
    let config = Config::find(&[])?;
    let built_in = package::built_in(&args.problem, &config)?;
    args.output.prepare(&config)?;
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let place = file.unwrap_or(Path::new("standard input"));
    if file.is_none() && std::io::stdin().is_terminal() {
        ui::note("type the input, then Ctrl-D");
    }
    let input = match file {
        Some(file) => read(std::fs::File::open(file).reading(file)?, place)?,
        None => read(std::io::stdin().lock(), place)?,
    };
    let (id, answer) = match built_in {
        Some(native) => (
            native.id.into(),
            solve_natively(native, &input).map_err(|error| error.about(place.display()))?,
        ),
        None => solve_loaded(args, input, place)?,
    };
    if !args.output.is_on_stdout() {
        ui::emit(|out| out.write_all(&answer));
    }
    args.output.write(
        &json!({"schema": SCHEMA, "problem": id, "answer": String::from_utf8_lossy(&answer)}),
    )?;
    Ok(Status::AsExpected)
}

/// The problem's id, and the answer.
fn solve_loaded(args: &Args, input: Vec<u8>, place: &Path) -> Result<(String, Vec<u8>)> {
    let workspace = open_workspace(&[])?;
    let problems = [package::load(
        &args.problem,
        &workspace,
        &Overrides::default(),
    )?];
    let [problem] = &problems;
    let answer = match problem.native.filter(|_| problem.reference.is_none()) {
        Some(native) => {
            solve_natively(native, &input).map_err(|error| error.about(place.display()))?
        }
        None if problem.is_dialogue() => {
            let error = Error::input(format!(
                "{} is interactive, so an input has no answer by itself",
                problem.id
            ));
            return Err(error.with_help("use `judge run`"));
        }
        None => {
            let host = args.running.start(&workspace, &problems)?;
            let tools = Tools::new(&host, problem);
            // Only a warning: without its group, an input may well break the validator's arguments.
            if let Ok(Some(objection)) = tools.validate(&input, &problem.default_rules) {
                ui::warn(&format!(
                    "{}: the validator rejects it: {}",
                    place.display(),
                    objection.message
                ));
            }
            tools
                .solve(&Data::from(input), &problem.default_rules)?
                .bytes()?
        }
    };
    Ok((problem.id.clone(), answer))
}

fn read(source: impl Read, place: &Path) -> Result<Vec<u8>> {
    let mut input = Vec::with_capacity(4 * MIB as usize);
    if Clean::new(source)
        .take(LARGEST_INPUT.0 + 1)
        .read_to_end(&mut input)
        .reading(place)? as u64
        > LARGEST_INPUT.0
    {
        return Err(Error::too_large(place, LARGEST_INPUT));
    }
    Ok(input)
}
