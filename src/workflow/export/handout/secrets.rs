//! Tells which of the files that a public test is given are meant for hidden tests, or are solutions.

use std::collections::HashSet;
use std::path::Path;

use crate::build::language::Languages;
use crate::build::survey::{self, Kind, Survey};
use crate::build::{self, Files, Method, StaffRules};
use crate::execute::Executor;
use crate::package::{DeclaredTest, Package, Pattern, Scenario, Suite};
use crate::support::error::{Error, Result};
use crate::support::files;

pub struct Secrets {
    named_by_hidden: Names,
    /// By the public tests, or by the build.
    named_in_public: Names,
    /// Whether a hidden suite, and no public one, may find files of tests that nothing names.
    hides_unnamed_tests: bool,
    /// The code that only the hidden tests' code calls on.
    imported_by_hidden: HashSet<String>,
    /// The contents of the solutions' own files.
    solutions: HashSet<Vec<u8>>,
}

/// The words of some arguments and commands, any of which may name a file.
struct Names {
    words: HashSet<String>,
    patterns: Vec<Pattern>,
}

impl Secrets {
    pub fn of(executor: &Executor<'_>) -> Result<Self> {
        let plan = executor.plan;
        let staff = &plan.package.build_rules.staff;
        let languages = &executor.host.builder.languages;
        let (public, hidden): (Vec<_>, Vec<_>) = plan.tests.iter().partition(|test| test.is_sample);
        refuse_shared_suites(&public, &hidden)?;

        let of_public_tests = public.iter().flat_map(|test| words_of(test));
        let mut public_suites = public.iter().filter_map(|test| suite_of(test));
        let solutions = solutions_of(&plan.package, languages);
        let mut secrets = Self {
            named_by_hidden: Names::of(hidden.iter().flat_map(|test| words_of(test))),
            named_in_public: Names::of(of_public_tests.chain(words_of_build(staff))),
            hides_unnamed_tests: hidden.iter().any(|test| suite_of(test).is_some())
                && !public_suites.any(|suite| suite.files.is_empty()),
            imported_by_hidden: HashSet::new(),
            solutions: solutions.values().cloned().collect(),
        };

        let mut needed = solutions;
        needed.extend(code_of_tests(&public, languages)?);
        let mut code = staff.provided.clone();
        code.extend(code_of_tests(&hidden, languages)?);
        secrets.imported_by_hidden = secrets.only_imported_by_hidden(code, needed, languages);
        Ok(secrets)
    }

    /// `name` is a path in the folder of a run.
    pub fn holds(&self, name: &str, content: &[u8]) -> bool {
        self.is_named_only_by_hidden(name)
            || self.imported_by_hidden.contains(name)
            || self.solutions.contains(content)
    }

    fn is_named_only_by_hidden(&self, name: &str) -> bool {
        let path = Path::new(name);
        // A file that a hidden test names stays hidden, though a public one names its folder.
        for part in path.ancestors().filter(|part| part.file_name().is_some()) {
            if self.named_in_public.include(part) {
                return false;
            }
            if self.named_by_hidden.include(part) {
                return true;
            }
        }
        self.hides_unnamed_tests && survey::is_named_like_a_test(&files::stem_of(path))
    }

    /// `needed` is the code of the solutions and of the public tests, and `code` all the rest.
    fn only_imported_by_hidden(
        &self,
        mut code: Files,
        needed: Files,
        languages: &Languages,
    ) -> HashSet<String> {
        let needed_names: HashSet<String> = needed.keys().cloned().collect();
        code.extend(needed);
        let survey = Survey::of(&code, languages);
        let reached_from = |is_a_start: &dyn Fn(&str) -> bool| {
            let members = survey.members().iter();
            let starts: Vec<_> = members.filter(|member| is_a_start(member.name)).collect();
            let reached = survey.reached_from(&starts).into_iter();
            reached.map(|member| member.name).collect::<HashSet<&str>>()
        };
        let by_hidden = reached_from(&|name| self.is_named_only_by_hidden(name));
        let by_others = reached_from(&|name| {
            let is_needed =
                needed_names.contains(name) || self.named_in_public.include(Path::new(name));
            !by_hidden.contains(name) || (is_needed && !self.is_named_only_by_hidden(name))
        });
        by_hidden
            .difference(&by_others)
            .map(|name| name.to_string())
            .collect()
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

impl Names {
    fn of(words: impl Iterator<Item = String>) -> Self {
        let words: HashSet<String> = words.collect();
        // A lone `*` is more often a product than all the files.
        let globs = words
            .iter()
            .filter(|word| word.contains(['*', '?']) && word.contains(char::is_alphanumeric));
        let patterns = globs.filter_map(|glob| Pattern::new(glob).ok()).collect();
        Self { words, patterns }
    }

    fn include(&self, path: &Path) -> bool {
        let whole = path.to_string_lossy();
        self.words.contains(&*whole)
            || self.words.contains(&files::name_of(path))
            || self.patterns.iter().any(|pattern| pattern.matches(&whole))
    }
}

/// A solution that is a folder may hold copies of the provided files, which are no secret.
fn solutions_of(package: &Package, languages: &Languages) -> Files {
    let provided = &package.build_rules.staff.provided;
    let submissions = package.submissions.iter().map(|own| &own.source);
    let mut solutions = Files::new();
    for (number, source) in package.reference.iter().chain(submissions).enumerate() {
        for (name, content) in build::code_files(source, languages) {
            let is_a_copy = source.path.is_dir() && provided.get(&name) == Some(&content);
            if !is_a_copy && !content.trim_ascii().is_empty() {
                solutions.insert(format!("solution {number}/{name}"), content);
            }
        }
    }
    solutions
}

fn code_of_tests(tests: &[&DeclaredTest], languages: &Languages) -> Result<Files> {
    let mut code = Files::new();
    for scenario in tests.iter().filter_map(|test| test.rules.scenario.as_ref()) {
        let of_suite = scenario.suite.iter().filter_map(Suite::code);
        code.extend(of_suite.flat_map(|suite| suite.files.clone()));
        for (name, item) in &scenario.files {
            if let (Some(content), Some(_)) = (item.content(), Kind::by_name(name, languages)) {
                code.insert(name.clone(), content.bytes()?);
            }
        }
    }
    Ok(code)
}

fn words_of_build(staff: &StaffRules) -> Vec<String> {
    let mut words = Vec::from_iter(staff.entry.iter().map(|entry| entry.value.clone()));
    for list in staff.run.iter().chain(&staff.flags) {
        words.extend(list.value.iter().flat_map(|text| words_in(text)));
    }
    if let Method::Command(line) = &staff.method {
        words.extend(words_in(&line.value));
    }
    words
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
    let is_in_a_path =
        |character: char| character.is_alphanumeric() || "._-/+*?".contains(character);
    let words = text.split(|character| !is_in_a_path(character));
    words
        .map(|word| {
            word.trim_start_matches("./")
                .trim_end_matches('/')
                .to_owned()
        })
        .collect()
}
