//! The boundary round the operating system: what a [`Sandbox`](super::Sandbox) needs in order to
//! run programs.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::access::PathList;
use super::{Activity, Facts, Launch, Turn};
use crate::model::protection::Protection;

/// One way to run programs.
pub trait Backend: Send + Sync {
    fn start_runner(&self) -> io::Result<Box<dyn Runner>>;
}

/// Carries out one run at a time. Dropping it kills a run that is under way.
pub trait Runner: Send {
    /// What is in force for all of its runs.
    fn protections(&self) -> &[Protection];

    fn lifespan(&self) -> Lifespan;

    /// Starts a run with these files as its standard input, output and error.
    fn start(
        &mut self,
        request: Request,
        streams: [BorrowedFd<'_>; 3],
        turn: &Turn<'_>,
    ) -> io::Result<()>;

    /// Waits for at most `timeout`, and says whether the run has ended.
    fn ends_within(&self, timeout: Duration) -> bool;

    /// Ends the run early. It must still be waited for.
    fn cancel(&mut self);

    /// Waits for the run to end.
    fn wait(&mut self) -> io::Result<Reply>;

    /// A file that becomes readable once the run has ended, for those who wait for several things.
    fn ended(&self) -> Option<BorrowedFd<'_>>;

    /// What the run is doing, where that can be seen.
    fn activity(&self) -> Option<Activity>;
}

/// How long a runner can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifespan {
    OneRun,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    ManyRuns,
}

/// One run, as a runner is asked for it.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Its environment is complete.
    pub launch: Launch,
    /// All that it may read, in place of the launch's own list.
    pub readable: PathList,
    pub folder: PathBuf,
    /// The size of what the judge put in the folder, which does not count as output.
    pub provided: u64,
}

impl Request {
    /// The folders in which the run may change anything.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub fn writable_folders(&self) -> impl Iterator<Item = &Path> {
        let folders = self.launch.writable.iter().chain([&self.folder]);
        folders.map(PathBuf::as_path)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ran { facts: Facts, left_files: bool },
    HostFault(String),
}
