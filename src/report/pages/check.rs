//! What `check` shows.

use super::title_line;
use crate::execute::Plan;
use crate::model::finding::Severity;
use crate::model::results::Report;
use crate::report::findings;
use crate::report::terminal::{name, tick};
use crate::support::text::count;
use crate::workflow::check::CheckedProblem;

pub fn problem(plan: &Plan, checked: &CheckedProblem) -> String {
    let facts = [
        count(plan.tests.len(), "test"),
        count(checked.results.len(), "submission"),
    ];
    let mut page = title_line(plan.id(), &facts);
    page += &findings::catchers(&checked.results);
    if let Some(suggestion) = &checked.suggestion {
        page += &format!(
            "  Time limit {}; suggested: {}\n",
            plan.settings.time(),
            name(suggestion)
        );
    }
    page += "\n";
    for finding in &checked.findings {
        page += &findings::finding(finding);
    }
    page
}

pub fn summary(report: &Report, has_passed: bool) -> String {
    let errors = count(report.count_findings(Severity::Error), "error");
    let warnings = count(report.count_findings(Severity::Warning), "warning");
    format!("{} {errors}, {warnings}.\n", tick(has_passed))
}
