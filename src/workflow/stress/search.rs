//! Tries a program on one generated input after another.

use std::ops::Range;
use std::time::Instant;

use super::checked;
use super::memory::Memory;
use crate::build::Program;
use crate::execute::{Executor, Test};
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::parallel::Pool;
use crate::tools::{Family, Origin};
use crate::workflow::Observer;

/// What a fresh input is called in a result.
pub(super) const NAME: &str = "counterexample";
/// In each round every family gives one input. Every this many rounds, those are large.
const LARGE_EVERY: u64 = 8;
/// The sequences of two neighbouring seeds start this far apart.
const SEED_SPACING: u64 = 1_000_003;
/// Seeds stay below this, for a generator that reads its seed into an `int`.
const SEED_RANGE: u64 = 1 << 31;
/// For vetting a generator. The first is there twice, to see whether a seed gives the same input
/// again.
const TRIAL_SEEDS: [u64; 6] = [1, 1, 2, 3, 5, 8];

/// An endless, fixed sequence of inputs: all families in turn, small first and then growing.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub executor: &'a Executor<'a>,
    pub(super) families: &'a [Family],
    pub seed: u64,
    pub max_size: u32,
    pub pool: Pool<'a>,
    /// The program once more, built to stop at undefined behaviour.
    pub checked: Option<&'a Program>,
}

pub struct Searched<'a> {
    /// Counted from the start of the sequence, so it is also where to go on.
    pub inputs_tried: usize,
    pub counterexample: Option<Counterexample<'a>>,
}

pub struct Counterexample<'a> {
    pub test: Test,
    pub result: TestResult,
    /// These two are of the input as it was found, before any shrinking.
    pub provenance: Provenance<'a>,
    pub original_bytes: u64,
    /// Whether `result` is that of the checked build.
    pub is_undefined_behaviour: bool,
    /// Whether time ran out while it was still getting smaller.
    pub may_shrink_further: bool,
}

#[derive(Clone)]
pub enum Provenance<'a> {
    Drawn(Origin<'a>),
    /// The name of a test, or the path of a file.
    Given(String),
}

impl<'a> Counterexample<'a> {
    pub(super) fn new(test: Test, result: TestResult, provenance: Provenance<'a>) -> Self {
        Self {
            original_bytes: test.input().size(),
            test,
            result,
            provenance,
            is_undefined_behaviour: false,
            may_shrink_further: false,
        }
    }
}

impl<'a> Search<'a> {
    /// Draws from the named family, or else from all.
    pub fn new(executor: &'a Executor<'a>, family: Option<&str>, seed: u64) -> Result<Self> {
        let search = Self::among(executor.plan.families(family)?, executor, seed);
        search.insist_on_reference()?;
        Ok(search)
    }

    pub(super) fn among(families: &'a [Family], executor: &'a Executor<'a>, seed: u64) -> Self {
        Self {
            executor,
            families,
            seed,
            max_size: u32::MAX,
            pool: executor.host.pool(),
            checked: None,
        }
    }

    pub(super) fn insist_on_reference(&self) -> Result<()> {
        if self.executor.plan.can_judge_fresh_inputs() {
            return Ok(());
        }
        let help = "give `judge stress` a --reference FILE, or set `reference` in a problem.toml";
        Err(Error::input("there is no reference solution to compare with").with_help(help))
    }

    /// Builds the tools, and refuses a generator under which finding nothing would prove nothing.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<()> {
        self.executor
            .plan
            .tools
            .prepare(&self.executor.maker.runner)?;
        for family in self
            .families
            .iter()
            .filter(|family| !family.generator.is_always_valid())
        {
            self.vet(family, observer)?;
        }
        Ok(())
    }

    fn vet(&self, family: &Family, observer: &dyn Observer) -> Result<()> {
        let maker = &self.executor.maker;
        let origins = TRIAL_SEEDS.map(|seed| Origin {
            family,
            seed,
            size: self.largest_size(family).min(seed as u32),
        });
        let inputs = self
            .pool
            .map(&origins, |origin| maker.generate(*origin)?.bytes())?;
        let generator = format!("the generator `{}`", family.name);
        if inputs.iter().all(|input| input.trim_ascii().is_empty()) {
            let error = Error::input(format!("{generator} prints nothing"));
            return Err(error.with_help("it must print one input on standard output"));
        }
        maker.insist_on_valid(origins[0], &Content::of_bytes(&inputs[0][..]))?;
        if inputs.iter().all(|input| *input == inputs[0]) {
            let advice = "seed it with its first argument";
            observer.warning(&format!(
                "{generator} gives the same input for every seed tried; {advice}"
            ));
        } else if inputs[0] != inputs[1] {
            let advice = "only --out can keep what is found";
            observer.warning(&format!(
                "{generator} ignores its seed, the first argument; {advice}"
            ));
        }
        Ok(())
    }

    /// Tries the inputs at these positions in the sequence, until one fails or time is up.
    pub fn find(
        &self,
        program: &Program,
        positions: Range<usize>,
        deadline: Instant,
        on_try: &(dyn Fn() + Sync),
    ) -> Result<Searched<'a>> {
        let passed = Memory::default();
        let stopped_early = self.pool.find_first(positions.len(), |offset| {
            let position = positions.start + offset;
            if Instant::now() >= deadline {
                return Ok(Some(Searched {
                    inputs_tried: position,
                    counterexample: None,
                }));
            }
            on_try();
            let Some(found) = self.try_input(program, position, &passed)? else {
                return Ok(None);
            };
            Ok(Some(Searched {
                inputs_tried: position + 1,
                counterexample: Some(found),
            }))
        })?;
        Ok(stopped_early.unwrap_or(Searched {
            inputs_tried: positions.end,
            counterexample: None,
        }))
    }

    fn try_input(
        &self,
        program: &Program,
        position: usize,
        passed: &Memory,
    ) -> Result<Option<Counterexample<'a>>> {
        let maker = &self.executor.maker;
        let origin = self.origin_at(position);
        let input = maker.generate(origin)?;
        let bytes = input.bytes()?;
        if passed.holds(&bytes) {
            return Ok(None);
        }
        let test = maker
            .fresh_test(NAME, input)
            .map_err(|error| with_origin(error, origin))?;
        let result = self.executor.run_test(program, &test)?;
        let provenance = Provenance::Drawn(origin);
        let found = if has_failed(&result)? {
            Some(Counterexample::new(test, result, provenance))
        } else if checked::is_due_at(position) {
            self.undefined_behaviour_on(test, provenance)?
        } else {
            None
        };
        match found {
            // Only now, since starting a validator for every input would halve the speed.
            Some(_) => maker.insist_on_valid(origin, &Content::of_bytes(bytes))?,
            None => passed.add(&bytes),
        }
        Ok(found)
    }

    /// Users store seeds, so this sequence must never change.
    fn origin_at(&self, position: usize) -> Origin<'a> {
        let family = &self.families[position % self.families.len()];
        let round = (position / self.families.len()) as u64;
        let start = self.seed.wrapping_sub(1).wrapping_mul(SEED_SPACING);
        let seed = start.wrapping_add(position as u64 + 1) % SEED_RANGE;
        let largest = u64::from(self.largest_size(family));
        let size = if round % LARGE_EVERY == LARGE_EVERY - 1 {
            // These sizes double from 8 until they have reached the largest, and are spread out
            // after that.
            let doublings = round / LARGE_EVERY;
            if doublings < 32 && (8 << doublings) < 2 * largest {
                8 << doublings
            } else {
                family.size_for(seed).into()
            }
        } else {
            // The bound on the small sizes creeps up, first by one each round and then by its
            // square root.
            let bound = (2 + round).min(8 + round.isqrt());
            1 + (Family::scatter(seed) >> 32) % bound
        };
        Origin {
            family,
            seed,
            size: size.min(largest) as u32,
        }
    }

    pub(super) fn largest_size(&self, family: &Family) -> u32 {
        family.max_size.min(self.max_size)
    }
}

/// A JE says nothing about the program, so it ends a search as an error.
pub fn has_failed(result: &TestResult) -> Result<bool> {
    match result.verdict {
        Verdict::JudgeError => Err(Error::host(result.message.as_deref().unwrap_or_default())),
        verdict => Ok(!verdict.is_accepted()),
    }
}

/// A reference that fails is often a brute force that was given too large an input.
fn with_origin(error: Error, origin: Origin<'_>) -> Error {
    if error.kind() != ErrorKind::Input || error.help().is_some() {
        return error;
    }
    error.with_help(format!(
        "its input was {origin}; if that is too large for it, give --max-size"
    ))
}
