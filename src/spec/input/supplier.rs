//! What a walk asks of whoever supplies its values, and what it tells them.

use super::state::State;
use super::strings::{Alphabet, Pattern};
use super::syntax::{ConditionId, Expression, FieldId, Line, Repeat};
use super::value::{Decimal, Value};

/// What a field may be, with its bounds worked out.
pub enum Allowed<'a> {
    Integer([i128; 2]),
    Real {
        bounds: [Decimal; 2],
        decimals: [u32; 2],
    },
    Text {
        alphabet: &'a Alphabet,
        length: [i128; 2],
    },
    Pattern(&'a Pattern),
    OneOf(Vec<Value>),
}

/// What separates the values.
#[derive(Clone, Copy)]
pub enum Fixed<'a> {
    Space,
    Newline,
    Word(&'a [u8]),
}

/// An error is the message of a breach at the supplier's present offset.
pub trait Supplier {
    type Mark: Copy;

    /// How often to try a round that breaks a condition.
    const TRIES: usize = 1;

    /// The input that is being read, or what has been written of a new one.
    fn input(&self) -> &[u8];
    /// A supplier that writes is always at the end of its input.
    fn offset(&self) -> usize {
        self.input().len()
    }

    fn mark(&self) -> Self::Mark;
    /// `state` has been taken back already.
    fn go_back(&mut self, mark: Self::Mark, state: &State<'_>);

    fn fixed(&mut self, text: Fixed<'_>) -> Result<(), String>;
    fn value(
        &mut self,
        field: FieldId,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Result<Value, String>;
    /// Which of so many alternatives to try first. The others follow in turn.
    fn alternative(&mut self, open_block: usize, count: usize) -> usize;
    /// How many rounds a `repeat until` has. Without an answer, it goes on until it [ends](Self::ends).
    fn rounds(
        &mut self,
        repeat: &Repeat,
        open_block: usize,
        bounds: [i128; 2],
        state: &State<'_>,
    ) -> Option<usize>;
    /// Whether the input from `offset` on is at its end, or at this line.
    fn ends(&self, offset: usize, last_line: Option<&[u8]>) -> bool {
        let rest = &self.input()[offset..];
        let after = last_line.and_then(|line| rest.strip_prefix(line));
        rest.is_empty() || after.is_some_and(|after| after.starts_with(b"\n"))
    }

    /// Supplies so many further rounds of a `repeat` at once, or else none, and says which. Each round
    /// is the line `row`, which has been supplied once already.
    fn rows_at_once(&mut self, _row: &Line, _count: usize, _state: &mut State<'_>) -> bool {
        false
    }

    /// `count` is absent for `repeat until`.
    fn begin_list(&mut self, _count: Option<&Expression>) {}
    fn begin_item(&mut self) {}
    fn end_list(&mut self) {}
    fn has_taken_alternative(&mut self, _open_block: usize, _index: usize) {}
    fn has_met(&mut self, _condition: ConditionId, _state: &mut State<'_>) {}
}

impl Allowed<'_> {
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Integer([low, high]), Value::Integer(integer)) => {
                (low..=high).contains(&integer)
            }
            (
                Self::Real {
                    bounds: [low, high],
                    decimals: [fewest, most],
                },
                Value::Real(real),
            ) => {
                (*fewest..=*most).contains(&real.decimals)
                    && real.order(*low).is_ge()
                    && real.order(*high).is_le()
            }
            (
                Self::Text {
                    alphabet,
                    length: [shortest, longest],
                },
                Value::Text(text),
            ) => {
                (*shortest..=*longest).contains(&(text.len() as i128))
                    && text.iter().all(|&character| alphabet.holds(character))
            }
            (Self::Pattern(pattern), Value::Text(text)) => pattern.matches(text),
            (Self::OneOf(options), _) => options.contains(value),
            _ => false,
        }
    }
}

impl Fixed<'_> {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Space => b" ",
            Self::Newline => b"\n",
            Self::Word(word) => word,
        }
    }
}
