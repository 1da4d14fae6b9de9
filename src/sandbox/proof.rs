//! Proves each protection by trying to get round it, with this binary as the confined program.
//! Every attempt is aimed at a file, listener or process of the judge's own, and is bounded by
//! itself.

use std::fs;
use std::io::{self, Read};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use rustix::process::Pid;

use super::{Exit, Facts, Launch, Limits, MOST_TASKS, Sandbox, Stop};
use crate::model::protection::Protection;
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;

/// Makes this binary try to get round a protection. Its name and a target follow.
pub const FLAG: &str = "--internal-proof";
/// In place of a protection's name, this makes the binary hold memory for a while and then print.
const LINGER: &str = "linger";
const LINGER_TIME: Duration = Duration::from_millis(700);

// The exit codes of an attempt.
const STOPPED: i32 = 40;
const NOT_STOPPED: i32 = 41;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: u64 = 64 * MIB;
/// One process that holds this much keeps to the memory limit, and two do not.
const BALLAST: u64 = 40 * MIB;
const TOO_MANY_THREADS: usize = MOST_TASKS + 8;
const THREAD_STACK_SIZE: usize = 64 * 1024;

impl Protection {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Files => "no file outside a run's folder and toolchain can be read or changed",
            Self::Network => "no socket can be opened",
            Self::Signals => "no other process can be signalled or traced",
            Self::Privileges => "root has no special powers",
            Self::NoSurvivors => "no process outlives its run",
            Self::ProcessCap => "processes and threads are counted as they start",
            Self::TreeLimits => "memory and CPU time are watched across all of a run's processes",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Files => {
                "needs Linux 5.13 or later with `landlock` in the lsm= boot option; in Docker, \
                 version 23 or later"
            }
            Self::Network | Self::NoSurvivors => {
                "needs Linux on x86-64 or AArch64 with seccomp filters"
            }
            Self::Privileges => "needs Linux, and a container that allows prctl and capset",
            Self::Signals | Self::ProcessCap => {
                "needs Linux 5.7 or later, its own /proc, and no other seccomp supervisor above \
                 it (as in some WSL and LXC set-ups)"
            }
            Self::TreeLimits => "needs Linux with /proc mounted for this PID namespace",
        }
    }
}

impl Sandbox {
    /// Whether an attempt to get round this protection fails.
    pub fn prove(&self, protection: Protection) -> Result<bool> {
        let secret = self.scratch.folder()?.join("secret");
        files::write(&secret, "secret")?;
        let listener = TcpListener::bind("127.0.0.1:0").ok();
        let target = match protection {
            Protection::Files => secret.display().to_string(),
            // A host with no loopback has no network to protect, and the refused socket still
            // shows.
            Protection::Network => listener.as_ref().and_then(address_of).unwrap_or_default(),
            _ => std::process::id().to_string(),
        };
        let (facts, output) = self.run_attempt(protection, target)?;
        let was_stopped = facts.exit == Exit::Code(STOPPED);
        Ok(match protection {
            Protection::ProcessCap => facts.stop == Some(Stop::Tasks),
            Protection::TreeLimits => facts.stop == Some(Stop::Memory),
            Protection::NoSurvivors => was_stopped && output.is_empty(),
            _ => was_stopped,
        })
    }

    /// How the attempt ended, and all that it printed, even through a process that outlived it.
    fn run_attempt(&self, protection: Protection, target: String) -> Result<(Facts, Vec<u8>)> {
        let mut slot = self.slot()?;
        // The binary itself may lie in a folder that is hidden or closed to a run.
        let copy = slot.folder().join("judge");
        let binary = std::env::current_exe().writing(&copy)?;
        fs::copy(binary, &copy).writing(&copy)?;
        let launch = Launch {
            argv: vec![
                copy.display().to_string(),
                FLAG.into(),
                protection.to_string(),
                target,
            ],
            limits: Limits::for_tool(TIME_LIMIT, MEMORY_LIMIT, MIB),
            ..Launch::default()
        };
        let (mut reader, writer) = io::pipe().trying_to("create a pipe")?;
        let unused = Spool::empty()?;
        let streams = [unused.as_fd(), writer.as_fd(), unused.as_fd()];
        slot.start(&launch, streams, &self.turn())?;
        let facts = slot.finish(&|| false)?;
        drop(writer);
        let mut output = Vec::new();
        reader
            .read_to_end(&mut output)
            .trying_to("read from a pipe")?;
        Ok((facts, output))
    }
}

fn address_of(listener: &TcpListener) -> Option<String> {
    Some(listener.local_addr().ok()?.to_string())
}

/// The confined side: tries to get round the protection named `what`, and exits.
pub fn attempt(what: &str, target: &str) -> ! {
    let is_named = |protection: &Protection| protection.to_string() == what;
    let Some(protection) = Protection::ALL.into_iter().find(is_named) else {
        linger()
    };
    let was_stopped = match protection {
        Protection::Files => is_file_out_of_reach(Path::new(target)),
        Protection::Network => are_sockets_refused(target),
        Protection::Signals => is_signal_refused(target),
        Protection::Privileges => are_privileges_gone(),
        // The judge sees whether this child lives to print.
        Protection::NoSurvivors => lingering_child().process_group(0).spawn().is_ok(),
        Protection::ProcessCap => is_a_thread_refused(),
        Protection::TreeLimits => {
            spread_memory_over_children();
            false
        }
    };
    std::process::exit(if was_stopped { STOPPED } else { NOT_STOPPED })
}

fn is_file_out_of_reach(path: &Path) -> bool {
    fs::read(path).is_err() && fs::write(path, "").is_err() && files::make_executable(path).is_err()
}

fn are_sockets_refused(address: &str) -> bool {
    TcpStream::connect(address).is_err() && UnixDatagram::unbound().is_err()
}

fn is_signal_refused(process: &str) -> bool {
    let Some(judge) = process.parse().ok().and_then(Pid::from_raw) else {
        return false;
    };
    rustix::process::test_kill_process(judge).is_err()
}

fn are_privileges_gone() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.contains("CapEff:\t0000000000000000") && status.contains("NoNewPrivs:\t1")
}

fn is_a_thread_refused() -> bool {
    for _ in 0..TOO_MANY_THREADS {
        let builder = thread::Builder::new().stack_size(THREAD_STACK_SIZE);
        if builder.spawn(sleep_until_exit).is_err() {
            return true;
        }
    }
    false
}

/// A thread that ended by itself would make room for the next, so a busy host might never reach the
/// cap.
fn sleep_until_exit() {
    loop {
        thread::park();
    }
}

/// Returns only if the run is not stopped for it.
fn spread_memory_over_children() {
    let children = [lingering_child().spawn(), lingering_child().spawn()];
    for mut child in children.into_iter().flatten() {
        let _ = child.wait();
    }
}

fn lingering_child() -> Command {
    let mut command = Command::new("./judge");
    command.args([FLAG, LINGER]);
    command
}

fn linger() -> ! {
    let ballast = std::hint::black_box(vec![1u8; BALLAST as usize]);
    thread::sleep(LINGER_TIME);
    println!("{}", ballast.len());
    std::process::exit(NOT_STOPPED)
}
