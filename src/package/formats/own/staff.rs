//! The keys of `problem.toml` that say which files a submission has and how it is built.

use std::path::Path;

use toml::Spanned;

use super::Reader;
use crate::build::{self, Method, StaffRules};
use crate::model::suite::Framework;
use crate::package::{DeclaredTest, Scenario, SuiteRunner};
use crate::support::error::{Error, Placed, Result};
use crate::support::{files, text};

/// Through these a student could change what pytest runs, or how it reports.
const PYTEST_SETTINGS: &[&str] = &[
    "conftest.py",
    "pytest.py",
    "pytest.ini",
    "pytest.toml",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
];
/// An entry is taken for a misspelling of a file's name that is at most this many typos away.
const MOST_TYPOS: usize = 2;

impl Reader<'_> {
    pub(super) fn staff_rules(&self) -> Result<StaffRules> {
        let keys = &self.keys;
        let mut rules = StaffRules {
            languages: keys
                .languages
                .as_ref()
                .map(|list| self.words(list))
                .transpose()?,
            flags: keys
                .flags
                .as_ref()
                .filter(|list| !list.get_ref().is_empty())
                .map(|list| self.words(list))
                .transpose()?,
            run: keys.run.as_ref().map(|list| self.words(list)).transpose()?,
            ..StaffRules::default()
        };
        if let Some(setting) = &keys.provide {
            let folder = self.use_path(setting, setting.get_ref())?;
            self.refuse_secrets_in(&folder, setting)?;
            rules.provided = build::provided_files(&folder)?;
            rules.provided_folders = build::folders_in(&folder);
            rules.place_of_provided = Some(self.file.place(setting));
            if rules.provided.is_empty() {
                return Err(self.file.error(setting, "this folder holds no files"));
            }
        }
        for setting in &keys.submit {
            let name = self.inner_path(setting, setting.get_ref())?;
            if rules.provided.contains_key(&name) {
                let message =
                    format!("`{name}` is also provided, so the student's would never be used");
                return Err(self
                    .file
                    .error(setting, message)
                    .with_help("take it out of the provided folder"));
            }
            if !rules.submit.contains(&name) {
                rules.submit.push(name);
            }
        }
        if let Some(setting) = &keys.run {
            let program = setting.get_ref()[0].trim_start_matches("./");
            if program.contains(' ') && !rules.provided.contains_key(program) {
                let error = self
                    .file
                    .error(setting, format!("`{program}` is not one program"));
                return Err(
                    error.with_help("give each word by itself, as in [\"python3\", \"a.py\"]")
                );
            }
        }
        if let Some(setting) = &keys.entry {
            self.add_entry(setting, &mut rules)?;
        }
        if let Some(setting) = &keys.build {
            if keys.flags.is_some() || keys.entry.is_some() {
                let message = "`build` replaces the language's command, so `flags` and `entry` would do nothing";
                return Err(self
                    .file
                    .error(setting, message)
                    .with_help("say those things in the build itself"));
            }
            rules.method = Method::Command(self.shell_line(setting)?);
        }
        Ok(rules)
    }

    fn words(&self, setting: &Spanned<Vec<String>>) -> Result<Placed<Vec<String>>> {
        let words = setting.get_ref();
        if words.first().is_none_or(String::is_empty)
            || words.iter().any(|word| word.contains('\0'))
        {
            return Err(self
                .file
                .error(setting, "this list needs at least one word of plain text"));
        }
        Ok(self.placed(setting))
    }

    /// An entry that is not provided is a file that the student must hand in.
    fn add_entry(&self, setting: &Spanned<String>, rules: &mut StaffRules) -> Result<()> {
        let name = self.inner_path(setting, setting.get_ref())?;
        let mut known: Vec<String> = rules.provided.keys().cloned().collect();
        known.extend_from_slice(&rules.submit);

        let entry = if let Some(file) = known.iter().find(|file| names_the_file(&name, file)) {
            file.clone()
        } else if let Some(file) = known.iter().find(|file| is_slip_for(&name, file)) {
            let message = format!("`{name}` is neither provided nor in `submit`");
            let error = self.file.error(setting, message);
            return Err(error.with_help(format!("did you mean `{file}`?")));
        } else {
            rules.submit.push(name.clone());
            name
        };
        rules.entry = Some(Placed {
            value: entry,
            place: self.file.place(setting),
        });
        Ok(())
    }

    /// Adds what follows from the tests. `name` is the problem's.
    pub(super) fn fit_to_tests(
        &self,
        rules: &mut StaffRules,
        tests: &[DeclaredTest],
        name: &str,
    ) -> Result<()> {
        let scenarios: Vec<&Scenario> = tests
            .iter()
            .filter_map(|test| test.rules.scenario.as_deref())
            .collect();
        if !scenarios.is_empty() {
            let entry = rules.entry.as_ref().map(|entry| &entry.value);
            let own_entry = entry.filter(|entry| rules.submit.contains(entry));
            let file = own_entry
                .or(rules.submit.first())
                .map_or(name, String::as_str);
            rules.program_name = Some(files::stem_of(Path::new(file)));
        }
        let is_pytest = |scenario: &&Scenario| {
            scenario
                .suite
                .as_ref()
                .is_some_and(|suite| suite.framework() == Some(Framework::Pytest))
        };
        if scenarios.iter().any(is_pytest) {
            if !scenarios.iter().any(|scenario| scenario.shares_folder) {
                rules.barred_names = PYTEST_SETTINGS;
            } else if !rules.pytest_modules().is_empty() {
                // A Classroom project may need its other settings to be built.
                rules.barred_names = &["conftest.py"];
            }
        }
        let has_written_commands = self
            .keys
            .tests
            .iter()
            .any(|test| test.get_ref().command.is_some());
        rules.keeps_names = has_written_commands || scenarios.iter().any(is_pytest);

        let starts_the_program = |test: &DeclaredTest| {
            let scenario = test.rules.scenario.as_deref();
            scenario.is_none_or(|scenario| scenario.command.is_none() && scenario.suite.is_none())
        };
        let is_started = tests.iter().any(starts_the_program) || !self.keys.generators.is_empty();
        if let (Some(build), None, true) = (&self.keys.build, &rules.run, is_started) {
            let error = self
                .file
                .error(build, "`build` needs `run`, to say what to start");
            return Err(error.with_help("write it like run = [\"./wgrep\"]"));
        }
        rules.may_be_a_library = has_written_commands && !is_started;
        if rules.builds_by_language()
            && !is_started
            && !has_written_commands
            && self.needs_no_build(rules, &scenarios)
        {
            rules.method = Method::AsSent;
        }
        Ok(())
    }

    /// A library that only suites call on has no `main`, so there is no program to build.
    fn needs_no_build(&self, rules: &StaffRules, scenarios: &[&Scenario]) -> bool {
        let mut languages = rules.languages.iter().flat_map(|listed| &listed.value);
        let may_be_python = rules.languages.is_none() || languages.any(|id| id.starts_with("py"));
        let builds_what_it_needs = |scenario: &&Scenario| {
            scenario.shares_folder
                || scenario
                    .suite
                    .as_ref()
                    .is_some_and(|suite| match suite.runner {
                        SuiteRunner::Started(Framework::Pytest) => may_be_python,
                        _ => true,
                    })
        };
        !scenarios.is_empty() && rules.run.is_none() && scenarios.iter().all(builds_what_it_needs)
    }

    /// Makes sure that what the tests need is there.
    pub(super) fn check_needs(
        &self,
        rules: &StaffRules,
        tests: &[DeclaredTest],
        has_reference: bool,
    ) -> Result<()> {
        let mut languages = rules.languages.iter().flat_map(|listed| &listed.value);
        let is_collected = |id: &String| {
            ["py", "java", "go", "shell"]
                .iter()
                .any(|start| id.starts_with(start))
        };
        let has_no_c = rules.languages.is_some() && languages.all(is_collected);
        for test in tests {
            let Some(scenario) = &test.rules.scenario else {
                continue;
            };
            let lists_its_cases = scenario
                .suite
                .iter()
                .any(|suite| !suite.listed_cases.is_empty());
            let error = if test.rules.awaits_its_cases() && !has_reference && !lists_its_cases {
                Error::input("a suite needs a reference solution, whose run lists its cases")
                    .with_help("set `reference` above the first [[tests]]")
            } else if scenario.memory_check && has_no_c {
                Error::input("`memory_check` is for C and C++")
                    .with_help("remove it, or add those to `languages`")
            } else {
                continue;
            };
            return Err(error.at(scenario.place.clone()));
        }
        Ok(())
    }
}

/// In Java an entry may be a class, such as `app.Main`.
fn names_the_file(entry: &str, file: &str) -> bool {
    let file_of_class = format!("{}.java", entry.replace('.', "/"));
    entry == file || Path::new(file).ends_with(file_of_class)
}

/// `list.c` is no slip for `list.h`.
fn is_slip_for(entry: &str, file: &str) -> bool {
    let entry = Path::new(entry);
    let file = Path::new(file);
    let is_its_header =
        build::analysis::is_header(file) && file.with_extension("") == entry.with_extension("");
    let typos = text::typos_between(&files::name_of(entry), &files::name_of(file));
    typos <= MOST_TYPOS && !is_its_header
}
