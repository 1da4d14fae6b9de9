//! The files that bear on a result, and word of changes near them.
//!
//! It is folders that are followed, since many editors save by putting a new file in the old one's place.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::Judge;
use crate::build::{self, Source};
use crate::execute::Plan;
use crate::host::config::{self, Config};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Links};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// A save is several changes. It is over when none has come for this long.
const QUIET_TIME: Duration = Duration::from_millis(15);
/// A log that is being written nearby must not keep a save waiting.
const LONGEST_SAVE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct WatchedFiles {
    /// A folder stands for all that is in it. Some may not exist yet.
    pub files: BTreeSet<PathBuf>,
    /// Where new tests may appear.
    problems: BTreeSet<PathBuf>,
    /// The command writes these itself.
    reports: Vec<PathBuf>,
}

impl Judge {
    /// The settings and the problems. The sources have yet to be added.
    pub(crate) fn files_to_watch(&self, plans: &[Plan]) -> WatchedFiles {
        let config = self.config();
        let mut watched = WatchedFiles::default();
        watched.files.insert(config.root.join(config::FILE_NAME));
        watched.files.extend(config.include_folders.iter().cloned());
        for plan in plans {
            watched.files.extend(plan.files());
            watched.problems.insert(plan.package.root.clone());
            watched.problems.extend(plan.tests_folder.clone());
        }
        // Nobody edits what is unpacked there, and every use of it would look like a change.
        let is_users = |path: &PathBuf| !path.starts_with(self.workspace.cache.root());
        watched.files.retain(is_users);
        watched.problems.retain(is_users);
        watched
    }
}

impl WatchedFiles {
    pub fn add_source(&mut self, source: &Source, config: &Config) {
        self.files.insert(source.path.clone());
        self.files
            .extend(build::paths_included_by(source, &config.languages));
    }

    pub fn leave_out(&mut self, reports: &[&Path]) {
        self.reports.extend(reports.iter().flat_map(path::absolute));
    }

    /// Changes with every save of any of them.
    pub fn state(&self) -> Digest {
        let mut state = Digest::default();
        for path in &self.files {
            for file in files_at(path) {
                let is_a_report =
                    path::absolute(&file).is_ok_and(|file| self.reports.contains(&file));
                if !is_a_report {
                    state = state.with_identity(&file);
                }
            }
        }
        state
    }

    /// The folders to follow with all below them, and those to follow alone.
    fn folders(&self) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
        let all = || self.files.iter().chain(&self.problems);
        let real_paths = || all().flat_map(|path| path.canonicalize());
        let trees = BTreeSet::from_iter(real_paths().filter(|path| path.is_dir()));
        let mut holders = BTreeSet::new();
        // A link can be replaced, and so can what it leads to.
        for path in all().cloned().chain(real_paths()) {
            let mut above = files::parent_of(&path).ancestors().chain([Path::new(".")]);
            holders.extend(above.find_map(|folder| folder.canonicalize().ok()));
        }
        holders.retain(|holder| !trees.iter().any(|tree| holder.starts_with(tree)));
        (trees, holders)
    }
}

fn files_at(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return files::descendants(path, Links::Follow).unwrap_or_default();
    }
    vec![path.to_owned()]
}

pub struct Changes {
    watcher: RecommendedWatcher,
    heard: Receiver<()>,
}

impl Changes {
    pub fn new() -> Result<Self> {
        let (sender, heard) = mpsc::channel();
        // An error may mean that changes were lost, so it counts as one.
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        Ok(Self {
            watcher: watcher.map_err(cannot_watch)?,
            heard,
        })
    }

    pub fn follow(&mut self, watched: &WatchedFiles) -> Result<()> {
        let (trees, holders) = watched.folders();
        for (folders, mode) in [
            (holders, RecursiveMode::NonRecursive),
            (trees, RecursiveMode::Recursive),
        ] {
            for folder in folders {
                // A folder that has gone, or is closed, holds nothing that could be judged either.
                if let Err(error) = self.watcher.watch(&folder, mode)
                    && matches!(error.kind, ErrorKind::MaxFilesWatch)
                {
                    return Err(cannot_watch(error));
                }
            }
        }
        Ok(())
    }

    /// Returns once something has changed and come to rest.
    pub fn wait(&self, cancel: &Cancel) -> Result<()> {
        while self.heard.recv_timeout(CANCEL_CHECK_INTERVAL).is_err() {
            cancel.check()?;
        }
        let began = Instant::now();
        while self.heard.recv_timeout(QUIET_TIME).is_ok() && began.elapsed() < LONGEST_SAVE {}
        cancel.check()
    }
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::host(format!("cannot watch for saves: {cause}")).with_help(
        "close other programs that watch files, or raise fs.inotify.max_user_watches and \
         max_user_instances with sysctl",
    )
}
