//! Tells which files of a Classroom assignment's own repository a submission gets.
//!
//! There, students have all of it and may change any of it. Here the tests are laid over theirs, and
//! files that are no code fill gaps. Other code may be the solution, so nobody gets it.

use std::path::{Path, PathBuf};

use super::HeldTests;
use crate::build::{self, analysis, survey};
use crate::package::accounting::is_code_or_document;
use crate::support::error::Result;
use crate::support::files;

/// These folders hold whole solutions, or students' work.
const CLOSED_FOLDERS: [&str; 6] = [
    "solution",
    "solutions",
    "reference",
    "submissions",
    "class",
    "students",
];
const SETTINGS: [&str; 2] = ["problem.toml", "judge.toml"];

/// `answers` are the files that hold what the tests expect.
pub fn add_files(root: &Path, answers: &[PathBuf], held: &mut HeldTests) -> Result<()> {
    for top in files::children(root)? {
        let top_name = files::name_of(&top);
        let is_closed = CLOSED_FOLDERS.contains(&top_name.to_lowercase().as_str());
        if is_closed || SETTINGS.contains(&top_name.as_str()) || files::is_tool_folder(&top) {
            continue;
        }
        for (inner, content) in build::provided_files(&top)? {
            let name = if top.is_dir() {
                format!("{top_name}/{inner}")
            } else {
                inner
            };
            let path = root.join(&name);
            if answers.contains(&path)
                || path == held.file
                || survey::is_build_product(&name, &content)
            {
                continue;
            }
            if survey::is_named_like_a_test(&name) || path.ends_with("conftest.py") {
                held.provided.insert(name, content);
            } else if !is_code_or_document(&path)
                && !analysis::is_header(&path)
                && !content.starts_with(b"#!")
            {
                held.fallbacks.insert(name, content);
            }
        }
    }
    Ok(())
}
