//! Measures what a run has left in its folder. Most runs leave nothing, and listing the folder to learn
//! that would take a twentieth of a tiny test's time.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::files;

/// File systems take their times from a clock that ticks more often than this.
const LONGEST_TICK: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct FolderGauge {
    found_empty: Option<FolderState>,
}

/// Adding a file sets a folder's time of change, and no program can set that back.
#[derive(PartialEq, Eq)]
struct FolderState {
    device: u64,
    inode: u64,
    changed: SystemTime,
}

impl FolderGauge {
    pub fn disk_usage(&mut self, folder: &Path) -> u64 {
        let state = FolderState::once_settled(folder);
        if state.is_some() && state == self.found_empty {
            return 0;
        }
        let usage = files::disk_usage(folder);
        self.found_empty = state.filter(|_| usage == 0);
        usage
    }
}

impl FolderState {
    /// Nothing while a further change could still be given the same time.
    fn once_settled(folder: &Path) -> Option<Self> {
        let metadata = folder.metadata().ok()?;
        let seconds = u64::try_from(metadata.ctime()).ok()?;
        let nanoseconds = u32::try_from(metadata.ctime_nsec()).ok()?;
        let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds);
        let counts_whole_seconds = nanoseconds == 0;
        if counts_whole_seconds || changed.elapsed().ok()? < LONGEST_TICK {
            return None;
        }
        Some(Self {
            device: metadata.dev(),
            inode: metadata.ino(),
            changed,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    #[test]
    fn a_file_is_seen_even_if_the_folder_gets_its_old_time_back() {
        let folder = tempfile::tempdir().unwrap();
        let mut gauge = FolderGauge::default();
        std::thread::sleep(2 * LONGEST_TICK);
        assert_eq!(gauge.disk_usage(folder.path()), 0);

        let modified = folder.path().metadata().unwrap().modified().unwrap();
        fs::write(folder.path().join("left"), "").unwrap();
        File::open(&folder).unwrap().set_modified(modified).unwrap();
        assert!(gauge.disk_usage(folder.path()) > 0);
        std::thread::sleep(2 * LONGEST_TICK);
        assert!(gauge.disk_usage(folder.path()) > 0);
        assert!(gauge.disk_usage(folder.path()) > 0);
    }
}
