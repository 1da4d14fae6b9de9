//! Has the kernel kill a run if its runner dies, even of SIGKILL.
//!
//! When one end of a pipe closes, the kernel signals the "owner" of the other. The runner holds
//! both ends, makes the run's process group their owner, and chooses SIGKILL as the signal.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use libc::{c_int, pid_t};
use rustix::pipe::PipeFlags;

use super::checked;
use super::filter::Filter;

/// `F_SETSIG`, which the libc crate lacks on some targets.
const SET_SIGNAL: c_int = 10;

pub struct Lifeline {
    /// Both are armed, since either may be closed first.
    ends: [OwnedFd; 2],
}

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        let ends: [OwnedFd; 2] = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?.into();
        for end in &ends {
            // SAFETY: both calls take plain numbers.
            unsafe {
                checked(libc::fcntl(end.as_raw_fd(), SET_SIGNAL, libc::SIGKILL))?;
                checked(libc::fcntl(end.as_raw_fd(), libc::F_SETFL, libc::O_ASYNC))?;
            }
        }
        Ok(Self { ends })
    }

    pub fn tie(&self, group: pid_t, filter: &Filter) {
        for end in &self.ends {
            let arguments = [
                end.as_raw_fd().into(),
                libc::F_SETOWN.into(),
                (-group).into(),
            ];
            // SAFETY: the call takes plain numbers.
            unsafe { filter.call(libc::SYS_fcntl, &arguments) };
        }
    }
}
