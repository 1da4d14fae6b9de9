//! Watches one run from its start until its last process is gone.

use std::os::fd::AsFd;
use std::time::Instant;

use libc::pid_t;
use rustix::event::{PollFd, PollFlags, Timespec};

use super::held::HeldCall;
use super::meter::Meter;
use super::{Supervisor, procfs, tree};
use crate::sandbox::backend::{Reply, Request};
use crate::sandbox::channel::Streams;
use crate::sandbox::{Exit, Facts, Stop, unix};

// The places of the files that are polled during a run.
const SIGNALS: usize = 0;
const CHANNEL: usize = 1;
const LISTENER: usize = 2;

/// Why a run is no longer watched.
enum WatchEnd {
    ProgramEnded,
    MustStop(Stop),
    /// The runner itself was sent a signal to quit.
    MustQuit,
}

impl Supervisor<'_> {
    pub(super) fn run(&mut self, request: &Request, streams: &Streams) -> Reply {
        let started = Instant::now();
        let group = match unix::retry_while_busy(|| self.spawn(request, streams)) {
            Ok(group) => group,
            Err(error) => return unix::cannot_start(request, &error),
        };
        let mut meter = Meter::new(request, streams, group, started, self.sees_tree);
        let end = self.watch(&mut meter, request, group);
        let wall = started.elapsed();
        while meter.reap_ended().has_survivors() {
            self.kill(group);
            meter.reap_next();
        }
        let stop = match end {
            WatchEnd::ProgramEnded => None,
            WatchEnd::MustStop(stop) => Some(stop),
            WatchEnd::MustQuit => std::process::exit(1),
        };
        let facts = meter.facts(stop, wall);
        if self.was_killed_by_host(request, &facts) {
            let message = "the host ran out of memory; lower -j or the memory limit";
            return Reply::HostFault(message.into());
        }
        unix::conclude(request, streams, facts)
    }

    fn watch(&self, meter: &mut Meter<'_>, request: &Request, group: pid_t) -> WatchEnd {
        let mut watched = self.files_to_poll();
        loop {
            let timeout = Timespec::try_from(meter.time_to_next_sample()).ok();
            let polled = rustix::event::poll(&mut watched, timeout.as_ref());
            let is_ready = |place: usize| polled.is_ok() && !watched[place].revents().is_empty();
            if is_ready(SIGNALS) {
                if self
                    .next_signal()
                    .is_some_and(|signal| signal != libc::SIGCHLD)
                {
                    return WatchEnd::MustQuit;
                }
                meter.reap_ended();
                if meter.has_program_ended() {
                    return WatchEnd::ProgramEnded;
                }
            }
            if is_ready(CHANNEL) {
                return WatchEnd::MustStop(Stop::Cancelled);
            }
            if let Some(listener) = &self.filter.listener
                && is_ready(LISTENER)
                && let Some(call) = HeldCall::receive(listener)
            {
                if call.starts_task() && !meter.admit_task() {
                    return WatchEnd::MustStop(Stop::Tasks);
                }
                call.answer(&self.filter, request, group);
            }
            if meter.time_to_next_sample().is_zero()
                && let Some(stop) = meter.sample()
            {
                return WatchEnd::MustStop(stop);
            }
        }
    }

    fn files_to_poll(&self) -> Vec<PollFd<'_>> {
        let mut files = vec![
            PollFd::new(&self.signals, PollFlags::IN),
            PollFd::from_borrowed_fd(self.channel.as_fd(), PollFlags::IN),
        ];
        if let Some(listener) = &self.filter.listener {
            files.push(PollFd::new(listener, PollFlags::IN));
        }
        files
    }

    fn next_signal(&self) -> Option<libc::c_int> {
        let mut record = [0; size_of::<libc::signalfd_siginfo>()];
        rustix::io::read(&self.signals, &mut record).ok()?;
        // The signal's number is the first field.
        Some(libc::c_int::from_ne_bytes(*record.first_chunk()?))
    }

    fn kill(&self, group: pid_t) {
        // Without the filter, processes can leave the group and must be found one by one.
        if self.sees_tree && !self.filter.is_installed {
            for process in tree::own_descendants() {
                self.send_sigkill(process.id as pid_t);
            }
        }
        self.send_sigkill(-group);
    }

    fn send_sigkill(&self, target: pid_t) {
        let arguments = [target.into(), libc::SIGKILL.into(), 0];
        // SAFETY: `kill` takes plain numbers.
        unsafe { self.filter.call(libc::SYS_kill, arguments) };
    }

    /// Whether the run kept to its limits, and was killed while the host was out of memory.
    fn was_killed_by_host(&mut self, request: &Request, facts: &Facts) -> bool {
        let is_unexplained_kill = facts.stop.is_none()
            && facts.exit == Exit::Signal(libc::SIGKILL)
            && facts.memory <= request.launch.limits.memory;
        if !is_unexplained_kill {
            return false;
        }
        let kills_before = self.out_of_memory_kills;
        self.out_of_memory_kills = procfs::out_of_memory_kills();
        self.out_of_memory_kills > kills_before
    }
}
