//! Keeps each result as it comes, so that a killed command costs only what it was in the middle of.
//!
//! One JSON record a line, appended. The file lies beside the cache's entries, where trimming does not look.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::results::{Shard, SubmissionResult, TestResult};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::support::files;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// A hash of everything that decided the result.
    pub key: String,
    pub result: SubmissionResult,
    /// Whether a counterexample has been looked for.
    pub searched: bool,
    pub counterexample: Option<TestResult>,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The last record of each student and problem, from earlier commands.
    earlier: HashMap<(String, String), Record>,
    _lock: File,
}

impl Journal {
    /// Earlier records stay in the file even without `resume`: forgetting the flag must not cost them.
    pub fn open(
        cache: &Cache,
        class: &Path,
        assignment: &str,
        shard: Option<Shard>,
        resume: bool,
    ) -> Result<Self> {
        let class = class.canonicalize().reading(class)?;
        let name = Digest::default()
            .with(format!("{class:?} {assignment:?} {shard:?}"))
            .hex();
        let path = cache
            .root()
            .join("journals")
            .join(name)
            .with_extension("jsonl");
        let append_to = |path: &Path| {
            let opened = fs::create_dir_all(files::parent_of(path));
            opened
                .and_then(|()| File::options().create(true).append(true).open(path))
                .writing(path)
        };
        let lock = append_to(&path.with_extension("lock"))?;
        let is_alone = lock.try_lock().is_ok();
        let mut earlier = HashMap::new();
        for line in File::open(&path)
            .into_iter()
            .flat_map(|file| BufReader::new(file).split(b'\n'))
        {
            // A line that a kill tore is only a result to work out again.
            if let Ok(record) = serde_json::from_slice::<Record>(&line.reading(&path)?) {
                let SubmissionResult {
                    student, problem, ..
                } = &record.result;
                earlier.insert(
                    (student.clone().unwrap_or_default(), problem.clone()),
                    record,
                );
            }
        }
        if is_alone {
            files::replace(&path, |out| {
                earlier
                    .values()
                    .try_for_each(|record| out.write_all(&line_of(record)?))
            })?;
        }
        if !resume {
            earlier.clear();
        }
        Ok(Self {
            file: append_to(&path)?,
            path,
            earlier,
            _lock: lock,
        })
    }

    pub(super) fn take(&mut self, student: &str, problem: &str, key: &str) -> Option<Record> {
        self.earlier
            .remove(&(student.into(), problem.into()))
            .filter(|record| record.key == key)
    }

    pub(super) fn append(&self, record: &Record) -> Result<()> {
        line_of(record)
            .and_then(|line| (&self.file).write_all(&line))
            .writing(&self.path)
    }
}

/// The newline comes first, so that a torn line never spoils the next.
fn line_of(record: &Record) -> std::io::Result<Vec<u8>> {
    let mut line = vec![b'\n'];
    serde_json::to_writer(&mut line, record)?;
    Ok(line)
}
