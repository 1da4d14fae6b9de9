//! The backend that confines programs.
//!
//! At its start the runner gives up all privileges and installs a seccomp filter, which every
//! program then inherits for free. Each program also gets a Landlock domain, resource limits and a
//! process group that it cannot leave. While it runs, the runner answers the calls that the filter
//! holds back, and samples the process tree in `/proc`.
#![allow(unsafe_code)]

mod bpf;
mod filter;
mod folder_gauge;
mod guards;
mod held;
mod lifeline;
mod meter;
mod policy;
mod procfs;
mod rules;
mod shared_memory;
mod spawn;
mod startup;
mod tree;
mod watch;

use std::io;
use std::os::fd::OwnedFd;

use self::filter::Filter;
use self::folder_gauge::FolderGauge;
use self::guards::Guards;
use self::lifeline::Lifeline;
use self::rules::LandlockRules;
pub use self::tree::activity;
use super::backend::{Backend, Lifespan, Runner};
use super::channel::Channel;
use super::runner_process::RunnerProcess;
use crate::model::protection::Protection;

pub const NAME: &str = "linux";

pub struct Linux;

impl Backend for Linux {
    fn start_runner(&self) -> io::Result<Box<dyn Runner>> {
        let mut command = RunnerProcess::command(NAME)?;
        for variable in [rules::MAX_ABI_VARIABLE, guards::WITHOUT_VARIABLE] {
            if let Some(value) = std::env::var_os(variable) {
                command.env(variable, value);
            }
        }
        Ok(Box::new(RunnerProcess::spawn(command, Lifespan::ManyRuns)?))
    }
}

/// What a runner process keeps from one run to the next.
struct Supervisor<'a> {
    channel: &'a Channel,
    /// Readable when a child has ended or the runner is told to quit.
    signals: OwnedFd,
    guards: Guards,
    rules: LandlockRules,
    filter: Filter,
    lifeline: Lifeline,
    folder_gauge: FolderGauge,
    is_unprivileged: bool,
    sees_tree: bool,
    /// Its spare capacity is the stack of each child until that executes its program.
    spawn_stack: Vec<u8>,
    /// The host's count when it was last read.
    out_of_memory_kills: u64,
}

/// The whole life of a runner process. It ends with an error when the judge closes the channel.
pub fn serve(channel: &Channel) -> io::Result<()> {
    let mut supervisor = Supervisor::confine_this_process(channel)?;
    channel.send(&supervisor.protections())?;
    loop {
        let (request, streams) = channel.next_request()?;
        let reply = supervisor.run(&request, &streams);
        // An interactive partner must see the pipes close no later than the reply.
        drop(streams);
        channel.send(&reply)?;
    }
}

impl<'a> Supervisor<'a> {
    fn confine_this_process(channel: &'a Channel) -> io::Result<Self> {
        startup::shed_inheritance()?;
        // Orphans become the runner's children, so they are measured and reaped.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let signals = startup::take_over_signals()?;
        startup::shed_memory();
        let guards = Guards::from_environment();
        let lifeline = Lifeline::new()?;
        let is_unprivileged = startup::lock_privileges().is_ok()
            && guards.has(Protection::Privileges)
            && startup::drop_capabilities().is_ok();
        let sees_tree = tree::is_visible();
        let rules = LandlockRules::new(&guards);
        // Held calls cannot be answered without `/proc`.
        let filter = Filter::install(&guards, rules.abi(), sees_tree)?;
        Ok(Self {
            channel,
            signals,
            guards,
            rules,
            filter,
            lifeline,
            folder_gauge: FolderGauge::default(),
            is_unprivileged,
            sees_tree,
            spawn_stack: Vec::with_capacity(spawn::STACK_SIZE),
            out_of_memory_kills: procfs::out_of_memory_kills(),
        })
    }

    fn protections(&self) -> Vec<Protection> {
        let mut protections = Protection::ALL.to_vec();
        protections
            .retain(|&protection| self.guards.has(protection) && self.can_enforce(protection));
        protections
    }

    fn can_enforce(&self, protection: Protection) -> bool {
        let is_filtered = self.filter.is_installed;
        let holds_calls = self.filter.listener.is_some();
        let abi = self.rules.abi();
        match protection {
            Protection::Files => is_filtered && abi >= rules::COVERS_FILES,
            Protection::Network | Protection::NoSurvivors => is_filtered,
            Protection::Signals => is_filtered && (holds_calls || abi >= rules::SCOPES_SIGNALS),
            Protection::Privileges => self.is_unprivileged,
            Protection::ProcessCap => holds_calls,
            Protection::TreeLimits => self.sees_tree,
        }
    }
}

/// Turns the negative result of a system call into its error.
fn checked(result: impl Into<libc::c_long>) -> io::Result<libc::c_long> {
    let result = result.into();
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(result)
}
