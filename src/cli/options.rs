//! Options that several commands share, and the steps that they all begin with.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::ui::{self, Progress};
use crate::build::Source;
use crate::builtin;
use crate::execute;
use crate::host::workspace::{Host, Workspace};
use crate::model::finding::Code;
use crate::package::{self, Problem};
use crate::sandbox::{self, Mode};
use crate::support::error::{Context, Result};
use crate::support::interrupt;
use crate::support::quantities::MIB;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many programs run at once [default: what the CPUs and memory allow]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroU16>,
    /// What to do where a protection is missing [default: auto]
    #[arg(long, value_name = "MODE")]
    pub sandbox: Option<Mode>,
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Building")]
pub struct Building {
    /// The language's id, if the extension does not tell it; `judge doctor` lists them
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    /// Build C and C++ with sanitizers, to show the line of a memory fault or undefined behaviour
    #[arg(long)]
    pub sanitize: bool,
}

/// `submissions` are the paths whose own `judge.toml`, if any, must not count.
pub fn open_workspace(submissions: &[PathBuf]) -> Result<Workspace> {
    interrupt::catch_signals()?;
    let workspace = Workspace::open(submissions)?;
    if let Some(trouble) = &workspace.cache_trouble {
        ui::warn(&format!(
            "{}; builds will not be kept. Set XDG_CACHE_HOME to a writable folder",
            trouble.message()
        ));
    }
    Ok(workspace)
}

/// For a command given no problem: the one in the working folder, else the project's, else the built-ins.
pub fn default_problems(workspace: &Workspace) -> Result<Vec<String>> {
    if package::is_problem_folder(Path::new(".")) {
        return Ok(vec![".".into()]);
    }
    let project: Vec<_> = package::in_project(&workspace.config)?
        .into_iter()
        .map(|(_, path)| path.display().to_string())
        .collect();
    Ok(if project.is_empty() {
        builtin::ALL.iter().map(|native| native.id.into()).collect()
    } else {
        project
    })
}

/// Says where a package bends its format. `check` shows these as findings instead.
pub fn warn_of_deviations(problem: &Problem) {
    for finding in problem
        .findings
        .iter()
        .filter(|finding| finding.code == Code::PackageDeviation)
    {
        ui::warn(&format!(
            "{}: {}",
            finding.file.as_deref().unwrap_or_default(),
            finding.message
        ));
    }
}

impl Running {
    pub fn mode(&self, workspace: &Workspace) -> Mode {
        self.sandbox.unwrap_or(workspace.config.sandbox)
    }

    /// As many as suit these problems, unless the user has chosen.
    pub fn jobs(&self, workspace: &Workspace, problems: &[Problem]) -> usize {
        // The output is kept in memory too, and a compiler needs room whatever the limit.
        let needs = problems
            .iter()
            .map(|problem| problem.settings.memory().0 + problem.settings.output(0).0);
        let fitting = || sandbox::default_jobs(needs.fold(512 * MIB, u64::max));
        self.jobs
            .map(|jobs| jobs.get().into())
            .or(workspace.config.jobs)
            .unwrap_or_else(fitting)
    }

    /// Starts the sandbox, and warns if it is weakened.
    pub fn start(&self, workspace: &Workspace, problems: &[Problem]) -> Result<Host> {
        let host = Host::start(
            workspace,
            self.mode(workspace),
            self.jobs(workspace, problems),
        )?;
        if let Some(shortfall) = host
            .sandbox
            .shortfall()
            .filter(|_| self.mode(workspace) == Mode::Auto)
        {
            ui::warn(&format!(
                "{shortfall}. `judge doctor` says how to mend this"
            ));
        }
        Ok(host)
    }

    /// The same, and works out the time limits that packages leave open.
    pub fn start_judging(&self, workspace: &Workspace, problems: &mut [Problem]) -> Result<Host> {
        let host = self.start(workspace, problems)?;
        problems
            .iter_mut()
            .try_for_each(|problem| settle_time_limit(&host, problem))?;
        Ok(host)
    }
}

pub fn settle_time_limit(host: &Host, problem: &mut Problem) -> Result<()> {
    let _progress = problem
        .timing
        .is_derived
        .then(|| Progress::start(&format!("timing the solutions of {}", problem.id), None));
    execute::settle_time_limit(host, problem)?
        .iter()
        .for_each(|arithmetic| ui::note(arithmetic));
    Ok(())
}

impl Building {
    pub fn source(&self, host: &Host, problem: &Problem, path: &Path) -> Result<Source> {
        path.metadata().reading(path)?;
        self.language
            .iter()
            .try_for_each(|id| host.builder.languages.named(id).map(drop))?;
        host.sandbox.hide(path);
        Ok(Source {
            language: self.language.clone(),
            sanitize: self.sanitize,
            ..problem.submission(path)
        })
    }
}
