//! What each command does, with no printing and no arguments to parse.
//!
//! Each command has a file or folder of its own. Most are methods of [`Judge`] that take a request,
//! an [`Observer`] and a [`Cancel`] token, and return a typed report. A few that need no
//! `Judge`, such as `listen`, are plain functions.

pub mod check;
pub mod course;
pub mod doctor;
mod draft;
pub mod exchange;
pub mod export;
pub mod generate;
pub mod harden;
pub mod listen;
mod observer;
mod preparation;
pub mod run;
pub mod scaffold;
pub mod show;
pub mod solve;
pub mod stress;
pub mod watch;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use self::observer::Stage;
pub use self::observer::{Observer, Progress};
use crate::execute::{self, Overrides, Plan};
use crate::host::Host;
use crate::host::config::Config;
use crate::host::workspace::Workspace;
use crate::model::finding::{Code, Finding};
use crate::model::results::SubmissionResult;
use crate::package::{self, Package};
use crate::sandbox::{self, Mode};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::quantities::MIB;

/// A compiler needs this much room, whatever the problem's limit.
const LEAST_MEMORY_PER_JOB: u64 = 512 * MIB;

static IS_INITIALISED: AtomicBool = AtomicBool::new(false);

/// Must be called first thing in `main`, before any thread is started.
///
/// The sandbox starts the current executable again as its helper. In such a process this call does
/// the helper's work and then exits. In any other it makes sure that SIGCHLD is neither ignored nor
/// blocked and that the umask leaves the owner's rights, and returns.
pub fn init() {
    if sandbox::serve_if_helper() {
        std::process::exit(0);
    }
    sandbox::shed_hindrances();
    IS_INITIALISED.store(true, Ordering::Relaxed);
}

/// A project's settings and its cache, with which problems are loaded and judged.
pub struct Judge {
    workspace: Workspace,
    options: HostOptions,
}

/// What the command line says about loading and running. It overrides `judge.toml`.
#[derive(Debug, Clone, Copy, Default)]
pub struct HostOptions {
    pub jobs: Option<usize>,
    pub sandbox: Option<Mode>,
    /// Whether a problem whose settings cannot be read is judged by its tests alone.
    pub takes_bare_tests: bool,
}

impl Judge {
    /// Takes the settings of the nearest `judge.toml` from the working folder upward, or the
    /// defaults.
    ///
    /// It fails unless [`init`] has been called.
    pub fn open() -> Result<Self> {
        Self::open_with(Config::find(&[])?, HostOptions::default())
    }

    pub(crate) fn open_with(config: Config, options: HostOptions) -> Result<Self> {
        if !IS_INITIALISED.load(Ordering::Relaxed) {
            // Each helper would run the caller's `main`, and start a helper of its own.
            let error = Error::input("`judge::init` has not been called");
            return Err(error.with_help("call it first thing in `main`"));
        }
        Ok(Self {
            workspace: Workspace::open(config)?,
            options,
        })
    }

    /// Reads a problem, given as on the command line: a folder, a zip, a name in the project's
    /// `problems/`, or a built-in.
    pub fn load(&self, problem: &str, cancel: &Cancel) -> Result<Plan> {
        self.load_with(problem, &Overrides::default(), cancel)
    }

    pub(crate) fn load_with(
        &self,
        problem: &str,
        overrides: &Overrides,
        cancel: &Cancel,
    ) -> Result<Plan> {
        let package = package::load(
            problem,
            self.options.takes_bare_tests,
            &self.workspace,
            cancel,
        )?;
        Plan::resolve(package, &self.config().settings, overrides)
    }

    /// A problem with nothing but the loose tools in `overrides`.
    pub(crate) fn plan_of_loose_tools(&self, id: &str, overrides: &Overrides) -> Result<Plan> {
        let package = Package {
            id: id.to_owned(),
            ..Package::default()
        };
        Plan::resolve(package, &self.config().settings, overrides)
    }

    pub(crate) fn config(&self) -> &Config {
        &self.workspace.config
    }

    /// Why builds will not be kept for the next command, if they will not.
    pub(crate) fn cache_trouble(&self) -> Option<&Error> {
        self.workspace.cache_trouble.as_ref()
    }

    fn sandbox_mode(&self) -> Mode {
        self.options.sandbox.unwrap_or(self.config().sandbox)
    }

    /// As many as suit these problems, unless the user has chosen.
    fn jobs_for(&self, plans: &[&Plan]) -> usize {
        if let Some(chosen) = self.options.jobs.or(self.config().jobs) {
            return chosen;
        }
        // A run's output is kept in memory too.
        let needs = plans
            .iter()
            .map(|plan| plan.settings.memory().0 + plan.settings.output(0).0);
        sandbox::default_jobs(needs.fold(LEAST_MEMORY_PER_JOB, u64::max))
    }

    /// Starts the sandbox for these problems, and warns if it is weakened.
    fn start_host(
        &self,
        plans: &[&Plan],
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Host> {
        self.start_host_in(self.sandbox_mode(), plans, observer, cancel)
    }

    fn start_host_in(
        &self,
        mode: Mode,
        plans: &[&Plan],
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Host> {
        let host = Host::start(&self.workspace, mode, self.jobs_for(plans), cancel)?;
        if mode == Mode::Auto
            && let Some(shortfall) = host.sandbox.shortfall()
        {
            observer.warning(&format!(
                "{shortfall}. `judge doctor` says how to mend this"
            ));
        }
        if let Some(limit) = sandbox::inherited::on_address_space() {
            observer.warning(&format!(
                "{limit}, so a program that reserves more may fail"
            ));
        }
        Ok(host)
    }
}

/// The plan with all that only runs of its own solutions can tell: its time limit, if its package
/// leaves that open, and the cases of its suites. No format has both.
fn settle<'a>(plan: &'a Plan, host: &Host, observer: &dyn Observer) -> Result<Cow<'a, Plan>> {
    if plan.awaits_cases() {
        let _stage = Stage::begin(
            observer,
            &format!("listing the unit tests of {}", plan.id()),
        );
        return execute::with_cases_listed(host, plan).map(Cow::Owned);
    }
    if !plan.needs_timing {
        return Ok(Cow::Borrowed(plan));
    }
    let _stage = Stage::begin(observer, &format!("timing the solutions of {}", plan.id()));
    let derived = execute::derive_time_limit(host, plan)?;
    observer.note(&derived.explanation);
    Ok(Cow::Owned(plan.clone().with_time_limit(derived.limit)))
}

/// Says where a package bends its format, and what in it is not used. `check` shows these as
/// findings instead.
fn warn_of_deviations(plan: &Plan, observer: &dyn Observer) {
    let mut findings = plan.findings.clone();
    // Validators have no bearing on a verdict.
    findings.retain(|finding| finding.code != Code::ValidatorNotRun);
    for finding in Finding::merge_alike(findings) {
        let mut text = format!("{}: {}", finding.place(), finding.message);
        if let Some(help) = &finding.help {
            text += &format!("\nhelp: {help}");
        }
        observer.warning(&text);
    }
}

/// The first test that a submission fails and why, or else what kept it from being tested.
fn cause_of_failure(result: &SubmissionResult) -> Option<String> {
    let Some(test) = result.failures().next() else {
        return result.message.clone();
    };
    let message = test.message.as_deref().unwrap_or_default();
    Some(format!("{}: {message}", test.name))
}
