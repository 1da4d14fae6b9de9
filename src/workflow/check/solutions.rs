//! Judges a problem's own submissions.

use super::{CheckedProblem, Depth, time_limit};
use crate::build;
use crate::execute::{self, Executor, Task, Test};
use crate::model::finding::{Code, Finding};
use crate::model::results::SubmissionResult;
use crate::model::verdict::Verdict;
use crate::package::JurySubmission;
use crate::support::error::Result;
use crate::support::text::number;
use crate::workflow::cause_of_failure;

pub struct Judged<'a> {
    pub submission: &'a JurySubmission,
    pub result: SubmissionResult,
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
    checked
        .findings
        .extend(judged.iter().filter_map(lost_points));

    announce("weighing the time limit");
    time_limit::weigh(executor, tests, &judged, checked)?;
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
    let file = &submission.source.path;
    let claims = &submission.expectation.claims;
    if code == Code::UnexpectedVerdict && !claims.broken_by(result).is_empty() {
        let help = "if it earns too much, the tests of those groups are too weak; else correct it, \
                    or its entry under [submissions]";
        return Some(Finding::new(code, file, unmet).with_help(help));
    }
    Some(match cause_of_failure(result) {
        Some(cause) => Finding::new(code, file, format!("{unmet}\n{cause}"))
            .with_help("correct the submission, the test or the folder that the submission is in"),
        None => Finding::new(code, file, unmet)
            .with_help("no test catches it; `judge stress` can find one"),
    })
}

fn lost_points(judged: &Judged<'_>) -> Option<Finding> {
    let Judged { submission, result } = judged;
    if !submission.expectation.loses_points_in(result) {
        return None;
    }
    let message = format!(
        "this earns only {} of {} points",
        number(result.score),
        number(result.max_score)
    );
    let finding = Finding::new(Code::AcceptedLosesPoints, &submission.source.path, message);
    Some(finding.with_help("correct it, move it to partially_accepted/, or state its `score`"))
}
