//! Scoped threads over one flat queue.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::cancel::Cancel;
use super::error::Result;

/// A panic ends the command anyway, so a poisoned lock need not add a second one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a mutex holds once the threads have ended.
pub fn unlock<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Values that are each worked out by the first thread that asks, while the others wait for it.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get_or_init(&self, key: K, init: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(lock(&self.0).entry(key).or_default());
        cell.get_or_init(init).clone()
    }

    /// The value if it has been worked out.
    pub fn get(&self, key: &K) -> Option<V> {
        lock(&self.0).get(key)?.get().cloned()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// Runs `work` on `jobs` threads.
pub fn on_threads(jobs: usize, work: impl Fn() + Sync) {
    if jobs <= 1 {
        return work();
    }
    // Tiny tests measure some percent slower when the main thread is one of several workers.
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(&work);
        }
    });
}

/// Shares work among threads. The outcome is that of a plain loop, whatever their number.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    pub jobs: usize,
    pub cancel: &'a Cancel,
}

impl Pool<'_> {
    /// For work that is too small to share, or that already has a thread of its own.
    pub fn single_threaded(self) -> Self {
        Self { jobs: 1, ..self }
    }

    /// The results in the order of `items`, or the error of the earliest item that failed.
    pub fn map<'i, T: Sync, U: Send>(
        self,
        items: &'i [T],
        work: impl Fn(&'i T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let results = Mutex::new(BTreeMap::new());
        self.find_first(items.len(), |index| {
            let result = work(&items[index])?;
            lock(&results).insert(index, result);
            Ok(None::<()>)
        })?;
        Ok(unlock(results).into_values().collect())
    }

    /// The first find or error that a loop over `0..count` would come to.
    pub fn find_first<U: Send>(
        self,
        count: usize,
        work: impl Fn(usize) -> Result<Option<U>> + Sync,
    ) -> Result<Option<U>> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(count);
        let outcomes = Mutex::new(BTreeMap::new());
        on_threads(self.jobs.min(count), || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end.load(Ordering::Relaxed) {
                    return;
                }
                let outcome = self.cancel.check().and_then(|()| work(index));
                if let Some(find_or_error) = outcome.transpose() {
                    end.fetch_min(index, Ordering::Relaxed);
                    lock(&outcomes).insert(index, find_or_error);
                }
            }
        });
        unlock(outcomes).into_values().next().transpose()
    }
}
