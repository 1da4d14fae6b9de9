//! Writes a spec as a Python program that validates by itself, for judges that have no such language.
//!
//! `runtime.py` mirrors `read`, `state` and `evaluate`. The statements of the spec follow it as one function.

mod expression;
mod pattern;

use self::expression::{bytes_literal, name_of, string_literal, value_literal};
use super::syntax::{
    ConditionId, Expression, Extent, FieldId, Item, Kind, Line, Repeat, Rounds, Spec, Statement,
    VariableId,
};
use crate::spec::SpecError;

const RUNTIME: &str = include_str!("runtime.py");
const INDENT: &str = "    ";

struct Writer<'a> {
    spec: &'a Spec,
    code: String,
    indents: usize,
    /// How many `repeat` blocks lie round the present statement.
    depth: usize,
}

/// All the groups of `spec` have to be in force.
pub fn validator(spec: &Spec) -> Result<String, SpecError> {
    let mut writer = Writer {
        spec,
        code: format!("{RUNTIME}\n\ndef read_input(reader: Reader, groups: set[str]) -> None:\n"),
        indents: 1,
        depth: 0,
    };
    for (id, variable) in spec.variables.iter().enumerate() {
        if !variable.is_a_counter() {
            let (name, depth) = (string_literal(&variable.name), variable.repeats.len());
            writer.add_line(format!("{} = Field({name}, {depth})", name_of(spec, id)));
        }
    }
    writer.statements(&spec.body)?;
    Ok(writer.code + "\n\nmain(read_input)\n")
}

impl Writer<'_> {
    fn add_line(&mut self, line: String) {
        self.code += &format!("{}{line}\n", INDENT.repeat(self.indents));
    }

    fn block(
        &mut self,
        head: String,
        body: impl FnOnce(&mut Self) -> Result<(), SpecError>,
    ) -> Result<(), SpecError> {
        self.add_line(format!("{head}:"));
        self.indents += 1;
        let start = self.code.len();
        body(self)?;
        if self.code.len() == start {
            self.add_line("pass".to_owned());
        }
        self.indents -= 1;
        Ok(())
    }

    fn value(&self, expression: &Expression) -> String {
        expression::value(self.spec, expression)
    }

    /// Counters are plain variables of Python, and so are left out.
    fn fields_among(&self, variables: impl IntoIterator<Item = VariableId>) -> String {
        let fields = variables
            .into_iter()
            .filter(|&id| !self.spec.variables[id].is_a_counter());
        Vec::from_iter(fields.map(|id| name_of(self.spec, id))).join(", ")
    }

    fn statements(&mut self, statements: &[Statement]) -> Result<(), SpecError> {
        for statement in statements {
            match statement {
                Statement::Line(line) => self.line(line)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::OneOf { lines, .. } => self.one_of(lines)?,
                Statement::If {
                    test,
                    then,
                    otherwise,
                    ..
                } => {
                    self.block(format!("if {}", self.value(test)), |writer| {
                        writer.statements(then)
                    })?;
                    if !otherwise.is_empty() {
                        self.block("else".to_owned(), |writer| writer.statements(otherwise))?;
                    }
                }
                Statement::Require(condition) => self.require(*condition),
            }
        }
        Ok(())
    }

    fn require(&mut self, id: ConditionId) {
        let condition = &self.spec.conditions[id];
        let mut test = self.value(&condition.test);
        if let Some(group) = &condition.group {
            test = format!("{} not in groups or {test}", string_literal(group));
        }
        self.add_line(format!(
            "require({test}, {})",
            string_literal(&condition.spelling)
        ));
    }

    fn loop_over(&self, rounds: &Rounds) -> String {
        let counter = rounds
            .counter
            .map_or_else(|| "_".to_owned(), |id| name_of(self.spec, id));
        format!(
            "for {counter} in positions({}, {})",
            self.value(&rounds.first),
            self.value(&rounds.count)
        )
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), SpecError> {
        let head = match &repeat.extent {
            Extent::Counted(rounds) => self.loop_over(rounds),
            Extent::Until {
                last_line, rounds, ..
            } => {
                let last_line = last_line
                    .as_deref()
                    .map_or_else(|| "None".to_owned(), bytes_literal);
                let bounds = match rounds {
                    Some(bounds) => {
                        format!("{}, {}", self.value(&bounds.low), self.value(&bounds.high))
                    }
                    None => "0, math.inf".to_owned(),
                };
                format!("for _ in reader.rounds_until({last_line}, {bounds})")
            }
        };
        self.depth += 1;
        self.block(head, |writer| {
            let fields = writer.fields_among(repeat.variables.iter().copied());
            writer.add_line(format!("begin_round({}, {fields})", writer.depth));
            writer.statements(&repeat.body)
        })?;
        self.depth -= 1;
        Ok(())
    }

    fn one_of(&mut self, lines: &[Line]) -> Result<(), SpecError> {
        let mut functions = Vec::new();
        for line in lines {
            let function = format!("line_{}", line.line);
            self.block(format!("def {function}() -> None"), |writer| {
                writer.line(line)
            })?;
            functions.push(function);
        }
        let fields = lines.iter().flat_map(Line::fields);
        let fields = self.fields_among(fields.map(|id| self.spec.fields[id].variable));
        self.add_line(format!(
            "reader.first_that_fits([{fields}], {})",
            functions.join(", ")
        ));
        Ok(())
    }

    fn line(&mut self, line: &Line) -> Result<(), SpecError> {
        for item in &line.items {
            match item {
                Item::Word(word) => self.add_line(format!("reader.word({})", bytes_literal(word))),
                Item::Field(id) => match &self.spec.fields[*id].array {
                    Some(rounds) => {
                        self.block(self.loop_over(rounds), |writer| writer.field(*id))?
                    }
                    None => self.field(*id)?,
                },
            }
        }
        self.add_line("reader.end_line()".to_owned());
        Ok(())
    }

    fn field(&mut self, id: FieldId) -> Result<(), SpecError> {
        let field = &self.spec.fields[id];
        let name = name_of(self.spec, field.variable);
        let form = |allows_spaces: bool| {
            if allows_spaces && field.may_hold_spaces() {
                "REST_OF_LINE"
            } else {
                "TOKEN"
            }
        };
        let call = match &field.kind {
            Kind::Integer(bounds) => {
                format!(
                    "integer({name}, {}, {})",
                    self.value(&bounds.low),
                    self.value(&bounds.high)
                )
            }
            Kind::Real {
                bounds,
                decimals: [fewest, most],
            } => format!(
                "real({name}, {}, {}, range({fewest}, {}))",
                self.value(&bounds.low),
                self.value(&bounds.high),
                most + 1
            ),
            Kind::Text { alphabet, length } => format!(
                "string({name}, {}, {}, {}, {})",
                form(alphabet.holds(b' ')),
                bytes_literal(&alphabet.characters),
                self.value(&length.low),
                self.value(&length.high)
            ),
            Kind::Pattern(regex) => {
                let written = pattern::of(&regex.syntax).ok_or_else(|| {
                    SpecError::new(
                        field.line,
                        "this regular expression has an assertion that Python lacks",
                    )
                })?;
                format!(
                    "match({name}, {}, r\"{written}\")",
                    form(regex.may_hold_spaces)
                )
            }
            Kind::OneOf(options) => {
                let spelt = |option: &Expression| match option {
                    Expression::Literal(value) => {
                        format!(
                            "({}, {})",
                            bytes_literal(&value.spelling()),
                            value_literal(value)
                        )
                    }
                    other => format!("option({})", self.value(other)),
                };
                format!(
                    "choice({name}, {})",
                    Vec::from_iter(options.iter().map(spelt)).join(", ")
                )
            }
        };
        self.add_line(format!("reader.{call}"));
        for &condition in &field.checks {
            self.require(condition);
        }
        Ok(())
    }
}
