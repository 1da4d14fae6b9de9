//! The tree of a script.

use super::value::{Operator, Value};

pub struct Command {
    pub line: usize,
    pub action: Action,
}

pub enum Action {
    Space,
    Newline,
    EndOfFile,
    Integer {
        bounds: [Expression; 2],
        target: Option<Variable>,
    },
    Float {
        bounds: [Expression; 2],
        decimals: Option<[Expression; 2]>,
        target: Option<Variable>,
        notation: Option<Notation>,
    },
    String(Expression),
    Regex {
        pattern: Expression,
        target: Option<Variable>,
    },
    Assert(Expression),
    Set(Vec<(Variable, Expression)>),
    Unset(Vec<usize>),
    Loop {
        counter: Option<Variable>,
        extent: Extent,
        separator: Option<Box<Command>>,
        body: Vec<Command>,
    },
    If {
        condition: Expression,
        then: Vec<Command>,
        otherwise: Vec<Command>,
    },
}

pub enum Extent {
    Times(Expression),
    While(Expression),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Fixed,
    Scientific,
}

pub struct Variable {
    /// The position of its name.
    pub name: usize,
    pub indices: Vec<Expression>,
}

pub enum Expression {
    Literal(Value),
    Variable(Variable),
    Negative(Box<Self>),
    Not(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Length(Box<Self>),
    NextIsOneOf(Box<Self>),
    IsAtEnd,
    Unique(Vec<usize>),
    InArray(Box<Self>, usize),
}
