//! Stresses the mutants that pass every test, and picks few new tests that catch all that it can.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::original::Original;
use super::{Fate, PlantedFault};
use crate::build::Program;
use crate::execute::Test;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::text;
use crate::workflow::Stage;
use crate::workflow::stress::{Search, has_failed};

/// Every survivor gets a turn of this length, then one of twice that, and so on.
const FIRST_TURN: Duration = Duration::from_millis(100);
const ENOUGH_INPUTS: usize = 5000;
const TIME_TO_SHRINK: Duration = Duration::from_secs(5);

/// A mutant that passes every test.
#[derive(Clone, Copy)]
struct Survivor<'a> {
    /// Its position among the faults.
    index: usize,
    original: &'a Original,
    program: &'a Program,
    inputs_passed: usize,
    /// How many of the tests found so far it has passed.
    finds_passed: usize,
}

struct Hunt<'a> {
    search: &'a Search<'a>,
    deadline: Instant,
    finds: Mutex<Vec<Test>>,
}

/// A test that was found, with the indexes of the faults that it catches.
struct Find {
    test: Test,
    catches: Vec<usize>,
}

/// Gives the new tests, and settles the fate of each survivor.
pub fn hunt(
    search: &Search<'_>,
    faults: &mut [PlantedFault<'_>],
    deadline: Instant,
    stage: &Stage<'_>,
) -> Result<Vec<Test>> {
    let mut survivors = Vec::new();
    for (index, fault) in faults.iter().enumerate() {
        if let Some(program) = &fault.survivor {
            survivors.push(Survivor {
                index,
                original: fault.original,
                program,
                inputs_passed: 0,
                finds_passed: 0,
            });
        }
    }
    let hunt = Hunt {
        search,
        deadline,
        finds: Mutex::default(),
    };
    let inputs_passed = hunt.stress_in_turns(survivors.clone(), stage)?;
    stage.doing("choosing the new tests");
    let finds = hunt.into_finds(&survivors)?;

    for (index, inputs_tried) in inputs_passed {
        faults[index].fate = Fate::NoDifferenceFound { inputs_tried };
    }
    let mut new_tests = Vec::new();
    for find in fewest_that_catch_all(finds) {
        let test = find.test.named_by_content("harden")?;
        for index in find.catches {
            faults[index].fate = Fate::NewlyCaught {
                test: test.name.clone(),
            };
        }
        new_tests.push(test);
    }
    Ok(new_tests)
}

impl Hunt<'_> {
    /// Gives how many inputs each survivor has passed, by its index.
    fn stress_in_turns(
        &self,
        mut uncaught: Vec<Survivor<'_>>,
        stage: &Stage<'_>,
    ) -> Result<HashMap<usize, usize>> {
        let pool = self.search.pool;
        let mut inputs_passed = HashMap::new();
        let mut turn = FIRST_TURN;
        while Instant::now() < self.deadline
            && uncaught
                .iter()
                .any(|survivor| survivor.inputs_passed < ENOUGH_INPUTS)
        {
            stage.doing(&format!(
                "stressing {}",
                text::count(uncaught.len(), "survivor")
            ));
            let after_turn = pool.map(&uncaught, |survivor| self.take_turn(*survivor, turn))?;
            uncaught = after_turn.into_iter().flatten().collect();
            for survivor in &uncaught {
                inputs_passed.insert(survivor.index, survivor.inputs_passed);
            }
            let time_left = self.deadline.saturating_duration_since(Instant::now());
            let fair_share = time_left * pool.jobs as u32 / uncaught.len().max(1) as u32;
            turn = (turn * 2).min(fair_share).max(FIRST_TURN);
        }
        Ok(inputs_passed)
    }

    /// Gives the survivor back unless it has been caught.
    fn take_turn<'s>(
        &self,
        mut survivor: Survivor<'s>,
        turn: Duration,
    ) -> Result<Option<Survivor<'s>>> {
        let new_finds = lock(&self.finds)[survivor.finds_passed..].to_vec();
        for test in &new_finds {
            if self.catches(test, survivor.program)? {
                return Ok(None);
            }
        }
        survivor.finds_passed += new_finds.len();

        // The other threads have survivors of their own.
        let mut search = self.search.clone();
        search.pool = search.pool.single_threaded();
        let end_of_turn = self.deadline.min(Instant::now() + turn);
        let searched = search.find(
            survivor.program,
            survivor.inputs_passed..ENOUGH_INPUTS,
            end_of_turn,
            &|| {},
        )?;
        survivor.inputs_passed = searched.inputs_tried;
        let Some(found) = searched.counterexample else {
            return Ok(Some(survivor));
        };

        let test = search
            .shrink(survivor.program, found, Instant::now() + TIME_TO_SHRINK)?
            .test;
        if self.catches(&test, &survivor.original.program)? {
            let message = format!(
                "the accepted solution {} fails on a generated input",
                survivor.original.name
            );
            return Err(
                Error::input(message).with_help("`judge stress` on that solution shows the input")
            );
        }
        lock(&self.finds).push(test);
        Ok(None)
    }

    fn catches(&self, test: &Test, program: &Program) -> Result<bool> {
        has_failed(&self.search.executor.run_test(program, test)?)
    }

    /// Tries every test that was found on every survivor. The smallest tests come first.
    fn into_finds(self, survivors: &[Survivor<'_>]) -> Result<Vec<Find>> {
        let mut tests = lock(&self.finds).clone();
        tests.sort_by_key(|test| test.input().size());
        self.search.pool.map(&tests, |test| {
            let mut catches = Vec::new();
            for survivor in survivors {
                if self.catches(test, survivor.program)? {
                    catches.push(survivor.index);
                }
            }
            Ok(Find {
                test: test.clone(),
                catches,
            })
        })
    }
}

/// Chooses greedily: the test that catches most of those that are left, and of equals the first.
fn fewest_that_catch_all(mut finds: Vec<Find>) -> Vec<Find> {
    let mut chosen = Vec::new();
    loop {
        finds.retain(|find| !find.catches.is_empty());
        let Some(position) =
            (0..finds.len()).min_by_key(|&position| Reverse(finds[position].catches.len()))
        else {
            return chosen;
        };
        let best = finds.remove(position);
        for other in &mut finds {
            other.catches.retain(|index| !best.catches.contains(index));
        }
        chosen.push(best);
    }
}
