//! Reads saved results and puts them together: every shard of one class, or any results of `run`
//! and `check`.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::shard;
use crate::model::results::{
    AssignedProblem, Course, Report, SCHEMA, Shard, State, SubmissionResult,
};
use crate::model::verdict::Verdict;
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text::{Clean, listed};
use crate::workflow::Observer;

/// This holds the results of about two million tests.
const LARGEST_FILE: Size = Size(256 * MIB);

struct Saved<'a> {
    path: &'a Path,
    report: Report,
}

/// The course of one saved file.
#[derive(Clone, Copy)]
struct Piece<'a> {
    path: &'a Path,
    course: &'a Course,
}

pub fn merge(paths: &[PathBuf], observer: &dyn Observer) -> Result<Report> {
    let mut files = Vec::new();
    for path in paths {
        files.push(Saved {
            path,
            report: read(path)?,
        });
    }
    // A shard that is given twice repeats its results too, but is better called by its name.
    let course = join_courses(&files, observer)?;
    refuse_repeated_results(&files)?;

    let mut merged = Report::of(Vec::new());
    for Saved { report, .. } in files {
        merged.results.extend(report.results);
        merged.skipped.extend(report.skipped);
        if let Some(findings) = report.findings {
            merged.findings.get_or_insert_default().extend(findings);
        }
    }
    if let Some(course) = &course {
        shard::sort_by_student(&mut merged.results, course);
    }
    Ok(Report { course, ..merged })
}

fn read(path: &Path) -> Result<Report> {
    let file = File::open(path).reading(path)?;
    if file.metadata().reading(path)?.len() > LARGEST_FILE.0 {
        return Err(too_large(path));
    }
    // It may be a pipe, which does not tell its size.
    let mut bounded = file.take(LARGEST_FILE.0 + 1);
    let parsed = serde_json::from_reader(BufReader::new(Clean::new(&mut bounded)));
    if bounded.limit() == 0 {
        return Err(too_large(path));
    }
    let mut report: Report = parsed.map_err(|cause| {
        Error::in_file(path, format!("not results saved by judge ({cause})"))
            .with_help("give a file that --json wrote")
    })?;
    if report.schema != SCHEMA {
        let error = Error::in_file(
            path,
            format!("schema {} is not known to this release", report.schema),
        );
        return Err(error.with_help("upgrade judge"));
    }
    for result in &mut report.results {
        infer_state(result);
    }
    Ok(report)
}

fn too_large(path: &Path) -> Error {
    let help = "give a file that --json wrote; grade a class of this size with --shard";
    Error::too_large(path, LARGEST_FILE).with_help(help)
}

/// `state` may be absent from saved results. An unfinished one is then a JE that has no cause.
fn infer_state(result: &mut SubmissionResult) {
    let has_cause = result.message.is_some()
        || result
            .tests
            .iter()
            .any(|test| test.verdict == Verdict::JudgeError);
    if result.verdict == Verdict::JudgeError && !has_cause {
        result.state = State::Unfinished;
    }
}

fn refuse_repeated_results(files: &[Saved<'_>]) -> Result<()> {
    let mut first_file_with = HashMap::new();
    for (position, file) in files.iter().enumerate() {
        for result in &file.report.results {
            let key = (&result.problem, &result.submission, &result.student);
            let first = *first_file_with.entry(key).or_insert(position);
            if first != position {
                let message = format!(
                    "{} on {} is in {} too",
                    listed([&result.submission]),
                    result.problem,
                    files[first].path.display()
                );
                return Err(Error::in_file(file.path, message).with_help("give each result once"));
            }
        }
    }
    Ok(())
}

/// Nothing if the files are not from `grade`.
fn join_courses(files: &[Saved<'_>], observer: &dyn Observer) -> Result<Option<Course>> {
    let mut pieces = Vec::new();
    for file in files {
        if let Some(course) = &file.report.course {
            pieces.push(Piece {
                path: file.path,
                course,
            });
        }
    }
    let Some(first) = pieces.first() else {
        return Ok(None);
    };
    if let Some(other) = files.iter().find(|file| file.report.course.is_none()) {
        let error = Error::in_file(
            other.path,
            format!("is not from `judge grade`, as {} is", first.path.display()),
        );
        return Err(error.with_help("report on them separately"));
    }
    insist_on_one_whole_class(&pieces)?;
    if let Some(other) = pieces
        .iter()
        .find(|piece| !piece.has_comparable_fingerprints(first))
    {
        observer.warning(&format!(
            "{} and {} are from different releases of judge, so it cannot be checked that they \
             had the same test data, limits and checkers",
            first.path.display(),
            other.path.display()
        ));
    }

    let adjustments = &first.course.adjustments_fingerprint;
    if let Some(other) = pieces
        .iter()
        .find(|piece| piece.course.adjustments_fingerprint != *adjustments)
    {
        observer.warning(&format!(
            "{} and {} were not graded with the same adjustments\nhelp: --adjust here replaces \
             those of every shard",
            first.path.display(),
            other.path.display()
        ));
    }

    let mut students: Vec<_> = pieces
        .iter()
        .flat_map(|piece| piece.course.students.clone())
        .collect();
    students.sort_by(shard::class_order);
    Ok(Some(Course {
        shard: None,
        students,
        mistakes: pieces
            .iter()
            .flat_map(|piece| piece.course.mistakes.clone())
            .collect(),
        ..first.course.clone()
    }))
}

fn insist_on_one_whole_class(pieces: &[Piece<'_>]) -> Result<()> {
    let count = pieces[0].shard().count;
    let mut present: BTreeMap<u16, &Path> = BTreeMap::new();
    for piece in pieces {
        piece.insist_on_agreement(&pieces[0])?;
        if let Some(peer) = pieces
            .iter()
            .find(|other| other.has_comparable_fingerprints(piece))
        {
            piece.insist_on_agreement(peer)?;
        }
        let index = piece.shard().index;
        if let Some(other) = present.insert(index, piece.path) {
            let message = format!(
                "shard {index}/{count} is repeated: {} has it too",
                other.display()
            );
            return Err(Error::in_file(piece.path, message).with_help("give each shard once"));
        }
        if piece.course.unfinished && count > 1 {
            let error = Error::in_file(
                piece.path,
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
    Ok(())
}

impl Piece<'_> {
    fn shard(&self) -> Shard {
        self.course.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    fn has_comparable_fingerprints(&self, other: &Piece<'_>) -> bool {
        self.course.fingerprint_version == other.course.fingerprint_version
    }

    fn insist_on_agreement(&self, other: &Piece<'_>) -> Result<()> {
        let Some(difference) = self.difference_from(other) else {
            return Ok(());
        };
        let message = format!(
            "does not match {}: they differ in {difference}",
            other.path.display()
        );
        let help =
            "grade every shard with the same command and files; --resume redoes only what changed";
        Err(Error::in_file(self.path, message).with_help(help))
    }

    fn difference_from(&self, other: &Piece<'_>) -> Option<&'static str> {
        let ours = self.course;
        let theirs = other.course;
        let problems_agree = |agree: fn(&AssignedProblem, &AssignedProblem) -> bool| {
            ours.problems.len() == theirs.problems.len()
                && ours
                    .problems
                    .iter()
                    .zip(&theirs.problems)
                    .all(|(a, b)| agree(a, b))
        };
        let tests_agree = problems_agree(|a, b| a.tests == b.tests && a.samples == b.samples);
        let fingerprints_agree = !self.has_comparable_fingerprints(other)
            || problems_agree(|a, b| a.fingerprint == b.fingerprint);
        if ours.assignment != theirs.assignment {
            Some("the assignment")
        } else if !problems_agree(|a, b| a.id == b.id && a.weight == b.weight) {
            Some("the problems or their weights")
        } else if !tests_agree || !fingerprints_agree {
            Some("the tests, limits, checkers or language settings")
        } else if ours.deadline != theirs.deadline {
            Some("the due date or the cost of lateness")
        } else if ours.class_fingerprint != theirs.class_fingerprint {
            Some("who is in the class")
        } else if self.shard().count != other.shard().count || !shard::is_valid(self.shard()) {
            Some("the number of shards")
        } else {
            None
        }
    }
}
