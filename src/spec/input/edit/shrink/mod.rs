//! Makes an input simpler, pass after pass, while a program still fails on it.

mod numbers;
mod positions;
mod texts;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::replay::replay;
use super::trace::{Draw, DrawId, Edit, Source, Trace};
use crate::spec::input::syntax::{Kind, Spec};
use crate::spec::input::value::{Decimal, Value};
use crate::support::error::Result;
use crate::support::shrinking::Trials;

/// The passes that try pairs keep to inputs with no more draws than this.
const MOST_DRAWS_FOR_PAIRS: usize = 60;
/// For a regular expression, in the order in which to try them.
const PLAIN_CHARACTERS: &[u8] = b"01aA";

/// Less is simpler: first how much there is, and then each draw in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    amount: usize,
    draws: Vec<u128>,
}

struct Shrinking<'a> {
    spec: &'a Spec,
    trials: &'a mut dyn Trials,
    best: Trace,
    complexity: Complexity,
    improvements: usize,
    hasher: RandomState,
    tried: HashSet<u64>,
}

type Pass<'a> = fn(&mut Shrinking<'a>) -> Result<()>;

/// The last input that still fails is the result. One that is not valid stays as it is.
pub fn shrink(spec: &Spec, input: &[u8], trials: &mut dyn Trials) -> Result<()> {
    let Ok(best) = Trace::of(spec, input) else {
        return Ok(());
    };
    let mut shrinking = Shrinking {
        spec,
        trials,
        complexity: complexity_of(spec, &best),
        best,
        improvements: 0,
        hasher: RandomState::new(),
        tried: HashSet::new(),
    };
    let passes: [Pass<'_>; 11] = [
        Shrinking::remove_positions,
        Shrinking::shorten_texts,
        Shrinking::simplify_stretches,
        Shrinking::lower_equal_numbers,
        Shrinking::lower_numbers,
        Shrinking::simplify_characters,
        Shrinking::exchange_characters,
        Shrinking::move_amounts,
        Shrinking::renumber,
        Shrinking::sort_items,
        Shrinking::jump_gaps,
    ];
    // The earlier passes make the later ones cheaper, so each gain leads back to the first.
    let mut next = 0;
    while next < passes.len() && !shrinking.trials.is_out_of_time() {
        let before = shrinking.improvements;
        passes[next](&mut shrinking)?;
        next = if shrinking.improvements > before {
            0
        } else {
            next + 1
        };
    }
    Ok(())
}

/// From the simplest on.
fn characters_for<'a>(spec: &'a Spec, draw: &Draw) -> &'a [u8] {
    match draw.source {
        Source::Field(field) => match &spec.fields[field].kind {
            Kind::Text { alphabet, .. } => &alphabet.characters,
            _ => PLAIN_CHARACTERS,
        },
        Source::Block(_) => &[],
    }
}

fn complexity_of(spec: &Spec, trace: &Trace) -> Complexity {
    let mut draws = Vec::with_capacity(trace.draws.len());
    for draw in &trace.draws {
        let characters = characters_for(spec, draw);
        let rank = |character: &u8| {
            characters
                .iter()
                .position(|known| known == character)
                .unwrap_or(256 + usize::from(*character))
        };
        match draw.value.as_decimal() {
            Some(Decimal { digits, decimals }) => {
                draws.extend((decimals > 0).then_some(u128::from(decimals)));
                draws.push(
                    digits
                        .unsigned_abs()
                        .saturating_mul(2)
                        .saturating_add(u128::from(digits < 0)),
                );
            }
            None => draws.extend(
                draw.text()
                    .unwrap_or_default()
                    .iter()
                    .map(|character| rank(character) as u128),
            ),
        }
    }
    Complexity {
        amount: trace.draws.len() + draws.len(),
        draws,
    }
}

impl Shrinking<'_> {
    /// Says whether the edit gives a simpler input that still fails. That is then the best one.
    fn attempt(&mut self, edit: impl FnOnce(&Trace) -> Edit) -> Result<bool> {
        if self.trials.is_out_of_time() {
            return Ok(false);
        }
        let input = replay(self.spec, &self.best, edit(&self.best));
        let Some(input) = input.filter(|input| self.tried.insert(self.hasher.hash_one(input)))
        else {
            return Ok(false);
        };
        let Ok(trace) = Trace::of(self.spec, &input) else {
            return Ok(false);
        };
        let complexity = complexity_of(self.spec, &trace);
        if complexity >= self.complexity || !self.trials.still_fails(input)? {
            return Ok(false);
        }
        (self.best, self.complexity) = (trace, complexity);
        self.improvements += 1;
        Ok(true)
    }

    fn attempt_with(&mut self, changes: &[(DrawId, Value)]) -> Result<bool> {
        self.attempt(|trace| {
            let mut edit = trace.unedited();
            for (id, value) in changes.iter().filter(|(id, _)| *id < trace.draws.len()) {
                edit[*id] = Some(value.clone());
            }
            edit
        })
    }

    /// Tries each stretch of `length` from the end.
    fn sweep(
        &mut self,
        mut end: usize,
        length: usize,
        mut edit: impl FnMut(&mut Self, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        while end > 0 && !self.trials.is_out_of_time() {
            let start = end.saturating_sub(length);
            edit(self, start..end)?;
            end = start;
        }
        Ok(())
    }
}
