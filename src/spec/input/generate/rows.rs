//! Hands out many rows of a plan at once, such as the edges of a large tree.
//!
//! The result is the same as if they were handed out one by one, which takes several times as long.

use super::Drawer;
use super::plans::Plan;
use crate::spec::input::outlook::Range;
use crate::spec::input::state::State;
use crate::spec::input::syntax::{Expression, FieldId, Item, Line, VariableId};

/// Of a vertex's number and the space after it.
const USUAL_WIDTH: usize = 8;

/// The values that a plan has for one field.
struct Planned<'p> {
    variable: VariableId,
    values: &'p [i64],
}

impl Drawer<'_> {
    /// Nothing has changed if it gives nothing.
    pub(super) fn planned_rows(
        &mut self,
        row: &Line,
        count: usize,
        state: &mut State<'_>,
    ) -> Option<()> {
        let index = self.guide.fields[row.fields().next()?].arrangement?;
        let arrangement = &self.guide.arrangements[index];
        if arrangement.demands.is_empty() || arrangement.lists.len() != row.items.len() {
            return None;
        }
        let mut plan = self.plans[index].take()?;
        let columns = row.items.iter().map(|item| match item {
            Item::Field(id) => self.next_values(*id, index, &plan, count, state),
            Item::Word(_) => None,
        });
        let columns: Option<Vec<Planned<'_>>> = columns.collect();
        let outcome = columns.map(|columns| self.write_rows(&columns, count, state));
        if outcome.is_some() {
            plan.served += count;
        }
        self.plans[index] = Some(plan);
        outcome
    }

    /// Only if nothing but its bounds is asked of the field, and all the values keep to those.
    fn next_values<'p>(
        &self,
        id: FieldId,
        arrangement: usize,
        plan: &'p Plan,
        count: usize,
        state: &mut State<'_>,
    ) -> Option<Planned<'p>> {
        let field = &self.spec.fields[id];
        let variable = field.variable;
        let mut totals = self.guide.totals.iter();
        if field.array.is_some()
            || !field.checks.is_empty()
            || self.guide.fields[id].arrangement != Some(arrangement)
            || totals.any(|total| total.list.variable == variable)
        {
            return None;
        }
        let [low, high] = self.bounds_of_all_rounds(id, state)?;
        let mut lists = self.guide.arrangements[arrangement].lists.iter();
        let column = lists.position(|list| list.variable == variable)?;
        let values = plan.columns[column].as_integers()?;
        let values = values.get(plan.served..plan.served.checked_add(count)?)?;
        let is_allowed = |&value: &i64| (low..=high).contains(&value.into());
        values
            .iter()
            .all(is_allowed)
            .then_some(Planned { variable, values })
    }

    /// Nothing if they could change from one round of the innermost `repeat` to the next.
    fn bounds_of_all_rounds(&self, id: FieldId, state: &mut State<'_>) -> Option<Range> {
        let bounds = self.spec.fields[id].integer_bounds()?;
        let depth = self.spec.fields[id].innermost_list().depth;
        let changes = |part: &Expression| match part {
            Expression::Current(variable) => !self.spec.variables[*variable].is_steady_at(depth),
            Expression::Literal(_) | Expression::Call(..) => false,
            _ => true,
        };
        if bounds.low.has(&changes) || bounds.high.has(&changes) {
            return None;
        }
        Some([
            state.integer(&bounds.low).ok()?,
            state.integer(&bounds.high).ok()?,
        ])
    }

    fn write_rows(&mut self, columns: &[Planned<'_>], count: usize, state: &mut State<'_>) {
        self.output.reserve(count * columns.len() * USUAL_WIDTH);
        let mut digits = itoa::Buffer::new();
        for row in 0..count {
            for column in columns {
                let value = column.values[row];
                self.remember(value.into());
                self.output
                    .extend_from_slice(digits.format(value).as_bytes());
                self.output.push(b' ');
            }
            self.output.pop();
            self.output.push(b'\n');
        }
        for column in columns {
            state.columns[column.variable].extend(column.values);
        }
    }
}
