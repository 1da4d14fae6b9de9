//! Which reports are wanted, and how much each of them may reveal.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::destination::{self, deliver, is_stream};
use super::values::{DetailValue, VisibilityValue};
use super::{gradescope, ui};
use crate::host::config::Config;
use crate::model::results::{Report, SubmissionResult};
use crate::report::gradescope::ResultsFile;
use crate::report::privacy::Detail;
use crate::report::{csv, github, html, json, junit, markdown};
use crate::support::error::{Context, Result};

type ReportFormat = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// One report that has been asked for.
struct Wanted<'a> {
    path: &'a Path,
    format: ReportFormat,
    readers: Readers,
}

#[derive(Clone, Copy)]
enum Readers {
    /// `--detail` never thins what only they read.
    Staff,
    Anyone,
}

/// For commands whose only report is JSON.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct JsonOutput {
    /// Write JSON to this file; - for standard output
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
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
    /// When Gradescope shows the score and the hidden tests [default: the assignment's, else visible]
    #[arg(long, value_name = "WHEN", requires = "gradescope")]
    visibility: Option<VisibilityValue>,
    /// What the terminal and reports other than JSON and CSV reveal [default: samples for
    /// Gradescope, GitHub and feedback; else full]
    #[arg(long, value_name = "LEVEL")]
    detail: Option<DetailValue>,
}

impl JsonOutput {
    pub fn prepare(&self, config: &Config) -> Result<()> {
        destination::prepare(self.json.as_deref().as_slice(), config)
    }

    pub fn write(&self, report: &impl Serialize) -> Result<()> {
        match &self.json {
            Some(path) => deliver(path, |out| json::write(report, out)),
            None => Ok(()),
        }
    }

    pub fn is_on_stdout(&self) -> bool {
        self.json.as_deref().is_some_and(destination::is_stdout)
    }
}

impl Outputs {
    /// Every format but Gradescope's, which has a keeper of its own.
    fn wanted<'a>(&'a self) -> Vec<Wanted<'a>> {
        let mut wanted = Vec::new();
        let mut offer = |path: &'a Option<PathBuf>, format: ReportFormat, readers: Readers| {
            if let Some(path) = path {
                wanted.push(Wanted {
                    path,
                    format,
                    readers,
                });
            }
        };
        offer(
            &self.json.json,
            |report, out| json::write(report, out),
            Readers::Staff,
        );
        offer(&self.csv, csv::write, Readers::Staff);
        offer(&self.junit, junit::write, Readers::Anyone);
        offer(&self.html, html::write, Readers::Anyone);
        offer(&self.markdown, markdown::write, Readers::Anyone);
        wanted
    }

    /// Absent if the user has not chosen, since the default depends on the format.
    pub fn detail(&self) -> Option<Detail> {
        self.detail.map(Into::into)
    }

    pub fn paths(&self) -> Vec<&Path> {
        let mut paths: Vec<&Path> = self.wanted().iter().map(|wanted| wanted.path).collect();
        paths.extend(self.gradescope.as_deref());
        paths
    }

    pub fn is_for_gradescope(&self) -> bool {
        self.gradescope.is_some()
    }

    /// Tries the paths before the long run.
    pub fn prepare(&self, config: &Config) -> Result<()> {
        destination::prepare(&self.paths(), config)?;
        gradescope::show_error_to_student(self.detail() == Some(Detail::Full));
        Ok(())
    }

    /// What the terminal may show of a result: in a student's CI it is a log that they read.
    pub fn for_the_terminal(&self, result: &SubmissionResult) -> SubmissionResult {
        let report = Report::of(vec![result.clone()]);
        report
            .for_students(self.detail().unwrap_or(Detail::Full))
            .results
            .remove(0)
    }

    /// A thinned copy, if `--detail` asks for one.
    pub fn thinned(&self, report: &Report) -> Option<Report> {
        match self.detail()? {
            Detail::Full => None,
            detail => Some(report.for_students(detail)),
        }
    }

    /// Rewrites the Gradescope file with the results so far. `report` is called only if there is
    /// such a file, and by one thread at a time.
    pub fn checkpoint(&self, report: &dyn Fn() -> Report) {
        if let Some(path) = &self.gradescope
            && !is_stream(path)
        {
            // Any error comes up again when the final report is written, after the others are safe.
            let _ = gradescope::update(path, || self.for_gradescope(&report()));
        }
    }

    fn for_gradescope(&self, report: &Report) -> Result<ResultsFile> {
        let visibility = self.visibility.map(Into::into);
        ResultsFile::of(report, self.detail().unwrap_or_default(), visibility)
    }

    /// Whether some report would show the submissions' code.
    pub fn shows_code(&self) -> bool {
        self.html.is_some()
    }

    /// One that fails does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<()> {
        let thinned = self.thinned(report);
        let mut outcomes = Vec::new();
        for Wanted {
            path,
            format,
            readers,
        } in self.wanted()
        {
            let shown = match readers {
                Readers::Staff => report,
                Readers::Anyone => thinned.as_ref().unwrap_or(report),
            };
            outcomes.push(deliver(path, |out| format(shown, out)));
        }
        if let Some(path) = &self.gradescope {
            outcomes.push(gradescope::update(path, || self.for_gradescope(report)));
        }
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // Findings are for whoever sets the problem. Anything else may be in a student's
            // repository.
            let usual = if report.findings.is_some() {
                Detail::Full
            } else {
                Detail::default()
            };
            tell_github(&report.for_students(self.detail().unwrap_or(usual)));
        }
        outcomes.into_iter().collect()
    }
}

fn tell_github(report: &Report) {
    // The runner reads commands from both streams, and standard output may hold a report.
    let _ = io::stderr().write_all(github::annotations(report).as_bytes());
    if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY")
        && !path.is_empty()
        && let Err(error) = append_step_summary(Path::new(&path), report).writing(Path::new(&path))
    {
        ui::warn(&format!("there is no step summary: {}", error.message()));
    }
}

fn append_step_summary(path: &Path, report: &Report) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    // The limit is for the whole step, which may have written some already.
    let room = markdown::LARGEST.saturating_sub(file.metadata()?.len() as usize);
    writeln!(file, "\n{}", markdown::within(report, room))
}
