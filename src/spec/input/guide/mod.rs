//! What a spec's conditions mean for each of its fields. With this they are built, and not left to luck.

mod arrangement;
mod roles;
mod total;

pub use self::arrangement::{Arrangement, Form};
pub use self::roles::Role;
pub use self::total::{Measure, Total};
use super::outlook::{self, ANY, Outlook, Range};
use super::state::State;
use super::syntax::{
    Comparison, Condition, Expression, Field, FieldId, Function, List, Spec, VariableId,
};

/// For a spec that bounds no size.
const USUAL_MAX_SIZE: i128 = 100;
const LARGEST_SIZE: i128 = 10_000_000;
/// Enough to get from any number to the next prime.
const STEPS_TO_AN_EXTREME: usize = 2000;

#[derive(Default)]
pub struct Guide {
    pub fields: Vec<FieldGuide>,
    /// What each variable can be in any input; for a string, its length.
    pub extremes: Vec<Range>,
    pub totals: Vec<Total>,
    pub arrangements: Vec<Arrangement>,
    /// At this size nothing is held back.
    pub max_size: u32,
}

#[derive(Default, Clone)]
pub struct FieldGuide {
    pub role: Role,
    pub extremes: Range,
    /// Its value must leave all of these possible.
    pub tests: Vec<Expression>,
    /// These two are positions in the lists of the guide.
    pub totals: Vec<usize>,
    pub arrangement: Option<usize>,
}

impl Guide {
    pub fn of(spec: &Spec) -> Self {
        let mut guide = Self {
            fields: vec![FieldGuide::default(); spec.fields.len()],
            extremes: vec![ANY; spec.variables.len()],
            ..Self::default()
        };
        for id in 0..spec.fields.len() {
            guide.note_tests_of(spec, id);
        }
        for condition in &spec.conditions {
            guide.note_test_on_each_value(spec, condition);
        }
        guide.find_extremes(spec);
        for (id, condition) in spec.conditions.iter().enumerate() {
            guide.note_total(spec, id);
            guide.note_arrangement(spec, condition);
        }
        guide.note_free_arrangements(spec);
        guide.find_extremes(spec);
        guide.assign_roles(spec);
        guide.max_size = guide.largest_size(spec).clamp(1, LARGEST_SIZE) as u32;
        guide
    }

    /// A field's checks, and that it has any value at all, bear on those before it in its block too.
    fn note_tests_of(&mut self, spec: &Spec, id: FieldId) {
        let field = &spec.fields[id];
        let checks = field.checks.iter().map(|&check| &spec.conditions[check]);
        let mut tests = Vec::from_iter(checks.map(|check| (check.test.clone(), check.first_field)));
        self.fields[id]
            .tests
            .extend(tests.iter().map(|(test, _)| test.clone()));
        if field.array.is_some() {
            return;
        }
        let bounds = field.kind.whole_bounds();
        tests.extend(bounds.map(|bounds| (bounds.low.clone().at_most(bounds.high.clone()), 0)));
        for (test, first_field) in tests {
            let named = variables_behind(&test, field);
            for earlier in first_field..id {
                let Field {
                    block, variable, ..
                } = &spec.fields[earlier];
                if *block == field.block && named.contains(variable) {
                    self.fields[earlier].tests.push(test.clone());
                }
            }
        }
    }

    /// `max(a) <= 9`, `min(a) > 0` and `all(a < b)` say something of each value.
    fn note_test_on_each_value(&mut self, spec: &Spec, condition: &Condition) {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        let (members, test) = match (&condition.test, compared_with_a_limit(&condition.test)) {
            (Expression::Call(Function::All, operands), _) => match item_of(&operands[0]) {
                Some((members, item)) => (members, item),
                None => return,
            },
            (_, Some((Function::Max, [values], comparison @ (AtMost | Less), limit)))
            | (_, Some((Function::Min, [values], comparison @ (AtLeast | Greater), limit))) => {
                match item_of(values) {
                    Some((members, item)) => (
                        members,
                        item.with(Function::Compare(comparison), limit.clone()),
                    ),
                    None => return,
                }
            }
            _ => return,
        };
        for id in fields_bound_by(spec, condition, &members) {
            self.fields[id].tests.push(test.clone());
        }
    }

    /// For a test that makes room for a list. It bears on what is read before that list.
    fn require_before(
        &mut self,
        spec: &Spec,
        condition: &Condition,
        list: List,
        test: &Expression,
    ) {
        let first_of_list = spec.variables[list.variable].fields[0];
        let named = variables_behind(test, &spec.fields[first_of_list]);
        for id in condition.first_field..first_of_list {
            let field = &spec.fields[id];
            if named.contains(&field.variable) && field.counts().count() <= list.depth {
                self.fields[id].tests.push(test.clone());
            }
        }
    }

    fn find_extremes(&mut self, spec: &Spec) {
        let nothing_read = State::new(spec);
        for (id, variable) in spec.variables.iter().enumerate() {
            let outlook = Outlook::new(&nothing_read, &self.extremes);
            for &field in &variable.fields {
                let stated = outlook.of_kind(&spec.fields[field].kind);
                let guide = &mut self.fields[field];
                guide.extremes = outlook
                    .narrowed(id, stated, &guide.tests, STEPS_TO_AN_EXTREME)
                    .unwrap_or(stated);
            }
            let of_fields = variable
                .fields
                .iter()
                .map(|&field| self.fields[field].extremes);
            self.extremes[id] = of_fields
                .reduce(outlook::hull)
                .unwrap_or(outlook.of_variable(id));
        }
    }

    fn largest_size(&self, spec: &Spec) -> i128 {
        let sizes = self.fields.iter().filter(|field| field.role != Role::Value);
        let rounds = spec
            .open_rounds
            .iter()
            .map(|most| most.unwrap_or(USUAL_MAX_SIZE));
        sizes
            .map(|field| field.extremes[1])
            .chain(rounds)
            .max()
            .unwrap_or(USUAL_MAX_SIZE)
    }
}

/// The function, its operands, and how it relates to what limit, as in `sum(n) <= 100`.
pub fn compared_with_a_limit(
    test: &Expression,
) -> Option<(Function, &[Expression], Comparison, &Expression)> {
    test.readings()?
        .into_iter()
        .find_map(|(figure, comparison, limit)| match figure {
            Expression::Call(
                function @ (Function::Sum | Function::Count | Function::Min | Function::Max),
                operands,
            ) if !limit.uses_a_list() && (figure.uses_a_list() || *function == Function::Count) => {
                Some((*function, &operands[..], comparison, limit))
            }
            _ => None,
        })
}

/// Through the field's bounds, a test may depend on what it does not name.
fn variables_behind(test: &Expression, field: &Field) -> Vec<VariableId> {
    let mut variables = test.scalars();
    if let Some(bounds) = field.kind.whole_bounds() {
        variables.extend(bounds.scalars());
    }
    variables
}

/// The lists that a sequence runs over, and one item of it in terms of their present values.
fn item_of(sequence: &Expression) -> Option<(Vec<List>, Expression)> {
    match sequence {
        Expression::List(list) => Some((vec![*list], Expression::Current(list.variable))),
        Expression::Each(_, item) => {
            let present = item.with_leaves(&|leaf| match leaf {
                Expression::Element(list) => Some(Expression::Current(list.variable)),
                _ => None,
            });
            Some((elements_in(item), present))
        }
        _ => None,
    }
}

fn elements_in(expression: &Expression) -> Vec<List> {
    match expression {
        Expression::Element(list) => vec![*list],
        _ => expression.operands().iter().flat_map(elements_in).collect(),
    }
}

fn fields_bound_by(spec: &Spec, condition: &Condition, lists: &[List]) -> Vec<FieldId> {
    let variables = Vec::from_iter(lists.iter().map(|list| list.variable));
    let is_a_member = |&id: &FieldId| variables.contains(&spec.fields[id].variable);
    (condition.first_field..spec.fields.len())
        .filter(is_a_member)
        .collect()
}

/// How many values the list has, if the spec says so.
fn length_of(spec: &Spec, list: List) -> Option<Expression> {
    let mut counts = spec.field_of(list.variable)?.counts().skip(list.depth);
    counts.try_fold(Expression::integer(1), |so_far, count| {
        Some(so_far.with(Function::Multiply, count?.clone()))
    })
}

/// Whether the field's bounds are the same for all the values of its innermost list.
fn has_steady_bounds(spec: &Spec, field: &Field) -> bool {
    let depth = field.innermost_list().depth;
    let is_steady = |&id: &VariableId| spec.variables[id].is_steady_at(depth);
    field
        .kind
        .whole_bounds()
        .is_none_or(|bounds| bounds.scalars().iter().all(is_steady))
}
