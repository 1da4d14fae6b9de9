//! Keeps each result as it comes, so that a killed command costs only what it was in the middle of.
//!
//! It has one JSON record on each line, and is only appended to. The file lies beside the cache's
//! entries, where trimming does not look.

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

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// A digest of everything that decided the result. A record without one is not kept.
    key: Option<String>,
    /// How the key was made. Keys of two versions cannot be compared.
    #[serde(default)]
    fingerprint_version: u32,
    pub result: SubmissionResult,
    /// Whether a counterexample has been looked for.
    pub searched: bool,
    pub counterexample: Option<TestResult>,
}

/// The last record of each student and problem.
type Records = HashMap<(String, String), Record>;

pub struct Journal {
    path: PathBuf,
    file: File,
    /// From earlier commands.
    earlier: Records,
    outdated_records: usize,
    _lock: File,
}

impl Record {
    pub fn new(key: Option<String>, result: SubmissionResult) -> Self {
        Self {
            key,
            fingerprint_version: FINGERPRINT_VERSION,
            result,
            searched: false,
            counterexample: None,
        }
    }

    /// The newline comes first, so that a torn line never spoils the next.
    fn to_line(&self) -> io::Result<Vec<u8>> {
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, self)?;
        Ok(line)
    }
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
        let folder = cache.root().join("journals");
        fs::create_dir_all(&folder).writing(&folder)?;
        let path = folder
            .join(name_of(class, assignment, shard)?)
            .with_extension("jsonl");
        let lock = open_to_append(&path.with_extension("lock"))?;
        let is_alone = lock.try_lock().is_ok();

        let mut earlier = read_records(&path)?;
        // Records that have been replaced are dropped, unless another command is writing to the
        // file.
        if is_alone {
            files::replace(&path, |out| {
                for record in earlier.values() {
                    out.write_all(&record.to_line()?)?;
                }
                Ok(())
            })?;
        }
        if !resume {
            earlier.clear();
        }
        Ok(Self {
            file: open_to_append(&path)?,
            path,
            earlier,
            outdated_records: 0,
            _lock: lock,
        })
    }

    /// The earlier record of this student and problem, if nothing that decided it has changed.
    pub fn take(&mut self, student: &str, problem: &str, key: &str) -> Option<Record> {
        let record = self
            .earlier
            .remove(&(student.to_owned(), problem.to_owned()))?;
        if record.fingerprint_version != FINGERPRINT_VERSION {
            self.outdated_records += 1;
            return None;
        }
        (record.key.as_deref() == Some(key)).then_some(record)
    }

    /// How many records could not be taken because their keys are of another version.
    pub fn outdated_records(&self) -> usize {
        self.outdated_records
    }

    /// A JE is not kept, since whatever caused it may have been mended by the next time.
    pub fn append(&self, record: &Record) -> Result<()> {
        if record.key.is_none() || record.result.verdict == Verdict::JudgeError {
            return Ok(());
        }
        let line = record.to_line().writing(&self.path)?;
        (&self.file).write_all(&line).writing(&self.path)
    }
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
    let mut records = Records::new();
    let Ok(file) = File::open(path) else {
        return Ok(records);
    };
    for line in BufReader::new(file).split(b'\n') {
        // A line that a kill tore is only a result to work out again.
        let Ok(record) = serde_json::from_slice::<Record>(&line.reading(path)?) else {
            continue;
        };
        let student = record.result.student.clone().unwrap_or_default();
        records.insert((student, record.result.problem.clone()), record);
    }
    Ok(records)
}
