//! Submissions that lie in folders named after the verdict that they should get.

use std::path::Path;

use super::{Expectation, FAILURES, JurySubmission, either};
use crate::build::Source;
use crate::model::verdict::Verdict::{self, *};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::plain_spelling;

const VERDICT_FOLDERS: [(&str, &[Verdict]); 8] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RunTimeError]),
    ("memory_limit_exceeded", &[MemoryLimit]),
    ("output_limit_exceeded", &[OutputLimit]),
    ("compile_error", &[CompileError]),
    ("rejected", &FAILURES),
];
const PARTIAL_FOLDER: &str = "partially_accepted";

impl Expectation {
    /// What a folder expects. It is named in full, as in `wrong_answer`, or by a code, as in `WA`.
    pub fn of_folder(name: &str) -> Option<Self> {
        let plain_name = plain_spelling(name);
        for (full_name, verdicts) in VERDICT_FOLDERS {
            let is_code = either(verdicts).eq_ignore_ascii_case(name);
            if is_code || plain_spelling(full_name) == plain_name {
                return Some(Self::one_of(verdicts));
            }
        }
        if plain_spelling(PARTIAL_FOLDER) == plain_name {
            return Some(Self::partial());
        }
        None
    }
}

/// The programs in `folder/<expected verdict>/`, accepted ones first.
pub fn by_folder(folder: &Path) -> Result<Vec<JurySubmission>> {
    let mut submissions = Vec::new();
    for verdict_folder in files::children(folder)? {
        if !verdict_folder.is_dir() {
            continue;
        }
        let Some(expectation) = Expectation::of_folder(&files::name_of(&verdict_folder)) else {
            return Err(unknown_folder(&verdict_folder));
        };
        for path in files::children(&verdict_folder)? {
            submissions.push(JurySubmission {
                name: files::relative(&path, folder),
                source: Source::at(path),
                expectation: expectation.clone(),
            });
        }
    }
    submissions.sort_by_key(|submission| {
        let expectation = &submission.expectation;
        (
            !expectation.is_accepted(),
            expectation.verdicts.first().copied(),
        )
    });
    Ok(submissions)
}

fn unknown_folder(folder: &Path) -> Error {
    let mut known = VERDICT_FOLDERS.map(|(name, _)| name).to_vec();
    known.push(PARTIAL_FOLDER);
    Error::in_file(folder, "this folder's name is not a verdict")
        .suggest(&files::name_of(folder), known)
}
