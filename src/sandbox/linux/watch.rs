//! Watches one run from its start until its last process is gone.

use std::collections::HashMap;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::held::HeldCall;
use super::{Runner, tree};
use crate::sandbox::backend::{Reply, Request};
use crate::sandbox::channel::Streams;
use crate::sandbox::unix::{self, cannot_start, conclude, retry_while_busy};
use crate::sandbox::{Exit, Facts, MOST_TASKS, Stop};
use crate::support::files;

/// A program fills about 20 MiB of memory in this time.
const SAMPLE_EVERY: Duration = Duration::from_millis(8);
/// For a run that sleeps, or is a gibibyte short of its limit.
const SAMPLE_CALM_EVERY: Duration = Duration::from_millis(32);
const SAMPLES_PER_DISK_CHECK: u32 = 4;

struct Run<'a> {
    request: &'a Request,
    streams: &'a Streams,
    group: i32,
    started: Instant,
    exit: Option<Exit>,
    reaped_cpu: Duration,
    /// The last time seen of every process. A parent that ignores SIGCHLD loses its children's.
    seen_cpu: HashMap<(u32, u64), Duration>,
    memory: u64,
    /// The plain sum of resident memory when shared pages were last divided.
    last_divided: u64,
    asleep: Duration,
    /// An upper bound: those last counted, and those started since.
    tasks: usize,
    samples: u32,
    sampled: Instant,
    interval: Duration,
}

impl Runner<'_> {
    pub(super) fn run(&mut self, request: &Request, streams: &Streams) -> Reply {
        let started = Instant::now();
        let group = match retry_while_busy(|| self.spawn(request, streams)) {
            Ok(group) => group,
            Err(error) => return cannot_start(request, &error),
        };
        let (exit, reaped_cpu, seen_cpu, memory, asleep, samples) = Default::default();
        let mut run = Run {
            request,
            streams,
            group,
            started,
            exit,
            reaped_cpu,
            seen_cpu,
            memory,
            asleep,
            tasks: 1,
            samples,
            sampled: started,
            last_divided: 0,
            interval: SAMPLE_EVERY,
        };
        let (stop, told_to_quit) = self.watch(&mut run);
        let wall = started.elapsed();
        while run.reap(libc::WNOHANG) {
            self.kill(&run);
            run.reap_one(0);
        }
        if told_to_quit {
            std::process::exit(1);
        }
        let exit = run.exit.unwrap_or(Exit::Signal(libc::SIGKILL));
        if stop.is_none()
            && exit == Exit::Signal(libc::SIGKILL)
            && run.memory <= request.launch.limits.memory
        {
            let before = std::mem::replace(&mut self.host_kills, tree::out_of_memory_kills());
            if self.host_kills > before {
                return Reply::HostFault(
                    "the host ran out of memory; lower -j or the memory limit".into(),
                );
            }
        }
        let cpu = run.reaped_cpu.max(run.seen_cpu.values().sum());
        let waited = self
            .sees_tree
            .then(|| wall.saturating_sub(cpu + run.asleep));
        conclude(
            request,
            streams,
            Facts {
                exit,
                stop,
                cpu,
                wall,
                waited,
                memory: run.memory,
            },
        )
    }

    /// Returns when the program has ended or must be stopped; also says if the runner must quit.
    fn watch(&self, run: &mut Run<'_>) -> (Option<Stop>, bool) {
        let sources = [self.signals.as_fd(), self.channel.as_fd()].into_iter();
        let sources = sources.chain(self.filter.listener.as_ref().map(AsFd::as_fd));
        let mut watched: Vec<_> = sources
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN))
            .collect();
        loop {
            let patience =
                Timespec::try_from(run.interval.saturating_sub(run.sampled.elapsed())).ok();
            let polled = rustix::event::poll(&mut watched, patience.as_ref());
            let ready = |index: usize| polled.is_ok() && !watched[index].revents().is_empty();
            if ready(0) {
                let mut signal = [0; size_of::<libc::signalfd_siginfo>()];
                if rustix::io::read(&self.signals, &mut signal).is_ok()
                    && signal[..4] != libc::SIGCHLD.to_ne_bytes()
                {
                    return (Some(Stop::Cancelled), true);
                }
                run.reap(libc::WNOHANG);
                if run.exit.is_some() {
                    return (None, false);
                }
            }
            if ready(1) {
                return (Some(Stop::Cancelled), false);
            }
            if let Some(call) = self
                .filter
                .listener
                .as_ref()
                .filter(|_| ready(2))
                .and_then(HeldCall::receive)
            {
                if call.starts_task() && !run.admit_task() {
                    return (Some(Stop::Tasks), false);
                }
                call.answer(&self.filter, run.request, run.group);
            }
            if run.sampled.elapsed() >= run.interval
                && let Some(stop) = run.sample(self.sees_tree)
            {
                return (Some(stop), false);
            }
        }
    }

    fn kill(&self, run: &Run<'_>) {
        // Without the filter, processes can leave the group and must be hunted one by one.
        let strays = (self.sees_tree && !self.filter.is_installed)
            .then(|| tree::descendants(std::process::id()));
        for target in strays
            .iter()
            .flatten()
            .map(|stray| stray.id as i32)
            .chain([-run.group])
        {
            // SAFETY: `kill` takes plain numbers.
            unsafe {
                self.filter
                    .call(libc::SYS_kill, [target.into(), libc::SIGKILL.into(), 0])
            };
        }
    }
}

impl Run<'_> {
    /// Collects the processes that have ended, and says whether any are left.
    fn reap(&mut self, options: i32) -> bool {
        loop {
            match self.reap_one(options) {
                1.. => {}
                outcome => return outcome == 0,
            }
        }
    }

    fn reap_one(&mut self, options: i32) -> i32 {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and the call only writes to it and to `status`.
        let (process, usage) = unsafe {
            let mut usage = std::mem::zeroed();
            (
                libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage),
                usage,
            )
        };
        if process > 0 {
            self.reaped_cpu += unix::cpu_of(&usage);
            // A figure that may be the runner's own proves nothing against a very low limit.
            let (peak, limit) = (unix::memory_of(&usage), self.request.launch.limits.memory);
            self.memory = self
                .memory
                .max(if peak > limit && peak <= tree::own_peak() {
                    limit
                } else {
                    peak
                });
        }
        if process == self.group {
            self.exit = Some(unix::exit_of(ExitStatus::from_raw(status)));
        }
        process
    }

    fn admit_task(&mut self) -> bool {
        if self.tasks >= MOST_TASKS {
            self.tasks = count_tasks(&tree::descendants(std::process::id()));
        }
        self.tasks += 1;
        self.tasks <= MOST_TASKS
    }

    fn sample(&mut self, sees_tree: bool) -> Option<Stop> {
        let limits = self.request.launch.limits;
        let processes = if sees_tree {
            tree::descendants(std::process::id())
        } else {
            Vec::new()
        };

        self.seen_cpu.extend(
            processes
                .iter()
                .map(|process| ((process.id, process.start), process.cpu)),
        );
        let live_cpu: Duration = processes
            .iter()
            .map(|process| process.cpu + process.cpu_of_children)
            .sum();
        // A child that is reaped during the walk may be seen twice, so the sum only counts if it holds.
        let recount = || {
            tree::descendants(std::process::id())
                .iter()
                .map(|p| p.cpu + p.cpu_of_children)
                .sum::<Duration>()
        };
        let cpu: Duration = self.seen_cpu.values().sum();
        let out_of_cpu = cpu > limits.cpu
            || (self.reaped_cpu + live_cpu > limits.cpu
                && self.reaped_cpu + recount() > limits.cpu);

        let resident: u64 = processes.iter().map(|process| process.resident).sum();
        if processes.len() == 1 {
            self.memory = self.memory.max(resident);
        } else if resident > limits.memory || resident > self.last_divided / 4 * 5 {
            // Shared pages must count once. That is slow to work out, so it waits until it matters.
            self.last_divided = resident;
            let mut memory = tree::memory_of_all(&processes);
            if memory > limits.memory {
                // Shares also grow when a process gives pages back, so a sum over the limit is taken again.
                memory = tree::memory_of_all(&processes);
            }
            self.memory = self.memory.max(memory);
        }

        let is_asleep = !processes
            .iter()
            .flat_map(|process| &process.threads)
            .any(|thread| thread.state == 'R');
        if is_asleep {
            // A long gap means that the whole host stood still.
            self.asleep += self.sampled.elapsed().min(SAMPLE_EVERY * 25);
        }
        let is_calm = (is_asleep && self.asleep > SAMPLE_CALM_EVERY * 4)
            || resident + (1 << 30) < limits.memory;
        self.interval = if is_calm {
            SAMPLE_CALM_EVERY
        } else {
            SAMPLE_EVERY
        };
        self.samples += 1;
        let on_disk = if self.samples.is_multiple_of(SAMPLES_PER_DISK_CHECK) {
            self.disk_usage(&processes)
        } else {
            0
        };
        self.sampled = Instant::now();

        let elapsed = self.started.elapsed();
        if self.memory > limits.memory {
            let deep = processes
                .iter()
                .any(|process| process.stack() > limits.memory / 2);
            Some(if deep { Stop::Stack } else { Stop::Memory })
        } else if unix::printed_too_much(self.request, self.streams)
            || unix::stored_too_much(self.request, on_disk)
        {
            Some(Stop::Output)
        } else if count_tasks(&processes) > MOST_TASKS {
            Some(Stop::Tasks)
        } else if out_of_cpu {
            Some(Stop::Cpu)
        } else if elapsed > limits.wall && self.asleep + cpu > limits.wall {
            Some(Stop::Wall)
        } else {
            (elapsed > limits.deadline).then_some(Stop::Starved)
        }
    }

    fn disk_usage(&self, processes: &[tree::Process]) -> u64 {
        let mut nameless: HashMap<u64, u64> = processes
            .iter()
            .flat_map(tree::Process::nameless_files)
            .collect();
        for stream in [
            &self.streams.stdin,
            &self.streams.stdout,
            &self.streams.stderr,
        ]
        .iter()
        .filter_map(|stream| rustix::fs::fstat(stream).ok())
        {
            nameless.remove(&stream.st_ino);
        }
        files::disk_usage(&self.request.folder) + nameless.values().sum::<u64>()
    }
}

fn count_tasks(processes: &[tree::Process]) -> usize {
    processes.iter().map(|process| process.threads.len()).sum()
}
