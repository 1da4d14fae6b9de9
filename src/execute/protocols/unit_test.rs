//! A case of a unit-test suite is judged by the suite's report.
//!
//! The suite runs once for all its cases. Only where that run leaves a case in doubt, as after a crash
//! or a hang in any of them, is the case run again alone.

use std::sync::Arc;

use super::excerpts;
use super::folder::in_folder_of_test;
use crate::build::StaffRules;
use crate::execute::attempt::Attempt;
use crate::execute::ruling::{Fault, Ruling};
use crate::execute::suite::{self, CaseResult, Ending, SuiteRun};
use crate::host::{RunRules, prepare_for_batch};
use crate::model::invocation::Invocation;
use crate::model::verdict::Verdict;
use crate::package::SuiteCase;
use crate::sandbox::Exit;
use crate::support::error::Result;

pub fn run(attempt: &mut Attempt<'_>) -> Result<Ruling> {
    let test = attempt.test;
    let Some(case) = &test.case else {
        return run_counted(attempt);
    };
    let alone = suite::alone(test);
    if !attempt.is_second {
        let run_whole = || run_afresh(attempt, &test.invocation).map(Arc::new);
        let whole = attempt
            .session
            .suite_runs
            .get_or_init(case.suite.clone(), run_whole)?;
        if alone.is_none() || settles(&whole, case, attempt) {
            return Ok(rule_on(case, &whole, attempt));
        }
    }
    let run = run_afresh(attempt, alone.as_ref().unwrap_or(&test.invocation))?;
    Ok(rule_on(case, &run, attempt))
}

fn run_afresh(attempt: &Attempt<'_>, invocation: &Invocation) -> Result<SuiteRun> {
    let mut slot = attempt.executor.host.sandbox.slot()?;
    prepare_for_batch(&mut slot, attempt.program, invocation, attempt.limits)?;
    // Other cases may be waiting for it.
    let rules = RunRules {
        is_unwanted: &|| false,
        ..attempt.run_rules()
    };
    SuiteRun::of(&mut slot, attempt.program, attempt.test, invocation, rules)
}

fn settles(whole: &SuiteRun, case: &SuiteCase, attempt: &Attempt<'_>) -> bool {
    let facts = &whole.run.facts;
    let has_ended_by_itself = facts.stop.is_none() && matches!(facts.exit, Exit::Code(0..128));
    has_ended_by_itself && facts.cpu <= attempt.time_limit && whole.result_of(&case.id).is_some()
}

fn rule_on(case: &SuiteCase, suite_run: &SuiteRun, attempt: &mut Attempt<'_>) -> Ruling {
    let run = &suite_run.run;
    if let Some(fault) = attempt.check_run(&run.facts, &run.stderr) {
        return fault.into();
    }
    let Some(result) = suite_run.result_of(&case.id) else {
        attempt.evidence.output = excerpts::end_of_output(&run.stdout);
        let message = format!("{} and did not report this case", run.facts.ending());
        return Fault::new(Verdict::RunTimeError, message).into();
    };
    match fault_in(result, attempt) {
        Some(fault) => fault.into(),
        None => Ruling::accepted(),
    }
}

fn fault_in(result: &CaseResult, attempt: &mut Attempt<'_>) -> Option<Fault> {
    let verdict = match result.ending {
        Ending::Passed => return None,
        Ending::Failed | Ending::Skipped => Verdict::WrongAnswer,
        Ending::Broken => Verdict::RunTimeError,
    };
    attempt.evidence.output.clone_from(&result.account);
    Some(Fault::new(verdict, &result.message))
}

/// The whole suite is one test, which earns the share of its cases that pass.
fn run_counted(attempt: &mut Attempt<'_>) -> Result<Ruling> {
    let test = attempt.test;
    in_folder_of_test(attempt, &test.invocation, |attempt, slot| {
        let suite_run = SuiteRun::of(
            slot,
            attempt.program,
            test,
            &test.invocation,
            attempt.run_rules(),
        )?;
        let SuiteRun { run, mut cases } = suite_run;
        keep_only_staff_cases(&mut cases, &attempt.executor.plan.package.build_rules.staff);
        if let Some(fault) = attempt.check_run(&run.facts, &run.stderr) {
            return Ok(fault.into());
        }
        if cases.is_empty() {
            attempt.evidence.output = excerpts::end_of_output(&run.stdout);
            let message = format!("{} and reported no cases", run.facts.ending());
            return Ok(Fault::new(Verdict::RunTimeError, message).into());
        }
        let Some(first) = cases.iter().find_map(|case| fault_in(case, attempt)) else {
            return Ok(Ruling::accepted());
        };
        let passed = cases
            .iter()
            .filter(|case| case.ending == Ending::Passed)
            .count();
        let message = format!(
            "{passed} of {} cases passed: {}",
            cases.len(),
            first.message
        );
        Ok(Ruling::from(Fault {
            partial_score: Some(share_of(test.points.if_accepted, passed, cases.len())),
            ..Fault::new(first.verdict, message)
        }))
    })
}

/// pytest also collects the tests that a student has written. Those count only where the staff
/// provide none.
fn keep_only_staff_cases(cases: &mut Vec<CaseResult>, staff: &StaffRules) {
    let modules = staff.pytest_modules();
    if modules.is_empty() {
        return;
    }
    cases.retain(|case| {
        // A module that cannot be imported is reported as a case with no class.
        let place = if case.class.is_empty() {
            &case.name
        } else {
            &case.class
        };
        place
            .split('.')
            .any(|part| modules.iter().any(|module| module == part))
    });
}

/// Classroom 50 gives whole points, and never all of them while a case fails.
fn share_of(points: f64, passed: usize, count: usize) -> f64 {
    let share = points * passed as f64 / count as f64;
    if points.fract() != 0.0 {
        return share;
    }
    share.round_ties_even().min(points - 1.0).max(0.0)
}
