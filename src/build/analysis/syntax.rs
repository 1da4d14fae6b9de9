//! Parses a source with a bounded amount of work, and walks its tree.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Tree, TreeCursor};

use super::{Grammar, hazards};

/// The parser gets the code in pieces, so that reading it over and over counts as work.
const PIECE_BYTES: usize = 256;
/// A step is one piece read, or one report of progress. Steps are counted in place of time, so that
/// a busy host never changes which files are graded.
const STEPS_FOR_ANY_FILE: usize = 1000;
const STEPS_FOR_EACH_PIECE: usize = 24;

/// A source and its syntax tree. Code with errors has a tree too.
pub struct Syntax<'a> {
    pub code: &'a str,
    tree: Tree,
}

/// A leaf of the tree. Leaves can be trusted even where the parser could not fit them together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    /// A keyword, an operator or a bracket.
    Symbol(&'a str),
    /// A number or a part of a string, for example.
    Other,
}

impl<'a> Syntax<'a> {
    /// Gives up on code that takes far more work than any real program of its size.
    pub fn parse(grammar: Grammar, code: &'a str) -> Option<Self> {
        let input = hazards::safe_input(grammar, code)?;
        let most_steps = STEPS_FOR_ANY_FILE + STEPS_FOR_EACH_PIECE * code.len() / PIECE_BYTES;
        let steps = Cell::new(0);
        let may_take_step = || {
            steps.set(steps.get() + 1);
            steps.get() <= most_steps
        };
        let mut read_piece = |offset: usize, _: Point| match input.get(offset..) {
            Some(rest) if may_take_step() => &rest[..rest.len().min(PIECE_BYTES)],
            // The parser reports no progress within a token, so only the input's end stops it
            // there.
            _ => &[],
        };
        let mut check_progress = |_: &ParseState| {
            if may_take_step() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };

        let mut parser = Parser::new();
        parser.set_language(&grammar.tables()).ok()?;
        let options = ParseOptions::new().progress_callback(&mut check_progress);
        let tree = parser.parse_with_options(&mut read_piece, None, Some(options))?;
        if steps.get() > most_steps {
            return None;
        }
        Some(Self { code, tree })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text_of(&self, node: Node<'_>) -> &'a str {
        self.code.get(node.byte_range()).unwrap_or_default()
    }

    pub fn text_of_field(&self, node: Node<'_>, field: &str) -> Option<&'a str> {
        let child = node.child_by_field_name(field)?;
        Some(self.text_of(child))
    }

    /// The tokens in order, without comments and without those that the parser made up.
    pub(super) fn tokens(&self) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        for node in walk(self.root()) {
            if node.child_count() > 0 || node.is_missing() || is_comment(node) {
                continue;
            }
            let token = if node.kind().ends_with("identifier") {
                Token::Name(self.text_of(node))
            } else if node.is_named() {
                Token::Other
            } else {
                Token::Symbol(self.text_of(node))
            };
            tokens.push(token);
        }
        tokens
    }
}

pub fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment")
}

/// A node and all below it, in the order of the code. It does not recurse, so any depth is safe.
pub fn walk(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    Walk {
        cursor: Some(node.walk()),
    }
}

struct Walk<'tree> {
    /// Points at the next node, while there is one.
    cursor: Option<TreeCursor<'tree>>,
}

impl<'tree> Iterator for Walk<'tree> {
    type Item = Node<'tree>;

    fn next(&mut self) -> Option<Node<'tree>> {
        let cursor = self.cursor.as_mut()?;
        let node = cursor.node();
        if cursor.goto_first_child() {
            return Some(node);
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                self.cursor = None;
                break;
            }
        }
        Some(node)
    }
}
