//! Guesses the imports of a language that has no grammar here, such as Haskell or Ruby.
//!
//! Every word of a line that looks like an import counts as imported. The guess only says which of
//! several files is tried first as the program; the compiler is given all of them either way.

use std::collections::HashSet;

const IMPORT_WORDS: [&str; 11] = [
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
    "uses",
];
const IMPORT_CALLS: [&str; 2] = ["require(", "import("];

pub fn imports(code: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for line in code.lines() {
        if looks_like_an_import(line) {
            names.extend(words_of(line).map(String::from));
        } else {
            names.extend(qualifiers_in(line).map(String::from));
        }
    }
    names
}

fn looks_like_an_import(line: &str) -> bool {
    let first_word = words_of(line.trim_start()).next().unwrap_or_default();
    let is_statement =
        IMPORT_WORDS.contains(&first_word.to_lowercase().as_str()) && !line.contains('=');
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
