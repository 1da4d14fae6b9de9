//! Installs the seccomp filter.
//!
//! The runner lives under the same filter as its programs, because installing one for each program
//! would double the cost of a run. Its own calls carry a random key in an argument that the call
//! ignores.
//!
//! So the runner must use [`Filter::open`] to open a file for writing. Any other way would be held
//! back, to wait for an answer that only the runner can give.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::{c_long, c_ulong};
use rustix::fs::OFlags;

use super::checked;
use super::guards::Guards;
use super::policy::Policy;
use crate::sandbox::inherited;

/// The second flag only proves Linux 5.7 or later, which can let a held call continue.
const LISTENING: c_ulong =
    libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
const LISTENING_UNINTERRUPTED: c_ulong = LISTENING | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
const NO_FLAGS: c_ulong = 0;

pub struct Filter {
    pub is_installed: bool,
    /// Where held calls arrive. Absent on old kernels, and under another program's listener.
    pub listener: Option<OwnedFd>,
    pub key: u64,
}

impl Filter {
    /// Installs the best filter that this kernel takes, which may be none.
    pub fn install(guards: &Guards, landlock_abi: u32, can_answer: bool) -> io::Result<Self> {
        let key = random_key()?;
        let policy = |can_hold| Policy {
            key,
            guards,
            landlock_abi,
            can_hold,
            has_little_address_space: inherited::on_address_space().is_some(),
        };
        let listener = if can_answer {
            install_with_listener(&policy(true))
        } else {
            None
        };
        let is_installed = listener.is_some() || install(&policy(false), NO_FLAGS).is_some();
        Ok(Self {
            is_installed,
            listener,
            key,
        })
    }

    /// Makes a call that the filter would stop a program from making. It has at most five
    /// arguments.
    ///
    /// # Safety
    /// The arguments must be valid for the call.
    pub unsafe fn call(&self, call: c_long, arguments: &[c_long]) -> c_long {
        let mut padded = [0; 5];
        padded[..arguments.len()].copy_from_slice(arguments);
        let [first, second, third, fourth, fifth] = padded;
        // SAFETY: up to the caller.
        unsafe { libc::syscall(call, first, second, third, fourth, fifth, self.key) }
    }

    pub fn open(&self, path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
        const OWNER_USES_FILE: c_long = 0o600;
        let path = CString::new(path.as_os_str().as_bytes())?;
        let arguments = [
            libc::AT_FDCWD.into(),
            path.as_ptr() as c_long,
            (flags | OFlags::CLOEXEC).bits().into(),
            OWNER_USES_FILE,
        ];
        // SAFETY: `path` is null-terminated and outlives the call, which gives a new descriptor.
        unsafe { self.call_for_descriptor(libc::SYS_openat, &arguments) }
    }

    pub fn create_memory_file(&self) -> io::Result<OwnedFd> {
        let arguments = [c"shm".as_ptr() as c_long, libc::MFD_CLOEXEC.into()];
        // SAFETY: the name is null-terminated, and the call gives a new descriptor.
        unsafe { self.call_for_descriptor(libc::SYS_memfd_create, &arguments) }
    }

    /// # Safety
    /// The arguments must be valid for the call, and it must give a new descriptor.
    unsafe fn call_for_descriptor(
        &self,
        call: c_long,
        arguments: &[c_long],
    ) -> io::Result<OwnedFd> {
        // SAFETY: up to the caller.
        unsafe {
            let descriptor = checked(self.call(call, arguments))?;
            Ok(OwnedFd::from_raw_fd(descriptor as RawFd))
        }
    }
}

fn random_key() -> io::Result<u64> {
    let mut bytes = [0; size_of::<u64>()];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(u64::from_ne_bytes(bytes))
}

fn install_with_listener(policy: &Policy<'_>) -> Option<OwnedFd> {
    let descriptor =
        install(policy, LISTENING_UNINTERRUPTED).or_else(|| install(policy, LISTENING))?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    Some(unsafe { OwnedFd::from_raw_fd(descriptor as RawFd) })
}

/// The result of the `seccomp` call, if it succeeds.
fn install(policy: &Policy<'_>, flags: c_ulong) -> Option<c_long> {
    let mut code = policy.assemble()?;
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_mut_ptr(),
    };
    let operation = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: `program` points at `code`, which outlives the call.
    let result = unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) };
    checked(result).ok()
}
