//! Guesses the imports of a language that has no grammar here, such as Haskell or Ruby.
//!
//! Every word of a line that looks like an import counts as imported. The guess only says which of
//! several files is tried first as the program; the compiler is given all of them either way.

use std::collections::HashSet;

const IMPORT_WORDS: [&str; 10] = [
    "import",
    "from",
    "include",
    "include_once",
    "require",
    "require_once",
    "require_relative",
    "mod",
    "open",
    "source",
];
const IMPORT_CALLS: [&str; 2] = ["require(", "import("];

pub fn imports(code: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for statement in code.split(['\n', ';']) {
        if looks_like_an_import(statement.trim_start_matches("<?php")) {
            names.extend(words_of(statement).map(String::from));
        } else {
            names.extend(qualifiers_in(statement).map(String::from));
        }
    }
    // Pascal's list may go on over several lines.
    for statement in code.split(';') {
        let lines = statement
            .lines()
            .skip_while(|line| !starts_with_word(line, "uses"));
        names.extend(lines.flat_map(words_of).map(String::from));
    }
    names
}

/// Whether it is a unit of Pascal, which cannot be started.
pub fn is_a_unit(code: &str) -> bool {
    let has_line_with = |keyword| code.lines().any(|line| starts_with_word(line, keyword));
    has_line_with("unit") && has_line_with("implementation")
}

fn starts_with_word(line: &str, keyword: &str) -> bool {
    let first_word = words_of(line.trim_start()).next();
    first_word.is_some_and(|word| word.eq_ignore_ascii_case(keyword))
}

fn looks_like_an_import(line: &str) -> bool {
    let first_word = words_of(line.trim_start()).next().unwrap_or_default();
    let is_statement = IMPORT_WORDS.contains(&first_word) && !line.contains('=');
    is_statement || IMPORT_CALLS.iter().any(|call| line.contains(call))
}

/// The `Stack` of `Stack.push`, which is all that OCaml needs to use `stack.ml`.
fn qualifiers_in(line: &str) -> impl Iterator<Item = &str> {
    let before_dots = line.match_indices('.').map(|(dot, _)| &line[..dot]);
    let words = before_dots.filter_map(|start| words_of(start).next_back());
    words.filter(|word| word.starts_with(char::is_uppercase))
}

fn words_of(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
}
