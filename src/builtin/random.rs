//! Seeded choices, derived from raw PCG output so that no crate update can change a test.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Random(Pcg32);

impl Random {
    /// The size picks the stream, so one seed gives unrelated inputs at different sizes.
    pub fn new(seed: u64, size: u32) -> Self {
        Random(Pcg32::new(seed, size.into()))
    }

    /// A number in `0..bound`. The bias, at most `bound` in 2³², does not matter to a test.
    pub fn below(&mut self, bound: usize) -> usize {
        let scaled = u64::from(self.0.next_u32()) * bound as u64;
        (scaled >> u32::BITS) as usize
    }

    /// A number in `least..=most`.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    /// True in `chance` of 100 cases.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
