//! `harden`: measures a test set against faults planted in the accepted solutions, and finds tests
//! for those that it misses.

mod hunt;
mod mutate;
mod original;
mod slow;

use std::path::Path;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use self::mutate::Mutation;
use self::original::Original;
use self::slow::SlowHunt;
pub use self::slow::SlowSolution;
use super::stress::{Search, has_failed};
use super::{Judge, Observer, Stage, settle, warn_of_deviations};
use crate::build::{BuildError, Program, Source};
use crate::execute::{Executor, Plan, Test};
use crate::model::results::SCHEMA;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::files;
use crate::tools::Family;

/// The part of the budget for running mutants on the tests. The rest is for hunting the survivors.
const SHARE_FOR_TESTS: f64 = 0.6;

pub struct HardenRequest<'a> {
    pub plan: &'a Plan,
    /// About how long to spend on mutants.
    pub budget: Duration,
    pub seed: u64,
    /// Where to save the new tests.
    pub folder: Option<&'a Path>,
}

/// What `judge harden --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct HardenReport {
    /// The version of this format: 1.
    pub schema: u32,
    pub problem: String,
    pub mutants: Vec<Mutant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slow_solutions: Vec<SlowSolution>,
    /// The names of the tests that catch what the problem's own miss.
    pub new_tests: Vec<String>,
    /// How many tests the problem has.
    #[serde(skip)]
    pub test_count: usize,
}

/// An accepted solution with one line changed.
#[derive(Serialize, JsonSchema)]
pub struct Mutant {
    pub solution: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "fate", rename_all = "kebab-case")]
pub enum Fate {
    /// Time ran out first.
    NotTried,
    DoesNotCompile,
    /// By one of the problem's own tests.
    Caught {
        test: String,
    },
    /// By one of the new tests.
    NewlyCaught {
        test: String,
    },
    /// Which is not to say that there is none.
    NoDifferenceFound {
        inputs_tried: usize,
    },
}

/// One fault in one solution, and what has become of it.
struct PlantedFault<'a> {
    original: &'a Original,
    mutation: &'a Mutation,
    fate: Fate,
    /// Kept only if it passes every test.
    survivor: Option<Program>,
}

impl Judge {
    pub(crate) fn harden(
        &self,
        request: &HardenRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<HardenReport> {
        warn_of_deviations(request.plan, observer);
        // A missing generator is reported before any slow work.
        request.plan.families(None)?;
        if let Some(folder) = request.folder {
            files::ensure_writable(folder)?;
        }
        let host = self.start_host(&[request.plan], observer, cancel)?;
        let plan = settle(request.plan, &host, observer)?;
        let executor = Executor::new(&host, &plan)?;
        let search = Search::new(&executor, request.seed)?;

        let stage = Stage::begin(observer, "preparing the tests");
        let tests = executor.maker.all_tests()?;
        search.prepare(observer)?;
        stage.doing("timing the accepted solutions");
        let originals = original::find_all(&executor, &tests, observer)?;

        let started = Instant::now();
        let budget = request.budget;
        let mut faults = try_on_tests(
            &search,
            &originals,
            &tests,
            started + budget.mul_f64(SHARE_FOR_TESTS),
            &stage,
        )?;
        // Slow builds may have used up the budget, but the survivors get some time all the same.
        let least_time = budget.mul_f64(1.0 - SHARE_FOR_TESTS) / 2;
        let deadline = (started + budget).max(Instant::now() + least_time);
        let mut new_tests = hunt::hunt(&search, &mut faults, deadline, &stage)?;
        let slow_hunt = SlowHunt {
            search: &search,
            tests: &tests,
            originals: &originals,
            budget_for_each: least_time,
        };
        let slow_solutions = slow_hunt.go(&mut new_tests, &stage, observer)?;

        if let Some(folder) = request.folder {
            for test in &new_tests {
                test.save_beside_others(folder)?;
            }
        }
        faults.sort_by_key(|fault| (&fault.original.name, fault.mutation.range.start));
        Ok(HardenReport {
            schema: SCHEMA,
            problem: plan.id().to_owned(),
            mutants: faults.into_iter().map(PlantedFault::into_mutant).collect(),
            slow_solutions,
            new_tests: new_tests.into_iter().map(|test| test.name).collect(),
            test_count: tests.len(),
        })
    }
}

fn try_on_tests<'a>(
    search: &Search<'_>,
    originals: &'a [Original],
    tests: &[Test],
    deadline: Instant,
    stage: &Stage<'_>,
) -> Result<Vec<PlantedFault<'a>>> {
    let mut planted = Vec::new();
    for original in originals {
        planted.extend(
            original
                .mutations
                .iter()
                .map(|mutation| (original, mutation)),
        );
    }
    // In a scattered order, so that a short budget still samples all solutions from top to bottom.
    planted.sort_by_key(|(original, mutation)| {
        let position = mutation.range.start + original.code.len();
        Family::scatter(position as u64 + search.sequence.seed % 65_536)
    });

    let numbers: Vec<usize> = (0..planted.len()).collect();
    search.pool.map(&numbers, |&number| {
        let (original, mutation) = planted[number];
        let mut fault = PlantedFault {
            original,
            mutation,
            fate: Fate::NotTried,
            survivor: None,
        };
        if Instant::now() <= deadline {
            stage.doing(&format!(
                "testing mutant {} of {}",
                number + 1,
                planted.len()
            ));
            fault.try_on(search.executor, tests)?;
        }
        Ok(fault)
    })
}

impl PlantedFault<'_> {
    fn try_on(&mut self, executor: &Executor<'_>, tests: &[Test]) -> Result<()> {
        let original = self.original;
        let source = Source {
            text: Some(self.mutation.apply(&original.code).into()),
            ..original.source.clone()
        };
        let program = match executor.host.builder.build(&source) {
            Ok(program) => program,
            Err(BuildError::Rejected(_)) => {
                self.fate = Fate::DoesNotCompile;
                return Ok(());
            }
            Err(other) => return Err(other.into_error("mutant of", &original.source)),
        };
        for allowance in &original.allowances {
            let test = &tests[allowance.test];
            if has_failed(&executor.run_test_within(allowance.time, &program, test)?)? {
                self.fate = Fate::Caught {
                    test: test.name.clone(),
                };
                return Ok(());
            }
        }
        self.fate = Fate::NoDifferenceFound { inputs_tried: 0 };
        self.survivor = Some(program);
        Ok(())
    }

    fn into_mutant(self) -> Mutant {
        let line = self.mutation.change_in(&self.original.code);
        Mutant {
            solution: self.original.name.clone(),
            line: line.number,
            before: line.before,
            after: line.after,
            fate: self.fate,
        }
    }
}
