//! Gets problems ready for `run`, `grade` and a handout.

use std::borrow::Cow;

use super::{Judge, Observer, settle, warn_of_deviations};
use crate::execute::{Executor, Plan, Test};
use crate::host::Host;
use crate::sandbox::Mode;
use crate::support::cancel::Cancel;
use crate::support::error::Result;

/// Whether the tests must stay as they were at the start, whatever is done to their files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Snapshot {
    Take,
    Skip,
}

impl Judge {
    /// Starts the sandbox for these problems, and gives their settled plans.
    pub(super) fn start_on<'a>(
        &self,
        plans: &[&'a Plan],
        mode: Mode,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<(Host, Vec<Cow<'a, Plan>>)> {
        for plan in plans {
            warn_of_deviations(plan, observer);
        }
        let host = self.start_host_in(mode, plans, observer, cancel)?;
        let mut settled = Vec::new();
        for &plan in plans {
            settled.push(settle(plan, &host, observer)?);
        }
        Ok((host, settled))
    }
}

/// The executor and the tests of each plan.
pub fn prepare<'a>(
    host: &'a Host,
    plans: &'a [Cow<'a, Plan>],
    snapshot: Snapshot,
    observer: &dyn Observer,
) -> Result<Vec<(Executor<'a>, Vec<Test>)>> {
    let mut problems = Vec::new();
    for plan in plans {
        let executor = Executor::new(host, plan)?;
        let mut tests = executor.maker.all_tests()?;
        if snapshot == Snapshot::Take {
            tests = executor.maker.snapshot(tests)?;
        }
        problems.push((executor, tests));
    }
    note_tidied_inputs(&problems, observer)?;
    Ok(problems)
}

/// A program may pass on the tidied input and fail on the file, as one that loops until a newline.
fn note_tidied_inputs(
    problems: &[(Executor<'_>, Vec<Test>)],
    observer: &dyn Observer,
) -> Result<()> {
    for (executor, tests) in problems {
        for test in tests {
            if test.input().is_tidied()? {
                observer.note(&format!(
                    "{}: some tests were tidied (BOM, line ends, final newline); --verbatim uses \
                     them byte for byte",
                    executor.plan.id()
                ));
                return Ok(());
            }
        }
    }
    Ok(())
}
