//! Writes the public part of one problem, as a folder with a `problem.toml`.

use std::path::Path;

use serde::Serialize;

use super::secrets::Secrets;
use super::written_test::{self, TestKeys};
use super::{non_empty, write_toml};
use crate::build::{self, Files, Method};
use crate::execute::{Executor, Plan};
use crate::model::comparison::{Case, Comparison};
use crate::model::content::Content;
use crate::model::protocol::Protocol;
use crate::model::provided::Provided;
use crate::package::{Convention, DeclaredTest, Tool};
use crate::support::error::{Error, Placed, Result};
use crate::support::files;
use crate::support::quantities::{KIB, MIB, Size, Time};
use crate::support::text::{self, listed};
use crate::workflow::Observer;

const ATTACHMENTS: &str = "attachments";
const PROVIDED_FOLDER: &str = "provided";

#[derive(Default, Serialize)]
struct ProblemKeys {
    format: u32,
    title: Option<String>,
    time_limit: String,
    memory_limit: String,
    output_limit: Option<String>,
    tool_time_limit: Option<String>,
    compare: Option<&'static str>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
    input_file: Option<String>,
    output_file: Option<String>,
    verbatim: Option<bool>,
    samples: Option<[&'static str; 1]>,
    languages: Option<Vec<String>>,
    submit: Option<Vec<String>>,
    provide: Option<&'static str>,
    entry: Option<String>,
    flags: Option<Vec<String>>,
    build: Option<String>,
    run: Option<Vec<String>>,
    checker: Option<ToolKeys>,
    interactor: Option<ToolKeys>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<TestKeys>,
}

#[derive(Serialize)]
struct ToolKeys {
    path: String,
    convention: Convention,
    args: Vec<String>,
    language: Option<String>,
}

struct Writer<'a> {
    executor: &'a Executor<'a>,
    public: Vec<&'a DeclaredTest>,
    secrets: Secrets,
    folder: &'a Path,
    observer: &'a dyn Observer,
}

pub fn write(executor: &Executor<'_>, folder: &Path, observer: &dyn Observer) -> Result<()> {
    let plan = executor.plan;
    let public: Vec<&DeclaredTest> = plan.tests.iter().filter(|test| test.is_sample).collect();
    if let Some(feature) = what_cannot_be_written(plan, &public) {
        let id = plan.id();
        return Err(Error::input(format!(
            "{id} has {feature}, which a handout cannot express"
        )));
    }
    if public.is_empty() {
        let help =
            "put some in tests/sample/, name them under `samples`, or give them `public = true`";
        return Err(Error::input(format!("{} has no public tests", plan.id())).with_help(help));
    }
    let writer = Writer {
        executor,
        secrets: Secrets::of(executor)?,
        public,
        folder,
        observer,
    };
    let mut keys = writer.limits_and_comparison();
    writer.add_build_rules(&mut keys)?;
    writer.add_tools(&mut keys)?;
    writer.add_tests(&mut keys)?;
    writer.add_statement()?;
    write_toml(&keys, &folder.join("problem.toml"))
}

fn what_cannot_be_written(plan: &Plan, public: &[&DeclaredTest]) -> Option<&'static str> {
    let rules = &plan.package.build_rules;
    let is_another_grader_s = |test: &DeclaredTest| {
        let scenario = test.rules.scenario.as_ref();
        scenario.is_some_and(|scenario| files::name_of(&scenario.place.path) != "problem.toml")
    };
    let differ = |pair: &[&DeclaredTest]| {
        let [first, second] = [&pair[0].rules, &pair[1].rules];
        first.comparison != second.comparison || first.checker_arguments != second.checker_arguments
    };
    if plan.tests.iter().any(is_another_grader_s) {
        Some("tests in the format of OSTEP or of a Classroom")
    } else if matches!(plan.package.protocol, Protocol::MultiPass { .. }) {
        Some("several passes for a test")
    } else if plan.checkers().len() > 1 {
        Some("several checkers")
    } else if !rules.includes.is_empty() {
        Some("files that are included for each language")
    } else if !rules.constants.is_empty() {
        Some("constants")
    } else if public.windows(2).any(differ) {
        Some("samples that are checked in different ways")
    } else {
        None
    }
}

pub fn spelt_time(time: Time) -> String {
    time.to_string().replace(' ', "")
}

fn spelt_size(Size(bytes): Size) -> String {
    match (bytes % MIB, bytes % KIB) {
        (0, _) => format!("{}M", bytes / MIB),
        (_, 0) => format!("{}K", bytes / KIB),
        _ => format!("{bytes}B"),
    }
}

fn value_of<T: Clone>(setting: &Option<Placed<T>>) -> Option<T> {
    setting.as_ref().map(|placed| placed.value.clone())
}

impl Writer<'_> {
    fn limits_and_comparison(&self) -> ProblemKeys {
        let plan = self.executor.plan;
        let settings = &plan.settings;
        let mut keys = ProblemKeys {
            format: 1,
            title: Some(plan.package.title.clone()).filter(|title| !title.is_empty()),
            time_limit: spelt_time(settings.time()),
            memory_limit: spelt_size(settings.memory()),
            output_limit: settings.output_limit.map(spelt_size),
            input_file: settings.input_file.clone(),
            output_file: settings.output_file.clone(),
            verbatim: settings.verbatim,
            ..ProblemKeys::default()
        };
        let comparison = plan.comparison(&self.public[0].rules);
        if comparison != Comparison::default() {
            keys.compare = Some(comparison.matcher.name());
            keys.ignore_case = (comparison.case != Case::Counts).then_some(true);
            let tolerances = comparison.absolute.into_iter().chain(comparison.relative);
            keys.tolerance = tolerances.reduce(f64::max);
        }
        if comparison.absolute != comparison.relative {
            self.observer.warning(&format!(
                "{}: the handout takes the tolerance as both absolute and relative",
                plan.id()
            ));
        }
        keys
    }

    fn add_build_rules(&self, keys: &mut ProblemKeys) -> Result<()> {
        let rules = &self.executor.plan.package.build_rules;
        let staff = &rules.staff;
        let of_package = non_empty(rules.languages.clone());
        keys.languages = value_of(&staff.languages).or(of_package);
        keys.submit = non_empty(staff.submit.clone());
        keys.entry = value_of(&staff.entry);
        keys.flags = value_of(&staff.flags);
        keys.run = value_of(&staff.run);
        if let Method::Command(line) = &staff.method {
            keys.build = Some(line.value.clone());
        }

        let mut provided = staff.provided.clone();
        let withheld: Files = provided
            .extract_if(.., |name, content| self.secrets.holds(name, content))
            .collect();
        if !withheld.is_empty() {
            self.observer.note(&format!(
                "{}: these provided files are left out, being solutions or for hidden tests: {}",
                self.executor.plan.id(),
                listed(withheld.keys())
            ));
        }
        if !provided.is_empty() {
            let folder = self.folder.join(PROVIDED_FOLDER);
            save_files(&provided, &folder)?;
            let mut empty_folders = staff.provided_folders.clone();
            empty_folders.retain(|name| {
                !staff
                    .provided
                    .keys()
                    .any(|file| Path::new(file).starts_with(name))
            });
            build::make_folders(&empty_folders, &folder);
            keys.provide = Some(PROVIDED_FOLDER);
        }
        Ok(())
    }

    /// With the attachments that a Kattis package has for contestants.
    fn add_statement(&self) -> Result<()> {
        let package = &self.executor.plan.package;
        let attachments = package.root.join(ATTACHMENTS);
        if attachments.is_dir() && files::name_of(&package.settings_file) == "problem.yaml" {
            for (name, item) in Provided::below(&attachments)? {
                item.save(&self.folder.join(ATTACHMENTS).join(name))?;
            }
        }
        let Some(statement) = &package.statement else {
            return Ok(());
        };
        let content = Content::of_file(statement).verbatim().bytes()?;
        let extension = files::extension_of(statement);
        let comment = if extension == "tex" { "%" } else { "<!--" };
        let text = text::decode(&content).text;
        if extension != "pdf"
            && text
                .lines()
                .any(|line| line.trim_start().starts_with(comment))
        {
            let path = statement.display();
            self.observer
                .warning(&format!("{path} has comments, which students can read"));
        }
        files::write(
            &self.folder.join(format!("statement.{extension}")),
            &content,
        )
    }

    fn add_tools(&self, keys: &mut ProblemKeys) -> Result<()> {
        let plan = self.executor.plan;
        if let Some(checker) = plan.checkers().first() {
            keys.checker = Some(self.add_tool("checker", checker)?);
        }
        if let Some(interactor) = plan.package.protocol.interactor() {
            keys.interactor = Some(self.add_tool("interactor", interactor)?);
        }
        if !plan.jury().is_empty() {
            keys.tool_time_limit = Some(spelt_time(Time(plan.package.tool_limits.time)));
        }
        Ok(())
    }

    /// Its files go to a folder that is named after its role.
    fn add_tool(&self, role: &str, tool: &Tool) -> Result<ToolKeys> {
        let source = &tool.source;
        let id = self.executor.plan.id();
        let own_files = build::files_of_tool(source, &self.executor.host.builder.languages)?;
        self.secrets.refuse_solutions_in(&own_files, role)?;
        save_files(&own_files, &self.folder.join(role))?;
        self.observer.warning(&format!(
            "{id}: the handout needs the {role}, so students can read it; see that it gives no \
             solution away"
        ));
        let mut args = tool.arguments.clone();
        args.extend(self.public[0].rules.arguments_for_checker(tool));
        Ok(ToolKeys {
            path: if source.path.is_dir() {
                role.to_owned()
            } else {
                format!("{role}/{}", files::name_of(&source.path))
            },
            convention: tool.convention,
            args,
            language: source.language.clone(),
        })
    }

    fn add_tests(&self, keys: &mut ProblemKeys) -> Result<()> {
        let are_of_one_suite = |first: &&DeclaredTest, second: &&DeclaredTest| {
            let cases = first.rules.case.as_ref().zip(second.rules.case.as_ref());
            cases.is_some_and(|(first, second)| first.suite == second.suite)
        };
        for declared in self.public.chunk_by(are_of_one_suite) {
            let test = self.executor.maker.test(declared[0])?;
            if let Some(scenario) = &test.scenario {
                let data = format!("data/{}", keys.tests.len() + 1);
                let place = written_test::Destination {
                    problem: self.folder,
                    data: &data,
                };
                keys.tests
                    .push(place.write(declared, &test, scenario, &self.secrets)?);
            } else {
                test.save(&self.folder.join("tests"))?;
                keys.samples = Some(["**"]);
            }
        }
        Ok(())
    }
}

pub fn save_files(contents: &Files, folder: &Path) -> Result<()> {
    for (name, content) in contents {
        let path = folder.join(name);
        files::write(&path, content)?;
        if content.starts_with(b"#!") || files::is_machine_code(content) {
            files::make_executable(&path)?;
        }
    }
    Ok(())
}
