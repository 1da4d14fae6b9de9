//! The limits that the judge has inherited, as from `ulimit`, and whether one got in a run's way.
//!
//! A soft limit is simply raised. A hard one cannot be, so a run that fails at it has not earned a
//! verdict.

use std::fmt;
use std::os::fd::OwnedFd;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit};
use serde::{Deserialize, Serialize};

use super::backend::Request;
use super::channel::Streams;
use super::{Exit, Facts, MOST_TASKS, unix};
use crate::support::error::Error;
use crate::support::quantities::{MIB, Size};

/// A mapping up to this size is not seen, so a run must stay this far below a limit to be clear of
/// it. The runner's own mappings are all smaller.
pub const SMALL_MAPPING: u32 = 64 * MIB as u32;
const COMPLAINT_SIZE: usize = 4096;
pub const HOW_TO_LIFT: &str = "start judge without that limit";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum LimitKind {
    AddressSpace,
    Data,
    Stack,
    CpuTime,
    FileSize,
    OpenFiles,
    Tasks,
}

const KINDS: [LimitKind; 7] = [
    LimitKind::AddressSpace,
    LimitKind::Data,
    LimitKind::Stack,
    LimitKind::CpuTime,
    LimitKind::FileSize,
    LimitKind::OpenFiles,
    LimitKind::Tasks,
];

static LIMITS: LazyLock<Vec<InheritedLimit>> =
    LazyLock::new(|| KINDS.into_iter().filter_map(LimitKind::inherited).collect());

/// A hard limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct InheritedLimit {
    kind: LimitKind,
    /// In bytes, in seconds or as a count.
    pub value: u64,
}

/// What a run has asked for, as far as its runner could see.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub address_space: u64,
    /// All the user's processes and threads, the run's among them.
    pub tasks_of_user: Option<u64>,
}

/// A run that has ended, and what it left.
pub struct Aftermath<'a> {
    pub request: &'a Request,
    pub streams: &'a Streams,
    pub facts: &'a Facts,
    pub demands: Demands,
    pub on_disk: u64,
}

/// Raises this process's soft limits as far as it may.
pub fn raise_soft_limits() {
    for kind in KINDS {
        // Each run gets a stack limit of its own, and this one would change where memory is mapped.
        if kind == LimitKind::Stack {
            continue;
        }
        let maximum = rustix::process::getrlimit(kind.resource()).maximum;
        let raised = Rlimit {
            current: maximum,
            maximum,
        };
        let _ = rustix::process::setrlimit(kind.resource(), raised);
    }
}

/// The lower of the two limits that make a mapping fail.
pub fn on_address_space() -> Option<InheritedLimit> {
    let limits = [LimitKind::AddressSpace, LimitKind::Data].map(LimitKind::inherited);
    limits.into_iter().flatten().min_by_key(|limit| limit.value)
}

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub fn on_tasks() -> Option<InheritedLimit> {
    // The kernel does not hold root to this one.
    if rustix::process::getuid().is_root() {
        return None;
    }
    LimitKind::Tasks.inherited()
}

/// A line for each that a usual host does not have, to end a message about a toolchain that fails.
pub fn describe_unusual_limits() -> String {
    let mut lines = String::new();
    for limit in &*LIMITS {
        if limit.is_unusual() {
            lines += &format!("\n{limit}");
        }
    }
    lines
}

impl LimitKind {
    fn resource(self) -> Resource {
        match self {
            Self::AddressSpace => Resource::As,
            Self::Data => Resource::Data,
            Self::Stack => Resource::Stack,
            Self::CpuTime => Resource::Cpu,
            Self::FileSize => Resource::Fsize,
            Self::OpenFiles => Resource::Nofile,
            Self::Tasks => Resource::Nproc,
        }
    }

    fn inherited(self) -> Option<InheritedLimit> {
        // On macOS every process has a hard limit on its stack, so nobody could lift it.
        if self == Self::Stack && cfg!(target_os = "macos") {
            return None;
        }
        let value = rustix::process::getrlimit(self.resource()).maximum?;
        Some(InheritedLimit { kind: self, value })
    }
}

impl InheritedLimit {
    fn is_unusual(&self) -> bool {
        match self.kind {
            LimitKind::OpenFiles => self.value < unix::MOST_OPEN_FILES,
            LimitKind::Tasks => self.value < 2 * MOST_TASKS as u64,
            _ => true,
        }
    }

    /// The error for a program that this limit may have made fail.
    pub fn blame(self, program: &str) -> Error {
        let message = format!("{program} may have failed only because {self}");
        Error::host(message).with_help(HOW_TO_LIFT)
    }
}

impl fmt::Display for InheritedLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value;
        let size = Size(value);
        let (what, option) = match self.kind {
            LimitKind::AddressSpace => (format!("{size} of address space"), 'v'),
            LimitKind::Data => (format!("{size} of data"), 'd'),
            LimitKind::Stack => (format!("{size} of stack"), 's'),
            LimitKind::CpuTime => (format!("{value} s of CPU time"), 't'),
            LimitKind::FileSize => (format!("{size} for each file"), 'f'),
            LimitKind::OpenFiles => (format!("{value} open files"), 'n'),
            LimitKind::Tasks => (format!("{value} processes"), 'u'),
        };
        write!(
            f,
            "judge has inherited a limit of {what} (ulimit -{option})"
        )
    }
}

impl Aftermath<'_> {
    /// The inherited limit that the run has met, or may have.
    pub fn limit_in_the_way(&self) -> Option<InheritedLimit> {
        LIMITS
            .iter()
            .copied()
            .find(|limit| self.may_have_met(limit))
    }

    fn may_have_met(&self, limit: &InheritedLimit) -> bool {
        let facts = self.facts;
        let promised = self.request.launch.limits;
        let value = limit.value;
        match limit.kind {
            LimitKind::AddressSpace | LimitKind::Data => {
                let wanted = self.demands.address_space.max(facts.memory);
                // A run that is over its own limit would have failed on any host.
                facts.memory <= promised.memory
                    && wanted.saturating_add(SMALL_MAPPING.into()) > value
            }
            // An overflow cannot be told from any other bad access.
            LimitKind::Stack => {
                value < promised.memory
                    && (facts.exit == Exit::Signal(libc::SIGSEGV)
                        || self.has_said("overflowed its stack")
                        || self.has_said("not allowed to raise maximum limit"))
            }
            LimitKind::CpuTime => {
                let time = Duration::from_secs(value);
                // The kernel counts in ticks for this limit, so under load it may strike early.
                let was_killed = facts.stop.is_none()
                    && (facts.exit == Exit::Signal(libc::SIGKILL) || self.has_said("Killed"));
                (time < promised.cpu && facts.cpu >= time) || (was_killed && facts.cpu >= time / 2)
            }
            LimitKind::FileSize => {
                let largest = unix::bytes_printed(self.streams).max(self.on_disk);
                // A compiler reports the signal that ended its child, and removes the file.
                let was_signalled = facts.exit == Exit::Signal(libc::SIGXFSZ)
                    || self.has_said("File size limit exceeded");
                value < promised.output && (largest >= value || was_signalled)
            }
            LimitKind::OpenFiles => {
                limit.is_unusual()
                    && (facts.exit == Exit::Signal(libc::SIGSEGV)
                        || self.has_said("Too many open files"))
            }
            LimitKind::Tasks => self
                .demands
                .tasks_of_user
                .is_some_and(|tasks| tasks >= value),
        }
    }

    fn has_said(&self, complaint: &str) -> bool {
        let end = end_of(&self.streams.stderr);
        memchr::memmem::find(&end, complaint.as_bytes()).is_some()
    }
}

fn end_of(stream: &OwnedFd) -> Vec<u8> {
    let start = unix::file_size(stream).saturating_sub(COMPLAINT_SIZE as u64);
    let mut bytes = vec![0; COMPLAINT_SIZE];
    let length = rustix::io::pread(stream, &mut bytes[..], start).unwrap_or(0);
    bytes.truncate(length);
    bytes
}
