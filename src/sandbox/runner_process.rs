//! The judge's side of a runner that is this binary started again.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::backend::{Lifespan, Reply, Request, Runner};
use super::channel::Channel;
use super::{Activity, Turn};
use crate::model::protection::Protection;

/// Makes this binary a runner. The name of a backend follows it.
pub const FLAG: &str = "--internal-runner";
/// How long a runner gets to kill its program and exit.
const SHUTDOWN_TIME: Duration = Duration::from_secs(5);

pub struct RunnerProcess {
    process: Child,
    channel: Channel,
    protections: Vec<Protection>,
    lifespan: Lifespan,
}

impl RunnerProcess {
    /// The command for a runner of this backend, with an empty environment.
    pub fn command(backend: &str) -> io::Result<Command> {
        let mut command = Command::new(this_binary()?);
        command
            .arg0("judge")
            .args([FLAG, backend])
            .env_clear()
            .stdout(Stdio::null())
            // A signal to the judge's whole group must miss the runner, so that it can clean up.
            .process_group(0);
        Ok(command)
    }

    pub fn spawn(mut command: Command, lifespan: Lifespan) -> io::Result<Self> {
        let (channel, runner_end) = Channel::open()?;
        let process = command.stdin(runner_end).spawn()?;
        // The command holds a copy of the runner's end, which would hide the runner's death.
        drop(command);
        let mut runner = Self {
            process,
            channel,
            protections: Vec::new(),
            lifespan,
        };
        runner.protections = runner.channel.receive()?;
        Ok(runner)
    }
}

fn this_binary() -> io::Result<PathBuf> {
    // This link still works after the binary was replaced by an upgrade.
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        return Ok(link);
    }
    std::env::current_exe()
}

impl Runner for RunnerProcess {
    fn protections(&self) -> &[Protection] {
        &self.protections
    }

    fn lifespan(&self) -> Lifespan {
        self.lifespan
    }

    fn start(
        &mut self,
        request: Request,
        streams: [BorrowedFd<'_>; 3],
        _turn: &Turn<'_>,
    ) -> io::Result<()> {
        self.channel.send_with_files(&request, &streams)
    }

    fn ends_within(&self, timeout: Duration) -> bool {
        self.channel.is_readable_within(timeout)
    }

    fn cancel(&mut self) {
        // If the runner has gone, `wait` reports it.
        let _ = self.channel.cancel();
    }

    fn wait(&mut self) -> io::Result<Reply> {
        self.channel.receive()
    }

    fn ended(&self) -> Option<BorrowedFd<'_>> {
        Some(self.channel.as_fd())
    }

    fn activity(&self) -> Option<Activity> {
        #[cfg(target_os = "linux")]
        return super::linux::activity(self.process.id());
        #[cfg(not(target_os = "linux"))]
        None
    }
}

impl Drop for RunnerProcess {
    fn drop(&mut self) {
        let _ = self.channel.close();
        if let Ok(Some(_)) = self.process.wait_timeout(SHUTDOWN_TIME) {
            return;
        }
        if self.process.kill().is_ok() {
            let _ = self.process.wait();
        }
    }
}
