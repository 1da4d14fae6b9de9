//! `grade` and `report`: finds a class's students, picks their programs, judges them, and loses
//! nobody.
//!
//! `class` lists who sent what. `intake` has `collect` read one student's files and `choose` share
//! them out among the problems. `grading` judges those through the `journal`, and `grades` adds them
//! up. `review` then applies what no test can tell: teams, lateness and the staff's adjustments.

mod assignment;
mod choose;
mod claims;
mod class;
mod collect;
mod counterexample;
mod doubts;
mod grade;
mod gradebook;
mod grades;
mod grading;
mod intake;
mod journal;
mod layout;
mod merge;
mod people;
mod practice;
mod review;
mod setup;
mod shard;
mod sheet;
mod sources;

pub use self::assignment::{Assignment, explain_ignored_settings};
pub use self::grade::{ClassRequest, GradeObserver, GradeRequest};
pub use self::gradebook::{Gradebook, GradebookRequest};
pub use self::layout::Layout;
pub use self::merge::merge;
pub use self::practice::PracticeRequest;
pub use self::review::ReviewRequest;
pub use self::shard::parse_shard;

/// A long warning is cut, so a list of students in which none may be lost is split over several.
const STUDENTS_IN_A_WARNING: usize = 20;
