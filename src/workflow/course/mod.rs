//! `grade` and `report`: finds a class's students, picks their programs, judges them, and loses
//! nobody.
//!
//! `class` lists who sent what. `intake` has `collect` read one student's files and `choose` share
//! them out among the problems. `grading` judges those through the `journal`, and `grades` adds them
//! up.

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
mod shard;
mod sheet;

pub use self::assignment::Assignment;
pub use self::grade::{ClassRequest, GradeObserver, GradeRequest};
pub use self::gradebook::Gradebook;
pub use self::layout::Layout;
pub use self::merge::merge;
pub use self::shard::parse_shard;
use crate::support::text::{listed, squashed};
