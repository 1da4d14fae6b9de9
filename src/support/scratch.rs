//! The temporary folder of one command. Whoever comes next removes those that a killed command
//! left.

use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::error::{Context, Result};
use crate::support::files;

const PREFIX: &str = "judge-scratch-";

pub struct Scratch {
    root: PathBuf,
    folders_made: AtomicUsize,
    /// Held while the command lives; the kernel lets go of it however the command ends.
    _lock: File,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        Self::create_in(&std::env::temp_dir())
            .map_err(|error| error.with_help("set TMPDIR to a writable folder with free space"))
    }

    fn create_in(parent: &Path) -> Result<Self> {
        let parent = fs::canonicalize(parent).writing(parent)?;
        remove_abandoned(&parent);
        loop {
            let root = create_private_folder(&parent).writing(&parent)?;
            // Until the folder is locked, another command may take it for abandoned and remove it.
            let Ok(lock) = File::open(&root) else {
                continue;
            };
            let _ = lock.lock();
            if root.exists() {
                return Ok(Self {
                    root,
                    folders_made: AtomicUsize::new(0),
                    _lock: lock,
                });
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A new empty folder that lasts as long as the command.
    pub fn folder(&self) -> Result<PathBuf> {
        let number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        let folder = self.root.join(number.to_string());
        fs::create_dir(&folder).writing(&folder)?;
        Ok(folder)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = files::remove_tree(&self.root);
    }
}

fn create_private_folder(parent: &Path) -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix(PREFIX)
        .permissions(Permissions::from_mode(files::OWNER_ONLY))
        .tempdir_in(parent)?;
    Ok(folder.keep())
}

/// Removes this user's scratch folders that no command has locked.
fn remove_abandoned(parent: &Path) {
    let Ok(entries) = fs::read_dir(parent) else {
        return;
    };
    for entry in entries.flatten() {
        if is_own_scratch_folder(&entry)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            let _ = files::remove_tree(&entry.path());
        }
    }
}

fn is_own_scratch_folder(entry: &DirEntry) -> bool {
    if !entry.file_name().to_string_lossy().starts_with(PREFIX) {
        return false;
    }
    let Ok(metadata) = entry.metadata() else {
        return false;
    };
    metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw()
}
