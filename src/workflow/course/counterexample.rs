//! Finds an input that a student may be shown in place of the hidden test that they failed.

use std::time::{Duration, Instant};

use super::journal::Record;
use crate::execute::{Task, Test};
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::workflow::stress::Search;

/// One search for each. Shrinking often ends on the same few inputs, so more would seldom help.
const SEEDS: [u64; 3] = [1_000_003, 2_000_006, 3_000_009];

/// A student who failed a sample already has an input to work on.
pub fn would_help(task: &Task<'_>, result: &SubmissionResult) -> bool {
    let plan = task.executor.plan;
    let can_search = !plan.tools.families().is_empty() && plan.can_judge_fresh_inputs();
    let shows_on_small_input =
        |test: &TestResult| matches!(test.verdict, Verdict::WrongAnswer | Verdict::RunTimeError);
    can_search
        && result.verdict != Verdict::JudgeError
        && result.failures().all(|test| !test.sample)
        && result.failures().any(shows_on_small_input)
}

pub enum Renewal {
    Searched,
    StillHolds,
}

/// Searches unless the record has the outcome of the same search with the same tools.
pub fn renew(record: &mut Record, task: &Task<'_>, budget: Duration) -> Result<Renewal> {
    let tools = task
        .executor
        .plan
        .tools
        .prepare(&task.executor.maker.runner)?;
    let search = Some(tools.with(budget).hex());
    if record.search == search {
        return Ok(Renewal::StillHolds);
    }
    record.counterexample = find(task, budget)?;
    record.search = search;
    Ok(Renewal::Searched)
}

fn find(task: &Task<'_>, budget: Duration) -> Result<Option<TestResult>> {
    let built = task.executor.build_submission(&task.source, task.tests);
    let program = built.map_err(|error| error.into_error("submission", &task.source))?;
    for seed in SEEDS {
        let search = Search::new(task.executor, None, seed)?;
        let searched = search.find(&program, 0..usize::MAX, Instant::now() + budget, &|| {})?;
        let Some(found) = searched.counterexample else {
            break;
        };
        let shrunk = search.shrink(&program, found, Instant::now() + budget)?;
        if !is_a_hidden_input(&shrunk.test.input().bytes()?, task.tests)? {
            return Ok(Some(shrunk.result));
        }
    }
    Ok(None)
}

/// White space aside.
fn is_a_hidden_input(input: &[u8], tests: &[Test]) -> Result<bool> {
    // Enough of a hidden input to hold the same tokens, however it is spaced.
    let enough = 8 * input.len() as u64 + 4096;
    for test in tests.iter().filter(|test| !test.is_sample) {
        if tokens(&test.input().start(enough)?).eq(tokens(input)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}
