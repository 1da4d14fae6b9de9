//! `check`: looks for faults in a problem's data, tools and expectations, all in one pass.

mod answers;
mod data;
mod probes;
mod solutions;
mod time_limit;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

pub use self::time_limit::SuitableLimits;
use super::{Judge, Observer, Stage, settle, warn_of_deviations};
use crate::execute::{Executor, Plan, TestMaker};
use crate::host::Host;
use crate::model::finding::{Code, Finding};
use crate::model::results::{Report, Skipped, SubmissionResult};
use crate::package::{DeclaredTest, Input};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Place, Result};

pub struct CheckRequest<'a> {
    pub plans: Vec<&'a Plan>,
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Nothing but the test files themselves.
    Tests,
    Usual,
    /// Even the submissions that time out are run on every test.
    EveryRun,
}

pub trait CheckObserver: Observer {
    fn checked(&self, plan: &Plan, checked: &CheckedProblem);
}

#[derive(Default)]
pub struct CheckedProblem {
    pub findings: Vec<Finding>,
    pub results: Vec<SubmissionResult>,
    pub skipped: Vec<Skipped>,
    pub limits: Option<SuitableLimits>,
}

impl Judge {
    pub(crate) fn check(
        &self,
        request: &CheckRequest<'_>,
        observer: &dyn CheckObserver,
        cancel: &Cancel,
    ) -> Result<Report> {
        let host = self.start_host(&request.plans, observer, cancel)?;
        let mut report = Report::of(Vec::new());
        let mut findings = Vec::new();
        for &plan in &request.plans {
            let settled = match request.depth {
                Depth::Tests => Ok(Cow::Borrowed(plan)),
                Depth::Usual | Depth::EveryRun => settle(plan, &host, observer),
            };
            cancel.check()?;
            // What keeps the solutions from being timed comes up again below, as a finding.
            let trouble = settled
                .as_ref()
                .err()
                .filter(|_| plan.awaits_cases())
                .cloned();
            let plan = settled.unwrap_or(Cow::Borrowed(plan));
            let mut checked = check_problem(&host, &plan, request.depth, observer)?;
            checked
                .findings
                .extend(trouble.map(|error| finding_of(Code::ReferenceFails, &error, &plan)));
            observer.checked(&plan, &checked);
            report.results.extend(checked.results);
            report.skipped.extend(checked.skipped);
            findings.extend(checked.findings);
        }
        report.findings = Some(findings);
        Ok(report)
    }
}

fn check_problem(
    host: &Host,
    plan: &Plan,
    depth: Depth,
    observer: &dyn Observer,
) -> Result<CheckedProblem> {
    let stage = Stage::begin(observer, plan.id());
    let announce = |step: &str| stage.doing(&format!("{}: {step}", plan.id()));
    let mut checked = CheckedProblem {
        findings: plan.findings.clone(),
        ..CheckedProblem::default()
    };
    let findings = &mut checked.findings;

    let maker = TestMaker::new(host, plan);
    // The files that are not used may be why there are no tests.
    maker
        .insist_on_tests()
        .inspect_err(|_| warn_of_deviations(plan, observer))?;
    // Without a working checker, much can still be said about the data.
    let executor = or_finding(Executor::new(host, plan), plan, findings)?;
    findings.extend(missing_tools(plan, depth));

    announce("checking the tests");
    let tests = data::check_tests(&maker, executor.as_ref(), depth, findings)?;
    if depth != Depth::Tests {
        announce("probing the validator and the checker");
        let probed = probes::probe_validator(&maker, &tests.valid, findings);
        or_finding(probed, plan, findings)?;
        if let Some(executor) = &executor {
            let probed = probes::probe_checker(executor, &tests.runnable, findings);
            or_finding(probed, plan, findings)?;
            // Groups count their tests by position, so none may be missing.
            if tests.runnable.len() == plan.tests.len() && !plan.awaits_cases() {
                announce("trying the reference");
                let failures = or_finding(
                    executor.failures_of_reference(&tests.runnable),
                    plan,
                    findings,
                )?;
                for failure in failures.iter().flatten() {
                    findings.push(finding_of(Code::ReferenceFails, failure, plan));
                }
                solutions::check_solutions(
                    executor,
                    &tests.runnable,
                    depth,
                    &mut checked,
                    &announce,
                )?;
            }
        }
    }

    // A broken tool fails in the same way on every test.
    let mut seen = HashSet::new();
    checked
        .findings
        .retain(|finding| seen.insert((finding.file.clone(), finding.message.clone())));
    Ok(checked)
}

fn missing_tools(plan: &Plan, depth: Depth) -> Vec<Finding> {
    let missing = |message: &str, help: &str| {
        Finding::new(Code::MissingTool, &plan.package.settings_file, message).with_help(help)
    };
    let mut findings = Vec::new();
    // A written test is rarely an input of the usual form.
    let has_plain_tests = plan.tests.iter().any(|test| test.rules.scenario.is_none());
    if !plan.tools.has_validator() && has_plain_tests {
        findings.push(missing(
            "there is no validator, so the inputs are not checked",
            "describe the input in an input.spec, or set `validator` in problem.toml",
        ));
    }
    if !plan.can_judge_fresh_inputs() {
        findings.push(missing(
            "there is no reference solution, so the answers are not checked",
            "set `reference` in problem.toml",
        ));
    }
    if plan.package.submissions.is_empty() && depth != Depth::Tests {
        findings.push(missing(
            "there are no submissions, so the tests and the time limit are not tried",
            "put some in submissions/accepted/ and submissions/wrong_answer/",
        ));
    }
    findings
}

/// Turns the failure of a problem's own program into a finding, so that checking goes on.
fn or_finding<T>(
    outcome: Result<T>,
    plan: &Plan,
    findings: &mut Vec<Finding>,
) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.is_interruption() => Err(error),
        Err(error) => {
            let mut finding = Finding::new(
                Code::ToolFailed,
                &plan.package.settings_file,
                error.message(),
            );
            finding.help = error.help().map(String::from);
            findings.push(finding);
            Ok(None)
        }
    }
}

/// At the line that the error names, if it names one.
fn finding_of(code: Code, error: &Error, plan: &Plan) -> Finding {
    let place = error
        .place()
        .unwrap_or(Place::file(&plan.package.settings_file));
    let message = error.clone().without_place(&place).message();
    let mut finding = Finding::in_place(code, &place, message);
    finding.help = error.help().map(String::from);
    finding
}

/// The file to name for a test: its input, or the settings that hold it.
fn file_of<'a>(test: &'a DeclaredTest, plan: &'a Plan) -> &'a Path {
    match &test.input {
        Input::File(path) => path,
        Input::Recipe(_) | Input::Written(_) => &plan.package.settings_file,
    }
}
