//! What to run, and under which limits.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A program to run, and all that it may touch beyond the system's own files and its folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The first is an absolute path.
    pub argv: Vec<String>,
    /// What the program is told that it is called, if not by that path.
    pub name: Option<String>,
    pub env: Vec<(String, String)>,
    #[serde(skip)]
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub limits: Limits,
}

/// Where a run is stopped. All apply to the whole process tree.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Does not count time spent waiting for a busy CPU.
    pub wall: Duration,
    /// Counts all the time that passes.
    pub deadline: Duration,
    pub memory: u64,
    /// Applies to standard output, to standard error and to the run's folder, each by itself.
    pub output: u64,
}

impl Limits {
    /// For compilers and a problem's own programs, whose exact time does not matter.
    pub fn for_tool(time: Duration, memory: u64, output: u64) -> Self {
        const WALL_ALLOWANCE: Duration = Duration::from_secs(1);
        const WORST_SLOWDOWN: u32 = 30;
        let wall = time + WALL_ALLOWANCE;
        Self {
            cpu: time,
            wall,
            deadline: wall * WORST_SLOWDOWN,
            memory,
            output,
        }
    }
}
