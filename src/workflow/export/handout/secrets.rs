//! Tells which of the files that a public test is given are meant for hidden tests, or are solutions.

use std::collections::HashSet;
use std::path::Path;

use crate::build::{self, Files, Method, survey};
use crate::execute::Executor;
use crate::package::{DeclaredTest, Scenario, Suite};
use crate::support::error::{Error, Result};
use crate::support::files;

pub struct Secrets {
    /// The words of the hidden tests' arguments and commands, any of which may name a file.
    named_by_hidden: HashSet<String>,
    /// The same for the public tests and the build.
    named_in_public: HashSet<String>,
    /// A suite finds files of tests that nothing names.
    has_hidden_suite: bool,
    has_public_suite_of_all_files: bool,
    /// The contents of the solutions' files.
    solutions: HashSet<Vec<u8>>,
}

impl Secrets {
    pub fn of(executor: &Executor<'_>) -> Result<Self> {
        let plan = executor.plan;
        let package = &plan.package;
        let (public, hidden): (Vec<_>, Vec<_>) = plan.tests.iter().partition(|test| test.is_sample);
        refuse_shared_suites(&public, &hidden)?;

        let staff = &package.build_rules.staff;
        let mut named_in_public: HashSet<String> =
            public.iter().flat_map(|test| words_of(test)).collect();
        named_in_public.extend(staff.entry.iter().map(|entry| entry.value.clone()));
        for list in staff.run.iter().chain(&staff.flags) {
            named_in_public.extend(list.value.iter().flat_map(|text| words_in(text)));
        }
        if let Method::Command(line) = &staff.method {
            named_in_public.extend(words_in(&line.value));
        }

        let languages = &executor.host.builder.languages;
        let submissions = package.submissions.iter().map(|own| &own.source);
        let sources = package.reference.iter().chain(submissions);
        let solutions =
            sources.flat_map(|source| build::code_files(source, languages).into_values());
        let mut public_suites = public.iter().filter_map(|test| suite_of(test));
        Ok(Self {
            named_by_hidden: hidden.iter().flat_map(|test| words_of(test)).collect(),
            named_in_public,
            has_hidden_suite: hidden.iter().any(|test| suite_of(test).is_some()),
            has_public_suite_of_all_files: public_suites.any(|suite| suite.files.is_empty()),
            solutions: solutions.collect(),
        })
    }

    /// `name` is a path in the folder of a run.
    pub fn is_only_for_hidden_tests(&self, name: &str) -> bool {
        let path = Path::new(name);
        // A file that a hidden test names stays hidden, though a public one names its folder.
        for part in path.ancestors().filter(|part| part.file_name().is_some()) {
            let is_among = |words: &HashSet<String>| {
                words.contains(&*part.to_string_lossy()) || words.contains(&files::name_of(part))
            };
            if is_among(&self.named_in_public) {
                return false;
            }
            if is_among(&self.named_by_hidden) {
                return true;
            }
        }
        let holds_tests = survey::is_named_like_a_test(&files::stem_of(path));
        holds_tests && self.has_hidden_suite && !self.has_public_suite_of_all_files
    }

    pub fn refuse_solutions_in(&self, files_of_tool: &Files, role: &str) -> Result<()> {
        let mut files = files_of_tool.iter();
        let Some((name, _)) = files.find(|(_, content)| self.solutions.contains(*content)) else {
            return Ok(());
        };
        let error = Error::input(format!("the {role} needs `{name}`, which is a solution"));
        Err(error.with_help(format!(
            "let the {role} go by the answer, so that it can be handed out"
        )))
    }
}

fn suite_of(test: &DeclaredTest) -> Option<&Suite> {
    test.rules.scenario.as_ref()?.suite.as_ref()
}

/// The files that a suite names, without the part that picks tests in them.
fn files_of(suite: &Suite) -> Vec<&str> {
    let mut names: Vec<&str> = suite
        .files
        .iter()
        .filter_map(|file| file.split("::").next())
        .collect();
    names.extend(
        suite
            .code()
            .iter()
            .flat_map(|code| &code.sources)
            .map(String::as_str),
    );
    names
}

/// A file cannot be handed out in part.
fn refuse_shared_suites(public: &[&DeclaredTest], hidden: &[&DeclaredTest]) -> Result<()> {
    let hidden_suites = hidden.iter().filter_map(|test| suite_of(test));
    let hidden_files: HashSet<&str> = hidden_suites.flat_map(files_of).collect();
    for test in public {
        let mut own_files = suite_of(test).into_iter().flat_map(files_of);
        if let Some(file) = own_files.find(|file| hidden_files.contains(file))
            && let Some(Scenario { place, .. }) = test.rules.scenario.as_deref()
        {
            let error = Error::input(format!(
                "`{file}` holds hidden tests as well as public ones"
            ));
            return Err(error
                .at(place.clone())
                .with_help("move the hidden ones to a file of their own"));
        }
    }
    Ok(())
}

fn words_of(test: &DeclaredTest) -> Vec<String> {
    let mut texts: Vec<&str> = test.rules.arguments.iter().map(String::as_str).collect();
    texts.extend(suite_of(test).into_iter().flat_map(files_of));
    let scenario = test.rules.scenario.iter();
    texts.extend(
        scenario.filter_map(|scenario| Some(scenario.command.as_ref()?.line.value.as_str())),
    );
    let mut words: Vec<String> = texts.iter().map(|text| text.to_string()).collect();
    words.extend(texts.into_iter().flat_map(words_in));
    words
}

fn words_in(text: &str) -> Vec<String> {
    let is_in_a_path = |character: char| character.is_alphanumeric() || "._-/+".contains(character);
    let words = text.split(|character| !is_in_a_path(character));
    words
        .map(|word| {
            word.trim_start_matches("./")
                .trim_end_matches('/')
                .to_owned()
        })
        .collect()
}
