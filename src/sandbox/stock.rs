//! Makes a slot's spools while a program runs, so that the next run need not wait for that.

use crate::support::error::Result;
use crate::support::spool::Spool;

/// A run has this many.
const STREAMS: usize = 3;

#[derive(Default)]
pub struct SpoolStock {
    spare: Vec<Spool>,
}

impl SpoolStock {
    /// An empty one.
    pub fn take(&mut self) -> Result<Spool> {
        self.spare.pop().map_or_else(Spool::empty, Ok)
    }

    /// For when there is nothing to do but wait.
    pub fn refill(&mut self) {
        let missing = self.spare.len()..STREAMS;
        self.spare.extend(missing.flat_map(|_| Spool::empty()));
    }
}
