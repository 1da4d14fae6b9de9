//! What every shrinker needs, whatever it knows of its inputs.

use super::error::Result;

/// Tries inputs on the program that fails, and keeps the last on which it still does.
pub trait Trials {
    fn first_failure(
        &mut self,
        candidates: &mut dyn Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Vec<u8>>>;

    fn is_out_of_time(&mut self) -> bool;

    fn still_fails(&mut self, input: Vec<u8>) -> Result<bool> {
        Ok(self.first_failure(&mut std::iter::once(input))?.is_some())
    }
}

/// The whole, a half, a quarter and so on, down to one.
pub fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((whole > 0).then_some(whole), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    })
}
