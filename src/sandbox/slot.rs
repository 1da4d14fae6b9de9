//! A place to run programs in: a folder, a runner, and the calls to start and finish a run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};

use super::backend::{Lifespan, Reply, Request, Runner};
use super::stock::SpoolStock;
use super::{Activity, Facts, Launch, SYSTEM_PATH, Sandbox, Turn};
use crate::model::protection::Protection;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::parallel::lock;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;

/// How often a waiting thread looks for Ctrl-C or a cancellation.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// A disk with less free space than this counts as full.
const LEAST_FREE_SPACE: u64 = MIB / 16;
/// How much of the end of standard error is searched for word of a full disk.
const COMPLAINT_SIZE: u64 = 4096;

/// The list of users is closed to a run, so it could not look its own name up.
const USER_NAME: &str = "judge";

pub struct Slot<'a> {
    sandbox: &'a Sandbox,
    folder: PathBuf,
    /// Started when it is first needed.
    runner: Option<Box<dyn Runner>>,
    /// A clean folder is used again, because making one for each run would cost a third of a spawn.
    may_hold_files: bool,
    is_running: bool,
    pub spools: SpoolStock,
}

/// What is kept of a slot for its next user.
pub struct IdleSlot {
    folder: PathBuf,
    runner: Option<Box<dyn Runner>>,
    spools: SpoolStock,
}

/// A slot that is set aside with its files, for a later run to find them.
pub struct ParkedSlot(IdleSlot);

pub struct Captured {
    pub facts: Facts,
    pub stdout: Spool,
    pub stderr: Spool,
}

impl<'a> Slot<'a> {
    pub(super) fn take(sandbox: &'a Sandbox) -> Result<Self> {
        let reused = lock(&sandbox.idle).pop();
        let idle = match reused {
            Some(idle) => idle,
            None => IdleSlot {
                folder: sandbox.scratch.folder()?,
                runner: None,
                spools: SpoolStock::default(),
            },
        };
        Ok(Self::of_idle(sandbox, idle, false))
    }

    fn of_idle(sandbox: &'a Sandbox, idle: IdleSlot, may_hold_files: bool) -> Self {
        Self {
            sandbox,
            folder: idle.folder,
            runner: idle.runner,
            may_hold_files,
            is_running: false,
            spools: idle.spools,
        }
    }

    fn give_up_parts(&mut self) -> IdleSlot {
        IdleSlot {
            folder: std::mem::take(&mut self.folder),
            runner: self.runner.take(),
            spools: std::mem::take(&mut self.spools),
        }
    }

    pub fn park(mut self) -> ParkedSlot {
        ParkedSlot(self.give_up_parts())
    }

    pub fn resume(sandbox: &'a Sandbox, ParkedSlot(parked): ParkedSlot) -> Self {
        Self::of_idle(sandbox, parked, true)
    }

    pub(super) fn protections(&mut self) -> Result<Vec<Protection>> {
        Ok(self.runner()?.protections().to_vec())
    }

    pub(super) fn cancel(&self) -> &Cancel {
        &self.sandbox.cancel
    }

    /// The working folder of this slot's runs. What is put there stays until the slot is dropped.
    pub fn folder(&mut self) -> &Path {
        self.may_hold_files = true;
        &self.folder
    }

    /// The same, for a caller that puts nothing there.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Puts a file in the folder.
    pub fn provide(&mut self, name: impl AsRef<Path>, mut content: impl Read) -> Result<()> {
        let path = self.folder().join(name);
        fs::create_dir_all(files::parent_of(&path)).writing(&path)?;
        let mut file = File::create(&path).writing(&path)?;
        io::copy(&mut content, &mut file).writing(&path)?;
        Ok(())
    }

    /// A plain file that a run left. The judge is not confined, so it must not follow the run's
    /// links.
    pub fn collect(&self, name: impl AsRef<Path>) -> Option<Spool> {
        let path = self.folder.join(name);
        if fs::canonicalize(&path).ok()? != path {
            return None;
        }
        // Opening a named pipe must not block.
        let flags = OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(&path, flags, Mode::empty()).ok()?);
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        Some(Spool::from_file(file))
    }

    /// Starts a run with these files as its standard input, output and error.
    pub fn start(
        &mut self,
        launch: &Launch,
        streams: [BorrowedFd<'_>; 3],
        turn: &Turn<'_>,
    ) -> Result<()> {
        self.sandbox.cancel.check()?;
        let request = self.request(launch);
        self.is_running = true;
        self.runner()?
            .start(request, streams, turn)
            .trying_to("reach the runner process")
    }

    /// Readable once the run has ended.
    pub fn ended(&self) -> Option<BorrowedFd<'_>> {
        self.runner.as_ref()?.ended()
    }

    /// What the run is doing, where that can be seen.
    pub fn activity(&self) -> Option<Activity> {
        self.runner.as_ref()?.activity()
    }

    /// Waits for the run to end, and ends it early once it is `unwanted`.
    pub fn finish(&mut self, unwanted: &dyn Fn() -> bool) -> Result<Facts> {
        let cancel = &self.sandbox.cancel;
        let runner = self.runner()?;
        let mut is_wanted = !unwanted();
        while is_wanted && !runner.ends_within(CANCEL_CHECK_INTERVAL) {
            is_wanted = !cancel.is_cancelled() && !unwanted();
        }
        if !is_wanted {
            runner.cancel();
        }
        let reply = runner.wait();
        // The signal that cancelled the judge may have hit the run too, so its facts mean nothing.
        cancel.check()?;
        let reply = reply.trying_to("hear from the runner process (was it killed?)")?;
        if runner.lifespan() == Lifespan::OneRun {
            self.runner = None;
        }
        self.is_running = false;
        match reply {
            Reply::Ran { facts, left_files } => {
                self.may_hold_files |= left_files;
                Ok(facts)
            }
            Reply::HostFault(message) => {
                self.may_hold_files = true;
                Err(Error::host(message))
            }
        }
    }

    /// Runs a program to its end and keeps what it printed.
    pub fn capture(
        &mut self,
        launch: &Launch,
        stdin: &Spool,
        turn: &Turn<'_>,
        unwanted: &dyn Fn() -> bool,
    ) -> Result<Captured> {
        let stdout = self.spools.take()?;
        let stderr = self.spools.take()?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()];
        self.start(launch, streams, turn)?;
        self.spools.refill();
        let facts = self.finish(unwanted)?;

        let may_have_written = self.may_hold_files || !facts.succeeded();
        if facts.stop.is_none() && may_have_written && self.is_disk_full(&stderr, launch) {
            return Err(io::ErrorKind::StorageFull).writing(self.sandbox.scratch.root());
        }
        Ok(Captured {
            facts,
            stdout,
            stderr,
        })
    }

    /// Runs a compiler or one of a problem's own programs.
    pub fn run_tool(&mut self, launch: &Launch, stdin: &Spool) -> Result<Captured> {
        self.capture(launch, stdin, &self.sandbox.turn(), &|| false)
    }

    fn runner(&mut self) -> Result<&mut dyn Runner> {
        let runner = match self.runner.take() {
            Some(runner) => runner,
            None => {
                let started = self.sandbox.backend.start_runner();
                let has_given_up = started
                    .as_ref()
                    .is_err_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof);
                if has_given_up {
                    let error = Error::host("cannot start a runner process: it ended at once");
                    return Err(error.with_help(
                        "this host may lack a call that the sandbox needs, as an emulator does; `--sandbox off` does without",
                    ));
                }
                started.trying_to("start a runner process")?
            }
        };
        Ok(self.runner.insert(runner).as_mut())
    }

    fn request(&self, launch: &Launch) -> Request {
        let readable = lock(&self.sandbox.access).readable(&launch.readable);
        let provided = if self.may_hold_files {
            files::disk_usage(&self.folder)
        } else {
            0
        };
        Request {
            launch: Launch {
                argv: launch.argv.clone(),
                name: launch.name.clone(),
                env: self.environment(&launch.env),
                readable: Vec::new(),
                writable: launch.writable.clone(),
                limits: launch.limits,
            },
            readable,
            folder: self.folder.clone(),
            provided,
        }
    }

    /// The variables that every run gets, unless they are `given`, and then those.
    fn environment(&self, given: &[(String, String)]) -> Vec<(String, String)> {
        let folder = self.folder.to_string_lossy();
        let defaults = [
            ("PATH", SYSTEM_PATH),
            ("LANG", "C.UTF-8"),
            ("HOME", &folder),
            ("TMPDIR", &folder),
            ("USER", USER_NAME),
            ("LOGNAME", USER_NAME),
        ];
        let mut environment = Vec::new();
        for (name, value) in defaults {
            if !given.iter().any(|(given_name, _)| given_name == name) {
                environment.push((name.to_owned(), value.to_owned()));
            }
        }
        environment.extend_from_slice(given);
        environment
    }

    /// A full disk is the host's fault, and must not become a verdict.
    fn is_disk_full(&self, stderr: &Spool, launch: &Launch) -> bool {
        let Ok(disk) = rustix::fs::statvfs(&self.folder) else {
            return false;
        };
        let free = disk.f_bavail * disk.f_frsize;
        if free < LEAST_FREE_SPACE {
            return true;
        }
        if free >= launch.limits.output {
            return false;
        }
        // A compiler removes its files as it fails, so its complaint counts too.
        let complaint = String::from_utf8_lossy(&stderr.end(COMPLAINT_SIZE)).to_lowercase();
        complaint.contains("no space left")
    }

    fn empty_folder(&self) -> io::Result<()> {
        files::remove_tree(&self.folder)?;
        fs::create_dir(&self.folder)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let is_parked = self.folder.as_os_str().is_empty();
        if is_parked {
            return;
        }
        if self.is_running {
            // Dropping the runner kills the run.
            self.runner = None;
            self.may_hold_files = true;
        }
        if self.may_hold_files && self.empty_folder().is_err() {
            // A folder that cannot be emptied is never used again.
            return;
        }
        let idle = self.give_up_parts();
        lock(&self.sandbox.idle).push(idle);
    }
}
