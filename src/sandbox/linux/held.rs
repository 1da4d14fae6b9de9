//! Answers the system calls that the filter holds back.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::fs::OFlags;

use super::checked;
use super::filter::Filter;
use crate::sandbox::backend::Request;

pub struct HeldCall<'a> {
    listener: &'a OwnedFd,
    call: seccomp_notif,
}

enum Answer {
    Proceed,
    /// The runner has done it, or it needs no doing.
    Done,
    Refuse(i32),
}

impl<'a> HeldCall<'a> {
    /// None if the caller was interrupted meanwhile.
    pub fn receive(listener: &'a OwnedFd) -> Option<Self> {
        // SAFETY: the kernel wants a zeroed `seccomp_notif`, and fills it in.
        unsafe {
            let mut call: seccomp_notif = std::mem::zeroed();
            (libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut call,
            ) == 0)
                .then_some(Self { listener, call })
        }
    }

    pub fn starts_task(&self) -> bool {
        match c_long::from(self.call.data.nr) {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => true,
            call => call == libc::SYS_clone,
        }
    }

    pub fn answer(self, filter: &Filter, request: &Request, group: i32) {
        let [first, second, third, ..] = self.call.data.args;
        let change = |folder: u64, path: u64, mode| match self.change_file(
            filter,
            request,
            folder as i32,
            path,
            mode,
        ) {
            Ok(()) => Answer::Done,
            Err(error) => Answer::Refuse(error.raw_os_error().unwrap_or(libc::EPERM)),
        };
        let answer = match c_long::from(self.call.data.nr) {
            _ if self.starts_task() => Answer::Proceed,
            libc::SYS_rt_sigaction => {
                let _ = self.restart_after_signal(second);
                Answer::Proceed
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => change(libc::AT_FDCWD as u64, first, Some(second)),
            libc::SYS_fchmod => change(first, 0, Some(second)),
            libc::SYS_fchmodat => change(first, second, Some(third)),
            libc::SYS_utimensat => change(first, second, None),
            // The rest name a process, or a process group by its negative, in their first argument.
            // SAFETY: `getpgid` takes any number.
            _ if [0, -group].contains(&(first as i32))
                || unsafe { libc::getpgid(first as i32) } == group =>
            {
                Answer::Proceed
            }
            _ => Answer::Refuse(libc::EPERM),
        };
        let (error, flags) = match answer {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Done => (0, 0),
            Answer::Refuse(errno) => (-errno, 0),
        };
        let response = seccomp_notif_resp {
            id: self.call.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: the kernel only reads the response. It fails, harmlessly, if the caller has gone.
        unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &response,
            )
        };
    }

    fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.call.pid).into()
    }

    /// A signal can interrupt a held `fork`, which programs never expect: `dash` gives up on a pipeline
    /// when an earlier stage ends at that moment. So SIGCHLD handlers are made to restart the call.
    fn restart_after_signal(&self, action: u64) -> io::Result<()> {
        if action != 0 {
            let memory = File::options()
                .read(true)
                .write(true)
                .open(self.in_proc("mem"))?;
            let (mut flags, address) = ([0; 8], action.saturating_add(8));
            memory.read_exact_at(&mut flags, address)?;
            memory.write_all_at(
                &(u64::from_ne_bytes(flags) | libc::SA_RESTART as u64).to_ne_bytes(),
                address,
            )?;
        }
        Ok(())
    }

    /// Sets the mode of a file in the run's own folders; a new time is only acknowledged. The runner
    /// acts on the file that it checked, so changing the path meanwhile gains nothing.
    fn change_file(
        &self,
        filter: &Filter,
        request: &Request,
        folder: i32,
        path: u64,
        mode: Option<u64>,
    ) -> io::Result<()> {
        let mut target = self.in_proc(&if folder == libc::AT_FDCWD {
            "cwd".into()
        } else {
            format!("fd/{folder}")
        });
        if path != 0 {
            let mut text = [0; 4096];
            File::open(self.in_proc("mem"))?.read_at(&mut text, path)?;
            target.push(OsStr::from_bytes(
                text.split(|&byte| byte == 0).next().unwrap_or_default(),
            ));
        }
        let file = rustix::fs::open(&target, OFlags::PATH | OFlags::CLOEXEC, 0.into())?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let real = fs::read_link(&handle)?;
        let mut own_folders = request.launch.writable.iter().chain([&request.folder]);
        if !own_folders.any(|own| real.starts_with(own) && real != *own) {
            return Err(io::Error::from_raw_os_error(libc::EPERM));
        }
        let Some(mode) = mode else { return Ok(()) };
        // The owner keeps access, so that the file can still be measured and removed.
        let mode = mode & 0o777
            | if Path::new(&handle).is_dir() {
                0o700
            } else {
                0o600
            };
        let handle = CString::new(handle)?;
        // SAFETY: `handle` is null-terminated and outlives the call.
        checked(unsafe {
            filter.call(
                libc::SYS_fchmodat,
                [
                    libc::AT_FDCWD.into(),
                    handle.as_ptr() as c_long,
                    mode as c_long,
                ],
            )
        })
        .map(drop)
    }
}
