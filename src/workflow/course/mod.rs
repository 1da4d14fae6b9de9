//! `grade` and `report`: finds a class's students, picks their programs, judges them, and loses
//! nobody.
//!
//! `class` lists who sent what. `intake` has `collect` read one student's files and `choose` pick a
//! program for each problem. `grading` judges those through the `journal`, and `grades` adds them
//! up.

mod assignment;
mod choose;
mod claims;
mod class;
mod collect;
mod counterexample;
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
use crate::support::text;

/// A few names for a message, in backticks.
fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST_SHOWN: usize = 6;
    const WIDTH: usize = 80;
    let mut names = names.into_iter();
    let mut shown = Vec::new();
    for name in names.by_ref().take(MOST_SHOWN) {
        shown.push(format!(
            "`{}`",
            text::quote(name.as_ref().as_bytes(), WIDTH)
        ));
    }
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Only the letters and digits, in lower case: `Doe, J.` and `doej` are one name.
fn squashed(text: &str) -> String {
    text.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
