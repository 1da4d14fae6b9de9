//! Finds an input that a student may be shown in place of the hidden test that they failed.

use std::time::Duration;

use crate::execute::Entry;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::tools::Case;
use crate::workflow::stress;

/// Shrinking often ends on the same few inputs, so more tries would seldom help.
const TRIES: u32 = 3;

/// A student who failed a sample already has an input to work on.
pub fn would_help(entry: &Entry<'_>, result: &SubmissionResult) -> bool {
    let problem = entry.judge.problem();
    !problem.generators.is_empty()
        && (problem.has_reference() || problem.is_dialogue())
        && result.failures().all(|test| !test.sample)
        && result
            .failures()
            .any(|test| matches!(test.verdict, Verdict::WrongAnswer | Verdict::RunTimeError))
}

pub fn find(entry: &Entry<'_>, budget: Duration) -> Result<Option<TestResult>> {
    let built = entry.judge.tools.host.builder.build(&entry.source);
    let program = built.map_err(|error| error.into_error("submission", &entry.source))?;
    for attempt in 0..TRIES {
        let seed = 1_000_003 * u64::from(attempt + 1);
        match stress::counterexample(entry.judge, &program, budget, seed)? {
            Some(found) if is_hidden(&found.case, entry.cases)? => {}
            found => return Ok(found.map(|found| found.result)),
        }
    }
    Ok(None)
}

/// White space aside.
fn is_hidden(found: &Case<'_>, cases: &[Case<'_>]) -> Result<bool> {
    fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
    }
    let input = found.input.bytes()?;
    for case in cases.iter().filter(|case| !case.is_sample) {
        if tokens(&case.input.start(8 * input.len() as u64 + 4096)?).eq(tokens(&input)) {
            return Ok(true);
        }
    }
    Ok(false)
}
