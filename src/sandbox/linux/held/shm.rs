//! A `/dev/shm` of the run's own, for POSIX semaphores and shared memory.
//!
//! The real one is shared with every other process, and stays shut. This one is only a table of
//! files in the runner's memory, so it has no paths to follow and ends with the run.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::OFlags;
use rustix::io::Errno;

use crate::sandbox::linux::filter::Filter;

const FOLDER: &str = "/dev/shm";
/// Each takes one of the runner's descriptors.
const MOST_FILES: usize = 128;

#[derive(Default)]
pub struct Shm {
    files: HashMap<OsString, OwnedFd>,
}

/// The `name` of `/dev/shm/name`.
pub fn name_in(path: &Path) -> Option<&OsStr> {
    if path.parent()? != Path::new(FOLDER) {
        return None;
    }
    path.file_name()
}

impl Shm {
    pub fn open(&mut self, name: &OsStr, flags: OFlags, filter: &Filter) -> io::Result<OwnedFd> {
        let exists = self.files.contains_key(name);
        if exists && flags.contains(OFlags::CREATE | OFlags::EXCL) {
            return Err(Errno::EXIST.into());
        }
        if !exists && flags.contains(OFlags::CREATE) {
            self.add(name, filter.create_memory_file()?)?;
        }
        // Opening it anew gives the caller an offset and an access mode of its own.
        let handle = format!("/proc/self/fd/{}", self.file(name)?.as_raw_fd());
        let kept_flags = flags & (OFlags::RWMODE | OFlags::TRUNC | OFlags::APPEND);
        filter.open(Path::new(&handle), kept_flags)
    }

    pub fn link(&mut self, old_name: &OsStr, new_name: &OsStr) -> io::Result<()> {
        let file = self.file(old_name)?.try_clone()?;
        if self.files.contains_key(new_name) {
            return Err(Errno::EXIST.into());
        }
        self.add(new_name, file)
    }

    pub fn unlink(&mut self, name: &OsStr) -> io::Result<()> {
        self.files.remove(name).ok_or(Errno::NOENT)?;
        Ok(())
    }

    fn file(&self, name: &OsStr) -> io::Result<&OwnedFd> {
        Ok(self.files.get(name).ok_or(Errno::NOENT)?)
    }

    fn add(&mut self, name: &OsStr, file: OwnedFd) -> io::Result<()> {
        if self.files.len() >= MOST_FILES {
            return Err(Errno::NOSPC.into());
        }
        self.files.insert(name.to_owned(), file);
        Ok(())
    }
}
