//! Chooses all the values of an arranged list at once, and then hands them out one by one.

use std::collections::HashSet;

use super::edges::{self, Graph};
use super::{Drawer, Shape, Style, passes_checks};
use crate::spec::input::column::Column;
use crate::spec::input::guide::{Arrangement, Form, Role};
use crate::spec::input::outlook::{self, Range};
use crate::spec::input::state::State;
use crate::spec::input::supplier::Allowed;
use crate::spec::input::syntax::{FieldId, Function, List};
use crate::spec::input::value::Value;

const LONGEST_PLAN: i128 = 20_000_000;
const TRIES_FOR_A_NEW_VALUE: usize = 100;
const SPARE_ROWS: usize = 40;
/// Some programs are slowest on a path that is numbered in order.
const PERCENT_IN_ORDER: usize = 20;
const EDGES_CHECKED: usize = 30;

#[derive(Clone)]
pub struct Plan {
    /// One for each list. There may be more rows than are needed.
    pub columns: Vec<Column>,
    /// How many rows have been handed out.
    pub served: usize,
}

impl Drawer<'_> {
    /// Nothing if the field is free to be drawn by itself.
    pub(super) fn planned(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Option<Value> {
        let index = self.guide.fields[id].arrangement?;
        let arrangement = &self.guide.arrangements[index];
        let variable = self.spec.fields[id].variable;
        let column = arrangement
            .lists
            .iter()
            .position(|list| list.variable == variable)?;
        let row = state.length_of(arrangement.lists[column]);
        let begins_row = arrangement
            .lists
            .iter()
            .all(|list| list.variable >= variable);
        if begins_row && row == 0 {
            self.plans[index] = self.plan(id, arrangement, allowed, state);
        }
        let is_another_try = begins_row && row < self.plans[index].as_ref()?.served;
        if is_another_try {
            self.revise(index, row);
        }
        let plan = self.plans[index].as_mut()?;
        plan.served = row + 1;
        let value = plan.columns[column].get(row)?;
        if !arrangement.demands.is_empty() {
            return Some(value);
        }
        let has_conditions =
            !self.guide.fields[id].tests.is_empty() || !self.guide.fields[id].totals.is_empty();
        let is_of_use = allowed.admits(&value) && self.level().setbacks == 0;
        match (allowed, &value) {
            (Allowed::Integer(stated), Value::Integer(integer)) if is_of_use && has_conditions => {
                let narrowed = self.narrowed(id, *stated, state)?;
                let ([low, high], _) = self.room_in_totals(id, narrowed, state)?;
                Some(Value::Integer(low.max(*integer).min(high)))
            }
            _ => is_of_use.then_some(value),
        }
    }

    /// The row has not passed the other conditions. An edge is turned round, and else a later row steps in.
    fn revise(&mut self, index: usize, row: usize) {
        let arrangement = &self.guide.arrangements[index];
        let Some(plan) = self.plans[index]
            .as_mut()
            .filter(|plan| row < plan.columns[0].len())
        else {
            return;
        };
        match (arrangement.form, &mut plan.columns[..]) {
            (Form::Edges, [from, to]) => turn_round(from, to, row),
            (Form::Values | Form::Tuples, columns) if !arrangement.is_sorted() => {
                let later = self.random.between(row, columns[0].len() - 1);
                for column in columns {
                    column.swap(row, later);
                }
            }
            _ => {}
        }
    }

    fn plan(
        &mut self,
        id: FieldId,
        arrangement: &Arrangement,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Option<Plan> {
        let shape = self.shape();
        let is_shaped = match arrangement.form {
            Form::Values => {
                matches!(shape, Shape::Sorted | Shape::Reversed)
                    && self.guide.fields[id].role == Role::Value
            }
            _ => shape.is_of_a_graph(),
        };
        if arrangement.demands.is_empty() && !is_shaped {
            return None;
        }
        let [fewest, most] = self.values_to_follow(id, arrangement.lists[0], state);
        // Where that is not known yet, there are rows for a likely number.
        let likely =
            most.min(fewest.saturating_add(SPARE_ROWS as i128 * i128::from(self.order.size)));
        let count = likely.min(LONGEST_PLAN) as usize + 1;
        let columns = match arrangement.form {
            Form::Values => {
                let values = self.values(id, arrangement, allowed, count, state)?;
                vec![Column::from_iter(values)]
            }
            Form::Tuples => self.tuples(arrangement, count, state),
            Form::Parents => {
                let root = self.labels_of(arrangement, state)[0];
                let is_shuffled = arrangement.demands(Function::Parents);
                let parents = edges::parents(shape, count + 1, is_shuffled, &mut self.random);
                let label = |parent: usize| root.saturating_add(parent as i128);
                vec![parents.into_iter().map(label).collect()]
            }
            Form::Edges => self.edges(arrangement, count, state).into(),
        };
        Some(Plan { columns, served: 0 })
    }

    /// Subtasks often say `v == u + 1` or `u == 1`, which only one shape meets, and that in order.
    fn edges(
        &mut self,
        arrangement: &Arrangement,
        count: usize,
        state: &mut State<'_>,
    ) -> [Column; 2] {
        let ends = [0, 1].map(|end| self.spec.variables[arrangement.lists[end].variable].fields[0]);
        let is_simple = arrangement.demands(Function::Simple) || arrangement.is_distinct();
        let is_acyclic = arrangement.demands(Function::Acyclic);
        let is_plain = ends
            .iter()
            .all(|&end| self.guide.fields[end].tests.is_empty());
        let shape = self.shape();
        let mut graph = Graph {
            labels: self.labels_of(arrangement, state),
            edges: count,
            is_connected: arrangement.is_connected(),
            is_simple,
            is_acyclic,
            may_have_loops: is_plain && !is_simple && !is_acyclic,
            is_in_order: shape.is_of_a_graph() && self.random.percent(PERCENT_IN_ORDER),
        };
        let asked_for = graph.draw(shape, &mut self.random);
        if is_plain || edges_pass_checks(&asked_for, ends, state) {
            return asked_for;
        }
        graph.is_in_order = true;
        let mut others = [shape, Shape::Path, Shape::Star, Shape::Binary]
            .into_iter()
            .map(|shape| graph.draw(shape, &mut self.random));
        others
            .find(|edges| edges_pass_checks(edges, ends, state))
            .unwrap_or(asked_for)
    }

    /// What each of its lists may hold, in any row.
    fn ranges_of(&self, arrangement: &Arrangement, state: &State<'_>) -> Vec<Range> {
        let range_of = |list: &List| {
            self.outlook(state)
                .for_any_round(list.depth)
                .of_variable(list.variable)
        };
        arrangement.lists.iter().map(range_of).collect()
    }

    pub(super) fn labels_of(&self, graph: &Arrangement, state: &State<'_>) -> Range {
        self.ranges_of(graph, state)
            .into_iter()
            .reduce(outlook::hull)
            .unwrap_or_default()
    }

    fn values(
        &mut self,
        id: FieldId,
        arrangement: &Arrangement,
        allowed: &Allowed<'_>,
        count: usize,
        state: &mut State<'_>,
    ) -> Option<Vec<Value>> {
        let shape = self.shape();
        let is_in_order =
            arrangement.is_sorted() || matches!(shape, Shape::Sorted | Shape::Reversed);
        let has_checks = !self.spec.fields[id].checks.is_empty();
        let mut values = Vec::with_capacity(count);
        if arrangement.is_distinct()
            && matches!(allowed, Allowed::Integer(_))
            && !(has_checks && self.setbacks() > 0)
        {
            let range = self.ranges_of(arrangement, state)[0];
            let [low, high] = self.part_for_distinct_values(id, range, count);
            let offsets = self.random.sample(outlook::width([low, high]), count);
            values.extend(
                offsets
                    .into_iter()
                    .map(|offset| Value::Integer(low.wrapping_add_unsigned(offset))),
            );
        } else {
            let mut seen = HashSet::new();
            while values.len() < count {
                let mut is_of_use =
                    |value: &Value| !arrangement.is_distinct() || seen.insert(value.canonical());
                let mut draws = (0..TRIES_FOR_A_NEW_VALUE)
                    .filter_map(|tries| self.value_for_a_plan(id, allowed, tries, state));
                values.push(draws.find(&mut is_of_use)?);
            }
        }
        if is_in_order {
            values.sort_by(Value::order_or_equal);
        }
        if shape == Shape::Reversed && !arrangement.is_sorted() {
            values.reverse();
        }
        Some(values)
    }

    /// A value that has come before counts as a setback, so that the next is drawn more freely.
    fn value_for_a_plan(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        tries: usize,
        state: &mut State<'_>,
    ) -> Option<Value> {
        let innermost = self.levels.len() - 1;
        self.levels[innermost].setbacks += tries;
        let value = self.unplanned(id, allowed, state);
        self.levels[innermost].setbacks -= tries;
        value
    }

    fn part_for_distinct_values(&mut self, id: FieldId, [low, high]: Range, count: usize) -> Range {
        let (centre, spare) = match self.aimed_style_of(id) {
            Style::Lowest => (low, 0),
            Style::Highest => (high, 0),
            Style::NearBounds => (self.random.pick(&[low, high]), 1),
            Style::NearZero(spare) => (0, spare),
            _ => return [low, high],
        };
        let span = count as i128 - 1 + spare;
        let first = centre
            .saturating_sub(span / 2)
            .min(high.saturating_sub(span))
            .max(low);
        [first, first.saturating_add(span).min(high)]
    }

    /// Each tuple is one number, with a digit for each list.
    fn tuples(
        &mut self,
        arrangement: &Arrangement,
        count: usize,
        state: &State<'_>,
    ) -> Vec<Column> {
        let mut ranges = self.ranges_of(arrangement, state);
        if self.shape() == Shape::Small || (self.shape() == Shape::Mixed && self.random.percent(50))
        {
            let reach = count.isqrt() as i128 + 1;
            let near_zero = |&[low, high]: &Range| {
                let centre = 0.clamp(low, high);
                [
                    centre.saturating_sub(reach).max(low),
                    centre.saturating_add(reach).min(high),
                ]
            };
            let smaller = Vec::from_iter(ranges.iter().map(near_zero));
            if capacity_of(&smaller) >= count as u128 {
                ranges = smaller;
            }
        }
        let mut numbers = self
            .random
            .sample(capacity_of(&ranges), 3 * count + SPARE_ROWS);
        let mut columns = Vec::new();
        for range in ranges {
            let width = outlook::width(range);
            columns.push(
                numbers
                    .iter()
                    .map(|number| range[0].wrapping_add_unsigned(number % width))
                    .collect(),
            );
            for number in &mut numbers {
                *number /= width;
            }
        }
        columns
    }
}

fn capacity_of(ranges: &[Range]) -> u128 {
    ranges
        .iter()
        .map(|&range| outlook::width(range))
        .fold(1, u128::saturating_mul)
}

/// Whether some edges from all over the list pass the checks on their two fields, one way round or the
/// other. The first few of nearly any tree form a path.
fn edges_pass_checks([from, to]: &[Column; 2], ends: [FieldId; 2], state: &mut State<'_>) -> bool {
    let [first, second] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
    let variable = state.spec.fields[first].variable;
    let mut passes = |from: &Value, to: &Value| {
        let passes_first = passes_checks(first, from, state);
        state.add(variable, from.clone());
        let passes_second = passes_checks(second, to, state);
        state.columns[variable].pop();
        passes_first && passes_second
    };
    from.values_from(0)
        .zip(to.values_from(0))
        .step_by(from.len().div_ceil(EDGES_CHECKED).max(1))
        .all(|(from, to)| passes(&from, &to) || passes(&to, &from))
}

fn turn_round(from: &mut Column, to: &mut Column, row: usize) {
    if let (Some(start), Some(end)) = (from.get(row), to.get(row)) {
        from.replace(row, end);
        to.replace(row, start);
    }
}
