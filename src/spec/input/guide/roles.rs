//! Tells the fields that make an input large from those that are mere values.

use super::{Form, Guide};
use crate::spec::input::syntax::{Expression, Field, Kind, Spec, VariableId};

/// A bound of other values that can be above this is taken for a value itself.
const MOST_LABELS: i128 = 1_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Value,
    /// A count, or the length of a string.
    Size,
    /// The number of test cases.
    Cases,
    /// These two are the sizes of the graph that is the arrangement at this position.
    Vertices(usize),
    Edges(usize),
}

impl Guide {
    pub(super) fn assign_roles(&mut self, spec: &Spec) {
        let mut roles = vec![Role::Value; spec.variables.len()];
        for field in &spec.fields {
            for variable in sizes_named_by(field) {
                roles[variable] = Role::Size;
            }
            let of_labels = field
                .integer_bounds()
                .filter(|_| field.is_in_a_list())
                .map(|bounds| bounds.high.scalars());
            for variable in of_labels.unwrap_or_default() {
                let is_outside = spec.variables[variable].repeats.len() < field.counts().count();
                if is_outside && self.extremes[variable][1] <= MOST_LABELS {
                    roles[variable] = Role::Size;
                }
            }
        }
        for variable in 0..roles.len() {
            if counts_cases(spec, variable, &roles) {
                roles[variable] = Role::Cases;
            }
        }
        for (index, graph) in self.arrangements.iter().enumerate() {
            if graph.form != Form::Edges || graph.demands.is_empty() {
                continue;
            }
            for end in graph
                .lists
                .iter()
                .filter_map(|list| spec.field_of(list.variable))
            {
                if let Some(Some(Expression::Current(edges))) = end.counts().last() {
                    roles[*edges] = Role::Edges(index);
                }
                let highest = end
                    .integer_bounds()
                    .and_then(|bounds| bounds.high.as_shifted_variable());
                if let Some((vertices, _)) =
                    highest.filter(|&(variable, _)| roles[variable] != Role::Value)
                {
                    roles[vertices] = Role::Vertices(index);
                }
            }
        }
        for (guide, field) in self.fields.iter_mut().zip(&spec.fields) {
            guide.role = match field.kind {
                Kind::Integer(_) => roles[field.variable],
                Kind::Text { .. } if guide.extremes[0] < guide.extremes[1] => Role::Size,
                _ => Role::Value,
            };
        }
    }
}

fn sizes_named_by(field: &Field) -> Vec<VariableId> {
    let mut sizes = Vec::from_iter(field.counts().flatten().flat_map(Expression::scalars));
    if let Kind::Text { length, .. } = &field.kind {
        sizes.extend(length.scalars());
    }
    sizes
}

/// Whether it only counts the rounds of one block, and those have sizes of their own.
fn counts_cases(spec: &Spec, variable: VariableId, roles: &[Role]) -> bool {
    let is_counted =
        |field: &&Field| field.counts_around.first() == Some(&Some(Expression::Current(variable)));
    let is_named_elsewhere = |field: &Field| {
        let mut counts = field
            .counts()
            .skip(usize::from(is_counted(&field)))
            .flatten();
        counts.any(|count| count.scalars().contains(&variable))
            || field
                .kind
                .whole_bounds()
                .is_some_and(|bounds| bounds.scalars().contains(&variable))
    };
    let is_a_size = |field: &Field| roles[field.variable] != Role::Value;
    spec.fields.iter().filter(is_counted).any(is_a_size)
        && !spec.fields.iter().any(is_named_elsewhere)
}
