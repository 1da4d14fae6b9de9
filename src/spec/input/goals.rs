//! The bounds and shapes that a full set of tests reaches, and which of them one input does.

use super::generate::{Aim, Shape};
use super::graphs::Edges;
use super::guide::{self, Form, Guide, Measure, Role};
use super::outlook::Outlook;
use super::read::{self, Watcher};
use super::state::{Progress, State};
use super::supplier::Allowed;
use super::syntax::{Comparison, ConditionId, Expression, FieldId, Function, Kind, List, Spec};
use super::value::Value;

/// A choice among more words than this is a mere value.
const MOST_OPTIONS: usize = 12;
/// With fewer items, the shapes of a list cannot be told apart.
const SHORTEST_SHAPED_LIST: i128 = 8;

pub struct Goal {
    pub name: String,
    target: Target,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// A constant, or else whatever the field's bound comes to.
    Bound(Aim, Option<i128>),
    Option(FieldId, usize),
    Alternative(usize, usize),
    Total(ConditionId, i128),
    /// Of the list that starts with this field, with at least so many items.
    Shape(FieldId, Shape, usize),
}

impl Goal {
    pub(super) fn aim(&self) -> Option<Aim> {
        match self.target {
            Target::Bound(aim, _) => Some(aim),
            _ => None,
        }
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        match self.target {
            Target::Shape(_, shape, _) => Some(shape),
            _ => None,
        }
    }
}

pub fn goals_of(spec: &Spec, guide: &Guide) -> Vec<Goal> {
    let mut goals = Vec::new();
    let mut add = |name: String, target: Target| goals.push(Goal { name, target });
    let nothing_read = State::new(spec);
    let outlook = Outlook::new(&nothing_read, &guide.extremes);
    for (id, field) in spec.fields.iter().enumerate() {
        let mut name = spec.name_of(field).to_owned();
        if spec
            .fields
            .iter()
            .filter(|other| spec.name_of(other) == name)
            .count()
            > 1
        {
            name += &format!(" (line {})", field.line);
        }
        if is_an_end_under_conditions(spec, guide, id) {
            continue;
        }
        let extremes = guide.fields[id].extremes;
        let stated = outlook.of_kind(&field.kind);
        match &field.kind {
            Kind::Integer(bounds) | Kind::Text { length: bounds, .. }
                if bounds.low != bounds.high =>
            {
                let name = if field.integer_bounds().is_some() {
                    name
                } else {
                    format!("len({name})")
                };
                for (end, bound) in [&bounds.low, &bounds.high].into_iter().enumerate() {
                    let is_constant =
                        bound.as_constant().is_some() || guide.fields[id].role != Role::Value;
                    let is_narrowed = extremes[end] != stated[end];
                    let has_own_limit = guide.fields[id]
                        .tests
                        .iter()
                        .any(|test| test.scalars() == [field.variable]);
                    // As `u` in `u < v` cannot be `n`.
                    if is_narrowed && !is_constant && !has_own_limit {
                        continue;
                    }
                    let is_fixed = is_constant || is_narrowed;
                    let constant = Some(extremes[end])
                        .filter(|&value| is_fixed && value.unsigned_abs() < i128::MAX as u128);
                    let value = constant
                        .map_or_else(|| bounds.spelling[end].clone(), |value| value.to_string());
                    add(
                        format!("{name} = {value}"),
                        Target::Bound(Aim { field: id, end }, constant),
                    );
                }
            }
            Kind::Real { bounds, .. } if field.checks.is_empty() => {
                for end in 0..2 {
                    add(
                        format!("{name} = {}", bounds.spelling[end]),
                        Target::Bound(Aim { field: id, end }, None),
                    );
                }
            }
            Kind::OneOf(options) if field.checks.is_empty() && options.len() <= MOST_OPTIONS => {
                for (index, option) in options.iter().enumerate() {
                    if let Expression::Literal(value) = option {
                        add(format!("{name} = {value}"), Target::Option(id, index));
                    }
                }
            }
            _ => {}
        }
    }
    for (block, lines) in spec.alternatives.iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            add(
                format!("the alternative on line {line}"),
                Target::Alternative(block, index),
            );
        }
    }
    goals.extend(totals_to_reach(spec, guide, outlook));
    goals.extend(shapes_to_reach(spec, guide, outlook));
    goals.dedup_by(|first, second| first.name == second.name);
    goals
}

/// In a tree with `u == 1`, no `v` is 1, although its bounds allow that.
fn is_an_end_under_conditions(spec: &Spec, guide: &Guide, id: FieldId) -> bool {
    let Some(graph) = guide.fields[id]
        .arrangement
        .map(|index| &guide.arrangements[index])
    else {
        return false;
    };
    let mut ends = graph
        .lists
        .iter()
        .filter_map(|list| spec.field_of(list.variable));
    graph.form == Form::Edges && !graph.demands.is_empty() && ends.any(|end| !end.checks.is_empty())
}

fn totals_to_reach(spec: &Spec, guide: &Guide, outlook: Outlook<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for total in guide
        .totals
        .iter()
        .filter(|total| matches!(total.measure, Measure::Sum(_)))
    {
        let condition = &spec.conditions[total.condition];
        let is_tightest = |limit: &i128| {
            let rivals = guide.totals.iter().filter(|other| other.list == total.list);
            rivals
                .filter_map(|other| other.most.as_constant())
                .all(|other| other >= *limit)
        };
        let Some(limit) = total.most.as_constant().filter(is_tightest) else {
            continue;
        };
        let is_within_reach = total
            .estimate(spec)
            .is_none_or(|estimate| outlook.of(&estimate)[1] >= limit);
        if matches!(
            guide::compared_with_a_limit(&condition.test),
            Some((.., Comparison::AtMost, _))
        ) && is_within_reach
        {
            let name = format!("`{}` at its limit", condition.spelling);
            goals.push(Goal {
                name,
                target: Target::Total(total.condition, limit),
            });
        }
    }
    goals
}

/// Only where no other condition could stand in their way.
fn shapes_to_reach(spec: &Spec, guide: &Guide, outlook: Outlook<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for arrangement in &guide.arrangements {
        let id = spec.variables[arrangement.lists[0].variable].fields[0];
        let field = &spec.fields[id];
        let longest = field
            .counts()
            .last()
            .flatten()
            .map_or(0, |count| outlook.of(count)[1])
            .min(guide.max_size.into());
        let is_about_it = |part: &Expression| matches!(part, Expression::List(list) | Expression::Element(list) if arrangement.lists.iter().any(|own| own.variable == list.variable));
        let conditions = spec
            .conditions
            .iter()
            .filter(|condition| condition.test.has(&is_about_it))
            .count();
        let is_unhindered = |list: &List| {
            spec.variables[list.variable]
                .fields
                .iter()
                .all(|&field| spec.fields[field].checks.is_empty())
        };
        if longest < SHORTEST_SHAPED_LIST
            || conditions > arrangement.demands.len()
            || !arrangement.lists.iter().all(is_unhindered)
        {
            continue;
        }
        let is_a_plain_array =
            field.array.is_some() && field.integer_bounds().is_some() && !arrangement.is_sorted();
        let shapes: &[Shape] = match arrangement.form {
            _ if arrangement.demands(Function::Tree) => &[Shape::Path, Shape::Star],
            Form::Values if is_a_plain_array && arrangement.is_distinct() => {
                &[Shape::Sorted, Shape::Reversed]
            }
            Form::Values if is_a_plain_array => &[Shape::Equal, Shape::Sorted, Shape::Reversed],
            _ => &[],
        };
        for &shape in shapes {
            let name = match arrangement.form {
                Form::Edges => format!("a large tree that is a {}", shape.name()),
                _ => format!(
                    "a long `{}` that is {}",
                    spec.name_of(field),
                    shape.name().replace("equal", "all equal")
                ),
            };
            goals.push(Goal {
                name,
                target: Target::Shape(id, shape, (longest / 2) as usize),
            });
        }
    }
    goals
}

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
