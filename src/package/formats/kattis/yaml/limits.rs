//! How much YAML is read, and the errors for more.

use std::collections::BTreeMap;
use std::path::Path;

use serde_saphyr::Options;
use serde_saphyr::budget::BudgetBreach;

use crate::support::error::{Error, Result};
use crate::support::quantities::Size;

pub const LARGEST_FILE: Size = Size(256 * 1024);
const MOST_KEYS_AND_VALUES: usize = 10_000;
const DEEPEST_NESTING: usize = 32;

/// What an alias stands for counts each time that it is used.
pub fn parser_options() -> Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MOST_KEYS_AND_VALUES,
            max_depth: DEEPEST_NESTING,
            max_total_scalar_bytes: LARGEST_FILE.0 as usize,
        },
    }
}

/// The error for a limit of ours. The parser words its own.
pub fn refusal(breach: &BudgetBreach, path: &Path, line: usize) -> Option<Error> {
    let (limit, things) = match breach {
        BudgetBreach::Nodes { .. } => (MOST_KEYS_AND_VALUES, "keys and values"),
        BudgetBreach::Depth { .. } => (DEEPEST_NESTING, "levels of nesting"),
        BudgetBreach::ScalarBytes { .. } => (LARGEST_FILE.0 as usize, "bytes of text"),
        _ => return None,
    };
    Some(Error::too_many(path, line, limit, things))
}

/// Puts each constant's value in place of its `{{name}}`, unless that makes the file too large.
///
/// A value is not searched for more names, so that constants cannot multiply each other.
pub fn fill_in(text: &str, constants: &BTreeMap<String, String>, path: &Path) -> Result<String> {
    let mut filled_in = String::new();
    for piece in text.split_inclusive("}}") {
        if let Some(unclosed) = piece.strip_suffix("}}")
            && let Some((before, name)) = unclosed.rsplit_once("{{")
            && let Some(value) = constants.get(name)
        {
            filled_in += before;
            filled_in += value;
        } else {
            filled_in += piece;
        }
        if filled_in.len() as u64 > LARGEST_FILE.0 {
            let message = format!("with its constants, larger than the limit of {LARGEST_FILE}");
            return Err(Error::in_file(path, message).with_help("use shorter constants here"));
        }
    }
    Ok(filled_in)
}
