//! A shrinker for any input made of lines and tokens.

mod candidates;
mod table;

use super::{Shrinker, Trials};
use crate::support::error::Result;

pub struct TextShrinker;

impl Shrinker for TextShrinker {
    fn shrink(&self, input: Vec<u8>, trials: &mut dyn Trials) -> Result<()> {
        super::shrink_greedily(input, candidates::of_text, trials)
    }
}
