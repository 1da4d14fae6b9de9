//! The temporary folder of one command. Whoever comes next removes those that a killed command left.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::error::{Context, Result};
use crate::support::files;

const PREFIX: &str = "judge-scratch-";

pub struct Scratch {
    root: PathBuf,
    folders: AtomicUsize,
    /// Held while the command lives; the kernel lets go of it however the command ends.
    _lock: File,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        let parent = std::env::temp_dir();
        let help = |error: crate::support::error::Error| {
            error.with_help("set TMPDIR to a writable folder with free space")
        };
        let parent = fs::canonicalize(&parent).writing(&parent).map_err(help)?;
        remove_abandoned(&parent);
        let attempt = || loop {
            let private = Permissions::from_mode(0o700);
            let root = tempfile::Builder::new()
                .prefix(PREFIX)
                .permissions(private)
                .tempdir_in(&parent)?
                .keep();
            // Another command may take the folder for abandoned until it is locked.
            if let Ok(lock) = File::open(&root) {
                let _ = lock.lock();
                if root.exists() {
                    return std::io::Result::Ok(Self {
                        root,
                        folders: AtomicUsize::new(0),
                        _lock: lock,
                    });
                }
            }
        };
        attempt().writing(&parent).map_err(help)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A new empty folder that lasts as long as the command.
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self
            .root
            .join(self.folders.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&folder).writing(&folder)?;
        Ok(folder)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = files::remove_tree(&self.root);
    }
}

fn remove_abandoned(parent: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|metadata| metadata.is_dir() && metadata.uid() == user)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            let _ = files::remove_tree(&entry.path());
        }
    }
}
