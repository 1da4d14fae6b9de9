//! Makes an input simpler, pass after pass, while a program still fails on it.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::removal::{self, Dimension, REMEDIES, Remedy};
use super::replay::replay;
use super::trace::{Draw, DrawId, Edit, Source, Trace};
use crate::spec::input::syntax::{Kind, Spec};
use crate::spec::input::value::{Decimal, Value};
use crate::support::error::Result;

/// The passes that try pairs keep to inputs with no more draws than this.
const MOST_DRAWS_FOR_PAIRS: usize = 60;
/// For a regular expression, in the order in which to try them.
const PLAIN_CHARACTERS: &[u8] = b"01aA";
const CHARACTERS_TRIED: usize = 4;

pub trait Oracle {
    fn still_fails(&mut self, input: &[u8]) -> Result<bool>;

    fn is_out_of_time(&mut self) -> bool;
}

/// Less is simpler: first how much there is, and then each draw in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    amount: usize,
    draws: Vec<u128>,
}

struct Shrinking<'a> {
    spec: &'a Spec,
    oracle: &'a mut dyn Oracle,
    best: Trace,
    complexity: Complexity,
    improvements: usize,
    hasher: RandomState,
    tried: HashSet<u64>,
}

type Pass<'a> = fn(&mut Shrinking<'a>) -> Result<()>;

/// The last input on which the oracle has said yes is the result. One that is not valid stays as it is.
pub fn shrink(spec: &Spec, input: &[u8], oracle: &mut dyn Oracle) -> Result<()> {
    let Ok(best) = Trace::of(spec, input) else {
        return Ok(());
    };
    let mut shrinking = Shrinking {
        spec,
        oracle,
        complexity: complexity_of(spec, &best),
        best,
        improvements: 0,
        hasher: RandomState::new(),
        tried: HashSet::new(),
    };
    let passes: [Pass<'_>; 10] = [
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
    ];
    // The earlier passes make the later ones cheaper, so each gain leads back to the first.
    let mut next = 0;
    while next < passes.len() && !shrinking.oracle.is_out_of_time() {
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
        if self.oracle.is_out_of_time() {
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
        if complexity >= self.complexity || !self.oracle.still_fails(&input)? {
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
        mut edit: impl FnMut(&mut Self, Range<usize>) -> Result<bool>,
    ) -> Result<()> {
        while end > 0 && !self.oracle.is_out_of_time() {
            let start = end.saturating_sub(length);
            edit(self, start..end)?;
            end = start;
        }
        Ok(())
    }

    /// Every list is halved before any is quartered, since a large input makes each try slow.
    fn remove_positions(&mut self) -> Result<()> {
        let mut dimensions = removal::dimensions_of(&self.best);
        let mut length = dimensions
            .iter()
            .map(|dimension| dimension.positions)
            .max()
            .unwrap_or(0);
        while length > 0 {
            let mut index = 0;
            while index < dimensions.len() && !self.oracle.is_out_of_time() {
                let positions = dimensions[index].positions;
                if 2 * positions > length {
                    self.sweep(positions, length, |shrinking, stretch| {
                        let Some(dimension) = dimensions.get(index) else {
                            return Ok(false);
                        };
                        let is_removed = shrinking.remove_stretch(dimension, stretch)?;
                        if is_removed {
                            dimensions = removal::dimensions_of(&shrinking.best);
                        }
                        Ok(is_removed)
                    })?;
                }
                index += 1;
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
        Ok(())
    }

    fn remove_stretch(&mut self, dimension: &Dimension, stretch: Range<usize>) -> Result<bool> {
        let links = dimension.links(&self.best);
        let edges = stretch.start.min(links.len())..stretch.end.min(links.len());
        // There may be more edges than vertices, and the last vertex stands for all of those.
        let extra = (stretch.len() == 1 && stretch.end == dimension.positions)
            .then_some(stretch.end..links.len());
        let singles = extra
            .into_iter()
            .flatten()
            .map(|edge| edge..edge + 1)
            .take(MOST_DRAWS_FOR_PAIRS);
        for edges in [edges]
            .into_iter()
            .chain(singles)
            .filter(|edges| !edges.is_empty())
        {
            for keeps_simple in [true, false] {
                if self.attempt(|trace| {
                    dimension.contracted(trace, &links[edges.clone()], keeps_simple)
                })? {
                    return Ok(true);
                }
            }
        }
        if stretch.end > dimension.positions {
            return Ok(false);
        }
        let remedies = if dimension.labels.is_empty() {
            &[Remedy::Snap][..]
        } else {
            &REMEDIES
        };
        for &remedy in remedies {
            if self.attempt(|trace| dimension.without(trace, stretch.clone(), remedy))? {
                return Ok(true);
            }
        }
        Ok(
            stretch.len() == 1
                && self.attempt(|trace| dimension.merged_at(trace, stretch.start))?,
        )
    }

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
                            return Ok(true);
                        }
                    }
                    Ok(false)
                })?;
            }
        }
        Ok(())
    }

    fn shorten_texts(&mut self) -> Result<()> {
        self.edit_texts(|draw, _, stretch| {
            let text = draw.text().unwrap_or_default();
            let is_long_enough = (text.len() - stretch.len()) as i128 >= draw.range[0];
            Vec::from_iter(
                is_long_enough.then(|| [&text[..stretch.start], &text[stretch.end..]].concat()),
            )
        })
    }

    /// A single character is also replaced wherever it occurs, which keeps the pattern of a string.
    fn simplify_characters(&mut self) -> Result<()> {
        self.edit_texts(|draw, characters, stretch| {
            let text = draw.text().unwrap_or_default();
            let mut variants = Vec::new();
            for &simpler in characters.iter().take(if stretch.len() == 1 {
                CHARACTERS_TRIED
            } else {
                1
            }) {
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
    fn exchange_characters(&mut self) -> Result<()> {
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

    /// Sets many values of one field to their simplest at once.
    fn simplify_stretches(&mut self) -> Result<()> {
        for ids in self.best.by_source() {
            for length in halvings(ids.len()) {
                self.sweep(ids.len(), length, |shrinking, stretch| {
                    let draws = ids[stretch]
                        .iter()
                        .filter_map(|&id| Some((id, shrinking.best.draws.get(id)?)));
                    let others = draws.filter(|(_, draw)| {
                        draw.number()
                            .is_some_and(|number| number != draw.simplest_number())
                    });
                    let changes = Vec::from_iter(
                        others.map(|(id, draw)| (id, draw.with_number(draw.simplest_number()))),
                    );
                    Ok(!changes.is_empty() && shrinking.attempt_with(&changes)?)
                })?;
            }
        }
        Ok(())
    }

    fn lower_equal_numbers(&mut self) -> Result<()> {
        let mut by_number: BTreeMap<i128, Vec<DrawId>> = BTreeMap::new();
        let counts: HashSet<DrawId> = self.best.runs.iter().filter_map(|run| run.size).collect();
        for (id, draw) in self
            .best
            .draws
            .iter()
            .enumerate()
            .filter(|(id, _)| !counts.contains(id))
        {
            if let Some(number) = draw.number() {
                by_number.entry(number).or_default().push(id);
            }
        }
        for ids in by_number.into_values().filter(|ids| ids.len() > 1) {
            self.lower_together(&ids, &[])?;
        }
        Ok(())
    }

    fn lower_numbers(&mut self) -> Result<()> {
        for id in 0..self.best.draws.len() {
            while let Some(Value::Real(real @ Decimal { decimals: 1.., .. })) =
                self.best.draws.get(id).map(|draw| draw.value.clone())
            {
                let decimals = real.decimals - 1;
                let [down, up] = [real.floor_to(decimals), real.ceiling_to(decimals)]
                    .map(|digits| (id, Value::Real(Decimal { digits, decimals })));
                if !self.attempt_with(&[down])? && !self.attempt_with(&[up])? {
                    break;
                }
            }
            if let Some(draw) = self
                .best
                .draws
                .get(id)
                .filter(|draw| draw.number().is_some_and(|number| number < 0))
            {
                let positive = draw.with_number(draw.number().unwrap_or(0).saturating_neg());
                self.attempt_with(&[(id, positive)])?;
            }
            self.lower_together(&[id], &[])?;
        }
        Ok(())
    }

    /// Lowers one number, and raises a later one by as much, or lowers that as well.
    fn move_amounts(&mut self) -> Result<()> {
        let count = self.best.draws.len();
        for first in (0..count).filter(|_| count <= MOST_DRAWS_FOR_PAIRS) {
            for second in first + 1..count {
                self.lower_together(&[first], &[second])?;
                self.lower_together(&[first, second], &[])?;
            }
        }
        Ok(())
    }

    /// Moves the first of `lowered` towards its simplest by as much as it can, the others of them with
    /// it, and the `raised` ones the other way.
    fn lower_together(&mut self, lowered: &[DrawId], raised: &[DrawId]) -> Result<()> {
        let signs = lowered
            .iter()
            .map(|&id| (id, 1))
            .chain(raised.iter().map(|&id| (id, -1)));
        let start = signs.map(|(id, sign)| Some((id, sign, self.best.draws.get(id)?.number()?)));
        let Some(start) = start.collect::<Option<Vec<(DrawId, i128, i128)>>>() else {
            return Ok(());
        };
        let distance = self.best.draws[start[0].0]
            .simplest_number()
            .saturating_sub(start[0].2);
        let draws = self.best.draws.len();
        let mut moves_by = |step: i128| {
            // Once a count has changed, the draws are others.
            if self.best.draws.len() != draws {
                return Ok(false);
            }
            let moved = |&(id, sign, number): &(DrawId, i128, i128)| {
                (
                    id,
                    self.best.draws[id].with_number(
                        number.saturating_add(step.saturating_mul(sign * distance.signum())),
                    ),
                )
            };
            self.attempt_with(&Vec::from_iter(start.iter().map(moved)))
        };
        let whole = distance.saturating_abs();
        if whole == 0 || moves_by(whole)? || (whole > 1 && moves_by(whole - 1)?) {
            return Ok(());
        }
        // A number that is at its threshold already is not searched again. Two steps keep its parity.
        let Some(mut possible) = (if moves_by(1)? {
            Some(1)
        } else {
            (whole > 2 && moves_by(2)?).then_some(2)
        }) else {
            return Ok(());
        };
        let mut too_far = whole;
        while too_far - possible > 1 {
            let middle = possible.midpoint(too_far);
            if moves_by(middle)? {
                possible = middle;
            } else if middle - 1 > possible && possible % 2 == 0 && moves_by(middle - 1)? {
                possible = middle - 1;
            } else {
                too_far = middle;
            }
        }
        Ok(())
    }

    fn renumber(&mut self) -> Result<()> {
        let is_small = |dimension: &Dimension| dimension.positions <= MOST_DRAWS_FOR_PAIRS;
        for dimension in removal::dimensions_of(&self.best)
            .into_iter()
            .filter(is_small)
        {
            for second in 0..dimension.positions {
                for first in 0..second {
                    if self.attempt(|trace| dimension.exchanged(trace, first, second))? {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Exchanges two items of one list, or two numbers that stand side by side.
    fn sort_items(&mut self) -> Result<()> {
        if self.best.draws.len() > MOST_DRAWS_FOR_PAIRS {
            return Ok(());
        }
        let mut pairs = Vec::new();
        for run in &self.best.runs {
            pairs.extend((0..run.len()).flat_map(|second| {
                (0..second).map(move |first| (run.item(first), run.item(second)))
            }));
        }
        for (first, second) in pairs {
            let exchange = |trace: &Trace| {
                let mut edit = trace.unedited();
                removal::exchange_items(trace, &mut edit, first, second);
                edit
            };
            if self.attempt(exchange)? {
                return Ok(());
            }
        }
        for id in 1..self.best.draws.len() {
            let [before, after] = [id - 1, id].map(|id| self.best.draws[id].value.clone());
            if before.as_integer() > after.as_integer()
                && after.as_integer().is_some()
                && self.attempt_with(&[(id - 1, after), (id, before)])?
            {
                return Ok(());
            }
        }
        Ok(())
    }
}

/// The whole, a half, a quarter and so on, down to one.
fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((whole > 0).then_some(whole), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    })
}
