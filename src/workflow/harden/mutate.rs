//! Small faults, planted in a program's syntax tree.

use std::ops::Range;

use tree_sitter::{Node, Parser};

/// Each operator, and what a slip turns it into.
const OPERATORS: [(&str, &str); 19] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("+", "-"),
    ("-", "+"),
    ("*", "+"),
    ("/", "*"),
    ("//", "*"),
    ("%", "+"),
    ("+=", "-="),
    ("-=", "+="),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("|", "&"),
];
const CONNECTIVES: [&str; 4] = ["&&", "||", "and", "or"];
const NARROWER_TYPES: [(&str, &str); 13] = [
    ("long long", "int"),
    ("unsigned long long", "unsigned"),
    ("long", "int"),
    ("int", "short"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("uint32_t", "uint16_t"),
    ("double", "float"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i32", "i16"),
    ("u32", "u16"),
    ("f64", "f32"),
];
const OPERATIONS: [&str; 7] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "compound_assignment_expr",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    pub range: Range<usize>,
    pub replacement: String,
}

impl Mutation {
    pub fn apply(&self, code: &str) -> String {
        [
            &code[..self.range.start],
            &self.replacement,
            &code[self.range.end..],
        ]
        .concat()
    }

    /// The number of the line, and its text before and after.
    pub fn change_in(&self, code: &str) -> (usize, String, String) {
        let index = code[..self.range.start].matches('\n').count();
        let line = |code: &str| {
            code.lines()
                .nth(index)
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        (index + 1, line(code), line(&self.apply(code)))
    }
}

/// None for a language with no parser here.
pub fn mutations(language: &str, code: &str) -> Option<Vec<Mutation>> {
    let (grammar, never) = match language {
        "c" => (tree_sitter_c::LANGUAGE, "(0)"),
        "cpp" => (tree_sitter_cpp::LANGUAGE, "(false)"),
        "java" => (tree_sitter_java::LANGUAGE, "(false)"),
        "python" | "pypy" => (tree_sitter_python::LANGUAGE, "False"),
        "rust" => (tree_sitter_rust::LANGUAGE, "false"),
        _ => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let tree = parser.parse(code, None)?;
    let (mut found, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        found.extend(mutations_at(node, code, never));
        // The words of `long long` are not types by themselves.
        if node.kind() != "sized_type_specifier" {
            pending.extend(node.children(&mut node.walk()));
        }
    }
    found.sort_by_key(|mutation| (mutation.range.start, mutation.range.end));
    found.dedup();
    Some(found)
}

fn mutations_at(node: Node<'_>, code: &str, never: &str) -> Vec<Mutation> {
    let text_of = |node: Node<'_>| &code[node.byte_range()];
    let instead_of = |node: Node<'_>, text: &str| Mutation {
        range: node.byte_range(),
        replacement: text.into(),
    };
    let look_up = |table: &[(&str, &str)]| {
        table
            .iter()
            .find(|(from, _)| *from == text_of(node))
            .map(|(_, to)| instead_of(node, to))
    };
    let Some(parent) = node.parent() else {
        return Vec::new();
    };
    match node.kind() {
        _ if !node.is_named() && OPERATIONS.contains(&parent.kind()) => {
            let sides = ["left", "right"]
                .into_iter()
                .filter(|_| CONNECTIVES.contains(&text_of(node)));
            let one_side = sides.filter_map(|side| {
                Some(instead_of(
                    parent,
                    text_of(parent.child_by_field_name(side)?),
                ))
            });
            one_side.chain(look_up(&OPERATORS)).collect()
        }
        // In Rust, the 0 of `pair.0` is a number too.
        "number_literal" | "integer" | "integer_literal" | "decimal_integer_literal"
            if parent.kind() != "field_expression" =>
        {
            let (digits, suffix) = text_of(node).split_at(
                text_of(node)
                    .find(char::is_alphabetic)
                    .unwrap_or(text_of(node).len()),
            );
            let value = digits
                .replace(['_', '\''], "")
                .parse::<i128>()
                .ok()
                .filter(|_| !suffix.starts_with(['x', 'X', 'b', 'o', 'e', 'E']));
            let neighbours = value.into_iter().flat_map(|value| {
                [
                    value.checked_add(1),
                    value.checked_sub(1).filter(|_| value != 0),
                ]
            });
            neighbours
                .flatten()
                .map(|value| instead_of(node, &format!("{value}{suffix}")))
                .collect()
        }
        "primitive_type" | "sized_type_specifier" | "integral_type" | "floating_point_type"
            if !text_of(parent).contains(" main(") =>
        {
            look_up(&NARROWER_TYPES).into_iter().collect()
        }
        "identifier" | "field_identifier" => look_up(&[("min", "max"), ("max", "min")])
            .into_iter()
            .collect(),
        "if_statement" | "if_expression" | "elif_clause" => {
            let condition = node
                .child_by_field_name("condition")
                .filter(|condition| !condition.kind().starts_with("let_"));
            condition
                .map(|condition| instead_of(condition, never))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutants(language: &str, code: &str) -> Vec<String> {
        mutations(language, code)
            .unwrap()
            .iter()
            .map(|mutation| mutation.apply(code))
            .collect()
    }

    #[test]
    fn each_language_gets_every_kind_of_fault() {
        let c = "long long f(){ if (a < 9 && b) return a + c; }";
        let java = "class A { long f(){ if (a < 9 && b) return a + c; } }";
        let rust = "fn f() -> i64 { if a < 9 && b { a + c } }";
        for (language, code, narrowed) in [
            ("c", c, "int f"),
            ("cpp", c, "int f"),
            ("java", java, "int f"),
            ("rust", rust, "i32"),
        ] {
            let mutants = mutants(language, code);
            for wanted in ["a <= 9", "< 10", "< 8", "a - c", "9 || b", narrowed] {
                assert_eq!(
                    mutants
                        .iter()
                        .filter(|mutant| mutant.contains(wanted))
                        .count(),
                    1,
                    "{language}: {wanted}"
                );
            }
            assert_eq!(
                mutants
                    .iter()
                    .filter(|mutant| !mutant.contains("a <"))
                    .count(),
                2,
                "{language}: dropped conditions"
            );
        }
        let python = ["if a: x\n", "if False: x\n", "if b: x\n", "if a or b: x\n"];
        assert!(
            python
                .iter()
                .all(|wanted| mutants("python", "if a and b: x\n").contains(&wanted.to_string()))
        );
    }

    #[test]
    fn comments_strings_and_brackets_are_left_alone() {
        assert_eq!(
            mutants(
                "cpp",
                "#include <map>\n// a < 1\nvector<char> s = {\"a + 1\"};\n"
            ),
            [""; 0]
        );
        assert!(mutations("go", "package main").is_none());
    }
}
