//! The one interpreter. It walks a spec, asks a [`Supplier`] for each value, and checks every
//! condition.
//!
//! The supplier reads an input, draws a new one, or replays an edited one. So whatever is generated or
//! shrunk has passed the same checks as an input that is validated.

use super::state::{Evaluated, Progress, State};
use super::supplier::{Allowed, Fixed, Supplier};
use super::syntax::{
    Bounds, ConditionId, Expression, Extent, FieldId, Item, Kind, Line, Repeat, Rounds, Spec,
    Statement,
};
use crate::spec::SpecError;

/// For `repeat until` with no bounds.
const ANY_NUMBER_OF_ROUNDS: [i128; 2] = [0, i128::MAX];

/// Why a walk cannot go on.
pub enum Stop {
    /// The input breaks the spec.
    Broken(Box<Breach>),
    Mistake(Box<SpecError>),
}

pub struct Breach {
    /// In the input.
    pub offset: usize,
    pub message: String,
    pub line_of_spec: usize,
}

pub type Walked<T> = Result<T, Stop>;

struct Walk<'a, 's, S> {
    state: State<'a>,
    supplier: &'s mut S,
    /// Of the spec.
    line: usize,
}

pub fn walk<S: Supplier>(spec: &Spec, supplier: &mut S, expected_values: usize) -> Walked<()> {
    let mut walk = Walk {
        state: State::new(spec),
        supplier,
        line: 1,
    };
    walk.state.allow_work_for(expected_values);
    let variables = Vec::from_iter(0..spec.variables.len());
    walk.with_tries(&variables, |walk| walk.statements(&spec.body))
}

impl<'a, S: Supplier> Walk<'a, '_, S> {
    fn breach_at(&self, offset: usize, message: String) -> Stop {
        Stop::Broken(Box::new(Breach {
            offset,
            message,
            line_of_spec: self.line,
        }))
    }

    fn supplied<T>(&self, outcome: Result<T, String>) -> Walked<T> {
        outcome.map_err(|message| self.breach_at(self.supplier.offset(), message))
    }

    fn evaluated<T>(&mut self, evaluate: impl FnOnce(&mut State<'a>) -> Evaluated<T>) -> Walked<T> {
        evaluate(&mut self.state)
            .map_err(|message| Stop::Mistake(Box::new(SpecError::new(self.line, message))))
    }

    fn fixed(&mut self, text: Fixed<'_>) -> Walked<()> {
        let outcome = self.supplier.fixed(text);
        self.supplied(outcome)
    }

    /// `round` is the present one of the innermost `repeat`, or else the whole input.
    fn with_tries(
        &mut self,
        variables: &[usize],
        round: impl Fn(&mut Self) -> Walked<()>,
    ) -> Walked<()> {
        let mark = self.supplier.mark();
        let start = self.supplier.offset();
        let depth = self.state.lists.len();
        for _ in 1..S::TRIES {
            match round(self) {
                Err(Stop::Broken(breach)) => {
                    // A try that is thrown away has been work too.
                    let wasted = self.supplier.offset() - start;
                    if self.state.spend(8 * wasted).is_err() {
                        return Err(Stop::Broken(breach));
                    }
                }
                other => return other,
            }
            self.state.lists.truncate(depth);
            self.state.undo_round(variables);
            self.state.begin_round(variables);
            self.supplier.go_back(mark, &self.state);
        }
        round(self)
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Walked<()> {
        for statement in statements {
            match statement {
                Statement::Line(line) => self.line_of_fields(line)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::OneOf { open_block, lines } => self.one_of(*open_block, lines)?,
                Statement::If {
                    line,
                    test,
                    then,
                    otherwise,
                } => {
                    self.line = *line;
                    let holds = self.evaluated(|state| state.holds(test))?;
                    self.statements(if holds { then } else { otherwise })?;
                }
                // Its place is the end of the line that was read last.
                Statement::Require(condition) => {
                    self.check(*condition, self.supplier.offset().saturating_sub(1))?
                }
            }
        }
        Ok(())
    }

    fn line_of_fields(&mut self, line: &'a Line) -> Walked<()> {
        let mut is_first = true;
        for item in &line.items {
            self.line = line.line;
            match item {
                Item::Word(word) => {
                    self.separate(&mut is_first)?;
                    self.fixed(Fixed::Word(word))?;
                }
                Item::Field(id) => match &self.state.spec.fields[*id].array {
                    Some(rounds) => self.array(*id, rounds, &mut is_first)?,
                    None => {
                        self.separate(&mut is_first)?;
                        self.field(*id)?;
                    }
                },
            }
        }
        self.fixed(Fixed::Newline)
    }

    fn separate(&mut self, is_first: &mut bool) -> Walked<()> {
        if std::mem::take(is_first) {
            return Ok(());
        }
        self.fixed(Fixed::Space)
    }

    fn array(&mut self, id: FieldId, rounds: &Rounds, is_first: &mut bool) -> Walked<()> {
        let (first, count) = self.positions(rounds)?;
        self.begin_list(Some(&rounds.count), Some(count));
        for done in 0..count {
            self.begin_item(done, rounds.counter, first)?;
            let separated = self.separate(is_first);
            separated.map_err(|stop| self.in_array(stop, id, done, count))?;
            self.field(id)?;
        }
        self.end_list();
        Ok(())
    }

    fn in_array(&self, mut stop: Stop, id: FieldId, done: usize, count: usize) -> Stop {
        if let Stop::Broken(breach) = &mut stop {
            let spec = self.state.spec;
            let name = spec.name_of(&spec.fields[id]);
            breach.message = format!(
                "after {done} of the {count} values of `{name}`: {}",
                breach.message
            );
        }
        stop
    }

    fn field(&mut self, id: FieldId) -> Walked<()> {
        let field = &self.state.spec.fields[id];
        self.line = field.line;
        let allowed = self.evaluated(|state| allowed_by(&field.kind, state))?;
        let start = self.supplier.offset();
        let outcome = self.supplier.value(id, &allowed, &mut self.state);
        let value = self.supplied(outcome)?;
        self.state.add(field.variable, value);
        field
            .checks
            .iter()
            .try_for_each(|&condition| self.check(condition, start))
    }

    fn check(&mut self, id: ConditionId, offset: usize) -> Walked<()> {
        let condition = &self.state.spec.conditions[id];
        self.line = condition.line;
        self.state.reason = None;
        if self.evaluated(|state| state.holds(&condition.test))? {
            self.supplier.has_met(id, &mut self.state);
            return Ok(());
        }
        let mut message = format!("`{}` does not hold", condition.spelling);
        if let Some(group) = &condition.group {
            message += &format!(", as the group `{group}` demands");
        }
        let facts = self.facts_about(&condition.test);
        if !facts.is_empty() {
            message += &format!(": {}", facts.join(", "));
        }
        Err(self.breach_at(offset, message))
    }

    fn facts_about(&mut self, test: &Expression) -> Vec<String> {
        if let Some(reason) = self.state.reason.take() {
            return vec![reason];
        }
        let mut facts = Vec::new();
        let compared = test.operands().iter().filter(|_| test.is_a_comparison());
        for total in compared.filter(|operand| operand.uses_a_list()) {
            facts.extend(
                self.state
                    .evaluate(total)
                    .map(|value| format!("it comes to {value}")),
            );
        }
        for variable in test.scalars() {
            let name = &self.state.spec.variables[variable].name;
            facts.extend(
                self.state
                    .current(variable)
                    .map(|value| format!("`{name}` is {value}")),
            );
        }
        facts
    }

    /// The first position, and how many there are.
    fn positions(&mut self, rounds: &Rounds) -> Walked<(i128, usize)> {
        let first = self.evaluated(|state| state.integer(&rounds.first))?;
        let count = self.evaluated(|state| state.integer(&rounds.count))?;
        Ok((first, usize::try_from(count.max(0)).unwrap_or(usize::MAX)))
    }

    fn begin_list(&mut self, stated: Option<&Expression>, count: Option<usize>) {
        self.state.lists.push(Progress { count, done: 0 });
        self.supplier.begin_list(stated);
    }

    fn begin_item(&mut self, done: usize, counter: Option<usize>, first: i128) -> Walked<()> {
        if let Some(progress) = self.state.lists.last_mut() {
            progress.done = done;
        }
        if let Some(counter) = counter {
            self.state
                .set_counter(counter, first.saturating_add(done as i128));
        }
        self.supplier.begin_item();
        self.evaluated(|state| state.spend(1))
    }

    fn end_list(&mut self) {
        self.state.lists.pop();
        self.supplier.end_list();
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Walked<()> {
        self.line = repeat.line;
        let rounds = match &repeat.extent {
            Extent::Counted(rounds) => rounds,
            Extent::Until {
                open_block,
                last_line,
                rounds,
            } => {
                return self.repeat_until(
                    repeat,
                    *open_block,
                    last_line.as_deref(),
                    rounds.as_ref(),
                );
            }
        };
        let (first, count) = self.positions(rounds)?;
        self.begin_list(Some(&rounds.count), Some(count));
        let mut done = 0;
        while done < count {
            self.begin_item(done, rounds.counter, first)?;
            self.state.begin_round(&repeat.variables);
            self.with_tries(&repeat.variables, |walk| walk.statements(&repeat.body))?;
            done += 1;
            // The last round is walked as the first was, so that the state ends up as usual.
            if let [Statement::Line(row)] = &repeat.body[..]
                && done == 1
                && count > 2
                && self.supplier.rows_at_once(row, count - 2, &mut self.state)
            {
                done = count - 1;
            }
        }
        self.end_list();
        Ok(())
    }

    fn repeat_until(
        &mut self,
        repeat: &'a Repeat,
        open_block: usize,
        last_line: Option<&[u8]>,
        stated: Option<&Bounds>,
    ) -> Walked<()> {
        let [fewest, most] = match stated {
            Some(bounds) => self.evaluated(|state| integer_range(bounds, state))?,
            None => ANY_NUMBER_OF_ROUNDS,
        };
        let count = self
            .supplier
            .rounds(repeat, open_block, [fewest, most], &self.state);
        self.begin_list(None, count);
        let mut done = 0;
        while count.map_or_else(
            || !self.supplier.ends(self.supplier.offset(), last_line),
            |count| done < count,
        ) {
            self.begin_item(done, None, 0)?;
            self.state.begin_round(&repeat.variables);
            let start = self.supplier.offset();
            self.with_tries(&repeat.variables, |walk| {
                walk.statements(&repeat.body)?;
                walk.line = repeat.line;
                if walk.supplier.offset() == start || walk.supplier.ends(start, last_line) {
                    return Err(
                        walk.breach_at(start, "a round is empty, or looks like the end".to_owned())
                    );
                }
                Ok(())
            })?;
            done += 1;
            if done as i128 > most {
                return Err(self.breach_at(start, format!("there are more than {most} rounds")));
            }
        }
        self.end_list();
        self.line = repeat.line;
        if (done as i128) < fewest {
            return self.supplied(Err(format!(
                "there are {done} rounds, and not at least {fewest}"
            )));
        }
        if let Some(text) = last_line {
            self.fixed(Fixed::Word(text))?;
            self.fixed(Fixed::Newline)?;
        }
        Ok(())
    }

    /// If none fits, the one that has come furthest tells why.
    fn one_of(&mut self, open_block: usize, lines: &'a [Line]) -> Walked<()> {
        let first = self.supplier.alternative(open_block, lines.len());
        let mark = self.supplier.mark();
        let start = self.supplier.offset();
        let depth = self.state.lists.len();
        let mut breaches = Vec::new();
        for index in (first..lines.len()).chain(0..first) {
            let spec = self.state.spec;
            let variables = lines[index]
                .fields()
                .map(|field| spec.fields[field].variable);
            let lengths = Vec::from_iter(
                variables.map(|variable| (variable, self.state.columns[variable].len())),
            );
            self.supplier.has_taken_alternative(open_block, index);
            match self.line_of_fields(&lines[index]) {
                Err(Stop::Broken(breach)) => breaches.push(breach),
                other => return other,
            }
            self.state.lists.truncate(depth);
            for (variable, length) in lengths {
                self.state.columns[variable].truncate(length);
            }
            self.supplier.go_back(mark, &self.state);
        }
        let furthest = breaches
            .into_iter()
            .rev()
            .max_by_key(|breach| breach.offset);
        let mut breach = furthest.expect("there is at least one alternative");
        if breach.offset == start && lines.len() > 1 {
            breach.message = format!(
                "none of the {} alternatives fits; for the first, {}",
                lines.len(),
                breach.message
            );
        }
        Err(Stop::Broken(breach))
    }
}

fn integer_range(bounds: &Bounds, state: &mut State<'_>) -> Evaluated<[i128; 2]> {
    Ok([state.integer(&bounds.low)?, state.integer(&bounds.high)?])
}

fn allowed_by<'a>(kind: &'a Kind, state: &mut State<'_>) -> Evaluated<Allowed<'a>> {
    Ok(match kind {
        Kind::Integer(bounds) => Allowed::Integer(integer_range(bounds, state)?),
        Kind::Real { bounds, decimals } => {
            let mut number = |bound| {
                let value = state.evaluate(bound)?;
                value
                    .as_decimal()
                    .ok_or_else(|| format!("{value} is not a number"))
            };
            Allowed::Real {
                bounds: [number(&bounds.low)?, number(&bounds.high)?],
                decimals: *decimals,
            }
        }
        Kind::Text { alphabet, length } => Allowed::Text {
            alphabet,
            length: integer_range(length, state)?,
        },
        Kind::Pattern(pattern) => Allowed::Pattern(pattern),
        Kind::OneOf(options) => {
            let values = options.iter().map(|option| state.evaluate(option));
            Allowed::OneOf(values.collect::<Evaluated<_>>()?)
        }
    })
}
