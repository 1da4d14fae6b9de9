//! The tree of a spec. Its parts refer to each other by their positions in the lists of [`Spec`].

use std::cmp::Ordering;

use super::strings::{Alphabet, Pattern};
use super::value::Value;

pub type VariableId = usize;
pub type FieldId = usize;
pub type ConditionId = usize;

#[derive(Default)]
pub struct Spec {
    pub(super) body: Vec<Statement>,
    /// In the order of their first mention.
    pub(super) variables: Vec<Variable>,
    pub(super) fields: Vec<Field>,
    pub(super) conditions: Vec<Condition>,
    /// An *open block* has a number of rounds, or a choice, that no field states. For each, these are
    /// the lines of its alternatives, of which a `repeat until` has none.
    pub(super) alternatives: Vec<Vec<usize>>,
    /// For each `repeat until`, the most rounds that it may have, if that is a constant.
    pub(super) open_rounds: Vec<Option<i128>>,
    pub(super) groups: Vec<String>,
    pub(super) has_guesses: bool,
}

/// A name. Alternatives may each have a field of one name, which then share their values.
pub struct Variable {
    pub name: String,
    /// None for a counter, such as the `i` of `repeat i in 1..n`.
    pub fields: Vec<FieldId>,
    /// The ids of the `repeat` blocks round it, the outermost first.
    pub repeats: Vec<usize>,
    pub is_array: bool,
    /// The first and the last value of a counter.
    pub positions: Option<Bounds>,
}

pub struct Field {
    pub variable: VariableId,
    pub line: usize,
    pub kind: Kind,
    /// Present for `a[n]`.
    pub array: Option<Rounds>,
    /// How many rounds each `repeat` round it has, where that is stated.
    pub counts_around: Vec<Option<Expression>>,
    /// The conditions that are checked as soon as it has been read.
    pub checks: Vec<ConditionId>,
    /// Whether it is the last on its line.
    pub ends_line: bool,
    /// Fields of one block are read equally often.
    pub block: usize,
}

pub enum Kind {
    Integer(Bounds),
    Real {
        bounds: Bounds,
        decimals: [u32; 2],
    },
    Text {
        alphabet: Box<Alphabet>,
        length: Bounds,
    },
    Pattern(Box<Pattern>),
    OneOf(Vec<Expression>),
}

/// Both are included.
#[derive(Clone)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
    /// As the spec writes the two.
    pub spelling: [String; 2],
}

/// `n` is short for the positions `1..n`.
#[derive(Clone)]
pub struct Rounds {
    pub counter: Option<VariableId>,
    pub first: Expression,
    pub count: Expression,
}

pub enum Statement {
    Line(Line),
    Repeat(Box<Repeat>),
    OneOf {
        open_block: usize,
        lines: Vec<Line>,
    },
    If {
        line: usize,
        test: Expression,
        then: Vec<Self>,
        otherwise: Vec<Self>,
    },
    Require(ConditionId),
}

pub struct Line {
    pub line: usize,
    pub items: Vec<Item>,
}

pub enum Item {
    Word(Vec<u8>),
    Field(FieldId),
}

pub struct Repeat {
    pub line: usize,
    pub extent: Extent,
    pub body: Vec<Statement>,
    /// All those that are read within it.
    pub variables: Vec<VariableId>,
}

pub enum Extent {
    Counted(Rounds),
    Until {
        open_block: usize,
        /// Without one, it is the end of the input.
        last_line: Option<Vec<u8>>,
        rounds: Option<Bounds>,
    },
}

/// One of the parts of a `require` or a `group` between its `and`s.
pub struct Condition {
    pub line: usize,
    pub test: Expression,
    pub spelling: String,
    pub group: Option<String>,
    /// It lies in an `if` that begins with this field, and so may not apply to earlier ones.
    pub first_field: FieldId,
}

/// All the values that a variable has had since the present round of one of its blocks began.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct List {
    pub variable: VariableId,
    /// How many of its `repeat` blocks also lie round the place that names it.
    pub depth: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Literal(Value),
    /// The value that was read last.
    Current(VariableId),
    List(List),
    /// The operand for each position of the list, as in `sum(n * m)`.
    Each(List, Box<Self>),
    /// Within `Each`, the value at that position.
    Element(List),
    /// The operands are the first position, the last, and the item.
    For(VariableId, Box<[Self; 3]>),
    Call(Function, Vec<Self>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Compare(Comparison),
    And,
    Or,
    Not,
    Index,
    Min,
    Max,
    Abs,
    Len,
    Sum,
    Count,
    Gcd,
    Prime,
    All,
    Any,
    Distinct,
    Sorted,
    Increasing,
    Tree,
    Simple,
    Connected,
    Acyclic,
    /// The parser adds a second operand, the root.
    Parents,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    pub fn holds_for(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// With its two sides exchanged.
    pub fn turned(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }
}

impl Expression {
    pub fn integer(value: i128) -> Self {
        Self::Literal(Value::Integer(value))
    }

    pub fn with(self, function: Function, other: Self) -> Self {
        Self::Call(function, vec![self, other])
    }

    pub fn at_most(self, other: Self) -> Self {
        self.with(Function::Compare(Comparison::AtMost), other)
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Each(_, item) => std::slice::from_ref(item),
            Self::For(_, operands) => &operands[..],
            Self::Call(_, operands) => operands,
            _ => &[],
        }
    }

    /// A copy in which `change` has had its say on each part that has no operands.
    pub fn with_leaves(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        let changed = |operand: &Self| operand.with_leaves(change);
        match self {
            Self::Each(list, item) => Self::Each(*list, Box::new(changed(item))),
            Self::For(counter, operands) => {
                Self::For(*counter, Box::new(operands.each_ref().map(changed)))
            }
            Self::Call(function, operands) => {
                Self::Call(*function, operands.iter().map(changed).collect())
            }
            leaf => change(leaf).unwrap_or_else(|| leaf.clone()),
        }
    }

    /// Whether it, or any part of it, is such.
    pub fn has(&self, is_such: &impl Fn(&Self) -> bool) -> bool {
        is_such(self) || self.operands().iter().any(|operand| operand.has(is_such))
    }

    /// The variables whose present values it uses, apart from its own counters.
    pub fn scalars(&self) -> Vec<VariableId> {
        let mut found: Vec<VariableId> = self.operands().iter().flat_map(Self::scalars).collect();
        match self {
            Self::Current(variable) => found.push(*variable),
            Self::For(counter, _) => found.retain(|variable| variable != counter),
            _ => {}
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn is_a_comparison(&self) -> bool {
        matches!(self, Self::Call(Function::Compare(_), _))
    }

    /// The sides of a comparison, as it is written and the other way round.
    pub fn readings(&self) -> Option<[(&Self, Comparison, &Self); 2]> {
        let Self::Call(Function::Compare(comparison), sides) = self else {
            return None;
        };
        Some([
            (&sides[0], *comparison, &sides[1]),
            (&sides[1], comparison.turned(), &sides[0]),
        ])
    }

    pub fn uses_a_list(&self) -> bool {
        self.has(&|part| matches!(part, Self::List(_) | Self::Each(..)))
    }

    pub fn as_constant(&self) -> Option<i128> {
        match self {
            Self::Literal(value) => value.as_integer(),
            _ => None,
        }
    }

    /// The variable and the constant of `n`, `n + 1` or `n - 1`, however that is put.
    pub fn as_shifted_variable(&self) -> Option<(VariableId, i128)> {
        let Self::Call(function, operands) = self else {
            return match self {
                Self::Current(variable) => Some((*variable, 0)),
                _ => None,
            };
        };
        let sign = match function {
            Function::Add => 1,
            Function::Subtract => -1,
            _ => return None,
        };
        let (variable, shift) = operands[0].as_shifted_variable()?;
        Some((
            variable,
            shift.checked_add(operands[1].as_constant()?.checked_mul(sign)?)?,
        ))
    }
}

impl Variable {
    pub fn is_a_counter(&self) -> bool {
        self.fields.is_empty()
    }

    /// Whether it stays the same throughout a list that lies within `depth` blocks.
    pub fn is_steady_at(&self, depth: usize) -> bool {
        self.repeats.len() <= depth && !self.is_a_counter()
    }
}

impl Line {
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.items.iter().filter_map(|item| match item {
            Item::Field(field) => Some(*field),
            Item::Word(_) => None,
        })
    }
}

impl Field {
    /// Whether it has many values.
    pub fn is_in_a_list(&self) -> bool {
        self.array.is_some() || !self.counts_around.is_empty()
    }

    /// Anywhere but in the last single value of a line, a space would begin the next value.
    pub fn may_hold_spaces(&self) -> bool {
        self.ends_line && self.array.is_none()
    }

    /// The counts of the lists that it lies in, the outermost first.
    pub fn counts(&self) -> impl Iterator<Item = Option<&Expression>> {
        let own = self.array.iter().map(|array| Some(&array.count));
        self.counts_around.iter().map(Option::as_ref).chain(own)
    }

    /// Its values in the innermost list that it lies in.
    pub fn innermost_list(&self) -> List {
        List {
            variable: self.variable,
            depth: self.counts().count().saturating_sub(1),
        }
    }

    pub fn integer_bounds(&self) -> Option<&Bounds> {
        match &self.kind {
            Kind::Integer(bounds) => Some(bounds),
            _ => None,
        }
    }
}

impl Bounds {
    pub fn scalars(&self) -> Vec<VariableId> {
        [self.low.scalars(), self.high.scalars()].concat()
    }
}

impl Kind {
    /// Those of an integer, or of the length of a text.
    pub fn whole_bounds(&self) -> Option<&Bounds> {
        match self {
            Self::Integer(bounds) | Self::Text { length: bounds, .. } => Some(bounds),
            _ => None,
        }
    }
}

impl Spec {
    pub(super) fn name_of(&self, field: &Field) -> &str {
        &self.variables[field.variable].name
    }

    /// Whether `count` looks into the strings of `sequence`. A list of chosen words counts whole words.
    pub(super) fn counts_characters_in(&self, sequence: &Expression) -> bool {
        let Expression::List(list) = sequence else {
            return true;
        };
        let kind = self.field_of(list.variable).map(|field| &field.kind);
        !matches!(kind, Some(Kind::OneOf(_)))
    }

    /// The first field of that name. A counter has none.
    pub(super) fn field_of(&self, variable: VariableId) -> Option<&Field> {
        let first = self.variables[variable].fields.first()?;
        Some(&self.fields[*first])
    }
}
