//! Folders kept between commands, found by a hash of all that went into them.
//!
//! An entry is filled under another name and then renamed, so it is either whole or absent.
//! Every command holds a shared lock; old entries go when a command that added some ends.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::quantities::Size;

/// While other commands run, only what has lain unused for this long is safe to remove.
const SURELY_UNUSED: Duration = Duration::from_secs(24 * 3600);

pub struct Cache {
    root: PathBuf,
    limit: Size,
    grew: AtomicBool,
    lock: File,
}

impl Cache {
    pub fn usual_place() -> Option<PathBuf> {
        let from_xdg = std::env::var_os("XDG_CACHE_HOME")
            .filter(|value| !value.is_empty())
            .map(PathBuf::from);
        Some(
            from_xdg
                .or_else(|| Some(std::env::home_dir()?.join(".cache")))?
                .join("judge"),
        )
    }

    pub fn open(root: &Path, limit: Size) -> Result<Self> {
        let attempt = || {
            for part in ["entries", "drafts"] {
                fs::DirBuilder::new()
                    .recursive(true)
                    .mode(0o700)
                    .create(root.join(part))?;
            }
            rustix::fs::access(root.join("drafts"), rustix::fs::Access::WRITE_OK)?;
            let lock = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(root.join("lock"))?;
            lock.lock_shared()?;
            let has_leftovers = fs::read_dir(root.join("drafts"))?.next().is_some();
            io::Result::Ok(Self {
                root: fs::canonicalize(root)?,
                limit,
                grew: has_leftovers.into(),
                lock,
            })
        };
        attempt().writing(root)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn get(&self, key: &Digest) -> Option<PathBuf> {
        let entry = self.root.join("entries").join(key.hex());
        // The time of last use decides what goes first.
        File::open(&entry)
            .ok()?
            .set_modified(SystemTime::now())
            .ok();
        Some(entry)
    }

    pub fn get_or_fill(
        &self,
        key: &Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        self.grew.store(true, Ordering::Relaxed);
        let draft = tempfile::tempdir_in(self.root.join("drafts")).writing(&self.root)?;
        fill(draft.path())?;
        let entry = self.root.join("entries").join(key.hex());
        match fs::rename(draft.path(), &entry) {
            Err(_) if entry.is_dir() => Ok(entry), // Someone else made it first.
            renamed => renamed.writing(&entry).map(|()| entry),
        }
    }

    fn trim(&self) -> io::Result<()> {
        self.lock.unlock()?;
        let alone = self.lock.try_lock().is_ok();
        let removable =
            |used: SystemTime| alone || used.elapsed().is_ok_and(|age| age > SURELY_UNUSED);
        let by_age = |part: &str| {
            let entries = fs::read_dir(self.root.join(part))
                .into_iter()
                .flatten()
                .flatten();
            let mut found: Vec<_> = entries
                .filter_map(|e| Some((e.metadata().ok()?.modified().ok()?, e.path())))
                .collect();
            found.sort_by(|a, b| b.cmp(a));
            found
        };
        let mut total = 0;
        for (used, entry) in by_age("entries") {
            total += files::disk_usage(&entry);
            if total > self.limit.0 && removable(used) {
                // Renamed first, so that half an entry is never found.
                let doomed = self.root.join("drafts").join(files::name_of(&entry));
                fs::rename(&entry, &doomed)?;
                files::remove_tree(&doomed)?;
            }
        }
        by_age("drafts")
            .iter()
            .filter(|(used, _)| removable(*used))
            .try_for_each(|(_, draft)| files::remove_tree(draft))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.grew.get_mut() {
            let _ = self.trim();
        }
    }
}
