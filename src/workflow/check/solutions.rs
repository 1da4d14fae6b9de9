//! Judges a problem's own submissions, and weighs the time limit against them.

use std::time::Duration;

use super::Checked;
use crate::execute::{self, Entry, Judge};
use crate::model::finding::{Code, Finding};
use crate::model::results::{Skipped, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package::JurySubmission;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::quantities::Time;
use crate::support::text::number;
use crate::tools::Case;

pub fn check_solutions(
    judge: &Judge<'_>,
    cases: &[Case<'_>],
    run_all: bool,
    checked: &mut Checked,
    on_step: &(dyn Fn(&str) + Sync),
) -> Result<()> {
    let problem = judge.problem();
    on_step("judging the submissions");
    // Every test, to see which catch what; but each TLE costs a whole time limit, so one is enough.
    let is_quick = |bundled: &JurySubmission| !bundled.expectation.may_be_slow();
    let entries: Vec<_> = problem
        .submissions
        .iter()
        .map(|bundled| Entry::bundled(judge, cases, bundled, run_all || is_quick(bundled)))
        .collect();
    let mut judged = Vec::new();
    for (bundled, outcome) in problem
        .submissions
        .iter()
        .zip(execute::judge_each(&entries)?)
    {
        match outcome {
            Ok(result) => judged.push((bundled, result)),
            Err(error) => {
                let reason = error.skip_reason();
                checked.findings.push(Finding::new(
                    Code::SubmissionSkipped,
                    &bundled.source.path,
                    format!("skipped: {reason}"),
                ));
                checked.skipped.push(Skipped {
                    problem: problem.id.clone(),
                    submission: bundled.name.clone(),
                    reason,
                });
            }
        }
    }
    checked.findings.extend(
        judged
            .iter()
            .filter_map(|(bundled, result)| unexpected(bundled, result)),
    );

    on_step("weighing the time limit");
    let (timing, limit) = (problem.timing, Time(judge.time_limit));
    let slowest = judged.iter().filter_map(|(bundled, result)| {
        let finishing = result.tests.iter().filter(|test| {
            bundled.expectation.must_finish(&test.name) && test.verdict != Verdict::TimeLimit
        });
        finishing
            .map(|test| {
                (
                    judge.unscaled(result, test.cpu_ms()),
                    &bundled.name,
                    &test.name,
                )
            })
            .max()
    });
    let slowest = slowest.max();
    let suggested = slowest.map(|(time, ..)| Time(timing.limit_for(time)));
    if let Some(((time, submission, test), suggested)) = slowest.zip(suggested) {
        let arithmetic = format!(
            "{submission} takes {} on {test}, and the margin is {}×",
            Time(time),
            number(timing.accepted_margin)
        );
        if time.mul_f64(timing.accepted_margin) > limit.0 {
            let finding = Finding::new(
                Code::TimeLimitTight,
                &problem.settings_file,
                format!("the time limit of {limit} is tight: {arithmetic}"),
            );
            checked
                .findings
                .push(finding.with_help(format!("raise it to {suggested}")));
        }
        checked.suggestion = Some(format!("{suggested} or more ({arithmetic})"));
    }
    let too_slow: Vec<_> = judged
        .iter()
        .filter(|(bundled, result)| bundled.expectation.is_too_slow() && result.unmet.is_none())
        .collect();
    let times = parallel::map(judge.tools.host.jobs, &too_slow, |(bundled, result)| {
        longest_if_within_margin(judge, cases, bundled, result)
    })?;
    for ((bundled, _), time) in too_slow.iter().zip(times) {
        let Some(time) = time else { continue };
        let message = format!(
            "this needs only {}, under {}× the time limit of {limit}",
            Time(time),
            number(timing.rejected_margin)
        );
        let lower = suggested
            .filter(|suggested| *suggested < limit)
            .map_or(String::new(), |suggested| {
                format!("lower the limit to {suggested}, or ")
            });
        let help = format!("it may pass on a faster machine; {lower}add a harder test");
        checked.findings.push(
            Finding::new(Code::TimeLimitLoose, &bundled.source.path, message).with_help(help),
        );
    }
    checked.results = judged.into_iter().map(|(_, result)| result).collect();
    Ok(())
}

fn unexpected(bundled: &JurySubmission, result: &SubmissionResult) -> Option<Finding> {
    let unmet = result.unmet.as_ref()?;
    let first_failure = result.failures().next().map(|test| {
        format!(
            "{}: {}",
            test.name,
            test.message.as_deref().unwrap_or_default()
        )
    });
    let (message, help) = match first_failure.or(result.message.clone()) {
        Some(cause) => (
            format!("{unmet}\n{cause}"),
            "correct the submission, the test or the folder that the submission is in",
        ),
        None => (
            unmet.clone(),
            "no test catches it; `judge stress` can find one",
        ),
    };
    let code = if result.verdict == Verdict::JudgeError {
        Code::ToolFailed
    } else {
        Code::UnexpectedVerdict
    };
    Some(Finding::new(code, &bundled.source.path, message).with_help(help))
}

/// The longest run of a submission that is meant to be too slow, unless some run passes the margin.
fn longest_if_within_margin(
    judge: &Judge<'_>,
    cases: &[Case<'_>],
    bundled: &JurySubmission,
    result: &SubmissionResult,
) -> Result<Option<Duration>> {
    let program = judge.tools.program("submission", &bundled.source)?;
    let margin = judge
        .time_limit
        .mul_f64(judge.problem().timing.rejected_margin);
    let finished = |case: &&Case<'_>| {
        result
            .tests
            .iter()
            .any(|test| test.name == case.name && test.verdict != Verdict::TimeLimit)
    };
    let mut longest = Duration::ZERO;
    for case in cases.iter().filter(|case| !finished(case)) {
        let test = judge.try_case_within(margin, &program, case)?;
        if test.verdict == Verdict::TimeLimit {
            return Ok(None);
        }
        longest = longest.max(judge.unscaled(result, test.cpu_ms()));
    }
    Ok(Some(longest))
}
