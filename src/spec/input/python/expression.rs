//! Expressions in Python. Each function mirrors the one in `evaluate` that does the same thing.

use crate::spec::input::syntax::{Comparison, Expression, Function, List, Spec, VariableId};
use crate::spec::input::value::{Decimal, Value};

/// The number keeps it apart from Python's own words, and from another of the same name.
pub fn name_of(spec: &Spec, id: VariableId) -> String {
    let name = spec.variables[id]
        .name
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("{name}__{id}")
}

pub fn bytes_literal(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

pub fn string_literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn value_literal(value: &Value) -> String {
    match value {
        Value::Integer(integer) if *integer < 0 => format!("({integer})"),
        Value::Integer(integer) => integer.to_string(),
        Value::Real(Decimal { digits, decimals }) => format!("Fraction({digits}, 10**{decimals})"),
        Value::Text(text) => bytes_literal(text),
        Value::Truth(true) => "True".to_owned(),
        Value::Truth(false) => "False".to_owned(),
    }
}

pub fn value(spec: &Spec, expression: &Expression) -> String {
    match expression {
        Expression::Literal(value) => value_literal(value),
        Expression::Current(id) if spec.variables[*id].is_a_counter() => name_of(spec, *id),
        Expression::Current(id) => format!("{}.now()", name_of(spec, *id)),
        Expression::Element(list) => format!(
            "{}.at({}, position)",
            name_of(spec, list.variable),
            list.depth
        ),
        Expression::Call(function, operands) => call(spec, *function, operands),
        Expression::List(_) | Expression::Each(..) | Expression::For(..) => items(spec, expression),
    }
}

fn length(spec: &Spec, list: List) -> String {
    format!("{}.length({})", name_of(spec, list.variable), list.depth)
}

fn items(spec: &Spec, sequence: &Expression) -> String {
    match sequence {
        Expression::List(list) => format!("{}.since({})", name_of(spec, list.variable), list.depth),
        Expression::Each(list, item) => {
            format!(
                "[{} for position in positions(1, {})]",
                value(spec, item),
                length(spec, *list)
            )
        }
        Expression::For(counter, operands) => {
            let [first, last, item] = operands.each_ref().map(|operand| value(spec, operand));
            format!(
                "[{item} for {} in range({first}, {last} + 1)]",
                name_of(spec, *counter)
            )
        }
        Expression::Current(id) if !spec.variables[*id].is_a_counter() => {
            format!("items_of_all({}.now_if_any())", name_of(spec, *id))
        }
        single => format!("items({})", value(spec, single)),
    }
}

fn call(spec: &Spec, function: Function, operands: &[Expression]) -> String {
    let operand = |index: usize| value(spec, &operands[index]);
    let lists =
        |from: usize| Vec::from_iter(operands[from..].iter().map(|operand| items(spec, operand)));
    let between = |operator: &str| format!("({} {operator} {})", operand(0), operand(1));
    let of_two = |name: &str| format!("{name}({}, {})", operand(0), operand(1));
    let of_all_items = |name: &str| format!("{name}({})", lists(0).join(" + "));
    let of_lists = |name: &str| format!("{name}({})", lists(0).join(", "));
    let of_graph = |name: &str| format!("{name}({}, {})", operand(0), lists(1).join(", "));
    match function {
        Function::Add => between("+"),
        Function::Subtract => between("-"),
        Function::Multiply => of_two("times"),
        Function::Divide => of_two("quotient"),
        Function::Remainder => of_two("remainder"),
        Function::Power => between("**"),
        Function::Compare(comparison) => between(operator_of(comparison)),
        Function::And => between("and"),
        Function::Or => between("or"),
        Function::Not => format!("(not {})", operand(0)),
        Function::Index => match &operands[0] {
            Expression::List(list) => format!(
                "{}.at({}, {})",
                name_of(spec, list.variable),
                list.depth,
                operand(1)
            ),
            _ => of_two("letter_at"),
        },
        Function::Abs => format!("abs({})", operand(0)),
        Function::Prime => format!("is_prime({})", operand(0)),
        Function::Len => match &operands[0] {
            Expression::List(list) => length(spec, *list),
            _ => format!("len({})", operand(0)),
        },
        Function::Count => occurrences(spec, &operands[0], &operand(1)),
        Function::Min => of_all_items("min"),
        Function::Max => of_all_items("max"),
        Function::Sum => of_all_items("sum"),
        Function::Gcd => of_all_items("gcd"),
        Function::All => of_lists("all"),
        Function::Any => of_lists("any"),
        Function::Distinct
            if operands.len() > 1 && !operands.iter().any(Expression::uses_a_list) =>
        {
            format!(
                "are_distinct([{}])",
                Vec::from_iter((0..operands.len()).map(operand)).join(", ")
            )
        }
        Function::Distinct => of_lists("are_distinct"),
        Function::Sorted => of_lists("is_sorted"),
        Function::Increasing => of_lists("is_increasing"),
        Function::Tree => of_graph("is_tree"),
        Function::Connected => of_graph("is_connected"),
        Function::Simple => of_lists("is_simple"),
        Function::Acyclic => of_lists("is_acyclic"),
        Function::Parents => format!("are_parents({}, {})", items(spec, &operands[0]), operand(1)),
    }
}

fn occurrences(spec: &Spec, sequence: &Expression, wanted: &str) -> String {
    let values = match sequence {
        Expression::Current(id) if !spec.variables[*id].is_a_counter() => {
            format!("{}.now_if_any()", name_of(spec, *id))
        }
        other => items(spec, other),
    };
    let counts_letters = spec.counts_characters_in(sequence);
    format!(
        "occurrences({values}, {wanted}, {})",
        value_literal(&Value::Truth(counts_letters))
    )
}

fn operator_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "==",
        Comparison::Unequal => "!=",
        Comparison::AtLeast => ">=",
        Comparison::Greater => ">",
    }
}
