//! Works out the time limit of a package that gives none, from its own solutions.

use std::time::Duration;

use super::{Entry, Judge, judge_each};
use crate::host::workspace::Host;
use crate::model::verdict::Verdict;
use crate::package::Problem;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::Time;
use crate::support::text;

/// The limit under which the solutions are timed.
const GENEROUS: Duration = Duration::from_secs(60);

/// Sets the limit if it has to be derived, and gives the arithmetic.
/// The measurement is cached, so that the limit stays the same from one command to the next.
pub fn settle_time_limit(host: &Host, problem: &mut Problem) -> Result<Option<String>> {
    if !std::mem::take(&mut problem.timing.is_derived) {
        return Ok(None);
    }
    let Some((slowest, witness)) = slowest_run(host, problem)? else {
        let limit = problem.settings.time();
        return Ok(Some(format!(
            "{}: no accepted solution could be timed, so the time limit is {limit}; set another with --time-limit",
            problem.id
        )));
    };
    let timing = problem.timing;
    let limit = Time(timing.limit_for(slowest));
    problem.settings.time_limit = Some(limit);
    let (margin, product) = (
        text::number(timing.accepted_margin),
        Time(slowest.mul_f64(timing.accepted_margin)),
    );
    let arithmetic = format!(
        "{} ({witness}) × {margin} = {product}, up to a multiple of {}",
        Time(slowest),
        Time(timing.resolution)
    );
    Ok(Some(format!(
        "{}: time limit {limit}, from {arithmetic}",
        problem.id
    )))
}

fn slowest_run(host: &Host, problem: &Problem) -> Result<Option<(Duration, String)>> {
    let judge = Judge {
        time_limit: GENEROUS,
        ..Judge::new(host, problem)?
    };
    let cases = judge.tools.cases()?;
    let mut key = Digest::default()
        .with("slowest run")
        .with(judge.fingerprint(&cases)?);
    let mut entries = Vec::new();
    for bundled in &problem.submissions {
        if cases
            .iter()
            .any(|case| bundled.expectation.must_finish(&case.name))
            && let Ok(fingerprint) = host.builder.fingerprint(&bundled.source)
        {
            key = key.with(fingerprint).with(&bundled.name);
            entries.push(Entry::bundled(
                &judge,
                &cases,
                bundled,
                !bundled.expectation.is_accepted(),
            ));
        }
    }
    let entry = host.cache.get_or_fill(&key, |folder| {
        let mut slowest = None;
        for (entry, result) in entries.iter().zip(judge_each(&entries)?) {
            let Ok(result) = result else { continue };
            if result.verdict == Verdict::JudgeError {
                let error = Error::host(format!(
                    "cannot time {}: {}",
                    entry.name,
                    result.message.as_deref().unwrap_or_default()
                ));
                return Err(error.with_help("mend that, or give the limit with --time-limit"));
            }

            let bears = |name: &str| {
                entry
                    .expectation
                    .is_some_and(|expectation| expectation.must_finish(name))
            };
            let runs = result
                .tests
                .iter()
                .filter(|test| bears(&test.name) && test.verdict != Verdict::TimeLimit);
            slowest = slowest.max(
                runs.map(|test| {
                    (
                        judge.unscaled(&result, test.cpu_ms()).as_millis(),
                        format!("{} on {}", entry.name, test.name),
                    )
                })
                .max(),
            );
        }
        files::write(
            &folder.join("slowest"),
            slowest
                .map(|(millis, witness)| format!("{millis} {witness}"))
                .unwrap_or_default(),
        )
    })?;
    let saved = text::read_text(&entry.join("slowest"))?;
    Ok(saved.trim().split_once(' ').and_then(|(millis, witness)| {
        Some((Duration::from_millis(millis.parse().ok()?), witness.into()))
    }))
}
