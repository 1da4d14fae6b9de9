//! What `check` shows.

use super::{groups, title_line};
use crate::execute::Plan;
use crate::model::finding::Severity;
use crate::model::results::Report;
use crate::report::findings;
use crate::report::terminal::{dim, name, tick};
use crate::support::quantities::Time;
use crate::support::text::{count, number};
use crate::workflow::check::{CheckedProblem, SuitableLimits};

pub fn problem(plan: &Plan, checked: &CheckedProblem) -> String {
    let facts = [
        count(plan.tests.len(), "test"),
        count(checked.results.len(), "submission"),
    ];
    let mut page = title_line(plan.id(), &facts);
    page += &findings::catchers(&checked.results);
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
