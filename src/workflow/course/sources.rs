//! Writes the students' judged code as copy checkers read it: a folder for each student, which suits
//! JPlag and MOSS, and an `info.csv` for Dolos.

use std::fs;
use std::path::{Path, PathBuf};

use crate::build::Files;
use crate::model::results::Student;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::text::{as_file_name, defused};

const INDEX: &str = "info.csv";
const INDEX_TITLES: [&str; 3] = ["filename", "full_name", "id"];

pub struct SourceFolder {
    root: PathBuf,
    /// It is kept current, so that a later command knows which files it may remove.
    index: csv::Writer<fs::File>,
}

impl SourceFolder {
    /// Removes what an earlier command has written there. Any other content is refused.
    pub fn create(root: &Path, class: &Path) -> Result<Self> {
        let is_new = !root.exists();
        files::ensure_writable(root)?;
        let real_root = root.canonicalize().reading(root)?;
        if real_root.starts_with(class.canonicalize().reading(class)?) {
            if is_new {
                let _ = fs::remove_dir(root);
            }
            let error = Error::in_file(root, "lies in the class, so it would pass for a student");
            return Err(error.with_help("give --sources a folder elsewhere"));
        }
        if !files::children(root)?.is_empty() {
            remove_earlier_files(root)?;
        }
        let index = csv::Writer::from_path(root.join(INDEX)).writing(root)?;
        let mut folder = Self {
            root: root.to_owned(),
            index,
        };
        folder.list(INDEX_TITLES)?;
        Ok(folder)
    }

    /// Where an assignment has several problems, each has a folder within the student's.
    pub fn add(&mut self, student: &Student, problem: Option<&str>, code: &Files) -> Result<()> {
        let mut folder = PathBuf::from(as_file_name(&student.id));
        folder.extend(problem);
        for (name, content) in code {
            let path = folder.join(name);
            let filename = path.to_string_lossy();
            self.list([&filename, &defused(&student.name), &defused(&student.id)])?;
            files::write(&self.root.join(&path), content)?;
        }
        Ok(())
    }

    fn list(&mut self, row: [&str; 3]) -> Result<()> {
        self.index.write_record(row).writing(&self.root)?;
        self.index.flush().writing(&self.root)
    }
}

fn remove_earlier_files(root: &Path) -> Result<()> {
    let refusal = || {
        let error = Error::in_file(root, "holds files that --sources did not write");
        error.with_help("give a new or empty folder")
    };
    let mut index = csv::Reader::from_path(root.join(INDEX)).map_err(|_| refusal())?;
    if !index
        .headers()
        .is_ok_and(|titles| titles.iter().eq(INDEX_TITLES))
    {
        return Err(refusal());
    }
    for row in index.records().flatten() {
        let Some(file) = files::inner_path(&row[0]) else {
            continue;
        };
        let _ = fs::remove_file(root.join(&file));
        for folder in file
            .ancestors()
            .filter(|folder| folder.file_name().is_some())
        {
            // This fails where somebody has put a file of their own, which is to stay.
            let _ = fs::remove_dir(root.join(folder));
        }
    }
    Ok(())
}
