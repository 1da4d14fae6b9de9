//! The tables of `run` and `report`.

use std::collections::BTreeMap;

use super::{groups, title_line, width_of};
use crate::execute::Plan;
use crate::model::finding::Severity;
use crate::model::results::{Report, TestResult};
use crate::model::verdict::Verdict;
use crate::report::terminal::{self, bold, dim, name, tick};
use crate::support::text::count;

/// Starts the table of a problem's own submissions, whose names take `width` columns.
pub fn heading(plan: &Plan, width: usize) -> String {
    let facts = [
        plan.settings.time().to_string(),
        plan.settings.memory().to_string(),
        count(plan.tests.len(), "test"),
    ];
    title_line(plan.id(), &facts) + &terminal::table_head(width)
}

/// How the test that failed before a save has fared after it. The others are still to run.
pub fn last_failure(test: &TestResult) -> String {
    format!(
        "{}\n{}",
        dim("The last failure first:"),
        terminal::test_line(test)
    )
}

/// `saves` counts those that have been judged or begun.
pub fn watching(saves: usize) -> String {
    let so_far = match saves {
        0 => String::new(),
        _ => format!(" ({} so far)", count(saves, "save")),
    };
    format!(
        "\n{}\n",
        dim(format!("Waiting for a save{so_far}; Ctrl-C stops."))
    )
}

/// For each problem that has several groups and submissions.
pub fn group_tables(report: &Report) -> String {
    let problems = Vec::from_iter(report.results.chunk_by(|a, b| a.problem == b.problem));
    let mut page = String::new();
    for results in &problems {
        let table = groups::table(results);
        if problems.len() > 1 && !table.is_empty() {
            page += &format!("\n{}", bold(name(&results[0].problem)));
        }
        page += &table;
    }
    page
}

pub fn summary(report: &Report) -> String {
    let results = &report.results;
    let mut amounts: BTreeMap<Verdict, usize> = BTreeMap::new();
    for result in results {
        *amounts.entry(result.verdict).or_default() += 1;
    }
    let mut parts: Vec<String> = amounts
        .iter()
        .map(|(verdict, amount)| format!("{amount} {verdict}"))
        .collect();
    if !report.skipped.is_empty() {
        parts.push(format!("{} skipped", report.skipped.len()));
    }

    let good = results
        .iter()
        .filter(|result| result.is_as_expected())
        .count();
    let is_all_good = !results.is_empty() && good == results.len();
    let were_given = !results.is_empty() && results.iter().all(|result| result.expected.is_none());
    let goal = if were_given {
        "accepted"
    } else {
        "as expected"
    };
    format!(
        "\n{} {good} of {} {goal}: {}.\n",
        tick(is_all_good),
        count(results.len(), "submission"),
        parts.join(", ")
    )
}

/// A table for each problem, and a count of the findings.
pub fn saved_results(report: &Report) -> String {
    let width = width_of(report.results.iter().map(|result| &result.submission));
    let mut page = String::new();
    for results in report.results.chunk_by(|a, b| a.problem == b.problem) {
        page += &format!("{}\n", bold(name(&results[0].problem)));
        page += &terminal::table_head(width);
        for result in results {
            page += &terminal::row(result, width);
        }
    }
    if let Some(findings) = &report.findings {
        let errors = count(report.count_findings(Severity::Error), "error");
        page += &format!(
            "{}, {errors} among them.\n",
            count(findings.len(), "finding")
        );
    }
    page
}
