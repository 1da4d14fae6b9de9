//! What happened in a run. Turning that into a verdict is not the sandbox's job.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::inherited::InheritedLimit;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "signal {name}"),
                None => write!(f, "signal {signal}"),
            },
        }
    }
}

/// The bound that a run reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    /// The deadline came while the run was still waiting for a CPU.
    Starved,
    Memory,
    /// The memory limit was passed with shared memory, which is an estimate that other work on the
    /// host can raise.
    SharedMemory,
    Stack,
    Output,
    Tasks,
    Cancelled,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Facts {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// How long the run waited for a CPU, where that can be seen.
    pub waited: Option<Duration>,
    /// Peak resident bytes.
    pub memory: u64,
    /// A limit of the host that the run has met, or may have. A failure is then not its own.
    pub hampered_by: Option<InheritedLimit>,
}

/// What a run that is under way is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum Activity {
    /// A thread has a CPU, or waits for one.
    Running,
    /// It waits for a timer or the disk.
    Sleeping,
    /// Every thread waits for something else, such as a pipe.
    Blocked,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }

    /// How a compiler or a problem's own program ended, to follow its name.
    pub fn ending(&self) -> String {
        match self.stop {
            Some(Stop::Cpu | Stop::Wall | Stop::Starved) => {
                format!("ran out of time after {:.1} s", self.wall.as_secs_f64())
            }
            Some(Stop::Memory | Stop::SharedMemory | Stop::Stack) => "ran out of memory".into(),
            Some(Stop::Output) => "wrote too much".into(),
            Some(Stop::Tasks) => "started too many processes".into(),
            Some(Stop::Cancelled) | None => format!("ended with {}", self.exit),
        }
    }
}
