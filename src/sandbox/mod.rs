//! Runs one process tree under limits and reports what happened. It gives no verdicts.
//!
//! The judge never starts a program itself. Each [`Slot`] has a *runner*: this binary started
//! again, small and single-threaded, which confines itself once and then starts one program per
//! request. That keeps the judge's own memory out of the figures, and leaves someone to kill the
//! program if the judge dies. `docs/sandbox.md` says what is stopped and how.

mod access;
mod capacity;
#[cfg(target_os = "linux")]
mod linux;
mod plain;
mod proof;
mod protocol;
pub mod relay;
mod slot;
mod toolchain;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::access::is_system_path;
pub use self::capacity::default_jobs;
pub use self::slot::{Captured, Slot};
pub use self::toolchain::ask_toolchain;
use crate::model::protection::Protection;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::scratch::Scratch;

/// The most processes and threads that one run may have at a time.
pub const MOST_TASKS: usize = 256;
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const RUNNER_FLAG: &str = "--internal-runner";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Use every protection that this host has, and warn about the rest
    #[default]
    Auto,
    /// Refuse to run unless every protection is in force
    Strict,
    /// Confine nothing; only for programs you trust
    Off,
}

/// A program to run, and all that it may touch beyond the system's own files and its folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The first is an absolute path.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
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
    /// Counts everything.
    pub deadline: Duration,
    pub memory: u64,
    /// Applies to standard output, to standard error and to the run's folder, each by itself.
    pub output: u64,
}

impl Limits {
    /// For compilers and a problem's own programs, whose exact time does not matter.
    pub fn for_tool(time: Duration, memory: u64, output: u64) -> Self {
        Self {
            cpu: time,
            wall: time + Duration::from_secs(1),
            deadline: time * 30,
            memory,
            output,
        }
    }
}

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
            Some(Stop::Memory | Stop::Stack) => "ran out of memory".into(),
            Some(Stop::Output) => "wrote too much".into(),
            Some(Stop::Tasks) => "started too many processes".into(),
            Some(Stop::Cancelled) | None => format!("ended with {}", self.exit),
        }
    }
}

pub struct Sandbox {
    mode: Mode,
    scratch: Arc<Scratch>,
    cancel: Cancel,
    protections: Vec<Protection>,
    access: Mutex<access::Access>,
    idle: Mutex<Vec<slot::Parts>>,
    turns: RwLock<()>,
}

/// The right to run something now: beside other runs, or with none.
pub struct Turn<'a>(#[expect(dead_code, reason = "held, not read")] Guard<'a>);

#[expect(dead_code, reason = "held, not read")]
enum Guard<'a> {
    Shared(RwLockReadGuard<'a, ()>),
    Alone(RwLockWriteGuard<'a, ()>),
}

impl Sandbox {
    pub fn new(mode: Mode, scratch: Arc<Scratch>, cancel: Cancel) -> Result<Self> {
        let (access, idle, turns) = Default::default();
        let mut sandbox = Self {
            mode,
            scratch,
            cancel,
            protections: Vec::new(),
            access,
            idle,
            turns,
        };
        sandbox.hide(sandbox.scratch.root());
        let protections = sandbox.slot()?.protections()?;
        sandbox.protections = protections;
        match sandbox.shortfall() {
            Some(shortfall) if mode == Mode::Strict => Err(Error::host(shortfall)
                .with_help("`judge doctor` says how to mend this; `--sandbox auto` runs without these protections")),
            _ => Ok(sandbox),
        }
    }

    pub fn protections(&self) -> &[Protection] {
        &self.protections
    }

    /// Names the protections that are not in force, if any.
    pub fn shortfall(&self) -> Option<String> {
        let missing = Protection::ALL
            .iter()
            .filter(|protection| !self.protections.contains(protection));
        let names: Vec<String> = missing.map(ToString::to_string).collect();
        (!names.is_empty()).then(|| {
            format!(
                "the sandbox is weakened; not in force: {}",
                names.join(", ")
            )
        })
    }

    /// Keeps `path` unreadable even if it lies inside a toolchain or a system folder.
    pub fn hide(&self, path: &Path) {
        lock(&self.access).hide(path);
    }

    /// A runner and a fresh folder.
    pub fn slot(&self) -> Result<Slot<'_>> {
        Slot::take(self)
    }

    /// A thread must hold at most one turn, or a waiting `turn_alone` would block it for ever.
    pub fn turn(&self) -> Turn<'_> {
        Turn(Guard::Shared(
            self.turns.read().unwrap_or_else(PoisonError::into_inner),
        ))
    }

    pub fn turn_alone(&self) -> Turn<'_> {
        Turn(Guard::Alone(
            self.turns.write().unwrap_or_else(PoisonError::into_inner),
        ))
    }
}

/// Serves as a runner or a proof if this process was started as one, and then says so.
pub fn serve_if_helper() -> bool {
    let mut arguments = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned());
    match arguments.next().as_deref() {
        Some(RUNNER_FLAG) => {}
        Some(proof::FLAG) => proof::attempt(
            &arguments.next().unwrap_or_default(),
            &arguments.next().unwrap_or_default(),
        ),
        _ => return false,
    }
    let Ok(channel) = protocol::Channel::from_stdin() else {
        return true;
    };
    // An error here means that the judge has gone, so there is nobody to tell.
    let _ = match arguments.next() {
        #[cfg(target_os = "linux")]
        Some(kind) if kind == "confined" => linux::serve(&channel),
        _ => plain::serve(&channel),
    };
    true
}
