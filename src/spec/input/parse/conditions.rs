//! Parses `require` and `group`, and decides when each of their conditions is checked.

use super::cursor::Cursor;
use super::{Parsed, Parser};
use crate::spec::input::syntax::{Condition, Expression, FieldId, Function, Statement, VariableId};

impl Parser {
    /// A group that is not in force is parsed all the same, so that its mistakes are found.
    pub(super) fn conditions(
        &mut self,
        cursor: &mut Cursor<'_>,
        group: Option<String>,
        body: &mut Vec<Statement>,
    ) -> Parsed<()> {
        let start = cursor.rest();
        let mut parts = Vec::new();
        let whole = self.disjunction(cursor)?;
        if !cursor.is_at_end() {
            return Err(cursor.expected("the end of the line"));
        }
        split_at_and(whole, &mut parts);
        let spelling = cursor.read_since(start);
        let spellings: Vec<&str> = spelling.split(" and ").collect();

        let is_in_force = group
            .as_ref()
            .is_none_or(|name| self.groups_in_force.contains(name));
        let has_own_spellings = spellings.len() == parts.len();
        for (index, test) in parts.into_iter().enumerate() {
            let watched = self.variable_to_watch(&test, cursor)?;
            if !is_in_force {
                continue;
            }
            let id = self.spec.conditions.len();
            let branch = self.blocks.iter().rfind(|block| block.is_conditional);
            self.spec.conditions.push(Condition {
                line: cursor.line,
                test,
                spelling: if has_own_spellings {
                    spellings[index]
                } else {
                    &spelling
                }
                .to_owned(),
                group: group.clone(),
                first_field: branch.map_or(0, |block| block.first_field),
            });
            let Some(variable) = watched else {
                body.push(Statement::Require(id));
                continue;
            };
            let first_of_block = self.first_field_of_block();
            for &field in &self.spec.variables[variable].fields {
                if field >= first_of_block {
                    self.spec.fields[field].checks.push(id);
                }
            }
        }
        Ok(())
    }

    fn first_field_of_block(&self) -> FieldId {
        self.blocks.last().map_or(0, |block| block.first_field)
    }

    /// A condition on single values is checked as soon as the last of them is read. So it holds for
    /// each value of a list, and its error has that value's place.
    fn variable_to_watch(
        &self,
        test: &Expression,
        cursor: &Cursor<'_>,
    ) -> Parsed<Option<VariableId>> {
        let scalars = test.scalars();
        let first_of_block = self.first_field_of_block();
        let is_of_this_block = |variable: &VariableId| {
            let fields = &self.spec.variables[*variable].fields;
            fields.last().is_some_and(|&field| field >= first_of_block)
        };
        let last = scalars
            .last()
            .filter(|last| is_of_this_block(last) && !test.uses_a_list());
        let Some(&last) = last else {
            return self.refuse_lists_in(test, cursor).map(|()| None);
        };
        let watched = &self.spec.variables[last];
        // Another branch of a choice may read the same names in another order.
        let is_ever_read_later = |&other: &VariableId| {
            let mut pairs = self.spec.variables[other]
                .fields
                .iter()
                .zip(&watched.fields);
            pairs.any(|(other_field, watched_field)| other_field > watched_field)
        };
        if scalars.iter().any(is_ever_read_later) {
            return self.refuse_lists_in(test, cursor).map(|()| None);
        }
        for &other in scalars.iter().filter(|&&other| other != last) {
            let other = &self.spec.variables[other];
            if other.is_array || !watched.repeats.starts_with(&other.repeats) {
                let (first, second) = (&other.name, &watched.name);
                let error = cursor.error(format!("`{first}` is a list where `{second}` is read"));
                return Err(error.with_help(format!(
                    "name the positions, as in all({first}[i] <= {second}[i] for i in 1..n)"
                )));
            }
        }
        Ok(Some(last))
    }
}

fn split_at_and(test: Expression, parts: &mut Vec<Expression>) {
    match test {
        Expression::Call(Function::And, operands) => {
            for operand in operands {
                split_at_and(operand, parts);
            }
        }
        other => parts.push(other),
    }
}
