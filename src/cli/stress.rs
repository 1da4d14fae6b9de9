//! `judge stress`

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::options::{Building, Running, open_workspace, warn_of_deviations};
use super::outputs::{JsonOutput, prepare_folder};
use super::ui::Progress;
use super::{Status, ui};
use crate::build::{BuildError, Source};
use crate::execute::Judge;
use crate::model::results::{Report, SubmissionResult};
use crate::model::settings::Settings;
use crate::model::verdict::Verdict;
use crate::package::{self, Convention, Generator, Overrides, Problem, Tool};
use crate::report::terminal::{self, bold, dim, name};
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::text::{self, count, shell_word};
use crate::workflow::stress::{Counterexample, Search};

const LARGEST_IN_JSON: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(
    override_usage = "judge stress [OPTIONS] PROBLEM SUBMISSION\n       judge stress [OPTIONS] SUBMISSION --generator FILE --reference FILE",
    after_help = "\
Examples:
  judge stress bishop2 a.cpp --out found
  judge stress a.cpp --generator gen.py --reference brute.py --validator check_input.py"
)]
pub struct Args {
    /// A problem with a generator and a reference; or, with those given as options, the submission
    problem: String,
    /// A source file, a folder of sources or an executable
    submission: Option<PathBuf>,
    /// How long to search; shrinking may take as long again
    #[arg(long, value_name = "TIME", default_value = "10s")]
    budget: Time,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Chooses the sequence of inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only inputs of this family; `judge show` lists them
    #[arg(long)]
    family: Option<String>,
    /// The largest size to ask of a generator
    #[arg(long, value_name = "N")]
    max_size: Option<NonZeroU32>,
    /// Write the counterexample to this folder, as NAME.in and NAME.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A program that prints an input; its arguments are a seed and a size
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    generator: Option<PathBuf>,
    /// A right solution
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    reference: Option<PathBuf>,
    /// A program that exits with 0 on a valid input; it lets the input be shrunk further
    #[arg(long, value_name = "FILE", help_heading = "Loose tools")]
    validator: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub fn run(args: &Args) -> Result<Status> {
    let submission = args
        .submission
        .clone()
        .unwrap_or_else(|| args.problem.clone().into());
    let workspace = open_workspace(std::slice::from_ref(&submission))?;
    args.output.prepare(&workspace.config)?;
    let overrides = Overrides {
        settings: args.settings.clone(),
        ..Overrides::default()
    };
    let mut problem = match (&args.submission, &args.generator) {
        (Some(_), _) => package::load(&args.problem, &workspace, &overrides)?,
        (None, Some(_)) => package::blank(&workspace, &overrides)?,
        (None, None) => {
            let error = Error::input(
                "stress needs a problem and a submission, or a submission and a generator",
            );
            return Err(error.with_help(
                "try `judge stress bishop2 a.cpp` or `judge stress a.cpp --generator gen.py --reference brute.py`",
            ));
        }
    };
    add_loose_tools(args, &mut problem)?;
    warn_of_deviations(&problem);
    args.out
        .iter()
        .try_for_each(|folder| prepare_folder(folder))?;
    let mut problems = [problem];
    let host = args.running.start_judging(&workspace, &mut problems)?;
    let judge = Judge::new(&host, &problems[0])?;
    let max_size = args.max_size.map_or(u32::MAX, Into::into);
    let search = Search {
        max_size,
        ..Search::new(&judge, args.family.as_deref(), args.seed)?
    };
    let shown = submission.display().to_string();

    let progress = Progress::start(&format!("building {shown}"), None);
    let program =
        match host
            .builder
            .build(&args.building.source(&host, judge.problem(), &submission)?)
        {
            Ok(program) => program,
            Err(BuildError::Rejected(messages)) => {
                let result = judge.unjudged(&shown, Verdict::CompileError, Some(messages));
                ui::say(terminal::in_full(&result, None));
                return args
                    .output
                    .write(&Report::of(vec![result]))
                    .map(|()| Status::Rejected);
            }
            Err(
                BuildError::Unrecognised(error)
                | BuildError::NoToolchain(error)
                | BuildError::Failed(error),
            ) => {
                return Err(error);
            }
        };
    judge.tools.build_for_fresh_cases()?;
    search
        .vet_generators()?
        .iter()
        .for_each(|warning| ui::warn(warning));
    let started = Instant::now();
    let tries = std::sync::atomic::AtomicUsize::new(0);
    let on_try = || {
        progress.show(|| {
            format!(
                "{} tried",
                count(
                    tries.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                    "input"
                )
            )
        })
    };
    let (tried, found) = search.find(
        &program,
        0..args.count.unwrap_or(usize::MAX),
        started + args.budget.0,
        &on_try,
    )?;
    progress.show(|| "shrinking".into());
    let found = found
        .map(|found| search.shrink(&program, found, Instant::now() + args.budget.0))
        .transpose()?;
    drop(progress);

    let effort = format!(
        "({}, {} in {:.1} s)",
        name(&program.language),
        count(tried, "input"),
        started.elapsed().as_secs_f64()
    );
    ui::say(format!(
        "{}  {}  {}\n",
        bold(name(&judge.problem().id)),
        bold(name(&shown)),
        dim(effort)
    ));
    let verdict = found
        .as_ref()
        .map_or(Verdict::Accepted, |found| found.result.verdict);
    let (tests, language) = (
        found.iter().map(|found| found.result.clone()).collect(),
        program.language.clone(),
    );
    let mut report = json!(Report::of(vec![SubmissionResult {
        tests,
        language,
        test_count: tried,
        ..judge.unjudged(&shown, verdict, None)
    }]));
    report["counterexample"] = match &found {
        Some(found) => present(args, found, &submission, judge.problem())?,
        None => {
            ui::say(format!(
                "  {} No difference found. A longer --budget or another --seed tries more.\n",
                terminal::tick(true)
            ));
            json!(null)
        }
    };
    args.output.write(&report)?;
    crate::support::interrupt::check()?;
    Ok(if found.is_some() {
        Status::Rejected
    } else {
        Status::AsExpected
    })
}

fn add_loose_tools(args: &Args, problem: &mut Problem) -> Result<()> {
    let tool = |path: &Option<PathBuf>| {
        path.as_ref()
            .map(|path| path.metadata().reading(path).map(|_| Source::tool(path)))
            .transpose()
    };
    if let Some(source) = tool(&args.generator)? {
        let generator = Generator::program(files::stem_of(&source.path), source);
        problem.generators = vec![Generator {
            max_size: args.max_size.map_or(generator.max_size, Into::into),
            ..generator
        }];
    }
    if let Some(source) = tool(&args.validator)? {
        problem.validators = vec![Tool::new(source, Convention::Testlib)];
    }
    problem.reference = tool(&args.reference)?.or(problem.reference.take());
    Ok(())
}

/// Prints and saves the counterexample, and gives it as JSON.
fn present(
    args: &Args,
    found: &Counterexample<'_>,
    submission: &Path,
    problem: &Problem,
) -> Result<serde_json::Value> {
    let Counterexample {
        case,
        result,
        origin,
        ..
    } = found;
    let (input, answer) = (
        case.input.start(LARGEST_IN_JSON)?,
        case.answer.start(LARGEST_IN_JSON)?,
    );
    let evidence = crate::model::results::Evidence {
        input: text::excerpt(&input, 30, 100),
        ..*result.evidence.clone().unwrap_or_default()
    };
    let mut page = terminal::failure(result) + &terminal::evidence(&evidence);
    let size = Size(case.input.size());
    let history = match found.found_bytes {
        before if before > size.0 => format!("shrunk from {} to {size}", Size(before)),
        _ => size.to_string(),
    };
    let remark = match () {
        _ if found.may_shrink_further => "; a longer --budget may shrink it further",
        _ if !problem.has_validator() => "; with a --validator it could be shrunk further",
        _ => "",
    };
    page += &format!(
        "  {}\n",
        dim(name(&format!("found with {origin}; {history}{remark}")))
    );
    // The seed alone decides the result, so the same command gives the same input.
    let mut again: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| shell_word(&word.to_string_lossy()))
        .collect();
    let mut saved = None;
    if let Some(folder) = &args.out {
        let named = crate::tools::Case {
            name: format!("stress-{}", &case.input.sha256()?[..8]),
            ..case.clone()
        };
        let path = saved.insert(named.save(folder)?);
        let [folder, submission] =
            [folder, submission].map(|path| shell_word(&path.to_string_lossy()));
        again = vec!["run".into()];
        again.extend(match args.submission {
            Some(_) => vec![
                shell_word(&args.problem),
                submission,
                "--tests".into(),
                folder,
            ],
            None => vec![folder, submission],
        });
        again.extend(
            args.settings
                .as_flags()
                .iter()
                .map(|word| shell_word(word))
                .chain(args.building.sanitize.then(|| "--sanitize".into())),
        );
        page += &format!("Saved as {}\n", name(&path.to_string_lossy()));
    } else {
        again.push("--out found".into());
    }
    ui::say(page + &format!("Reproduce: judge {}\n", name(&again.join(" "))));
    Ok(json!({
        "input": String::from_utf8_lossy(&input),
        "answer": String::from_utf8_lossy(&answer),
        "bytes": size.0,
        "file": saved.map(|path| path.display().to_string()),
        "family": origin.family.name,
        "seed": origin.seed,
        "size": origin.size,
    }))
}
