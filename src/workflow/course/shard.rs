//! Splits a class into parts that can be graded on different machines.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::model::results::{Course, Shard, Student, SubmissionResult};
use crate::support::digest::Digest;

/// Reads a text such as `2/4`.
pub fn parse_shard(text: &str) -> Result<Shard, String> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && is_valid(Shard { index, count })
    {
        return Ok(Shard { index, count });
    }
    Err("write it like 2/4: parts are counted from 1 up to their number".to_owned())
}

pub fn is_valid(shard: Shard) -> bool {
    (1..=shard.count).contains(&shard.index)
}

/// By the id alone, so that nobody moves when a late student joins the class. This must never
/// change.
pub fn holds(shard: Shard, student_id: &str) -> bool {
    let hex = Digest::default().with(student_id).hex();
    let hash = u128::from_str_radix(&hex, 16).unwrap_or(0);
    hash % u128::from(shard.count) + 1 == u128::from(shard.index)
}

/// By name, and then by id.
pub fn class_order(a: &Student, b: &Student) -> Ordering {
    natord::compare_ignore_case(&a.name, &b.name)
        .then_with(|| natord::compare(&a.id, &b.id))
        .then_with(|| a.id.cmp(&b.id))
}

pub fn sort_by_student(results: &mut [SubmissionResult], course: &Course) {
    let ids = course.students.iter().map(|student| student.id.as_str());
    let positions: HashMap<&str, usize> = ids.zip(0..).collect();
    results.sort_by_cached_key(|result| positions.get(result.student.as_deref()?).copied());
}

/// Shows whether two shards are parts of one class. Saved shards hold it, so it must never change.
pub fn class_fingerprint<'a>(in_class_order: impl Iterator<Item = &'a Student>) -> String {
    let mut digest = Digest::default();
    for student in in_class_order {
        digest.add(&student.id);
    }
    digest.hex()
}
