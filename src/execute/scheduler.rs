//! Shares out the building and testing of many submissions among threads.
//!
//! Each thread keeps to one submission while there are others to begin, and only then helps with
//! the rest. So few tests are run that an earlier failure makes needless.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::judging::Judging;
use super::task::{Event, Listener, Task, TaskOutcome};
use crate::support::error::{Error, Result};
use crate::support::parallel::{lock, on_threads, unlock};

/// Judges every task, and tells `listener` how each is going.
pub fn judge_all(tasks: &[Task<'_>], listener: Listener<'_>) -> Result<()> {
    let Some(first) = tasks.first() else {
        return Ok(());
    };
    let host = first.executor.host;
    host.builder
        .anticipate(tasks.iter().map(|task| &task.source));
    let scheduler = Scheduler {
        tasks,
        listener,
        queue: Mutex::default(),
        build_ended: Condvar::new(),
        aborted: AtomicBool::new(false),
    };
    let runs: usize = tasks.iter().map(|task| task.tests.len()).sum();
    on_threads(host.jobs.min(runs), || {
        // A thread that just died would leave the others waiting for its build.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| scheduler.work()));
        if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::of_panic())) {
            scheduler.abort(error);
        }
    });
    match unlock(scheduler.queue).error {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// The outcomes, in the order of the tasks.
pub fn judge_each(tasks: &[Task<'_>]) -> Result<Vec<TaskOutcome>> {
    let outcomes = Mutex::new(BTreeMap::new());
    judge_all(tasks, &|index, event| {
        if let Event::Finished(outcome) = event {
            lock(&outcomes).insert(index, *outcome);
        }
        Ok(())
    })?;
    Ok(unlock(outcomes).into_values().collect())
}

struct Scheduler<'a> {
    tasks: &'a [Task<'a>],
    listener: Listener<'a>,
    queue: Mutex<Queue<'a>>,
    build_ended: Condvar,
    /// Tells the runs under way that there has been an error.
    aborted: AtomicBool,
}

#[derive(Default)]
struct Queue<'a> {
    next_task: usize,
    /// How many threads are building a submission.
    building: usize,
    /// The submissions whose tests a thread could help with.
    open: Vec<Arc<Judging<'a>>>,
    /// The first one.
    error: Option<Error>,
}

impl<'a> Scheduler<'a> {
    fn work(&self) -> Result<()> {
        while let Some(judging) = self.next()? {
            judging.work(self.listener, &self.aborted)?;
        }
        Ok(())
    }

    fn abort(&self, error: Error) {
        lock(&self.queue).error.get_or_insert(error);
        self.aborted.store(true, Ordering::Relaxed);
        self.build_ended.notify_all();
    }

    /// A new submission if there is one, else the oldest that has tests left. Nothing once all is
    /// done.
    fn next(&self) -> Result<Option<Arc<Judging<'a>>>> {
        let mut queue = lock(&self.queue);
        while queue.error.is_none() {
            queue.open.retain(|judging| judging.has_unclaimed_tests());
            if queue.next_task < self.tasks.len() {
                let index = queue.next_task;
                queue.next_task += 1;
                queue.building += 1;
                drop(queue);
                if let Some(judging) = self.begin(index)? {
                    return Ok(Some(judging));
                }
                queue = lock(&self.queue);
            } else if queue.open.is_empty() && queue.building > 0 {
                queue = self
                    .build_ended
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner);
            } else {
                return Ok(queue.open.first().cloned());
            }
        }
        Ok(None)
    }

    /// Builds a submission, and opens it to the threads that wait for one.
    fn begin(&self, index: usize) -> Result<Option<Arc<Judging<'a>>>> {
        let begun = Judging::begin(index, &self.tasks[index], self.listener);
        let mut queue = lock(&self.queue);
        queue.building -= 1;
        self.build_ended.notify_all();
        let judging = begun?.map(Arc::new);
        queue.open.extend(judging.clone());
        Ok(judging)
    }
}
