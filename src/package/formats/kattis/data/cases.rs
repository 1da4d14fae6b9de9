//! Finds the files of the tests under `data/`.

use std::path::{Path, PathBuf};

use super::DataReader;
use super::group_file::GroupFile;
use crate::package::formats::kattis::{entries, layout};
use crate::package::{DeclaredTest, ExampleOutput, Input, TestRules};
use crate::support::error::{Context, Error, Result};
use crate::support::files;

const DEEPEST_NESTING: usize = 16;

/// What a folder under `data/` holds.
pub enum DataItem {
    Input(PathBuf),
    Folder(PathBuf),
}

impl DataItem {
    fn name(&self) -> String {
        match self {
            Self::Input(path) => files::stem_of(path),
            Self::Folder(path) => files::name_of(path),
        }
    }
}

impl DataReader<'_> {
    /// The inputs and folders in a folder, in the order in which they are run.
    pub(super) fn items(&mut self, folder: &Path) -> Result<Vec<DataItem>> {
        self.refuse_endless_nesting(folder)?;
        let root = self.package.root;
        let real_root = root.canonicalize().reading(root)?;
        let mut items = Vec::new();
        for path in entries(folder)? {
            let extension = files::extension_of(&path);
            layout::refuse_other_case(&path, &extension, &["in", "ans", "files"])?;
            let is_test_data = matches!(extension.as_str(), "in" | "ans" | "");
            if is_test_data && links_outside(&path, &real_root)? {
                self.findings
                    .deviation(&path, "links lead out of the package; they are followed");
            }
            match extension.as_str() {
                // The folder `X.files` belongs to the test `X`, and is not a group.
                "files" => {}
                _ if path.is_dir() => items.push(DataItem::Folder(path)),
                "in" => items.push(DataItem::Input(path)),
                // Beside an answer, this is an output for the statement.
                "out" if path.with_extension("ans").exists() => self.other_files.push(path),
                _ => {}
            }
        }
        items.sort_by_cached_key(DataItem::name);
        Ok(items)
    }

    fn refuse_endless_nesting(&self, folder: &Path) -> Result<()> {
        let depth = self.name_of(folder).matches('/').count();
        if depth > DEEPEST_NESTING {
            let message = format!("groups nest more than {DEEPEST_NESTING} deep");
            let help = "look for a link that leads to a folder above it";
            return Err(Error::in_file(folder, message).with_help(help));
        }
        Ok(())
    }

    /// The tests in a folder and in all folders below it, in order.
    pub(super) fn tests_below(
        &mut self,
        folder: &Path,
        inherited: &TestRules,
    ) -> Result<Vec<DeclaredTest>> {
        let group_file = self.group_file(folder)?;
        let rules = self.with_arguments(&group_file, inherited)?;
        let mut tests = Vec::new();
        for item in self.items(folder)? {
            match item {
                DataItem::Input(path) => tests.push(self.test(&path, &rules)?),
                DataItem::Folder(path) => tests.extend(self.tests_below(&path, &rules)?),
            }
        }
        Ok(tests)
    }

    pub(super) fn test(&mut self, input: &Path, inherited: &TestRules) -> Result<DeclaredTest> {
        let name = self.name_of(&input.with_extension(""));
        let answer = input.with_extension("ans");
        Ok(DeclaredTest {
            is_sample: name.starts_with("sample/"),
            name,
            input: Input::File(input.to_owned()),
            answer: answer.exists().then_some(answer),
            rules: self.rules_of_test(input, inherited)?,
        })
    }

    /// Since 2025-09, a test may have arguments and files of its own.
    fn rules_of_test(&mut self, input: &Path, inherited: &TestRules) -> Result<TestRules> {
        if self.package.is_legacy() {
            return Ok(inherited.clone());
        }
        let own_file = GroupFile::of_test(input, &self.package.build_rules, self.findings)?;
        self.other_files.push(own_file.file.path.clone());
        let own_folder = input.with_extension("files");
        Ok(TestRules {
            files: own_folder.is_dir().then_some(own_folder),
            ..self.with_arguments(&own_file, inherited)?
        })
    }

    /// The package's tests of its input validators.
    pub(super) fn invalid_inputs(&mut self, rules: &TestRules) -> Result<Vec<DeclaredTest>> {
        let mut tests = Vec::new();
        for name in ["invalid_input", "invalid_inputs"] {
            tests.extend(self.tests_below(&self.folder.join(name), rules)?);
        }
        Ok(tests)
    }

    /// The package's tests of its output validator.
    pub(super) fn example_outputs(&mut self, rules: &TestRules) -> Result<Vec<ExampleOutput>> {
        let mut examples = Vec::new();
        for name in ["invalid_output", "valid_output"] {
            for test in self.tests_below(&self.folder.join(name), rules)? {
                examples.push(ExampleOutput {
                    output: self.folder.join(format!("{}.out", test.name)),
                    test,
                    is_valid: name == "valid_output",
                });
            }
        }
        Ok(examples)
    }
}

fn links_outside(path: &Path, real_root: &Path) -> Result<bool> {
    if !path.is_symlink() {
        return Ok(false);
    }
    let target = path.canonicalize().reading(path)?;
    Ok(!target.starts_with(real_root))
}
