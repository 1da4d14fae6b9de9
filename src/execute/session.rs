//! What one submission's tests share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use super::suite::SuiteRun;
use crate::build::{MemoryTool, Program, SuiteCode};
use crate::sandbox::{ParkedSlot, Sandbox, Slot};
use crate::support::error::{Error, Result};
use crate::support::parallel::{Memo, lock};

#[derive(Default)]
pub struct Session {
    /// A suite is run once for all its cases, by the name of its test.
    pub suite_runs: Memo<String, Result<Arc<SuiteRun>>>,
    /// Whether a memory tool has found nothing in a whole suite.
    pub clean_suites: Memo<(String, MemoryTool), bool>,
    /// What students may read of why a suite does not compile.
    pub compile_messages: OnceLock<String>,
    /// Why the submission cannot be built with a suite, though its code may be right.
    pub refusal: OnceLock<Error>,
    /// What was decided for the student in building their files with a suite.
    suite_notes: Mutex<BTreeSet<String>>,
    /// For tests that go on where the one before has stopped.
    folder: Mutex<Option<ParkedSlot>>,
}

impl Session {
    /// Whether the whole suite has been run, and was not stopped.
    pub fn has_run_through(&self, suite: &str) -> bool {
        let whole = self.suite_runs.get(&suite.to_owned()).and_then(Result::ok);
        whole.is_some_and(|whole| whole.run.facts.stop.is_none())
    }

    /// Students read the notes, so none may name a file of the suite.
    pub fn keep_notes(&self, built: &Program, suite: &SuiteCode) {
        let is_safe = |note: &&String| suite.files.keys().all(|name| !note.contains(name));
        lock(&self.suite_notes).extend(built.notes.iter().filter(is_safe).cloned());
    }

    /// The submission's own notes, and then those that its suites have added.
    pub fn notes_with(&self, submission: &Program) -> Vec<String> {
        let mut notes = submission.notes.clone();
        let of_suites = lock(&self.suite_notes).clone();
        notes.extend(
            of_suites
                .into_iter()
                .filter(|note| !submission.notes.contains(note)),
        );
        notes
    }

    pub fn take_folder<'a>(&self, sandbox: &'a Sandbox) -> Option<Slot<'a>> {
        let parked = lock(&self.folder).take()?;
        Some(Slot::resume(sandbox, parked))
    }

    pub fn keep_folder(&self, slot: Slot<'_>) {
        *lock(&self.folder) = Some(slot.park());
    }

    /// Empties the folder, and gives it back to the sandbox.
    pub fn close(&self, sandbox: &Sandbox) {
        drop(self.take_folder(sandbox));
    }
}
