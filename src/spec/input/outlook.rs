//! Looks ahead with interval arithmetic: what can still hold, given what has been read?
//!
//! It may overlook that something is impossible, but never the reverse.

use super::arithmetic;
use super::state::State;
use super::syntax::{Bounds, Comparison, Expression, Function, Kind, VariableId};
use super::value::Value;

/// Both ends are included.
pub type Range = [i128; 2];

pub const ANY: Range = [i128::MIN, i128::MAX];
/// Bounds that name fields with such bounds are followed this far.
const LONGEST_CHAIN: usize = 3;

/// For a string, each range is that of its length.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    state: &'a State<'a>,
    /// What each variable can be in any input.
    extremes: &'a [Range],
    /// Only what was read outside more than so many `repeat` blocks counts as known.
    horizon: Option<usize>,
    supposed: Option<(VariableId, Range)>,
    chain: usize,
}

#[derive(Clone, Copy)]
struct Prospect {
    may_hold: bool,
    may_fail: bool,
}

impl Prospect {
    const OPEN: Self = Self {
        may_hold: true,
        may_fail: true,
    };

    fn negated(self) -> Self {
        Self {
            may_hold: self.may_fail,
            may_fail: self.may_hold,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            may_hold: self.may_hold && other.may_hold,
            may_fail: self.may_fail || other.may_fail,
        }
    }
}

pub fn overlap(first: Range, second: Range) -> Option<Range> {
    let [low, high] = [first[0].max(second[0]), first[1].min(second[1])];
    (low <= high).then_some([low, high])
}

pub fn hull(first: Range, second: Range) -> Range {
    [first[0].min(second[0]), first[1].max(second[1])]
}

pub fn sum(first: Range, second: Range) -> Range {
    [
        first[0].saturating_add(second[0]),
        first[1].saturating_add(second[1]),
    ]
}

pub fn difference(first: Range, second: Range) -> Range {
    [
        first[0].saturating_sub(second[1]),
        first[1].saturating_sub(second[0]),
    ]
}

pub fn product(first: Range, second: Range) -> Range {
    over_corners(first, second, i128::saturating_mul)
}

/// How many numbers it holds.
pub fn width([low, high]: Range) -> u128 {
    high.abs_diff(low).saturating_add(1)
}

fn over_corners([a, b]: Range, [c, d]: Range, apply: impl Fn(i128, i128) -> i128) -> Range {
    let corners = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
    corners
        .into_iter()
        .fold([corners[0]; 2], |range, corner| hull(range, [corner; 2]))
}

impl<'a> Outlook<'a> {
    pub fn new(state: &'a State<'a>, extremes: &'a [Range]) -> Self {
        Self {
            state,
            extremes,
            horizon: None,
            supposed: None,
            chain: 0,
        }
    }

    /// For any round of the lists that lie within `depth` blocks, and not just the present one.
    pub fn for_any_round(self, depth: usize) -> Self {
        Self {
            horizon: Some(depth),
            ..self
        }
    }

    pub fn supposing(self, variable: VariableId, range: Range) -> Self {
        Self {
            supposed: Some((variable, range)),
            ..self
        }
    }

    pub fn of_variable(self, id: VariableId) -> Range {
        match (self.supposed, self.known(id)) {
            (Some((supposed, range)), _) if supposed == id => return range,
            (_, Some(Value::Integer(integer))) => return [integer; 2],
            (_, Some(Value::Text(text))) => return [text.len() as i128; 2],
            _ if self.chain == LONGEST_CHAIN => return self.extremes[id],
            _ => {}
        }
        let further = Self {
            chain: self.chain + 1,
            ..self
        };
        let variable = &self.state.spec.variables[id];
        let of_fields = variable
            .fields
            .iter()
            .map(|&field| further.of_kind(&self.state.spec.fields[field].kind));
        let of_counter = variable
            .positions
            .iter()
            .map(|positions| further.of_bounds(positions));
        let stated = of_fields.chain(of_counter).reduce(hull).unwrap_or(ANY);
        overlap(stated, self.extremes[id]).unwrap_or(self.extremes[id])
    }

    fn known(self, id: VariableId) -> Option<Value> {
        let variable = &self.state.spec.variables[id];
        let is_steady = self
            .horizon
            .is_none_or(|depth| variable.is_steady_at(depth));
        self.state
            .current(id)
            .filter(|_| !variable.is_array && is_steady)
    }

    pub fn of_kind(self, kind: &Kind) -> Range {
        match kind {
            Kind::Integer(bounds) | Kind::Text { length: bounds, .. } => self.of_bounds(bounds),
            Kind::OneOf(options) => options
                .iter()
                .map(|option| self.of(option))
                .reduce(hull)
                .unwrap_or(ANY),
            Kind::Real { .. } | Kind::Pattern(_) => ANY,
        }
    }

    fn of_bounds(self, bounds: &Bounds) -> Range {
        let low = self.of(&bounds.low)[0];
        [low, self.of(&bounds.high)[1].max(low)]
    }

    pub fn of(self, expression: &Expression) -> Range {
        self.of_integer(expression).unwrap_or(ANY)
    }

    /// Nothing unless it is sure to be an integer.
    fn of_integer(self, expression: &Expression) -> Option<Range> {
        let is_of = |variable: VariableId, is_such: fn(&Kind) -> bool| {
            let fields = &self.state.spec.variables[variable].fields;
            fields
                .iter()
                .all(|&field| is_such(&self.state.spec.fields[field].kind))
        };
        let is_integer = |kind: &Kind| match kind {
            Kind::OneOf(options) => options.iter().all(|option| option.as_constant().is_some()),
            _ => matches!(kind, Kind::Integer(_)),
        };
        match expression {
            Expression::Literal(value) => Some([value.as_integer()?; 2]),
            Expression::Current(variable) => {
                is_of(*variable, is_integer).then(|| self.of_variable(*variable))
            }
            Expression::Call(function, operands) => match (function, &operands[..]) {
                (Function::Len, [Expression::Current(text)]) => {
                    is_of(*text, |kind| matches!(kind, Kind::Text { .. }))
                        .then(|| self.of_variable(*text))
                }
                (Function::Abs, [operand]) => {
                    let [low, high] = self.of_integer(operand)?;
                    Some([
                        low.max(high.saturating_neg()).max(0),
                        high.max(low.saturating_neg()),
                    ])
                }
                (_, [first, others @ ..]) if !others.is_empty() => {
                    let combine = |left, other| combined(*function, left, self.of_integer(other)?);
                    others.iter().try_fold(self.of_integer(first)?, combine)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn may_hold(self, test: &Expression) -> bool {
        self.prospect(test).may_hold
    }

    fn prospect(self, test: &Expression) -> Prospect {
        let Expression::Call(function, operands) = test else {
            return Prospect::OPEN;
        };
        let of_operand = |index: usize| self.prospect(&operands[index]);
        match function {
            Function::Not => of_operand(0).negated(),
            Function::And => of_operand(0).and(of_operand(1)),
            Function::Or => of_operand(0)
                .negated()
                .and(of_operand(1).negated())
                .negated(),
            Function::Prime => match self.of(&operands[0]) {
                [low, high] if low == high || high < 2 => {
                    let is_prime = arithmetic::is_prime(high);
                    Prospect {
                        may_hold: is_prime,
                        may_fail: !is_prime,
                    }
                }
                _ => Prospect::OPEN,
            },
            Function::Compare(comparison) => {
                match (self.of_integer(&operands[0]), self.of_integer(&operands[1])) {
                    (Some(left), Some(right)) => compared(*comparison, left, right),
                    _ => Prospect::OPEN,
                }
            }
            _ => Prospect::OPEN,
        }
    }

    /// Cuts off both ends of `range` as far as the tests rule them out. Each of the `steps` gets
    /// past one gap, such as that between two primes.
    pub fn narrowed(
        self,
        variable: VariableId,
        range: Range,
        tests: &[Expression],
        steps: usize,
    ) -> Option<Range> {
        let may_hold = |range: Range| {
            tests
                .iter()
                .all(|test| self.supposing(variable, range).may_hold(test))
        };
        let low = lowest_possible(range, steps, may_hold)?;
        // `!` reverses the order of the integers, and cannot overflow.
        let high = lowest_possible([!range[1], !low], steps, |[low, high]| {
            may_hold([!high, !low])
        })?;
        Some([low, !high])
    }
}

fn lowest_possible(
    [mut low, high]: Range,
    steps: usize,
    may_hold: impl Fn(Range) -> bool,
) -> Option<i128> {
    for _ in 0..steps {
        if may_hold([low, low]) {
            break;
        }
        if !may_hold([low, high]) {
            return None;
        }
        let (mut too_low, mut enough) = (low, low + 1);
        if !may_hold([low, enough]) {
            enough = high;
        }
        while enough.abs_diff(too_low) > 1 {
            let middle = too_low.midpoint(enough);
            if may_hold([low, middle]) {
                enough = middle;
            } else {
                too_low = middle;
            }
        }
        low = enough;
    }
    Some(low)
}

fn combined(function: Function, left: Range, right: Range) -> Option<Range> {
    let are_known = left[0] == left[1] && right[0] == right[1];
    Some(match function {
        Function::Add => sum(left, right),
        Function::Subtract => difference(left, right),
        Function::Multiply => product(left, right),
        Function::Min => over_corners(left, right, i128::min),
        Function::Max => over_corners(left, right, i128::max),
        Function::Divide if right[0] > 0 => over_corners(left, right, i128::div_euclid),
        Function::Remainder if right[0] > 0 => {
            let quotients = over_corners(left, right, i128::div_euclid);
            if right[0] == right[1] && quotients[0] == quotients[1] {
                left.map(|end| end.rem_euclid(right[0]))
            } else {
                [0, right[1] - 1]
            }
        }
        Function::Power if left[0] >= 0 && right[0] >= 0 => {
            over_corners(left, right, |base, exponent| {
                base.saturating_pow(exponent.min(128) as u32)
            })
        }
        Function::Gcd if are_known => [arithmetic::gcd(left[0], right[0]); 2],
        _ => return None,
    })
}

fn compared(comparison: Comparison, left: Range, right: Range) -> Prospect {
    let at_most = |left: Range, right: Range| Prospect {
        may_hold: left[0] <= right[1],
        may_fail: left[1] > right[0],
    };
    match comparison {
        Comparison::AtMost => at_most(left, right),
        Comparison::AtLeast => at_most(right, left),
        Comparison::Greater => at_most(left, right).negated(),
        Comparison::Less => at_most(right, left).negated(),
        Comparison::Equal => at_most(left, right).and(at_most(right, left)),
        Comparison::Unequal => compared(Comparison::Equal, left, right).negated(),
    }
}
