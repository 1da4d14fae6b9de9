//! Draws the counts and lengths, which decide how large an input is.

use super::{Drawer, SETBACKS_FOR_SIZES, Shape, Style};
use crate::spec::input::guide::Role;
use crate::spec::input::outlook::{self, Range};
use crate::spec::input::state::State;
use crate::spec::input::syntax::{Expression, FieldId, Repeat};

/// Nested sizes are held back so that their product stays near this.
const MOST_VALUES: i128 = 10_000_000;
const A_FEW_CASES: i128 = 5;
/// A graph that is not of the full size has at most so many edges for each vertex.
const EDGES_PER_SIZE: i128 = 4;

impl Drawer<'_> {
    pub(super) fn size(&mut self, role: Role, [low, high]: Range, state: &State<'_>) -> i128 {
        let setbacks = self.setbacks();
        let ceiling = self.ceiling(role, state);
        if setbacks >= SETBACKS_FOR_SIZES {
            // What has been asked for may be too small, or too large.
            let ceiling = if self.order.shape == Shape::Min {
                low
            } else {
                ceiling
            };
            let top = ceiling.max(low).saturating_add(setbacks as i128).min(high);
            return Style::AnyMagnitude.draw([low, top], &[], &mut self.random);
        }
        let top = ceiling.clamp(low, high);
        let shape = self.order.shape;
        let is_in_a_case = !state.lists.is_empty();
        let wanted = match (shape, role) {
            (Shape::Min, _) => low,
            (Shape::Max | Shape::ManyTiny, Role::Cases) => top,
            (Shape::Mixed | Shape::Small | Shape::Extremes | Shape::Random, Role::Cases) => {
                self.random.within([1, A_FEW_CASES])
            }
            (_, Role::Cases) => 1,
            (Shape::ManyTiny, _) if is_in_a_case => low.saturating_add(self.random.within([0, 1])),
            (Shape::Dense, Role::Vertices(graph))
                if self.guide.arrangements[graph].is_a_free_graph() =>
            {
                let edges = self
                    .guide
                    .fields
                    .iter()
                    .find(|field| field.role == Role::Edges(graph));
                let most = edges
                    .map_or(top, |edges| edges.extremes[1])
                    .min(self.ceiling(Role::Edges(graph), state));
                (2 * most.max(0)).isqrt() + 1
            }
            (_, Role::Edges(graph)) if shape.is_of_a_graph() => self.edges_of_shape(graph, state),
            _ if shape.is_full() || self.random.percent(40) => top,
            _ => self.random.within([low, top]),
        };
        wanted.clamp(low, top)
    }

    /// Under `h * w <= 1e6`, the first size often leaves as much for the second.
    pub(super) fn balanced(
        &mut self,
        id: FieldId,
        range: Range,
        state: &State<'_>,
    ) -> Option<Range> {
        let field = &self.spec.fields[id];
        let mut later = self.spec.fields.iter().zip(&self.guide.fields).skip(id + 1);
        let (other, _) =
            later.find(|(other, guide)| other.block == field.block && guide.role == Role::Size)?;
        let is_about_both = |test: &&Expression| test.scalars() == [field.variable, other.variable];
        let as_if_equal = |test: &Expression| {
            let is_the_other = |leaf: &Expression| *leaf == Expression::Current(other.variable);
            test.with_leaves(&|leaf| {
                is_the_other(leaf).then_some(Expression::Current(field.variable))
            })
        };
        let checks = other
            .checks
            .iter()
            .map(|&check| &self.spec.conditions[check].test);
        let tests = Vec::from_iter(checks.filter(is_about_both).map(as_if_equal));
        if tests.is_empty() || (self.order.shape != Shape::Random && self.random.percent(50)) {
            return None;
        }
        let [_, high] = self
            .outlook(state)
            .narrowed(field.variable, range, &tests, 1)?;
        Some([range[0], high])
    }

    fn ceiling(&self, role: Role, state: &State<'_>) -> i128 {
        let counts = state
            .lists
            .iter()
            .map(|list| list.count.unwrap_or(1).max(1) as i128);
        let rounds = counts.fold(1, i128::saturating_mul);
        let size = i128::from(self.order.size);
        let own = if matches!(role, Role::Edges(_)) {
            size * EDGES_PER_SIZE
        } else {
            size
        };
        own.min(MOST_VALUES / rounds).max(1)
    }

    fn edges_of_shape(&mut self, graph: usize, state: &State<'_>) -> i128 {
        let labels = self.labels_of(&self.guide.arrangements[graph], state);
        let vertices = outlook::width(labels).min(self.order.size.into()) as i128;
        match self.order.shape {
            Shape::Cycle => vertices,
            Shape::Grid => 2 * (vertices - vertices.isqrt()),
            Shape::Sparse => vertices + self.random.within([0, vertices / 10 + 1]),
            _ => vertices - 1,
        }
    }

    /// For a `repeat until`.
    pub(super) fn number_of_rounds(
        &mut self,
        repeat: &Repeat,
        range: Range,
        state: &State<'_>,
    ) -> i128 {
        let mut fields = repeat
            .variables
            .iter()
            .flat_map(|&variable| &self.spec.variables[variable].fields);
        let has_sizes = fields.any(|&id| {
            self.guide.fields[id].role != Role::Value
                && self.spec.fields[id].integer_bounds().is_some()
        });
        let role = if has_sizes || self.order.shape == Shape::OneHuge {
            Role::Cases
        } else {
            Role::Size
        };
        self.size(role, range, state)
    }
}
