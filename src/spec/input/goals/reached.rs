//! Finds the goals that one input reaches.

use super::{Goal, Target};
use crate::spec::input::generate::{Aim, Shape};
use crate::spec::input::graphs::Edges;
use crate::spec::input::read::{self, Watcher};
use crate::spec::input::state::{Progress, State};
use crate::spec::input::supplier::Allowed;
use crate::spec::input::syntax::{ConditionId, Expression, FieldId, Function, Spec};
use crate::spec::input::value::Value;

/// For each goal, whether the input reaches it. An invalid input reaches none.
pub fn reached_by(spec: &Spec, goals: &[Goal], input: &[u8]) -> Vec<bool> {
    let mut spotter = Spotter {
        goals,
        reached: Vec::new(),
        is_reached: vec![false; goals.len()],
    };
    match read::read(spec, input, &mut spotter) {
        Ok(()) => spotter.is_reached,
        Err(_) => vec![false; goals.len()],
    }
}

struct Spotter<'a> {
    goals: &'a [Goal],
    /// In the order in which they were reached.
    reached: Vec<usize>,
    is_reached: Vec<bool>,
}

impl Spotter<'_> {
    fn note(&mut self, mut is_met: impl FnMut(Target) -> bool) {
        for (index, goal) in self.goals.iter().enumerate() {
            if !self.is_reached[index] && is_met(goal.target) {
                self.is_reached[index] = true;
                self.reached.push(index);
            }
        }
    }
}

impl Watcher for Spotter<'_> {
    type Mark = usize;

    fn mark(&self) -> usize {
        self.reached.len()
    }

    fn go_back(&mut self, mark: usize) {
        for index in self.reached.drain(mark..) {
            self.is_reached[index] = false;
        }
    }

    fn value(&mut self, id: FieldId, allowed: &Allowed<'_>, value: &Value, state: &mut State<'_>) {
        let quantity = value.quantity();
        self.note(|target| match (target, allowed) {
            (
                Target::Bound(Aim { field, end }, constant),
                Allowed::Integer(range) | Allowed::Text { length: range, .. },
            ) => field == id && quantity == constant.unwrap_or(range[end]),
            (Target::Bound(Aim { field, end }, _), Allowed::Real { bounds, .. }) => {
                field == id
                    && value
                        .as_decimal()
                        .is_some_and(|real| real.order(bounds[end]).is_eq())
            }
            (Target::Option(field, index), Allowed::OneOf(options)) => {
                field == id && options[index] == *value
            }
            (Target::Shape(field, shape, shortest), _) => {
                field == id && ends_an_array_of(shape, shortest, id, value, state)
            }
            _ => false,
        });
    }

    fn has_taken_alternative(&mut self, open_block: usize, index: usize) {
        self.note(|target| target == Target::Alternative(open_block, index));
    }

    fn has_met(&mut self, id: ConditionId, state: &mut State<'_>) {
        let spec = state.spec;
        let test = &spec.conditions[id].test;
        self.note(|target| match (target, test) {
            (Target::Total(condition, limit), _) if condition == id => test
                .operands()
                .iter()
                .all(|side| state.integer(side) == Ok(limit)),
            (Target::Shape(field, shape, shortest), Expression::Call(Function::Tree, operands)) => {
                match operands[1..] {
                    [Expression::List(from), Expression::List(_)]
                        if from.variable == spec.fields[field].variable =>
                    {
                        let edges = state.edges(&operands[1..]);
                        edges.is_ok_and(|edges| {
                            edges.len() >= shortest && is_a_tree_of(shape, &edges)
                        })
                    }
                    _ => false,
                }
            }
            _ => false,
        });
    }
}

fn ends_an_array_of(
    shape: Shape,
    shortest: usize,
    id: FieldId,
    last: &Value,
    state: &State<'_>,
) -> bool {
    let field = &state.spec.fields[id];
    let is_last = |progress: &&Progress| {
        progress.count == Some(progress.done + 1) && progress.done + 1 >= shortest
    };
    let Some(progress) = state
        .lists
        .last()
        .filter(is_last)
        .filter(|_| field.array.is_some())
    else {
        return false;
    };
    let column = &state.columns[field.variable];
    let values = || {
        let earlier = column.values_from(column.len() - progress.done);
        earlier
            .chain([last.clone()])
            .map(|value| value.as_integer())
    };
    let (rises, falls) = (values().is_sorted(), values().rev().is_sorted());
    match shape {
        Shape::Sorted => rises && !falls,
        Shape::Reversed => falls && !rises,
        _ => rises && falls,
    }
}

fn is_a_tree_of(shape: Shape, edges: &Edges<'_>) -> bool {
    edges.highest_degree() == if shape == Shape::Path { 2 } else { edges.len() }
}
