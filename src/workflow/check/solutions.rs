//! Judges a problem's own submissions, and weighs the time limit against them.

use std::time::Duration;

use super::{CheckedProblem, Depth};
use crate::build;
use crate::execute::{self, Executor, Task, Test, TimedRun};
use crate::model::finding::{Code, Finding};
use crate::model::results::SubmissionResult;
use crate::model::verdict::Verdict;
use crate::package::JurySubmission;
use crate::support::error::Result;
use crate::support::quantities::Time;
use crate::support::text::number;

struct Judged<'a> {
    submission: &'a JurySubmission,
    result: SubmissionResult,
}

pub fn check_solutions(
    executor: &Executor<'_>,
    tests: &[Test],
    depth: Depth,
    checked: &mut CheckedProblem,
    announce: &dyn Fn(&str),
) -> Result<()> {
    announce("judging the submissions");
    let judged = judge_submissions(executor, tests, depth, checked)?;
    checked
        .findings
        .extend(judged.iter().filter_map(unexpected_verdict));

    announce("weighing the time limit");
    let slowest = judged
        .iter()
        .filter_map(|judged| {
            execute::slowest_required_run(executor, &judged.submission.expectation, &judged.result)
        })
        .max();
    let suggested = slowest.map(|slowest| suggest_limit(executor, &slowest, checked));
    checked
        .findings
        .extend(barely_too_slow(executor, tests, &judged, suggested)?);
    checked.results = judged.into_iter().map(|judged| judged.result).collect();
    Ok(())
}

fn judge_submissions<'a>(
    executor: &'a Executor<'a>,
    tests: &[Test],
    depth: Depth,
    checked: &mut CheckedProblem,
) -> Result<Vec<Judged<'a>>> {
    let submissions = &executor.plan.package.submissions;
    let mut tasks = Vec::new();
    for submission in submissions {
        // Every test is run, to see which catch what. But each TLE costs a whole time limit, so one
        // is enough.
        let run_all = depth == Depth::EveryRun || !submission.expectation.may_be_slow();
        tasks.push(Task::of_jury(executor, tests, submission, run_all));
    }
    let mut judged = Vec::new();
    for (index, outcome) in execute::judge_each(&tasks)?.into_iter().enumerate() {
        let submission = &submissions[index];
        match outcome {
            Ok(mut result) => {
                result.code = tasks[index].code(build::MOST_CODE_SHOWN);
                judged.push(Judged { submission, result });
            }
            Err(error) => {
                let skipped = tasks[index].skipped(&error);
                let message = format!("skipped: {}", skipped.reason);
                checked.findings.push(Finding::new(
                    Code::SubmissionSkipped,
                    &submission.source.path,
                    message,
                ));
                checked.skipped.push(skipped);
            }
        }
    }
    Ok(judged)
}

fn unexpected_verdict(judged: &Judged<'_>) -> Option<Finding> {
    let Judged { submission, result } = judged;
    let unmet = result.unmet.as_ref()?;
    let code = match result.verdict {
        Verdict::JudgeError => Code::ToolFailed,
        _ => Code::UnexpectedVerdict,
    };
    let cause = match result.failures().next() {
        Some(test) => Some(format!(
            "{}: {}",
            test.name,
            test.message.as_deref().unwrap_or_default()
        )),
        None => result.message.clone(),
    };
    let file = &submission.source.path;
    Some(match cause {
        Some(cause) => Finding::new(code, file, format!("{unmet}\n{cause}"))
            .with_help("correct the submission, the test or the folder that the submission is in"),
        None => Finding::new(code, file, unmet)
            .with_help("no test catches it; `judge stress` can find one"),
    })
}

/// Notes the lowest limit that suits the accepted submissions, and whether the present one is below
/// it.
fn suggest_limit(
    executor: &Executor<'_>,
    slowest: &TimedRun,
    checked: &mut CheckedProblem,
) -> Time {
    let package = &executor.plan.package;
    let margin = package.timing.accepted_margin;
    let suggested = Time(package.timing.limit_for(slowest.time));
    let arithmetic = format!(
        "{} takes {} on {}, and the margin is {}×",
        slowest.submission,
        Time(slowest.time),
        slowest.test,
        number(margin)
    );
    if slowest.time.mul_f64(margin) > executor.time_limit() {
        let message = format!(
            "the time limit of {} is tight: {arithmetic}",
            Time(executor.time_limit())
        );
        let finding = Finding::new(Code::TimeLimitTight, &package.settings_file, message);
        checked
            .findings
            .push(finding.with_help(format!("raise it to {suggested}")));
    }
    checked.suggestion = Some(format!("{suggested} or more ({arithmetic})"));
    suggested
}

/// Finds the submissions that are meant to be too slow, but are so by less than the margin.
fn barely_too_slow(
    executor: &Executor<'_>,
    tests: &[Test],
    judged: &[Judged<'_>],
    suggested: Option<Time>,
) -> Result<Vec<Finding>> {
    let limit = Time(executor.time_limit());
    let margin = number(executor.plan.package.timing.rejected_margin);
    let remedy = match suggested {
        Some(lower) if lower < limit => format!("lower the limit to {lower}, or add a harder test"),
        _ => "add a harder test".to_owned(),
    };
    let too_slow: Vec<&Judged<'_>> = judged
        .iter()
        .filter(|judged| {
            judged.submission.expectation.is_too_slow() && judged.result.unmet.is_none()
        })
        .collect();
    let findings = executor.host.pool().map(&too_slow, |judged| {
        let Some(time) = longest_run_within_margin(executor, tests, judged)? else {
            return Ok(None);
        };
        let message = format!(
            "this needs only {}, under {margin}× the time limit of {limit}",
            Time(time)
        );
        let finding = Finding::new(
            Code::TimeLimitLoose,
            &judged.submission.source.path,
            message,
        );
        Ok(Some(finding.with_help(format!(
            "it may pass on a faster machine; {remedy}"
        ))))
    })?;
    Ok(findings.into_iter().flatten().collect())
}

/// Nothing if some run is slower than the margin, as it should be.
fn longest_run_within_margin(
    executor: &Executor<'_>,
    tests: &[Test],
    judged: &Judged<'_>,
) -> Result<Option<Duration>> {
    let Judged { submission, result } = judged;
    let program = executor
        .maker
        .runner
        .build("submission", &submission.source)?;
    let margin = executor
        .time_limit()
        .mul_f64(executor.plan.package.timing.rejected_margin);
    let mut longest = Duration::ZERO;
    for test in tests {
        let was_in_time = result
            .tests
            .iter()
            .any(|run| run.name == test.name && run.verdict != Verdict::TimeLimit);
        if was_in_time {
            continue;
        }
        let run = executor.run_test_within(margin, &program, test)?;
        if run.verdict == Verdict::TimeLimit {
            return Ok(None);
        }
        longest = longest.max(executor.unscaled(result, run.cpu_ms()));
    }
    Ok(Some(longest))
}
