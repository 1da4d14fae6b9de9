//! A shrinker for any input made of lines and tokens.

mod candidates;

use super::Shrinker;

pub struct TextShrinker;

impl Shrinker for TextShrinker {
    fn candidates(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>>> {
        candidates::of_text(input)
    }
}
