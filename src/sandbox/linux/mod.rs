//! The confined runner.
//!
//! At its start the runner gives up all privileges and installs a seccomp filter, which every
//! program then inherits for free. Each program also gets a Landlock domain, resource limits and a
//! process group that it cannot leave. While it runs, the runner answers the calls that the filter
//! holds back, and samples the process tree in `/proc`.
#![allow(unsafe_code)]

mod bpf;
mod filter;
mod held;
mod rules;
mod spawn;
mod tree;
mod watch;

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};

use self::filter::Filter;
use self::rules::Rules;
pub use self::tree::is_blocked;
use super::backend::{self, Backend, Lifespan};
use super::channel::Channel;
use super::runner_process::RunnerProcess;
use crate::model::protection::Protection;

pub const NAME: &str = "linux";

pub struct Linux;

impl Backend for Linux {
    fn start_runner(&self) -> io::Result<Box<dyn backend::Runner>> {
        let mut command = RunnerProcess::command(NAME)?;
        if let Some(version) = std::env::var_os("JUDGE_MAX_LANDLOCK_ABI") {
            command.env("JUDGE_MAX_LANDLOCK_ABI", version);
        }
        Ok(Box::new(RunnerProcess::spawn(command, Lifespan::ManyRuns)?))
    }
}

struct Runner<'a> {
    channel: &'a Channel,
    /// Readable when a child has ended or the runner is told to quit.
    signals: OwnedFd,
    rules: Rules,
    filter: Filter,
    sees_tree: bool,
    spawn_stack: Vec<u8>,
    host_kills: u64,
}

pub fn serve(channel: &Channel) -> io::Result<()> {
    let signals = start_afresh(channel)?;
    shed_memory();
    let unprivileged = drop_privileges().is_ok();
    let sees_tree = tree::is_visible();
    let rules = Rules::new();
    let filter = Filter::install(rules.abi(), sees_tree)?;
    let (filtered, holds_calls) = (filter.is_installed, filter.listener.is_some());
    let in_force = Protection::ALL
        .into_iter()
        .filter(|protection| match protection {
            Protection::Files => filtered && rules.abi() >= 1,
            Protection::Network | Protection::NoSurvivors => filtered,
            Protection::Signals => {
                filtered && (holds_calls || rules.abi() >= rules::SCOPES_SIGNALS)
            }
            Protection::Privileges => unprivileged,
            Protection::ProcessCap => holds_calls,
            Protection::TreeLimits => sees_tree,
        });
    channel.send(&in_force.collect::<Vec<_>>())?;
    let (spawn_stack, host_kills) = (Vec::with_capacity(64 * 1024), tree::out_of_memory_kills());
    let mut runner = Runner {
        channel,
        signals,
        rules,
        filter,
        sees_tree,
        spawn_stack,
        host_kills,
    };
    loop {
        let (request, streams) = channel.next_request()?;
        let reply = runner.run(&request, &streams);
        // An interactive partner must see the pipes close no later than the reply.
        drop(streams);
        channel.send(&reply)?;
    }
}

/// Sheds whatever the judge inherited from its caller, so that no program gets it in turn.
fn start_afresh(channel: &Channel) -> io::Result<OwnedFd> {
    for entry in std::fs::read_dir("/proc/self/fd")
        .into_iter()
        .flatten()
        .flatten()
    {
        let descriptor = entry
            .file_name()
            .to_string_lossy()
            .parse()
            .unwrap_or(std::os::fd::AsFd::as_fd(channel).as_raw_fd());
        // SAFETY: setting this flag harms no descriptor, and fails on a closed one.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    rustix::process::chdir("/")?;
    rustix::process::umask(0o022.into());
    // Orphans become the runner's children, so they are measured and reaped.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    // SAFETY: the set is initialised before use, no handler is installed, and the new descriptor has one owner.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut watched = std::mem::zeroed();
        libc::sigemptyset(&mut watched);
        for signal in [libc::SIGCHLD, libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
            libc::sigaddset(&mut watched, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &watched, std::ptr::null_mut());
        let descriptor =
            checked(libc::signalfd(-1, &watched, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK).into())?;
        Ok(OwnedFd::from_raw_fd(descriptor as i32))
    }
}

/// The kernel reports a program's peak memory as at least that of the process which started it.
/// Most of the runner's is code that ran once, so that is given back and the peak is reset.
fn shed_memory() {
    for line in std::fs::read_to_string("/proc/self/maps")
        .unwrap_or_default()
        .lines()
    {
        let address = |hex| usize::from_str_radix(hex, 16).ok();
        if let [range, "r-xp", _, _, _, path] | [range, "r--p", "00000000", _, _, path] =
            line.split_whitespace().collect::<Vec<_>>()[..]
            && let Some((start, end)) = range
                .split_once('-')
                .and_then(|(start, end)| address(start).zip(address(end)))
            && path.starts_with('/')
        {
            // SAFETY: these are unmodified pages of files, which the kernel reads back when they are needed.
            unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_DONTNEED) };
        }
    }
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

/// Root without capabilities is an ordinary user who happens to own many files.
fn drop_privileges() -> io::Result<()> {
    // Keeps programs out of the runner's memory, where the filter's key is.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    // Keeps `exec` from handing root its capabilities back, and disarms set-user-id programs.
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    Ok(rustix::thread::set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?)
}

fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
