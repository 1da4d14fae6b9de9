//! A system call that the filter has held back, and the means to look into its caller.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use libc::{c_long, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp};

use crate::sandbox::linux::checked;

pub struct HeldCall<'a> {
    listener: &'a OwnedFd,
    call: seccomp_notif,
}

pub enum Response {
    /// The kernel carries the call out, under Landlock as always.
    Proceed,
    /// The runner has done it, or it needs no doing.
    Done,
    /// The same, for a call that gives a number.
    Return(i64),
    Refuse(i32),
    /// The call opens this file, in place of the one that it named.
    Give {
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

impl<'a> HeldCall<'a> {
    /// None if the caller was interrupted meanwhile.
    pub fn receive(listener: &'a OwnedFd) -> Option<Self> {
        // SAFETY: all zeros is a valid `seccomp_notif`, and is what the kernel wants.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        let receive = libc::SECCOMP_IOCTL_NOTIF_RECV;
        // SAFETY: the kernel only fills in `call`.
        let result = unsafe { libc::ioctl(listener.as_raw_fd(), receive, &mut call) };
        checked(result).ok()?;
        Some(Self { listener, call })
    }

    pub fn number(&self) -> c_long {
        self.call.data.nr.into()
    }

    pub fn arguments(&self) -> [u64; 6] {
        self.call.data.args
    }

    /// The id of the calling thread.
    pub fn caller(&self) -> u32 {
        self.call.pid
    }

    /// The caller's file of this name in `/proc`.
    pub fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.caller()).into()
    }

    /// The path at this address in the caller's memory. The caller can change it at any time.
    pub fn path_at(&self, address: u64) -> io::Result<PathBuf> {
        let mut text = [0; libc::PATH_MAX as usize];
        File::open(self.in_proc("mem"))?.read_at(&mut text, address)?;
        let path = text.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(OsStr::from_bytes(path).into())
    }

    pub fn respond(self, response: Response) {
        let mut message = seccomp_notif_resp {
            id: self.call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        let proceed = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        match response {
            Response::Proceed => message.flags = proceed,
            Response::Done => {}
            Response::Return(value) => message.val = value,
            Response::Refuse(errno) => message.error = -errno,
            Response::Give {
                file,
                closes_on_exec,
            } => match self.hand_over(&file, closes_on_exec) {
                Ok(descriptor) => message.val = descriptor,
                // Linux can do this only from 5.9 on.
                Err(_) => message.flags = proceed,
            },
        }
        let send = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: the kernel only reads the message. It fails, harmlessly, if the caller has gone.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), send, &message) };
    }

    /// Gives the number that the file now has in the caller.
    fn hand_over(&self, file: &OwnedFd, closes_on_exec: bool) -> io::Result<i64> {
        let flags = if closes_on_exec { libc::O_CLOEXEC } else { 0 };
        let request = seccomp_notif_addfd {
            id: self.call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: flags as u32,
        };
        let add = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: the kernel only reads the request.
        checked(unsafe { libc::ioctl(self.listener.as_raw_fd(), add, &request) })
    }
}

impl From<io::Result<()>> for Response {
    fn from(outcome: io::Result<()>) -> Self {
        match outcome {
            Ok(()) => Self::Done,
            Err(error) => Self::Refuse(error.raw_os_error().unwrap_or(libc::EPERM)),
        }
    }
}
