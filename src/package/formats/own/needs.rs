//! What the tests of `problem.toml` need of the build and of the other settings.

use std::path::Path;

use super::Reader;
use crate::build::language::{Language, Languages};
use crate::build::{Method, StaffRules};
use crate::model::suite::Framework;
use crate::package::{DeclaredTest, Package, Scenario, SuiteRunner};
use crate::support::error::{Error, Result};
use crate::support::files;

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

impl Reader<'_> {
    /// Adds the rules that follow from the tests.
    pub(super) fn fit_to_tests(
        &self,
        rules: &mut StaffRules,
        tests: &[DeclaredTest],
    ) -> Result<()> {
        let scenarios: Vec<&Scenario> = tests
            .iter()
            .filter_map(|test| test.rules.scenario.as_deref())
            .collect();
        if !scenarios.is_empty() {
            rules.program_name = Some(self.program_name(rules));
        }

        let has_pytest = scenarios.iter().any(|scenario| runs_pytest(scenario));
        if has_pytest {
            if !scenarios.iter().any(|scenario| scenario.shares_folder) {
                rules.barred_names = PYTEST_SETTINGS;
            } else if !rules.pytest_modules().is_empty() {
                // A Classroom project may need its other settings to be built.
                rules.barred_names = &["conftest.py"];
            }
        }
        let mut tables = self.keys.tests.iter();
        let has_written_commands = tables.any(|table| table.get_ref().command.is_some());
        rules.keeps_names = has_written_commands || has_pytest;

        let is_started = tests.iter().any(starts_the_program) || !self.keys.generators.is_empty();
        if is_started {
            return self.refuse_build_without_run(rules);
        }
        if has_written_commands {
            rules.may_be_a_library = true;
        } else if rules.builds_by_language() && needs_no_build(rules, &scenarios) {
            rules.method = Method::AsSent;
        }
        Ok(())
    }

    /// It is named after the student's main file, or else after the problem.
    fn program_name(&self, rules: &StaffRules) -> String {
        let entry = rules.entry.as_ref().map(|entry| &entry.value);
        let own_entry = entry.filter(|entry| rules.submit.contains(entry));
        let name = match own_entry.or(rules.submit.first()) {
            Some(file) => file.clone(),
            None => files::name_of(&self.root.canonicalize().unwrap_or_default()),
        };
        files::stem_of(Path::new(&name))
    }

    fn refuse_build_without_run(&self, rules: &StaffRules) -> Result<()> {
        if let Some(build) = &self.keys.build
            && rules.run.is_none()
        {
            let message = "`build` needs `run`, to say what to start";
            let help = "write it like run = [\"./wgrep\"]";
            return Err(self.file.error(build, message).with_help(help));
        }
        Ok(())
    }
}

fn runs_pytest(scenario: &Scenario) -> bool {
    let suite = scenario.suite.as_ref();
    suite.is_some_and(|suite| suite.framework() == Some(Framework::Pytest))
}

fn starts_the_program(test: &DeclaredTest) -> bool {
    let scenario = test.rules.scenario.as_deref();
    scenario.is_none_or(|scenario| scenario.command.is_none() && scenario.suite.is_none())
}

/// A library that only suites call on has no `main`, so there is no program to build.
fn needs_no_build(rules: &StaffRules, scenarios: &[&Scenario]) -> bool {
    let may_be_python = match &rules.languages {
        Some(listed) => listed.value.iter().any(|id| id.starts_with("py")),
        None => true,
    };
    let builds_what_it_needs = |scenario: &&Scenario| match &scenario.suite {
        _ if scenario.shares_folder => true,
        Some(suite) if matches!(suite.runner, SuiteRunner::Started(Framework::Pytest)) => {
            may_be_python
        }
        Some(_) => true,
        None => false,
    };
    !scenarios.is_empty() && rules.run.is_none() && scenarios.iter().all(builds_what_it_needs)
}

/// Makes sure that what the tests need is there.
pub fn check(package: &Package) -> Result<()> {
    let tests = package.tests.iter();
    let mut scenarios = tests.filter_map(|test| test.rules.scenario.as_ref());
    let checks_memory = scenarios.any(|scenario| scenario.memory_check);
    let lacks_c = checks_memory && !may_be_c(&package.build_rules.staff)?;
    for test in &package.tests {
        let Some(scenario) = &test.rules.scenario else {
            continue;
        };
        let suite = scenario.suite.as_ref();
        let lists_its_cases = suite.is_some_and(|suite| !suite.listed_cases.is_empty());
        if test.rules.awaits_its_cases() && !lists_its_cases && package.reference.is_none() {
            let message = "a suite needs a reference solution, whose run lists its cases";
            let error = Error::input(message).at(scenario.place.clone());
            return Err(error.with_help("set `reference` above the first [[tests]]"));
        }
        if scenario.memory_check && lacks_c {
            let error = Error::input("`memory_check` is for C and C++").at(scenario.place.clone());
            return Err(error.with_help("remove it, or add those to `languages`"));
        }
    }
    Ok(())
}

/// A language that is not built in may be a kind of C.
fn may_be_c(rules: &StaffRules) -> Result<bool> {
    let Some(listed) = &rules.languages else {
        return Ok(true);
    };
    let built_in = Languages::built_in()?;
    let mut languages = listed.value.iter().map(|id| built_in.get(id));
    Ok(languages.any(|language| language.is_none_or(Language::is_c_or_cpp)))
}
