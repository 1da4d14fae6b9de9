//! A test that is ready to run.

use std::fs;
use std::path::{Path, PathBuf};

use super::checks::Checks;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::model::provided::Provided;
use crate::model::scoring::Points;
use crate::package::{ARGUMENTS_EXTENSION, FILES_EXTENSION};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::tools::ToolRunner;

/// An invocation, and the checks that the run has to pass.
#[derive(Clone)]
pub struct Test {
    pub name: String,
    /// Whether contestants may see it.
    pub is_sample: bool,
    pub invocation: Invocation,
    /// The first that rejects gives the verdict.
    pub(super) checks: Checks,
    /// Empty where the problem has no answers.
    pub answer: Content,
    /// These follow the interactor's own arguments.
    pub interactor_arguments: Vec<String>,
    pub points: Points,
}

impl Test {
    pub fn input(&self) -> &Content {
        &self.invocation.input
    }

    pub(super) fn contents_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let Invocation { input, files, .. } = &mut self.invocation;
        [input, &mut self.answer]
            .into_iter()
            .chain(files.values_mut().filter_map(Provided::content_mut))
    }

    /// Of all that bears on a result, with no path in it.
    pub fn digest(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let Self {
            name,
            is_sample,
            invocation,
            checks,
            answer,
            interactor_arguments,
            points,
        } = self;
        let mut digest = Digest::of("test");
        digest.add(name);
        digest.add(is_sample);
        digest.add(invocation.digest_without_input()?);
        digest.add(invocation.input.sha256()?);
        digest.add(answer.sha256()?);
        digest.add(interactor_arguments);
        digest.add(points);
        for check in checks {
            digest.add(check.digest(self, runner)?);
        }
        Ok(digest)
    }

    /// Names it after its input, so that saving the same input twice gives one test.
    pub fn named_by_content(mut self, prefix: &str) -> Result<Self> {
        self.name = format!("{prefix}-{}", &self.input().sha256()?[..8]);
        Ok(self)
    }

    /// Writes `NAME.in` and `NAME.ans`, and gives the path of the first. Any arguments go to
    /// `NAME.args` and any files to `NAME.files/`, as a plain folder of tests has them.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let input = folder.join(format!("{}.in", self.name));
        self.input().save(&input)?;
        self.answer.save(&input.with_extension("ans"))?;
        self.save_arguments(&input.with_extension(ARGUMENTS_EXTENSION))?;
        self.save_files(&input.with_extension(FILES_EXTENSION))?;
        Ok(input)
    }

    fn save_arguments(&self, path: &Path) -> Result<()> {
        let arguments = &self.invocation.arguments;
        if !arguments.is_empty() {
            let line = shlex::try_join(arguments.iter().map(String::as_str))
                .map_err(|cause| Error::in_file(path, cause))?;
            return files::write(path, line + "\n");
        }
        // What an earlier test of this name left would count as part of this one.
        if path.is_file() {
            fs::remove_file(path).writing(path)?;
        }
        Ok(())
    }

    fn save_files(&self, folder: &Path) -> Result<()> {
        if folder.is_dir() {
            fs::remove_dir_all(folder).writing(folder)?;
        }
        for (name, provided) in &self.invocation.files {
            provided.save(&folder.join(name))?;
        }
        Ok(())
    }
}
