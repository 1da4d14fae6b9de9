//! Makes a failing input smaller while it stays valid and fails the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::search::{Counterexample, Search};
use crate::build::Program;
use crate::execute::Test;
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{ErrorKind, Result};
use crate::tools::{Origin, Shrinker};

const SEEDS_PER_SIZE: u64 = 3;
/// Candidates are tried in parallel, but the first in order wins, so `-j` changes nothing.
const BATCH_SIZE: usize = 16;

impl<'a> Search<'a> {
    /// A TLE is left as it is: each try would take the whole limit, and the smallest input would be
    /// a borderline one.
    pub fn shrink(
        &self,
        program: &Program,
        found: Counterexample<'a>,
        deadline: Instant,
    ) -> Result<Counterexample<'a>> {
        if found.result.verdict == Verdict::TimeLimit {
            return Ok(found);
        }
        let mut descent = Descent {
            search: *self,
            program,
            best: found,
            deadline,
            passed_over: Memory::default(),
        };
        match descent.run() {
            Ok(()) => {}
            // What has been found is worth showing even after Ctrl-C.
            Err(error) if error.is_interruption() => descent.best.may_shrink_further = true,
            Err(error) => return Err(error),
        }
        Ok(descent.best)
    }
}

/// One counterexample on its way down.
struct Descent<'a, 'p> {
    search: Search<'a>,
    program: &'p Program,
    best: Counterexample<'a>,
    deadline: Instant,
    /// The candidates that were of no use.
    passed_over: Memory,
}

struct Failure {
    test: Test,
    result: TestResult,
}

/// Remembers inputs by their hashes, since they may be large.
#[derive(Default)]
struct Memory {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl Memory {
    fn holds(&self, input: &[u8]) -> bool {
        self.hashes.contains(&self.hasher.hash_one(input))
    }

    fn add_all(&mut self, inputs: &[Vec<u8>]) {
        for input in inputs {
            self.hashes.insert(self.hasher.hash_one(input.as_slice()));
        }
    }
}

impl Descent<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let mut size = self.best.origin.size;
        while let Some((smaller_size, failure)) = self.failure_at_smaller_size(size)? {
            size = smaller_size;
            self.adopt(failure);
        }
        if let Some(shrinker) = self.search.executor.plan.tools.shrinker() {
            while let Some(failure) = self.failure_after_edit(shrinker)? {
                self.adopt(failure);
            }
        }
        Ok(())
    }

    fn adopt(&mut self, failure: Failure) {
        self.best.test = failure.test;
        self.best.result = failure.result;
    }

    /// Asks the generator itself for smaller inputs.
    fn failure_at_smaller_size(&self, size: u32) -> Result<Option<(u32, Failure)>> {
        let found_at = self.best.origin;
        let mut origins = Vec::new();
        for size in sizes_below(size) {
            for seed in found_at.seed..found_at.seed + SEEDS_PER_SIZE {
                origins.push(Origin {
                    size,
                    seed,
                    ..found_at
                });
            }
        }
        self.search.pool.find_first(origins.len(), |index| {
            let origin = origins[index];
            let input = self.search.executor.maker.generate(origin)?;
            if input.size() >= self.best.test.input().size() || Instant::now() >= self.deadline {
                return Ok(None);
            }
            Ok(self
                .same_failure_on(input)?
                .map(|failure| (origin.size, failure)))
        })
    }

    fn failure_after_edit(&mut self, shrinker: &dyn Shrinker) -> Result<Option<Failure>> {
        let mut candidates = shrinker.candidates(&self.best.test.input().bytes()?);
        loop {
            self.best.may_shrink_further = Instant::now() >= self.deadline;
            let untried = candidates
                .by_ref()
                .filter(|input| !self.passed_over.holds(input));
            let batch: Vec<Vec<u8>> = untried.take(BATCH_SIZE).collect();
            if batch.is_empty() || self.best.may_shrink_further {
                return Ok(None);
            }
            let found = self.search.pool.find_first(batch.len(), |index| {
                let failure = self.same_failure_on(Content::of_bytes(batch[index].as_slice()))?;
                Ok(failure.map(|failure| (index, failure)))
            })?;
            match found {
                Some((index, failure)) => {
                    self.passed_over.add_all(&batch[..index]);
                    return Ok(Some(failure));
                }
                None => self.passed_over.add_all(&batch),
            }
        }
    }

    fn same_failure_on(&self, input: Content) -> Result<Option<Failure>> {
        let test = match self.valid_test(input) {
            Ok(Some(test)) => test,
            Ok(None) => return Ok(None),
            // A lax validator may pass an input that upsets the reference. That one is simply of no
            // use.
            Err(error) if error.kind() == ErrorKind::Input => return Ok(None),
            Err(error) => return Err(error),
        };
        let result = self.search.executor.run_test(self.program, &test)?;
        Ok(fail_alike(&result, &self.best.result).then_some(Failure { test, result }))
    }

    fn valid_test(&self, input: Content) -> Result<Option<Test>> {
        let maker = &self.search.executor.maker;
        if maker
            .validate(&input.bytes()?, &maker.plan.default_rules)?
            .is_some()
        {
            return Ok(None);
        }
        maker.fresh_test(&self.best.test.name, input).map(Some)
    }
}

/// 1, 2, 4 and so on, and then ever closer to `size`.
fn sizes_below(size: u32) -> Vec<u32> {
    let powers = (0..size.ilog2()).map(|exponent| 1 << exponent);
    let mut sizes: Vec<u32> = powers.clone().collect();
    sizes.extend(powers.rev().map(|power| size - power));
    sizes.dedup();
    sizes
}

/// Two crashes are alike only if they are reported alike, which takes the same signal or exit code.
fn fail_alike(first: &TestResult, second: &TestResult) -> bool {
    first.verdict == second.verdict
        && (first.verdict != Verdict::RunTimeError || first.message == second.message)
}
