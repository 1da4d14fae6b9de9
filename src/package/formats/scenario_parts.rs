//! What `problem.toml`, OSTEP and Classroom all need to fill in a `Scenario`.

use std::path::Path;

use crate::model::content::Content;
use crate::model::provided::{Provided, ProvidedFiles};
use crate::support::error::Result;

/// Linux starts no program with a much longer argument.
const LONGEST_ARGUMENT: usize = 100_000;

/// A shell's line is one argument too.
pub fn can_be_an_argument(text: &str) -> bool {
    !text.contains('\0') && text.len() <= LONGEST_ARGUMENT
}

/// A text that stands in the settings. It is used byte for byte, so no final newline is added.
pub fn as_written(text: &str) -> Content {
    Content::of_bytes(text.as_bytes()).verbatim()
}

/// Adds a file under `name`, or a folder with all that is in it.
pub fn add_files_at(path: &Path, name: &str, provided: &mut ProvidedFiles) -> Result<()> {
    provided.insert(name.to_owned(), Provided::at(path)?);
    if path.is_dir() {
        for (inner, item) in Provided::below(path)? {
            provided.insert(format!("{name}/{inner}"), item);
        }
    }
    Ok(())
}
