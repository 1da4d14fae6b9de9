//! Conditions on a running total, such as `sum(n) <= 2e5` and `count(row, "S") == 1`.

use super::{Guide, compared_with_a_limit, fields_bound_by, item_of, length_of};
use crate::spec::input::syntax::{Comparison, ConditionId, Expression, Function, List, Spec};
use crate::spec::input::value::Value;

pub struct Total {
    pub condition: ConditionId,
    /// Of the variables that make an item, this is the one that is read last.
    pub list: List,
    pub measure: Measure,
    pub least: Expression,
    pub most: Expression,
}

pub enum Measure {
    /// One item, in terms of the present values.
    Sum(Expression),
    Occurrences(Value),
}

impl Guide {
    pub(super) fn note_total(&mut self, spec: &Spec, id: ConditionId) {
        let condition = &spec.conditions[id];
        let Some((members, total)) = total_in(spec, id) else {
            return;
        };
        for id in fields_bound_by(spec, condition, &members) {
            self.fields[id].totals.push(self.totals.len());
        }
        // There must be enough items, and few enough.
        if let Some(estimate) = total.estimate(spec) {
            for test in [
                total.least.clone().at_most(estimate.clone()),
                estimate.at_most(total.most.clone()),
            ] {
                self.require_before(spec, condition, total.list, &test);
            }
        }
        self.totals.push(total);
    }
}

impl Total {
    /// An expression whose range holds every sum that there can be.
    pub fn estimate(&self, spec: &Spec) -> Option<Expression> {
        let Measure::Sum(item) = &self.measure else {
            return None;
        };
        Some(length_of(spec, self.list)?.with(Function::Multiply, item.clone()))
    }
}

fn total_in(spec: &Spec, condition: ConditionId) -> Option<(Vec<List>, Total)> {
    let (function, operands, comparison, limit) =
        compared_with_a_limit(&spec.conditions[condition].test)?;
    let (members, measure) = match (function, operands) {
        (Function::Sum, [items]) => {
            let (members, item) = item_of(items)?;
            (members, Measure::Sum(item))
        }
        (Function::Count, [values, Expression::Literal(wanted)]) => {
            let list = match *values {
                Expression::List(list) => list,
                Expression::Current(variable) => List {
                    variable,
                    depth: spec.variables[variable].repeats.len(),
                },
                _ => return None,
            };
            (vec![list], Measure::Occurrences(wanted.clone()))
        }
        _ => return None,
    };
    let [none_below, none_above] = [i128::MIN, i128::MAX].map(Expression::integer);
    let moved = |step: i128| limit.clone().with(Function::Add, Expression::integer(step));
    let (least, most) = match comparison {
        Comparison::Less => (none_below, moved(-1)),
        Comparison::AtMost => (none_below, limit.clone()),
        Comparison::Equal => (limit.clone(), limit.clone()),
        Comparison::AtLeast => (limit.clone(), none_above),
        Comparison::Greater => (moved(1), none_above),
        Comparison::Unequal => return None,
    };
    let list = *members.iter().max_by_key(|list| list.variable)?;
    spec.field_of(list.variable)?;
    Some((
        members,
        Total {
            condition,
            list,
            measure,
            least,
            most,
        },
    ))
}
