//! Looks for an input that breaks a program, and then for the smallest one.

mod candidates;
mod shrink;

use std::time::{Duration, Instant};

use crate::build::Program;
use crate::execute::Judge;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::package::Generator;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::tools::{Case, Data};

/// Every this many rounds, the inputs are large.
const LARGE_EVERY: u64 = 8;

/// An endless, fixed sequence of inputs: all families in turn, small first and then growing.
pub struct Search<'a> {
    pub judge: &'a Judge<'a>,
    pub families: Vec<&'a Generator>,
    pub seed: u64,
    pub max_size: u32,
    pub jobs: usize,
}

/// What a generator was given.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub family: &'a Generator,
    pub seed: u64,
    pub size: u32,
}

#[derive(Clone)]
pub struct Counterexample<'a> {
    pub case: Case<'a>,
    pub result: TestResult,
    /// Of the input as it was found.
    pub origin: Origin<'a>,
    pub found_bytes: u64,
    /// Whether time ran out while it was still getting smaller.
    pub may_shrink_further: bool,
}

/// A shrunk input that breaks `program`, if the problem's generators give one within the budget.
pub fn counterexample<'a>(
    judge: &'a Judge<'a>,
    program: &Program,
    budget: Duration,
    seed: u64,
) -> Result<Option<Counterexample<'a>>> {
    let search = Search::new(judge, None, seed)?;
    let (_, found) = search.find(program, 0..usize::MAX, Instant::now() + budget, &|| {})?;
    found
        .map(|found| search.shrink(program, found, Instant::now() + budget))
        .transpose()
}

impl<'a> Search<'a> {
    pub fn new(judge: &'a Judge<'a>, family: Option<&str>, seed: u64) -> Result<Self> {
        let problem = judge.problem();
        let families = problem.families(family)?;
        if !problem.has_reference() && !problem.is_dialogue() {
            let error = Error::input("there is no reference solution to compare with");
            return Err(error.with_help(
                "give `judge stress` a --reference FILE, or set `reference` in a problem.toml",
            ));
        }
        Ok(Self {
            judge,
            families,
            seed,
            max_size: u32::MAX,
            jobs: judge.tools.host.jobs,
        })
    }

    /// Users store seeds, so this must never change.
    fn origin(&self, index: usize) -> Origin<'a> {
        let family = self.families[index % self.families.len()];
        let round = (index / self.families.len()) as u64;
        // Small enough for a generator that reads it into an `int`.
        let seed = self
            .seed
            .wrapping_sub(1)
            .wrapping_mul(1_000_003)
            .wrapping_add(index as u64 + 1)
            % (1 << 31);
        let luck = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let (most, large_round) = (family.max_size.min(self.max_size), round / LARGE_EVERY);
        let size = match 8u64
            .checked_shl(large_round as u32)
            .filter(|_| large_round < 32)
        {
            _ if round % LARGE_EVERY != LARGE_EVERY - 1 => {
                1 + luck % (2 + round).min(8 + round.isqrt())
            }
            Some(size) if size < 2 * u64::from(most) => size,
            _ => family.size_for(seed).into(),
        };
        Origin {
            family,
            seed,
            size: size.min(most.into()) as u32,
        }
    }

    /// Refuses a generator under which finding nothing would prove nothing. Gives warnings about the rest.
    pub fn vet_generators(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for family in self
            .families
            .iter()
            .filter(|family| family.maker.native_name().is_none())
        {
            let origin = |seed: u64| Origin {
                family,
                seed,
                size: (seed as u32).min(family.max_size).min(self.max_size),
            };
            let inputs = parallel::map(self.jobs, &[1, 1, 2, 3, 5, 8], |&seed| {
                self.generate(origin(seed))?.bytes()
            })?;
            let generator = format!("the generator `{}`", family.name);
            if inputs.iter().all(|input| input.trim_ascii().is_empty()) {
                return Err(Error::input(format!("{generator} prints nothing"))
                    .with_help("it must print one input on standard output"));
            }
            self.judge
                .tools
                .insist_on_valid(family, 1, origin(1).size, &inputs[0])?;
            if inputs.iter().all(|input| *input == inputs[0]) {
                warnings.push(format!(
                    "{generator} gives the same input for every seed tried; seed it with its first argument"
                ));
            } else if inputs[0] != inputs[1] {
                warnings.push(format!(
                    "{generator} ignores its seed, the first argument; only --out can keep what is found"
                ));
            }
        }
        Ok(warnings)
    }

    /// Tries the inputs with these numbers until one fails or time is up. Also gives the number of the next.
    pub fn find(
        &self,
        program: &Program,
        numbers: std::ops::Range<usize>,
        deadline: Instant,
        on_try: &(dyn Fn() + Sync),
    ) -> Result<(usize, Option<Counterexample<'a>>)> {
        let stopped = parallel::find_first(self.jobs, numbers.len(), |offset| {
            let index = numbers.start + offset;
            if Instant::now() >= deadline {
                return Ok(Some((index, None)));
            }
            on_try();
            let origin = self.origin(index);
            let input = self.generate(origin)?;
            let case = self
                .judge
                .tools
                .fresh_case("counterexample".into(), input)
                .map_err(|error| origin.blame(error))?;
            let Some(result) = self.failure(program, &case)? else {
                return Ok(None);
            };
            // Only now, since starting a validator for every input would halve the speed.
            self.judge.tools.insist_on_valid(
                origin.family,
                origin.seed,
                origin.size,
                &case.input.bytes()?,
            )?;
            let found_bytes = case.input.size();
            Ok(Some((
                index + 1,
                Some(Counterexample {
                    case,
                    result,
                    origin,
                    found_bytes,
                    may_shrink_further: false,
                }),
            )))
        })?;
        Ok(stopped.unwrap_or((numbers.end, None)))
    }

    fn generate(&self, origin: Origin<'_>) -> Result<Data> {
        self.judge
            .tools
            .generate(&origin.family.recipe(origin.seed, origin.size))
    }

    fn failure(&self, program: &Program, case: &Case<'_>) -> Result<Option<TestResult>> {
        let result = self.judge.try_case(program, case, &|| false)?;
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Error::host(result.message.unwrap_or_default())),
            _ => Ok(Some(result)),
        }
    }
}

impl Origin<'_> {
    fn blame(&self, error: Error) -> Error {
        if error.kind() != crate::support::error::ErrorKind::Input || error.help().is_some() {
            return error;
        }
        error.with_help(format!(
            "its input was {self}; if that is too large for it, give --max-size"
        ))
    }
}

impl std::fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "family {}, seed {}, size {}",
            self.family.name, self.seed, self.size
        )
    }
}
