//! The tests of a problem with a `problem.toml`: those in files, and those from recipes.

use std::path::Path;

use toml::Spanned;

use super::Reader;
use crate::model::finding::Finding;
use crate::package::formats::own_file::RecipeTable;
use crate::package::{DeclaredTest, GeneratorCall, Input, Pattern, Recipe, TestRules, bare};
use crate::support::error::Result;
use crate::support::text;

/// The files in these folders may be named like tests, but are not.
const FOLDERS_WITHOUT_TESTS: [&str; 2] = ["invalid/", "submissions/"];
const PATTERN_WIDTH: usize = 80;

impl Reader<'_> {
    pub(super) fn tests(&self, findings: &mut Vec<Finding>) -> Result<Vec<DeclaredTest>> {
        let mut tests = self.stored_tests()?;
        for table in &self.keys.recipes {
            self.check_recipe_name(table, &tests)?;
            let name = &table.get_ref().name;
            tests.push(DeclaredTest {
                name: name.clone(),
                input: Input::Recipe(self.recipe(table)),
                answer: None,
                is_sample: bare::is_sample(name),
                rules: TestRules::default(),
            });
        }
        if let Some(patterns) = &self.keys.samples {
            self.mark_samples(patterns, &mut tests, findings)?;
        }
        Ok(tests)
    }

    pub(super) fn invalid_inputs(&self) -> Result<Vec<DeclaredTest>> {
        tests_in(&self.root.join("invalid"))
    }

    fn stored_tests(&self) -> Result<Vec<DeclaredTest>> {
        let folder = self.root.join("tests");
        if folder.exists() {
            return tests_in(&folder);
        }
        // Without `tests/`, this is a plain folder of tests to which settings were added.
        let mut tests = tests_in(self.root)?;
        for folder in FOLDERS_WITHOUT_TESTS {
            tests.retain(|test| !test.name.starts_with(folder));
        }
        Ok(tests)
    }

    /// Whether its family exists is known only once all the providers of tools have been asked.
    fn recipe(&self, table: &Spanned<RecipeTable>) -> Recipe {
        let keys = table.get_ref();
        Recipe {
            call: GeneratorCall::Family {
                name: keys.generator.clone(),
                seed: keys.seed,
                size: keys.size.map(u32::from),
                place: self.file.place(table),
            },
            sha256: keys.sha256.clone(),
        }
    }

    fn check_recipe_name(
        &self,
        table: &Spanned<RecipeTable>,
        earlier: &[DeclaredTest],
    ) -> Result<()> {
        let name = &table.get_ref().name;
        if !name.split('/').all(is_file_name) {
            let message = format!("`{name}` cannot be a test's name; write it like large/random-1");
            return Err(self.file.error(table, message));
        }
        if earlier.iter().any(|test| test.name == *name) {
            let message = format!("there is already a test named `{name}`; rename one of them");
            return Err(self.file.error(table, message));
        }
        Ok(())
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
                let message = format!("the pattern `{}` matches no test", shown(glob.get_ref()));
                findings.push(self.unmatched(glob, message).with_help(names_help(tests)));
            }
            matchers.push(matcher);
        }
        for test in tests {
            test.is_sample = matchers.iter().any(|matcher| matcher.matches(&test.name));
        }
        Ok(())
    }
}

fn tests_in(folder: &Path) -> Result<Vec<DeclaredTest>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    bare::find_tests(folder)
}

/// Says what patterns are matched against.
pub(super) fn names_help(tests: &[DeclaredTest]) -> String {
    let example = tests.first().map_or("sample/1", |test| &test.name);
    format!("a test's name is like `{example}`, with no tests/ and no extension")
}

/// A pattern, cut to fit in a message.
pub(super) fn shown(pattern: &str) -> String {
    text::quote(pattern.as_bytes(), PATTERN_WIDTH)
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains('\0')
}
