//! Runs one process tree under limits and reports what happened. It gives no verdicts.
//!
//! The judge never starts a program itself. Each [`Slot`] has a *runner*, which it gets from a
//! [`Backend`]. In the backends `linux` and `portable` a runner is this binary started again, small
//! and single-threaded, which starts one program for each request. That keeps the judge's own
//! memory out of the figures, and leaves someone to kill the program if the judge dies. Unit tests
//! use the backend `fake`, which starts no process. `docs/sandbox.md` says what is stopped and how.

mod access;
mod backend;
mod capacity;
mod channel;
mod facts;
#[cfg(test)]
pub mod fake;
pub mod inherited;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
mod own_process;
mod portable;
mod proof;
pub mod relay;
mod runner_process;
mod slot;
mod stock;
mod toolchain;
mod unix;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use schemars::JsonSchema;
use serde::Deserialize;

use self::access::ReadAccess;
pub use self::access::is_system_path;
use self::backend::Backend;
pub use self::capacity::default_jobs;
use self::channel::Channel;
pub use self::facts::{Activity, Exit, Facts, Stop};
pub use self::launch::{Launch, Limits};
pub use self::own_process::shed_hindrances;
use self::slot::IdleSlot;
pub use self::slot::{Captured, ParkedSlot, Slot};
pub use self::toolchain::ask_toolchain;
use crate::model::protection::Protection;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::scratch::Scratch;

/// The most processes and threads that one run may have at a time.
pub const MOST_TASKS: usize = 256;
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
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

impl Mode {
    fn backend(self) -> Box<dyn Backend> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Auto | Self::Strict => Box::new(linux::Linux),
            _ => Box::new(portable::Portable),
        }
    }
}

pub struct Sandbox {
    backend: Box<dyn Backend>,
    scratch: Arc<Scratch>,
    cancel: Cancel,
    protections: Vec<Protection>,
    access: Mutex<ReadAccess>,
    idle: Mutex<Vec<IdleSlot>>,
    turns: RwLock<()>,
}

/// The right to run something now: beside other runs, or with none.
pub struct Turn<'a> {
    _guard: TurnGuard<'a>,
}

#[expect(dead_code, reason = "held, not read")]
enum TurnGuard<'a> {
    Shared(RwLockReadGuard<'a, ()>),
    Alone(RwLockWriteGuard<'a, ()>),
}

impl Sandbox {
    pub fn new(mode: Mode, scratch: Arc<Scratch>, cancel: Cancel) -> Result<Self> {
        let mut sandbox = Self::with_backend(mode.backend(), scratch, cancel);
        if mode != Mode::Off {
            sandbox.learn_protections()?;
        }
        if mode == Mode::Strict
            && let Some(shortfall) = sandbox.shortfall()
        {
            let help = "`judge doctor` says how to mend this; \
                        `--sandbox auto` runs without these protections";
            return Err(Error::host(shortfall).with_help(help));
        }
        Ok(sandbox)
    }

    fn with_backend(backend: Box<dyn Backend>, scratch: Arc<Scratch>, cancel: Cancel) -> Self {
        let sandbox = Self {
            backend,
            scratch,
            cancel,
            protections: Vec::new(),
            access: Mutex::default(),
            idle: Mutex::default(),
            turns: RwLock::default(),
        };
        sandbox.hide(sandbox.scratch.root());
        sandbox
    }

    /// Only a runner can tell what this host allows. The first run will reuse it.
    fn learn_protections(&mut self) -> Result<()> {
        let protections = self.slot()?.protections()?;
        self.protections = protections;
        Ok(())
    }

    pub fn protections(&self) -> &[Protection] {
        &self.protections
    }

    /// Names the protections that are not in force, if any.
    pub fn shortfall(&self) -> Option<String> {
        let mut missing = Vec::new();
        for protection in Protection::ALL {
            if !self.protections.contains(&protection) {
                missing.push(protection.to_string());
            }
        }
        if missing.is_empty() {
            return None;
        }
        let names = missing.join(", ");
        Some(format!("the sandbox is weakened; not in force: {names}"))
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
        let guard = self.turns.read().unwrap_or_else(PoisonError::into_inner);
        Turn {
            _guard: TurnGuard::Shared(guard),
        }
    }

    /// Waits until nothing else runs, and keeps it so.
    pub fn turn_alone(&self) -> Turn<'_> {
        let guard = self.turns.write().unwrap_or_else(PoisonError::into_inner);
        Turn {
            _guard: TurnGuard::Alone(guard),
        }
    }
}

#[cfg(test)]
impl Turn<'_> {
    fn is_alone(&self) -> bool {
        matches!(self._guard, TurnGuard::Alone(_))
    }
}

/// Serves as a runner or a proof if this process was started as one, and then says so.
pub fn serve_if_helper() -> bool {
    let mut arguments = std::env::args_os().skip(1);
    let mut next_argument = || {
        let argument = arguments.next().unwrap_or_default();
        argument.to_string_lossy().into_owned()
    };
    match next_argument().as_str() {
        runner_process::FLAG => {
            // An error here means that the judge has gone, so there is nobody to tell.
            let _ = serve_as_runner(&next_argument());
            true
        }
        proof::FLAG => {
            let what = next_argument();
            let target = next_argument();
            proof::attempt(&what, &target)
        }
        _ => false,
    }
}

fn serve_as_runner(backend: &str) -> std::io::Result<()> {
    inherited::raise_soft_limits();
    let channel = Channel::from_stdin()?;
    match backend {
        #[cfg(target_os = "linux")]
        linux::NAME => linux::serve(&channel),
        _ => portable::serve(&channel),
    }
}
