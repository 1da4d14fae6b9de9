//! Watches one run from its start until its last process is gone.

use std::os::fd::AsFd;
use std::time::Instant;

use libc::pid_t;
use rustix::event::{PollFd, PollFlags, Timespec};

use super::held::{Answerer, HeldCall};
use super::meter::Meter;
use super::{Supervisor, procfs, tree};
use crate::model::protection::Protection;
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
        let mut meter = Meter::new(
            request,
            streams,
            group,
            started,
            &self.guards,
            self.sees_tree,
        );
        let mut answerer = Answerer::new(&self.filter, request, streams, group);
        let end = self.watch(&mut meter, &mut answerer);
        let wall = started.elapsed();
        self.end_all_processes(&mut meter, group);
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
        let on_disk = self.folder_gauge.disk_usage(&request.folder);
        unix::conclude(request, streams, facts, meter.demands(), on_disk)
    }

    fn end_all_processes(&self, meter: &mut Meter<'_>, group: pid_t) {
        let may_survive = !self.guards.has(Protection::NoSurvivors);
        while meter.reap_ended().has_survivors() {
            self.kill(group);
            if may_survive && meter.has_program_ended() {
                return;
            }
            meter.reap_next();
        }
    }

    fn watch(&self, meter: &mut Meter<'_>, answerer: &mut Answerer<'_>) -> WatchEnd {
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
            let is_held = self.filter.listener.is_some() && is_ready(LISTENER);
            if is_held
                && let Some(listener) = &self.filter.listener
                && let Some(call) = HeldCall::receive(listener)
            {
                if call.starts_task() && !meter.admit_task() {
                    return WatchEnd::MustStop(Stop::Tasks);
                }
                answerer.answer(call, meter);
            }
            if meter.time_to_next_sample().is_zero()
                && let Some(stop) = meter.sample(is_held)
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
        let arguments = [target.into(), libc::SIGKILL.into()];
        // SAFETY: `kill` takes plain numbers.
        unsafe { self.filter.call(libc::SYS_kill, &arguments) };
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
