//! Seeded choices, derived from raw PCG output so that no crate update can change a test.

use std::collections::HashSet;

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

    /// As [`Self::between`], for a range of any width.
    pub fn within(&mut self, [least, most]: [i128; 2]) -> i128 {
        least.wrapping_add_unsigned(self.up_to(most.abs_diff(least)))
    }

    fn up_to(&mut self, most: u128) -> u128 {
        let mut bits = || u128::from(self.0.next_u32()) << 32 | u128::from(self.0.next_u32());
        if most < 1 << 48 {
            return (bits() * (most + 1)) >> 64;
        }
        let wide = bits() << 64 | bits();
        most.checked_add(1).map_or(wide, |bound| wide % bound)
    }

    /// So many different numbers in `0..bound`, in any order, or else all that there are.
    pub fn sample(&mut self, bound: u128, count: usize) -> Vec<u128> {
        if bound <= 2 * count as u128 {
            let mut all = Vec::from_iter(0..bound);
            self.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let mut seen = HashSet::with_capacity(count);
        let draws = std::iter::repeat_with(|| self.up_to(bound - 1));
        draws
            .filter(|&number| seen.insert(number))
            .take(count)
            .collect()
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
