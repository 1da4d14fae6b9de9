//! Measures a test set against faults planted in the accepted solutions, and finds tests for those it misses.

mod hunt;
mod mutate;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::mutate::Mutation;
use crate::build::{BuildError, Program, Source};
use crate::execute::Judge;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text;
use crate::tools::Case;
use crate::workflow::stress::Search;

/// Waiting out the real limit on every endless loop would take most of the budget. So a mutant
/// counts as caught once it takes this many times as long as its original, plus a little.
const SLOWDOWN: u32 = 10;
const SLACK: Duration = Duration::from_millis(200);
/// The rest of the budget is for the survivors.
const SHARE_FOR_TESTS: f64 = 0.6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "fate", rename_all = "kebab-case")]
pub enum Fate {
    NotTried,
    DoesNotCompile,
    Caught {
        test: String,
    },
    NewlyCaught {
        test: String,
    },
    /// Which is not to say that there is none.
    NoDifferenceFound {
        inputs_tried: usize,
    },
}

#[derive(Serialize)]
pub struct Mutant {
    pub solution: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(Default)]
pub struct Hardened<'a> {
    pub mutants: Vec<Mutant>,
    pub new_tests: Vec<Case<'a>>,
    /// Solutions that were passed over, and why.
    pub notes: Vec<String>,
}

/// An accepted solution that can be mutated.
struct Original {
    name: String,
    source: Source,
    code: String,
    mutations: Vec<Mutation>,
    program: Arc<Program>,
    /// The tests, quickest first, each with the time that a mutant gets for it.
    allowances: Vec<(usize, Duration)>,
}

/// A mutant that passes every test.
struct Survivor<'a> {
    index: usize,
    original: &'a Original,
    program: Program,
}

pub fn harden<'a>(
    search: &Search<'a>,
    cases: &[Case<'_>],
    budget: Duration,
    on_step: &(dyn Fn(String) + Sync),
) -> Result<Hardened<'a>> {
    let (judge, mut hardened) = (search.judge, Hardened::default());
    on_step("timing the accepted solutions".into());
    let originals = originals(judge, cases, &mut hardened.notes)?;
    let mut plan: Vec<(&Original, &Mutation)> = originals
        .iter()
        .flat_map(|original| {
            original
                .mutations
                .iter()
                .map(move |mutation| (original, mutation))
        })
        .collect();
    // In a scattered order, so that a short budget still samples all solutions from top to bottom.
    plan.sort_by_key(|(original, mutation)| {
        (mutation.range.start as u64 + original.code.len() as u64 + search.seed % 65_536)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });

    let started = Instant::now();
    let numbered: Vec<_> = plan.iter().enumerate().collect();
    let outcomes = parallel::map(search.jobs, &numbered, |&(index, &(original, mutation))| {
        if started.elapsed() > budget.mul_f64(SHARE_FOR_TESTS) {
            return Ok((Fate::NotTried, None));
        }
        on_step(format!("testing mutant {} of {}", index + 1, plan.len()));
        let program = match judge.tools.host.builder.build(&Source {
            text: Some(mutation.apply(&original.code).into()),
            ..original.source.clone()
        }) {
            Ok(program) => program,
            Err(BuildError::Rejected(_)) => return Ok((Fate::DoesNotCompile, None)),
            Err(other) => return Err(other.into_error("mutant of", &original.source)),
        };
        for &(test, allowance) in &original.allowances {
            if is_failure(&judge.try_case_within(allowance, &program, &cases[test])?)? {
                return Ok((
                    Fate::Caught {
                        test: cases[test].name.clone(),
                    },
                    None,
                ));
            }
        }
        Ok((
            Fate::NoDifferenceFound { inputs_tried: 0 },
            Some(Survivor {
                index,
                original,
                program,
            }),
        ))
    })?;
    let (mut fates, survivors): (Vec<Fate>, Vec<_>) = outcomes.into_iter().unzip();
    let survivors: Vec<Survivor<'_>> = survivors.into_iter().flatten().collect();
    let deadline =
        (started + budget).max(Instant::now() + budget.mul_f64(1.0 - SHARE_FOR_TESTS) / 2);
    hardened.new_tests = hunt::hunt(search, &survivors, &mut fates, deadline, on_step)?;

    let in_order: BTreeMap<_, _> = plan
        .into_iter()
        .zip(fates)
        .enumerate()
        .map(|(index, ((original, mutation), fate))| {
            let (line, before, after) = mutation.change_in(&original.code);
            (
                (&original.name, mutation.range.start, index),
                Mutant {
                    solution: original.name.clone(),
                    line,
                    before,
                    after,
                    fate,
                },
            )
        })
        .collect();
    hardened.mutants = in_order.into_values().collect();
    Ok(hardened)
}

fn is_failure(result: &TestResult) -> Result<bool> {
    match result.verdict {
        Verdict::JudgeError => Err(Error::host(result.message.as_deref().unwrap_or_default())),
        verdict => Ok(!verdict.is_accepted()),
    }
}

fn originals(
    judge: &Judge<'_>,
    cases: &[Case<'_>],
    notes: &mut Vec<String>,
) -> Result<Vec<Original>> {
    let problem = judge.problem();
    let accepted = problem
        .submissions
        .iter()
        .filter(|bundled| bundled.expectation.is_accepted());
    let mut sources: Vec<(String, &Source)> = accepted
        .map(|bundled| (bundled.name.clone(), &bundled.source))
        .collect();
    let reference = problem.reference.iter().filter(|reference| {
        sources
            .iter()
            .all(|(_, source)| source.path != reference.path)
    });
    sources.extend(
        reference
            .map(|source| {
                (
                    crate::support::files::relative(&source.path, &problem.root),
                    source,
                )
            })
            .collect::<Vec<_>>(),
    );
    let outcomes = parallel::map(judge.tools.host.jobs, &sources, |(name, source)| {
        original(judge, cases, name, source)
    })?;
    let mut originals = Vec::new();
    for ((name, _), outcome) in sources.iter().zip(outcomes) {
        match outcome {
            Ok(original) => originals.push(original),
            Err(reason) => notes.push(format!("{name} is not mutated: {reason}")),
        }
    }
    if originals.is_empty() {
        let error = Error::input(
            format!(
                "{} has no accepted solution to mutate\n{}",
                problem.id,
                notes.join("\n")
            )
            .trim_end(),
        );
        return Err(error
            .with_help("put one file of C, C++, Python, Java or Rust in submissions/accepted/"));
    }
    Ok(originals)
}

/// The inner error says why this solution is of no use.
fn original(
    judge: &Judge<'_>,
    cases: &[Case<'_>],
    name: &str,
    source: &Source,
) -> Result<Result<Original, String>> {
    let builder = &judge.tools.host.builder;
    let language = builder
        .languages
        .of_file(&source.path)
        .filter(|_| source.path.is_file());
    let code = language
        .map(|_| text::read_text(&source.path))
        .transpose()?
        .unwrap_or_default();
    let Some(mutations) = language.and_then(|language| {
        mutate::mutations(language.like.as_ref().unwrap_or(&language.id), &code)
    }) else {
        return Ok(Err(
            "only single files of C, C++, Python, Java and Rust are".into(),
        ));
    };
    let program = match builder.build(source) {
        Ok(program) => Arc::new(program),
        Err(BuildError::Failed(error)) => return Err(error),
        Err(other) => return Ok(Err(other.skip_reason())),
    };
    let mut allowances = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let result = judge.try_case(&program, case, &|| false)?;
        if is_failure(&result)? {
            return Ok(Err(format!("it gets {} on {}", result.verdict, case.name)));
        }
        allowances.push((
            index,
            (Duration::from_millis(result.cpu_ms()) * SLOWDOWN + SLACK).min(judge.time_limit),
        ));
    }
    allowances.sort_by_key(|(_, allowance)| allowance.as_millis().ilog2());
    Ok(Ok(Original {
        name: name.into(),
        source: source.clone(),
        code,
        mutations,
        program,
        allowances,
    }))
}
