//! Finds the slips in `[[tests]]` that no key shows by itself, but that would fail a whole class,
//! pass it, or give a hidden test away.

use std::path::Path;

use toml::Spanned;

use super::Reader;
use super::test_keys::{TestTable, TextOr};
use super::written::WrittenTest;
use crate::build::StaffRules;
use crate::build::analysis::shell::ShellLine;
use crate::model::finding::{Code, Finding};
use crate::package::Scenario;
use crate::support::error::Result;
use crate::support::files;

impl Reader<'_> {
    /// `tests` are those of the `[[tests]]` tables, in their order.
    pub(super) fn look_for_slips(
        &self,
        tests: &[WrittenTest],
        staff: &StaffRules,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (table, written) in self.keys.tests.iter().zip(tests) {
            if let Some(scenario) = &written.test.rules.scenario {
                self.refuse_missing_input(table.get_ref(), scenario, staff)?;
                findings.extend(self.unchecked_output(table.get_ref(), scenario));
            }
        }
        self.refuse_hidden_files_in_folders()?;
        Ok(findings)
    }

    /// A `<` from a file that nothing gives or makes fails whatever the program does.
    fn refuse_missing_input(
        &self,
        test: &TestTable,
        scenario: &Scenario,
        staff: &StaffRules,
    ) -> Result<()> {
        let Some(command) = test.command.as_ref().filter(|_| staff.builds_by_language()) else {
            return Ok(());
        };
        // Only the first command is sure to find the folder as it was given.
        let line = command.get_ref();
        let first = line.split([';', '|', '&', '\n']).next().unwrap_or_default();
        for input in ShellLine::parse(first).inputs {
            let name = input.trim_start_matches("./");
            let is_plain = !name.starts_with('/') && !name.contains(['$', '*', '`', '(']);
            let is_given = scenario.files.contains_key(name)
                || staff.provided.contains_key(name)
                || staff.submit.iter().any(|own| own == name)
                || self.keys.settings().input_file.as_deref() == Some(name);
            if is_plain && !is_given {
                let error = self
                    .file
                    .error(command, format!("no run is given `{name}`"));
                return Err(error.with_help(
                    "name it in this test's `files`, or in `submit` if students hand it in",
                ));
            }
        }
        Ok(())
    }

    fn unchecked_output(&self, test: &TestTable, scenario: &Scenario) -> Option<Finding> {
        let checks_something = !scenario.outputs.is_empty()
            || scenario.suite.is_some()
            || scenario.memory_check
            || test.exit.is_some()
            || test.command.is_some()
            || self.keys.interactor.is_some();
        if checks_something {
            return None;
        }
        let message = "this test checks no output, so any program that does not crash passes it";
        let finding = Finding::in_place(Code::LaxComparison, &scenario.place, message);
        Some(finding.with_help("give it `stdout`, or write `exit = 0` if that is all it asks"))
    }

    /// A file that some test opens by its name is meant to be there, as for a program like `cat`.
    fn refuse_hidden_files_in_folders(&self) -> Result<()> {
        let tests = || self.keys.tests.iter().map(Spanned::get_ref);
        let mut folders: Vec<&Spanned<String>> = tests().flat_map(|test| &test.files).collect();
        folders.extend(&self.keys.provide);
        folders.retain(|setting| self.root.join(setting.get_ref()).is_dir());
        if folders.is_empty() {
            return Ok(());
        }
        for secret in tests()
            .filter(|test| !test.public)
            .flat_map(TestTable::own_texts)
        {
            let path = self.root.join(secret);
            let holds_it =
                |folder: &&&Spanned<String>| path.starts_with(self.root.join(folder.get_ref()));
            let name = files::name_of(Path::new(secret));
            if let Some(folder) = folders.iter().find(holds_it)
                && !tests().any(|test| test.mentions(&name))
            {
                let message = format!("this would give runs `{secret}`, which is a hidden test's");
                let help = "name the files that runs need, or keep them in a folder of their own";
                return Err(self.file.error(folder, message).with_help(help));
            }
        }
        Ok(())
    }
}

impl TestTable {
    /// The files that hold its standard input and its answers.
    fn own_texts(&self) -> Vec<&String> {
        let mut paths = Vec::new();
        if let Some(TextOr::Table(input)) = self.stdin.as_ref().map(Spanned::get_ref) {
            paths.push(&input.file);
        }
        let outputs = self.stdout.iter().chain(&self.stderr);
        for output in outputs.chain(self.creates.values()) {
            if let TextOr::Table(table) = output.get_ref() {
                paths.extend(&table.file);
            }
        }
        paths
    }

    fn mentions(&self, name: &str) -> bool {
        let arguments = self.args.iter().flat_map(Spanned::get_ref);
        let mut words = arguments.chain(self.command.iter().map(Spanned::get_ref));
        words.any(|word| word.contains(name))
    }
}
