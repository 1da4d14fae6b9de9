//! A table with a line for each submission.

use super::{RED, dim, name, paint, tick, verdict};
use crate::model::results::SubmissionResult;
use crate::report::wording;
use crate::support::text::{number, quote};

const LONGEST_NOTE: usize = 64;

/// The headings of a table of submissions whose names take `width` columns.
pub fn table_head(width: usize) -> String {
    let figures = figure_columns(["passed", "score", "slowest", "memory"]);
    let head = format!("        {:width$} {figures}  first failure", "submission");
    dim(head) + "\n"
}

/// One line of that table.
pub fn row(result: &SubmissionResult, width: usize) -> String {
    let figures = figure_columns([
        &wording::tests_passed(result),
        &number(result.score),
        &wording::seconds(result.slowest_ms()),
        &wording::memory(result.peak_kib()),
    ]);
    let note = match &result.unmet {
        Some(unmet) => paint(RED, name(unmet)),
        None => dim(name(&first_failure(result))),
    };
    format!(
        "  {} {} {:width$} {figures}  {note}\n",
        tick(result.is_as_expected()),
        verdict(result.verdict),
        name(&result.submission)
    )
}

fn figure_columns([passed, score, slowest, memory]: [&str; 4]) -> String {
    format!("{passed:>7} {score:>6} {slowest:>9} {memory:>10}")
}

/// A few words on the test that gave the result its verdict, or else the start of the result's
/// message.
fn first_failure(result: &SubmissionResult) -> String {
    let decisive = result
        .failures()
        .find(|test| test.verdict == result.verdict);
    let text = if let Some(test) = decisive {
        format!("{}: {}", test.name, test.message.as_deref().unwrap_or(""))
    } else if let Some(line) = wording::line_of_message(result) {
        line.to_owned()
    } else {
        return String::new();
    };
    // The ellipsis alone is enough of a mark in a narrow column.
    let line = wording::first_line(&text);
    quote(line.as_bytes(), LONGEST_NOTE).replace(" (cut)", "")
}

pub fn skipped_row(submission: &str, reason: &str, width: usize) -> String {
    let submission = name(submission);
    let line = format!("  -     {submission:width$} skipped: {}", name(reason));
    dim(line) + "\n"
}
