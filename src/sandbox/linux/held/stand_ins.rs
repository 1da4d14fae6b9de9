//! Gives a run files of its own where ordinary programs expect those of the host.
//!
//! | The run asks for                    | It gets                                     |
//! |-------------------------------------|---------------------------------------------|
//! | A nameless file, as `tmpfile` does  | One in its own folder                       |
//! | `/dev/stdout` or `/dev/stderr`      | That stream, with what was written kept     |
//! | A file in `/dev/shm`                | One that no other run can see               |
//!
//! Any other path goes on to the kernel, so a caller gains nothing by changing it meanwhile.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, OFlags};

use super::Answerer;
use super::call::{HeldCall, Response};
use super::shm;
use crate::sandbox::linux::meter::Meter;

pub enum FileCall {
    Open { path: PathBuf, flags: OFlags },
    Link { old: PathBuf, new: PathBuf },
    Unlink { path: PathBuf },
}

impl FileCall {
    /// None for any other call. All the paths that matter here are absolute, so the folder that a
    /// relative one would start from is left out.
    pub fn of(call: &HeldCall<'_>) -> Option<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        let [first, second, third, fourth, ..] = call.arguments();
        // The kernel will refuse an address that cannot be read.
        let path_at = |address| call.path_at(address).unwrap_or_default();
        let open = |address, flags: u64| Self::Open {
            path: path_at(address),
            flags: OFlags::from_bits_retain(flags as u32),
        };
        let link = |old, new| Self::Link {
            old: path_at(old),
            new: path_at(new),
        };
        let unlink = |address| Self::Unlink {
            path: path_at(address),
        };
        Some(match call.number() {
            libc::SYS_openat => open(second, third),
            libc::SYS_linkat => link(second, fourth),
            libc::SYS_unlinkat => unlink(second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => open(first, second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_creat => open(first, (libc::O_WRONLY | libc::O_CREAT) as u64),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => link(first, second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => unlink(first),
            _ => return None,
        })
    }
}

impl Answerer<'_> {
    pub(super) fn answer_file_call(
        &mut self,
        file_call: FileCall,
        call: &HeldCall<'_>,
        meter: &mut Meter<'_>,
    ) -> Response {
        match file_call {
            FileCall::Open { path, flags } => match self.stand_in(&path, flags, call, meter) {
                Some(Ok(file)) => Response::Give {
                    file,
                    closes_on_exec: flags.contains(OFlags::CLOEXEC),
                },
                Some(Err(error)) => Err(error).into(),
                None => Response::Proceed,
            },
            FileCall::Link { old, new } => match (shm::name_in(&old), shm::name_in(&new)) {
                (Some(old), Some(new)) => self.shm.link(old, new).into(),
                _ => Response::Proceed,
            },
            FileCall::Unlink { path } => match shm::name_in(&path) {
                Some(name) => self.shm.unlink(name).into(),
                None => Response::Proceed,
            },
        }
    }

    /// None if the path is to be opened as it stands.
    fn stand_in(
        &mut self,
        path: &Path,
        flags: OFlags,
        call: &HeldCall<'_>,
        meter: &mut Meter<'_>,
    ) -> Option<io::Result<OwnedFd>> {
        if flags.contains(OFlags::TMPFILE) {
            return Some(self.nameless_file(flags));
        }
        if let Some(name) = shm::name_in(path) {
            // No file can grow past the output limit.
            meter.note_shared_memory(self.request.launch.limits.output);
            return Some(self.shm.open(name, flags, self.filter));
        }
        let stream = self.output_stream(descriptor_named_by(path)?, call)?;
        Some(stream.try_clone())
    }

    /// The meter counts it for as long as the run has it open.
    fn nameless_file(&self, flags: OFlags) -> io::Result<OwnedFd> {
        let kept_flags = OFlags::TMPFILE | OFlags::RWMODE | OFlags::EXCL | OFlags::APPEND;
        self.filter.open(&self.request.folder, flags & kept_flags)
    }

    /// The stream behind one of the caller's descriptors, if it is a file that opening anew would
    /// cut short or write over.
    fn output_stream(&self, descriptor: u32, call: &HeldCall<'_>) -> Option<&OwnedFd> {
        let wanted = rustix::fs::stat(call.in_proc(&format!("fd/{descriptor}"))).ok()?;
        if !FileType::from_raw_mode(wanted.st_mode).is_file() {
            return None;
        }
        let is_wanted = |stream: &&OwnedFd| {
            rustix::fs::fstat(stream)
                .is_ok_and(|file| file.st_dev == wanted.st_dev && file.st_ino == wanted.st_ino)
        };
        [&self.streams.stdout, &self.streams.stderr]
            .into_iter()
            .find(is_wanted)
    }
}

fn descriptor_named_by(path: &Path) -> Option<u32> {
    match path.to_str()? {
        "/dev/stdout" => Some(1),
        "/dev/stderr" => Some(2),
        other => {
            let number = other
                .strip_prefix("/dev/fd/")
                .or_else(|| other.strip_prefix("/proc/self/fd/"))?;
            number.parse().ok()
        }
    }
}
