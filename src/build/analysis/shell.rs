//! Finds the commands in a shell line of a problem's settings.

use std::ops::Range;

use tree_sitter::Node;

use super::Grammar;
use super::syntax::{Syntax, walk};

#[derive(Debug, Default)]
pub struct ShellLine {
    /// In the order of the line, those inside others included.
    pub commands: Vec<SimpleCommand>,
    /// The functions that it defines.
    pub functions: Vec<String>,
    /// Every word, without its quotes, wherever it stands.
    pub words: Vec<String>,
    /// Whether the parser could not fit it together. Only a shell can tell whether it is wrong.
    pub is_doubtful: bool,
}

#[derive(Debug)]
pub struct SimpleCommand {
    /// Its name and then its arguments, without their quotes.
    pub words: Vec<String>,
    /// Its bytes in the line.
    pub range: Range<usize>,
}

impl ShellLine {
    pub fn parse(line: &str) -> Self {
        let Some(syntax) = Syntax::parse(Grammar::Bash, line) else {
            return Self {
                is_doubtful: true,
                ..Self::default()
            };
        };
        let mut parsed = Self {
            is_doubtful: syntax.root().has_error(),
            ..Self::default()
        };
        for node in walk(syntax.root()) {
            match node.kind() {
                "command" => parsed.commands.extend(SimpleCommand::of(node, &syntax)),
                "function_definition" => {
                    let name = syntax.text_of_field(node, "name");
                    parsed.functions.extend(name.map(String::from));
                }
                "word" | "string" | "raw_string" | "concatenation" => {
                    parsed.words.push(unquoted(syntax.text_of(node)));
                }
                _ => {}
            }
        }
        parsed
    }
}

impl SimpleCommand {
    fn of(node: Node<'_>, syntax: &Syntax<'_>) -> Option<Self> {
        let mut words = vec![unquoted(syntax.text_of_field(node, "name")?)];
        for argument in node.children_by_field_name("argument", &mut node.walk()) {
            words.push(unquoted(syntax.text_of(argument)));
        }
        Some(Self {
            words,
            range: node.byte_range(),
        })
    }

    pub fn name(&self) -> &str {
        &self.words[0]
    }
}

/// Gives the word as it is if it is more than plain text in quotes.
fn unquoted(word: &str) -> String {
    match shlex::split(word).as_deref() {
        Some([plain]) => plain.clone(),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn commands_are_found_in_pipes_lists_and_substitutions() {
        let line = ShellLine::parse("N=1 ./kv 'a b' < in.txt | sort && echo $(wc -l \"x y\")");
        let names: Vec<&str> = line.commands.iter().map(SimpleCommand::name).collect();
        assert_eq!(names, ["./kv", "sort", "echo", "wc"]);
        assert_eq!(line.commands[0].words, ["./kv", "a b"]);
        assert!(line.words.contains(&"in.txt".into()) && line.words.contains(&"x y".into()));
        assert!(!line.is_doubtful && ShellLine::parse("echo 'open").is_doubtful);
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn every_command_can_be_cut_out_of_its_line(line in "[aé ;&|<'\"$()\\\\\n]{0,24}") {
            for command in ShellLine::parse(&line).commands {
                prop_assert!(line.get(command.range).is_some());
            }
        }
    }
}
