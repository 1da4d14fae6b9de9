//! Makes a failing input smaller while it stays valid and fails the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::{Counterexample, Origin, Search, candidates};
use crate::build::Program;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{ErrorKind, Result};
use crate::support::parallel;
use crate::tools::{Case, Data};

const SEEDS_PER_SIZE: u64 = 3;
/// Candidates are tried in parallel, but the first in order wins, so `-j` changes nothing.
const BATCH: usize = 16;

type Failure<'a> = (Case<'a>, TestResult);

impl<'a> Search<'a> {
    /// A TLE is left as it is: each try would take the whole limit, and the smallest would be a borderline one.
    pub fn shrink(
        &self,
        program: &Program,
        mut best: Counterexample<'a>,
        deadline: Instant,
    ) -> Result<Counterexample<'a>> {
        if best.result.verdict == Verdict::TimeLimit {
            return Ok(best);
        }
        // What has been found is worth showing even after Ctrl-C.
        match self
            .shrink_by_size(program, &mut best, deadline)
            .and_then(|()| self.shrink_by_edits(program, &mut best, deadline))
        {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(Counterexample {
                may_shrink_further: true,
                ..best
            }),
            outcome => outcome.map(|()| best),
        }
    }

    fn shrink_by_edits(
        &self,
        program: &Program,
        best: &mut Counterexample<'a>,
        deadline: Instant,
    ) -> Result<()> {
        let problem = self.judge.problem();
        let simplify = match problem.native {
            Some(native) => native.simplify,
            None if problem.has_validator() => candidates::of_text,
            // Nothing could tell whether an edited input is one that the program has to handle.
            None => return Ok(()),
        };
        let (hasher, mut tried) = (RandomState::new(), HashSet::new());
        'smaller: loop {
            let mut candidates = simplify(&best.case.input.bytes()?);
            loop {
                best.may_shrink_further = Instant::now() >= deadline;
                let fresh = candidates
                    .by_ref()
                    .filter(|input| !tried.contains(&hasher.hash_one(input)));
                let batch: Vec<Vec<u8>> = fresh.take(BATCH).collect();
                if batch.is_empty() || best.may_shrink_further {
                    return Ok(());
                }
                let attempt = |index: usize| {
                    Ok(self
                        .fails_alike(program, best, batch[index].clone().into())?
                        .map(|failure| (index, failure)))
                };
                let found = parallel::find_first(self.jobs, batch.len(), attempt)?;
                tried.extend(
                    batch[..found.as_ref().map_or(batch.len(), |(index, _)| *index)]
                        .iter()
                        .map(|input| hasher.hash_one(input)),
                );
                if let Some((_, failure)) = found {
                    (best.case, best.result) = failure;
                    continue 'smaller;
                }
            }
        }
    }

    /// Asks the generator itself for smaller inputs: size 1, 2, 4 and so on, then ever closer to the present size.
    fn shrink_by_size(
        &self,
        program: &Program,
        best: &mut Counterexample<'a>,
        deadline: Instant,
    ) -> Result<()> {
        let mut size = best.origin.size;
        loop {
            let steps = (0..size.ilog2()).map(|power| 1 << power);
            let mut sizes: Vec<u32> = steps
                .clone()
                .chain(steps.rev().map(|step| size - step))
                .collect();
            sizes.dedup();
            let attempt = |index: usize| {
                let (size, seed) = (
                    sizes[index / SEEDS_PER_SIZE as usize],
                    best.origin.seed + index as u64 % SEEDS_PER_SIZE,
                );
                let input = self.generate(Origin {
                    size,
                    seed,
                    ..best.origin
                })?;
                if input.size() >= best.case.input.size() || Instant::now() >= deadline {
                    return Ok(None);
                }
                Ok(self
                    .fails_alike(program, best, input)?
                    .map(|failure| (size, failure)))
            };
            let Some(found) =
                parallel::find_first(self.jobs, sizes.len() * SEEDS_PER_SIZE as usize, attempt)?
            else {
                return Ok(());
            };
            (size, (best.case, best.result)) = found;
        }
    }

    fn fails_alike(
        &self,
        program: &Program,
        best: &Counterexample<'a>,
        input: Data,
    ) -> Result<Option<Failure<'a>>> {
        let tools = &self.judge.tools;
        let attempt = || {
            if tools.validate(&input.bytes()?, best.case.rules)?.is_some() {
                return Ok(None);
            }
            let case = tools.fresh_case(best.case.name.clone(), input)?;
            let same_crash = |result: &TestResult| {
                result.verdict != Verdict::RunTimeError || result.message == best.result.message
            };
            let result = self.judge.try_case(program, &case, &|| false)?;
            Ok(
                (result.verdict == best.result.verdict && same_crash(&result))
                    .then_some((case, result)),
            )
        };
        // A lax validator may pass an input that upsets the reference. That one is simply no use.
        attempt().or_else(|error: crate::support::error::Error| {
            if error.kind() == ErrorKind::Input {
                Ok(None)
            } else {
                Err(error)
            }
        })
    }
}
