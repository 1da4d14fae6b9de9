//! The accepted solutions that faults can be planted in.

use std::time::Duration;

use super::mutate::{self, Mutation};
use crate::build::{BuildError, Program, Source};
use crate::execute::{Executor, Plan, Test};
use crate::support::error::{Error, Result};
use crate::support::{files, text};
use crate::workflow::Observer;
use crate::workflow::stress::has_failed;

/// Waiting out the real limit on every endless loop would take most of the budget. So a mutant
/// counts as caught once it takes this many times as long as its original, plus a little.
const SLOWDOWN: u32 = 10;
const SLACK: Duration = Duration::from_millis(200);

pub struct Original {
    pub name: String,
    pub source: Source,
    pub code: String,
    pub mutations: Vec<Mutation>,
    pub program: Program,
    /// One for each test, the quickest first.
    pub allowances: Vec<Allowance>,
}

/// The time that a mutant gets for the test with this index.
pub struct Allowance {
    pub test: usize,
    pub time: Duration,
}

enum Suitability {
    Suitable(Box<Original>),
    /// With the reason.
    Unsuitable(String),
}

/// There is at least one. `observer` is told which solutions are passed over, and why.
pub fn find_all(
    executor: &Executor<'_>,
    tests: &[Test],
    observer: &dyn Observer,
) -> Result<Vec<Original>> {
    let solutions = accepted_solutions(executor.plan);
    let suitabilities = executor.host.pool().map(&solutions, |(name, source)| {
        examine(executor, tests, name, source)
    })?;
    let mut originals = Vec::new();
    let mut notes = Vec::new();
    for ((name, _), suitability) in solutions.iter().zip(suitabilities) {
        match suitability {
            Suitability::Suitable(original) => originals.push(*original),
            Suitability::Unsuitable(reason) => {
                notes.push(format!("{name} is not mutated: {reason}"))
            }
        }
    }
    if originals.is_empty() {
        let message = format!(
            "{} has no accepted solution to mutate\n{}",
            executor.plan.id(),
            notes.join("\n")
        );
        let help = "put one file of C, C++, Python, Java or Rust in submissions/accepted/";
        return Err(Error::input(message.trim_end()).with_help(help));
    }
    for note in &notes {
        observer.note(note);
    }
    Ok(originals)
}

/// The accepted submissions, and the reference unless it is one of them.
fn accepted_solutions(plan: &Plan) -> Vec<(String, &Source)> {
    let mut solutions = Vec::new();
    for submission in &plan.package.submissions {
        if submission.expectation.is_accepted() {
            solutions.push((submission.name.clone(), &submission.source));
        }
    }
    if let Some(reference) = plan
        .tools
        .solver
        .as_ref()
        .and_then(|solver| solver.source())
        && solutions
            .iter()
            .all(|(_, source)| source.path != reference.path)
    {
        solutions.push((
            files::relative(&reference.path, &plan.package.root),
            reference,
        ));
    }
    solutions
}

fn examine(
    executor: &Executor<'_>,
    tests: &[Test],
    name: &str,
    source: &Source,
) -> Result<Suitability> {
    let Some((code, mutations)) = read_mutations(executor, source)? else {
        return Ok(Suitability::Unsuitable(
            "only single files of C, C++, Python, Java and Rust are".to_owned(),
        ));
    };
    let program = match executor.host.builder.build(source) {
        Ok(program) => program,
        Err(BuildError::Failed(error)) => return Err(error),
        Err(other) => return Ok(Suitability::Unsuitable(other.skip_reason())),
    };
    let mut allowances = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let result = executor.run_test(&program, test)?;
        if has_failed(&result)? {
            let mut reason = format!("it gets {} on {}", result.verdict, test.name);
            reason.extend(result.message.map(|message| format!(": {message}")));
            return Ok(Suitability::Unsuitable(reason));
        }
        let time = Duration::from_millis(result.cpu_ms()) * SLOWDOWN + SLACK;
        allowances.push(Allowance {
            test: index,
            time: time.min(executor.time_limit()),
        });
    }
    // By order of magnitude only, so that noise in the times does not change which test catches a
    // mutant.
    allowances.sort_by_key(|allowance| allowance.time.as_millis().ilog2());
    Ok(Suitability::Suitable(Box::new(Original {
        name: name.to_owned(),
        source: source.clone(),
        code,
        mutations,
        program,
        allowances,
    })))
}

/// The code and its mutations, if it is one file in a language that can be mutated.
fn read_mutations(
    executor: &Executor<'_>,
    source: &Source,
) -> Result<Option<(String, Vec<Mutation>)>> {
    let Some(language) = executor.host.builder.languages.of_file(&source.path) else {
        return Ok(None);
    };
    if !source.path.is_file() {
        return Ok(None);
    }
    let code = text::read_text(&source.path)?;
    let mutations = mutate::mutations(language.like.as_ref().unwrap_or(&language.id), &code);
    Ok(mutations.map(|mutations| (code, mutations)))
}
