//! Grades a class: finds the students, picks their programs, judges them, and loses nobody.
//!
//! `class` lists who sent what, `collect` reads one student's files, `choose` picks a program for each
//! problem, and `grading` judges those through the `journal`.

mod assignment;
mod choose;
mod class;
mod collect;
mod counterexample;
mod gradebook;
mod grading;
mod journal;
mod layout;
mod people;
mod shard;
mod sheet;

pub use self::assignment::Assignment;
pub use self::class::{Class, Naming};
pub use self::gradebook::Gradebook;
pub use self::grading::{Grading, Plan, Step};
pub use self::journal::Journal;
pub use self::layout::Layout;
pub use self::shard::{merge, parse_shard};

/// A few names for a message, in backticks.
fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let quoted = |name: T| {
        format!(
            "`{}`",
            crate::support::text::quote(name.as_ref().as_bytes(), 80)
        )
    };
    let shown = names
        .by_ref()
        .take(SHOWN)
        .map(quoted)
        .collect::<Vec<_>>()
        .join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Only the letters and digits, in lower case: `Doe, J.` and `doej` are one name.
fn squashed(text: &str) -> String {
    text.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
