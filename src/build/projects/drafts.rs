//! C# and Kotlin: all the sources together, and then without those that the compiler objects to. If
//! the program builds without a file, it has not needed it.

use super::{may_be_mended, note_on_needless};
use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};

/// Only the first messages are kept, so one try may not name every draft.
const MOST_RETRIES: usize = 3;

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let first_attempt = builder.compile(staged)?;
    let mut fewer = staged.variation();
    let mut left_out = Vec::new();
    let mut drafts = drafts_named_in(&first_attempt, staged);
    for _ in 0..MOST_RETRIES {
        if drafts.is_empty() {
            break;
        }
        fewer.sources.retain(|name| !drafts.contains(name));
        left_out.append(&mut drafts);
        let attempt = builder.compile(&fewer)?;
        if let Ok(mut compilation) = attempt {
            compilation.notes.push(note_on_needless(left_out));
            return Ok(Ok(compilation));
        }
        drafts = drafts_named_in(&attempt, &fewer);
    }
    Ok(first_attempt)
}

/// None if the entry or a file of the staff's is among those with errors.
fn drafts_named_in(attempt: &Attempt<'_>, staged: &Staged<'_>) -> Vec<String> {
    let Some(rejection) = attempt.as_ref().err().filter(|_| may_be_mended(attempt)) else {
        return Vec::new();
    };
    let has_an_error = |name: &&String| {
        let mut after_its_name = rejection
            .messages
            .lines()
            .filter_map(|line| line.strip_prefix(name.as_str()));
        after_its_name.any(|rest| rest.starts_with([':', '(']) && rest.contains("error"))
    };
    let named = Vec::from_iter(staged.sources.iter().filter(has_an_error).cloned());
    let is_needed = |name: &String| staged.roots.contains(name) || staged.provided.contains(name);
    if staged.roots.is_empty() || named.iter().any(is_needed) {
        return Vec::new();
    }
    named
}
