//! Estimates the shared memory of a run, which its processes' own figures can miss.
//!
//! A shared page lives on after `MADV_DONTNEED`, after a part of its mapping is unmapped, and after
//! the process that touched it has ended. Only root can ask how many there are. But they are no
//! more than the run has asked for, and no more than the host has gained since then.

use super::procfs;

pub struct SharedMemory {
    asked_for: u64,
    /// The least that the host has had since the run first asked.
    baseline: u64,
}

impl SharedMemory {
    pub fn new() -> Self {
        Self {
            asked_for: 0,
            baseline: procfs::shared_memory_of_host(),
        }
    }

    pub fn ask_for(&mut self, bytes: u64) {
        self.asked_for = self.asked_for.saturating_add(bytes);
    }

    /// What the run has `printed` lies in shared memory too, but has a limit of its own.
    pub fn estimate(&mut self, printed: u64) -> u64 {
        let now = procfs::shared_memory_of_host();
        self.baseline = self.baseline.min(now);
        let gained = (now - self.baseline).saturating_sub(printed);
        gained.min(self.asked_for)
    }
}
