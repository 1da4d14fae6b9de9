//! Small faults, planted in a program's syntax tree.

use std::ops::Range;

use tree_sitter::Node;

use crate::build::analysis::{Grammar, Syntax};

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
const OPPOSITE_FUNCTIONS: [(&str, &str); 2] = [("min", "max"), ("max", "min")];
/// The kinds of node whose unnamed children are operators.
const OPERATIONS: [&str; 7] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "compound_assignment_expr",
];

/// One change to a program's code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    pub range: Range<usize>,
    pub replacement: String,
}

/// The one line that a mutation changes, without its indentation.
pub struct ChangedLine {
    pub number: usize,
    pub before: String,
    pub after: String,
}

impl Mutation {
    fn replacing(node: Node<'_>, replacement: &str) -> Self {
        Self {
            range: node.byte_range(),
            replacement: replacement.into(),
        }
    }

    pub fn apply(&self, code: &str) -> String {
        let mut mutant = code.to_owned();
        mutant.replace_range(self.range.clone(), &self.replacement);
        mutant
    }

    pub fn change_in(&self, code: &str) -> ChangedLine {
        let index = code[..self.range.start].matches('\n').count();
        let before = trimmed_line(code, index);
        let after = trimmed_line(&self.apply(code), index);
        ChangedLine {
            number: index + 1,
            before,
            after,
        }
    }
}

fn trimmed_line(code: &str, index: usize) -> String {
    code.lines().nth(index).unwrap_or_default().trim().into()
}

/// All the mutations of `code`, in its order. None for a language whose faults are not known here.
pub fn mutations(language: &str, code: &str) -> Option<Vec<Mutation>> {
    let grammar = Grammar::of_built_in(language)?;
    let false_condition = false_condition(grammar)?;
    let syntax = Syntax::parse(grammar, code)?;
    let mut mutator = Mutator {
        syntax: &syntax,
        false_condition,
        found: Vec::new(),
    };

    let mut pending = vec![syntax.root()];
    while let Some(node) = pending.pop() {
        mutator.visit(node);
        // The words of `long long` are not types by themselves.
        if node.kind() != "sized_type_specifier" {
            pending.extend(node.children(&mut node.walk()));
        }
    }
    let mut found = mutator.found;
    found.sort_by_key(|mutation| (mutation.range.start, mutation.range.end));
    found.dedup();
    Some(found)
}

/// A condition that never holds. In some grammars a condition includes its brackets.
fn false_condition(grammar: Grammar) -> Option<&'static str> {
    match grammar {
        Grammar::C => Some("(0)"),
        Grammar::Cpp | Grammar::Java => Some("(false)"),
        Grammar::Python => Some("False"),
        Grammar::Rust => Some("false"),
        Grammar::Bash | Grammar::CSharp | Grammar::Go | Grammar::JavaScript | Grammar::Kotlin => {
            None
        }
    }
}

struct Mutator<'a> {
    syntax: &'a Syntax<'a>,
    false_condition: &'static str,
    found: Vec<Mutation>,
}

impl Mutator<'_> {
    fn visit(&mut self, node: Node<'_>) {
        let Some(parent) = node.parent() else {
            return;
        };
        if !node.is_named() && OPERATIONS.contains(&parent.kind()) {
            self.change_operator(node, parent);
            return;
        }
        match node.kind() {
            "number_literal" | "integer" | "integer_literal" | "decimal_integer_literal" => {
                self.shift_number(node, parent);
            }
            "primitive_type" | "sized_type_specifier" | "integral_type" | "floating_point_type" => {
                self.narrow_type(node, parent);
            }
            "identifier" | "field_identifier" => self.swap(node, &OPPOSITE_FUNCTIONS),
            "if_statement" | "if_expression" | "elif_clause" => self.disable_branch(node),
            _ => {}
        }
    }

    /// Swaps the operator. Of `a && b` and its like, also drops each side in turn.
    fn change_operator(&mut self, operator: Node<'_>, operation: Node<'_>) {
        if CONNECTIVES.contains(&self.syntax.text_of(operator)) {
            for field in ["left", "right"] {
                if let Some(side) = self.syntax.text_of_field(operation, field) {
                    self.found.push(Mutation::replacing(operation, side));
                }
            }
        }
        self.swap(operator, &OPERATORS);
    }

    /// Makes a decimal integer off by one, but never negative.
    fn shift_number(&mut self, number: Node<'_>, parent: Node<'_>) {
        // In Rust, the 0 of `pair.0` is a number too.
        if parent.kind() == "field_expression" {
            return;
        }
        let text = self.syntax.text_of(number);
        let digits_end = text.find(char::is_alphabetic).unwrap_or(text.len());
        let (digits, suffix) = text.split_at(digits_end);
        // These letters mark another base or an exponent.
        if suffix.starts_with(['x', 'X', 'b', 'o', 'e', 'E']) {
            return;
        }
        let Ok(value) = digits.replace(['_', '\''], "").parse::<i128>() else {
            return;
        };
        if let Some(larger) = value.checked_add(1) {
            self.found
                .push(Mutation::replacing(number, &format!("{larger}{suffix}")));
        }
        if value != 0
            && let Some(smaller) = value.checked_sub(1)
        {
            self.found
                .push(Mutation::replacing(number, &format!("{smaller}{suffix}")));
        }
    }

    /// The type that `main` returns is left alone, since another would not compile.
    fn narrow_type(&mut self, type_name: Node<'_>, declaration: Node<'_>) {
        if self.declared_function(declaration) != Some("main") {
            self.swap(type_name, &NARROWER_TYPES);
        }
    }

    /// The name of the function that a C or C++ declaration declares.
    fn declared_function(&self, declaration: Node<'_>) -> Option<&str> {
        let signature = declaration.child_by_field_name("declarator")?;
        if signature.kind() != "function_declarator" {
            return None;
        }
        self.syntax.text_of_field(signature, "declarator")
    }

    /// An `if let` is left alone, since its body needs the names that it binds.
    fn disable_branch(&mut self, branch: Node<'_>) {
        if let Some(condition) = branch.child_by_field_name("condition")
            && !condition.kind().starts_with("let_")
        {
            self.found
                .push(Mutation::replacing(condition, self.false_condition));
        }
    }

    fn swap(&mut self, node: Node<'_>, table: &[(&str, &str)]) {
        let text = self.syntax.text_of(node);
        if let Some((_, replacement)) = table.iter().find(|(original, _)| *original == text) {
            self.found.push(Mutation::replacing(node, replacement));
        }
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

    #[test]
    fn the_type_of_main_is_left_alone() {
        assert_eq!(
            mutants("c", "int main() { int a; }"),
            ["int main() { short a; }"]
        );
    }
}
