//! The one way to judge a submission: run it on tests, turn the facts into verdicts, and score
//! them.
//!
//! A [`Plan`] says what to do. A [`TestMaker`] turns its declared tests into [`Test`]s, an
//! [`Executor`] runs one program on one of them, and the scheduler shares many such runs among
//! threads.

mod attempt;
mod checks;
mod crash_report;
mod diagnosis;
mod entry_trial;
mod executor;
mod failing_case;
mod judging;
mod memory;
mod plan;
mod proof;
mod protocols;
mod repeat;
mod ruling;
mod scheduler;
mod session;
mod suite;
mod task;
mod test;
mod test_maker;
#[cfg(test)]
mod tests;
mod timing;
mod unbuilt;

pub use self::executor::Executor;
pub use self::plan::{EvidenceLevel, Overrides, Plan};
pub use self::ruling::Ruling;
pub use self::scheduler::{judge_all, judge_each};
pub use self::suite::with_cases_listed;
pub use self::task::{Event, Task, TaskOutcome};
pub use self::test::Test;
pub use self::test_maker::TestMaker;
pub use self::timing::{TimedRun, derive_time_limit, slowest_required_run};
