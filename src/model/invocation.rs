//! All that one run of a program is given.

use super::content::Content;
use super::provided::ProvidedFiles;
use crate::support::digest::Digest;
use crate::support::error::Result;

#[derive(Debug, Clone, Default)]
pub struct Invocation {
    pub arguments: Vec<String>,
    /// Its standard input.
    pub input: Content,
    /// The input is also given as a file of this name.
    pub input_file: Option<String>,
    /// If the run writes a file of this name, that is its output in place of standard output.
    pub output_file: Option<String>,
    /// Other files that the run finds in its folder.
    pub files: ProvidedFiles,
}

impl Invocation {
    pub fn with_arguments(arguments: Vec<String>) -> Self {
        Self {
            arguments,
            ..Self::default()
        }
    }

    /// A digest of everything but the input, which may be large and is often known by other means.
    pub fn digest_without_input(&self) -> Result<Digest> {
        let Self {
            arguments,
            input: _,
            input_file,
            output_file,
            files,
        } = self;
        let mut digest = Digest::of("invocation");
        digest.add(arguments);
        digest.add(input_file);
        digest.add(output_file);
        for (name, provided) in files {
            digest.add(name);
            digest.add(provided.digest()?);
        }
        Ok(digest)
    }
}
