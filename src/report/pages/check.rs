//! What `check` shows.

use super::{groups, title_line, width_of};
use crate::execute::Plan;
use crate::model::finding::Severity;
use crate::model::results::{Report, SubmissionResult};
use crate::report::findings;
use crate::report::terminal::{dim, name, tick, verdict};
use crate::support::quantities::Time;
use crate::support::text::{count, number};
use crate::workflow::check::{CheckedProblem, SuitableLimits};

const CATCHERS_NAMED: usize = 3;

pub fn problem(plan: &Plan, checked: &CheckedProblem) -> String {
    let facts = [
        count(plan.tests.len(), "test"),
        count(checked.results.len(), "submission"),
    ];
    let mut page = title_line(plan.id(), &facts);
    page += &catchers(&checked.results);
    page += &groups::table(&checked.results);
    if let Some(limits) = &checked.limits {
        page += &time_limit(plan.settings.time(), limits);
    }
    page += "\n";
    for finding in &checked.findings {
        page += &findings::finding(finding);
    }
    page
}

/// A line for each submission, with the tests that it fails.
fn catchers(results: &[SubmissionResult]) -> String {
    let width = width_of(results.iter().map(|result| &result.submission));
    let mut lines = String::new();
    for result in results {
        lines += &format!(
            "  {} {} {:width$}  {}\n",
            tick(result.is_as_expected()),
            verdict(result.verdict),
            name(&result.submission),
            caught_by(result)
        );
    }
    lines
}

/// A fault that one test alone catches stands out, because every other note is dim.
fn caught_by(result: &SubmissionResult) -> String {
    let failed: Vec<&str> = result.failures().map(|test| test.name.as_str()).collect();
    if failed.is_empty() {
        return dim(format!("passes {}", count(result.tests.len(), "test")));
    }

    let named = &failed[..failed.len().min(CATCHERS_NAMED)];
    let mut list = name(&named.join(", "));
    if named.len() < failed.len() {
        list += ", …";
    }

    if result.tests.len() < result.test_count {
        dim(format!("first caught by {list}"))
    } else if failed.len() == 1 {
        format!("caught only by {list}")
    } else {
        dim(format!("caught by {}: {list}", failed.len()))
    }
}

/// The range that suits the submissions, and then the arithmetic of each end.
fn time_limit(limit: Time, limits: &SuitableLimits) -> String {
    let may_be_higher = limits
        .rejected
        .as_ref()
        .is_some_and(|slow| slow.may_be_longer);
    let range = match (limits.lowest(), limits.highest()) {
        (None, None) => return String::new(),
        (Some(lowest), None) => format!("{lowest} or more suits the submissions"),
        (None, Some(highest)) => format!("up to {highest} suits the submissions"),
        (Some(lowest), Some(highest)) if lowest > highest => "none leaves both margins".to_owned(),
        (Some(lowest), Some(highest)) if may_be_higher => {
            format!("{lowest} to at least {highest} suits the submissions")
        }
        (Some(lowest), Some(highest)) => format!("{lowest} to {highest} suits the submissions"),
    };
    let timing = limits.timing;
    let mut sums = Vec::new();
    if let Some((run, lowest)) = limits.accepted.as_ref().zip(limits.lowest()) {
        sums.push(format!(
            "{} takes {} on {}; × {} = {}, rounded up to {lowest}",
            run.submission,
            Time(run.time),
            run.test,
            number(timing.accepted_margin),
            Time(run.time.mul_f64(timing.accepted_margin)),
        ));
    }
    if let Some((slow, highest)) = limits.rejected.as_ref().zip(limits.highest()) {
        let run = &slow.run;
        sums.push(format!(
            "{} takes {}{} on {}; ÷ {} = {}, rounded down to {highest}",
            run.submission,
            if may_be_higher { "at least " } else { "" },
            Time(run.time),
            run.test,
            number(timing.rejected_margin),
            Time(run.time.div_f64(timing.rejected_margin)),
        ));
    }
    let sums: String = sums
        .iter()
        .map(|sum| format!("    {}\n", dim(name(sum))))
        .collect();
    format!("  Time limit {limit}; {range}:\n{sums}")
}

pub fn summary(report: &Report, has_passed: bool) -> String {
    let errors = count(report.count_findings(Severity::Error), "error");
    let warnings = count(report.count_findings(Severity::Warning), "warning");
    format!("{} {errors}, {warnings}.\n", tick(has_passed))
}
