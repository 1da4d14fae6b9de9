//! Lists the students in a folder or a download, and what each of them sent. No student's file is
//! judged here.

mod listing;
mod members;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use self::listing::ClassListing;
use super::layout::Layout;
use super::listed;
use super::people::{IdKind, People};
use super::sheet::Sheet;
use crate::model::results::Student;
use crate::support::archive::{self, Archive, ZipEntry};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;

const MOST_ENTRIES: usize = 200_000;

pub struct Class {
    pub members: Vec<Classmate>,
    /// The id of a `Layout`, or `custom`.
    pub layout: String,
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
    pub order: u128,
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
    /// Everything is this student's.
    OneStudent(&'a str),
}

impl Class {
    pub fn open(path: &Path, naming: &Naming<'_>, cancel: &Cancel) -> Result<Self> {
        let is_folder = path.metadata().reading(path)?.is_dir();
        let mut class = Self {
            members: Vec::new(),
            layout: Layout::Plain.id(),
            warnings: Vec::new(),
            archive: None,
        };
        if let Naming::OneStudent(id) = naming {
            class.members.push(Classmate::owning_all(id, path));
            return Ok(class);
        }
        let listing = if is_folder {
            ClassListing::of_folder(path, &mut class.warnings)?
        } else if archive::is_zip(path) {
            class.open_zip(path, naming, cancel)?
        } else {
            let error = Error::in_file(path, "a class is a folder or a zip");
            let help = "unpack it first; to grade one student's file, add --student ID";
            return Err(error.with_help(help));
        };
        class.enrol(listing, naming);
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

    /// Gives students their names from the roster, and adds those who sent nothing.
    pub fn add_roster(&mut self, path: &Path) -> Result<()> {
        let sheet = Sheet::read(path)?;
        if let Some(warning) = sheet.encoding_warning() {
            self.warnings.push(warning);
        }
        let students: Vec<&Student> = self.members.iter().map(|member| &member.student).collect();
        let people = People::find(&sheet, &students, IdKind::of_layout(&self.layout))?;
        self.take_names(&sheet, &people);
        self.add_absent(&sheet, &people);
        Ok(())
    }

    fn take_names(&mut self, roster: &Sheet, people: &People) {
        let mut unlisted = Vec::new();
        for (member, row) in self.members.iter_mut().zip(&people.row_of) {
            let Some(row) = *row else {
                unlisted.push(member.student.id.clone());
                continue;
            };
            if let Some(name) = people.name(&roster.rows[row]) {
                member.student.name = name;
            }
        }
        if !unlisted.is_empty() {
            self.warnings.push(format!(
                "graded, although no row of {} is theirs alone: {}",
                roster.path.display(),
                listed(unlisted)
            ));
        }
    }

    /// Adds the people on the roster who sent nothing.
    fn add_absent(&mut self, roster: &Sheet, people: &People) {
        let mut taken_ids = HashSet::new();
        for member in &self.members {
            taken_ids.insert(member.student.id.clone());
        }
        for &row in &people.others {
            let row = &roster.rows[row];
            let Some(mut id) = people.id(row) else {
                continue;
            };
            if !taken_ids.insert(id.clone()) {
                id = format!("{id} (line {})", row.line);
            }
            self.members.push(Classmate::new(id, people.name(row)));
        }
    }
}

impl Classmate {
    /// A student with no uploads yet. One whose name is not known goes by the id.
    fn new(id: String, name: Option<String>) -> Self {
        let student = Student {
            name: name.unwrap_or_else(|| id.clone()),
            id,
            ..Student::default()
        };
        Self {
            student,
            uploads: Vec::new(),
        }
    }

    /// The student who sent the whole of a file or folder.
    fn owning_all(id: &str, path: &Path) -> Self {
        // The student may have replaced the folder itself with a link, as in a repository.
        // A final `/` or `/.` would have that link followed, so it is dropped.
        let path: PathBuf = path.components().collect();
        let name = if path.is_dir() {
            String::new()
        } else {
            files::name_of(&path)
        };
        let mut member = Self::new(id.to_owned(), None);
        member.uploads.push(Upload {
            name,
            order: Upload::UNORDERED,
            whereabouts: Whereabouts::Disk(path),
        });
        member
    }
}

impl Upload {
    /// The order of an upload whose name tells none. It comes before all others.
    const UNORDERED: u128 = 0;
}
