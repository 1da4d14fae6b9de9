//! Where reports go. The paths are tried before the long run, and the files replaced atomically after it.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{gradescope, ui};
use crate::host::config::Config;
use crate::model::results::{Report, SubmissionResult};
use crate::report;
use crate::report::gradescope::Results;
use crate::report::privacy::Detail;
use crate::support::error::{Context, Error, Result};
use crate::support::files;

type Format = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// Whom a format is for. `--detail` never thins what only staff read.
#[derive(PartialEq)]
enum Reader {
    Staff,
    Anyone,
}

/// For commands whose only report is JSON.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct JsonOutput {
    /// Write JSON to this file; - for standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Reports")]
    pub json: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    #[command(flatten)]
    json: JsonOutput,
    /// Write JUnit XML, for GitLab and other CI systems
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write CSV: a row for each student, finding or submission
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write Gradescope's results.json, and keep it current after each test
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// What the terminal and reports other than JSON and CSV reveal [default: samples for Gradescope, GitHub and feedback; else full]
    #[arg(long, value_name = "LEVEL")]
    pub detail: Option<Detail>,
}

impl JsonOutput {
    pub fn prepare(&self, config: &Config) -> Result<()> {
        prepare(self.json.as_deref().as_slice(), config)
    }

    pub fn write(&self, value: &impl Serialize) -> Result<()> {
        self.json
            .iter()
            .try_for_each(|path| deliver(path, |out| report::json::write(value, out)))
    }

    pub fn is_on_stdout(&self) -> bool {
        self.json.as_deref().is_some_and(is_stdout)
    }
}

impl Outputs {
    /// Every format but Gradescope's, which has a keeper of its own.
    fn wanted(&self) -> impl Iterator<Item = (&Path, Format, Reader)> {
        let formats: [(&Option<PathBuf>, Format, Reader); _] = [
            (
                &self.json.json,
                |all, out| report::json::write(all, out),
                Reader::Staff,
            ),
            (&self.csv, report::csv::write, Reader::Staff),
            (&self.junit, report::junit::write, Reader::Anyone),
            (&self.html, report::html::write, Reader::Anyone),
            (&self.markdown, report::markdown::write, Reader::Anyone),
        ];
        formats
            .into_iter()
            .filter_map(|(path, format, reader)| Some((path.as_deref()?, format, reader)))
    }

    pub fn prepare(&self, config: &Config) -> Result<()> {
        let paths: Vec<_> = self
            .wanted()
            .map(|(path, ..)| path)
            .chain(self.gradescope.as_deref())
            .collect();
        prepare(&paths, config)?;
        gradescope::show_error_to_student(self.detail == Some(Detail::Full));
        Ok(())
    }

    /// CheckerScoring the error that will end the command as one about the submission, which its author must read.
    pub fn for_the_student(&self, error: Error) -> Error {
        gradescope::show_error_to_student(true);
        error
    }

    /// What the terminal may show of a result: in a student's CI it is a log that they read.
    pub fn for_the_terminal(&self, result: &SubmissionResult) -> SubmissionResult {
        Report::of(vec![result.clone()])
            .for_students(self.detail.unwrap_or(Detail::Full))
            .results
            .remove(0)
    }

    /// Rewrites the Gradescope file with the results so far. `report` is called only if there is such
    /// a file, and by one thread at a time.
    pub fn checkpoint(&self, report: impl FnOnce() -> Report) -> Result<()> {
        let Some(path) = self.gradescope.as_deref().filter(|path| !is_stream(path)) else {
            return Ok(());
        };
        // A report that does not suit Gradescope is refused at the end, when the others are safe.
        gradescope::update(path, || {
            Results::of(&report(), self.detail.unwrap_or_default()).ok()
        })
    }

    /// One that fails does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<()> {
        let veiled = self
            .detail
            .filter(|&detail| detail != Detail::Full)
            .map(|detail| report.for_students(detail));
        let mut outcomes = Vec::new();
        for (path, format, reader) in self.wanted() {
            let shown = veiled
                .as_ref()
                .filter(|_| reader == Reader::Anyone)
                .unwrap_or(report);
            outcomes.push(deliver(path, |out| format(shown, out)));
        }
        if let Some(path) = &self.gradescope {
            let results = Results::of(report, self.detail.unwrap_or_default());
            outcomes.push(results.and_then(|results| gradescope::update(path, || Some(results))));
        }
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // Findings are for whoever sets the problem; anything else may be in a student's repository.
            let usual = if report.findings.is_some() {
                Detail::Full
            } else {
                Detail::default()
            };
            tell_github(&report.for_students(self.detail.unwrap_or(usual)));
        }
        outcomes.into_iter().collect()
    }
}

fn tell_github(report: &Report) {
    // The runner reads commands from both streams, and standard output may hold a report.
    let _ = io::stderr().write_all(report::github::annotations(report).as_bytes());
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let appended = OpenOptions::new()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| {
            // The limit is for the whole step, which may have written some already.
            let room = report::markdown::LARGEST.saturating_sub(file.metadata()?.len() as usize);
            writeln!(file, "\n{}", report::markdown::within(report, room))
        });
    if let Err(error) = appended.writing(path.as_ref()) {
        ui::warn(&format!("there is no step summary: {}", error.message()));
    }
}

/// Whether what is written there cannot be taken back.
pub fn is_stream(path: &Path) -> bool {
    is_stdout(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

fn prepare(paths: &[&Path], config: &Config) -> Result<()> {
    let place = |path: &Path| {
        std::path::absolute(if is_stdout(path) {
            Path::new("-")
        } else {
            path
        })
        .ok()
    };
    for (index, path) in paths.iter().enumerate() {
        if paths[..index]
            .iter()
            .any(|earlier| place(earlier) == place(path))
            && *path != Path::new("/dev/null")
        {
            return Err(
                Error::input(format!("two reports are sent to `{}`", path.display()))
                    .with_help("give each its own file"),
            );
        } else if is_stdout(path) {
            ui::reserve_stdout();
        } else if path.is_dir() || (path.exists() && config.languages.of_file(path).is_some()) {
            let error = Error::in_file(
                path,
                "a report cannot be written over a folder or a source file",
            );
            return Err(error.with_help(
                "the word after a report's option is its file; - means standard output",
            ));
        } else if is_an_input(path) {
            let error = Error::in_file(
                path,
                "a report cannot be written over a file that judge reads",
            );
            return Err(error.with_help("give the report another name"));
        } else if !path.exists() || path.is_file() {
            prepare_folder(files::parent_of(path))?;
        }
    }
    Ok(())
}

/// Whether this is a problem's file, or one that the command line names a second time.
pub fn is_an_input(path: &Path) -> bool {
    const OF_PROBLEMS: [&str; 8] = ["in", "ans", "out", "a", "toml", "yaml", "zip", "kpp"];
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
        return false;
    };
    let words = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let names_it = |word: &String| {
        let value = word
            .split_once('=')
            .filter(|_| word.starts_with("--"))
            .map_or(word.as_str(), |(_, value)| value);
        Path::new(value)
            .canonicalize()
            .is_ok_and(|other| other == real)
    };
    // Results and logs are often named `.out`, so only one that has an input beside it counts.
    let extension = files::extension_of(path).to_lowercase();
    let is_problem_file = OF_PROBLEMS.contains(&extension.as_str())
        && (extension != "out" || path.with_extension("in").exists());
    is_problem_file || path.ends_with("problem.xml") || words.filter(names_it).count() > 1
}

/// Makes sure that files can be written in `folder`, creating it if need be.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    let unusable = |cause| {
        Error::input(format!("cannot write in {}: {cause}", folder.display()))
            .with_help("choose another place")
    };
    tried.map(drop).map_err(unusable)
}

pub fn deliver(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(path) {
        ui::emit(write);
        return Ok(());
    }
    files::replace(path, write)
}
