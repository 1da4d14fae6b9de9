//! Finds the descendants of a runner, and what they use.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use super::procfs::{self, Stat, TaskState};
use crate::sandbox::Activity;

/// Bounds the search for orphans, which a run that makes them without end could keep going.
const MAX_PASSES: usize = 8;

pub struct Process {
    pub id: u32,
    start_time: u64,
    pub cpu: Duration,
    /// The time of the children that it has waited for.
    pub cpu_of_children: Duration,
    /// In bytes. A child of `vfork` has none, because it still uses its parent's memory.
    pub resident: u64,
    pub virtual_size: u64,
    pub threads: Vec<Thread>,
}

/// Tells a process from a later one with the same id.
#[derive(PartialEq, Eq, Hash)]
pub struct ProcessIdentity {
    id: u32,
    start_time: u64,
}

pub struct Thread {
    id: u32,
    state: TaskState,
}

/// A child whose figures are the same as its parent's is taken to use its parent's memory.
#[derive(Clone, Copy, PartialEq, Eq)]
struct MemoryLayout {
    virtual_size: u64,
    resident_pages: u64,
    stack_start: u64,
}

/// Whether `/proc` is mounted, lists children, and numbers processes as this one does.
pub fn is_visible() -> bool {
    let id = std::process::id().to_string();
    let is_own_namespace = fs::read_link("/proc/self").is_ok_and(|link| link.as_os_str() == &*id);
    is_own_namespace && fs::exists(format!("/proc/{id}/task/{id}/children")).unwrap_or(false)
}

/// The processes of the run, as its own runner sees them.
pub fn own_descendants() -> Vec<Process> {
    descendants(std::process::id())
}

/// A process whose parent ends during a pass moves to the runner, whose children were read first.
/// So they are read again, until none of them is new.
fn descendants(runner: u32) -> Vec<Process> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for _ in 0..MAX_PASSES {
        let mut roots = procfs::children(runner, runner);
        roots.retain(|id| !seen.contains(id));
        if roots.is_empty() {
            break;
        }
        found.extend(unseen_in_trees(roots, &mut seen));
    }
    found
}

fn unseen_in_trees(roots: Vec<u32>, seen: &mut HashSet<u32>) -> Vec<Process> {
    let mut found = Vec::new();
    let mut pending = Vec::new();
    for root in roots {
        pending.push((root, None));
    }
    while let Some((id, parent_layout)) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let Some(stat) = Stat::of_process(id) else {
            continue;
        };
        let threads = if stat.threads > 1 {
            threads_of(id)
        } else {
            let state = stat.state;
            vec![Thread { id, state }]
        };
        let layout = MemoryLayout::new(&stat, &threads);
        for thread in &threads {
            for child in procfs::children(id, thread.id) {
                pending.push((child, Some(layout)));
            }
        }
        let own_pages = if parent_layout == Some(layout) {
            0
        } else {
            layout.resident_pages
        };
        found.push(Process {
            id,
            start_time: stat.start_time,
            cpu: stat.cpu,
            cpu_of_children: stat.cpu_of_children,
            resident: bytes_in(own_pages),
            virtual_size: stat.virtual_size,
            threads,
        });
    }
    found
}

fn threads_of(process: u32) -> Vec<Thread> {
    let mut threads = Vec::new();
    for id in procfs::numbered_entries(&format!("/proc/{process}/task")) {
        if let Some(state) = TaskState::of_thread(process, id) {
            threads.push(Thread { id, state });
        }
    }
    threads
}

fn bytes_in(pages: u64) -> u64 {
    pages * rustix::param::page_size() as u64
}

impl MemoryLayout {
    fn new(stat: &Stat, threads: &[Thread]) -> Self {
        let mut resident_pages = stat.resident_pages;
        // A main thread that has ended shows no memory, though the others still use it.
        if stat.state == TaskState::Zombie
            && let Some(alive) = threads
                .iter()
                .find(|thread| thread.state != TaskState::Zombie)
        {
            resident_pages = procfs::resident_pages(alive.id);
        }
        Self {
            virtual_size: stat.virtual_size,
            resident_pages,
            stack_start: stat.stack_start,
        }
    }
}

/// The resident memory of these processes together, with each shared page counted once.
pub fn memory_of_all(processes: &[Process]) -> u64 {
    sum_of_shares(processes, procfs::proportional_memory)
}

/// The same, less the pages of shared memory.
pub fn private_memory_of_all(processes: &[Process]) -> u64 {
    sum_of_shares(processes, procfs::proportional_private_memory)
}

fn sum_of_shares(processes: &[Process], read_share: fn(u32) -> Option<u64>) -> u64 {
    let mut shares = Vec::new();
    for process in processes {
        // A process that hides this figure is charged for all of its pages.
        let share = read_share(process.id).unwrap_or(process.resident);
        shares.push(share.min(process.resident));
    }

    // A process that ends while the shares are read leaves its part to the others, where it may
    // be counted again. So each is charged no more than it holds once all have been read.
    let mut total = 0;
    for (process, share) in processes.iter().zip(shares) {
        total += share.min(process.resident_now());
    }
    total
}

/// What the descendants of a runner are doing, if that can be seen.
pub fn activity(runner: u32) -> Option<Activity> {
    if !is_visible() {
        return None;
    }
    let processes = descendants(runner);
    // With no process, the run is being started or cleared away.
    if processes.is_empty() || processes.iter().any(Process::wants_cpu) {
        Some(Activity::Running)
    } else if processes.iter().all(Process::is_blocked) {
        Some(Activity::Blocked)
    } else {
        Some(Activity::Sleeping)
    }
}

impl Process {
    pub fn identity(&self) -> ProcessIdentity {
        ProcessIdentity {
            id: self.id,
            start_time: self.start_time,
        }
    }

    /// Whether any of its threads is running or waiting for a CPU.
    pub fn wants_cpu(&self) -> bool {
        let is_runnable = |thread: &Thread| thread.state == TaskState::Runnable;
        self.threads.iter().any(is_runnable)
    }

    fn is_blocked(&self) -> bool {
        let Some(first) = self.threads.first() else {
            return false;
        };
        let is_asleep = |thread: &Thread| thread.state == TaskState::Asleep;
        // A runtime's helper threads sleep on timers all the time, so only the first is asked why.
        self.threads.iter().all(is_asleep) && !procfs::sleeps_on_timer(first.id)
    }

    /// Zero once the process has begun to exit. No process can hide this figure.
    fn resident_now(&self) -> u64 {
        let mut pages = procfs::resident_pages(self.id);
        if pages == 0 {
            // A main thread that has ended shows no memory, though the others still use it.
            for thread in threads_of(self.id) {
                pages = pages.max(procfs::resident_pages(thread.id));
            }
        }
        bytes_in(pages)
    }
}
