//! Folders kept between commands, found by a hash of all that went into them.
//!
//! An entry is filled under another name, sealed and then renamed. One whose seal is broken counts
//! as absent. Every command holds a shared lock; old entries go when a command that added some ends.

mod seal;

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use etcetera::base_strategy::{BaseStrategy, Xdg};

use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::quantities::Size;

/// The folder of whole entries.
const ENTRIES: &str = "entries";
/// The folder of entries that are being filled or removed.
const DRAFTS: &str = "drafts";
/// While other commands run, only what has lain unused for this long is safe to remove.
const SURELY_UNUSED: Duration = Duration::from_hours(24);

pub struct Cache {
    root: PathBuf,
    limit: Size,
    needs_trimming: AtomicBool,
    lock: File,
}

/// An entry or a draft. They are ordered by their last use.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CachedFolder {
    last_used: SystemTime,
    path: PathBuf,
}

impl Cache {
    /// `judge` in the XDG cache folder, on every system. There is none without a home folder.
    pub fn usual_place() -> Option<PathBuf> {
        let folders = Xdg::new().ok()?;
        Some(folders.cache_dir().join("judge"))
    }

    pub fn open(root: &Path, limit: Size) -> Result<Self> {
        create_folders(root).writing(root)?;
        let lock = take_shared_lock(root).writing(root)?;
        let mut drafts = fs::read_dir(root.join(DRAFTS)).writing(root)?;
        let has_leftovers = drafts.next().is_some();
        Ok(Self {
            root: fs::canonicalize(root).writing(root)?,
            limit,
            needs_trimming: AtomicBool::new(has_leftovers),
            lock,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn limit(&self) -> Size {
        self.limit
    }

    pub fn get(&self, key: &Digest) -> Option<PathBuf> {
        let entry = self.entry_path(key);
        if !seal::is_intact(&entry) {
            return None;
        }
        mark_as_used(&entry);
        Some(entry)
    }

    /// Whether an entry that is in use is still as it was made.
    pub fn is_whole(entry: &Path) -> bool {
        seal::is_intact(entry)
    }

    /// A folder that its user fills and looks after, such as a compiler's own cache.
    pub fn open_folder(&self, key: &Digest) -> Result<PathBuf> {
        let entry = self.entry_path(key);
        fs::create_dir_all(&entry).writing(&entry)?;
        mark_as_used(&entry);
        Ok(entry)
    }

    pub fn get_or_fill(
        &self,
        key: &Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        self.needs_trimming.store(true, Ordering::Relaxed);
        // The cache may have been removed since it was opened.
        create_folders(&self.root).writing(&self.root)?;
        let draft = tempfile::tempdir_in(self.root.join(DRAFTS)).writing(&self.root)?;
        fill(draft.path())?;
        seal::write(draft.path())?;
        let entry = self.entry_path(key);
        self.publish(draft.path(), &entry).writing(&entry)?;
        Ok(entry)
    }

    /// If someone else has made the entry meanwhile, theirs is as good and may be in use.
    fn publish(&self, draft: &Path, entry: &Path) -> io::Result<()> {
        if fs::rename(draft, entry).is_ok() {
            return Ok(());
        }
        // Without the lock, one who has seen a broken entry could remove the one that replaces it.
        let lock = File::open(self.root.join(ENTRIES))?;
        lock.lock()?;
        if seal::is_intact(entry) {
            return Ok(());
        }
        self.remove_entry(entry)?;
        match fs::rename(draft, entry) {
            Err(_) if seal::is_intact(entry) => Ok(()),
            outcome => outcome,
        }
    }

    fn entry_path(&self, key: &Digest) -> PathBuf {
        self.root.join(ENTRIES).join(key.hex())
    }

    /// Removes the entries that are over the limit, and the drafts that killed commands left.
    fn trim(&self) -> io::Result<()> {
        self.lock.unlock()?;
        let is_only_command = self.lock.try_lock().is_ok();
        let may_remove = |folder: &CachedFolder| is_only_command || folder.is_surely_unused();

        let mut total_size = 0;
        for entry in latest_first(&self.root.join(ENTRIES)) {
            total_size += files::disk_usage(&entry.path);
            if total_size > self.limit.0 && may_remove(&entry) {
                self.remove_entry(&entry.path)?;
            }
        }
        for draft in latest_first(&self.root.join(DRAFTS)) {
            if may_remove(&draft) {
                files::remove_tree(&draft.path)?;
            }
        }
        Ok(())
    }

    /// Renames the entry first, so that half of it is never found.
    fn remove_entry(&self, entry: &Path) -> io::Result<()> {
        let doomed = tempfile::tempdir_in(self.root.join(DRAFTS))?.keep();
        fs::rename(entry, doomed.join(files::name_of(entry)))?;
        files::remove_tree(&doomed)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.needs_trimming.get_mut() {
            let _ = self.trim();
        }
    }
}

impl CachedFolder {
    fn is_surely_unused(&self) -> bool {
        let age = self.last_used.elapsed();
        age.is_ok_and(|age| age > SURELY_UNUSED)
    }
}

/// The time of last use decides what goes first.
fn mark_as_used(entry: &Path) {
    if let Ok(folder) = File::open(entry) {
        let _ = folder.set_modified(SystemTime::now());
    }
}

/// Fails too if the folders are there already but cannot be written.
fn create_folders(root: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    builder.recursive(true).mode(files::OWNER_ONLY);
    builder.create(root.join(ENTRIES))?;
    builder.create(root.join(DRAFTS))?;
    rustix::fs::access(root.join(DRAFTS), rustix::fs::Access::WRITE_OK)?;
    Ok(())
}

fn take_shared_lock(root: &Path) -> io::Result<File> {
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(root.join("lock"))?;
    lock.lock_shared()?;
    Ok(lock)
}

/// What `parent` holds, the most recently used first. What cannot be read is left out.
fn latest_first(parent: &Path) -> Vec<CachedFolder> {
    let Ok(listing) = fs::read_dir(parent) else {
        return Vec::new();
    };
    let mut folders = Vec::new();
    for child in listing.flatten() {
        if let Ok(metadata) = child.metadata()
            && let Ok(last_used) = metadata.modified()
        {
            let path = child.path();
            folders.push(CachedFolder { last_used, path });
        }
    }
    folders.sort();
    folders.reverse();
    folders
}
