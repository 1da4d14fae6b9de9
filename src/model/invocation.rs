//! All that one run of a program is given.

use std::fmt;

use super::command::ShellCommand;
use super::content::Content;
use super::provided::ProvidedFiles;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::text::shell_word;

#[derive(Debug, Clone, Default)]
pub struct Invocation {
    /// Run in place of the program. The arguments are then its `"$@"`.
    pub command: Option<ShellCommand>,
    pub arguments: Vec<String>,
    /// Its standard input.
    pub input: Content,
    /// The input is also given as a file of this name.
    pub input_file: Option<String>,
    /// If the run writes a file of this name, that is its output in place of standard output.
    pub output_file: Option<String>,
    /// Other files that the run finds in its folder.
    pub files: ProvidedFiles,
    /// The files that the run is meant to create, besides `output_file`.
    pub creates: Vec<String>,
}

/// Where a run's output goes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    /// Or the invocation's output file, if the run writes that.
    Stdout,
    Stderr,
    File(String),
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Stderr => f.write_str("standard error"),
            Self::File(name) => write!(f, "the file `{name}`"),
        }
    }
}

impl Invocation {
    /// How a person would repeat it, leaving its input aside. `program` is what starts the program.
    pub fn as_typed(&self, program: &str) -> String {
        let start = self
            .command
            .as_ref()
            .map_or(program, |command| &command.shown);
        let mut words = vec![start.to_owned()];
        words.extend(self.arguments.iter().map(|word| shell_word(word)));
        words.join(" ")
    }

    pub fn with_arguments(arguments: Vec<String>) -> Self {
        Self {
            arguments,
            ..Self::default()
        }
    }

    /// A digest of everything but the input, which may be large and is often known by other means.
    pub fn digest_without_input(&self) -> Result<Digest> {
        let Self {
            command,
            arguments,
            input: _,
            input_file,
            output_file,
            files,
            creates,
        } = self;
        let mut digest = Digest::of("invocation");
        digest.add(command);
        digest.add(arguments);
        digest.add(creates);
        digest.add(input_file);
        digest.add(output_file);
        for (name, provided) in files {
            digest.add(name);
            digest.add(provided.digest()?);
        }
        Ok(digest)
    }
}
