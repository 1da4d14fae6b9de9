//! The value of an expression, on what has been read of an input so far.

use std::borrow::Cow;
use std::collections::HashSet;

use super::arithmetic;
use super::graphs::{self, Edges};
use super::state::{Evaluated, State};
use super::syntax::{Expression, Function, VariableId};
use super::value::Value;

impl State<'_> {
    pub fn integer(&mut self, expression: &Expression) -> Evaluated<i128> {
        if let Some(integer) = self.plain_integer(expression) {
            return Ok(integer);
        }
        let value = self.evaluate(expression)?;
        value
            .as_integer()
            .ok_or_else(|| format!("{value} is not an integer"))
    }

    /// Nearly every bound is a constant or a field, and is asked for again for each value.
    #[inline]
    fn plain_integer(&self, expression: &Expression) -> Option<i128> {
        match expression {
            Expression::Literal(value) => value.as_integer(),
            Expression::Current(variable) => self.current(*variable)?.as_integer(),
            _ => None,
        }
    }

    pub fn holds(&mut self, test: &Expression) -> Evaluated<bool> {
        match self.evaluate(test)? {
            Value::Truth(truth) => Ok(truth),
            other => Err(format!(
                "{other} is neither true nor false; compare it with something"
            )),
        }
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Evaluated<Value> {
        self.spend(1)?;
        let name_of = |variable: VariableId| &self.spec.variables[variable].name;
        match expression {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Current(variable) => self.current(*variable).ok_or_else(|| {
                format!(
                    "`{}` has no value here, since its line has not been read",
                    name_of(*variable)
                )
            }),
            Expression::Element(list) => self.item_of(*list, self.position).ok_or_else(|| {
                format!(
                    "`{}` is shorter than the other lists here",
                    name_of(list.variable)
                )
            }),
            Expression::Call(function, operands) => self.call(*function, operands),
            Expression::List(_) | Expression::Each(..) | Expression::For(..) => {
                Err("a list stands where one value is needed".to_owned())
            }
        }
    }

    fn call(&mut self, function: Function, operands: &[Expression]) -> Evaluated<Value> {
        let first = &operands[0];
        let truth = match function {
            Function::Add
            | Function::Subtract
            | Function::Multiply
            | Function::Divide
            | Function::Remainder
            | Function::Power => {
                return arithmetic::apply(
                    function,
                    &self.evaluate(first)?,
                    &self.evaluate(&operands[1])?,
                );
            }
            Function::Compare(comparison) => {
                let (left, right) = (self.evaluate(first)?, self.evaluate(&operands[1])?);
                let order = left
                    .order(&right)
                    .ok_or_else(|| format!("{left} and {right} cannot be compared"))?;
                comparison.holds_for(order)
            }
            Function::And => self.holds(first)? && self.holds(&operands[1])?,
            Function::Or => self.holds(first)? || self.holds(&operands[1])?,
            Function::Not => !self.holds(first)?,
            Function::Prime => arithmetic::is_prime(self.integer(first)?),
            Function::All | Function::Any => {
                let decisive = Value::Truth(function == Function::Any);
                let items = self.items_of(first)?;
                if let Some(item) = items.iter().find(|item| !matches!(item, Value::Truth(_))) {
                    return Err(format!("{item} is neither true nor false"));
                }
                items.contains(&decisive) == (function == Function::Any)
            }
            Function::Index => return self.item_at(first, &operands[1]),
            Function::Abs
            | Function::Len
            | Function::Sum
            | Function::Count
            | Function::Min
            | Function::Max
            | Function::Gcd => {
                return self.figure(function, operands);
            }
            _ => {
                self.reason = self.why_not(function, operands)?;
                self.reason.is_none()
            }
        };
        Ok(Value::Truth(truth))
    }

    /// The values of a list, or the characters of a string. A lone number is a list of one.
    fn items_of(&mut self, sequence: &Expression) -> Evaluated<Vec<Value>> {
        let items = match sequence {
            Expression::List(list) => self.values_of(*list).collect(),
            Expression::Each(list, item) => {
                let outer = self.position;
                let mut items = Vec::new();
                for position in 0..self.length_of(*list) {
                    self.position = position;
                    items.push(self.evaluate(item)?);
                }
                self.position = outer;
                items
            }
            Expression::For(counter, operands) => {
                let mut items = Vec::new();
                for position in self.integer(&operands[0])?..=self.integer(&operands[1])? {
                    // Each is kept, so this bounds the memory as well.
                    self.spend(size_of::<Value>() / 4)?;
                    self.set_counter(*counter, position);
                    items.push(self.evaluate(&operands[2])?);
                }
                items
            }
            Expression::Current(variable) if self.current(*variable).is_none() => Vec::new(),
            single => match self.evaluate(single)? {
                Value::Text(text) => text
                    .iter()
                    .map(|&character| Value::text([character]))
                    .collect(),
                other => vec![other],
            },
        };
        self.spend(items.len())?;
        Ok(items)
    }

    fn vertices_of(&mut self, sequence: &Expression) -> Evaluated<Vec<i64>> {
        let as_vertex = |item: &Value| {
            item.as_short_integer()
                .ok_or_else(|| format!("{item} is not an integer of 64 bits"))
        };
        self.items_of(sequence)?.iter().map(as_vertex).collect()
    }

    fn item_at(&mut self, sequence: &Expression, position: &Expression) -> Evaluated<Value> {
        let position = self.integer(position)?;
        let index = position
            .checked_sub(1)
            .and_then(|index| usize::try_from(index).ok());
        let item = match sequence {
            Expression::List(list) => index.and_then(|index| self.item_of(*list, index)),
            other => match self.evaluate(other)? {
                Value::Text(text) => index.and_then(|index| Some(Value::text([*text.get(index)?]))),
                number => return Err(format!("{number} is neither a list nor a string")),
            },
        };
        item.ok_or_else(|| format!("position {position} lies outside its list or string"))
    }

    fn figure(&mut self, function: Function, operands: &[Expression]) -> Evaluated<Value> {
        let first = &operands[0];
        let zero = Value::Integer(0);
        match (function, first) {
            (Function::Len, Expression::List(list)) => {
                return Ok(Value::Integer(self.length_of(*list) as i128));
            }
            (
                Function::Len,
                Expression::Current(_) | Expression::Element(_) | Expression::Call(..),
            ) => {
                return match self.evaluate(first)? {
                    Value::Text(text) => Ok(Value::Integer(text.len() as i128)),
                    number => Err(format!("{number} has no length")),
                };
            }
            (Function::Count, _) => return self.occurrences(first, &operands[1]),
            (Function::Abs, _) => {
                let value = self.evaluate(first)?;
                let is_negative = value.order(&zero).is_some_and(|order| order.is_lt());
                return arithmetic::apply(
                    if is_negative {
                        Function::Subtract
                    } else {
                        Function::Add
                    },
                    &zero,
                    &value,
                );
            }
            _ => {}
        }
        let mut items = Vec::new();
        for operand in operands {
            items.extend(self.items_of(operand)?);
        }

        let figure = match function {
            Function::Len => Some(Value::Integer(items.len() as i128)),
            Function::Min => items.into_iter().min_by(Value::order_or_equal),
            Function::Max => items.into_iter().max_by(Value::order_or_equal),
            Function::Gcd => {
                let mut integers = items.iter().map(Value::as_integer);
                integers
                    .try_fold(0, |so_far, next| Some(arithmetic::gcd(so_far, next?)))
                    .map(Value::Integer)
            }
            _ => Some(items.iter().try_fold(zero, |total, item| match item {
                Value::Truth(truth) => {
                    arithmetic::apply(Function::Add, &total, &Value::Integer((*truth).into()))
                }
                number => arithmetic::apply(Function::Add, &total, number),
            })?),
        };
        figure.ok_or_else(|| "this needs at least one number".to_owned())
    }

    fn occurrences(&mut self, sequence: &Expression, wanted: &Expression) -> Evaluated<Value> {
        let wanted = self.evaluate(wanted)?;
        let values = match sequence {
            Expression::Current(variable) => Vec::from_iter(self.current(*variable)),
            other => self.items_of(other)?,
        };
        let counts_characters = self.spec.counts_characters_in(sequence);
        let mut total = 0;
        for value in &values {
            total += occurrences_in(value, &wanted, counts_characters);
            self.spend(1 + value.length() / 32)?;
        }
        Ok(Value::Integer(total as i128))
    }

    /// For the conditions on whole lists.
    fn why_not(
        &mut self,
        function: Function,
        operands: &[Expression],
    ) -> Evaluated<Option<String>> {
        let first = &operands[0];
        Ok(match function {
            Function::Tree => {
                graphs::why_no_tree(self.integer(first)?, &self.edges(&operands[1..])?)
            }
            Function::Connected => {
                graphs::why_not_connected(self.integer(first)?, &self.edges(&operands[1..])?)
            }
            Function::Simple => graphs::why_not_simple(&self.edges(operands)?),
            Function::Acyclic => graphs::why_not_acyclic(&self.edges(operands)?),
            Function::Parents => {
                let root = self
                    .vertices_of(&operands[1])?
                    .first()
                    .copied()
                    .unwrap_or(1);
                let parents = self.vertices_of(first)?;
                let children = (1..=parents.len() as i64).map(|step| root.saturating_add(step));
                let edges = Edges {
                    from: children.collect(),
                    to: parents.into(),
                };
                graphs::why_no_tree(edges.len() as i128 + 1, &edges)
            }
            Function::Distinct => self.first_repeat(operands)?,
            _ => {
                let items = self.items_of(first)?;
                let is_in_order = |pair: &[Value]| {
                    let order = pair[0].order(&pair[1]);
                    order.is_some_and(|order| {
                        order.is_lt() || (order.is_eq() && function == Function::Sorted)
                    })
                };
                let fall = items.windows(2).position(|pair| !is_in_order(pair));
                fall.map(|index| {
                    format!(
                        "value {}, {}, follows {}",
                        index + 2,
                        items[index + 1],
                        items[index]
                    )
                })
            }
        })
    }

    pub fn edges(&mut self, ends: &[Expression]) -> Evaluated<Edges<'_>> {
        let (from, to) = match (
            self.stored_vertices(&ends[0]),
            self.stored_vertices(&ends[1]),
        ) {
            (Some(from), Some(to)) => {
                self.spend(from.len() + to.len())?;
                let stored = |end| Cow::Borrowed(self.stored_vertices(end).unwrap_or_default());
                (stored(&ends[0]), stored(&ends[1]))
            }
            _ => (
                self.vertices_of(&ends[0])?.into(),
                self.vertices_of(&ends[1])?.into(),
            ),
        };
        if from.len() != to.len() {
            return Err("the two lists of ends differ in length".to_owned());
        }
        Ok(Edges { from, to })
    }

    /// A plain list needs no copy.
    fn stored_vertices(&self, sequence: &Expression) -> Option<&[i64]> {
        let Expression::List(list) = sequence else {
            return None;
        };
        let integers = self.columns[list.variable].as_integers()?;
        Some(&integers[self.start_of(*list)..])
    }

    /// Lists are taken side by side, as tuples. Single values are held against each other.
    fn first_repeat(&mut self, operands: &[Expression]) -> Evaluated<Option<String>> {
        let mut lists = Vec::new();
        if operands.len() > 1 && !operands.iter().any(Expression::uses_a_list) {
            let values = operands.iter().map(|operand| self.evaluate(operand));
            lists.push(values.collect::<Evaluated<_>>()?);
        } else {
            for operand in operands {
                lists.push(self.items_of(operand)?);
            }
        }
        let length = lists[0].len();
        if lists.iter().any(|list| list.len() != length) {
            return Err("these lists differ in length".to_owned());
        }
        let mut tuples = Vec::with_capacity(length * lists.len());
        for position in 0..length {
            tuples.extend(lists.iter().map(|list| list[position].canonical()));
        }
        let mut seen = HashSet::with_capacity(length);
        let mut numbered = (1..).zip(tuples.chunks(lists.len()));
        Ok(numbered
            .find(|&(_, tuple)| !seen.insert(tuple))
            .map(|(number, tuple)| {
                let shown = Vec::from_iter(tuple.iter().map(Value::to_string)).join(" ");
                format!("value {number}, {shown}, has come before")
            }))
    }
}

/// How often `wanted` is the value, or else one of its characters.
pub fn occurrences_in(value: &Value, wanted: &Value, counts_characters: bool) -> usize {
    match (value, wanted) {
        (Value::Text(text), Value::Text(character))
            if character.len() == 1 && counts_characters =>
        {
            memchr::memchr_iter(character[0], text).count()
        }
        _ => usize::from(value.order(wanted).is_some_and(|order| order.is_eq())),
    }
}
