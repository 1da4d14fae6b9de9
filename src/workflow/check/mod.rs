//! Looks for faults in a problem's data, tools and expectations, all in one pass.

mod data;
mod probes;
mod solutions;

use std::path::PathBuf;

use crate::execute::Judge;
use crate::host::workspace::Host;
use crate::model::finding::{Code, Finding};
use crate::model::results::{Skipped, SubmissionResult};
use crate::package::{Input, Problem, Test};
use crate::support::error::{ErrorKind, Result};
use crate::tools::Tools;

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub results: Vec<SubmissionResult>,
    pub skipped: Vec<Skipped>,
    /// A time limit that would suit the submissions, and how it comes about.
    pub suggestion: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Nothing but the test files themselves.
    Tests,
    Usual,
    /// Even submissions that time out are run on every test.
    EveryRun,
}

/// `on_step` is told what is going on.
pub fn check(
    host: &Host,
    problem: &Problem,
    depth: Depth,
    on_step: &(dyn Fn(&str) + Sync),
) -> Result<Checked> {
    let mut checked = Checked {
        findings: problem.findings.clone(),
        ..Checked::default()
    };
    let (findings, only_tests) = (&mut checked.findings, depth == Depth::Tests);
    let tools = Tools::new(host, problem);
    tools.insist_on_tests()?;
    let judge = attempt(Judge::new(host, problem), problem, findings)?;
    let absent = [
        (
            !problem.has_validator(),
            "there is no validator, so the inputs are not checked",
            "set `validator` in problem.toml",
        ),
        (
            !problem.has_reference() && !problem.is_dialogue(),
            "there is no reference solution, so the answers are not checked",
            "set `reference` in problem.toml",
        ),
        (
            problem.submissions.is_empty() && !only_tests,
            "there are no submissions, so the tests and the time limit are not tried",
            "put some in submissions/accepted/ and submissions/wrong_answer/",
        ),
    ];
    for (_, message, help) in absent.into_iter().filter(|(is_absent, ..)| *is_absent) {
        findings
            .push(Finding::new(Code::MissingTool, &problem.settings_file, message).with_help(help));
    }

    on_step("checking the tests");
    let (cases, valid) = data::check_tests(&tools, judge.as_ref(), only_tests, findings)?;
    if !only_tests {
        on_step("probing the validator and the checker");
        let probed = probes::probe_validator(&tools, &valid, findings);
        attempt(probed, problem, findings)?;
    }
    if let Some(judge) = judge.as_ref().filter(|_| !only_tests) {
        let probed = probes::probe_checker(judge, &cases, findings);
        attempt(probed, problem, findings)?;
        // Groups count their tests by position, so none may be missing.
        if cases.len() == problem.tests.len() {
            solutions::check_solutions(
                judge,
                &cases,
                depth == Depth::EveryRun,
                &mut checked,
                on_step,
            )?;
        }
    }
    let mut seen = std::collections::HashSet::new();
    checked
        .findings
        .retain(|finding| seen.insert((finding.file.clone(), finding.message.clone())));
    Ok(checked)
}

/// Turns the failure of a problem's own program into a finding, so that checking goes on.
fn attempt<T>(
    outcome: Result<T>,
    problem: &Problem,
    findings: &mut Vec<Finding>,
) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        Err(error) => {
            let (message, help) = (error.message(), error.help().map(String::from));
            findings.push(Finding {
                help,
                ..Finding::new(Code::ToolFailed, &problem.settings_file, message)
            });
            Ok(None)
        }
    }
}

/// The file to name for a test: its input, or the settings that hold its recipe.
fn place_of(test: &Test, problem: &Problem) -> PathBuf {
    match &test.input {
        Input::File(path) => path.clone(),
        Input::Recipe(_) => problem.settings_file.clone(),
    }
}
