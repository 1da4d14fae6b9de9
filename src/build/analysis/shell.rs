//! Finds the commands in a shell line of a problem's settings.

use std::ops::Range;
use std::path::Path;

use tree_sitter::Node;

use super::Grammar;
use super::syntax::{Syntax, walk};
use crate::support::files;

/// Each of these starts a program that one of its arguments names.
const STARTERS: &str = "command env exec gdb ltrace nice nohup prlimit script setarch setsid stdbuf \
    strace taskset time timeout unbuffer valgrind xargs";
const SHELLS: [&str; 6] = ["bash", "sh", "dash", "eval", "source", "."];
/// How a line may name the folder that it starts in, or come back to it.
const WAYS_TO_OWN_FOLDER: [&str; 4] = ["./", "../", "$PWD/", "${PWD}/"];

#[derive(Debug, Default)]
pub struct ShellLine {
    /// In the order of the line, those inside others included.
    pub commands: Vec<SimpleCommand>,
    /// The functions that it defines.
    pub functions: Vec<String>,
    /// Every word, without its quotes, wherever it stands.
    pub words: Vec<String>,
    /// The files that it reads with `<`.
    pub inputs: Vec<String>,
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
                "file_redirect" if syntax.text_of(node).starts_with('<') => {
                    let file = syntax.text_of_field(node, "destination");
                    parsed.inputs.extend(file.map(unquoted));
                }
                "word" | "string" | "raw_string" | "concatenation" => {
                    parsed.words.push(unquoted(syntax.text_of(node)));
                }
                _ => {}
            }
        }
        parsed
    }

    /// The files in its own folder that it starts, such as the `wcat` of `timeout 5 ./wcat`.
    pub fn own_programs(&self) -> Vec<String> {
        let commands = self.commands.iter();
        commands
            .flat_map(|command| own_programs_in(&command.words))
            .collect()
    }
}

fn own_programs_in(words: &[String]) -> Vec<String> {
    let Some((name, arguments)) = words.split_first() else {
        return Vec::new();
    };
    if let Some(program) = in_own_folder(name) {
        return vec![program.to_owned()];
    }
    let name = files::name_of(Path::new(name));
    if SHELLS.contains(&name.as_str()) {
        // Its first operand is either a line of its own or a script.
        let operand = arguments.iter().find(|word| !word.starts_with('-'));
        return operand.map_or(Vec::new(), |line| ShellLine::parse(line).own_programs());
    }
    if !STARTERS.split(' ').any(|starter| starter == name) {
        return Vec::new();
    }
    let starts_a_command =
        |word: &String| in_own_folder(word).is_some() || SHELLS.contains(&word.as_str());
    match arguments.iter().position(starts_a_command) {
        Some(start) => own_programs_in(&arguments[start..]),
        None => Vec::new(),
    }
}

fn in_own_folder(word: &str) -> Option<&str> {
    let mut ways = WAYS_TO_OWN_FOLDER.iter();
    let rest = ways.find_map(|way| word.strip_prefix(way))?;
    Some(rest.trim_start_matches("../")).filter(|rest| !rest.is_empty())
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

    #[test]
    fn a_program_is_found_behind_whatever_starts_it() {
        for line in [
            "timeout 5 ./calc ./missing",
            "/usr/bin/time -v env A=1 ./calc",
            "time ./calc",
            "cd tests; ../calc > ./out",
            "timeout 5 bash -c 'cat ./data | ./calc'",
            "\"$PWD/calc\" && mkdir ./tmp",
        ] {
            assert_eq!(ShellLine::parse(line).own_programs(), ["calc"], "{line}");
        }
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
