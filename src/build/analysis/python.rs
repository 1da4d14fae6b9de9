//! Tells a Python module from a program.

use tree_sitter::Node;

use super::syntax::{Syntax, walk};

/// Whether starting the file would only define things.
pub fn only_defines(syntax: &Syntax<'_>) -> bool {
    let root = syntax.root();
    !root.has_error() && root.named_children(&mut root.walk()).all(is_definition)
}

fn is_definition(statement: Node<'_>) -> bool {
    match statement.kind() {
        "comment"
        | "import_statement"
        | "import_from_statement"
        | "future_import_statement"
        | "function_definition"
        | "decorated_definition"
        | "class_definition" => true,
        "expression_statement" => !walk(statement).any(|part| part.kind() == "call"),
        _ => false,
    }
}
