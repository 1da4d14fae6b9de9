//! Turns the `[[tests]]` of `problem.toml` into tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::Spanned;

use super::Reader;
use super::groups::MOST_POINTS;
use super::test_keys::{TestTable, TextOr};
use crate::build::StaffRules;
use crate::model::command::Shell;
use crate::model::content::Content;
use crate::model::invocation::Channel;
use crate::model::provided::ProvidedFiles;
use crate::package::formats::scenario_parts::{add_files_at, as_written, can_be_an_argument};
use crate::package::{DeclaredCommand, DeclaredTest, ExpectedExit, Input, Scenario, TestRules};
use crate::support::error::{Placed, Result};
use crate::support::files;

const LONGEST_NAME: usize = 200;

/// A test of a `[[tests]]` table, or one that is held for another grader.
pub struct WrittenTest {
    pub test: DeclaredTest,
    /// Whether it says what it is worth, so that no group may take it.
    pub states_its_worth: bool,
}

impl Reader<'_> {
    pub(super) fn written_tests(&self, staff: &StaffRules) -> Result<Vec<WrittenTest>> {
        let mut tests = Vec::new();
        for (number, table) in (1..).zip(&self.keys.tests) {
            let keys = table.get_ref();
            self.check_keys(table)?;
            let mut arguments = keys
                .args
                .as_ref()
                .map(|args| args.get_ref().clone())
                .unwrap_or_default();
            let scenario = self.scenario(table, staff, &mut arguments)?;
            let test = DeclaredTest {
                name: keys.name.clone().unwrap_or(format!("test {number}")),
                input: Input::Written(self.input(keys)?),
                answer: None,
                is_sample: keys.public,
                rules: TestRules {
                    arguments,
                    points: keys.points.unwrap_or(1.0),
                    is_extra_credit: keys.extra_credit,
                    scenario: Some(Arc::new(scenario)),
                    ..TestRules::default()
                },
            };
            tests.push(WrittenTest {
                test,
                states_its_worth: keys.points.is_some() || keys.extra_credit,
            });
        }
        Ok(tests)
    }

    fn check_keys(&self, table: &Spanned<TestTable>) -> Result<()> {
        let keys = table.get_ref();
        let name = keys.name.as_deref().unwrap_or("test");
        let mut words = keys.args.iter().flat_map(|args| args.get_ref());
        let complaint = if name.trim().is_empty()
            || name.contains(char::is_control)
            || name.len() > LONGEST_NAME
        {
            "a test's `name` is one line of up to 200 bytes"
        } else if keys
            .points
            .is_some_and(|points| !(0.0..=MOST_POINTS).contains(&points))
        {
            "a test's `points` must be between 0 and a billion"
        } else if words.any(|word| !can_be_an_argument(word)) {
            "no program can be given such an argument"
        } else if keys.command.is_some() && keys.args.is_some() {
            "`command` is the whole line, so write the arguments in it and remove `args`"
        } else if keys.report.is_some() && (keys.command.is_none() || keys.suite.is_some()) {
            "`report` names what a `command` writes, and does not go with `suite`"
        } else if !keys.is_a_suite() && !keys.cases.is_empty() {
            "only a suite has `cases`"
        } else if keys.is_a_suite() && (keys.expects_an_output() || keys.exit.is_some()) {
            "a suite is judged by its cases, so it takes no `stdout`, `stderr`, `creates` or `exit`"
        } else if self.keys.interactor.is_some() && keys.is_more_than_an_input() {
            "under an interactor, a test has only `stdin`, `args` and `files` to run with"
        } else {
            return Ok(());
        };
        Err(self.file.error(table, complaint))
    }

    /// The files of a suite leave `arguments` if they are built into it.
    fn scenario(
        &self,
        table: &Spanned<TestTable>,
        staff: &StaffRules,
        arguments: &mut Vec<String>,
    ) -> Result<Scenario> {
        let keys = table.get_ref();
        let mut scenario = Scenario {
            files: self.files_of(keys)?,
            exit: keys.exit.map(|exit| exit.0).unwrap_or_default(),
            memory_check: keys.memory_check,
            hint: keys.hint.clone(),
            time_limit: keys.time_limit,
            ..Scenario::at(self.file.place(table))
        };
        if let Some(line) = &keys.command {
            scenario.command = Some(DeclaredCommand {
                line: self.shell_line(line)?,
                shell: Shell::Bash,
                shown: None,
                setup: None,
            });
        }
        if keys.is_a_suite() {
            scenario.exit = ExpectedExit::Any;
            scenario.suite = Some(self.suite(table, staff, arguments, &mut scenario.files)?);
            return Ok(scenario);
        }

        let mut outputs = BTreeMap::new();
        for (channel, output) in [
            (Channel::Stdout, &keys.stdout),
            (Channel::Stderr, &keys.stderr),
        ] {
            if let Some(output) = output {
                outputs.insert(channel, self.expected_output(output, keys)?);
            }
        }
        for (name, output) in &keys.creates {
            let channel = Channel::File(self.inner_path(output, name)?);
            outputs.insert(channel, self.expected_output(output, keys)?);
        }
        let expects_nothing = outputs.is_empty() && keys.exit.is_none();
        if expects_nothing && self.has_a_solver() && self.keys.interactor.is_none() {
            outputs.insert(Channel::Stdout, self.output_of_reference(table));
        }
        Ok(Scenario {
            outputs,
            ..scenario
        })
    }

    fn input(&self, keys: &TestTable) -> Result<Content> {
        let Some(setting) = &keys.stdin else {
            return Ok(Content::empty().verbatim());
        };
        match setting.get_ref() {
            TextOr::Text(text) => Ok(as_written(text)),
            TextOr::Table(table) => self.content_of(setting, &table.file),
        }
    }

    fn files_of(&self, keys: &TestTable) -> Result<ProvidedFiles> {
        let mut provided = ProvidedFiles::new();
        for setting in &keys.files {
            let path = self.use_path(setting, setting.get_ref())?;
            self.refuse_secrets_in(&path, setting)?;
            let name = files::name_of(&path);
            if provided.contains_key(&name) {
                let error = self
                    .file
                    .error(setting, format!("two files would both be called `{name}`"));
                return Err(error.with_help("name the folders that they lie in, or rename one"));
            }
            add_files_at(&path, &name, &mut provided)?;
        }
        Ok(provided)
    }

    pub(super) fn shell_line(&self, setting: &Spanned<String>) -> Result<Placed<String>> {
        let line = setting.get_ref();
        if line.trim().is_empty() || !can_be_an_argument(line) {
            return Err(self
                .file
                .error(setting, "this is no line that a shell could run"));
        }
        Ok(self.placed(setting))
    }
}

impl TestTable {
    fn is_a_suite(&self) -> bool {
        self.suite.is_some() || self.report.is_some()
    }

    fn expects_an_output(&self) -> bool {
        self.stdout.is_some() || self.stderr.is_some() || !self.creates.is_empty()
    }

    fn is_more_than_an_input(&self) -> bool {
        self.expects_an_output()
            || self.command.is_some()
            || self.suite.is_some()
            || self.memory_check
    }
}
