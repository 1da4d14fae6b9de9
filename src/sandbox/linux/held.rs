//! Answers the system calls that the filter holds back.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_long, pid_t, seccomp_notif, seccomp_notif_resp};
use rustix::fs::{Mode, OFlags};

use super::checked;
use super::filter::Filter;
use crate::sandbox::backend::Request;

const NULL: u64 = 0;
/// In the kernel's `struct sigaction`, the flags follow the handler's address.
const SIGACTION_FLAGS_OFFSET: u64 = 8;
const PERMISSION_BITS: u64 = 0o777;
const OWNER_USES_FOLDER: u64 = 0o700;
const OWNER_USES_FILE: u64 = 0o600;

pub struct HeldCall<'a> {
    listener: &'a OwnedFd,
    call: seccomp_notif,
}

enum Response {
    Proceed,
    /// The runner has done it, or it needs no doing.
    Done,
    Refuse(i32),
}

/// A call that sets the mode or the times of a file.
struct FileChange {
    /// The caller's descriptor that the path starts from, or `AT_FDCWD`.
    base: RawFd,
    /// Where the path lies in the caller's memory. If this is null, `base` itself is meant.
    path_address: u64,
    /// Absent if the times are set.
    mode: Option<u64>,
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

    pub fn starts_task(&self) -> bool {
        match self.number() {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => true,
            number => number == libc::SYS_clone,
        }
    }

    pub fn answer(self, filter: &Filter, request: &Request, group: pid_t) {
        let response = self.decide(filter, request, group);
        self.send(response);
    }

    fn number(&self) -> c_long {
        self.call.data.nr.into()
    }

    fn decide(&self, filter: &Filter, request: &Request, group: pid_t) -> Response {
        let [first, second, ..] = self.call.data.args;
        if self.starts_task() {
            return Response::Proceed;
        }
        if self.number() == libc::SYS_rt_sigaction {
            let _ = self.restart_after_signal(second);
            return Response::Proceed;
        }
        if let Some(change) = self.file_change() {
            return match self.change_file(&change, filter, request) {
                Ok(()) => Response::Done,
                Err(error) => Response::Refuse(error.raw_os_error().unwrap_or(libc::EPERM)),
            };
        }
        // Every other held call names its target in its first argument.
        if is_within_group(first as pid_t, group) {
            Response::Proceed
        } else {
            Response::Refuse(libc::EPERM)
        }
    }

    fn send(self, response: Response) {
        let mut message = seccomp_notif_resp {
            id: self.call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match response {
            Response::Proceed => message.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Response::Done => {}
            Response::Refuse(errno) => message.error = -errno,
        }
        let send = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: the kernel only reads the message. It fails, harmlessly, if the caller has gone.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), send, &message) };
    }

    /// The caller's file of this name in `/proc`.
    fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.call.pid).into()
    }

    /// A signal can interrupt a held `fork`, which programs never expect: `dash` gives up on a
    /// pipeline when an earlier stage ends at that moment. So SIGCHLD handlers are made to restart
    /// the call.
    fn restart_after_signal(&self, action_address: u64) -> io::Result<()> {
        if action_address == NULL {
            return Ok(());
        }
        let memory = File::options()
            .read(true)
            .write(true)
            .open(self.in_proc("mem"))?;
        let flags_address = action_address.saturating_add(SIGACTION_FLAGS_OFFSET);
        let mut bytes = [0; size_of::<u64>()];
        memory.read_exact_at(&mut bytes, flags_address)?;
        let flags = u64::from_ne_bytes(bytes) | libc::SA_RESTART as u64;
        memory.write_all_at(&flags.to_ne_bytes(), flags_address)
    }

    fn file_change(&self) -> Option<FileChange> {
        let [first, second, third, ..] = self.call.data.args;
        match self.number() {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Some(FileChange {
                base: libc::AT_FDCWD,
                path_address: first,
                mode: Some(second),
            }),
            libc::SYS_fchmod => Some(FileChange {
                base: first as RawFd,
                path_address: NULL,
                mode: Some(second),
            }),
            libc::SYS_fchmodat => Some(FileChange {
                base: first as RawFd,
                path_address: second,
                mode: Some(third),
            }),
            libc::SYS_utimensat => Some(FileChange {
                base: first as RawFd,
                path_address: second,
                mode: None,
            }),
            _ => None,
        }
    }

    /// Sets the mode of a file in the run's own folders; a new time is only acknowledged. The
    /// runner acts on the file that it checked, so changing the path meanwhile gains nothing.
    fn change_file(
        &self,
        change: &FileChange,
        filter: &Filter,
        request: &Request,
    ) -> io::Result<()> {
        let target = self.target_of(change)?;
        let file = rustix::fs::open(&target, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let real_path = fs::read_link(&handle)?;
        let lies_inside = |folder: &Path| real_path.starts_with(folder) && real_path != folder;
        if !request.writable_folders().any(lies_inside) {
            return Err(io::Error::from_raw_os_error(libc::EPERM));
        }
        match change.mode {
            Some(mode) => set_mode(filter, &handle, mode),
            None => Ok(()),
        }
    }

    /// The path by which the runner reaches the file that the caller means.
    fn target_of(&self, change: &FileChange) -> io::Result<PathBuf> {
        let mut target = match change.base {
            libc::AT_FDCWD => self.in_proc("cwd"),
            descriptor => self.in_proc(&format!("fd/{descriptor}")),
        };
        if change.path_address != NULL {
            let mut text = [0; libc::PATH_MAX as usize];
            File::open(self.in_proc("mem"))?.read_at(&mut text, change.path_address)?;
            let path = text.split(|&byte| byte == 0).next().unwrap_or_default();
            target.push(OsStr::from_bytes(path));
        }
        Ok(target)
    }
}

/// A target is a process, the negative of a process group, or zero for the caller's own.
fn is_within_group(target: pid_t, group: pid_t) -> bool {
    if target == 0 || target == -group {
        return true;
    }
    // SAFETY: `getpgid` takes any number.
    unsafe { libc::getpgid(target) == group }
}

/// The owner keeps access, so that the file can still be measured and removed.
fn set_mode(filter: &Filter, path: &str, wanted: u64) -> io::Result<()> {
    let kept = if Path::new(path).is_dir() {
        OWNER_USES_FOLDER
    } else {
        OWNER_USES_FILE
    };
    let mode = (wanted & PERMISSION_BITS) | kept;
    let path = CString::new(path)?;
    let arguments = [
        libc::AT_FDCWD.into(),
        path.as_ptr() as c_long,
        mode as c_long,
    ];
    // SAFETY: `path` is null-terminated and outlives the call.
    checked(unsafe { filter.call(libc::SYS_fchmodat, arguments) })?;
    Ok(())
}
