//! The result of a test whose own build of the submission has failed.

use super::session::Session;
use super::test::Test;
use crate::build::Program;
use crate::model::results::{Evidence, TestResult};
use crate::model::verdict::Verdict;

const WITHHELD: &str = "the hidden unit tests do not compile with the submission; often a name or a \
                        signature is not the one that the assignment asks for";

/// A compiler quotes the lines of the tests, so students read only what it says of their own files
/// unless the suite is public.
pub fn compile_error(
    test: &Test,
    submission: &Program,
    messages: &str,
    session: &Session,
) -> TestResult {
    let mut result = TestResult {
        score: test.points.if_rejected,
        message: Some("the unit tests do not compile with the submission".to_owned()),
        ..test.bare_result(Verdict::CompileError)
    };
    let for_students = if test.is_sample {
        messages.to_owned()
    } else {
        about_own_files(messages, submission)
    };
    if for_students != messages {
        result.evidence = Some(Box::new(Evidence {
            stderr: messages.to_owned(),
            ..Evidence::default()
        }));
    }
    session.compile_messages.get_or_init(|| for_students);
    result
}

/// Each message starts with `FILE:LINE:`, and is followed by lines that quote that file.
fn about_own_files(messages: &str, submission: &Program) -> String {
    let mut kept = Vec::new();
    let mut is_own = false;
    for line in messages.lines() {
        let mut parts = line.split(':');
        let file = parts.next().unwrap_or_default();
        let has_line_number = parts
            .next()
            .is_some_and(|number| number.parse::<usize>().is_ok());
        let starts_a_message = has_line_number || !line.starts_with(' ');
        if starts_a_message {
            is_own = has_line_number && submission.has_own_code(file);
        }
        if is_own {
            kept.push(line);
        }
    }
    if !kept.iter().any(|line| line.contains("error")) {
        return WITHHELD.to_owned();
    }
    kept.join("\n")
}
