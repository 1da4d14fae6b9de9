//! Runs a script on an input.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::Script;
use super::number::Numeral;
use super::regex::PosixRegex;
use super::syntax::{Action, Command, Expression, Extent, Notation, Variable};
use super::value::Value;
use super::variables::{Array, are_unique};
use crate::model::violation::Violation;
use crate::spec::failure::describe_next;
use crate::spec::{Failure, SpecError};

/// A script can loop without reading. These bound its work to some seconds, and more for a long input.
const STEPS_FOR_ANY_INPUT: u64 = 50_000_000;
const STEPS_FOR_EACH_BYTE: u64 = 100;
/// Each takes some hundred bytes.
const MOST_VALUES_OF_A_VARIABLE: usize = 20_000_000;

type Outcome<T> = Result<T, Failure>;

struct Interpreter<'a> {
    script: &'a Script,
    input: &'a [u8],
    offset: usize,
    /// Of the script's command that is under way.
    line: usize,
    variables: Vec<Array>,
    regexes: HashMap<Vec<u8>, PosixRegex>,
    steps_left: u64,
}

pub fn run(script: &Script, input: &[u8]) -> Outcome<()> {
    let mut interpreter = Interpreter {
        script,
        input,
        offset: 0,
        line: 1,
        variables: vec![Array::default(); script.variable_names.len()],
        regexes: HashMap::new(),
        steps_left: STEPS_FOR_ANY_INPUT + STEPS_FOR_EACH_BYTE * input.len() as u64,
    };
    interpreter.run_all(&script.commands)?;
    interpreter.read_the_end()
}

impl<'a> Interpreter<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    fn violation(&self, message: &str) -> Failure {
        let message = format!("{message} (line {} of the script)", self.line);
        Failure::Input(Violation::at(self.input, self.offset, message))
    }

    fn expected(&self, what: &str) -> Failure {
        self.violation(&format!(
            "expected {what}, found {}",
            describe_next(self.rest())
        ))
    }

    fn mistake(&self, message: impl Into<String>) -> Failure {
        SpecError::new(self.line, message).into()
    }

    fn checked<T>(&self, outcome: Result<T, String>) -> Outcome<T> {
        outcome.map_err(|message| self.mistake(message))
    }

    fn spend(&mut self, steps: u64) -> Outcome<()> {
        match self.steps_left.checked_sub(steps) {
            Some(left) => self.steps_left = left,
            None => return Err(self.mistake("the script takes too long, as an endless loop would")),
        }
        Ok(())
    }

    fn run_all(&mut self, commands: &[Command]) -> Outcome<()> {
        commands.iter().try_for_each(|command| self.run(command))
    }

    fn run(&mut self, command: &Command) -> Outcome<()> {
        self.line = command.line;
        self.spend(1)?;
        match &command.action {
            Action::Space => self.read_exactly(b" "),
            Action::Newline => self.read_exactly(b"\n"),
            Action::EndOfFile => self.read_the_end(),
            Action::Integer { bounds, target } => self.read_integer(bounds, target.as_ref()),
            Action::Float {
                bounds,
                decimals,
                target,
                notation,
            } => {
                let numeral = self.float_numeral(decimals.as_ref(), *notation)?;
                let value = numeral.fraction().map(Value::Float);
                self.accept_number(&numeral, value, bounds, target.as_ref())
            }
            Action::String(text) => {
                let text = self.evaluate(text)?;
                self.read_exactly(self.checked(text.string())?)
            }
            Action::Regex { pattern, target } => self.read_match(pattern, target.as_ref()),
            Action::Assert(condition) if self.holds(condition)? => Ok(()),
            Action::Assert(_) => Err(self.violation("an ASSERT fails")),
            Action::Set(assignments) => {
                assignments.iter().try_for_each(|(variable, expression)| {
                    let value = self.evaluate(expression)?;
                    self.assign(Some(variable), value)
                })
            }
            Action::Unset(names) => {
                for &name in names {
                    self.variables[name] = Array::default();
                }
                Ok(())
            }
            Action::Loop {
                counter,
                extent,
                separator,
                body,
            } => self.run_loop(counter.as_ref(), extent, separator.as_deref(), body),
            Action::If {
                condition, then, ..
            } if self.holds(condition)? => self.run_all(then),
            Action::If { otherwise, .. } => self.run_all(otherwise),
        }
    }

    fn run_loop(
        &mut self,
        counter: Option<&Variable>,
        extent: &Extent,
        separator: Option<&Command>,
        body: &[Command],
    ) -> Outcome<()> {
        let line = self.line;
        let times = match extent {
            Extent::Times(count) => self.count(count)?,
            Extent::While(_) => usize::MAX,
        };
        for round in 0.. {
            self.line = line;
            self.spend(1)?;
            if counter.is_some() {
                self.assign(counter, Value::Integer(round.into()))?;
            }
            let goes_on = match extent {
                Extent::Times(_) => round < times,
                Extent::While(condition) => self.holds(condition)?,
            };
            if !goes_on {
                break;
            }
            if let Some(separator) = separator.filter(|_| round > 0) {
                self.run(separator)?;
            }
            self.run_all(body)?;
        }
        Ok(())
    }

    fn read_exactly(&mut self, text: &[u8]) -> Outcome<()> {
        if !self.rest().starts_with(text) {
            return Err(self.expected(&match text {
                b" " | b"\n" => describe_next(text),
                _ => Value::String(text.to_vec()).to_string(),
            }));
        }
        self.offset += text.len();
        Ok(())
    }

    fn read_the_end(&self) -> Outcome<()> {
        if self.rest().is_empty() {
            return Ok(());
        }
        Err(self.expected("the end of the input"))
    }

    fn read_match(&mut self, pattern: &Expression, target: Option<&Variable>) -> Outcome<()> {
        let pattern = self.evaluate(pattern)?;
        let text = self.checked(pattern.string())?;
        if !self.regexes.contains_key(text) {
            let regex = self.checked(PosixRegex::new(text))?;
            self.regexes.insert(text.to_vec(), regex);
        }
        let Some(length) = self.regexes[text].length_at(self.rest()) else {
            return Err(self.expected(&format!("a match of {pattern}")));
        };
        self.assign(target, Value::String(self.rest()[..length].to_vec()))?;
        self.offset += length;
        Ok(())
    }

    fn read_integer(&mut self, bounds: &[Expression; 2], target: Option<&Variable>) -> Outcome<()> {
        let numeral =
            Numeral::integer_at(self.rest()).ok_or_else(|| self.expected("an integer"))?;
        self.accept_number(
            &numeral,
            numeral.digits().map(Value::Integer),
            bounds,
            target,
        )
    }

    /// The next one, if it is written as the script asks.
    fn float_numeral(
        &mut self,
        decimals: Option<&[Expression; 2]>,
        notation: Option<Notation>,
    ) -> Outcome<Numeral<'a>> {
        let numeral = Numeral::float_at(self.rest()).ok_or_else(|| self.expected("a number"))?;
        match (notation, numeral.exponent) {
            (Some(Notation::Fixed), Some(_)) => {
                return Err(self.expected("a number with no exponent"));
            }
            (Some(Notation::Scientific), None) => {
                return Err(self.expected("a number with an exponent"));
            }
            _ => {}
        }
        let Some([fewest, most]) = decimals else {
            return Ok(numeral);
        };
        let (fewest, most) = (self.count(fewest)?, self.count(most)?);
        if !(fewest..=most).contains(&numeral.decimals.len()) {
            return Err(self.expected(&format!("a number with {fewest} to {most} decimals")));
        }
        if numeral.exponent.is_some() && !matches!(numeral.whole, [b'1'..=b'9']) {
            return Err(self.expected("one digit from 1 to 9 before the point"));
        }
        Ok(numeral)
    }

    /// `value` is absent if the numeral is too long to work with.
    fn accept_number(
        &mut self,
        numeral: &Numeral<'_>,
        value: Option<Value>,
        [least, most]: &[Expression; 2],
        target: Option<&Variable>,
    ) -> Outcome<()> {
        let (least, most) = (self.evaluate(least)?, self.evaluate(most)?);
        if numeral.has_leading_zero() || numeral.is_negative_zero() {
            return Err(self.expected("a number with no needless zero or sign"));
        }
        let value = value.ok_or_else(|| self.violation("this number is too long"))?;
        if matches!(value, Value::Integer(_)) {
            self.checked(least.integer().and(most.integer()))?;
        }
        if self.checked(value.order(&least))? == Ordering::Less
            || self.checked(value.order(&most))? == Ordering::Greater
        {
            return Err(self.expected(&format!("a number from {least} to {most}")));
        }
        self.assign(target, value)?;
        self.offset += numeral.text.len();
        Ok(())
    }

    fn assign(&mut self, target: Option<&Variable>, value: Value) -> Outcome<()> {
        let Some(variable) = target else {
            return Ok(());
        };
        if self.variables[variable.name].len() > MOST_VALUES_OF_A_VARIABLE {
            return Err(self.mistake("an array has too many values"));
        }
        let index = self.index_of(variable)?;
        self.variables[variable.name].set(index, value);
        Ok(())
    }

    fn index_of(&mut self, variable: &Variable) -> Outcome<Vec<Value>> {
        let indices = variable.indices.iter();
        indices.map(|index| self.evaluate(index)).collect()
    }

    fn count(&mut self, expression: &Expression) -> Outcome<usize> {
        let value = self.evaluate(expression)?;
        let count = u32::try_from(self.checked(value.integer())?);
        let count = count.map_err(|_| self.mistake(format!("{value} cannot be a count")))?;
        Ok(count as usize)
    }

    fn holds(&mut self, condition: &Expression) -> Outcome<bool> {
        let value = self.evaluate(condition)?;
        self.checked(value.truth())
    }

    fn evaluate(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = match expression {
            Expression::Literal(value) => value.clone(),
            Expression::Variable(variable) => self.value_of(variable)?,
            Expression::Negative(operand) => {
                let operand = self.evaluate(operand)?;
                self.checked(operand.negative())?
            }
            Expression::Binary(operator, operands) => {
                let left = self.evaluate(&operands[0])?;
                let right = self.evaluate(&operands[1])?;
                self.checked(operator.apply(&left, &right))?
            }
            Expression::Length(text) => {
                let text = self.evaluate(text)?;
                Value::Integer(self.checked(text.string())?.len().into())
            }
            Expression::Not(condition) => Value::Truth(!self.holds(condition)?),
            Expression::And(both) => Value::Truth(self.holds(&both[0])? && self.holds(&both[1])?),
            Expression::Or(either) => {
                Value::Truth(self.holds(&either[0])? || self.holds(&either[1])?)
            }
            Expression::IsAtEnd => Value::Truth(self.rest().is_empty()),
            Expression::NextIsOneOf(characters) => {
                let characters = self.evaluate(characters)?;
                let characters = self.checked(characters.string())?;
                Value::Truth(
                    self.rest()
                        .first()
                        .is_some_and(|next| characters.contains(next)),
                )
            }
            Expression::Unique(names) => {
                let arrays = Vec::from_iter(names.iter().map(|&name| &self.variables[name]));
                let (is_unique, size) = (are_unique(&arrays), arrays[0].len());
                self.spend(size as u64)?;
                Value::Truth(is_unique)
            }
            Expression::InArray(value, name) => {
                let value = self.evaluate(value)?;
                Value::Truth(self.variables[*name].holds(&value))
            }
        };
        self.spend(1 + value.weight())?;
        Ok(value)
    }

    fn value_of(&mut self, variable: &Variable) -> Outcome<Value> {
        let index = self.index_of(variable)?;
        if let Some(value) = self.variables[variable.name].get(&index) {
            return Ok(value.clone());
        }
        let mut name = self.script.variable_names[variable.name].clone();
        if !index.is_empty() {
            name += &format!(
                "[{}]",
                Vec::from_iter(index.iter().map(Value::to_string)).join(",")
            );
        }
        Err(self.mistake(format!("`{name}` has no value")))
    }
}
