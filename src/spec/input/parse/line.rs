//! Parses a line of fields.

use super::cursor::Cursor;
use super::expression::folded;
use super::{Parsed, Parser};
use crate::spec::failure::closest;
use crate::spec::input::strings::{Alphabet, Pattern};
use crate::spec::input::syntax::{
    Bounds, Expression, Field, FieldId, Function, Item, Kind, Line, Rounds,
};
use crate::spec::input::value::{MOST_DECIMALS, Value, parse_number};

const NAMES_OF_TYPES: [&str; 8] = [
    "int", "integer", "long", "float", "double", "str", "string", "char",
];
const HOW_TO_WRITE_A_FIELD: &str = "write it like n: 1..100, a[n]: 0..1e9 or s: [a-z]{1..n}";

impl Parser {
    pub(super) fn line_of_fields(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Line> {
        let mut items = Vec::new();
        loop {
            items.push(match cursor.string()? {
                Some(word) => Item::Word(word),
                None => Item::Field(self.field(cursor)?),
            });
            if !cursor.take(",") {
                break;
            }
        }
        if !cursor.is_at_end() {
            return Err(cursor
                .expected("a comma or the end of the line")
                .with_help(HOW_TO_WRITE_A_FIELD));
        }
        if let Some(&Item::Field(last)) = items.last() {
            self.spec.fields[last].ends_line = true;
        }
        Ok(Line {
            line: cursor.line,
            items,
        })
    }

    fn field(&mut self, cursor: &mut Cursor<'_>) -> Parsed<FieldId> {
        let name = cursor
            .word()
            .ok_or_else(|| cursor.expected("a name").with_help(HOW_TO_WRITE_A_FIELD))?;
        let mut array = None;
        if cursor.take("[") {
            array = Some(self.rounds(cursor)?);
            cursor.require("]")?;
            if cursor.take("[") {
                let error =
                    cursor.error(format!("`{name}` has two counts, but an array is one line"));
                return Err(error.with_help(format!(
                    "write repeat h:, and indent {name}[w]: 0..9 below it"
                )));
            }
        }
        if !cursor.take(":") {
            let error = cursor.expected(&format!("`:` after `{name}`"));
            return Err(match closest(name, super::KEYWORDS) {
                Some(keyword) => error.with_help(format!("did you mean `{keyword}`?")),
                None => error.with_help(HOW_TO_WRITE_A_FIELD),
            });
        }
        let kind = self.kind(cursor)?;
        if let Some(counter) = array.as_ref().and_then(|array| array.counter) {
            self.forget_counter(counter);
        }
        let variable = self.add_variable(name, array.is_some(), cursor)?;
        let id = self.spec.fields.len();
        self.spec.variables[variable].fields.push(id);
        self.spec.fields.push(Field {
            variable,
            line: cursor.line,
            kind,
            array,
            counts_around: self
                .repeats
                .iter()
                .map(|repeat| repeat.count.clone())
                .collect(),
            checks: Vec::new(),
            ends_line: false,
            block: self.blocks.last().map_or(0, |block| block.id),
        });
        Ok(id)
    }

    /// `n`, or `i in 2..n`. The counter can be named from now on.
    pub(super) fn rounds(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Rounds> {
        let Some(name) = cursor.counter() else {
            return Ok(Rounds {
                counter: None,
                first: Expression::integer(1),
                count: self.scalar(cursor)?,
            });
        };
        let positions = self.bounds(cursor)?;
        let Bounds { low, high, .. } = positions.clone();
        let skipped = folded(
            low.clone(),
            Function::Subtract,
            Expression::integer(1),
            cursor,
        )?;
        let counter = self.add_counter(name, cursor)?;
        self.spec.variables[counter].positions = Some(positions);
        Ok(Rounds {
            counter: Some(counter),
            first: low,
            count: folded(high, Function::Subtract, skipped, cursor)?,
        })
    }

    fn kind(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Kind> {
        if let Some(inside) = cursor.enclosed('[', ']')? {
            let alphabet = Alphabet::parse(inside).map_err(|cause| cursor.error(cause))?;
            let length = self.length(cursor)?;
            return Ok(Kind::Text {
                alphabet: Box::new(alphabet),
                length,
            });
        }
        if let Some(text) = cursor.enclosed('/', '/')? {
            let pattern = Pattern::parse(text).map_err(|cause| cursor.error(cause))?;
            return Ok(Kind::Pattern(Box::new(pattern)));
        }
        if let Some(word) = cursor
            .peek_word()
            .filter(|word| NAMES_OF_TYPES.contains(word) && !self.names.contains_key(*word))
        {
            let error = cursor.error(format!("a field has bounds, and no type such as `{word}`"));
            return Err(error.with_help(HOW_TO_WRITE_A_FIELD));
        }
        let start = cursor.rest();
        let first = self.scalar(cursor)?;
        if !cursor.rest().starts_with("..") {
            let mut options = vec![first];
            while cursor.take("|") {
                options.push(self.scalar(cursor)?);
            }
            return Ok(Kind::OneOf(options));
        }
        let bounds = self.bounds_from(first, start, cursor)?;
        if cursor.take_word("decimals") {
            let decimals = self.decimals(cursor)?;
            return Ok(Kind::Real { bounds, decimals });
        }
        let is_real = |bound: &Expression| matches!(bound, Expression::Literal(Value::Real(_)));
        let has_a_point = |spelling: &String| {
            parse_number(spelling.as_bytes()).is_some_and(|number| number.decimals > 0)
        };
        if is_real(&bounds.low) || is_real(&bounds.high) || bounds.spelling.iter().any(has_a_point)
        {
            let error = cursor.error("the bounds of an integer have a point");
            return Err(error.with_help(
                "for a real number, add its digits after the point, as in decimals 0..6",
            ));
        }
        Ok(Kind::Integer(bounds))
    }

    /// `{n}` or `{1..n}`. Without either, it is one character.
    fn length(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Bounds> {
        if !cursor.take("{") {
            return Ok(Bounds::exactly(Expression::integer(1), "1".to_owned()));
        }
        let bounds = self.count_or_bounds(cursor)?;
        cursor
            .require("}")
            .map_err(|error| error.with_help("write a length like {n} or {1..n}"))?;
        Ok(bounds)
    }

    fn decimals(&mut self, cursor: &mut Cursor<'_>) -> Parsed<[u32; 2]> {
        let bounds = self.count_or_bounds(cursor)?;
        let count = |bound: &Expression| u32::try_from(bound.as_constant()?).ok();
        match (count(&bounds.low), count(&bounds.high)) {
            (Some(fewest), Some(most @ ..=MOST_DECIMALS)) => Ok([fewest, most]),
            _ => Err(cursor.error(format!(
                "`decimals` takes numbers from 0 to {MOST_DECIMALS}"
            ))),
        }
    }

    pub(super) fn count_or_bounds(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Bounds> {
        let start = cursor.rest();
        let first = self.scalar(cursor)?;
        if cursor.rest().starts_with("..") {
            return self.bounds_from(first, start, cursor);
        }
        Ok(Bounds::exactly(first, cursor.read_since(start)))
    }

    pub(super) fn bounds(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Bounds> {
        let start = cursor.rest();
        let low = self.scalar(cursor)?;
        self.bounds_from(low, start, cursor)
    }

    /// `low` has been read from `start` on.
    fn bounds_from(
        &mut self,
        low: Expression,
        start: &str,
        cursor: &mut Cursor<'_>,
    ) -> Parsed<Bounds> {
        let of_low = cursor.read_since(start);
        cursor.require("..")?;
        let start = cursor.rest();
        let high = self.scalar(cursor)?;
        if let (Expression::Literal(first), Expression::Literal(last)) = (&low, &high)
            && first
                .as_decimal()
                .zip(last.as_decimal())
                .is_none_or(|(first, last)| first.order(last).is_gt())
        {
            return Err(cursor.error(format!("there is no number from {first} to {last}")));
        }
        let spelling = [of_low, cursor.read_since(start)];
        Ok(Bounds {
            low,
            high,
            spelling,
        })
    }
}

impl Bounds {
    fn exactly(value: Expression, spelling: String) -> Self {
        Self {
            low: value.clone(),
            high: value,
            spelling: [spelling.clone(), spelling],
        }
    }
}
