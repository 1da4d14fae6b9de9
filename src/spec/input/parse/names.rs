//! Which names can be used at each place of a spec, and what they stand for there.

use super::cursor::Cursor;
use super::{KEYWORDS, Parsed, Parser};
use crate::spec::input::syntax::{List, Variable, VariableId};

const MOST_VARIABLES: usize = 500;

impl Parser {
    pub(super) fn variable_named(&self, name: &str, cursor: &Cursor<'_>) -> Parsed<VariableId> {
        self.names.get(name).copied().ok_or_else(|| {
            let error = cursor.error(format!("no earlier field is named `{name}`"));
            error.suggest(name, self.names.keys().map(String::as_str))
        })
    }

    /// A field in another alternative, or another branch of an `if`, may have had the name already.
    pub(super) fn add_variable(
        &mut self,
        name: &str,
        is_array: bool,
        cursor: &Cursor<'_>,
    ) -> Parsed<VariableId> {
        let repeats: Vec<usize> = self.repeats.iter().map(|repeat| repeat.id).collect();
        let Some(&id) = self.names.get(name) else {
            return self.add_name(name, is_array, cursor);
        };
        let earlier = &self.spec.variables[id];
        let is_elsewhere = |&field: &usize| {
            let block = self.spec.fields[field].block;
            block != 0 && self.blocks.iter().all(|open| open.id != block)
        };
        let is_a_twin = earlier.repeats == repeats && earlier.is_array == is_array;
        if is_a_twin && !earlier.is_a_counter() && earlier.fields.iter().all(is_elsewhere) {
            return Ok(id);
        }
        // What an earlier loop has read under this name can no longer be named.
        if !repeats.starts_with(&earlier.repeats) {
            return self.add_name(name, is_array, cursor);
        }
        Err(cursor
            .error(format!("`{name}` is in use already"))
            .with_help("give this field another name"))
    }

    pub(super) fn add_counter(&mut self, name: &str, cursor: &Cursor<'_>) -> Parsed<VariableId> {
        let shadowed = self.names.get(name).copied();
        let counter = self.add_name(name, false, cursor)?;
        self.shadowed
            .extend(shadowed.map(|variable| (counter, variable)));
        Ok(counter)
    }

    pub(super) fn forget_counter(&mut self, counter: VariableId) {
        let name = self.spec.variables[counter].name.clone();
        match self.shadowed.remove(&counter) {
            Some(variable) => self.names.insert(name, variable),
            None => self.names.remove(&name),
        };
    }

    fn add_name(&mut self, name: &str, is_array: bool, cursor: &Cursor<'_>) -> Parsed<VariableId> {
        if KEYWORDS.contains(&name) {
            return Err(cursor
                .error(format!("`{name}` is a keyword"))
                .with_help("choose another name"));
        }
        let id = self.spec.variables.len();
        if id == MOST_VARIABLES {
            return Err(cursor.error(format!("a spec may have {MOST_VARIABLES} names at most")));
        }
        self.spec.variables.push(Variable {
            name: name.to_owned(),
            fields: Vec::new(),
            repeats: self.repeats.iter().map(|repeat| repeat.id).collect(),
            is_array,
            positions: None,
        });
        self.names.insert(name.to_owned(), id);
        Ok(id)
    }

    pub(super) fn list_of(&self, variable: VariableId) -> List {
        let around = self.spec.variables[variable].repeats.iter();
        let shared = around
            .zip(&self.repeats)
            .take_while(|(id, open)| **id == open.id);
        List {
            variable,
            depth: shared.count(),
        }
    }

    pub(super) fn is_a_list_here(&self, variable: VariableId) -> bool {
        let Variable {
            repeats, is_array, ..
        } = &self.spec.variables[variable];
        *is_array || self.list_of(variable).depth < repeats.len()
    }
}
