//! Parses expressions, and decides for each name whether it is one value or a list.

use super::cursor::Cursor;
use super::{Parsed, Parser};
use crate::spec::input::arithmetic;
use crate::spec::input::syntax::{Comparison, Expression, Function, Kind};
use crate::spec::input::value::Value;

/// Evaluating may recurse once for each.
const MOST_OPERANDS_IN_A_LINE: usize = 100;

/// The longer symbols come first.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
const SUMS: &[(&str, Function)] = &[("+", Function::Add), ("-", Function::Subtract)];
const PRODUCTS: &[(&str, Function)] = &[
    ("*", Function::Multiply),
    ("/", Function::Divide),
    ("%", Function::Remainder),
];

/// Each with an example of its use, which has as many arguments as it needs.
const FUNCTIONS: [(&str, Function); 18] = [
    ("min(a)", Function::Min),
    ("max(a)", Function::Max),
    ("abs(x)", Function::Abs),
    ("len(s)", Function::Len),
    ("sum(a)", Function::Sum),
    ("count(s, \"x\")", Function::Count),
    ("gcd(a)", Function::Gcd),
    ("prime(p)", Function::Prime),
    ("all(a[i] != i for i in 1..n)", Function::All),
    ("any(a[i] == 0 for i in 1..n)", Function::Any),
    ("distinct(a)", Function::Distinct),
    ("sorted(a)", Function::Sorted),
    ("increasing(a)", Function::Increasing),
    ("tree(n, u, v)", Function::Tree),
    ("simple(u, v)", Function::Simple),
    ("connected(n, u, v)", Function::Connected),
    ("acyclic(u, v)", Function::Acyclic),
    ("parents(p)", Function::Parents),
];

type Operand = fn(&mut Parser, &mut Cursor<'_>) -> Parsed<Expression>;

impl Parser {
    /// An expression in which each name must have one value.
    pub(super) fn scalar(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let expression = self.sum(cursor)?;
        self.refuse_lists_in(&expression, cursor)?;
        Ok(expression)
    }

    pub(super) fn refuse_lists_in(
        &self,
        expression: &Expression,
        cursor: &Cursor<'_>,
    ) -> Parsed<()> {
        match expression
            .scalars()
            .into_iter()
            .find(|&variable| self.is_a_list_here(variable))
        {
            Some(variable) => {
                let name = &self.spec.variables[variable].name;
                let help = format!("pick one value, as in {name}[1] or max({name})");
                Err(cursor
                    .error(format!("`{name}` is a list here"))
                    .with_help(help))
            }
            None => Ok(()),
        }
    }

    pub(super) fn disjunction(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let mut left = self.conjunction(cursor)?;
        while cursor.take_word("or") {
            left = left.with(Function::Or, self.conjunction(cursor)?);
        }
        Ok(left)
    }

    fn conjunction(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let mut left = self.negation(cursor)?;
        while cursor.take_word("and") {
            left = left.with(Function::And, self.negation(cursor)?);
        }
        Ok(left)
    }

    fn count_operand(&mut self, cursor: &Cursor<'_>) -> Parsed<()> {
        self.operands_in_line += 1;
        if self.operands_in_line > MOST_OPERANDS_IN_A_LINE {
            let error = cursor.error(format!(
                "this line has more than {MOST_OPERANDS_IN_A_LINE} operands"
            ));
            return Err(error.with_help("split it into several conditions"));
        }
        Ok(())
    }

    /// `a < b < c` means `a < b and b < c`.
    fn negation(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        if cursor.take_word("not") {
            self.count_operand(cursor)?;
            return Ok(Expression::Call(
                Function::Not,
                vec![self.negation(cursor)?],
            ));
        }
        let mut left = self.sum(cursor)?;
        let mut chain = None;
        while let Some(&(_, comparison)) =
            COMPARISONS.iter().find(|(symbol, _)| cursor.take(symbol))
        {
            let right = self.sum(cursor)?;
            let link = left.with(Function::Compare(comparison), right.clone());
            chain = Some(match chain {
                Some(earlier) => Expression::with(earlier, Function::And, link),
                None => link,
            });
            left = right;
        }
        for (slip, meant) in [("=", "=="), ("&&", "and"), ("||", "or")] {
            if cursor.take(slip) {
                return Err(cursor
                    .error(format!("`{slip}` is no operator"))
                    .with_help(format!("write `{meant}`")));
            }
        }
        Ok(chain.unwrap_or(left))
    }

    fn sum(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        self.operations(cursor, SUMS, |parser, cursor| {
            parser.operations(cursor, PRODUCTS, Self::factor)
        })
    }

    fn operations(
        &mut self,
        cursor: &mut Cursor<'_>,
        operators: &[(&str, Function)],
        operand: Operand,
    ) -> Parsed<Expression> {
        let mut left = operand(self, cursor)?;
        while let Some(&(_, function)) = operators.iter().find(|(symbol, _)| cursor.take(symbol)) {
            left = folded(left, function, operand(self, cursor)?, cursor)?;
        }
        Ok(left)
    }

    fn factor(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        self.count_operand(cursor)?;
        if cursor.take("-") {
            return folded(
                Expression::integer(0),
                Function::Subtract,
                self.factor(cursor)?,
                cursor,
            );
        }
        let mut base = self.atom(cursor)?;
        while cursor.take("[") {
            let position = self.sum(cursor)?;
            cursor.require("]")?;
            base = self.indexed(base, position);
        }
        if cursor.take("^") || cursor.take("**") {
            return folded(base, Function::Power, self.factor(cursor)?, cursor);
        }
        Ok(base)
    }

    /// An array whose positions are named, as in `p[i in 2..n]`, goes by those.
    fn indexed(&self, base: Expression, mut position: Expression) -> Expression {
        let Expression::Current(variable) = base else {
            return base.with(Function::Index, position);
        };
        let list = self.list_of(variable);
        let is_one_array = list.depth == self.spec.variables[variable].repeats.len();
        if let Some(array) = self
            .spec
            .field_of(variable)
            .and_then(|field| field.array.as_ref())
            && is_one_array
            && array.counter.is_some()
        {
            let skipped = array
                .first
                .clone()
                .with(Function::Subtract, Expression::integer(1));
            position = position.with(Function::Subtract, skipped);
        }
        self.as_sequence(base).with(Function::Index, position)
    }

    fn atom(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        if let Some(number) = cursor.number()? {
            return Ok(Expression::Literal(number));
        }
        if let Some(text) = cursor.string()? {
            return Ok(Expression::Literal(Value::text(text)));
        }
        if cursor.take("(") {
            let inner = self.disjunction(cursor)?;
            cursor.require(")")?;
            return Ok(inner);
        }
        let Some(name) = cursor.word() else {
            return Err(cursor.expected("a number or a name"));
        };
        if cursor.take("(") {
            return self.call(name, cursor);
        }
        self.variable_named(name, cursor).map(Expression::Current)
    }

    fn call(&mut self, name: &str, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let names = || {
            FUNCTIONS
                .iter()
                .filter_map(|(example, _)| example.split('(').next())
        };
        let Some(position) = names().position(|known| known == name) else {
            return Err(cursor
                .error(format!("there is no function `{name}`"))
                .suggest(name, names()));
        };
        let (example, function) = FUNCTIONS[position];
        let mut operands = vec![self.argument(cursor)?];
        while cursor.take(",") {
            operands.push(self.argument(cursor)?);
        }
        cursor.require(")")?;

        let takes_any_number = matches!(
            function,
            Function::Min | Function::Max | Function::Gcd | Function::Distinct
        );
        if operands.len() != example.split(',').count() && !takes_any_number {
            let error = cursor.error(format!("`{name}` has the wrong number of arguments"));
            return Err(error.with_help(format!("write it like {example}")));
        }
        let sequences = match function {
            Function::Abs | Function::Prime => 0..0,
            Function::Min | Function::Max | Function::Gcd if operands.len() > 1 => 0..0,
            // Of a list of strings it is each one's, as in `sum(len(s))`.
            Function::Len if self.is_of_strings(&operands[0]) => 0..0,
            Function::Count => 0..1,
            Function::Tree | Function::Connected => 1..3,
            _ => 0..operands.len(),
        };
        let are_single_values =
            function == Function::Distinct && operands.len() > 1 && self.repeats.is_empty();
        for operand in &mut operands[sequences] {
            *operand = self.as_sequence(operand.clone());
            if !are_single_values && function != Function::Len && !self.has_items(operand) {
                let error = cursor.error(format!(
                    "`{name}` needs a list, but here there is one value at a time"
                ));
                return Err(error.with_help("put this line after the block that reads the list, and indent it less; for two values, write a != b"));
            }
        }
        if function == Function::Parents {
            operands.push(self.root_of(&operands[0]));
        }
        Ok(Expression::Call(function, operands))
    }

    /// An expression, or `ITEM for i in FIRST..LAST`.
    fn argument(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let counter = counter_ahead(cursor)
            .map(|name| self.add_counter(name, cursor))
            .transpose()?;
        let item = self.disjunction(cursor)?;
        let Some(counter) = counter else {
            return Ok(item);
        };
        cursor.require("for")?;
        cursor.counter();
        self.forget_counter(counter);
        let bounds = self.bounds(cursor)?;
        Ok(Expression::For(
            counter,
            Box::new([bounds.low, bounds.high, item]),
        ))
    }

    /// A list by its name, or an expression over lists as the list of its values.
    fn as_sequence(&self, expression: Expression) -> Expression {
        let mut lists = expression.scalars();
        lists.retain(|&variable| self.is_a_list_here(variable));
        match (&expression, lists.first()) {
            (Expression::Current(variable), Some(_)) => Expression::List(self.list_of(*variable)),
            (Expression::For(..), _) | (_, None) => expression,
            (_, Some(&first)) => {
                let item = expression.with_leaves(&|leaf| match leaf {
                    Expression::Current(variable) if lists.contains(variable) => {
                        Some(Expression::Element(self.list_of(*variable)))
                    }
                    _ => None,
                });
                Expression::Each(self.list_of(first), Box::new(item))
            }
        }
    }

    /// A condition that is indented too far would otherwise hold for each value by itself.
    fn has_items(&self, sequence: &Expression) -> bool {
        match sequence {
            Expression::List(_) | Expression::Each(..) | Expression::For(..) => true,
            Expression::Call(Function::Index, _) | Expression::Literal(Value::Text(_)) => true,
            single => self.is_of_strings(single),
        }
    }

    fn is_of_strings(&self, expression: &Expression) -> bool {
        let Expression::Current(variable) = expression else {
            return false;
        };
        let kind = self.spec.field_of(*variable).map(|field| &field.kind);
        matches!(kind, Some(Kind::Text { .. } | Kind::Pattern(_)))
    }

    /// The lowest vertex that a parent may be.
    fn root_of(&self, parents: &Expression) -> Expression {
        let lowest = match parents {
            Expression::List(list) => self
                .spec
                .field_of(list.variable)
                .and_then(|field| field.kind.whole_bounds()),
            _ => None,
        };
        Expression::integer(
            lowest
                .and_then(|bounds| bounds.low.as_constant())
                .unwrap_or(1),
        )
    }
}

/// Works out at once what has only constants in it.
pub fn folded(
    left: Expression,
    function: Function,
    right: Expression,
    cursor: &Cursor<'_>,
) -> Parsed<Expression> {
    match (&left, &right) {
        (Expression::Literal(first), Expression::Literal(second)) => {
            arithmetic::apply(function, first, second)
                .map(|value| Expression::Literal(value.canonical()))
                .map_err(|cause| cursor.error(cause))
        }
        _ => Ok(left.with(function, right)),
    }
}

/// The `i` of a `for i in` within the argument that starts here. The item names it before that.
fn counter_ahead<'a>(cursor: &Cursor<'a>) -> Option<&'a str> {
    let mut ahead = Cursor::new(cursor.line, cursor.rest());
    let mut depth = 0_usize;
    while !ahead.is_at_end() {
        if ahead.take("(") || ahead.take("[") {
            depth += 1;
        } else if ahead.take(")") || ahead.take("]") {
            depth = depth.checked_sub(1)?;
        } else if depth == 0 && ahead.take(",") {
            return None;
        } else if let Some(word) = ahead.word() {
            if word == "for" && depth == 0 {
                return ahead.counter();
            }
        } else if ahead.string().ok()?.is_none() {
            let next = ahead.rest().chars().next()?;
            ahead.take(next.encode_utf8(&mut [0; 4]));
        }
    }
    None
}
