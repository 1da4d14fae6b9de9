//! A way to stop work that is under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Cause, Result};

/// Stops a request from another thread or a signal handler. Its clones share one state.
///
/// A cancelled request kills its programs, removes its temporary files and returns an error of the
/// kind [`Interrupted`](crate::ErrorKind::Interrupted).
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop. This cannot be undone.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Gives an error once cancelled, so that everything is cleaned up on the way out.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Cause::Interrupted.into());
        }
        Ok(())
    }

    /// The flag itself, for a signal handler to set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}
