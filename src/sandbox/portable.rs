//! The backend for any Unix: resource limits and a process group, and no confinement.
//!
//! A runner serves one request and exits, so the kernel's totals for its children are that run's
//! own.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};
use wait_timeout::ChildExt;

use super::backend::{Backend, Lifespan, Request, Runner};
use super::channel::{Channel, Streams};
use super::inherited::Demands;
use super::runner_process::RunnerProcess;
use super::unix::{self, ResourceLimits};
use super::{Facts, Stop};
use crate::model::protection::Protection;
use crate::support::files;

const NAME: &str = "portable";
const NO_PROTECTIONS: [Protection; 0] = [];
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

pub struct Portable;

impl Backend for Portable {
    fn start_runner(&self) -> io::Result<Box<dyn Runner>> {
        let command = RunnerProcess::command(NAME)?;
        Ok(Box::new(RunnerProcess::spawn(command, Lifespan::OneRun)?))
    }
}

/// The whole life of a runner process.
pub fn serve(channel: &Channel) -> io::Result<()> {
    channel.send(&NO_PROTECTIONS)?;
    let (request, streams) = channel.next_request()?;
    let reply = match run(channel, &request, &streams) {
        Ok(facts) => {
            let on_disk = files::disk_usage(&request.folder);
            unix::conclude(&request, &streams, facts, Demands::default(), on_disk)
        }
        Err(error) => unix::cannot_start(&request, &error),
    };
    channel.send(&reply)
}

fn run(channel: &Channel, request: &Request, streams: &Streams) -> io::Result<Facts> {
    let mut command = command(request, streams)?;
    let mut child = unix::retry_while_busy(|| command.spawn())?;
    let started = Instant::now();
    let stop = watch(&mut child, started, channel, request, streams)?;
    let wall = started.elapsed();
    let _ = rustix::process::kill_process_group(Pid::from_child(&child), Signal::KILL);
    let exit = unix::exit_of(child.wait()?);
    let usage = usage_of_children();
    Ok(Facts {
        exit,
        stop,
        cpu: unix::cpu_of(&usage),
        wall,
        waited: None,
        memory: unix::memory_of(&usage),
        hampered_by: None,
    })
}

fn command(request: &Request, streams: &Streams) -> io::Result<Command> {
    let launch = &request.launch;
    let mut command = Command::new(&launch.argv[0]);
    command
        .arg0(launch.name.as_ref().unwrap_or(&launch.argv[0]))
        .args(&launch.argv[1..])
        .env_clear()
        .envs(launch.env.clone())
        .current_dir(&request.folder)
        .process_group(0)
        .stdin(streams.stdin.try_clone()?)
        .stdout(streams.stdout.try_clone()?)
        .stderr(streams.stderr.try_clone()?);
    let limits = ResourceLimits::new(&launch.limits);
    // SAFETY: the closure only makes system calls, which is safe between fork and exec.
    unsafe { command.pre_exec(move || limits.apply()) };
    Ok(command)
}

/// Returns when the program has ended, or with the reason why it must be stopped.
fn watch(
    child: &mut Child,
    started: Instant,
    channel: &Channel,
    request: &Request,
    streams: &Streams,
) -> io::Result<Option<Stop>> {
    while child.wait_timeout(CHECK_INTERVAL)?.is_none() {
        if channel.is_readable_within(Duration::ZERO) {
            return Ok(Some(Stop::Cancelled));
        }
        if started.elapsed() > request.launch.limits.wall {
            return Ok(Some(Stop::Wall));
        }
        let on_disk = files::disk_usage(&request.folder);
        if unix::printed_too_much(request, streams) || unix::stored_too_much(request, on_disk) {
            return Ok(Some(Stop::Output));
        }
    }
    Ok(None)
}

fn usage_of_children() -> libc::rusage {
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    }
}
