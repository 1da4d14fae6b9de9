//! Finds the files and modules that a source asks for, in each language's own way.

use std::collections::HashSet;
use std::path::Path;

use tree_sitter::Node;

use super::Grammar;
use super::syntax::{Syntax, walk};
use crate::support::files;

/// Imports can be nested in each other, so each is searched only this far.
const MOST_NODES_OF_AN_IMPORT: usize = 256;
const LONGEST_INCLUDE: usize = 256;
/// The kinds of node that hold plain text in a string or in a shell word.
const LITERAL_TEXT: [&str; 4] = ["string_content", "string_fragment", "raw_string", "word"];

#[derive(Default)]
pub struct Imports {
    pub names: HashSet<String>,
    pub includes: Vec<Include>,
}

/// An `#include`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Include {
    pub path: String,
    /// Whether the path is in quotes, and not in angle brackets.
    pub is_quoted: bool,
}

impl Include {
    pub fn file_name(&self) -> &str {
        without_folders(&self.path)
    }
}

/// Either kind of slash may part them.
fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

pub fn imports(grammar: Grammar, syntax: &Syntax<'_>) -> Imports {
    let mut search = ImportSearch {
        syntax,
        found: Imports::default(),
    };
    for node in walk(syntax.root()) {
        match grammar {
            Grammar::Bash => search.visit_bash(node),
            Grammar::C | Grammar::Cpp => search.visit_c(node),
            Grammar::Go => search.visit_go(node),
            Grammar::Java => search.visit_java(node),
            Grammar::JavaScript => search.visit_javascript(node),
            Grammar::Python => search.visit_python(node),
            Grammar::Rust => search.visit_rust(node),
            // Their files see each other without an import.
            Grammar::CSharp | Grammar::Kotlin => {}
        }
    }
    search.found
}

/// The header that C++ code includes before anything else, with its brackets or quotes.
pub fn leading_include<'a>(syntax: &Syntax<'a>) -> Option<&'a str> {
    let root = syntax.root();
    for node in root.children(&mut root.walk()) {
        match node.kind() {
            "preproc_include" => return syntax.text_of_field(node, "path"),
            "comment" if !joins_lines(syntax.text_of(node)) => {}
            _ => return None,
        }
    }
    None
}

/// After a backslash at the end of a line, the compiler may end a comment elsewhere than we do.
fn joins_lines(comment: &str) -> bool {
    comment.lines().any(|line| line.trim_end().ends_with('\\'))
}

struct ImportSearch<'a> {
    syntax: &'a Syntax<'a>,
    found: Imports,
}

impl ImportSearch<'_> {
    /// `source lib.sh` and `. "$(dirname "$0")/lib.sh"`.
    fn visit_bash(&mut self, node: Node<'_>) {
        if node.kind() == "command"
            && let Some("source" | ".") = self.syntax.text_of_field(node, "name")
            && let Some(argument) = node.child_by_field_name("argument")
        {
            self.add_computed_path(argument);
        }
    }

    /// `#include "add.h"` and `#include <add.h>`.
    ///
    /// The path is read from behind the directive's token, because the grammar has no node for an
    /// include in the middle of a declaration, such as a table's.
    fn visit_c(&mut self, node: Node<'_>) {
        let is_include = match node.kind() {
            "#include" => true,
            "preproc_directive" => self.syntax.text_of(node).ends_with("include"),
            _ => false,
        };
        if !is_include {
            return;
        }
        let rest = self.syntax.code.get(node.end_byte()..).unwrap_or_default();
        let rest = &rest[..rest.floor_char_boundary(LONGEST_INCLUDE)];
        let line = rest.lines().next().unwrap_or_default();
        if let Some(path) = line.split(['"', '<', '>']).nth(1) {
            self.add_path(path);
            self.found.includes.push(Include {
                path: path.to_owned(),
                is_quoted: line.trim_start().starts_with('"'),
            });
        }
    }

    /// `import "fmt"`, alone or in a group.
    fn visit_go(&mut self, node: Node<'_>) {
        if node.kind() == "import_spec"
            && let Some(path) = self.syntax.text_of_field(node, "path")
        {
            self.add_path(path);
        }
    }

    /// `import org.junit.Test;`
    fn visit_java(&mut self, node: Node<'_>) {
        if node.kind() == "import_declaration" {
            self.add_identifiers(node);
        }
    }

    /// `import a from "./a.js"`, `export * from "./a.js"`, `require("./a")` and `import("./a.js")`.
    fn visit_javascript(&mut self, node: Node<'_>) {
        match node.kind() {
            "import_statement" | "export_statement" => {
                if let Some(path) = self.syntax.text_of_field(node, "source") {
                    self.add_path(path);
                }
            }
            "call_expression" => {
                if let Some("require" | "import") = self.syntax.text_of_field(node, "function")
                    && let Some(arguments) = node.child_by_field_name("arguments")
                    && let Some(argument) = arguments.named_child(0)
                {
                    self.add_computed_path(argument);
                }
            }
            _ => {}
        }
    }

    /// `import a.b` and `from a import b`. In both, `b` may be a module too.
    fn visit_python(&mut self, node: Node<'_>) {
        if !matches!(node.kind(), "import_statement" | "import_from_statement") {
            return;
        }
        for part in parts_of(node) {
            if part.kind() == "dotted_name" {
                self.add_identifiers(part);
            }
        }
    }

    /// `mod a;`, `#[path = "a.rs"]` and `include!("a.rs")`.
    fn visit_rust(&mut self, node: Node<'_>) {
        let syntax = self.syntax;
        let first_word = || node.named_child(0).map(|child| syntax.text_of(child));
        match node.kind() {
            "mod_item" if node.child_by_field_name("body").is_none() => {
                self.add_identifiers(node);
                // The module `a` may also be the file `a/mod.rs`.
                self.found.names.insert("mod".into());
            }
            "attribute" if first_word() == Some("path") => self.add_computed_path(node),
            "macro_invocation" if first_word() == Some("include") => self.add_computed_path(node),
            _ => {}
        }
    }

    fn add_identifiers(&mut self, node: Node<'_>) {
        for part in parts_of(node) {
            if part.kind() == "identifier" {
                self.found.names.insert(self.syntax.text_of(part).into());
            }
        }
    }

    /// However a path is put together, its last piece of plain text holds the file's name.
    fn add_computed_path(&mut self, expression: Node<'_>) {
        let pieces = parts_of(expression).filter(|part| LITERAL_TEXT.contains(&part.kind()));
        if let Some(last) = pieces.last() {
            self.add_path(self.syntax.text_of(last));
        }
    }

    /// Adds the name both whole and without an extension, since `./a.b` may mean `a.b.js`.
    fn add_path(&mut self, path: &str) {
        let path = path.trim_matches(['"', '\'', '`']);
        let name = without_folders(path);
        self.found.names.insert(files::stem_of(Path::new(name)));
        self.found.names.insert(name.into());
    }
}

fn parts_of(import: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    walk(import).take(MOST_NODES_OF_AN_IMPORT)
}
