//! The tests of a problem with a `problem.toml`: those in files, from recipes and written out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::Reader;
use super::written::WrittenTest;
use crate::model::finding::Finding;
use crate::package::{DeclaredTest, Pattern, bare};
use crate::support::error::{Error, Place, Result};
use crate::support::files::{self, Links};
use crate::support::text;

/// The files in these folders may be named like tests, but are not.
const FOLDERS_WITHOUT_TESTS: [&str; 2] = ["invalid/", "submissions/"];
const PATTERN_WIDTH: usize = 80;

pub struct Tests {
    pub all: Vec<DeclaredTest>,
    /// For each, whether it says what it is worth, so that no group may take it.
    pub states_its_worth: Vec<bool>,
}

impl Reader<'_> {
    /// Stored tests, then recipes, and then those that are written out.
    pub(super) fn tests(
        &self,
        written_tests: Vec<WrittenTest>,
        findings: &mut Vec<Finding>,
    ) -> Result<Tests> {
        let mut tests = self.stored_tests()?;
        self.add_recipes(&mut tests)?;
        let mut names: HashSet<String> = tests.iter().map(|test| test.name.clone()).collect();
        let mut states_its_worth = vec![false; tests.len()];
        for written in written_tests {
            let test = written.test;
            if let Some(scenario) = &test.rules.scenario
                && !names.insert(test.name.clone())
            {
                return Err(name_is_taken(&test.name, scenario.place.clone()));
            }
            tests.push(test);
            states_its_worth.push(written.states_its_worth);
        }
        if let Some(patterns) = &self.keys.samples {
            self.mark_samples(patterns, &mut tests, findings)?;
        }
        Ok(Tests {
            all: tests,
            states_its_worth,
        })
    }

    pub(super) fn invalid_inputs(&self) -> Result<Vec<DeclaredTest>> {
        let folder = self.root.join("invalid");
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        bare::find_tests(&folder)
    }

    pub(super) fn stored_tests(&self) -> Result<Vec<DeclaredTest>> {
        let folder = self.root.join("tests");
        if folder.exists() {
            return self.unclaimed_tests_in(&folder);
        }
        // Without `tests/`, this is a plain folder of tests to which settings were added.
        let mut tests = self.unclaimed_tests_in(self.root)?;
        for folder in FOLDERS_WITHOUT_TESTS {
            tests.retain(|test| !test.name.starts_with(folder));
        }
        Ok(tests)
    }

    /// A file that the settings use in another way is no stored test, whatever its name.
    fn unclaimed_tests_in(&self, folder: &Path) -> Result<Vec<DeclaredTest>> {
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let mut used: HashSet<PathBuf> = self.used_files.borrow().iter().cloned().collect();
        used.extend(self.reference()?.map(|reference| reference.path));
        let mut paths = files::descendants(folder, Links::Follow)?;
        let is_claimed = |path: &Path| path.ancestors().any(|above| used.contains(above));
        // A stored test that the settings also name stays whole.
        let is_half_of_a_test = |path: &Path| {
            let halves = ["in", "ans", "out"].map(|extension| path.with_extension(extension));
            halves
                .iter()
                .any(|half| !is_claimed(half) && half.is_file())
                && halves.iter().any(|half| half == path)
        };
        paths.retain(|path| !is_claimed(path) || is_half_of_a_test(path));
        bare::tests_among(folder, paths)
    }

    fn mark_samples(
        &self,
        patterns: &[Spanned<String>],
        tests: &mut [DeclaredTest],
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        let mut matchers = Vec::new();
        for glob in patterns {
            let matcher =
                Pattern::new(glob.get_ref()).map_err(|cause| self.file.error(glob, cause))?;
            if !tests.iter().any(|test| matcher.matches(&test.name)) {
                findings.push(self.matches_no_test(glob, glob.get_ref(), tests));
            }
            matchers.push(matcher);
        }
        for test in tests {
            let is_public = test.is_sample && test.rules.scenario.is_some();
            test.is_sample =
                is_public || matchers.iter().any(|matcher| matcher.matches(&test.name));
        }
        Ok(())
    }

    /// Its help says what patterns are matched against.
    pub(super) fn matches_no_test<T>(
        &self,
        setting: &Spanned<T>,
        pattern: &str,
        tests: &[DeclaredTest],
    ) -> Finding {
        let message = format!("the pattern `{}` matches no test", quoted_pattern(pattern));
        let example = tests.first().map_or("sample/1", |test| &test.name);
        let help = format!("a test's name is like `{example}`, with no tests/ and no extension");
        self.unmatched(setting, message).with_help(help)
    }
}

pub(super) fn name_is_taken(name: &str, place: Place) -> Error {
    let message = format!("there is already a test named `{name}`; rename one of them");
    Error::input(message).at(place)
}

/// A pattern, cut to fit in a message.
pub(super) fn quoted_pattern(pattern: &str) -> String {
    text::quote(pattern.as_bytes(), PATTERN_WIDTH)
}
