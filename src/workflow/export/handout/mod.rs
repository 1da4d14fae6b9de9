//! A project for students, with an assignment's public tests and nothing else.
//!
//! Its settings are written afresh from what has been loaded, and each file is there because a public
//! test needs it. So no comment, stray file or later addition to a problem can slip into it.

mod problem;
mod secrets;
mod written_test;

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;
use toml::{Table, Value};

use crate::build::{BuildError, Source};
use crate::execute::{self, Executor, Plan, Task};
use crate::host::{Host, config};
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shell_word;
use crate::workflow::{Judge, Observer, Stage, settle};

/// Those keys of `judge.toml` that decide how a program is built.
const KEYS_FOR_BUILDING: [&str; 2] = ["compile_time_limit", "languages"];

#[derive(Serialize)]
struct AssignedProblem<'a> {
    problem: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    files: &'a [String],
}

impl Judge {
    pub(super) fn write_handout(
        &self,
        name: &str,
        plans: &[Cow<'_, Plan>],
        host: &Host,
        folder: &Path,
        observer: &dyn Observer,
    ) -> Result<()> {
        for plan in plans {
            let stage = Stage::begin(observer, &format!("writing {}", plan.id()));
            let executor = Executor::new(host, plan)?;
            let own_folder = folder.join("problems").join(folder_name_of(plan)?);
            problem::write(&executor, &own_folder, observer)?;
            drop(stage);
            self.try_handout(&executor, &own_folder, observer)?;
        }
        write_toml(
            &self.project_settings(name, plans)?,
            &folder.join(config::FILE_NAME),
        )?;
        files::write(&folder.join("README.md"), readme(name))
    }

    fn project_settings(&self, name: &str, plans: &[Cow<'_, Plan>]) -> Result<Table> {
        let mut settings: Table = self.config().file.parse()?;
        settings.retain(|key, _| KEYS_FOR_BUILDING.contains(&key));
        settings.insert("format".into(), 1.into());
        if let Some(table) = self.config().assignments.get(name) {
            let mut problems = Vec::new();
            for (plan, assigned) in plans.iter().zip(&table.get_ref().problems) {
                problems.push(AssignedProblem {
                    problem: plan.id(),
                    files: &assigned.get_ref().files,
                });
            }
            let problems = Value::try_from(problems).map_err(Error::host)?;
            let assignment = Table::from_iter([("problems".to_owned(), problems)]);
            let assignments = Table::from_iter([(name.to_owned(), assignment.into())]);
            settings.insert("assignments".into(), assignments.into());
        }
        Ok(settings)
    }

    /// The handout must load, and the staff's own solution must pass it.
    fn try_handout(
        &self,
        original: &Executor<'_>,
        folder: &Path,
        observer: &dyn Observer,
    ) -> Result<()> {
        let host = original.host;
        let id = original.plan.id();
        let in_handout = |error: Error| {
            let error = error.relocated(folder, Path::new(id));
            error.about(format!("the handout of {id} would not work"))
        };
        let plan = self
            .load(&folder.to_string_lossy(), &host.cancel)
            .map_err(in_handout)?;
        let plan = settle(&plan, host, observer).map_err(in_handout)?;
        let executor = Executor::new(host, &plan).map_err(in_handout)?;
        let tests = executor.maker.all_tests().map_err(in_handout)?;
        let Some(solution) = solution_to_try(original) else {
            return Ok(());
        };
        let _stage = Stage::begin(observer, &format!("trying the handout of {id}"));
        let task = Task {
            executor: &executor,
            tests: &tests,
            name: files::name_of(&solution.path),
            is_named_after_entry: false,
            source: solution.clone().with_rules(&plan.package.build_rules),
            run_all: false,
            expectation: None,
        };
        let result = match execute::judge_each(&[task])?.remove(0) {
            Ok(result) => result,
            Err(error @ BuildError::NoToolchain(_)) => {
                observer.warning(&format!("the handout of {id} was not tried: {error}"));
                return Ok(());
            }
            Err(error) => return Err(in_handout(error.into_cause())),
        };
        // A slow reference tells nothing about the handout.
        if matches!(result.verdict, Verdict::Accepted | Verdict::TimeLimit) {
            return Ok(());
        }
        let of_test = result.failures().find_map(|test| test.message.as_ref());
        let cause = result
            .message
            .as_ref()
            .or(of_test)
            .cloned()
            .unwrap_or_default();
        let error = Error::input(format!(
            "{} gets {}: {cause}",
            result.submission, result.verdict
        ));
        Err(in_handout(error).with_help(
            "see that `judge check` passes, and that no public test needs a hidden file",
        ))
    }
}

fn folder_name_of(plan: &Plan) -> Result<&str> {
    let id = plan.id();
    if files::name_of(Path::new(id)) != id {
        return Err(Error::input(format!(
            "`{id}` cannot be the name of a folder"
        )));
    }
    Ok(id)
}

/// One that can stand for a student's.
fn solution_to_try<'a>(executor: &'a Executor<'_>) -> Option<&'a Source> {
    let mut submissions = executor.plan.package.submissions.iter();
    let accepted = submissions.find(|own| own.name.starts_with("accepted/"));
    executor
        .reference_as_student()
        .or(accepted.map(|own| &own.source))
}

/// An empty list is left out of the settings.
fn non_empty(list: Vec<String>) -> Option<Vec<String>> {
    Some(list).filter(|list| !list.is_empty())
}

fn write_toml(settings: &impl Serialize, path: &Path) -> Result<()> {
    files::write(path, toml::to_string(settings).map_err(Error::host)?)
}

fn readme(name: &str) -> String {
    format!(
        "# The public tests\n\n\
         Run this in this folder, with the files or the folder that you are going to hand in:\n\n\
         \x20   judge run {} YOUR_FILES\n\n\
         Your grade may also depend on hidden tests, so the score here is not your grade.\n",
        shell_word(name)
    )
}
