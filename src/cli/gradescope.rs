//! Keeps the Gradescope file valid from the first moment to the last, however the command ends.
//!
//! Without that file Gradescope tells a student only that the autograder failed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::de::IgnoredAny;

use super::destination::{deliver, is_stream};
use crate::report::gradescope::ResultsFile;
use crate::report::json;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;

struct Keeper {
    /// Where an error is to be recorded, and what else the file holds.
    kept: Option<(PathBuf, ResultsFile)>,
    /// An error about a problem's data may quote a hidden test.
    may_show_error: bool,
}

static KEEPER: Mutex<Keeper> = Mutex::new(Keeper {
    kept: None,
    may_show_error: true,
});

/// Takes the raw arguments, so that even bad usage leaves a file.
pub fn begin(arguments: impl Iterator<Item = OsString>) {
    let Some(path) = path_in(arguments) else {
        return;
    };
    let results = ResultsFile::before_any_test();
    if !is_stream(&path) {
        if !is_ours_to_replace(&path) {
            return;
        }
        // A path that cannot be written is reported later, along with those of the other reports.
        let _ = write(&path, &results);
    }
    lock(&KEEPER).kept = Some((path, results));
}

fn path_in(arguments: impl Iterator<Item = OsString>) -> Option<PathBuf> {
    let mut options = arguments.take_while(|argument| argument != "--");
    while let Some(option) = options.next() {
        if option == "--gradescope" {
            let value = options.next()?;
            let is_another_option = value != "-" && value.as_encoded_bytes().starts_with(b"-");
            return (!is_another_option).then(|| value.into());
        }
        if let Some(value) = option
            .to_str()
            .and_then(|option| option.strip_prefix("--gradescope="))
        {
            return Some(value.into());
        }
    }
    None
}

/// The arguments are not checked yet, so the path may by mistake be a source file or saved results.
fn is_ours_to_replace(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return !path.exists();
    };
    if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        return true;
    }
    // The values are not kept, since the file may have any size.
    let keys: HashMap<String, IgnoredAny> =
        serde_json::from_reader(BufReader::new(file)).unwrap_or_default();
    keys.contains_key("score") || keys.contains_key("tests")
}

pub fn show_error_to_student(may_show: bool) {
    lock(&KEEPER).may_show_error = may_show;
}

/// Marks the error that will end the command as one about the submission, which its author must
/// read.
pub fn for_the_student(error: Error) -> Error {
    show_error_to_student(true);
    error
}

/// `results` is called under a lock, so that an older snapshot never replaces a newer one.
pub fn update(path: &Path, results: impl FnOnce() -> Result<ResultsFile>) -> Result<()> {
    let mut keeper = lock(&KEEPER);
    let results = results()?;
    let written = write(path, &results);
    // A stream can take only one document.
    keeper.kept = (!is_stream(path)).then(|| (path.to_owned(), results));
    written
}

pub fn record_failure(error: &Error) {
    let mut keeper = lock(&KEEPER);
    if let Some((path, mut results)) = keeper.kept.take() {
        results.add_error(error, keeper.may_show_error);
        // The error in hand matters more than one in recording it.
        let _ = write(&path, &results);
    }
}

fn write(path: &Path, results: &ResultsFile) -> Result<()> {
    deliver(path, |out| json::write(results, out))
}
