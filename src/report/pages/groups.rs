//! A table of submissions against groups.

use super::width_of;
use crate::model::results::{GroupResult, SubmissionResult};
use crate::report::terminal::{dim, name, verdict};
use crate::support::text::number;

const VERDICT_WIDTH: usize = 3;
const TOTAL: &str = "score";

/// Empty unless these results of one problem have several groups to compare.
pub fn table(results: &[SubmissionResult]) -> String {
    let groups = columns_of(results);
    if groups.len() < 2 || results.len() < 2 {
        return String::new();
    }
    let name_width = width_of(results.iter().map(|result| &result.submission));
    let mut lines = vec![" ".repeat(name_width)];
    for result in results {
        lines.push(format!("{:name_width$}", name(&result.submission)));
    }
    for group in groups {
        let heading = format!(
            "{} ({})",
            name(short_name_of(group)),
            number(group.max_score)
        );
        let cells = Vec::from_iter(results.iter().map(|result| cell_of(result, &group.name)));
        let widths = cells.iter().map(|(_, width)| *width);
        let width = widths.fold(heading.chars().count(), usize::max);
        lines[0] += &format!("  {heading:width$}");
        for (line, (cell, own_width)) in lines[1..].iter_mut().zip(cells) {
            *line += &format!("  {cell}{}", " ".repeat(width - own_width));
        }
    }
    let mut table = format!("\n  {}\n", dim(format!("{}  {TOTAL}", lines[0])));
    for (line, result) in lines[1..].iter().zip(results) {
        table += &format!("  {line}  {:>1$}\n", number(result.score), TOTAL.len());
    }
    table
}

/// The groups that have points, lie at the top, and are more than one test under its own name.
fn columns_of(results: &[SubmissionResult]) -> Vec<&GroupResult> {
    let fullest = results
        .iter()
        .map(|result| &result.groups)
        .max_by_key(|groups| groups.len());
    let all = fullest.map_or(&[][..], Vec::as_slice);
    let is_a_column = |group: &&GroupResult| {
        let mut tests = results.iter().flat_map(|result| &result.tests);
        group.max_score > 0.0
            && group.name != "secret"
            && !short_name_of(group).contains('/')
            && !tests.any(|test| test.name == group.name)
    };
    all.iter().filter(is_a_column).collect()
}

/// A Kattis package has all its groups in `secret`.
fn short_name_of(group: &GroupResult) -> &str {
    group.name.strip_prefix("secret/").unwrap_or(&group.name)
}

/// With its width, which its colours hide. A score is shown where it is neither all nor nothing.
fn cell_of(result: &SubmissionResult, group: &str) -> (String, usize) {
    let group = result.groups.iter().find(|own| own.name == group);
    let Some((group, outcome)) = group.and_then(|group| Some((group, group.verdict?))) else {
        return (dim("-"), 1);
    };
    let whole = if outcome.is_accepted() {
        group.max_score
    } else {
        0.0
    };
    let score = if group.score == whole {
        String::new()
    } else {
        format!(" {}", number(group.score))
    };
    (verdict(outcome) + &score, VERDICT_WIDTH + score.len())
}
