//! Keeps from the grammars the input that is known to crash or to stall them.
//!
//! They are C code inside this process, so a crash on one student's file would stop a whole class.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Grammar;

/// The Python grammar overruns a buffer from 383 levels of indentation on. Python itself allows
/// 100.
const MOST_INDENTATIONS: usize = 350;
const MOST_ANGLE_BRACKETS: usize = 1000;

/// What to parse in place of `code`, with every byte at the same offset. None if nothing is safe.
pub fn safe_input(grammar: Grammar, code: &str) -> Option<Cow<'_, [u8]>> {
    match grammar {
        Grammar::Bash => Some(only_ascii(code).into()),
        Grammar::Cpp | Grammar::CSharp | Grammar::Java | Grammar::Kotlin => {
            Some(with_few_angle_brackets(code).into())
        }
        Grammar::Python if count_indentations(code) > MOST_INDENTATIONS => None,
        Grammar::Python => Some(without_comment_lines(code).into()),
        _ => Some(code.as_bytes().into()),
    }
}

/// The Bash grammar hands whole characters to C's `isdigit`, which takes only bytes.
fn only_ascii(code: &str) -> Vec<u8> {
    code.bytes()
        .map(|byte| if byte.is_ascii() { byte } else { b'_' })
        .collect()
}

/// Each `<` may open a list of types, and a long chain of them takes quadratic memory at the end of
/// the file. A `>` in its place leaves the names, the strings and the comments as they are.
fn with_few_angle_brackets(code: &str) -> Vec<u8> {
    let mut input = code.as_bytes().to_vec();
    let brackets = input.iter_mut().filter(|byte| **byte == b'<');
    for bracket in brackets.skip(MOST_ANGLE_BRACKETS) {
        *bracket = b'>';
    }
    input
}

/// At each comment the Python grammar reads all those that follow, which is slow on commented-out
/// code.
fn without_comment_lines(code: &str) -> Vec<u8> {
    let mut kept = Vec::with_capacity(code.len());
    for line in code.split_inclusive('\n') {
        let may_end_a_string = line.contains("\"\"\"") || line.contains("'''");
        if line.trim_start().starts_with('#') && !may_end_a_string {
            kept.resize(kept.len() + line.len() - 1, b' ');
            kept.push(b'\n');
        } else {
            kept.extend_from_slice(line.as_bytes());
        }
    }
    kept
}

/// Each level of indentation needs a gap between lines that differs from those of all other levels.
fn count_indentations(code: &str) -> usize {
    let gaps = code.split(|character: char| !character.is_ascii_whitespace() && character != '\\');
    let between_lines: HashSet<&str> = gaps.filter(|gap| gap.contains('\n')).collect();
    between_lines.len()
}
