//! The passes that bring numbers nearer to zero.

use std::collections::{BTreeMap, HashSet};

use super::{MOST_DRAWS_FOR_PAIRS, Shrinking};
use crate::spec::input::edit::replay::replay;
use crate::spec::input::edit::trace::DrawId;
use crate::spec::input::value::{Decimal, Value};
use crate::support::error::Result;
use crate::support::shrinking::halvings;

const VALUES_SEARCHED: i128 = 100;
const VALID_VALUES_TRIED: usize = 8;

impl Shrinking<'_> {
    /// Sets many values of one field to their simplest at once.
    pub(super) fn simplify_stretches(&mut self) -> Result<()> {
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
                    if !changes.is_empty() {
                        shrinking.attempt_with(&changes)?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn lower_equal_numbers(&mut self) -> Result<()> {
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

    pub(super) fn lower_numbers(&mut self) -> Result<()> {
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
            if let Some(draw) = self.best.draws.get(id)
                && let Some(number) = draw.number()
                && number < 0
            {
                let positive = draw.with_number(number.saturating_neg());
                self.attempt_with(&[(id, positive)])?;
            }
            self.lower_together(&[id], &[])?;
        }
        Ok(())
    }

    /// Lowers one number, and raises a later one by as much, or lowers that as well.
    pub(super) fn move_amounts(&mut self) -> Result<()> {
        let count = self.best.draws.len();
        if count > MOST_DRAWS_FOR_PAIRS {
            return Ok(());
        }
        for first in 0..count {
            for second in first + 1..count {
                self.lower_together(&[first], &[second])?;
                self.lower_together(&[first, second], &[])?;
            }
        }
        Ok(())
    }

    /// A condition such as `n % 3 == 0` leaves gaps in which bisecting goes astray. So a number with a
    /// gap below it is tried at its first few valid values.
    pub(super) fn jump_gaps(&mut self) -> Result<()> {
        for id in 0..self.best.draws.len().min(MOST_DRAWS_FOR_PAIRS) {
            for value in self.valid_values_below_a_gap(id) {
                if self.attempt_with(&[(id, value)])? {
                    break;
                }
            }
        }
        Ok(())
    }

    fn valid_values_below_a_gap(&self, id: DrawId) -> Vec<Value> {
        let Some((draw, number)) = self
            .best
            .draws
            .get(id)
            .and_then(|draw| Some((draw, draw.number()?)))
        else {
            return Vec::new();
        };
        let simplest = draw.simplest_number();
        let distance = number.saturating_sub(simplest);
        let is_valid = |value: &Value| {
            let mut edit = self.best.unedited();
            edit[id] = Some(value.clone());
            replay(self.spec, &self.best, edit).is_some()
        };
        if distance == 0 || is_valid(&draw.with_number(number - distance.signum())) {
            return Vec::new();
        }
        let steps = 0..distance.saturating_abs().min(VALUES_SEARCHED);
        let values = steps.map(|step| draw.with_number(simplest + step * distance.signum()));
        values.filter(is_valid).take(VALID_VALUES_TRIED).collect()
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
        let mut possible: i128 = if moves_by(1)? {
            1
        } else if whole > 2 && moves_by(2)? {
            2
        } else {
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
}
