//! The tests of a problem with a `problem.toml`: those in files, and those from recipes.

use std::path::Path;

use toml::Spanned;

use super::Reader;
use crate::model::finding::Finding;
use crate::package::formats::own_file::RecipeTable;
use crate::package::model::{Generator, Input, Problem, Recipe, Test};
use crate::package::{bare, pattern};
use crate::support::error::Result;

/// The files in these folders may be named like tests, but are not.
const FOLDERS_WITHOUT_TESTS: [&str; 2] = ["invalid/", "submissions/"];

impl Reader<'_> {
    /// `problem` has the generators that recipes may name.
    pub(super) fn tests(
        &self,
        problem: &Problem,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Test>> {
        let mut tests = self.stored_tests(findings)?;
        for table in &self.keys.recipes {
            let generator = self.generator_of(table, problem)?;
            self.check_recipe_name(table, &tests)?;
            let recipe = self.recipe(table, generator)?;
            let name = &table.get_ref().name;
            tests.push(Test {
                name: name.clone(),
                input: Input::Recipe(recipe),
                is_sample: bare::is_sample(name),
                ..Test::default()
            });
        }
        if let Some(patterns) = &self.keys.samples {
            self.mark_samples(patterns, &mut tests)?;
        }
        Ok(tests)
    }

    pub(super) fn invalid_inputs(&self) -> Result<Vec<Test>> {
        // Invalid inputs are never judged, so what is wrong with their answers does not matter.
        let mut ignored_findings = Vec::new();
        tests_in(&self.root.join("invalid"), &mut ignored_findings)
    }

    fn stored_tests(&self, findings: &mut Vec<Finding>) -> Result<Vec<Test>> {
        let folder = self.root.join("tests");
        if folder.exists() {
            return tests_in(&folder, findings);
        }
        // Without `tests/`, this is a plain folder of tests to which settings were added.
        let mut tests = tests_in(self.root, findings)?;
        for folder in FOLDERS_WITHOUT_TESTS {
            tests.retain(|test| !test.name.starts_with(folder));
        }
        Ok(tests)
    }

    fn generator_of<'p>(
        &self,
        table: &Spanned<RecipeTable>,
        problem: &'p Problem,
    ) -> Result<&'p Generator> {
        problem
            .generator(&table.get_ref().generator)
            .map_err(|error| error.at(self.file.place(table)))
    }

    fn recipe(&self, table: &Spanned<RecipeTable>, generator: &Generator) -> Result<Recipe> {
        let keys = table.get_ref();
        let max_size = generator.max_size;
        let size = keys.size.map_or(max_size, u32::from);
        if size > max_size {
            let message =
                format!("the size {size} is above the generator's `max_size` of {max_size}");
            return Err(self.file.error(table, message));
        }
        Ok(Recipe {
            sha256: keys.sha256.clone(),
            ..generator.recipe(keys.seed, size)
        })
    }

    fn check_recipe_name(&self, table: &Spanned<RecipeTable>, earlier: &[Test]) -> Result<()> {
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

    fn mark_samples(&self, patterns: &[Spanned<String>], tests: &mut [Test]) -> Result<()> {
        let mut matchers = Vec::new();
        for glob in patterns {
            let matcher = pattern(glob.get_ref()).map_err(|cause| self.file.error(glob, cause))?;
            matchers.push(matcher);
        }
        for test in tests {
            test.is_sample = matchers.iter().any(|matches| matches(&test.name));
        }
        Ok(())
    }
}

fn tests_in(folder: &Path, findings: &mut Vec<Finding>) -> Result<Vec<Test>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    bare::find_tests(folder, findings)
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains('\0')
}
