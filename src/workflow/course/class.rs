//! Lists the students in a folder or a download, and what each of them sent. No student's file is judged here.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::layout::{Label, Layout};
use super::listed;
use super::people::People;
use super::sheet::Sheet;
use crate::model::results::Student;
use crate::support::archive::{self, Archive};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::text;

const MOST_ENTRIES: usize = 200_000;

pub struct Class {
    pub members: Vec<Member>,
    /// The id of a `Layout`, or `custom`.
    pub layout: String,
    pub warnings: Vec<String>,
    pub(super) archive: Option<Archive>,
}

#[derive(Default)]
pub struct Member {
    pub student: Student,
    pub(super) uploads: Vec<Upload>,
}

/// One file or folder of a student.
pub(super) struct Upload {
    pub name: String,
    pub order: u128,
    pub origin: Origin,
}

pub(super) enum Origin {
    Disk(PathBuf),
    Zipped(archive::ZipEntry),
}

/// How to tell whose a file is.
pub enum Naming<'a> {
    Detect,
    Layout(Layout),
    Pattern(&'a Regex),
    /// Everything is this student's.
    OneStudent(&'a str),
}

/// What lies under one name at the top of the class, each piece with its path below that name.
#[derive(Default)]
struct Top {
    is_folder: bool,
    pieces: Vec<(String, Origin)>,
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
        let tops = if let Naming::OneStudent(id) = naming {
            // The folder itself is the student's to replace with a link, as in a repository.
            let path: PathBuf = path.components().collect();
            let name = if is_folder {
                String::new()
            } else {
                files::name_of(&path)
            };
            let student = Student {
                id: id.to_string(),
                name: id.to_string(),
                ..Student::default()
            };
            class.members.push(Member {
                student,
                uploads: vec![Upload {
                    name,
                    order: 0,
                    origin: Origin::Disk(path),
                }],
            });
            return Ok(class);
        } else if is_folder {
            list_folder(path)?
        } else if archive::is_zip(path) {
            class.list_zip(path, matches!(naming, Naming::Detect), cancel)?
        } else {
            let error = Error::in_file(path, "a class is a folder or a zip");
            return Err(
                error.with_help("unpack it first; to grade one student's file, add --student ID")
            );
        };
        class.enrol(tops, naming)?;
        cancel.check()?;
        Ok(class)
    }

    fn list_zip(
        &mut self,
        path: &Path,
        may_be_wrapped: bool,
        cancel: &Cancel,
    ) -> Result<BTreeMap<String, Top>> {
        let archive = self
            .archive
            .insert(Archive::open(path, MOST_ENTRIES, cancel)?);
        let mut named = Vec::new();
        for entry in std::mem::take(&mut archive.entries) {
            let parts = entry
                .name
                .split('/')
                .filter(|part| !matches!(*part, "" | "."));
            let parts: Vec<String> = parts.map(String::from).collect();
            match parts.first() {
                Some(first) if first == ".." => {
                    self.warnings.push(format!(
                        "{} leads outside the zip, and is passed over",
                        listed([&entry.name])
                    ));
                }
                Some(first) if !files::is_litter(first) => named.push((parts, entry)),
                _ => {}
            }
        }
        // Zipping a folder of students wraps them all in it.
        let wrapper = named
            .first()
            .map(|(parts, _)| parts[0].clone())
            .unwrap_or_default();
        let is_wrapped = may_be_wrapped
            && Layout::detect(&[(&wrapper, true)]) == Layout::Plain
            && named
                .iter()
                .all(|(parts, entry)| parts[0] == wrapper && (parts.len() > 1 || entry.is_folder));
        let mut tops: BTreeMap<String, Top> = BTreeMap::new();
        for (parts, entry) in named {
            let Some((first, rest)) = parts[usize::from(is_wrapped)..].split_first() else {
                continue;
            };
            if !files::is_litter(first) {
                let top = tops.entry(first.clone()).or_default();
                top.is_folder |= entry.is_folder || !rest.is_empty();
                top.pieces
                    .extend((!entry.is_folder).then(|| (rest.join("/"), Origin::Zipped(entry))));
            }
        }
        Ok(tops)
    }

    fn enrol(&mut self, tops: BTreeMap<String, Top>, naming: &Naming<'_>) -> Result<()> {
        let names: Vec<(&str, bool)> = tops
            .iter()
            .map(|(name, top)| (name.as_str(), top.is_folder))
            .collect();
        let layout = match naming {
            Naming::Layout(layout) => *layout,
            Naming::Detect => Layout::detect(&names),
            Naming::Pattern(_) | Naming::OneStudent(_) => Layout::Plain,
        };
        self.layout = if matches!(naming, Naming::Pattern(_)) {
            "custom".into()
        } else {
            layout.id()
        };
        let read = |&(name, is_folder): &(&str, bool)| match naming {
            Naming::Pattern(pattern) => {
                Label::by_pattern(pattern, name).map(|label| match label.file.is_empty() {
                    true => Label {
                        file: Label::plain(name, is_folder).file,
                        ..label
                    },
                    false => label,
                })
            }
            _ if layout == Layout::Plain => Some(Label::plain(name, is_folder)),
            _ => layout.read(name, is_folder),
        };
        let mut labels: Vec<Option<Label>> = names.iter().map(read).collect();
        if layout == Layout::Blackboard {
            remove_title(&mut labels);
        }
        let strays: Vec<&str> = names
            .iter()
            .zip(&labels)
            .filter(|(_, label)| label.is_none())
            .map(|(top, _)| top.0)
            .collect();
        if !strays.is_empty() {
            let strays = listed(strays);
            self.warnings.push(format!(
                "not named like the rest, so each has a row of its own: {strays}"
            ));
        }

        let mut members: BTreeMap<String, Member> = BTreeMap::new();
        for ((name, top), label) in tops.into_iter().zip(labels) {
            // The whole name, so that a stray cannot join a student whose id is its stem.
            let label = label.unwrap_or_else(|| Label {
                id: name.clone(),
                ..Label::plain(&name, top.is_folder)
            });
            let Member { student, uploads } = members.entry(label.id.clone()).or_default();
            student.late |= label.late;
            if student.id.is_empty() {
                student.name = if label.name.is_empty() {
                    label.id.clone()
                } else {
                    label.name
                };
                student.id = label.id;
            }
            for (below, origin) in top.pieces {
                let name = [label.file.as_str(), &below]
                    .join("/")
                    .trim_matches('/')
                    .to_owned();
                uploads.push(Upload {
                    name,
                    order: label.order,
                    origin,
                });
            }
        }
        self.members = members.into_values().collect();
        if layout == Layout::Blackboard {
            self.members
                .iter_mut()
                .for_each(Member::keep_latest_attempt);
        }
        Ok(())
    }

    /// Gives students their names from the roster, and adds those who sent nothing.
    pub fn add_roster(&mut self, path: &Path) -> Result<()> {
        let sheet = Sheet::read(path)?;
        let students: Vec<&Student> = self.members.iter().map(|member| &member.student).collect();
        let people = People::find(&sheet, &students, &self.layout)?;
        let mut unlisted = Vec::new();
        for (Member { student, .. }, row) in self.members.iter_mut().zip(&people.row_of) {
            match row.map(|row| people.name(&sheet.rows[row])) {
                Some(name) if !name.is_empty() => student.name = name,
                Some(_) => {}
                None => unlisted.push(student.id.clone()),
            }
        }
        if !unlisted.is_empty() {
            let (path, unlisted) = (path.display(), listed(unlisted));
            self.warnings.push(format!(
                "graded, although no row of {path} is theirs alone: {unlisted}"
            ));
        }
        let mut ids: std::collections::HashSet<_> = self
            .members
            .iter()
            .map(|member| member.student.id.clone())
            .collect();
        for row in people.others.iter().map(|&row| &sheet.rows[row]) {
            let (mut id, name) = (people.id(row), people.name(row));
            if !ids.insert(id.clone()) {
                id = format!("{id} (line {})", row.line);
            }
            let name = if name.is_empty() { id.clone() } else { name };
            self.members.push(Member {
                student: Student {
                    id,
                    name,
                    ..Student::default()
                },
                uploads: Vec::new(),
            });
        }
        Ok(())
    }
}

impl Member {
    /// An attempt with only a receipt is still the latest.
    fn keep_latest_attempt(&mut self) {
        let latest = self.uploads.iter().map(|upload| upload.order).max();
        if self
            .uploads
            .extract_if(.., |upload| Some(upload.order) != latest)
            .count()
            > 0
        {
            self.student
                .notes
                .push("earlier attempts were passed over".into());
        }
        self.uploads
            .retain(|upload| !upload.name.is_empty() || upload.order == 0);
    }
}

fn list_folder(folder: &Path) -> Result<BTreeMap<String, Top>> {
    let mut tops = BTreeMap::new();
    for path in files::children(folder)? {
        let bytes = path.file_name().unwrap_or_default().as_bytes();
        let mut name = text::to_utf8(bytes).into_owned();
        while tops.contains_key(&name) {
            // The same letters in two encodings.
            name.insert(0, '_');
        }
        let is_folder = fs::symlink_metadata(&path).reading(&path)?.is_dir();
        tops.insert(
            name,
            Top {
                is_folder,
                pieces: vec![(String::new(), Origin::Disk(path))],
            },
        );
    }
    Ok(tops)
}

/// Both a title and a user name may hold `_`, so the title is what all the names begin with.
fn remove_title(labels: &mut [Option<Label>]) {
    let ids = || labels.iter().flatten().map(|label| label.id.as_str());
    let first = ids().next().unwrap_or_default();
    let mut ends = first.rmatch_indices('_').map(|(place, _)| place + 1);
    let title = ends
        .find(|&end| ids().all(|id| id.len() > end && id.starts_with(&first[..end])))
        .unwrap_or(0);
    labels
        .iter_mut()
        .flatten()
        .for_each(|label| label.id.replace_range(..title, ""));
}
