//! A shell line that a test runs in place of the program.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::digest::{Digest, Digestible};

/// It runs in a copy of the built folder.
#[derive(Debug, Clone, Default)]
pub struct ShellCommand {
    pub line: String,
    /// The line as a person would type it, without what the judge has put round it.
    pub shown: String,
    pub shell: Shell,
    /// The files in its folder that it starts, such as the `wcat` of `./wcat`.
    pub program_names: Vec<String>,
    pub tools: CommandTools,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shell {
    #[default]
    Bash,
    /// For lines that were written for it. Its `echo` is not Bash's.
    Sh,
}

/// The programs outside the system's folders that a shell line may call.
#[derive(Debug, Clone, Default)]
pub struct CommandTools {
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
}

impl Shell {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Sh => "sh",
        }
    }

    /// The command that starts it. The line follows.
    pub fn command(self) -> Vec<String> {
        let words: &[&str] = match self {
            Self::Bash => &["/usr/bin/env", "bash", "-c"],
            Self::Sh => &["/bin/sh", "-c"],
        };
        words.iter().map(|word| word.to_string()).collect()
    }
}

impl CommandTools {
    pub fn extend(&mut self, more: Self) {
        self.path.extend(more.path);
        self.readable.extend(more.readable);
        self.env.extend(more.env);
    }
}

/// It leaves the tools out, so that it is the same on any machine.
impl Digestible for ShellCommand {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(&self.line);
        digest.add(self.shell.name());
    }
}

impl Digestible for CommandTools {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(&self.path);
        digest.add(&self.env);
    }
}
