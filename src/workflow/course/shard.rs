//! Splits a class into parts, and puts the results of the parts together again.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::listed;
use crate::model::results::{Course, Report, SCHEMA, Shard, Student};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::text::Clean;

pub fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers
        .map(|(index, count)| Shard { index, count })
        .filter(|shard| is_valid(*shard));
    shard.ok_or_else(|| "write it like 2/4: parts are counted from 1 up to their number".into())
}

fn is_valid(shard: Shard) -> bool {
    (1..=shard.count).contains(&shard.index)
}

/// By the id alone, so that nobody moves when a late student joins the class. This must never change.
pub fn holds(shard: Shard, student: &str) -> bool {
    let hash = u128::from_str_radix(&Digest::default().with(student).hex(), 16).unwrap_or(0);
    hash % u128::from(shard.count) + 1 == u128::from(shard.index)
}

pub fn class_order(a: &Student, b: &Student) -> Ordering {
    natord::compare_ignore_case(&a.name, &b.name)
        .then_with(|| natord::compare(&a.id, &b.id))
        .then(a.id.cmp(&b.id))
}

/// Reads saved results: every shard of one class, or any results of `run` and `check`.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut merged = Report::of(Vec::new());
    let mut courses: Vec<(&Path, Course)> = Vec::new();
    let mut seen: HashMap<(String, String, Option<String>), &PathBuf> = HashMap::new();
    let (mut repeat, mut plain) = (None, None);
    for path in paths {
        let Report {
            results,
            skipped,
            findings,
            course,
            ..
        } = read(path)?;
        let keys: Vec<_> = results
            .iter()
            .map(|r| (r.problem.clone(), r.submission.clone(), r.student.clone()))
            .collect();
        if let Some((key, first)) = keys.iter().find_map(|key| Some((key, seen.get(key)?))) {
            let message = format!(
                "{} on {} is in {} too",
                listed([&key.1]),
                key.0,
                first.display()
            );
            repeat.get_or_insert(Error::in_file(path, message).with_help("give each result once"));
        }
        seen.extend(keys.into_iter().map(|key| (key, path)));
        merged.results.extend(results);
        merged.skipped.extend(skipped);
        findings
            .into_iter()
            .for_each(|found| merged.findings.get_or_insert_default().extend(found));
        match course {
            Some(course) => courses.push((path, course)),
            None => plain = Some(path),
        }
    }
    if let (Some(path), Some((graded, _))) = (plain, courses.first()) {
        let error = Error::in_file(
            path,
            format!("is not from `judge grade`, as {} is", graded.display()),
        );
        return Err(error.with_help("report on them separately"));
    }
    merged.course = join(courses)?;
    if let Some(course) = &merged.course {
        let places: HashMap<&str, usize> = course
            .students
            .iter()
            .map(|student| student.id.as_str())
            .zip(0..)
            .collect();
        merged
            .results
            .sort_by_cached_key(|result| places.get(result.student.as_deref()?).copied());
    }
    repeat.map_or(Ok(merged), Err)
}

fn read(path: &Path) -> Result<Report> {
    let parsed =
        serde_json::from_reader(BufReader::new(Clean::new(File::open(path).reading(path)?)));
    let report: Report = parsed.map_err(|cause| {
        Error::in_file(path, format!("not results saved by judge ({cause})"))
            .with_help("give a file that --json wrote")
    })?;
    if report.schema != SCHEMA {
        return Err(Error::in_file(
            path,
            format!("schema {} is not known to this release", report.schema),
        )
        .with_help("upgrade judge"));
    }
    Ok(report)
}

fn join(parts: Vec<(&Path, Course)>) -> Result<Option<Course>> {
    let Some((first_path, first)) = parts.first() else {
        return Ok(None);
    };
    let shard_of = |course: &Course| course.shard.unwrap_or(Shard { index: 1, count: 1 });
    let count = shard_of(first).count;
    let mut present: BTreeMap<u16, &Path> = BTreeMap::new();
    for (path, part) in &parts {
        let shard @ Shard { index, .. } = shard_of(part);
        let ids = |course: &Course| {
            course
                .problems
                .iter()
                .map(|p| (p.id.clone(), p.weight))
                .collect::<Vec<_>>()
        };
        let differences = [
            (part.assignment != first.assignment, "the assignment"),
            (ids(part) != ids(first), "the problems or their weights"),
            (
                part.problems != first.problems,
                "the tests, limits, checkers or language settings",
            ),
            (
                part.class_fingerprint != first.class_fingerprint,
                "who is in the class",
            ),
            (
                shard.count != count || !is_valid(shard),
                "the number of shards",
            ),
        ];
        if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
            let error = Error::in_file(
                path,
                format!(
                    "does not match {}: they differ in {what}",
                    first_path.display()
                ),
            );
            return Err(
                error.with_help("grade every shard with the same command and files; --resume redoes only what changed")
            );
        } else if let Some(other) = present.insert(index, path) {
            let error = Error::in_file(
                path,
                format!(
                    "shard {index}/{count} is repeated: {} has it too",
                    other.display()
                ),
            );
            return Err(error.with_help("give each shard once"));
        } else if part.unfinished && count > 1 {
            let error = Error::in_file(
                path,
                format!("shard {index}/{count} was stopped before its end"),
            );
            return Err(error.with_help(format!(
                "finish it with `judge grade ... --shard {index}/{count} --resume`"
            )));
        }
    }
    let missing: Vec<String> = (1..=count)
        .filter(|index| !present.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if let Some(shard) = missing.first() {
        let error = Error::input(format!(
            "the class is not whole; missing shards: {}",
            listed(&missing)
        ));
        return Err(error.with_help(format!(
            "add the file that `judge grade ... --shard {shard} --json FILE` wrote"
        )));
    }
    let mut whole = Course {
        shard: None,
        students: Vec::new(),
        ..first.clone()
    };
    whole.students = parts
        .into_iter()
        .flat_map(|(_, part)| part.students)
        .collect();
    whole.students.sort_by(class_order);
    Ok(Some(whole))
}
