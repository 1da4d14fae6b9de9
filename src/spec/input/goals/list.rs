//! Lists the goals of a spec.

use super::{Goal, Target};
use crate::spec::input::generate::{Aim, Shape};
use crate::spec::input::guide::{self, Form, Guide, Measure, Role};
use crate::spec::input::outlook::Outlook;
use crate::spec::input::state::State;
use crate::spec::input::syntax::{Comparison, Expression, FieldId, Function, Kind, List, Spec};

/// A choice among more words than this is a mere value.
const MOST_OPTIONS: usize = 12;
/// With fewer items, the shapes of a list cannot be told apart.
const SHORTEST_SHAPED_LIST: i128 = 8;

pub fn goals_of(spec: &Spec, guide: &Guide) -> Vec<Goal> {
    let nothing_read = State::new(spec);
    let outlook = Outlook::new(&nothing_read, &guide.extremes);
    let mut goals = Vec::new();
    for id in 0..spec.fields.len() {
        if !is_an_end_under_conditions(spec, guide, id) {
            goals.extend(values_to_reach(spec, guide, outlook, id));
        }
    }
    for (block, lines) in spec.alternatives.iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            goals.push(Goal {
                name: format!("the alternative on line {line}"),
                target: Target::Alternative(block, index),
            });
        }
    }
    goals.extend(totals_to_reach(spec, guide, outlook));
    goals.extend(shapes_to_reach(spec, guide, outlook));
    goals.dedup_by(|first, second| first.name == second.name);
    goals
}

/// The bounds of one field, or its options.
fn values_to_reach(spec: &Spec, guide: &Guide, outlook: Outlook<'_>, id: FieldId) -> Vec<Goal> {
    let mut goals = Vec::new();
    let mut add = |name: String, target: Target| goals.push(Goal { name, target });
    let field = &spec.fields[id];
    let mut name = spec.name_of(field).to_owned();
    let namesakes = spec
        .fields
        .iter()
        .filter(|other| spec.name_of(other) == name);
    if namesakes.count() > 1 {
        name += &format!(" (line {})", field.line);
    }
    let extremes = guide.fields[id].extremes;
    let stated = outlook.of_kind(&field.kind);
    match &field.kind {
        Kind::Integer(bounds) | Kind::Text { length: bounds, .. } if bounds.low != bounds.high => {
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
        let is_about_it = |part: &Expression| match part {
            Expression::List(list) | Expression::Element(list) => arrangement
                .lists
                .iter()
                .any(|own| own.variable == list.variable),
            _ => false,
        };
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
