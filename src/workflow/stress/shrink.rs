//! Makes a failing input smaller while it stays valid and fails the same way.

use std::time::Instant;

use super::checked;
use super::input_set::InputSet;
use super::search::{Counterexample, Provenance, Search, test_of};
use crate::build::Program;
use crate::execute::Test;
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{ErrorKind, Result};
use crate::support::shrinking::Trials;
use crate::tools::Origin;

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
        if found.result.verdict == Verdict::TimeLimit || found.is_more_than_an_input {
            return Ok(found);
        }
        let mut descent = Descent {
            search: self,
            program: self
                .checked
                .filter(|_| found.is_undefined_behaviour)
                .unwrap_or(program),
            best: found,
            deadline,
            passed_over: InputSet::default(),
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
    search: &'p Search<'a>,
    program: &'p Program,
    best: Counterexample<'a>,
    deadline: Instant,
    /// The candidates that were of no use.
    passed_over: InputSet,
}

struct Failure {
    test: Test,
    result: TestResult,
}

impl Trials for Descent<'_, '_> {
    fn first_failure(
        &mut self,
        candidates: &mut dyn Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Vec<u8>>> {
        loop {
            let untried = (&mut *candidates).filter(|input| !self.passed_over.holds(input));
            let mut batch: Vec<Vec<u8>> = untried.take(BATCH_SIZE).collect();
            if batch.is_empty() || self.is_out_of_time() {
                return Ok(None);
            }
            let found = self.search.pool.find_first(batch.len(), |index| {
                let failure = self.same_failure_on(Content::of_bytes(batch[index].as_slice()))?;
                Ok(failure.map(|failure| (index, failure)))
            })?;
            let useless = found.as_ref().map_or(batch.len(), |(index, _)| *index);
            for input in &batch[..useless] {
                self.passed_over.add(input);
            }
            if let Some((index, failure)) = found {
                self.adopt(failure);
                return Ok(Some(batch.swap_remove(index)));
            }
        }
    }

    fn is_out_of_time(&mut self) -> bool {
        self.best.may_shrink_further =
            Instant::now() >= self.deadline || self.search.pool.cancel.check().is_err();
        self.best.may_shrink_further
    }
}

impl Descent<'_, '_> {
    fn run(&mut self) -> Result<()> {
        if let Provenance::Drawn(mut origin) = self.best.provenance {
            while let Some((smaller_size, failure)) = self.failure_at_smaller_size(origin)? {
                origin.size = smaller_size;
                self.adopt(failure);
            }
        }
        match self.search.executor.plan.tools.shrinker() {
            Some(shrinker) => shrinker.shrink(self.best.test.input().bytes()?, self),
            None => Ok(()),
        }
    }

    fn adopt(&mut self, failure: Failure) {
        self.best.test = failure.test;
        self.best.result = failure.result;
    }

    /// Asks the generator itself for smaller inputs.
    fn failure_at_smaller_size(&self, found_at: Origin<'_>) -> Result<Option<(u32, Failure)>> {
        let mut origins = Vec::new();
        for size in sizes_below(found_at.size) {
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
        let is_alike = fail_alike(&result, &self.best.result)
            && (!self.best.is_undefined_behaviour
                || checked::line_of(&result) == checked::line_of(&self.best.result));
        Ok(is_alike.then_some(Failure { test, result }))
    }

    fn valid_test(&self, input: Content) -> Result<Option<Test>> {
        let maker = self.search.maker_until(self.deadline);
        if maker
            .validate(&input.bytes()?, &maker.plan.default_rules)?
            .is_some()
        {
            return Ok(None);
        }
        test_of(input, &maker).map(Some)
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
