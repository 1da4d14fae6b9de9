//! Reads one student's files, and the archives among them, within limits. No link is followed.

mod sent_file;
mod tarball;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use self::sent_file::{Quota, SentFile, Storage};
pub use self::tarball::without_tarball_ending;
use super::Assignment;
use super::class::{Upload, Whereabouts};
use super::layout::without_copy_number;
use crate::build::language::Languages;
use crate::build::survey::{self, Kind};
use crate::build::{Files, Folders};
use crate::support::archive::{Archive, ZipEntry};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size};
use crate::support::text::listed;

const MOST_FILES: usize = 5000;
/// Folders and clutter are entries too, so a zip may hold more of them than files.
const MOST_ZIP_ENTRIES: usize = 10 * MOST_FILES;
const MOST_CODE: Size = Size(32 * MIB);
const MOST_ZIPPED: Size = Size(128 * MIB);
/// Of files that are no sources: scripts, binaries, and data that a program may open.
const MOST_OTHER_BYTES: Size = Size(32 * MIB);
const MOST_OTHER_FILES: usize = 1000;
const DEEPEST_ZIP: usize = 3;
const MOST_NOTES: usize = 10;
/// A program does not open these, so they are never unpacked.
const DOCUMENT_EXTENSIONS: [&str; 12] = [
    "pdf", "doc", "docx", "odt", "pages", "ppt", "pptx", "rtf", "mp4", "mov", "mkv", "ipynb",
];

pub struct Collector<'a> {
    languages: &'a Languages,
    scratch: &'a Path,
    cancel: &'a Cancel,
    pub files: Files,
    /// Also those in which no file was kept.
    pub folders: Folders,
    /// The names of files that were not read, or that no program needs.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    files_seen: usize,
    code_quota: Quota,
    zip_quota: Quota,
    other_quota: Quota,
    other_files: usize,
    unpacked_bytes_left: u64,
}

impl<'a> Collector<'a> {
    pub fn new(languages: &'a Languages, scratch: &'a Path, cancel: &'a Cancel) -> Self {
        Self {
            languages,
            scratch,
            cancel,
            files: Files::new(),
            folders: Folders::new(),
            others: Vec::new(),
            notes: Vec::new(),
            files_seen: 0,
            code_quota: Quota::new("code", MOST_CODE),
            zip_quota: Quota::new("zips", MOST_ZIPPED),
            other_quota: Quota::new("files", MOST_OTHER_BYTES),
            other_files: 0,
            unpacked_bytes_left: tarball::MOST_UNPACKED.0,
        }
    }

    /// Of the files that Canvas numbered as copies of one name, keeps the latest, under that name.
    pub fn drop_earlier_copies(&mut self, uploads: &mut Vec<Upload>, assignment: &Assignment) {
        let mut latest: HashMap<String, Option<u128>> = HashMap::new();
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
            .filter_entry(|entry| entry.depth() == 0 || !files::is_clutter(entry.path()));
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
            } else if entry.file_type().is_dir() {
                self.add_folder(Path::new(&name));
            } else {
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
        self.add_folder_of(name, entry.is_folder);
        if entry.is_folder || Path::new(name).ancestors().any(files::is_clutter) {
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

    /// An archive need not list a folder, and may show it only by a file such as `.gitkeep`.
    fn add_folder_of(&mut self, entry_name: &str, is_folder: bool) {
        let path = Path::new(entry_name);
        self.add_folder(if is_folder {
            path
        } else {
            files::parent_of(path)
        });
    }

    fn add_folder(&mut self, folder: &Path) {
        let is_inner = folder.is_relative() && folder.file_name().is_some();
        if is_inner && self.folders.len() < MOST_FILES && !folder.ancestors().any(files::is_clutter)
        {
            self.folders.insert(folder.display().to_string());
        }
    }

    fn pass_over(&mut self, name: &str, why: &str) -> Result<()> {
        self.note_unread(name, why);
        self.count_file()
    }

    fn note_unread(&mut self, name: &str, why: &str) {
        if self.notes.len() < MOST_NOTES {
            let name = listed([name]);
            self.notes.push(format!("{name} {why}, and was not read"));
        }
    }

    fn count_file(&mut self) -> Result<()> {
        self.files_seen += 1;
        if self.files_seen > MOST_FILES {
            return Err(Error::input(format!("sent more than {MOST_FILES} files")));
        }
        Ok(())
    }

    fn add_file(&mut self, mut file: SentFile<'_>) -> Result<()> {
        self.count_file()?;
        if file.extension() == "zip" || without_tarball_ending(file.name).is_some() {
            self.add_archive(file)
        } else if Kind::by_name(file.name, self.languages).is_some() {
            self.code_quota.spend(&file)?;
            let content = file.read(self.scratch)?;
            self.keep(file.name, content);
            Ok(())
        } else {
            self.add_other(file)
        }
    }

    /// A file whose name tells nothing may be a script, a binary, or data.
    fn add_other(&mut self, mut file: SentFile<'_>) -> Result<()> {
        if DOCUMENT_EXTENSIONS.contains(&file.extension().as_str()) {
            self.others.push(file.name.into());
            return Ok(());
        }
        if self.other_files == MOST_OTHER_FILES || self.other_quota.spend(&file).is_err() {
            self.others.push(file.name.into());
            self.note_unread(file.name, "is past the limit on data files");
            return Ok(());
        }
        self.other_files += 1;
        let content = file.read(self.scratch)?;
        let is_program = Kind::of(file.name, &content, self.languages).is_some();
        if is_program || !survey::is_build_product(file.name, &content) {
            self.keep(file.name, content);
        } else {
            self.others.push(file.name.into());
        }
        Ok(())
    }

    /// Two archives may hold different files of one name, and neither may be lost.
    fn keep(&mut self, name: &str, content: Vec<u8>) {
        let mut free_name = name.to_owned();
        while self
            .files
            .get(&free_name)
            .is_some_and(|other| *other != content)
        {
            free_name = format!("again/{free_name}");
        }
        self.files.insert(free_name, content);
    }

    fn add_archive(&mut self, mut file: SentFile<'_>) -> Result<()> {
        self.zip_quota.spend(&file)?;
        let path = file.put_on_disk(self.scratch)?;
        if file.depth == DEEPEST_ZIP {
            let name = listed([file.name]);
            return Err(Error::input(format!(
                "{name} lies more than {DEEPEST_ZIP} zips deep"
            )));
        }
        let outcome = match without_tarball_ending(file.name) {
            Some(folder) => self.add_contents_of_tarball(&path, folder, file.depth + 1),
            None => self.add_contents_of_zip(&file, &path),
        };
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
            if entry.is_folder && entry.safe_path().is_none() {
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

fn joined(folder: &str, name: &str) -> String {
    format!("{folder}/{name}").trim_matches('/').into()
}
