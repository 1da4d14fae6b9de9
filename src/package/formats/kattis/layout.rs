//! The names that the format gives a meaning, and those that it counts as absent.

use std::path::{Path, PathBuf};

use super::{DATA_FOLDER, Findings, is_allowed_name};
use crate::model::finding::{Code, Finding};
use crate::support::error::{Error, Result};
use crate::support::files;

/// Each entry of these is a program, or a folder of programs.
const PROGRAM_FOLDERS: [&str; 7] = [
    "submissions",
    "include",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "graders",
];
/// Nothing in these bears on a verdict.
const OTHER_FOLDERS: [&str; 9] = [
    "statement",
    "problem_statement",
    "attachments",
    "solution",
    "generators",
    "input_visualizer",
    "output_visualizer",
    "visualizers",
    "answer_validators",
];

/// The folders that hold no tests, whatever the names of their files.
pub fn folders_without_tests(root: &Path) -> Vec<PathBuf> {
    let names = PROGRAM_FOLDERS.iter().chain(&OTHER_FOLDERS);
    names.map(|name| root.join(name)).collect()
}

pub fn check_names(root: &Path, findings: &mut Findings) -> Result<()> {
    for path in files::children(root)? {
        let name = files::name_of(&path);
        refuse_other_case(&path, &name, &PROGRAM_FOLDERS)?;
        refuse_other_case(&path, &name, &[DATA_FOLDER])?;
    }
    for path in files::children(&root.join(DATA_FOLDER))? {
        refuse_other_case(&path, &files::name_of(&path), &["sample", "secret"])?;
    }
    note_absent_programs(root, findings)
}

/// Refuses a `part` of a file's name that is one of `proper` but for its letter case.
///
/// On its author's computer the case may not have mattered, so the file was meant to count.
pub fn refuse_other_case(path: &Path, part: &str, proper: &[&str]) -> Result<()> {
    let meant = part.to_ascii_lowercase();
    if meant == part || !proper.contains(&meant.as_str()) {
        return Ok(());
    }
    let message = "letter case counts in a Kattis package, so this would be passed over";
    Err(Error::in_file(path, message).with_help(format!("write `{meant}` in place of `{part}`")))
}

fn note_absent_programs(root: &Path, findings: &mut Findings) -> Result<()> {
    let mut folders = PROGRAM_FOLDERS.map(|name| root.join(name)).to_vec();
    folders.extend(files::children(&root.join("submissions"))?);
    for folder in folders {
        for path in files::children(&folder)? {
            if !is_allowed_name(&files::name_of(&path)) {
                let message = "a file with such a name counts as absent in a Kattis package";
                let help = "use only ASCII letters, digits, `_`, `.` and `-` in its name";
                findings.add(Finding::new(Code::UnusedFile, &path, message).with_help(help));
            }
        }
    }
    Ok(())
}
