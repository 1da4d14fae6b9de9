//! Makes and frees a slot's spools while a program runs, so that the next run need not wait for that.

use std::sync::Arc;

use crate::support::error::Result;
use crate::support::spool::Spool;

/// A run has this many.
const STREAMS: usize = 3;

#[derive(Default)]
pub struct SpoolStock {
    spare: Vec<Spool>,
    used: Vec<Arc<Spool>>,
}

impl SpoolStock {
    /// An empty one.
    pub fn take(&mut self) -> Result<Spool> {
        self.spare.pop().map_or_else(Spool::empty, Ok)
    }

    /// It is freed during the first run after its last user has dropped it.
    pub fn share(&mut self, spool: Spool) -> Arc<Spool> {
        let shared = Arc::new(spool);
        self.used.push(Arc::clone(&shared));
        shared
    }

    /// For when there is nothing to do but wait.
    pub fn tidy_up(&mut self) {
        self.used.retain(|spool| Arc::strong_count(spool) > 1);
        let missing = self.spare.len()..STREAMS;
        self.spare.extend(missing.flat_map(|_| Spool::empty()));
    }
}
