//! The runner for any Unix: resource limits and a process group, and no confinement.
//!
//! It serves one request and exits, so the kernel's totals for its children are that run's own.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal};
use wait_timeout::ChildExt;

use super::protocol::{Channel, Reply, Request};
use super::{Exit, Facts, Limits, Stop};
use crate::model::protection::Protection;
use crate::support::files;

/// For the blocks that small files are rounded up to.
const DISK_SLACK: u64 = 1 << 16;

pub fn serve(channel: &Channel) -> io::Result<()> {
    channel.send(&Vec::<Protection>::new(), &[])?;
    let (request, streams) = channel.next_request()?;
    let reply = match run(channel, &request, &streams) {
        Ok(facts) => conclude(&request, &streams, facts),
        Err(error) => cannot_start(&request, &error),
    };
    channel.send(&reply, &[])
}

fn run(channel: &Channel, request: &Request, streams: &[OwnedFd; 3]) -> io::Result<Facts> {
    let (launch, limits) = (&request.launch, request.launch.limits);
    let mut command = Command::new(&launch.argv[0]);
    command
        .args(&launch.argv[1..])
        .env_clear()
        .envs(launch.env.clone())
        .current_dir(&request.folder)
        .process_group(0);
    command
        .stdin(streams[0].try_clone()?)
        .stdout(streams[1].try_clone()?)
        .stderr(streams[2].try_clone()?);
    let rlimits = resource_limits(request);
    // SAFETY: the closure only makes system calls, which is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            Ok(rlimits
                .iter()
                .try_for_each(|(what, limit)| rustix::process::setrlimit(*what, *limit))?)
        })
    };
    let mut child = retry_while_busy(|| command.spawn())?;
    let started = Instant::now();
    let mut stop = None;
    while stop.is_none() && child.wait_timeout(Duration::from_millis(20))?.is_none() {
        if channel.has_news(Duration::ZERO) {
            stop = Some(Stop::Cancelled);
        } else if started.elapsed() > limits.wall {
            stop = Some(Stop::Wall);
        } else if wrote_too_much(request, streams, files::disk_usage(&request.folder)) {
            stop = Some(Stop::Output);
        }
    }
    let wall = started.elapsed();
    let _ = rustix::process::kill_process_group(Pid::from_child(&child), Signal::KILL);
    let exit = exit_of(child.wait()?);
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    Ok(Facts {
        exit,
        stop,
        cpu: cpu_of(&usage),
        wall,
        waited: None,
        memory: memory_of(&usage),
    })
}

/// Executing a file fails for a moment if the judge forked while it was writing that file.
pub fn retry_while_busy<T>(mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..200 {
        match start() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
    start()
}

pub fn resource_limits(request: &Request) -> [(Resource, Rlimit); 5] {
    let Limits {
        cpu,
        memory,
        output,
        ..
    } = request.launch.limits;
    let limit = |what, soft: u64, hard: Option<u64>| {
        let ceiling = rustix::process::getrlimit(what).maximum;
        let capped = |value: u64| ceiling.map_or(value, |ceiling| value.min(ceiling));
        (
            what,
            Rlimit {
                current: Some(capped(soft)),
                maximum: hard.map(capped).or(ceiling),
            },
        )
    };
    [
        // Programs may raise it: the stack counts as memory anyway.
        limit(Resource::Stack, memory.max(1 << 20), None),
        // Far enough over that a file which is cut short is always seen to be too large.
        limit(
            Resource::Fsize,
            output + DISK_SLACK + 1,
            Some(output + DISK_SLACK + 1),
        ),
        limit(Resource::Cpu, cpu.as_secs() + 1, Some(cpu.as_secs() + 2)),
        // A limit of one byte also stops core dumps that are piped to a crash reporter.
        limit(Resource::Core, 1, Some(1)),
        limit(Resource::Nofile, 1024, Some(1024)),
    ]
}

pub fn wrote_too_much(request: &Request, streams: &[OwnedFd; 3], on_disk: u64) -> bool {
    let size = |stream| rustix::fs::fstat(stream).map_or(0, |status| status.st_size as u64);
    let limit = request.launch.limits.output;
    streams[1..].iter().any(|stream| size(stream) > limit)
        || on_disk > request.provided + limit + DISK_SLACK
}

/// Adds the limits that a run passed without being caught at it.
pub fn conclude(request: &Request, streams: &[OwnedFd; 3], mut facts: Facts) -> Reply {
    let on_disk = files::disk_usage(&request.folder);
    let too_much =
        facts.exit == Exit::Signal(libc::SIGXFSZ) || wrote_too_much(request, streams, on_disk);
    let too_long =
        facts.exit == Exit::Signal(libc::SIGXCPU) || facts.cpu > request.launch.limits.cpu;
    facts.stop = match facts.stop {
        None | Some(Stop::Wall) if too_much => Some(Stop::Output),
        None | Some(Stop::Wall) if facts.memory > request.launch.limits.memory => {
            Some(if facts.exit == Exit::Signal(libc::SIGSEGV) {
                Stop::Stack
            } else {
                Stop::Memory
            })
        }
        None | Some(Stop::Wall) if too_long => Some(Stop::Cpu),
        stop => stop,
    };
    Reply::Ran {
        facts,
        left_files: on_disk > 0,
    }
}

pub fn cannot_start(request: &Request, error: &io::Error) -> Reply {
    let help = match error.raw_os_error() {
        Some(libc::EACCES) => {
            "; XDG_CACHE_HOME and TMPDIR must be yours, on a disk that allows running programs"
        }
        Some(libc::ENOEXEC | libc::ENOENT) => "; was it built for another system?",
        _ => "",
    };
    Reply::HostFault(format!(
        "cannot start {}: {error}{help}",
        request.launch.argv[0]
    ))
}

pub fn exit_of(status: ExitStatus) -> Exit {
    status
        .code()
        .map_or_else(|| Exit::Signal(status.signal().unwrap_or(0)), Exit::Code)
}

pub fn cpu_of(usage: &libc::rusage) -> Duration {
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

pub fn memory_of(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}
