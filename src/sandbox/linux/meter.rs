//! Measures what the processes of one run use, and finds the limit that they have reached.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use libc::{c_int, pid_t};

use super::guards::Guards;
use super::procfs::{self, Stat};
use super::shared_memory::SharedMemory;
use super::tree::{self, Process, ProcessIdentity};
use crate::model::protection::Protection;
use crate::sandbox::backend::Request;
use crate::sandbox::channel::Streams;
use crate::sandbox::inherited::{self, Demands};
use crate::sandbox::{Exit, Facts, Limits, MOST_TASKS, Stop, unix};
use crate::support::files;
use crate::support::quantities::MIB;

/// A program fills about 20 MiB of memory in this time.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);
/// For a run that is asleep and has slept for `LONG_SLEEP`, or has `AMPLE_MEMORY` to spare.
const CALM_SAMPLE_INTERVAL: Duration = Duration::from_millis(32);
const LONG_SLEEP: Duration = Duration::from_millis(128);
const AMPLE_MEMORY: u64 = 1024 * MIB;
/// A longer gap between two samples means that the whole host stood still.
const LONGEST_SAMPLE_GAP: Duration = Duration::from_millis(200);
const SAMPLES_PER_DISK_CHECK: u32 = 4;

pub struct Meter<'a> {
    request: &'a Request,
    streams: &'a Streams,
    limits: Limits,
    /// The run's first process.
    program: pid_t,
    started: Instant,
    sees_tree: bool,
    /// `MOST_TASKS`, unless that protection is left out.
    most_tasks: usize,
    /// How the first process ended, once it has.
    exit: Option<Exit>,
    reaped_cpu: Duration,
    /// The last time seen of every process. A parent that ignores SIGCHLD loses its children's.
    seen_cpu: HashMap<ProcessIdentity, Duration>,
    peak_memory: u64,
    /// The plain sum of resident memory when shared pages were last divided.
    resident_when_divided: u64,
    /// Present once the run has asked for any.
    shared_memory: Option<SharedMemory>,
    /// The most that one process has had or asked for.
    address_space: u64,
    time_asleep: Duration,
    /// An upper bound: those last counted, and those started since.
    tasks: usize,
    peak_tasks: usize,
    samples: u32,
    last_sample: Instant,
    sample_interval: Duration,
}

/// What a wait for any child found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reaping {
    ChildEnded,
    AllStillRun,
    NoChildLeft,
}

impl Reaping {
    pub fn has_survivors(self) -> bool {
        self == Self::AllStillRun
    }
}

impl<'a> Meter<'a> {
    pub fn new(
        request: &'a Request,
        streams: &'a Streams,
        program: pid_t,
        started: Instant,
        guards: &Guards,
        sees_tree: bool,
    ) -> Self {
        let has_cap = guards.has(Protection::ProcessCap);
        Self {
            request,
            streams,
            limits: request.launch.limits,
            program,
            started,
            sees_tree: sees_tree && guards.has(Protection::TreeLimits),
            most_tasks: if has_cap { MOST_TASKS } else { usize::MAX },
            exit: None,
            reaped_cpu: Duration::ZERO,
            seen_cpu: HashMap::new(),
            peak_memory: 0,
            resident_when_divided: 0,
            shared_memory: None,
            address_space: 0,
            time_asleep: Duration::ZERO,
            tasks: 1,
            peak_tasks: 1,
            samples: 0,
            last_sample: started,
            sample_interval: SAMPLE_INTERVAL,
        }
    }

    pub fn has_program_ended(&self) -> bool {
        self.exit.is_some()
    }

    /// The totals, once every process has been reaped.
    pub fn facts(&self, stop: Option<Stop>, wall: Duration) -> Facts {
        let cpu = self.reaped_cpu.max(self.total_seen_cpu());
        let waited = wall.saturating_sub(cpu + self.time_asleep);
        Facts {
            exit: self.exit.unwrap_or(Exit::Signal(libc::SIGKILL)),
            stop,
            cpu,
            wall,
            waited: self.sees_tree.then_some(waited),
            memory: self.peak_memory,
            hampered_by: None,
        }
    }

    /// What the run has asked of the limits that the judge inherited.
    pub fn demands(&self) -> Demands {
        Demands {
            address_space: self.address_space,
            tasks_of_user: self.tasks_of_user(),
        }
    }

    /// With the run at its peak. Counting is slow, so it is left undone where no limit is near.
    fn tasks_of_user(&self) -> Option<u64> {
        if self.peak_tasks == 1 {
            return None;
        }
        let own = self.peak_tasks as u64;
        let is_near = procfs::tasks_of_host()? + own >= inherited::on_tasks()?.value;
        is_near.then(|| procfs::tasks_of_user() + own)
    }

    /// Collects every process that has ended, without waiting.
    pub fn reap_ended(&mut self) -> Reaping {
        loop {
            let outcome = self.reap(libc::WNOHANG);
            if outcome != Reaping::ChildEnded {
                return outcome;
            }
        }
    }

    /// Waits for one process to end, and collects it.
    pub fn reap_next(&mut self) {
        const NO_OPTIONS: c_int = 0;
        self.reap(NO_OPTIONS);
    }

    fn reap(&mut self, options: c_int) -> Reaping {
        const ANY_CHILD: pid_t = -1;
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`.
        let mut usage = unsafe { std::mem::zeroed() };
        // SAFETY: the call only writes to `status` and `usage`.
        let child =
            unsafe { libc::wait4(ANY_CHILD, &mut status, options | libc::__WALL, &mut usage) };
        if child < 0 {
            return Reaping::NoChildLeft;
        }
        if child == 0 {
            return Reaping::AllStillRun;
        }
        self.reaped_cpu += unix::cpu_of(&usage);
        let mut peak = unix::memory_of(&usage);
        if peak > self.limits.memory && peak <= procfs::own_peak_memory() {
            // A figure that may be the runner's own proves nothing against a very low limit.
            peak = self.limits.memory;
        }
        self.note_memory(peak);
        if child == self.program {
            self.exit = Some(unix::exit_of(ExitStatus::from_raw(status)));
        }
        Reaping::ChildEnded
    }

    /// Counts a process or thread that is about to start, and says whether there is room for it.
    pub fn admit_task(&mut self) -> bool {
        if self.tasks >= self.most_tasks {
            self.tasks = count_tasks(&tree::own_descendants());
        }
        self.tasks += 1;
        self.peak_tasks = self.peak_tasks.max(self.tasks);
        self.tasks <= self.most_tasks
    }

    /// Notes that a thread is about to map this many more bytes.
    pub fn note_mapping(&mut self, thread: u32, bytes: u64) {
        let mapped = Stat::of_process(thread).map_or(0, |stat| stat.virtual_size);
        self.address_space = self.address_space.max(mapped.saturating_add(bytes));
    }

    pub fn note_shared_memory(&mut self, bytes: u64) {
        if self.sees_tree {
            let shared_memory = self.shared_memory.get_or_insert_with(SharedMemory::new);
            shared_memory.ask_for(bytes);
        }
    }

    pub fn time_to_next_sample(&self) -> Duration {
        self.sample_interval
            .saturating_sub(self.last_sample.elapsed())
    }

    /// Looks at the run, and gives the limit that it has reached, if any. `is_held` says that it
    /// waits for the runner's answer, which is not its own time.
    pub fn sample(&mut self, is_held: bool) -> Option<Stop> {
        let processes = if self.sees_tree {
            tree::own_descendants()
        } else {
            Vec::new()
        };
        for process in &processes {
            self.seen_cpu.insert(process.identity(), process.cpu);
            self.address_space = self.address_space.max(process.virtual_size);
        }
        let is_out_of_cpu = self.is_out_of_cpu(&processes);
        self.sample_memory(&processes);
        let has_too_much_shared = self.has_too_much_with_shared_memory(&processes);
        self.sample_sleep_and_set_pace(&processes, is_held);
        self.samples += 1;
        let is_out_of_disk = self.samples.is_multiple_of(SAMPLES_PER_DISK_CHECK)
            && unix::stored_too_much(self.request, self.disk_usage(&processes));
        self.last_sample = Instant::now();

        let elapsed = self.started.elapsed();
        if self.peak_memory > self.limits.memory {
            Some(self.memory_stop(&processes))
        } else if has_too_much_shared {
            Some(Stop::SharedMemory)
        } else if unix::printed_too_much(self.request, self.streams) || is_out_of_disk {
            Some(Stop::Output)
        } else if count_tasks(&processes) > self.most_tasks {
            Some(Stop::Tasks)
        } else if is_out_of_cpu {
            Some(Stop::Cpu)
        } else {
            self.clock_stop(elapsed)
        }
    }

    fn total_seen_cpu(&self) -> Duration {
        self.seen_cpu.values().sum()
    }

    fn is_out_of_cpu(&self, processes: &[Process]) -> bool {
        if self.total_seen_cpu() > self.limits.cpu {
            return true;
        }
        // A child that is reaped during the walk may be seen twice, so a second walk must agree.
        self.cpu_with_children(processes) > self.limits.cpu
            && self.cpu_with_children(&tree::own_descendants()) > self.limits.cpu
    }

    /// The time of these processes, and of all that they or the runner have reaped.
    fn cpu_with_children(&self, processes: &[Process]) -> Duration {
        let mut total = self.reaped_cpu;
        for process in processes {
            total += process.cpu + process.cpu_of_children;
        }
        total
    }

    fn note_memory(&mut self, bytes: u64) {
        self.peak_memory = self.peak_memory.max(bytes);
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let resident = total_resident(processes);
        if processes.len() == 1 {
            self.note_memory(resident);
            return;
        }
        // Shared pages must count once. That is slow to work out, so it waits until it matters.
        let has_grown_by_a_quarter = resident > self.resident_when_divided / 4 * 5;
        if resident > self.limits.memory || has_grown_by_a_quarter {
            self.resident_when_divided = resident;
            let mut memory = tree::memory_of_all(processes);
            if memory > self.limits.memory {
                // Shares also grow when a process gives pages back, so the sum is taken again.
                memory = tree::memory_of_all(processes);
            }
            self.note_memory(memory);
        }
    }

    fn has_too_much_with_shared_memory(&mut self, processes: &[Process]) -> bool {
        let Some(shared_memory) = &mut self.shared_memory else {
            return false;
        };
        let shared = shared_memory.estimate(unix::bytes_printed(self.streams));
        let is_over = |private: u64| private + shared > self.limits.memory;
        // The cheap sum is an upper bound. The slow one is taken twice, as in `sample_memory`.
        is_over(total_resident(processes))
            && is_over(tree::private_memory_of_all(processes))
            && is_over(tree::private_memory_of_all(processes))
    }

    fn sample_sleep_and_set_pace(&mut self, processes: &[Process], is_held: bool) {
        let is_asleep = !is_held && !processes.iter().any(Process::wants_cpu);
        if is_asleep {
            self.time_asleep += self.last_sample.elapsed().min(LONGEST_SAMPLE_GAP);
        }
        let sleeps_long = is_asleep && self.time_asleep > LONG_SLEEP;
        let has_ample_memory = total_resident(processes) + AMPLE_MEMORY < self.limits.memory;
        self.sample_interval = if sleeps_long || has_ample_memory {
            CALM_SAMPLE_INTERVAL
        } else {
            SAMPLE_INTERVAL
        };
    }

    /// The run's folder, and the open files that have no name. Its standard streams count apart.
    fn disk_usage(&self, processes: &[Process]) -> u64 {
        let mut sizes_by_inode = HashMap::new();
        for process in processes {
            sizes_by_inode.extend(procfs::nameless_files(process.id));
        }
        let streams = self.streams;
        for stream in [&streams.stdin, &streams.stdout, &streams.stderr] {
            if let Ok(status) = rustix::fs::fstat(stream) {
                sizes_by_inode.remove(&status.st_ino);
            }
        }
        files::disk_usage(&self.request.folder).saturating_add(sizes_by_inode.values().sum())
    }

    /// The stack is to blame if one of them takes up more than half of the limit.
    fn memory_stop(&self, processes: &[Process]) -> Stop {
        for process in processes {
            if procfs::stack_size(process.id) > self.limits.memory / 2 {
                return Stop::Stack;
            }
        }
        Stop::Memory
    }

    fn clock_stop(&self, elapsed: Duration) -> Option<Stop> {
        let own_time = self.time_asleep + self.total_seen_cpu();
        if elapsed > self.limits.wall && own_time > self.limits.wall {
            Some(Stop::Wall)
        } else if elapsed > self.limits.deadline {
            Some(Stop::Starved)
        } else {
            None
        }
    }
}

fn total_resident(processes: &[Process]) -> u64 {
    processes.iter().map(|process| process.resident).sum()
}

fn count_tasks(processes: &[Process]) -> usize {
    processes.iter().map(|process| process.threads.len()).sum()
}
