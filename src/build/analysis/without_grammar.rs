//! Guesses the imports of a language that `judge.toml` adds with no `like`, and so with no grammar.
//!
//! Every word of a line that looks like an import counts as imported. Such a language has no other
//! way to tell a program from its modules, short of calling its first file `main`.

use std::collections::HashSet;

const IMPORT_WORDS: [&str; 6] = ["import", "from", "include", "require", "mod", "source"];
const IMPORT_CALLS: [&str; 2] = ["require(", "import("];

pub fn imports(code: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for line in code.lines() {
        if looks_like_an_import(line) {
            names.extend(words_of(line).map(String::from));
        }
    }
    names
}

fn looks_like_an_import(line: &str) -> bool {
    let first_word = words_of(line.trim_start()).next().unwrap_or_default();
    let is_statement = IMPORT_WORDS.contains(&first_word) && !line.contains('=');
    is_statement || IMPORT_CALLS.iter().any(|call| line.contains(call))
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
}
