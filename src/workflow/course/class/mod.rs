//! Lists the students in a folder or a download, and what each of them sent. No student's file is
//! judged here.

mod blackboard;
mod listing;
mod members;
mod roster;

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use self::listing::ClassListing;
use super::layout::Layout;
use super::sheet::Sheet;
use crate::model::results::Student;
use crate::support::archive::{self, Archive, ZipEntry};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;

const MOST_ENTRIES: usize = 200_000;

pub struct Class {
    pub members: Vec<Classmate>,
    pub layout: Layout,
    pub(super) roster: Option<Sheet>,
    pub warnings: Vec<String>,
    pub(super) archive: Option<Archive>,
}

#[derive(Default)]
pub struct Classmate {
    pub student: Student,
    pub(super) uploads: Vec<Upload>,
}

/// One file or folder of a student.
pub(super) struct Upload {
    /// Its path among the student's files. That is empty for the student's folder itself.
    pub name: String,
    /// A later upload has a greater one.
    pub order: Option<u128>,
    pub whereabouts: Whereabouts,
}

pub(super) enum Whereabouts {
    Disk(PathBuf),
    Zipped(ZipEntry),
}

/// How to tell whose a file is.
pub enum Naming<'a> {
    Detect,
    Layout(Layout),
    Pattern(&'a Regex),
}

impl Class {
    fn empty() -> Self {
        Self {
            members: Vec::new(),
            layout: Layout::Plain,
            roster: None,
            warnings: Vec::new(),
            archive: None,
        }
    }

    /// All of these files and folders are this student's.
    pub fn of_one_student(id: &str, paths: &[PathBuf]) -> Result<Self> {
        let mut uploads = Vec::new();
        for path in paths {
            path.metadata().reading(path)?;
            uploads.push(Upload::of_all(path));
        }
        let student = Student::new(id.to_owned(), None);
        Ok(Self {
            members: vec![Classmate { student, uploads }],
            ..Self::empty()
        })
    }

    /// `assignment` is the name that a platform may have put into the names.
    pub fn open(
        path: &Path,
        naming: &Naming<'_>,
        assignment: &str,
        cancel: &Cancel,
    ) -> Result<Self> {
        let is_folder = path.metadata().reading(path)?.is_dir();
        let mut class = Self::empty();
        let listing = if is_folder {
            ClassListing::of_folder(path, &mut class.warnings)?
        } else if archive::is_zip(path) {
            class.open_zip(path, naming, cancel)?
        } else {
            let error = Error::in_file(path, "a class is a folder or a zip");
            let help = "unpack it first; to grade one student's file, add --student ID";
            return Err(error.with_help(help));
        };
        class.enrol(listing, naming, assignment);
        cancel.check()?;
        Ok(class)
    }

    fn open_zip(
        &mut self,
        path: &Path,
        naming: &Naming<'_>,
        cancel: &Cancel,
    ) -> Result<ClassListing> {
        let mut archive = Archive::open(path, MOST_ENTRIES, cancel)?;
        if let Some(encoding) = archive.legacy_encoding {
            self.warnings
                .push(listing::encoding_warning(path, encoding));
        }
        let entries = std::mem::take(&mut archive.entries);
        self.archive = Some(archive);
        Ok(ClassListing::of_zip(entries, naming, &mut self.warnings))
    }

    pub fn students(&self) -> Vec<&Student> {
        self.members.iter().map(|member| &member.student).collect()
    }
}

impl Upload {
    /// The whole of a file or folder.
    fn of_all(path: &Path) -> Self {
        // The student may have replaced the folder itself with a link, as in a repository.
        // A final `/` or `/.` would have that link followed, so it is dropped.
        let path: PathBuf = path.components().collect();
        let name = if path.is_dir() {
            String::new()
        } else {
            files::name_of(&path)
        };
        Self {
            name,
            order: None,
            whereabouts: Whereabouts::Disk(path),
        }
    }
}
