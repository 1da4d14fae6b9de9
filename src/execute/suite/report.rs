//! Reads JUnit XML, which all four frameworks write, each a little differently.

use crate::build::Program;
use crate::model::suite::Framework;
use crate::support::text;
use crate::support::xml::Element;

const MESSAGE_WIDTH: usize = 200;
const ACCOUNT_LINES: usize = 12;
/// Their frames would push the submission's own out of sight.
const JAVA_LIBRARIES: [&str; 3] = ["at org.junit.", "at java.", "at jdk."];

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Passed,
    Skipped,
    /// An assertion did not hold.
    Failed,
    /// An exception or a crash.
    Broken,
}

#[derive(Debug)]
pub struct CaseResult {
    /// The same in every run of the suite.
    pub id: String,
    pub class: String,
    pub name: String,
    /// JUnit's own name for it, which has all that is needed to ask for it.
    pub unique_id: Option<String>,
    pub ending: Ending,
    /// One line.
    pub message: String,
    /// The assertion or the trace.
    pub account: String,
}

pub fn cases_in(xml: &str, framework: Option<Framework>, program: &Program) -> Vec<CaseResult> {
    let document = Element::parse(xml);
    let in_users_terms =
        |text: &str| String::from_utf8_lossy(&program.in_users_terms(text.as_bytes())).into_owned();
    let cases = document.all("testcase").into_iter();
    cases
        .map(|case| read_case(case, framework, &in_users_terms))
        .collect()
}

fn read_case(
    case: &Element,
    framework: Option<Framework>,
    in_users_terms: &dyn Fn(&str) -> String,
) -> CaseResult {
    let class = case.attribute("classname");
    let name = case.attribute("name");
    let (ending, cause) = if let Some(error) = case.child("error") {
        (Ending::Broken, Some(error))
    } else if let Some(failure) = case.child("failure") {
        (Ending::Failed, Some(failure))
    } else if case.child("skipped").is_some() || case.attribute("status") == "notrun" {
        (Ending::Skipped, None)
    } else {
        (Ending::Passed, None)
    };
    let mut printed = case.text_of("system-out").lines();
    CaseResult {
        // Catch2's class is the name of the executable.
        id: if class.is_empty() || framework == Some(Framework::Catch2) {
            name.to_owned()
        } else {
            format!("{class}.{name}")
        },
        class: class.to_owned(),
        name: name.to_owned(),
        unique_id: printed
            .find_map(|line| line.strip_prefix("unique-id: "))
            .map(String::from),
        ending,
        message: cause.map_or("the case was skipped".to_owned(), |cause| {
            one_line(&in_users_terms(&message_of(cause, framework)))
        }),
        account: cause
            .map(|cause| account_of(&in_users_terms(&cause.text), framework))
            .unwrap_or_default(),
    }
}

fn message_of(cause: &Element, framework: Option<Framework>) -> String {
    let message = cause.attribute("message");
    let mut lines = cause
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    match framework {
        // All that it says of a module that cannot be imported is "collection failure".
        Some(Framework::Pytest) if cause.name == "error" => {
            let last_error = lines.rev().find_map(|line| line.strip_prefix("E "));
            last_error.unwrap_or(message).to_owned()
        }
        Some(Framework::Pytest) => message.lines().next().unwrap_or_default().to_owned(),
        // Its message is the expression alone, without the values.
        Some(Framework::Catch2) => {
            let parts: Vec<&str> = lines
                .filter(|line| *line != "FAILED:" && !line.starts_with("at "))
                .collect();
            parts.join(" ")
        }
        // The first line of an exception has its type too.
        _ if message.is_empty() || cause.name == "error" => {
            lines.next().unwrap_or(message).to_owned()
        }
        _ => message.to_owned(),
    }
}

fn one_line(message: &str) -> String {
    let words: Vec<&str> = message.split_whitespace().take(MESSAGE_WIDTH).collect();
    if words.is_empty() {
        return "the case failed".to_owned();
    }
    text::quote(words.join(" ").as_bytes(), MESSAGE_WIDTH)
}

fn account_of(body: &str, framework: Option<Framework>) -> String {
    let is_filler = |line: &str| {
        let line = line.trim_start();
        line.is_empty() || JAVA_LIBRARIES.iter().any(|start| line.starts_with(start))
    };
    let lines: Vec<&str> = body.lines().filter(|line| !is_filler(line)).collect();
    let account = lines.join("\n");
    match framework {
        Some(Framework::Pytest) => text::tail(account.as_bytes(), ACCOUNT_LINES),
        _ => text::head(account.as_bytes(), ACCOUNT_LINES),
    }
}
