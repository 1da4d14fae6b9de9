//! Draws one integer or real number, within what the conditions leave.

use super::{Drawer, Style, passes_checks};
use crate::spec::input::arithmetic;
use crate::spec::input::guide::Role;
use crate::spec::input::outlook::{self, Range};
use crate::spec::input::state::State;
use crate::spec::input::syntax::{Comparison, Expression, FieldId, Function};
use crate::spec::input::value::{Decimal, Value};

/// What narrowing leaves within the gaps is for the search below to get past.
const NARROWING_STEPS: usize = 2;
/// This is more than the gap between any two primes of 64 bits.
const NEIGHBOURS_TRIED: i128 = 1600;
const DIVISORS_TRIED: i128 = 2000;

/// The last outcome of narrowing a field. In a list, the next is often the same.
#[derive(Clone)]
pub struct Narrowing {
    level: usize,
    stated: Range,
    left: Option<Range>,
}

impl Drawer<'_> {
    pub(super) fn integer(
        &mut self,
        id: FieldId,
        stated: Range,
        state: &mut State<'_>,
    ) -> Option<i128> {
        let (range, wanted) = self.quantity(id, stated, state)?;
        if passes_checks(id, &Value::Integer(wanted), state) {
            return Some(wanted);
        }
        let start = self.with_divisibility(id, wanted, range, state);
        let neighbours = (0..NEIGHBOURS_TRIED)
            .flat_map(|step| [start.saturating_sub(step), start.saturating_add(step + 1)]);
        let tried = outlook::width(range).min(2 * NEIGHBOURS_TRIED as u128) as usize;
        let mut candidates = neighbours
            .filter(|candidate| (range[0]..=range[1]).contains(candidate))
            .take(tried);
        // If none passes, the walk says which check fails.
        Some(
            candidates
                .find(|&candidate| passes_checks(id, &Value::Integer(candidate), state))
                .unwrap_or(start),
        )
    }

    /// What an integer or the length of a string can still be, and a choice from that.
    pub(super) fn quantity(
        &mut self,
        id: FieldId,
        stated: Range,
        state: &State<'_>,
    ) -> Option<(Range, i128)> {
        let narrowed = self.narrowed(id, stated, state)?;
        let (range, fair) = self.room_in_totals(id, narrowed, state)?;
        let wanted = match (self.aimed_end(id), self.guide.fields[id].role) {
            (Some(end), _) => range[end],
            (None, Role::Value) => self.style_of(id).draw(fair, &self.recent, &mut self.random),
            (None, role) => {
                let balanced = self.balanced(id, fair, state);
                self.size(role, balanced.unwrap_or(fair), state)
            }
        };
        Some((range, wanted))
    }

    pub(super) fn narrowed(
        &mut self,
        id: FieldId,
        stated: Range,
        state: &State<'_>,
    ) -> Option<Range> {
        let (field, guide) = (&self.spec.fields[id], &self.guide.fields[id]);
        let stated = outlook::overlap(stated, guide.extremes)?;
        if guide.tests.is_empty() {
            return Some(stated);
        }
        let level = self.level().id;
        if let Some(last) = self.narrowings[id]
            .as_ref()
            .filter(|last| (last.level, last.stated) == (level, stated))
        {
            return last.left;
        }
        let left =
            self.outlook(state)
                .narrowed(field.variable, stated, &guide.tests, NARROWING_STEPS);
        let depth = field.innermost_list().depth;
        let is_steady = |variable: usize| {
            variable == field.variable || self.spec.variables[variable].is_steady_at(depth)
        };
        if field.is_in_a_list()
            && guide
                .tests
                .iter()
                .flat_map(Expression::scalars)
                .all(is_steady)
        {
            self.narrowings[id] = Some(Narrowing {
                level,
                stated,
                left,
            });
        }
        left
    }

    /// Moves `wanted` to a multiple for `s % f == 0`, or to a divisor if the field is `f`.
    fn with_divisibility(
        &mut self,
        id: FieldId,
        mut wanted: i128,
        range: Range,
        state: &mut State<'_>,
    ) -> i128 {
        let own = Expression::Current(self.spec.fields[id].variable);
        for (remainder, rest) in self.equalities(id) {
            let Expression::Call(Function::Remainder, operands) = remainder else {
                continue;
            };
            let other = &operands[usize::from(operands[0] == own)];
            if !operands.contains(&own)
                || other.has(&|part| *part == own)
                || rest.has(&|part| *part == own)
            {
                continue;
            }
            let (Ok(other), Ok(rest)) = (state.integer(other), state.integer(rest)) else {
                continue;
            };
            if operands[0] == own && other > 0 {
                let below = wanted.saturating_sub(wanted.saturating_sub(rest).rem_euclid(other));
                wanted = if below < range[0] {
                    below.saturating_add(other)
                } else {
                    below
                };
            } else if other != rest {
                wanted = self
                    .divisor_of(other.saturating_sub(rest), range)
                    .unwrap_or(wanted);
            }
        }
        wanted.clamp(range[0], range[1])
    }

    fn divisor_of(&mut self, multiple: i128, [low, high]: Range) -> Option<i128> {
        let multiple = arithmetic::gcd(multiple, 0);
        let small =
            (1..=multiple.isqrt().min(DIVISORS_TRIED)).filter(|divisor| multiple % divisor == 0);
        let all = small.flat_map(|divisor| [divisor, multiple / divisor]);
        let fitting = Vec::from_iter(all.filter(|divisor| (low..=high).contains(divisor)));
        (!fitting.is_empty()).then(|| self.random.pick(&fitting))
    }

    pub(super) fn real(
        &mut self,
        id: FieldId,
        mut bounds: [Decimal; 2],
        decimals: [u32; 2],
        state: &mut State<'_>,
    ) -> Option<Decimal> {
        for (comparison, limit) in self.limits_on(id, state) {
            let Some(limit) = limit.as_decimal() else {
                continue;
            };
            if !comparison.holds_for(std::cmp::Ordering::Less) && limit.order(bounds[0]).is_gt() {
                bounds[0] = limit;
            }
            if !comparison.holds_for(std::cmp::Ordering::Greater) && limit.order(bounds[1]).is_lt()
            {
                bounds[1] = limit;
            }
        }

        let style = self.aimed_style_of(id);
        let fewest = match style {
            Style::Even | Style::Lowest | Style::Highest | Style::Few { .. } => decimals[1],
            _ => self
                .random
                .between(decimals[0] as usize, decimals[1] as usize) as u32,
        };
        (fewest..=decimals[1]).find_map(|decimals| {
            let range = [bounds[0].ceiling_to(decimals), bounds[1].floor_to(decimals)];
            let digits =
                (range[0] <= range[1]).then(|| style.draw(range, &[], &mut self.random))?;
            Some(Decimal { digits, decimals })
        })
    }
}

impl<'a> Drawer<'a> {
    /// The field's checks that compare two things, each read both ways.
    fn comparisons(&self, id: FieldId) -> Vec<(&'a Expression, Comparison, &'a Expression)> {
        let spec = self.spec;
        let mut found = Vec::new();
        for &check in &spec.fields[id].checks {
            if let Some(readings) = spec.conditions[check].test.readings() {
                found.extend(readings);
            }
        }
        found
    }

    fn equalities(&self, id: FieldId) -> Vec<(&'a Expression, &'a Expression)> {
        let equal = self
            .comparisons(id)
            .into_iter()
            .filter(|&(_, comparison, _)| comparison == Comparison::Equal);
        equal.map(|(left, _, right)| (left, right)).collect()
    }

    /// What the field's checks compare it with directly, as in `x <= 0.5` or `s == "abc"`.
    pub(super) fn limits_on(&self, id: FieldId, state: &mut State<'_>) -> Vec<(Comparison, Value)> {
        let own = Expression::Current(self.spec.fields[id].variable);
        let mut limits = Vec::new();
        for (left, comparison, right) in self.comparisons(id) {
            if *left == own && !right.has(&|part| *part == own) {
                limits.extend(state.evaluate(right).map(|limit| (comparison, limit)));
            }
        }
        limits
    }
}
