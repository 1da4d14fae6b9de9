//! The judge's side of a runner: a folder to run in, and the calls to start and finish a run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::fs::OFlags;
use wait_timeout::ChildExt;

use super::protocol::{Channel, Reply, Request};
use super::{Facts, Launch, Mode, RUNNER_FLAG, SYSTEM_PATH, Sandbox, Turn};
use crate::model::protection::Protection;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::parallel::lock;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;

/// How often a waiting thread looks for Ctrl-C or a cancellation.
const ALERTNESS: Duration = Duration::from_millis(20);

pub struct Slot<'a> {
    sandbox: &'a Sandbox,
    folder: PathBuf,
    runner: Option<Runner>,
    /// Whether anything lies in the folder. Making a new one for each run would cost a third of a spawn.
    used: bool,
    running: bool,
}

/// An idle slot.
pub struct Parts(PathBuf, Option<Runner>);

pub struct Captured {
    pub facts: Facts,
    pub stdout: Spool,
    pub stderr: Spool,
}

impl<'a> Slot<'a> {
    pub(super) fn take(sandbox: &'a Sandbox) -> Result<Self> {
        let idle = lock(&sandbox.idle).pop();
        let Parts(folder, runner) =
            idle.map_or_else(|| sandbox.scratch.folder().map(|new| Parts(new, None)), Ok)?;
        Ok(Self {
            sandbox,
            folder,
            runner,
            used: false,
            running: false,
        })
    }

    pub(super) fn protections(&mut self) -> Result<Vec<Protection>> {
        Ok(self.runner()?.protections.clone())
    }

    /// The working folder of this slot's runs. What is put there stays until the slot is dropped.
    pub fn folder(&mut self) -> &Path {
        self.used = true;
        &self.folder
    }

    pub fn provide(&mut self, name: impl AsRef<Path>, mut content: impl Read) -> Result<()> {
        let path = self.folder().join(name);
        let created =
            fs::create_dir_all(files::parent_of(&path)).and_then(|()| File::create(&path));
        created
            .and_then(|mut file| io::copy(&mut content, &mut file))
            .map(drop)
            .writing(&path)
    }

    /// A plain file that a run left. The judge is not confined, so it must not follow the run's links.
    pub fn collect(&self, name: impl AsRef<Path>) -> Option<Spool> {
        let path = self.folder.join(name);
        if fs::canonicalize(&path).ok()? != path {
            return None;
        }
        let file =
            File::from(rustix::fs::open(&path, OFlags::NONBLOCK | OFlags::CLOEXEC, 0.into()).ok()?);
        file.metadata()
            .ok()?
            .is_file()
            .then(|| Spool::from_file(file))
    }

    fn runner(&mut self) -> Result<&Runner> {
        let runner = match self.runner.take() {
            Some(runner) => runner,
            None => Runner::start(self.sandbox.mode).trying_to("start a runner process")?,
        };
        Ok(self.runner.insert(runner))
    }

    pub fn start(
        &mut self,
        launch: &Launch,
        streams: [BorrowedFd<'_>; 3],
        _turn: &Turn<'_>,
    ) -> Result<()> {
        self.sandbox.cancel.check()?;
        let folder = self.folder.to_string_lossy();
        let basics = [
            ("PATH", SYSTEM_PATH),
            ("LANG", "C.UTF-8"),
            ("HOME", &folder),
            ("TMPDIR", &folder),
        ];
        let basics = basics
            .into_iter()
            .filter(|(name, _)| launch.env.iter().all(|(given, _)| given != name));
        let env = basics
            .map(|(name, value)| (name.into(), value.into()))
            .chain(launch.env.clone())
            .collect();
        let readable = lock(&self.sandbox.access).readable(&launch.readable);
        let request = Request {
            launch: Launch {
                env,
                readable,
                ..launch.clone()
            },
            folder: self.folder.clone(),
            provided: if self.used {
                files::disk_usage(&self.folder)
            } else {
                0
            },
        };
        self.running = true;
        self.runner()?
            .channel
            .send(&request, &streams)
            .trying_to("reach the runner process")
    }

    pub(super) fn cancel(&self) -> &Cancel {
        &self.sandbox.cancel
    }

    /// Readable once the run has ended.
    pub fn ended(&self) -> Option<BorrowedFd<'_>> {
        self.runner.as_ref().map(|runner| runner.channel.0.as_fd())
    }

    /// Whether every thread of the run is blocked on something other than a timer, where that can be seen.
    pub fn is_blocked(&self) -> Option<bool> {
        #[cfg(target_os = "linux")]
        return super::linux::is_blocked(self.runner.as_ref()?.process.id());
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Waits for the run to end, and ends it early once it is `unwanted`.
    pub fn finish(&mut self, unwanted: &dyn Fn() -> bool) -> Result<Facts> {
        let cancel = &self.sandbox.cancel;
        let runner = self.runner()?;
        let mut wanted = !unwanted();
        while wanted && !runner.channel.has_news(ALERTNESS) {
            wanted = cancel.check().is_ok() && !unwanted();
        }
        if !wanted {
            let _ = runner.channel.cancel();
        }
        let reply = runner.channel.receive();
        // The same signal may have hit the run, so its facts mean nothing.
        cancel.check()?;
        let (reply, _) = reply.trying_to("hear from the runner process (was it killed?)")?;
        if runner.is_single_use {
            self.runner = None;
        }
        self.running = false;
        match reply {
            Reply::Ran { facts, left_files } => {
                self.used |= left_files;
                Ok(facts)
            }
            Reply::HostFault(message) => {
                self.used = true;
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
        let (stdout, stderr) = (Spool::empty()?, Spool::empty()?);
        self.start(
            launch,
            [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            turn,
        )?;
        let facts = self.finish(unwanted)?;
        if facts.stop.is_none()
            && (self.used || !facts.succeeded())
            && self.disk_failed(&stderr, launch)
        {
            return Err(io::Error::from(io::ErrorKind::StorageFull))
                .writing(self.sandbox.scratch.root());
        }
        Ok(Captured {
            facts,
            stdout,
            stderr,
        })
    }

    /// A full disk is the host's fault. A compiler removes its files as it fails, so its word counts too.
    fn disk_failed(&self, stderr: &Spool, launch: &Launch) -> bool {
        let free = rustix::fs::statvfs(&self.folder)
            .map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize);
        let complained = || {
            String::from_utf8_lossy(&stderr.end(4096))
                .to_lowercase()
                .contains("no space left")
        };
        free < MIB / 16 || (free < launch.limits.output && complained())
    }

    /// Runs a compiler or one of a problem's own programs.
    pub fn run_tool(&mut self, launch: &Launch, stdin: &Spool) -> Result<Captured> {
        self.capture(launch, stdin, &self.sandbox.turn(), &|| false)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        if self.running {
            self.runner = None;
            self.used = true;
        }
        // A folder that cannot be emptied is never used again.
        if !self.used
            || files::remove_tree(&self.folder)
                .and_then(|()| fs::create_dir(&self.folder))
                .is_ok()
        {
            lock(&self.sandbox.idle)
                .push(Parts(std::mem::take(&mut self.folder), self.runner.take()));
        }
    }
}

struct Runner {
    process: Child,
    channel: Channel,
    protections: Vec<Protection>,
    is_single_use: bool,
}

impl Runner {
    fn start(mode: Mode) -> io::Result<Self> {
        let confined = cfg!(target_os = "linux") && mode != Mode::Off;
        let (ours, theirs) = UnixStream::pair()?;
        // The link in /proc still works after the binary was replaced by an upgrade.
        let this = Path::new("/proc/self/exe");
        let process = Command::new(if this.exists() {
            this.to_owned()
        } else {
            std::env::current_exe()?
        })
        .arg0("judge")
        .args([RUNNER_FLAG, if confined { "confined" } else { "plain" }])
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "JUDGE_MAX_LANDLOCK_ABI"))
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        // Out of reach of a signal sent to the judge's whole group, so that it can still clean up.
        .process_group(0)
        .spawn()?;
        let mut runner = Self {
            process,
            channel: Channel(ours),
            protections: Vec::new(),
            is_single_use: !confined,
        };
        runner.protections = runner.channel.receive()?.0;
        Ok(runner)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.channel.0.shutdown(std::net::Shutdown::Both);
        if !matches!(
            self.process.wait_timeout(Duration::from_secs(5)),
            Ok(Some(_))
        ) {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
    }
}
