//! Looks for the input on which a program is slowest.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;

use super::search::{Search, has_failed};
use crate::build::Program;
use crate::execute::Test;
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::tools::Origin;

/// One turn in so many draws the slowest family anew, and the others change the slowest input.
const FRESH_EVERY: u64 = 3;
const MOST_TURNS_WITHOUT_GAIN: usize = 60;
/// A gain below these is noise.
const LEAST_GAIN_PERCENT: u64 = 10;
const LEAST_GAIN_MS: u64 = 3;
const HALVINGS: u32 = 7;

pub struct Slowest<'a> {
    /// It has no answer.
    pub test: Test,
    pub result: TestResult,
    pub origin: Origin<'a>,
    /// How often it was changed after it had been drawn.
    pub changes: usize,
}

/// The time on one size of a family.
#[derive(Serialize, JsonSchema)]
pub struct TimeAtSize {
    pub size: u32,
    pub cpu_ms: u64,
    /// Whether the run was stopped, so that it would have taken longer.
    pub was_stopped: bool,
}

impl Slowest<'_> {
    /// Whether the program has passed a limit or crashed. Its output is not looked at.
    pub fn breaks_it(&self) -> bool {
        matches!(
            self.result.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::RunTimeError
        )
    }

    fn is_clearly_slower_than(&self, other: &Self) -> bool {
        let bar = other.result.cpu_ms() * (100 + LEAST_GAIN_PERCENT) / 100 + LEAST_GAIN_MS;
        self.breaks_it() || self.result.cpu_ms() > bar
    }
}

impl<'a> Search<'a> {
    /// Tries every family at its full size, however long that takes, and climbs from the slowest
    /// until the deadline. `on_try` is called before each run.
    pub fn find_slowest(
        &self,
        program: &Program,
        deadline: Instant,
        on_try: &dyn Fn(),
    ) -> Result<Slowest<'a>> {
        let mut slowest: Option<Slowest<'a>> = None;
        for &family in &self.sequence.families {
            on_try();
            let next = self.time_drawn(
                program,
                Origin {
                    family,
                    seed: self.sequence.seed,
                    size: self.sequence.largest_size(family),
                },
            )?;
            if next.breaks_it() {
                return Ok(next);
            }
            let is_slower = |so_far: &Slowest<'_>| next.result.cpu_ms() > so_far.result.cpu_ms();
            if slowest.as_ref().is_none_or(is_slower) {
                slowest = Some(next);
            }
        }
        let mut slowest = slowest.ok_or_else(|| Error::input("there is no generator"))?;
        let mut turns_without_gain = 0;
        for turn in 1.. {
            if slowest.breaks_it()
                || turns_without_gain == MOST_TURNS_WITHOUT_GAIN
                || Instant::now() >= deadline
            {
                break;
            }
            on_try();
            turns_without_gain += 1;
            let next = self.step_from(&slowest, program, turn)?;
            if let Some(slower) = next.filter(|next| next.is_clearly_slower_than(&slowest)) {
                slowest = slower;
                turns_without_gain = 0;
            }
        }
        Ok(slowest)
    }

    fn step_from(
        &self,
        slowest: &Slowest<'a>,
        program: &Program,
        turn: u64,
    ) -> Result<Option<Slowest<'a>>> {
        let seed = self.sequence.seed.wrapping_add(turn);
        let maker = &self.executor.maker;
        let Some(spec) = maker
            .plan
            .tools
            .spec
            .as_ref()
            .filter(|_| !turn.is_multiple_of(FRESH_EVERY))
        else {
            return self
                .time_drawn(
                    program,
                    Origin {
                        seed,
                        ..slowest.origin
                    },
                )
                .map(Some);
        };
        let Some(mutant) = spec.whole.mutate(&slowest.test.input().bytes()?, seed) else {
            return Ok(None);
        };
        if maker
            .validate(&mutant, &maker.plan.default_rules)?
            .is_some()
        {
            return Ok(None);
        }
        let timed = self.time(program, Content::of_bytes(mutant), slowest.origin)?;
        Ok(Some(Slowest {
            changes: slowest.changes + 1,
            ..timed
        }))
    }

    fn time_drawn(&self, program: &Program, origin: Origin<'a>) -> Result<Slowest<'a>> {
        let input = self.executor.maker.generate(origin)?;
        self.executor.maker.insist_on_valid(origin, &input)?;
        self.time(program, input, origin)
    }

    fn time(&self, program: &Program, input: Content, origin: Origin<'a>) -> Result<Slowest<'a>> {
        let test = self.executor.maker.unanswered_test("slowest", input)?;
        let result = self.executor.run_test(program, &test)?;
        // Any verdict will do here but JE, which this turns into an error.
        has_failed(&result)?;
        Ok(Slowest {
            test,
            result,
            origin,
            changes: 0,
        })
    }

    /// Doubles the size up to that of `origin`, or until the program no longer gets through.
    pub(super) fn growth(&self, program: &Program, origin: Origin<'a>) -> Result<Vec<TimeAtSize>> {
        let mut sizes = Vec::from_iter(
            (0..=HALVINGS)
                .rev()
                .map(|halvings| (origin.size >> halvings).max(1)),
        );
        sizes.dedup();
        let mut times = Vec::new();
        for size in sizes {
            let timed = self.time_drawn(program, Origin { size, ..origin })?;
            times.push(TimeAtSize {
                size,
                cpu_ms: timed.result.cpu_ms(),
                was_stopped: timed.breaks_it(),
            });
            if timed.breaks_it() {
                break;
            }
        }
        Ok(times)
    }
}
