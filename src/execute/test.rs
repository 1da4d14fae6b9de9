//! A test that is ready to run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checks::Checks;
use super::plan::EvidenceLevel;
use crate::model::content::Content;
use crate::model::invocation::{Channel, Invocation};
use crate::model::provided::Provided;
use crate::model::results::TestResult;
use crate::model::scoring::Points;
use crate::model::verdict::Verdict;
use crate::package::{
    ARGUMENTS_EXTENSION, ExpectedExit, FILES_EXTENSION, Scenario, Suite, SuiteCase, SuiteRunner,
};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Place, Result};
use crate::support::files;
use crate::tools::ToolRunner;

/// An invocation, and the checks that the run has to pass.
#[derive(Clone)]
pub struct Test {
    pub name: String,
    /// Whether contestants may see it.
    pub is_sample: bool,
    pub invocation: Invocation,
    /// Where a person finds its input, if that is stored.
    pub(super) input_path: Option<PathBuf>,
    /// The first that rejects gives the verdict.
    pub(super) checks: Checks,
    /// Empty where the problem has no answers.
    pub answer: Content,
    /// These follow the interactor's own arguments.
    pub interactor_arguments: Vec<String>,
    pub points: Points,
    /// What must be written elsewhere than on standard output.
    pub(super) other_answers: BTreeMap<Channel, Content>,
    /// Runs first, in the same folder, and must succeed.
    pub(super) setup: Option<Invocation>,
    /// Present for a test that is written out in settings.
    pub scenario: Option<Arc<Scenario>>,
    pub(super) case: Option<SuiteCase>,
    /// A line that would have fetched something which may be missing. A failure then proves nothing.
    pub(super) missing_download: Option<Place>,
    pub(super) evidence: EvidenceLevel,
}

impl Test {
    pub fn input(&self) -> &Content {
        &self.invocation.input
    }

    /// What a run must write there.
    pub fn answer_for(&self, channel: &Channel) -> &Content {
        self.other_answers.get(channel).unwrap_or(&self.answer)
    }

    pub(super) fn suite(&self) -> Option<&Suite> {
        self.scenario.as_ref()?.suite.as_ref()
    }

    pub(super) fn expected_exit(&self) -> ExpectedExit {
        match &self.scenario {
            Some(scenario) => scenario.exit,
            None => ExpectedExit::Zero,
        }
    }

    pub(super) fn is_shown_in_full(&self) -> bool {
        self.evidence == EvidenceLevel::Everything
    }

    pub(super) fn shares_folder(&self) -> bool {
        self.scenario
            .as_ref()
            .is_some_and(|scenario| scenario.shares_folder)
    }

    pub(super) fn checks_memory(&self) -> bool {
        self.scenario
            .as_ref()
            .is_some_and(|scenario| scenario.memory_check)
    }

    /// A result that says nothing but this verdict.
    pub(super) fn bare_result(&self, verdict: Verdict) -> TestResult {
        let hint = self
            .scenario
            .as_ref()
            .and_then(|scenario| scenario.hint.clone());
        TestResult {
            name: self.name.clone(),
            verdict,
            usage: None,
            score: 0.0,
            sample: self.is_sample,
            rerun: false,
            message: None,
            hint: hint.filter(|_| !matches!(verdict, Verdict::Accepted | Verdict::JudgeError)),
            evidence: None,
        }
    }

    pub(super) fn contents_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let Invocation { input, files, .. } = &mut self.invocation;
        [input, &mut self.answer]
            .into_iter()
            .chain(self.other_answers.values_mut())
            .chain(files.values_mut().filter_map(Provided::content_mut))
    }

    /// Of all that bears on a result, with no path in it.
    pub fn digest(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let Self {
            name,
            is_sample,
            invocation,
            input_path: _,
            checks,
            answer,
            interactor_arguments,
            points,
            other_answers,
            setup,
            scenario,
            case,
            missing_download: _,
            evidence: _,
        } = self;
        let mut digest = Digest::of("test");
        digest.add(name);
        digest.add(is_sample);
        digest.add(invocation.digest_without_input()?);
        digest.add(invocation.input.sha256()?);
        digest.add(answer.sha256()?);
        digest.add(interactor_arguments);
        digest.add(points);
        for answer in other_answers.values() {
            digest.add(answer.sha256()?);
        }
        digest.add(setup.as_ref().map(|setup| &setup.command));
        digest.add(scenario.as_deref().map(digest_of_scenario));
        digest.add(case.as_ref().map(|case| &case.id));
        for check in checks {
            digest.add(check.digest(self, runner)?);
        }
        Ok(digest)
    }

    /// Names it after its input, arguments and files, so that saving it can replace only its like.
    pub fn named_by_content(mut self, prefix: &str) -> Result<Self> {
        let mut hash = self.input().sha256()?;
        if self.has_arguments_or_files() {
            hash = self.invocation.digest_without_input()?.with(hash).hex();
        }
        self.name = format!("{prefix}-{}", &hash[..8]);
        Ok(self)
    }

    fn has_arguments_or_files(&self) -> bool {
        !self.invocation.arguments.is_empty() || !self.invocation.files.is_empty()
    }

    /// Saves one that is named by its content. Arguments or files that it lacks are a user's additions.
    pub fn save_beside_others(&self, folder: &Path) -> Result<PathBuf> {
        for extension in [ARGUMENTS_EXTENSION, FILES_EXTENSION] {
            let addition = folder.join(format!("{}.{extension}", self.name));
            if addition.exists() && !self.has_arguments_or_files() {
                let error =
                    Error::in_file(&addition, "a new test of the same name would remove this");
                return Err(error.with_help("rename the old test, or give --out another folder"));
            }
        }
        self.save(folder)
    }

    /// Writes `NAME.in` and `NAME.ans`, and gives the path of the first. Any arguments go to
    /// `NAME.args` and any files to `NAME.files/`, as a plain folder of tests has them.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let input = self.save_input(folder)?;
        self.answer.save(&input.with_extension("ans"))?;
        self.save_arguments(&input.with_extension(ARGUMENTS_EXTENSION))?;
        self.save_files(&input.with_extension(FILES_EXTENSION))?;
        Ok(input)
    }

    /// Writes `NAME.in` alone.
    pub fn save_input(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(format!("{}.in", self.name));
        self.input().save(&path)?;
        Ok(path)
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

    /// The old folder goes last, since the files may be read from it.
    fn save_files(&self, folder: &Path) -> Result<()> {
        if self.invocation.files.is_empty() && !folder.is_dir() {
            return Ok(());
        }
        let draft = tempfile::tempdir_in(files::parent_of(folder)).writing(folder)?;
        let new_folder = draft.path().join(FILES_EXTENSION);
        for (name, provided) in &self.invocation.files {
            provided.save(&new_folder.join(name))?;
        }
        if folder.is_dir() {
            fs::remove_dir_all(folder).writing(folder)?;
        }
        if new_folder.is_dir() {
            fs::rename(&new_folder, folder).writing(folder)?;
        }
        Ok(())
    }
}

/// Of what the invocation and the checks do not show.
fn digest_of_scenario(scenario: &Scenario) -> Digest {
    let mut digest = Digest::of("scenario");
    digest.add(scenario.memory_check);
    digest.add(&scenario.hint);
    digest.add(scenario.time_limit.map(|time| time.0));
    digest.add(scenario.shares_folder);
    match scenario.suite.as_ref().map(|suite| &suite.runner) {
        Some(SuiteRunner::Compiled(code)) => digest.add(&code.digest),
        Some(SuiteRunner::Started(framework)) => digest.add(framework.name()),
        Some(SuiteRunner::Reporting(name)) => digest.add(name),
        None => {}
    }
    digest
}
