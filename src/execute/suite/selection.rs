//! Each framework's way to name one case, and to ask for it alone.

use std::path::Path;

use super::CaseResult;
use crate::model::suite::Framework;

/// What a report calls a case, less what all the cases of a small suite share.
pub fn short_name(case: &CaseResult, framework: Option<Framework>, files: &[&String]) -> String {
    match framework {
        Some(Framework::Pytest) => match pytest_node(case, files) {
            Some((_, within_file)) => within_file,
            None => case.id.clone(),
        },
        Some(Framework::Junit) => {
            let class = case.class.rsplit(['.', '$']).next().unwrap_or_default();
            format!("{class}.{}", case.name.trim_end_matches("()"))
        }
        _ => case.id.clone(),
    }
}

/// The arguments that may run a case alone, the narrowest first. `files` are the staff's, and are
/// empty if the test's own command has chosen what to run.
pub fn candidates(case: &CaseResult, framework: Framework, files: &[&String]) -> Vec<Vec<String>> {
    match framework {
        Framework::Pytest => match pytest_node(case, files) {
            Some((file, within_file)) => vec![vec![format!("{file}::{within_file}")]],
            None => {
                let function = case.name.split('[').next().unwrap_or_default();
                vec![vec!["-k".to_owned(), function.to_owned()]]
            }
        },
        Framework::Gtest => vec![vec![format!("--gtest_filter={}", case.id)]],
        Framework::Junit => junit_selectors(case)
            .into_iter()
            .map(|selector| vec![selector])
            .collect(),
        Framework::Catch2 => catch2_selections(&case.name),
    }
}

/// The file, and the rest of the node's id. A report joins folders, module and classes with dots.
fn pytest_node<'a>(case: &CaseResult, files: &[&'a String]) -> Option<(&'a str, String)> {
    files.iter().find_map(|file| {
        let module = Path::new(file.strip_suffix(".py")?)
            .to_str()?
            .replace('/', ".");
        let within_file = match case.class.strip_prefix(&module)? {
            "" => case.name.clone(),
            classes => format!(
                "{}::{}",
                classes.strip_prefix('.')?.replace('.', "::"),
                case.name
            ),
        };
        Some((file.as_str(), within_file))
    })
}

/// A unique id is like `[class:ListTest]/[test-template:sums(int)]/[test-template-invocation:#2]`.
fn junit_selectors(case: &CaseResult) -> Vec<String> {
    let unique_id = case
        .unique_id
        .as_deref()
        .unwrap_or_default()
        .trim_end_matches(']');
    let segments: Vec<(&str, &str)> = unique_id
        .split("]/[")
        .filter_map(|segment| segment.split_once(':'))
        .collect();
    let position = segments
        .iter()
        .position(|(kind, _)| ["method", "test-template", "test-factory"].contains(kind));
    let Some(position) = position else {
        // As for a test that is written for JUnit 4.
        let method = case.name.split(['(', '[']).next().unwrap_or_default();
        return vec![format!("--select-method={}#{method}", case.class)];
    };
    let signature = segments[position].1.replace("%5B", "[").replace("%5D", "]");
    let method = format!("{}#{signature}", case.class);
    let mut selectors = vec![format!("--select-method={method}")];
    if let Some((_, number)) = segments.get(position + 1)
        && let Ok(number @ 1..) = number.trim_start_matches('#').parse::<usize>()
    {
        selectors.insert(
            0,
            format!("--select-iteration=method:{method}[{}]", number - 1),
        );
    }
    selectors
}

/// A report joins a test's name and its sections with slashes, which a name may hold too.
fn catch2_selections(name: &str) -> Vec<Vec<String>> {
    let parts: Vec<&str> = name.split('/').collect();
    let mut with_sections = Vec::new();
    let mut without_sections = Vec::new();
    for length in 1..=parts.len() {
        let mut selection = vec![catch2_pattern(&parts[..length].join("/"))];
        if length < parts.len() {
            without_sections.insert(0, selection.clone());
        }
        for section in &parts[length..] {
            selection.extend(["-c".to_owned(), (*section).to_owned()]);
        }
        with_sections.push(selection);
    }
    [with_sections, without_sections].concat()
}

fn catch2_pattern(name: &str) -> String {
    let mut pattern = String::new();
    for (position, character) in name.char_indices() {
        if ",[]*\\\"".contains(character) || (position == 0 && "~-".contains(character)) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
