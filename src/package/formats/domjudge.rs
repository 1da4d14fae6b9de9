//! The files that DOMjudge adds to a Kattis package or to a plain folder of tests.

use std::path::{Path, PathBuf};

use crate::model::finding::{Code, Finding};
use crate::package::Package;
use crate::support::error::{Error, Result};
use crate::support::quantities::Time;
use crate::support::text;

pub const FILE_NAME: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";

/// The keys that have no bearing on verdicts.
const DESCRIPTIVE_KEYS: [&str; 8] = [
    "probid",
    "short-name",
    "externalid",
    "cid",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
];
/// What `special_run` and `special_compare` say when they ask for nothing special.
const USUAL_PROGRAMS: [&str; 3] = ["", "run", "compare"];
const QUOTED_WIDTH: usize = 60;

/// A `key = value` of the INI file.
struct Assignment {
    key: String,
    value: String,
    line: usize,
}

/// Fills in what the package's own settings leave open.
pub fn add_settings(root: &Path, package: &mut Package) -> Result<()> {
    read_time_limit_file(root.join(TIME_LIMIT_FILE), package)?;
    read_ini_file(root.join(FILE_NAME), package)
}

fn read_time_limit_file(path: PathBuf, package: &mut Package) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    if package.settings.time_limit.is_none() {
        let message = "this file is not part of the format; its time limit is used";
        let finding = Finding::new(Code::PackageDeviation, &path, message);
        package.findings.push(finding);
    }
    offer_time_limit(&text::read_text(&path)?, &path, 1, package)?;
    package.other_files.push(path);
    Ok(())
}

fn read_ini_file(path: PathBuf, package: &mut Package) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    for Assignment { key, value, line } in assignments(&text::read_text(&path)?, &path)? {
        match key.as_str() {
            "timelimit" => offer_time_limit(&value, &path, line, package)?,
            "name" if package.title.is_empty() => package.title = value,
            "name" => {}
            "special_run" | "special_compare" => {
                if !USUAL_PROGRAMS.contains(&value.as_str()) && !package.judges_output_itself() {
                    package.missing_checker = Some(missing_program(&key, &value, &path, line));
                }
            }
            _ if DESCRIPTIVE_KEYS.contains(&key.as_str()) => {}
            _ => {
                let message = "this key is not known, and is passed over";
                let finding = Finding::new(Code::PackageDeviation, &path, message);
                let help = "the key for the time limit is `timelimit`";
                package.findings.push(finding.on_line(line).with_help(help));
            }
        }
    }
    package.other_files.push(path);
    Ok(())
}

/// The first limit that is given counts.
fn offer_time_limit(text: &str, path: &Path, line: usize, package: &mut Package) -> Result<()> {
    let offered = quoted(text.trim()).parse::<Time>();
    let Some(limit) = package.settings.time_limit else {
        let limit = offered.map_err(|cause| Error::at_line(path, line, cause))?;
        package.settings.time_limit = Some(limit);
        return Ok(());
    };
    if offered != Ok(limit) {
        let message = format!("this time limit is passed over, since {limit} is already given");
        let finding = Finding::new(Code::PackageDeviation, path, message);
        package.findings.push(finding.on_line(line));
    }
    Ok(())
}

/// Such a program is kept on the DOMjudge server.
fn missing_program(key: &str, name: &str, path: &Path, line: usize) -> Error {
    let message = format!(
        "`{key}` names `{}`, a program that is not in the package",
        quoted(name)
    );
    let help = "add it as the output validator, or compare output with the answers by giving \
                --compare tokens or --tolerance";
    Error::at_line(path, line, message).with_help(help)
}

/// An INI library would not give the line of a value, which an error has to name.
fn assignments(content: &str, path: &Path) -> Result<Vec<Assignment>> {
    let mut found = Vec::new();
    let mut lines = (1..).zip(content.lines());
    while let Some((line, text)) = lines.next() {
        let text = text.trim();
        if text.is_empty() || text.starts_with([';', '#', '[']) {
            continue;
        }
        let Some((key, rest)) = text.split_once('=') else {
            let error = Error::at_line(path, line, "expected a line of the form `key = value`");
            return Err(error.with_help("correct this line, or start it with `;`"));
        };
        let mut later_lines = lines.by_ref().map(|(_, text)| text);
        let Some(value) = value_of(rest.trim(), &mut later_lines) else {
            let error = Error::at_line(path, line, "this quote is never closed");
            return Err(error.with_help("close it"));
        };
        let key = key.trim().to_lowercase();
        found.push(Assignment { key, value, line });
    }
    Ok(found)
}

/// A value in quotes may go on over several lines. Any other ends where a comment starts.
fn value_of<'a>(start: &'a str, later_lines: &mut impl Iterator<Item = &'a str>) -> Option<String> {
    let Some(quote) = start
        .chars()
        .next()
        .filter(|first| ['"', '\''].contains(first))
    else {
        let before_comment = start.split(';').next().unwrap_or_default();
        return Some(before_comment.trim().to_owned());
    };
    let mut value = String::new();
    let mut rest = &start[1..];
    loop {
        if let Some((end, _)) = rest.split_once(quote) {
            return Some(value + end);
        }
        value = value + rest + " ";
        rest = later_lines.next()?;
    }
}

fn quoted(text: &str) -> String {
    text::quote(text.as_bytes(), QUOTED_WIDTH)
}
