//! Sets the modes of files for a run, since Landlock cannot keep that to the run's own folders.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::path::{Path, PathBuf};

use libc::c_long;
use rustix::fs::{Mode, OFlags};

use super::call::HeldCall;
use crate::sandbox::backend::Request;
use crate::sandbox::linux::checked;
use crate::sandbox::linux::filter::Filter;

const NULL: u64 = 0;
const PERMISSION_BITS: u64 = 0o777;
const OWNER_USES_FOLDER: u64 = 0o700;
const OWNER_USES_FILE: u64 = 0o600;

/// A call that sets the mode or the times of a file.
pub struct FileChange {
    /// The caller's descriptor that the path starts from, or `AT_FDCWD`.
    base: RawFd,
    /// Where the path lies in the caller's memory. If this is null, `base` itself is meant.
    path_address: u64,
    /// Absent if the times are set.
    mode: Option<u64>,
}

impl FileChange {
    pub fn of(call: &HeldCall<'_>) -> Option<Self> {
        let [first, second, third, ..] = call.arguments();
        match call.number() {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Some(Self {
                base: libc::AT_FDCWD,
                path_address: first,
                mode: Some(second),
            }),
            libc::SYS_fchmod => Some(Self {
                base: first as RawFd,
                path_address: NULL,
                mode: Some(second),
            }),
            libc::SYS_fchmodat => Some(Self {
                base: first as RawFd,
                path_address: second,
                mode: Some(third),
            }),
            libc::SYS_utimensat => Some(Self {
                base: first as RawFd,
                path_address: second,
                mode: None,
            }),
            _ => None,
        }
    }

    /// Sets the mode of a file in the run's own folders; a new time is only acknowledged. The
    /// runner acts on the file that it checked, so changing the path meanwhile gains nothing.
    pub fn apply(&self, call: &HeldCall<'_>, filter: &Filter, request: &Request) -> io::Result<()> {
        let target = self.target(call)?;
        let file = rustix::fs::open(&target, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let real_path = fs::read_link(&handle)?;
        let lies_inside = |folder: &Path| real_path.starts_with(folder) && real_path != folder;
        if !request.writable_folders().any(lies_inside) {
            return Err(io::Error::from_raw_os_error(libc::EPERM));
        }
        match self.mode {
            Some(mode) => set_mode(filter, &handle, mode),
            None => Ok(()),
        }
    }

    /// The path by which the runner reaches the file that the caller means.
    fn target(&self, call: &HeldCall<'_>) -> io::Result<PathBuf> {
        let mut target = match self.base {
            libc::AT_FDCWD => call.in_proc("cwd"),
            descriptor => call.in_proc(&format!("fd/{descriptor}")),
        };
        if self.path_address != NULL {
            target.push(call.path_at(self.path_address)?);
        }
        Ok(target)
    }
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
    checked(unsafe { filter.call(libc::SYS_fchmodat, &arguments) })?;
    Ok(())
}
