//! What one submission's tests share.

use std::sync::{Arc, Mutex, OnceLock};

use super::suite::SuiteRun;
use crate::build::MemoryTool;
use crate::sandbox::{ParkedSlot, Sandbox, Slot};
use crate::support::error::Result;
use crate::support::parallel::{Memo, lock};

#[derive(Default)]
pub struct Session {
    /// A suite is run once for all its cases, by the name of its test.
    pub suite_runs: Memo<String, Result<Arc<SuiteRun>>>,
    /// Whether a memory tool has found nothing in a whole suite.
    pub clean_suites: Memo<(String, MemoryTool), bool>,
    /// What students may read of why a suite does not compile.
    pub compile_messages: OnceLock<String>,
    /// For tests that go on where the one before has stopped.
    folder: Mutex<Option<ParkedSlot>>,
}

impl Session {
    /// Whether the whole suite has been run, and was not stopped.
    pub fn has_run_through(&self, suite: &str) -> bool {
        let whole = self.suite_runs.get(&suite.to_owned()).and_then(Result::ok);
        whole.is_some_and(|whole| whole.run.facts.stop.is_none())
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
