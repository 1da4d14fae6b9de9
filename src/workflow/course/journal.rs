//! Keeps each result as it comes, so that a killed command costs only what it was in the middle of.
//!
//! Each line has one JSON record and its checksum. The file is only appended to, and lies beside
//! the cache's entries, where trimming does not look. Each class and shard has a file of its own,
//! but resuming reads all those of the assignment, so that work is kept when a class is moved.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::results::{FINGERPRINT_VERSION, Shard, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::support::files;

const EXTENSION: &str = "jsonl";

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// A digest of everything that decided the result. A record without one is not kept.
    key: Option<String>,
    /// How the key was made. Keys of two versions cannot be compared.
    #[serde(default)]
    fingerprint_version: u32,
    pub result: SubmissionResult,
    /// A digest of the search for a counterexample, if there has been one.
    #[serde(default)]
    pub search: Option<String>,
    pub counterexample: Option<TestResult>,
}

/// The last record of each student and problem.
type Records = HashMap<(String, String), Record>;

pub struct Journal {
    path: PathBuf,
    file: File,
    /// From earlier commands, by student and problem. There is one from each file at most.
    earlier: HashMap<(String, String), Vec<Record>>,
    outdated_records: usize,
    _lock: File,
}

impl Record {
    pub fn new(key: Option<String>, result: SubmissionResult) -> Self {
        Self {
            key,
            fingerprint_version: FINGERPRINT_VERSION,
            result,
            search: None,
            counterexample: None,
        }
    }

    /// What made a program fail to build or crash, such as a missing header or module, may lie
    /// outside all that the key covers. So may the cause of a JE.
    fn can_be_kept(&self) -> bool {
        let is_in_doubt = |verdict| {
            matches!(
                verdict,
                Verdict::CompileError | Verdict::RunTimeError | Verdict::JudgeError
            )
        };
        let result = &self.result;
        !is_in_doubt(result.verdict) && !result.tests.iter().any(|test| is_in_doubt(test.verdict))
    }

    /// The newline comes first, so that a torn line never spoils the next.
    fn to_line(&self) -> io::Result<Vec<u8>> {
        let json = serde_json::to_vec(self)?;
        Ok([b"\n", &json[..], b"\t", checksum(&json).as_bytes()].concat())
    }

    fn from_line(line: &[u8]) -> Option<Self> {
        // JSON as we write it holds no tab.
        let mut parts = line.splitn(2, |&byte| byte == b'\t');
        let json = parts.next()?;
        let record: Self = serde_json::from_slice(json).ok()?;
        match parts.next() {
            Some(sum) => (sum == checksum(json).as_bytes()).then_some(record),
            // Records of version 0 have no checksum. They are counted, and never kept.
            None => (record.fingerprint_version == 0).then_some(record),
        }
    }
}

fn checksum(json: &[u8]) -> String {
    Digest::of("record").with(json).hex()
}

impl Journal {
    /// Earlier records stay in the file even without `resume`: forgetting the flag must not cost
    /// them.
    pub fn open(
        cache: &Cache,
        class: &Path,
        assignment: &str,
        shard: Option<Shard>,
        resume: bool,
    ) -> Result<Self> {
        let folder = folder_in(cache);
        fs::create_dir_all(&folder).writing(&folder)?;
        let prefix = prefix_of(assignment);
        let name = name_of(class, assignment, shard)?;
        let path = folder.join(format!("{prefix}-{name}.{EXTENSION}"));
        let lock = open_to_append(&path.with_extension("lock"))?;
        let is_alone = lock.try_lock().is_ok();

        let own_records = read_records(&path)?;
        // Records that have been replaced are dropped, unless another command is writing to the
        // file.
        if is_alone {
            files::replace(&path, |out| {
                for record in own_records.values() {
                    out.write_all(&record.to_line()?)?;
                }
                Ok(())
            })?;
        }
        let mut journal = Self {
            file: open_to_append(&path)?,
            path,
            earlier: HashMap::new(),
            outdated_records: 0,
            _lock: lock,
        };
        if resume {
            journal.remember(own_records);
            for other in files::children(&folder)? {
                // A journal of fingerprint version 0 has no prefix.
                let is_related =
                    files::name_of(&other).starts_with(&prefix) || files::stem_of(&other) == name;
                if is_related && files::extension_of(&other) == EXTENSION && other != journal.path {
                    journal.remember(read_records(&other)?);
                }
            }
        }
        Ok(journal)
    }

    fn remember(&mut self, records: Records) {
        for (student_and_problem, record) in records {
            self.earlier
                .entry(student_and_problem)
                .or_default()
                .push(record);
        }
    }

    /// An earlier record of this student and problem, if nothing that decided it has changed.
    pub fn take(&mut self, student: &str, problem: &str, key: &str) -> Option<Record> {
        let records = self
            .earlier
            .remove(&(student.to_owned(), problem.to_owned()))?;
        let is_current = |record: &Record| record.fingerprint_version == FINGERPRINT_VERSION;
        if !records.iter().any(is_current) {
            self.outdated_records += 1;
        }
        records.into_iter().find(|record| {
            is_current(record) && record.key.as_deref() == Some(key) && record.can_be_kept()
        })
    }

    /// How many records could not be taken because their keys are of another version.
    pub fn outdated_records(&self) -> usize {
        self.outdated_records
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        if record.key.is_none() {
            return Ok(());
        }
        let line = record.to_line().writing(&self.path)?;
        (&self.file).write_all(&line).writing(&self.path)
    }
}

/// What deleting journals has come to.
#[derive(Default)]
pub struct Deleted {
    pub journals: usize,
    /// Those that a running command is writing, and which are left.
    pub in_use: usize,
}

/// Deletes the journals of one assignment, or else all.
pub fn delete(cache: &Cache, assignment: Option<&str>) -> Result<Deleted> {
    let prefix = assignment.map(prefix_of).unwrap_or_default();
    let mut deleted = Deleted::default();
    for path in files::children(&folder_in(cache))? {
        if !files::name_of(&path).starts_with(&prefix) || files::extension_of(&path) != EXTENSION {
            continue;
        }
        let lock_path = path.with_extension("lock");
        let lock = open_to_append(&lock_path)?;
        if lock.try_lock().is_err() {
            deleted.in_use += 1;
            continue;
        }
        fs::remove_file(&path).writing(&path)?;
        fs::remove_file(&lock_path).writing(&lock_path)?;
        deleted.journals += 1;
    }
    Ok(deleted)
}

fn folder_in(cache: &Cache) -> PathBuf {
    cache.root().join("journals")
}

fn prefix_of(assignment: &str) -> String {
    Digest::of("assignment").with(assignment).hex()
}

/// Journals that users hold have these names, so the text that is hashed must never change.
fn name_of(class: &Path, assignment: &str, shard: Option<Shard>) -> Result<String> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let class = class.canonicalize().reading(class)?;
    let shard = match shard {
        Some(Shard { index, count }) => format!("Some(Shard {{ index: {index}, count: {count} }})"),
        None => "None".to_owned(),
    };
    let text = format!(
        "{} {} {shard}",
        quoted(&class.to_string_lossy()),
        quoted(assignment)
    );
    Ok(Digest::default().with(text).hex())
}

fn open_to_append(path: &Path) -> Result<File> {
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .writing(path)
}

fn read_records(path: &Path) -> Result<Records> {
    match File::open(path) {
        Ok(file) => parse_records(BufReader::new(file)).reading(path),
        Err(_) => Ok(Records::new()),
    }
}

fn parse_records(journal: impl BufRead) -> io::Result<Records> {
    let mut records = Records::new();
    for line in journal.split(b'\n') {
        // A line that is torn or damaged is only a result to work out again.
        let Some(record) = Record::from_line(&line?) else {
            continue;
        };
        let student = record.result.student.clone().unwrap_or_default();
        records.insert((student, record.result.problem.clone()), record);
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    fn record_of(student: usize) -> Record {
        let result = serde_json::json!({
            "problem": "sum", "submission": "a.py", "student": format!("s{student}"),
            "verdict": "WA", "score": 100.0 / (student + 3) as f64, "max_score": 100, "tests": [],
        });
        Record::new(Some("key".into()), serde_json::from_value(result).unwrap())
    }

    fn journal_of(students: usize) -> Vec<u8> {
        (0..students)
            .flat_map(|student| record_of(student).to_line().unwrap())
            .collect()
    }

    #[test]
    fn every_record_is_read_back() {
        let records = parse_records(&journal_of(50)[..]).unwrap();
        assert_eq!(records.len(), 50);
        assert!(
            records
                .values()
                .all(|record| record.fingerprint_version == FINGERPRINT_VERSION)
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn damage_loses_records_but_never_changes_one(
            place: Index,
            removed in 0..4_usize,
            inserted in prop::collection::vec(prop_oneof![any::<u8>(), b'0'..=b'9'], 0..4),
        ) {
            let mut journal = journal_of(4);
            let start = place.index(journal.len() - removed);
            journal.splice(start..start + removed, inserted);

            let records = parse_records(&journal[..]).unwrap();
            let originals: Vec<_> = (0..4).map(|student| record_of(student).result).collect();
            let mut kept = 0;
            for record in records.values() {
                if record.fingerprint_version == FINGERPRINT_VERSION {
                    prop_assert!(originals.contains(&record.result));
                    kept += 1;
                }
            }
            prop_assert!(kept >= 2);
        }
    }
}
