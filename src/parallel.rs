//! Scoped threads over one flat queue.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{MutexGuard, PoisonError};
use std::thread;

use crate::error::Result;
use crate::interrupt;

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
pub fn map<T: Sync, U: Send>(jobs: usize, items: &[T], work: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    let results = until(jobs, items.len(), |index| work(&items[index]), Result::is_err);
    results.into_iter().collect()
}

/// What a plain loop over `0..count` would give if it stopped after the first result that `is_last`.
pub fn until<U: Send>(
    jobs: usize,
    count: usize,
    work: impl Fn(usize) -> Result<U> + Sync,
    is_last: impl Fn(&Result<U>) -> bool + Sync,
) -> Vec<Result<U>> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let results = Mutex::new(Vec::new());
    on_threads(jobs.min(count), || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return;
            }
            let result = interrupt::check().and_then(|()| work(index));
            if result.is_err() || is_last(&result) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
            lock(&results).push((index, result));
        }
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}

/// The first thing that `work` finds in `0..count`, whatever the number of threads.
pub fn find_first<U: Send>(
    jobs: usize,
    count: usize,
    work: impl Fn(usize) -> Result<Option<U>> + Sync,
) -> Result<Option<U>> {
    until(jobs, count, work, |result| matches!(result, Ok(Some(_)))).pop().unwrap_or(Ok(None))
}
