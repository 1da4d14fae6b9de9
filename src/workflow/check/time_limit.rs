//! Weighs the time limit against a problem's own submissions.

use std::time::Duration;

use super::CheckedProblem;
use super::solutions::Judged;
use crate::execute::{self, Executor, Test, TimedRun};
use crate::model::finding::{Code, Finding};
use crate::model::verdict::Verdict;
use crate::package::Timing;
use crate::support::error::Result;
use crate::support::quantities::Time;
use crate::support::text::number;

/// A slow submission runs on for as long again as its margin demands, but at most this much longer.
const MOST_EXTRA_TIME: Duration = Duration::from_secs(3);

/// The limits that suit the submissions.
pub struct SuitableLimits {
    pub timing: Timing,
    /// The slowest run that has to pass.
    pub accepted: Option<TimedRun>,
    /// Of the submissions that have to be too slow, the one that comes nearest to passing.
    pub rejected: Option<SlowRun>,
}

/// The longest run that is known of a submission that is too slow.
pub struct SlowRun {
    pub run: TimedRun,
    /// Whether it was stopped, or another test might take longer still.
    pub may_be_longer: bool,
}

/// A submission, and the tests of which it has to time out on one.
struct DueTimeout<'a> {
    judged: &'a Judged<'a>,
    tests: Vec<&'a Test>,
}

impl SuitableLimits {
    pub fn lowest(&self) -> Option<Time> {
        Some(Time(self.timing.limit_for(self.accepted.as_ref()?.time)))
    }

    pub fn highest(&self) -> Option<Time> {
        let slow = &self.rejected.as_ref()?.run;
        Some(Time(self.timing.limit_below(slow.time)))
    }
}

pub fn weigh(
    executor: &Executor<'_>,
    tests: &[Test],
    judged: &[Judged<'_>],
    checked: &mut CheckedProblem,
) -> Result<()> {
    let required_run = |judged: &Judged<'_>| {
        execute::slowest_required_run(executor, &judged.submission.expectation, &judged.result)
    };
    let mut limits = SuitableLimits {
        timing: executor.plan.package.timing,
        accepted: judged.iter().filter_map(required_run).max(),
        rejected: None,
    };
    checked.findings.extend(too_tight(executor, &limits));

    let timeouts = Vec::from_iter(
        judged
            .iter()
            .flat_map(|judged| due_timeouts_of(judged, tests)),
    );
    let runs = executor
        .host
        .pool()
        .map(&timeouts, |timeout| timeout.longest_run(executor))?;
    for (timeout, slow) in timeouts.iter().zip(&runs) {
        let slow = slow.as_ref();
        checked
            .findings
            .extend(slow.and_then(|slow| timeout.too_loose(executor, slow, &limits)));
    }
    limits.rejected = runs.into_iter().flatten().min_by_key(|slow| slow.run.time);
    checked.limits = Some(limits);
    Ok(())
}

fn too_tight(executor: &Executor<'_>, limits: &SuitableLimits) -> Option<Finding> {
    let TimedRun {
        time,
        submission,
        test,
    } = limits.accepted.as_ref()?;
    let margin = limits.timing.accepted_margin;
    if time.mul_f64(margin) <= executor.time_limit() {
        return None;
    }
    let message = format!(
        "the time limit of {} is tight: {submission} takes {} on {test}, and the margin is {}×",
        Time(executor.time_limit()),
        Time(*time),
        number(margin)
    );
    let finding = Finding::new(
        Code::TimeLimitTight,
        &executor.plan.package.settings_file,
        message,
    );
    Some(finding.with_help(format!("raise it to {}", limits.lowest()?)))
}

/// One for the whole problem, or else one for each group in which it has to time out.
fn due_timeouts_of<'a>(judged: &'a Judged<'a>, tests: &'a [Test]) -> Vec<DueTimeout<'a>> {
    if judged.result.unmet.is_some() {
        return Vec::new();
    }
    let expectation = &judged.submission.expectation;
    let mut timeouts = Vec::new();
    for group in expectation.claims.groups_with(Verdict::TimeLimit) {
        // It times out in any group that includes one where it does.
        let is_among = |test: &&Test| group.tests.contains(&test.name);
        if !timeouts
            .iter()
            .any(|earlier: &DueTimeout<'_>| earlier.tests.iter().all(is_among))
        {
            let tests = tests.iter().filter(is_among).collect();
            timeouts.push(DueTimeout { judged, tests });
        }
    }
    if timeouts.is_empty() && expectation.is_too_slow() {
        timeouts.push(DueTimeout {
            judged,
            tests: tests.iter().collect(),
        });
    }
    timeouts
}

impl DueTimeout<'_> {
    /// Runs the tests that it has not finished in time, until one takes as long as the margin demands.
    fn longest_run(&self, executor: &Executor<'_>) -> Result<Option<SlowRun>> {
        let Judged { submission, result } = self.judged;
        let program = executor
            .maker
            .runner
            .build("submission", &submission.source)?;
        let enough = executor
            .time_limit()
            .mul_f64(executor.plan.package.timing.rejected_margin);
        let ceiling = enough + enough.min(MOST_EXTRA_TIME);
        let verdict_on = |test: &Test| {
            let run = result.tests.iter().find(|run| run.name == test.name);
            run.map(|run| run.verdict)
        };
        let mut open = self.tests.clone();
        open.retain(|test| matches!(verdict_on(test), None | Some(Verdict::TimeLimit)));

        let mut longest: Option<SlowRun> = None;
        for (position, test) in open.iter().enumerate() {
            let run = executor.run_test_within(ceiling, &program, test)?;
            let was_stopped = run.verdict == Verdict::TimeLimit;
            let time = if was_stopped {
                ceiling
            } else {
                executor.unscaled(result, run.cpu_ms())
            };
            if longest.as_ref().is_none_or(|slow| slow.run.time < time) {
                longest = Some(SlowRun {
                    run: TimedRun {
                        time,
                        submission: submission.name.clone(),
                        test: test.name.clone(),
                    },
                    may_be_longer: was_stopped || (time > enough && position + 1 < open.len()),
                });
            }
            if time > enough {
                break;
            }
        }
        Ok(longest)
    }

    fn too_loose(
        &self,
        executor: &Executor<'_>,
        slow: &SlowRun,
        limits: &SuitableLimits,
    ) -> Option<Finding> {
        let limit = Time(executor.time_limit());
        let margin = limits.timing.rejected_margin;
        if slow.run.time > limit.0.mul_f64(margin) {
            return None;
        }
        let message = format!(
            "this needs only {}, under {}× the time limit of {limit}",
            Time(slow.run.time),
            number(margin)
        );
        let remedy = match limits.lowest() {
            Some(lower) if lower < limit => {
                format!("lower the limit to {lower}, or add a harder test")
            }
            _ => "add a harder test".to_owned(),
        };
        let finding = Finding::new(
            Code::TimeLimitLoose,
            &self.judged.submission.source.path,
            message,
        );
        Some(finding.with_help(format!("it may pass on a faster machine; {remedy}")))
    }
}
