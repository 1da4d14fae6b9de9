//! Keeps from the grammars the input that is known to crash them.
//!
//! They are C code inside this process, so a crash on one student's file would stop a whole class.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Grammar;

/// The Python grammar overruns a buffer from 383 levels of indentation on. Python itself allows 100.
const MOST_INDENTATIONS: usize = 350;

/// What to parse in place of `code`, with every byte at the same offset. None if nothing is safe.
pub fn safe_input(grammar: Grammar, code: &str) -> Option<Cow<'_, [u8]>> {
    match grammar {
        Grammar::Bash => Some(only_ascii(code).into()),
        Grammar::Python if count_indentations(code) > MOST_INDENTATIONS => None,
        _ => Some(code.as_bytes().into()),
    }
}

/// The Bash grammar hands whole characters to C's `isdigit`, which takes only bytes.
fn only_ascii(code: &str) -> Vec<u8> {
    code.bytes()
        .map(|byte| if byte.is_ascii() { byte } else { b'_' })
        .collect()
}

/// Each level of indentation needs a gap between lines that differs from those of all other levels.
fn count_indentations(code: &str) -> usize {
    let gaps = code.split(|character: char| !character.is_ascii_whitespace() && character != '\\');
    let between_lines: HashSet<&str> = gaps.filter(|gap| gap.contains('\n')).collect();
    between_lines.len()
}
