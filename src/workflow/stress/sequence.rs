//! An endless, fixed sequence of inputs: all families in turn, small first and then growing.

use std::time::Duration;

use crate::execute::TestMaker;
use crate::support::error::Result;
use crate::tools::{Family, Origin};

/// In each round every family gives one input. Every this many rounds, those are large.
const LARGE_EVERY: u64 = 8;
/// The sequences of two neighbouring seeds start this far apart.
const SEED_SPACING: u64 = 1_000_003;
/// Seeds stay below this, for a generator that reads its seed into an `int`.
const SEED_RANGE: u64 = 1 << 31;
/// A command line that gives more than this waits for the large rounds.
const LARGEST_SMALL_INPUT: u64 = 2048;

#[derive(Clone)]
pub struct Sequence<'a> {
    /// Those that have only large inputs come last, the smallest first.
    pub families: Vec<&'a Family>,
    /// How many of them take part in the small rounds.
    small_families: usize,
    pub seed: u64,
    pub max_size: u32,
}

impl<'a> Sequence<'a> {
    /// A command line that needs longer than `patience` counts as the largest.
    pub fn of(
        families: &'a [Family],
        maker: &TestMaker<'_>,
        seed: u64,
        patience: Option<Duration>,
    ) -> Result<Self> {
        let bytes_if_large = |family: &'a Family| {
            if !family.is_of_one_size() {
                return Ok((None, family));
            }
            family.generator.prepare(&maker.runner)?;
            let origin = Origin {
                family,
                seed: 1,
                size: 1,
            };
            let bytes = match maker.within(patience).bytes_of(origin) {
                Err(error) if error.is_given_up() => u64::MAX,
                measured => measured?,
            };
            Ok(((bytes > LARGEST_SMALL_INPUT).then_some(bytes), family))
        };
        let mut measured = maker.runner.host.pool().map(families, bytes_if_large)?;
        measured.sort_by_key(|&(bytes, _)| bytes);
        let small_families = measured.iter().filter(|(bytes, _)| bytes.is_none()).count();
        Ok(Self {
            small_families: if small_families == 0 {
                families.len()
            } else {
                small_families
            },
            families: measured.into_iter().map(|(_, family)| family).collect(),
            seed,
            max_size: u32::MAX,
        })
    }

    /// Users store seeds, so this sequence must never change.
    pub fn origin_at(&self, position: usize) -> Origin<'a> {
        let round = (position / self.families.len()) as u64;
        let is_large = round % LARGE_EVERY == LARGE_EVERY - 1;
        let family = if is_large {
            self.families[position % self.families.len()]
        } else {
            self.families[position % self.small_families]
        };
        let start = self.seed.wrapping_sub(1).wrapping_mul(SEED_SPACING);
        let seed = start.wrapping_add(position as u64 + 1) % SEED_RANGE;
        let largest = u64::from(self.largest_size(family));
        let size = if is_large {
            // These sizes grow from 8 until they have reached the largest, and are spread out after that.
            let growth = family.generator.growth();
            let steps = u32::try_from(round / LARGE_EVERY).unwrap_or(u32::MAX);
            let grown = growth.saturating_pow(steps).saturating_mul(8);
            if grown < growth * largest {
                grown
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

    pub fn largest_size(&self, family: &Family) -> u32 {
        family.max_size.min(self.max_size)
    }
}
