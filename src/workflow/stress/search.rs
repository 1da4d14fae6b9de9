//! Tries a program on one generated input after another.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::checked;
use super::input_set::InputSet;
use super::reach::{Obstacle, Reach, SharedReach};
use super::sequence::Sequence;
use crate::build::Program;
use crate::execute::{Executor, Test, TestMaker};
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::parallel::Pool;
use crate::tools::{Family, Origin};
use crate::workflow::Observer;

/// What a fresh input is called in a result.
const NAME: &str = "counterexample";
/// For vetting a generator. The first is there twice, to see whether a seed gives the same input
/// again.
const TRIAL_SEEDS: [u64; 6] = [1, 1, 2, 3, 5, 8];
const NOTICEABLE_WAIT: Duration = Duration::from_secs(1);
/// Up to this size, no reference is out of its depth.
const LARGEST_TINY_SIZE: u32 = 4;

#[derive(Clone)]
pub struct Search<'a> {
    pub executor: &'a Executor<'a>,
    pub sequence: Sequence<'a>,
    /// How long to wait for a generator and the reference on one input, if not as long as they may take.
    pub(super) patience: Option<Duration>,
    pub pool: Pool<'a>,
    /// The program once more, built to stop at undefined behaviour.
    pub checked: Option<&'a Program>,
}

pub struct Searched<'a> {
    /// Counted from the start of the sequence, so it is also where to go on.
    pub inputs_tried: usize,
    pub counterexample: Option<Counterexample<'a>>,
    pub(super) reach: Reach<'a>,
}

/// What the threads of one call of [`Search::find`] share.
struct Hunt<'a, 'p> {
    program: &'p Program,
    deadline: Instant,
    passed: InputSet,
    reach: SharedReach<'a>,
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
    /// Whether it is a stored test with arguments or files, which a smaller input would lack.
    pub is_more_than_an_input: bool,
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
            is_more_than_an_input: false,
        }
    }
}

impl<'a> Search<'a> {
    /// Draws from all families, and compares each output with the reference's.
    pub fn new(executor: &'a Executor<'a>, seed: u64) -> Result<Self> {
        let families = executor.plan.families(None)?;
        if !executor.plan.can_judge_fresh_inputs() {
            let error = Error::input("there is no reference solution to compare with");
            return Err(error.with_help("set `reference` in a problem.toml"));
        }
        Self::among(families, executor, seed, None)
    }

    pub(super) fn among(
        families: &'a [Family],
        executor: &'a Executor<'a>,
        seed: u64,
        patience: Option<Duration>,
    ) -> Result<Self> {
        Ok(Self {
            executor,
            sequence: Sequence::of(families, &executor.maker, seed, patience)?,
            patience,
            pool: executor.host.pool(),
            checked: None,
        })
    }

    /// For work on one input that begins now. It gives up when the patience or the time has run out.
    /// A search with no patience lets its tools finish, even past the deadline.
    pub(super) fn maker_until(&self, deadline: Instant) -> TestMaker<'a> {
        let end = self
            .patience
            .map(|patience| deadline.min(Instant::now() + patience));
        self.executor.maker.until(end)
    }

    /// Builds the tools, and refuses a generator under which finding nothing would prove nothing.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<()> {
        self.executor
            .plan
            .tools
            .prepare(&self.executor.maker.runner)?;
        for family in &self.sequence.families {
            if !family.generator.is_always_valid() && !family.is_of_one_size() {
                self.vet(family, observer)?;
            }
        }
        Ok(())
    }

    fn vet(&self, family: &Family, observer: &dyn Observer) -> Result<()> {
        let maker = &self.executor.maker;
        let origins = TRIAL_SEEDS.map(|seed| Origin {
            family,
            seed,
            size: self.sequence.largest_size(family).min(seed as u32),
        });
        let generate = |origin: &Origin<'_>| match maker.within(self.patience).generate(*origin) {
            Err(error) if error.is_given_up() => Err(waited_in_vain(error, *origin)),
            generated => generated?.bytes(),
        };
        let inputs = self.pool.map(&origins, generate)?;
        let generator = format!("the generator `{}`", family.name);
        if inputs.iter().all(|input| input.trim_ascii().is_empty()) {
            let error = Error::input(format!("{generator} prints nothing"));
            return Err(error.with_help("it must print one input on standard output"));
        }
        maker.insist_on_valid(origins[0], &Content::of_bytes(&inputs[0][..]))?;
        let seed = match origins[0].command() {
            Some(_) => "the argument that is written `{seed}`",
            None => "the first argument",
        };
        if inputs.iter().all(|input| *input == inputs[0]) {
            let advice = format!("seed it with {seed}");
            observer.warning(&format!(
                "{generator} gives the same input for every seed tried; {advice}"
            ));
        } else if inputs[0] != inputs[1] {
            let advice = "only --out can keep what is found";
            observer.warning(&format!("{generator} ignores its seed, {seed}; {advice}"));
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
        let hunt = Hunt {
            program,
            deadline,
            passed: InputSet::default(),
            reach: SharedReach::default(),
        };
        let stopped_early = self.pool.find_first(positions.len(), |offset| {
            let position = positions.start + offset;
            if Instant::now() >= deadline {
                return Ok(Some((position, None)));
            }
            on_try();
            let found = self.try_input(position, &hunt)?;
            Ok(found.map(|found| (position + 1, Some(found))))
        })?;
        let (inputs_tried, counterexample) = stopped_early.unwrap_or((positions.end, None));
        Ok(Searched {
            inputs_tried,
            counterexample,
            reach: hunt.reach.into_inner(),
        })
    }

    fn try_input(
        &self,
        position: usize,
        hunt: &Hunt<'a, '_>,
    ) -> Result<Option<Counterexample<'a>>> {
        let origin = self.sequence.origin_at(position);
        let Some((test, bytes)) = self.untried_test(origin, hunt)? else {
            return Ok(None);
        };
        let result = self.executor.run_test(hunt.program, &test)?;
        hunt.reach.note_tried(origin, bytes.len() as u64);
        let provenance = Provenance::Drawn(origin);
        let found = if has_failed(&result)? {
            Some(Counterexample::new(test, result, provenance))
        } else if checked::is_due_at(position) {
            self.undefined_behaviour_on(test, provenance)?
        } else {
            None
        };
        match &found {
            // Only now, since starting a validator for every input would halve the speed.
            Some(found) => self
                .executor
                .maker
                .insist_on_valid(origin, found.test.input())?,
            None => hunt.passed.add(&bytes),
        }
        Ok(found)
    }

    /// With the bytes of its input. Nothing if that has passed before, or is too large for the tools.
    fn untried_test(
        &self,
        origin: Origin<'a>,
        hunt: &Hunt<'a, '_>,
    ) -> Result<Option<(Test, Vec<u8>)>> {
        if hunt.reach.passes_over(origin, None) {
            return Ok(None);
        }
        let began = Instant::now();
        let maker = self.maker_until(hunt.deadline);
        let give_up = |error: Error, bytes: Option<u64>| {
            if !error.is_given_up() {
                return Err(with_origin(error, origin));
            }
            // The end of the budget may cut any run short.
            let is_slow = Instant::now() < hunt.deadline || began.elapsed() > NOTICEABLE_WAIT;
            let obstacle = is_slow.then_some(Obstacle {
                origin,
                bytes,
                cause: error,
            });
            hunt.reach.note_given_up(obstacle);
            Ok(None)
        };
        let input = match maker.generate(origin) {
            Ok(input) => input,
            Err(error) => return give_up(error, None),
        };
        let bytes = input.bytes()?;
        let length = Some(input.size());
        if hunt.passed.holds(&bytes) || hunt.reach.passes_over(origin, length) {
            return Ok(None);
        }
        match test_of(input, &maker) {
            Ok(test) => Ok(Some((test, bytes))),
            Err(error) => give_up(error, length),
        }
    }
}

/// Without a reference it has no answer, and only a crash or a passed limit fails it.
pub(super) fn test_of(input: Content, maker: &TestMaker<'_>) -> Result<Test> {
    if maker.plan.can_judge_fresh_inputs() {
        maker.fresh_test(NAME, input)
    } else {
        maker.unanswered_test(NAME, input)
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
    let advice = if origin.size > LARGEST_TINY_SIZE {
        "; if that is too large for it, give --max-size"
    } else {
        ""
    };
    error.with_help(format!("its input was {origin}{advice}"))
}

/// For a generator or a reference that had to be given up on a small input.
pub(super) fn waited_in_vain(error: Error, origin: Origin<'_>) -> Error {
    error.with_help(format!(
        "its input was {origin}; a longer --budget waits longer"
    ))
}
