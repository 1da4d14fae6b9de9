//! Lists whose values have to be chosen together, such as a permutation or the edges of a tree.

use super::{Guide, fields_bound_by, has_steady_bounds, length_of};
use crate::spec::input::syntax::{Condition, Expression, Field, Function, Kind, List, Spec};

pub struct Arrangement {
    /// They run side by side.
    pub lists: Vec<List>,
    pub form: Form,
    /// The conditions on it, such as [`Function::Distinct`]. Without any, only a shape arranges it.
    pub demands: Vec<Function>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Values,
    Tuples,
    Edges,
    /// Each vertex but the first names its parent.
    Parents,
}

impl Arrangement {
    pub fn demands(&self, function: Function) -> bool {
        self.demands.contains(&function)
    }

    pub fn is_distinct(&self) -> bool {
        self.demands(Function::Distinct) || self.demands(Function::Increasing)
    }

    pub fn is_sorted(&self) -> bool {
        self.demands(Function::Sorted) || self.demands(Function::Increasing)
    }

    pub fn is_connected(&self) -> bool {
        self.demands(Function::Tree) || self.demands(Function::Connected)
    }

    /// Whether it is a graph with any number of edges.
    pub fn is_a_free_graph(&self) -> bool {
        self.form == Form::Edges && !self.demands(Function::Tree)
    }
}

impl Guide {
    pub(super) fn note_arrangement(&mut self, spec: &Spec, condition: &Condition) {
        let Expression::Call(function, operands) = &condition.test else {
            return;
        };
        let (form, operands) = match function {
            Function::Tree | Function::Connected => (Form::Edges, &operands[1..]),
            Function::Simple | Function::Acyclic => (Form::Edges, &operands[..]),
            Function::Parents => (Form::Parents, &operands[..1]),
            Function::Distinct if operands.len() > 1 => (Form::Tuples, &operands[..]),
            Function::Distinct | Function::Sorted | Function::Increasing => {
                (Form::Values, &operands[..])
            }
            _ => return,
        };
        let as_list = |operand: &Expression| match operand {
            Expression::List(list) => {
                let is_integer = spec.field_of(list.variable)?.integer_bounds().is_some();
                (is_integer || form == Form::Values).then_some(*list)
            }
            _ => None,
        };
        let Some(lists) = operands.iter().map(as_list).collect::<Option<Vec<List>>>() else {
            return;
        };
        if let Some(test) = self.test_of_room(spec, &condition.test, &lists) {
            self.require_before(spec, condition, lists[0], &test);
        }
        let fields = fields_bound_by(spec, condition, &lists);
        // A list has one arrangement. What that cannot give is left to luck.
        if let Some(earlier) = fields.iter().find_map(|&id| self.fields[id].arrangement) {
            let earlier = &mut self.arrangements[earlier];
            if earlier.lists == lists {
                earlier.demands.push(*function);
                if form == Form::Edges {
                    earlier.form = form;
                }
            }
            return;
        }
        for id in fields {
            self.fields[id].arrangement = Some(self.arrangements.len());
        }
        self.arrangements.push(Arrangement {
            lists,
            form,
            demands: vec![*function],
        });
    }

    /// Relates the number of values to the number of those that they can be chosen from.
    fn test_of_room(&self, spec: &Spec, test: &Expression, lists: &[List]) -> Option<Expression> {
        use Function::{Add, Divide, Max, Min, Multiply, Subtract};
        let Expression::Call(function, operands) = test else {
            return None;
        };
        let number = Expression::integer;
        let length = length_of(spec, lists[0])?;
        let ends = |list: &List| {
            let [least, most] = self.extremes[list.variable].map(number);
            Some(match &spec.field_of(list.variable)?.kind {
                Kind::Integer(bounds) => [
                    bounds.low.clone().with(Max, least),
                    bounds.high.clone().with(Min, most),
                ],
                Kind::OneOf(options) => [number(1), number(options.len() as i128)],
                _ => return None,
            })
        };
        let ends: Vec<[Expression; 2]> = lists.iter().map(ends).collect::<Option<_>>()?;
        let width = |[low, high]: [Expression; 2]| high.with(Subtract, low).with(Add, number(1));
        Some(match (function, &ends[..]) {
            (Function::Distinct | Function::Increasing, _) => length.at_most(
                ends.iter()
                    .cloned()
                    .map(width)
                    .reduce(|left, right| left.with(Multiply, right))?,
            ),
            (Function::Simple, [from, to]) => {
                let vertices = width([
                    from[0].clone().with(Min, to[0].clone()),
                    from[1].clone().with(Max, to[1].clone()),
                ]);
                let others = vertices.clone().with(Subtract, number(1));
                length.at_most(vertices.with(Multiply, others).with(Divide, number(2)))
            }
            (Function::Connected, _) => operands[0].clone().at_most(length.with(Add, number(1))),
            (Function::Tree, _) => {
                let vertices = length.with(Add, number(1));
                let at_most = operands[0].clone().at_most(vertices.clone());
                at_most.with(Function::And, vertices.at_most(operands[0].clone()))
            }
            _ => return None,
        })
    }

    /// Shapes also apply to lists that no condition is about.
    pub(super) fn note_free_arrangements(&mut self, spec: &Spec) {
        for (id, field) in spec.fields.iter().enumerate() {
            let is_a_number = matches!(field.kind, Kind::Integer(_) | Kind::Real { .. });
            if self.fields[id].arrangement.is_some() || !field.is_in_a_list() || !is_a_number {
                continue;
            }
            let is_free = |_: &&Field| self.fields[id + 1].arrangement.is_none();
            let other_end = spec
                .fields
                .get(id + 1)
                .filter(is_free)
                .filter(|next| are_ends_of_an_edge(field, next));
            let form = match other_end {
                _ if names_an_earlier_position(spec, field) => Form::Parents,
                _ if !has_steady_bounds(spec, field) => continue,
                Some(_) => Form::Edges,
                None => Form::Values,
            };
            let members = if form == Form::Edges {
                id..id + 2
            } else {
                id..id + 1
            };
            for member in members.clone() {
                self.fields[member].arrangement = Some(self.arrangements.len());
            }
            let lists = spec.fields[members]
                .iter()
                .map(Field::innermost_list)
                .collect();
            self.arrangements.push(Arrangement {
                lists,
                form,
                demands: Vec::new(),
            });
        }
    }
}

/// As `u: 1..n, v: 1..n` are.
fn are_ends_of_an_edge(first: &Field, second: &Field) -> bool {
    let (Some(from), Some(to)) = (first.integer_bounds(), second.integer_bounds()) else {
        return false;
    };
    let are_single = first.array.is_none() && second.array.is_none();
    are_single
        && first.line == second.line
        && from.spelling == to.spelling
        && from.high.as_shifted_variable().is_some()
}

/// As `p[i in 2..n]: 1..i - 1` does.
fn names_an_earlier_position(spec: &Spec, field: &Field) -> bool {
    let highest = field
        .integer_bounds()
        .and_then(|bounds| bounds.high.as_shifted_variable());
    highest.is_some_and(|(variable, _)| spec.variables[variable].positions.is_some())
}
