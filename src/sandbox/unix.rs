//! What the Linux runner and the portable one share: resource limits, and reading how a run ended.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Resource, Rlimit};

use super::backend::{Reply, Request};
use super::channel::Streams;
use super::inherited::{self, Aftermath, Demands};
use super::{Exit, Facts, Limits, Stop};
use crate::support::quantities::MIB;

/// Room for the blocks that small files are rounded up to.
const DISK_SLACK: u64 = MIB / 16;
const SMALLEST_STACK: u64 = MIB;
pub const MOST_OPEN_FILES: u64 = 1024;
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(10);

/// The limits that the kernel holds each process of a run to.
pub struct ResourceLimits([(Resource, Rlimit); 5]);

impl ResourceLimits {
    pub fn new(limits: &Limits) -> Self {
        let stack = limits.memory.max(SMALLEST_STACK);
        // This is far enough over that a file which is cut short is always seen to be too large.
        let file_size = limits.output + DISK_SLACK + 1;
        let seconds = limits.cpu.as_secs();
        Self([
            // Programs may raise this one, because the stack counts as memory anyway.
            within_own_limit(Resource::Stack, stack, None),
            within_own_limit(Resource::Fsize, file_size, Some(file_size)),
            within_own_limit(Resource::Cpu, seconds + 1, Some(seconds + 2)),
            // A limit of one byte also stops core dumps that are piped to a crash reporter.
            within_own_limit(Resource::Core, 1, Some(1)),
            within_own_limit(Resource::Nofile, MOST_OPEN_FILES, Some(MOST_OPEN_FILES)),
        ])
    }

    /// Limits this process. It only makes system calls, so it is safe between `fork` and `exec`.
    pub fn apply(&self) -> io::Result<()> {
        for (resource, limit) in self.0 {
            rustix::process::setrlimit(resource, limit)?;
        }
        Ok(())
    }
}

/// Lowers both limits to the runner's own hard limit, which it has no right to raise.
fn within_own_limit(resource: Resource, soft: u64, hard: Option<u64>) -> (Resource, Rlimit) {
    let limit = match rustix::process::getrlimit(resource).maximum {
        Some(ceiling) => Rlimit {
            current: Some(soft.min(ceiling)),
            maximum: Some(hard.unwrap_or(ceiling).min(ceiling)),
        },
        None => Rlimit {
            current: Some(soft),
            maximum: hard,
        },
    };
    (resource, limit)
}

/// Executing a file fails for a moment if the judge forked while it was writing that file.
pub fn retry_while_busy<T>(mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..BUSY_RETRIES {
        match start() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(BUSY_PAUSE);
            }
            outcome => return outcome,
        }
    }
    start()
}

pub fn cannot_start(request: &Request, error: &io::Error) -> Reply {
    let program = &request.launch.argv[0];
    let limits = inherited::describe_unusual_limits();
    let help = match error.raw_os_error() {
        _ if !limits.is_empty() => &limits,
        Some(libc::EACCES) => {
            "; XDG_CACHE_HOME and TMPDIR must be yours, on a disk that allows running programs"
        }
        Some(libc::ENOEXEC | libc::ENOENT) => "; was it built for another system?",
        _ => "",
    };
    Reply::HostFault(format!("cannot start {program}: {error}{help}"))
}

/// Whether standard output or standard error is over the output limit.
pub fn printed_too_much(request: &Request, streams: &Streams) -> bool {
    let limit = request.launch.limits.output;
    file_size(&streams.stdout) > limit || file_size(&streams.stderr) > limit
}

/// Whether files that take up `on_disk` bytes are over the output limit.
pub fn stored_too_much(request: &Request, on_disk: u64) -> bool {
    on_disk.saturating_sub(request.provided) > request.launch.limits.output + DISK_SLACK
}

/// On standard output and standard error together.
pub fn bytes_printed(streams: &Streams) -> u64 {
    file_size(&streams.stdout) + file_size(&streams.stderr)
}

pub fn file_size(file: &OwnedFd) -> u64 {
    rustix::fs::fstat(file).map_or(0, |status| status.st_size as u64)
}

/// The reply for a run that has ended, with any limit that it passed without being caught at it.
pub fn conclude(
    request: &Request,
    streams: &Streams,
    mut facts: Facts,
    demands: Demands,
    on_disk: u64,
) -> Reply {
    if matches!(facts.stop, None | Some(Stop::Wall))
        && let Some(stop) = passed_limit(request, streams, &facts, on_disk)
    {
        facts.stop = Some(stop);
    }
    let aftermath = Aftermath {
        request,
        streams,
        facts: &facts,
        demands,
        on_disk,
    };
    facts.hampered_by = aftermath.limit_in_the_way();
    Reply::Ran {
        facts,
        left_files: on_disk > 0,
    }
}

fn passed_limit(request: &Request, streams: &Streams, facts: &Facts, on_disk: u64) -> Option<Stop> {
    let limits = request.launch.limits;
    if facts.exit == Exit::Signal(libc::SIGXFSZ)
        || printed_too_much(request, streams)
        || stored_too_much(request, on_disk)
    {
        return Some(Stop::Output);
    }
    if facts.memory > limits.memory {
        if facts.exit == Exit::Signal(libc::SIGSEGV) {
            return Some(Stop::Stack);
        }
        return Some(Stop::Memory);
    }
    if facts.exit == Exit::Signal(libc::SIGXCPU) || facts.cpu > limits.cpu {
        return Some(Stop::Cpu);
    }
    None
}

pub fn exit_of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(code) => Exit::Code(code),
        None => Exit::Signal(status.signal().unwrap_or(0)),
    }
}

pub fn cpu_of(usage: &libc::rusage) -> Duration {
    duration_of(usage.ru_utime) + duration_of(usage.ru_stime)
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// The peak resident bytes.
pub fn memory_of(usage: &libc::rusage) -> u64 {
    // macOS counts in bytes, and other systems in kibibytes.
    const UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
    usage.ru_maxrss as u64 * UNIT
}
