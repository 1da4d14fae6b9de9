//! Works out the time limit of a package that gives none, from its own solutions.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::executor::Executor;
use super::plan::Plan;
use super::scheduler::judge_each;
use super::task::Task;
use crate::host::Host;
use crate::model::results::SubmissionResult;
use crate::model::verdict::Verdict;
use crate::package::{DeclaredTest, Expectation};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::Time;
use crate::support::{files, text};

/// The limit under which the solutions are timed.
const GENEROUS_LIMIT: Time = Time(Duration::from_secs(60));
const CACHED_FILE: &str = "slowest.json";

/// Ordered by time first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TimedRun {
    /// With the language's factor taken out.
    pub time: Duration,
    pub submission: String,
    pub test: String,
}

pub struct DerivedLimit {
    pub limit: Time,
    /// How it comes about, for a note.
    pub explanation: String,
}

/// The measurement is cached, so that the limit stays the same from one command to the next.
pub fn derive_time_limit(host: &Host, plan: &Plan) -> Result<DerivedLimit> {
    let id = plan.id();
    let Some(slowest) = cached_slowest_run(host, plan)? else {
        let limit = plan.settings.time();
        let explanation = format!(
            "{id}: no accepted solution could be timed, so the time limit is {limit}; set \
             another with --time-limit"
        );
        return Ok(DerivedLimit { limit, explanation });
    };
    let timing = plan.package.timing;
    let limit = Time(timing.limit_for(slowest.time));
    let explanation = format!(
        "{id}: time limit {limit}, from {} ({} on {}) × {} = {}, up to a multiple of {}",
        Time(slowest.time),
        slowest.submission,
        slowest.test,
        text::number(timing.accepted_margin),
        Time(slowest.time.mul_f64(timing.accepted_margin)),
        Time(timing.resolution),
    );
    Ok(DerivedLimit { limit, explanation })
}

/// The slowest of a submission's runs for which the time limit has to leave room.
pub fn slowest_required_run(
    executor: &Executor<'_>,
    expectation: &Expectation,
    result: &SubmissionResult,
) -> Option<TimedRun> {
    let has_own_limit = |test: &&DeclaredTest| {
        let mut scenario = test.rules.scenario.iter();
        scenario.any(|scenario| scenario.time_limit.is_some() || scenario.suite.is_some())
    };
    let apart = executor.plan.tests.iter().filter(has_own_limit);
    let apart: HashSet<&String> = apart.map(|test| &test.name).collect();
    result
        .tests
        .iter()
        .filter(|test| !apart.contains(&test.name))
        .filter(|test| expectation.must_finish(&test.name) && test.verdict != Verdict::TimeLimit)
        .map(|test| TimedRun {
            time: executor.unscaled(result, test.cpu_ms()),
            submission: result.submission.clone(),
            test: test.name.clone(),
        })
        .max()
}

fn cached_slowest_run(host: &Host, plan: &Plan) -> Result<Option<TimedRun>> {
    let plan = plan.clone().with_time_limit(GENEROUS_LIMIT);
    let executor = Executor::new(host, &plan)?;
    let tests = executor.maker.all_tests()?;

    let mut key = Digest::of("slowest run").with(executor.fingerprint(&tests)?);
    let mut tasks = Vec::new();
    for submission in &plan.package.submissions {
        let expectation = &submission.expectation;
        if tests.iter().any(|test| expectation.must_finish(&test.name))
            && let Ok(identity) = host.builder.identify(&submission.source)
        {
            key.add(identity.fingerprint);
            key.add(&submission.name);
            tasks.push(Task::of_jury(
                &executor,
                &tests,
                submission,
                !expectation.is_accepted(),
            ));
        }
    }

    let entry = host.cache.get_or_fill(&key, |folder| {
        let json = serde_json::to_vec(&measure(&tasks)?).writing(folder)?;
        files::write(&folder.join(CACHED_FILE), json)
    })?;
    let path = entry.join(CACHED_FILE);
    serde_json::from_slice(&fs::read(&path).reading(&path)?).reading(&path)
}

fn measure(tasks: &[Task<'_>]) -> Result<Option<TimedRun>> {
    let mut slowest = None;
    for (task, outcome) in tasks.iter().zip(judge_each(tasks)?) {
        let (Ok(result), Some(expectation)) = (outcome, task.expectation) else {
            continue;
        };
        if result.verdict == Verdict::JudgeError {
            let error = Error::host(result.message.unwrap_or_default())
                .about(format!("cannot time {}", task.name));
            return Err(error.with_help("mend that, or give the limit with --time-limit"));
        }
        slowest = slowest.max(slowest_required_run(task.executor, expectation, &result));
    }
    Ok(slowest)
}
