//! Findings as a compiler would print them, and which tests catch which submissions.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::terminal::{bold, dim, hanging, name, tick, verdict};
use crate::model::finding::{Finding, Severity};
use crate::model::results::SubmissionResult;
use crate::support::text::{count, printable};

const CATCHERS_NAMED: usize = 3;

pub fn finding(finding: &Finding) -> String {
    let (label, colour) = match finding.severity {
        Severity::Error => ("error", AnsiColor::Red),
        Severity::Warning => ("warning", AnsiColor::Yellow),
        Severity::Note => ("note", AnsiColor::Cyan),
    };
    let style = colour.on_default().bold();
    let place: String = finding
        .line
        .iter()
        .chain(&finding.column)
        .map(|number| format!(":{number}"))
        .collect();
    let line = finding
        .line
        .map(|line| line.to_string())
        .unwrap_or_default();
    let gutter = " ".repeat(line.len().max(1));
    let mut out = format!(
        "{style}{label}[{}]{style:#}: {}\n",
        finding.code.name(),
        hanging(&finding.message, 4)
    );
    let _ = writeln!(
        out,
        "{gutter}{} {}{place}",
        dim("-->"),
        name(finding.file.as_deref().unwrap_or_default())
    );
    if let Some(excerpt) = &finding.excerpt {
        let _ = writeln!(out, "{} {}", dim(format!("{line} |")), printable(excerpt));
        if let Some(column) = finding
            .column
            .filter(|column| *column <= excerpt.chars().count() + 1)
        {
            let _ = writeln!(
                out,
                "{gutter} {} {style}{:>column$}{style:#}",
                dim("|"),
                "^"
            );
        }
    }
    if let Some(help) = &finding.help {
        let _ = writeln!(
            out,
            "{gutter} {} {}",
            bold("= help:"),
            hanging(help, gutter.len() + 9)
        );
    }
    out + "\n"
}

/// A line for each submission, with the tests that it fails. A fault that one test alone catches stands out.
pub fn catchers(results: &[SubmissionResult]) -> String {
    let width = results
        .iter()
        .map(|result| result.submission.chars().count())
        .max()
        .unwrap_or(0);
    let row = |result: &SubmissionResult| {
        let names: Vec<&str> = result.failures().map(|test| test.name.as_str()).collect();
        let listed = name(&names[..names.len().min(CATCHERS_NAMED)].join(", "))
            + if names.len() > CATCHERS_NAMED {
                ", …"
            } else {
                ""
            };
        let note = match names.len() {
            0 => dim(format!("passes {}", count(result.tests.len(), "test"))),
            _ if result.tests.len() < result.test_count => dim(format!("first caught by {listed}")),
            1 => format!("caught only by {listed}"),
            amount => dim(format!("caught by {amount}: {listed}")),
        };
        format!(
            "  {} {} {:width$}  {note}\n",
            tick(result.is_as_expected()),
            verdict(result.verdict),
            name(&result.submission)
        )
    };
    results.iter().map(row).collect()
}
