//! The passes that shorten and simplify strings.

use std::ops::Range;

use super::{MOST_DRAWS_FOR_PAIRS, Shrinking, characters_for};
use crate::spec::input::edit::trace::Draw;
use crate::spec::input::value::Value;
use crate::support::error::Result;
use crate::support::shrinking::halvings;

const CHARACTERS_TRIED: usize = 4;

impl Shrinking<'_> {
    /// Calls `edit` for each stretch of each string, from the whole down to single characters.
    fn edit_texts(
        &mut self,
        edit: impl Fn(&Draw, &[u8], Range<usize>) -> Vec<Vec<u8>>,
    ) -> Result<()> {
        for id in 0..self.best.draws.len() {
            let length_of = |shrinking: &Self| {
                shrinking
                    .best
                    .draws
                    .get(id)
                    .map_or(0, |draw| draw.value.length())
            };
            for length in halvings(length_of(self)) {
                self.sweep(length_of(self), length, |shrinking, stretch| {
                    let draw = shrinking
                        .best
                        .draws
                        .get(id)
                        .filter(|draw| stretch.end <= draw.value.length());
                    let texts =
                        draw.map(|draw| edit(draw, characters_for(shrinking.spec, draw), stretch));
                    for text in texts.unwrap_or_default() {
                        if shrinking.attempt_with(&[(id, Value::text(text))])? {
                            break;
                        }
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn shorten_texts(&mut self) -> Result<()> {
        self.edit_texts(|draw, _, stretch| {
            let text = draw.text().unwrap_or_default();
            let is_long_enough = (text.len() - stretch.len()) as i128 >= draw.range[0];
            Vec::from_iter(
                is_long_enough.then(|| [&text[..stretch.start], &text[stretch.end..]].concat()),
            )
        })
    }

    /// A single character is also replaced wherever it occurs, which keeps the pattern of a string.
    pub(super) fn simplify_characters(&mut self) -> Result<()> {
        self.edit_texts(|draw, characters, stretch| {
            let text = draw.text().unwrap_or_default();
            let mut variants = Vec::new();
            let tried = if stretch.len() == 1 {
                CHARACTERS_TRIED
            } else {
                1
            };
            for &simpler in characters.iter().take(tried) {
                if let [present] = text[stretch.clone()] {
                    variants.push(
                        text.iter()
                            .map(|&other| if other == present { simpler } else { other })
                            .collect(),
                    );
                }
                let mut filled = text.to_vec();
                filled[stretch.clone()].fill(simpler);
                variants.push(filled);
            }
            variants
        })
    }

    /// Moves a character that has to be somewhere, such as the start of a maze, out of a row that can then go.
    pub(super) fn exchange_characters(&mut self) -> Result<()> {
        let draws = self.best.draws.iter().enumerate();
        let places = draws
            .flat_map(|(id, draw)| (0..draw.value.length()).map(move |position| (id, position)));
        let places = Vec::from_iter(places.take(MOST_DRAWS_FOR_PAIRS));
        for (index, &(first, here)) in places.iter().enumerate() {
            for &(second, there) in &places[index + 1..] {
                let [mut one, mut other] =
                    [first, second].map(|id| self.best.draws[id].value.spelling());
                if first == second {
                    other.swap(here, there);
                } else {
                    std::mem::swap(&mut one[here], &mut other[there]);
                }
                if self.attempt_with(&[(first, Value::text(one)), (second, Value::text(other))])? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
