//! Keeps the Gradescope file valid from the first moment to the last, however the command ends.
//!
//! Without that file Gradescope tells a student only that the autograder failed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::outputs::{deliver, is_stream};
use crate::report::gradescope::Results;
use crate::report::json;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;

struct State {
    /// Where an error is to be recorded, and what else the file holds.
    kept: Option<(PathBuf, Results)>,
    /// An error about a problem's data may quote a hidden test.
    may_show_error: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    kept: None,
    may_show_error: true,
});

/// Takes the raw arguments, so that even bad usage leaves a file.
pub fn begin(arguments: impl Iterator<Item = OsString>) {
    let Some(path) = path_in(arguments).filter(|path| is_stream(path) || is_ours_to_replace(path))
    else {
        return;
    };
    let results = Results::before_any_test();
    if !is_stream(&path) {
        // A path that cannot be written is reported later, along with those of the other reports.
        let _ = deliver(&path, |out| json::write(&results, out));
    }
    lock(&STATE).kept = Some((path, results));
}

fn path_in(arguments: impl Iterator<Item = OsString>) -> Option<PathBuf> {
    let mut options = arguments.take_while(|argument| argument != "--");
    while let Some(option) = options.next() {
        if option == "--gradescope" {
            let is_path =
                |value: &OsString| value == "-" || !value.as_encoded_bytes().starts_with(b"-");
            return options.next().filter(is_path).map(PathBuf::from);
        } else if let Some(value) = option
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
    let Ok(content) = std::fs::read(path) else {
        return !path.exists();
    };
    let earlier = serde_json::from_slice::<serde_json::Value>(&content).unwrap_or_default();
    content.is_empty() || earlier.get("score").or(earlier.get("tests")).is_some()
}

pub fn show_error_to_student(may_show: bool) {
    lock(&STATE).may_show_error = may_show;
}

/// `results` is called under a lock, so that an older snapshot never replaces a newer one. None skips it.
pub fn update(path: &Path, results: impl FnOnce() -> Option<Results>) -> Result<()> {
    let mut state = lock(&STATE);
    let Some(results) = results() else {
        return Ok(());
    };
    let written = deliver(path, |out| json::write(&results, out));
    // A stream can take only one document.
    state.kept = (!is_stream(path)).then(|| (path.into(), results));
    written
}

pub fn record_failure(error: &Error) {
    let mut state = lock(&STATE);
    if let Some((path, mut results)) = state.kept.take() {
        results.add_error(error, state.may_show_error);
        // The error in hand matters more than one in recording it.
        let _ = deliver(&path, |out| json::write(&results, out));
    }
}
