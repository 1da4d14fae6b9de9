//! Finds the columns of a gradebook, and what the one to fill is out of.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::support::error::{Error, Result};
use crate::support::text::squashed;
use crate::workflow::course::sheet::Row;

/// Blackboard's `[Total Pts: 10 Score]`, and Brightspace's `<Numeric MaxPoints:10>`.
static MAXIMUM_IN_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\[Total Pts:(?: up to)?|MaxPoints:) ?([^ \]>]+)").expect("a valid pattern")
});
/// What a platform puts after the name of an assignment.
static ADDITION_TO_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" ?\[Total Pts:.*$| Points Grade\b.*$| ?\([^(]*\)$").expect("a valid pattern")
});

/// The one column of this title. An exact title comes before a similar one, and that before
/// `fallback`. `option` is the way to name another.
pub fn find(
    path: &Path,
    heading: &Row,
    wanted: &str,
    fallback: Option<&str>,
    option: &str,
) -> Result<usize> {
    let mut columns = columns_where(heading, |cell| cell == wanted);
    if columns.is_empty() {
        columns = columns_where(heading, |cell| is_similar_title(cell, wanted));
    }
    if columns.is_empty()
        && let Some(fallback) = fallback
    {
        columns = columns_where(heading, |cell| squashed(cell) == fallback);
    }
    let message = match columns[..] {
        [column] => return Ok(column),
        [] => format!("no column is named `{wanted}`"),
        _ => format!("several columns are named `{wanted}`"),
    };
    let titles = heading.cells.join(" | ");
    let help = format!("name it with {option}; the columns are: {titles}");
    Err(Error::at_line(path, heading.line, message).with_help(help))
}

pub fn maximum_in_title(title: &str) -> Option<&str> {
    let found = MAXIMUM_IN_TITLE.captures(title)?.get(1)?;
    Some(found.as_str())
}

fn columns_where(heading: &Row, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    let columns = 0..heading.cells.len();
    columns
        .filter(|&column| fits(heading.cell(column)))
        .collect()
}

fn is_similar_title(title: &str, wanted: &str) -> bool {
    let wanted = squashed(wanted);
    squashed(title) == wanted || squashed(&bare_title(title)) == wanted
}

/// `Week 1` from Canvas's `Week 1 (4567)` and Moodle's `Assignment: Week 1 (Real)`.
fn bare_title(title: &str) -> String {
    let with_plain_brackets: String = title.nfkc().collect();
    let title = ADDITION_TO_TITLE.replace(&with_plain_brackets, "");
    title.trim_start_matches("Assignment:").to_owned()
}
