//! Scoped threads over one flat queue.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{MutexGuard, PoisonError};
use std::thread;

use crate::support::error::Result;
use crate::support::interrupt;

/// A panic ends the command anyway, so a poisoned lock need not add a second one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on `jobs` threads, this one among them.
pub fn on_threads(jobs: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..jobs {
            scope.spawn(&work);
        }
        work();
    });
}

/// The results in the order of `items`, or the error of the earliest item that failed.
pub fn map<T: Sync, U: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results = Mutex::new(BTreeMap::new());
    find_first(jobs, items.len(), |index| {
        let result = work(&items[index])?;
        lock(&results).insert(index, result);
        Ok(None::<()>)
    })?;
    Ok(std::mem::take(&mut *lock(&results)).into_values().collect())
}

/// The first find or error that a plain loop over `0..count` would come to, whatever the number of threads.
pub fn find_first<U: Send>(
    jobs: usize,
    count: usize,
    work: impl Fn(usize) -> Result<Option<U>> + Sync,
) -> Result<Option<U>> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let outcomes = Mutex::new(BTreeMap::new());
    on_threads(jobs.min(count), || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return;
            }
            if let Some(outcome) = interrupt::check().and_then(|()| work(index)).transpose() {
                end.fetch_min(index, Ordering::Relaxed);
                lock(&outcomes).insert(index, outcome);
            }
        }
    });
    lock(&outcomes)
        .pop_first()
        .map(|(_, outcome)| outcome)
        .transpose()
}
