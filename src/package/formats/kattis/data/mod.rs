//! Reads `data/`: the tests, and how their results add up.

mod aggregation;
mod arguments;
mod cases;
mod graders;
mod group_file;

use std::path::{Path, PathBuf};

use self::group_file::GroupFile;
pub use self::group_file::{GROUP_FILE_NAMES, GroupKeys};
use super::judging::JudgingRules;
use super::{DATA_FOLDER, Findings, Reader};
use crate::build::Source;
use crate::model::scoring::{CheckerScoring, Group, Member};
use crate::package::{DeclaredTest, ExampleOutput, TestRules};
use crate::support::error::Result;
use crate::support::files;

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";

pub struct PackageData {
    /// In the order in which `scoring` lists them.
    pub tests: Vec<DeclaredTest>,
    pub scoring: Group,
    pub grader: Option<Source>,
    /// The rules for tests from outside the package.
    pub default_rules: TestRules,
    pub invalid_inputs: Vec<DeclaredTest>,
    pub example_outputs: Vec<ExampleOutput>,
    /// The settings that were read, and the outputs that are only for show.
    pub other_files: Vec<PathBuf>,
}

/// Walks through `data/`.
struct DataReader<'a> {
    package: &'a Reader<'a>,
    judging: &'a JudgingRules,
    findings: &'a mut Findings,
    /// The folder `data/`.
    folder: PathBuf,
    /// The tests that have been put in groups, which refer to them by index.
    tests: Vec<DeclaredTest>,
    /// Set once a group asks for it.
    grader: Option<Source>,
    other_files: Vec<PathBuf>,
}

pub fn read(
    package: &Reader<'_>,
    judging: &JudgingRules,
    findings: &mut Findings,
) -> Result<PackageData> {
    let reader = DataReader {
        package,
        judging,
        findings,
        folder: package.root.join(DATA_FOLDER),
        tests: Vec::new(),
        grader: None,
        other_files: Vec::new(),
    };
    reader.read()
}

impl DataReader<'_> {
    fn read(mut self) -> Result<PackageData> {
        let top = self.group_file(&self.folder.clone())?;
        let secret = self.group_file(&self.folder.join(SECRET))?;
        let subgroups = self.group_files_in_secret()?;
        let upper_files: Vec<&GroupFile> = [&top, &secret].into_iter().chain(&subgroups).collect();
        self.note_legacy_file_names(&upper_files);
        // Packages of the newer versions may still be scored the legacy way.
        let has_grader_keys = upper_files.iter().any(|file| file.keys.has_grader_keys());

        let base_rules = self.base_rules()?;
        let top_rules = self.with_arguments(&top, &base_rules)?;
        let default_rules = TestRules {
            checker_scoring: CheckerScoring::Ignored,
            ..self.with_arguments(&secret, &top_rules)?
        };
        let scoring = if self.package.is_legacy() || has_grader_keys {
            self.scoring_by_graders(base_rules)?
        } else if self.judging.is_scoring {
            self.scoring_by_aggregation(top_rules)?
        } else {
            self.pass_fail_scoring(top_rules)?
        };
        self.note_missing_answers();

        let invalid_inputs = self.invalid_inputs(&default_rules)?;
        let example_outputs = self.example_outputs(&default_rules)?;
        Ok(PackageData {
            tests: self.tests,
            scoring,
            grader: self.grader,
            default_rules,
            invalid_inputs,
            example_outputs,
            other_files: self.other_files,
        })
    }

    fn group_file(&mut self, folder: &Path) -> Result<GroupFile> {
        let group_file = GroupFile::of_folder(folder, &self.package.build_rules)?;
        self.other_files.push(group_file.file.path.clone());
        Ok(group_file)
    }

    fn group_files_in_secret(&mut self) -> Result<Vec<GroupFile>> {
        let mut group_files = Vec::new();
        for path in files::children(&self.folder.join(SECRET))? {
            if path.is_dir() {
                group_files.push(self.group_file(&path)?);
            }
        }
        Ok(group_files)
    }

    fn note_legacy_file_names(&mut self, group_files: &[&GroupFile]) {
        if !self.package.is_legacy()
            && let Some(misnamed) = group_files.iter().find(|file| file.has_legacy_name())
        {
            let message = "this version names the file test_group.yaml; it is read all the same";
            self.findings.deviation(&misnamed.file.path, message);
        }
    }

    fn note_missing_answers(&mut self) {
        if self.judging.protocol.is_batch()
            && let Some(test) = self.tests.iter().find(|test| test.answer.is_none())
        {
            let input = self.folder.join(format!("{}.in", test.name));
            let message = "answer files are missing; an accepted solution stands in for them";
            self.findings.deviation(&input, message);
        }
    }

    /// Every test must pass, the samples included.
    fn pass_fail_scoring(&mut self, inherited: TestRules) -> Result<Group> {
        let rules = TestRules {
            checker_scoring: CheckerScoring::Forbidden,
            ..inherited
        };
        for name in [SAMPLE, SECRET] {
            let tests = self.tests_below(&self.folder.join(name), &rules)?;
            self.tests.extend(tests);
        }
        Ok(Group::pass_fail(self.tests.len()))
    }

    fn add_test(&mut self, test: DeclaredTest) -> Member {
        let index = self.tests.len();
        self.tests.push(test);
        Member::Test(index)
    }

    fn add_tests(&mut self, tests: Vec<DeclaredTest>) -> Vec<Member> {
        let mut members = Vec::new();
        for test in tests {
            members.push(self.add_test(test));
        }
        members
    }

    /// The name of a group or a test, as in `secret/small`.
    fn name_of(&self, path: &Path) -> String {
        files::relative(path, &self.folder)
    }
}
