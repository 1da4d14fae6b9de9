//! Reads one student's files, and the zips among them, within limits. No link is followed.

mod sent_file;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use self::sent_file::{Quota, SentFile, Storage};
use super::class::{Upload, Whereabouts};
use super::layout::without_copy_number;
use super::{Assignment, listed};
use crate::build::analysis::{self, Grammar};
use crate::build::language::Languages;
use crate::support::archive::{Archive, ZipEntry};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size};

const MOST_FILES: usize = 5000;
/// Folders and clutter are entries too, so a zip may hold more of them than files.
const MOST_ZIP_ENTRIES: usize = 10 * MOST_FILES;
const MOST_CODE: Size = Size(32 * MIB);
const MOST_ZIPPED: Size = Size(128 * MIB);
const LARGEST_SCRIPT: Size = Size(MIB);
const DEEPEST_ZIP: usize = 3;
const MOST_NOTES: usize = 10;
/// These hold other people's code, or what builds leave.
const TOOL_FOLDERS: [&str; 6] = [
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target/debug",
    "target/release",
];

#[derive(Debug, Clone, PartialEq)]
pub enum CodeKind {
    /// Holds the id of its language.
    Source(String),
    Header,
    Executable,
}

/// A file that may be part of a program.
#[derive(Debug)]
pub struct CodeFile {
    pub name: String,
    pub kind: CodeKind,
    pub grammar: Option<Grammar>,
    pub content: Vec<u8>,
}

pub struct Collector<'a> {
    languages: &'a Languages,
    scratch: &'a Path,
    cancel: &'a Cancel,
    pub code: Vec<CodeFile>,
    /// The names of files that are no code.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    files_seen: usize,
    code_quota: Quota,
    zip_quota: Quota,
    /// Is spent on looking into files whose names do not tell what they are.
    probe_quota: Quota,
}

impl<'a> Collector<'a> {
    pub fn new(languages: &'a Languages, scratch: &'a Path, cancel: &'a Cancel) -> Self {
        Self {
            languages,
            scratch,
            cancel,
            code: Vec::new(),
            others: Vec::new(),
            notes: Vec::new(),
            files_seen: 0,
            code_quota: Quota::new("code", MOST_CODE),
            zip_quota: Quota::new("zips", MOST_ZIPPED),
            probe_quota: Quota::new("files", MOST_CODE),
        }
    }

    /// Of the files that Canvas numbered as copies of one name, keeps the latest, under that name.
    pub fn drop_earlier_copies(&mut self, uploads: &mut Vec<Upload>, assignment: &Assignment) {
        let mut latest: HashMap<String, u128> = HashMap::new();
        for upload in uploads.iter_mut() {
            let plain = without_copy_number(&upload.name);
            // In `part-2.py` the number may be what tells the problem.
            let claimants = assignment.claimants(&upload.name);
            if claimants.is_empty() || claimants == assignment.claimants(&plain) {
                upload.name = plain;
            }
            let order = latest.entry(upload.name.clone()).or_default();
            *order = upload.order.max(*order);
        }
        for earlier in uploads.extract_if(.., |upload| upload.order < latest[&upload.name]) {
            let name = listed([earlier.name]);
            self.notes
                .push(format!("an earlier copy of {name} was passed over"));
        }
    }

    /// An error is about this student's files alone, unless it is an interruption.
    pub fn add(&mut self, upload: &Upload, class: Option<&mut Archive>) -> Result<()> {
        match (&upload.whereabouts, class) {
            (Whereabouts::Disk(path), _) => self.add_from_disk(&upload.name, path),
            (Whereabouts::Zipped(entry), Some(class)) => {
                self.add_entry(&upload.name, class, entry, 0)
            }
            (Whereabouts::Zipped(_), None) => Err(Error::host("the zip of the class is not open")),
        }
    }

    fn add_from_disk(&mut self, root_name: &str, root: &Path) -> Result<()> {
        let entries = WalkDir::new(root)
            .follow_root_links(false)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path()));
        for entry in entries {
            let entry = entry.reading(root)?;
            let mut name = joined(root_name, &files::relative(entry.path(), root));
            if entry.file_type().is_file() {
                self.add_file(SentFile {
                    name: &name,
                    size: entry.metadata().reading(entry.path())?.len(),
                    depth: 0,
                    storage: Storage::Disk(entry.path()),
                })?;
            } else if !entry.file_type().is_dir() {
                if name.is_empty() {
                    name = files::name_of(root);
                }
                self.pass_over(&name, "is a link or a special file")?;
            }
        }
        Ok(())
    }

    fn add_entry(
        &mut self,
        name: &str,
        zip: &mut Archive,
        entry: &ZipEntry,
        depth: usize,
    ) -> Result<()> {
        if entry.has_overlong_name() {
            return self.pass_over(&entry.name, "has too long a name");
        }
        if entry.safe_path().is_none() || name.split('/').any(|part| part == "..") {
            return self.pass_over(&entry.name, "leads outside its zip");
        }
        if Path::new(name).ancestors().any(is_clutter) {
            return Ok(());
        }
        if entry.is_link {
            return self.pass_over(name, "is a link");
        }
        self.add_file(SentFile {
            name,
            size: entry.size,
            depth,
            storage: Storage::Zip(zip, entry),
        })
    }

    fn pass_over(&mut self, name: &str, why: &str) -> Result<()> {
        if self.notes.len() < MOST_NOTES {
            let name = listed([name]);
            self.notes.push(format!("{name} {why}, and was not read"));
        }
        self.count_file()
    }

    fn count_file(&mut self) -> Result<()> {
        self.files_seen += 1;
        if self.files_seen > MOST_FILES {
            return Err(Error::input(format!("sent more than {MOST_FILES} files")));
        }
        Ok(())
    }

    fn add_file(&mut self, file: SentFile<'_>) -> Result<()> {
        self.count_file()?;
        let path = Path::new(file.name);
        if file.extension() == "zip" {
            self.add_zip(file)
        } else if let Some(language) = self.languages.of_file(path) {
            self.add_code(
                file,
                CodeKind::Source(language.id.clone()),
                language.grammar,
            )
        } else if analysis::is_header(path) {
            self.add_code(file, CodeKind::Header, Some(Grammar::Cpp))
        } else {
            self.add_unknown(file)
        }
    }

    fn add_code(
        &mut self,
        mut file: SentFile<'_>,
        kind: CodeKind,
        grammar: Option<Grammar>,
    ) -> Result<()> {
        self.code_quota.spend(&file)?;
        self.code.push(CodeFile {
            name: file.name.into(),
            kind,
            grammar,
            content: file.read(self.scratch)?,
        });
        Ok(())
    }

    /// A file whose name tells nothing may still be a script or a binary.
    fn add_unknown(&mut self, mut file: SentFile<'_>) -> Result<()> {
        let may_run = file.may_be_binary() || file.size <= LARGEST_SCRIPT.0;
        if may_run && self.probe_quota.spend(&file).is_ok() {
            let content = file.read(self.scratch)?;
            if file.is_executable(&content) {
                self.code.push(CodeFile {
                    name: file.name.into(),
                    kind: CodeKind::Executable,
                    grammar: None,
                    content,
                });
                return Ok(());
            }
        }
        self.others.push(file.name.into());
        Ok(())
    }

    fn add_zip(&mut self, mut file: SentFile<'_>) -> Result<()> {
        self.zip_quota.spend(&file)?;
        let path = file.put_on_disk(self.scratch)?;
        if file.depth == DEEPEST_ZIP {
            let name = listed([file.name]);
            return Err(Error::input(format!(
                "{name} lies more than {DEEPEST_ZIP} zips deep"
            )));
        }
        let outcome = self.add_contents_of_zip(&file, &path);
        if path.starts_with(self.scratch) {
            let _ = fs::remove_file(&path);
        }
        outcome.map_err(|error| error.relocated(&path, Path::new(file.name)))
    }

    /// A zip stands for a folder of its name.
    fn add_contents_of_zip(&mut self, file: &SentFile<'_>, path: &Path) -> Result<()> {
        let folder = Path::new(file.name)
            .with_extension("")
            .display()
            .to_string();
        let mut zip = Archive::open(path, MOST_ZIP_ENTRIES, self.cancel)?;
        for entry in std::mem::take(&mut zip.entries) {
            if entry.is_folder {
                continue;
            }
            let inner_name = match entry.safe_path() {
                Some(path) => path.display().to_string(),
                None => entry.name.clone(),
            };
            self.add_entry(
                &joined(&folder, &inner_name),
                &mut zip,
                &entry,
                file.depth + 1,
            )?;
        }
        Ok(())
    }
}

fn is_clutter(path: &Path) -> bool {
    files::is_litter(&files::name_of(path))
        || TOOL_FOLDERS.iter().any(|folder| path.ends_with(folder))
}

fn joined(folder: &str, name: &str) -> String {
    format!("{folder}/{name}").trim_matches('/').into()
}
