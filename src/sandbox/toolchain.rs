//! Puts a question to an installed compiler or interpreter. It is trusted, so it is not confined.

use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::inherited;
use crate::support::error::{Context, Error, Result};
use crate::support::spool::Spool;
use crate::support::text;

const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_REPLY: u64 = 1 << 20;

pub struct ToolchainReply {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// What `tool` prints when it is given these arguments.
pub fn ask_toolchain(tool: &Path, arguments: &[String]) -> Result<ToolchainReply> {
    let step = format!("run {}", tool.display());
    let stdout = Spool::empty()?;
    let stderr = Spool::empty()?;
    let mut child = Command::new(tool)
        .args(arguments)
        // Not in the working folder: a submission's `rust-toolchain.toml` could name any program.
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(stdout.as_fd().try_clone_to_owned().trying_to(&step)?)
        .stderr(stderr.as_fd().try_clone_to_owned().trying_to(&step)?)
        .spawn()
        .trying_to(&step)?;
    let status = child.wait_timeout(PATIENCE).trying_to(&step)?;
    if status.is_some_and(|status| status.success()) {
        return Ok(ToolchainReply {
            stdout: stdout.start(LONGEST_REPLY),
            stderr: stderr.start(LONGEST_REPLY),
        });
    }
    if child.kill().is_ok() {
        let _ = child.wait();
    }
    // The JVM complains on standard output.
    let printed = [stderr.start(LONGEST_REPLY), stdout.start(LONGEST_REPLY)].concat();
    let complaint = text::head(printed.trim_ascii(), 1);
    let limits = inherited::describe_unusual_limits();
    let error = Error::host(format!(
        "{} does not work: {complaint}{limits}",
        tool.display()
    ));
    if limits.is_empty() {
        return Err(error);
    }
    Err(error.with_help(inherited::HOW_TO_LIFT))
}
