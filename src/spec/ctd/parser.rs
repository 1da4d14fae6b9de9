//! Builds the tree of a script from its tokens.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::HashMap;

use super::Script;
use super::lexer::Token;
use super::syntax::{Action, Command, Expression, Extent, Notation, Variable};
use super::value::Operator;
use crate::spec::SpecError;

/// The interpreter recurses as deep as blocks and expressions nest.
const DEEPEST: usize = 200;

type Operators = &'static [(&'static str, Operator)];

const COMPARISONS: Operators = &[
    ("<", Operator::Compare(&[Less])),
    (">", Operator::Compare(&[Greater])),
    ("<=", Operator::Compare(&[Less, Equal])),
    (">=", Operator::Compare(&[Greater, Equal])),
    ("==", Operator::Compare(&[Equal])),
    ("!=", Operator::Compare(&[Less, Greater])),
];
const SUMS: Operators = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: Operators = &[
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];
const POWERS: Operators = &[("^", Operator::Power)];

type Parsed<T> = Result<T, SpecError>;

struct Parser {
    tokens: Vec<(Token, usize)>,
    next: usize,
    depth: usize,
    variables: HashMap<String, usize>,
}

pub fn parse(tokens: Vec<(Token, usize)>) -> Parsed<Script> {
    let mut parser = Parser {
        tokens,
        next: 0,
        depth: 0,
        variables: HashMap::new(),
    };
    let commands = parser.block()?;
    if *parser.peek() != Token::End {
        return Err(parser.expected("a command"));
    }
    let mut variable_names = vec![String::new(); parser.variables.len()];
    for (name, position) in parser.variables {
        variable_names[position] = name;
    }
    Ok(Script {
        commands,
        variable_names,
    })
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn line(&self) -> usize {
        self.tokens[self.next].1
    }

    fn is_at(&self, text: &str) -> bool {
        match self.peek() {
            Token::Keyword(word) => word == text,
            Token::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }

    /// Passes the keyword or symbol if it comes next.
    fn take(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.next += usize::from(is_there);
        is_there
    }

    fn require(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    fn expected(&self, what: &str) -> SpecError {
        let found = match self.peek() {
            Token::Keyword(word) | Token::Name(word) => format!("`{word}`"),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::Literal(value) => value.to_string(),
            Token::End => "the end of the script".to_owned(),
        };
        SpecError::new(self.line(), format!("expected {what}, found {found}"))
    }

    fn go_deeper(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let message = format!("this nests more than {DEEPEST} deep");
            return Err(SpecError::new(self.line(), message));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.go_deeper()?;
        let parsed = parse(self)?;
        self.depth = depth;
        Ok(parsed)
    }

    fn in_brackets<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.require("(")?;
        let parsed = parse(self)?;
        self.require(")")?;
        Ok(parsed)
    }

    fn list<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.take(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// A last argument that may be left out.
    fn optional<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.take(",").then(|| parse(self)).transpose()
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while *self.peek() != Token::End && !self.is_at("END") && !self.is_at("ELSE") {
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    fn command(&mut self) -> Parsed<Command> {
        let line = self.line();
        let action = self.nested(Self::action)?;
        Ok(Command { line, action })
    }

    fn action(&mut self) -> Parsed<Action> {
        let unknown = self.expected("a command");
        let Token::Keyword(keyword) = self.peek().clone() else {
            return Err(unknown);
        };
        self.next += 1;
        match keyword.as_str() {
            "SPACE" => Ok(Action::Space),
            "NEWLINE" => Ok(Action::Newline),
            "EOF" => Ok(Action::EndOfFile),
            "INT" => self.in_brackets(|parser| {
                let bounds = parser.pair()?;
                let target = parser.optional(Self::variable)?;
                Ok(Action::Integer { bounds, target })
            }),
            "FLOAT" | "FLOATP" => self.in_brackets(|parser| parser.float(keyword == "FLOATP")),
            "STRING" => self.in_brackets(Self::expression).map(Action::String),
            "REGEX" => self.in_brackets(|parser| {
                let pattern = parser.expression()?;
                let target = parser.optional(Self::variable)?;
                Ok(Action::Regex { pattern, target })
            }),
            "ASSERT" => self.in_brackets(Self::expression).map(Action::Assert),
            "SET" => self.in_brackets(|parser| parser.list(Self::assignment).map(Action::Set)),
            "UNSET" => self.in_brackets(|parser| parser.list(Self::name).map(Action::Unset)),
            "REP" | "REPI" => self.repetition(keyword == "REPI", Extent::Times),
            "WHILE" | "WHILEI" => self.repetition(keyword == "WHILEI", Extent::While),
            "IF" => self.choice(),
            _ => Err(unknown),
        }
    }

    fn pair(&mut self) -> Parsed<[Expression; 2]> {
        let least = self.expression()?;
        self.require(",")?;
        Ok([least, self.expression()?])
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<Action> {
        let bounds = self.pair()?;
        let mut decimals = None;
        if has_decimals {
            self.require(",")?;
            decimals = Some(self.pair()?);
        }
        Ok(Action::Float {
            bounds,
            decimals,
            target: self.optional(Self::variable)?,
            notation: self.optional(Self::notation)?,
        })
    }

    fn notation(&mut self) -> Parsed<Notation> {
        if self.take("FIXED") {
            Ok(Notation::Fixed)
        } else if self.take("SCIENTIFIC") {
            Ok(Notation::Scientific)
        } else {
            Err(self.expected("`FIXED` or `SCIENTIFIC`"))
        }
    }

    fn assignment(&mut self) -> Parsed<(Variable, Expression)> {
        let variable = self.variable()?;
        self.require("=")?;
        Ok((variable, self.expression()?))
    }

    fn repetition(
        &mut self,
        has_counter: bool,
        extent: fn(Expression) -> Extent,
    ) -> Parsed<Action> {
        self.require("(")?;
        let mut counter = None;
        if has_counter {
            counter = Some(self.variable()?);
            self.require(",")?;
        }
        let extent = extent(self.expression()?);
        let separator = self.optional(Self::command)?.map(Box::new);
        self.require(")")?;
        let body = self.block()?;
        self.require("END")?;
        Ok(Action::Loop {
            counter,
            extent,
            separator,
            body,
        })
    }

    fn choice(&mut self) -> Parsed<Action> {
        let condition = self.in_brackets(Self::expression)?;
        let then = self.block()?;
        let otherwise = self.take("ELSE").then(|| self.block()).transpose()?;
        self.require("END")?;
        Ok(Action::If {
            condition,
            then,
            otherwise: otherwise.unwrap_or_default(),
        })
    }

    fn name(&mut self) -> Parsed<usize> {
        let Token::Name(name) = self.peek().clone() else {
            return Err(self.expected("the name of a variable"));
        };
        self.next += 1;
        let next_position = self.variables.len();
        Ok(*self.variables.entry(name).or_insert(next_position))
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let name = self.name()?;
        let mut indices = Vec::new();
        if self.take("[") {
            indices = self.list(Self::expression)?;
            self.require("]")?;
        }
        Ok(Variable { name, indices })
    }

    fn expression(&mut self) -> Parsed<Expression> {
        self.nested(|parser| parser.joined("||", Expression::Or, Self::conjunction))
    }

    fn conjunction(&mut self) -> Parsed<Expression> {
        self.joined("&&", Expression::And, Self::negation)
    }

    fn joined(
        &mut self,
        symbol: &str,
        join: fn(Box<[Expression; 2]>) -> Expression,
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let mut left = operand(self)?;
        while self.take(symbol) {
            self.go_deeper()?;
            left = join(Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed<Expression> {
        if self.take("!") {
            return Ok(Expression::Not(Box::new(self.nested(Self::negation)?)));
        }
        self.operations(COMPARISONS, |parser| {
            parser.operations(SUMS, |parser| parser.operations(PRODUCTS, Self::factor))
        })
    }

    /// They all group from the left.
    fn operations(
        &mut self,
        operators: Operators,
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.is_at(symbol)) {
            self.next += 1;
            self.go_deeper()?;
            left = Expression::Binary(operator, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Parsed<Expression> {
        self.operations(POWERS, Self::atom)
    }

    fn atom(&mut self) -> Parsed<Expression> {
        if self.take("-") {
            return Ok(Expression::Negative(Box::new(self.nested(Self::factor)?)));
        }
        let unknown = match self.peek().clone() {
            Token::Name(_) => return self.variable().map(Expression::Variable),
            Token::Symbol("(") => return self.in_brackets(Self::expression),
            Token::Literal(value) => {
                self.next += 1;
                return Ok(Expression::Literal(value));
            }
            _ => self.expected("a value"),
        };
        if self.take("ISEOF") {
            Ok(Expression::IsAtEnd)
        } else if self.take("STRLEN") {
            Ok(Expression::Length(Box::new(
                self.in_brackets(Self::expression)?,
            )))
        } else if self.take("MATCH") {
            Ok(Expression::NextIsOneOf(Box::new(
                self.in_brackets(Self::expression)?,
            )))
        } else if self.take("UNIQUE") {
            self.in_brackets(|parser| parser.list(Self::name).map(Expression::Unique))
        } else if self.take("INARRAY") {
            self.in_brackets(|parser| {
                let value = parser.expression()?;
                parser.require(",")?;
                Ok(Expression::InArray(Box::new(value), parser.name()?))
            })
        } else {
            Err(unknown)
        }
    }
}
