//! Reads one student's files, and the zips among them, within limits. No link is followed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::class::{Origin, Upload};
use super::layout::without_copy_number;
use super::{Assignment, listed};
use crate::build::language::Languages;
use crate::support::archive::Archive;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size};

const MOST_FILES: usize = 5000;
const MOST_CODE: Size = Size(32 * MIB);
const MOST_ZIPPED: Size = Size(128 * MIB);
const DEEPEST_ZIP: usize = 3;
const HEADERS: [&str; 7] = ["h", "hpp", "hh", "hxx", "inc", "tpp", "ipp"];
/// Other people's code, and what builds leave.
const TOOL_FOLDERS: [&str; 6] = [
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target/debug",
    "target/release",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// With the id of its language.
    Source(String),
    Header,
    Executable,
}

#[derive(Debug)]
pub struct Code {
    pub name: String,
    pub kind: Kind,
    pub content: Vec<u8>,
}

pub struct Collector<'a> {
    languages: &'a Languages,
    scratch: &'a Path,
    cancel: &'a Cancel,
    pub code: Vec<Code>,
    /// The names of files that are no code.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    files: usize,
    code_bytes: u64,
    zipped_bytes: u64,
    /// Spent on looking into files whose names do not tell what they are.
    probed_bytes: u64,
}

/// Puts a file's content on disk, if it is not there yet, and says where.
type Fetch<'a> = &'a mut dyn FnMut(&Path) -> Result<PathBuf>;

impl<'a> Collector<'a> {
    pub fn new(languages: &'a Languages, scratch: &'a Path, cancel: &'a Cancel) -> Self {
        let (code, others, notes, files, code_bytes, zipped_bytes, probed_bytes) =
            Default::default();
        Self {
            languages,
            scratch,
            cancel,
            code,
            others,
            notes,
            files,
            code_bytes,
            zipped_bytes,
            probed_bytes,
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
            self.notes.push(format!(
                "an earlier copy of {} was passed over",
                listed([earlier.name])
            ));
        }
    }

    /// An error is about this student's files alone, unless it is an interruption.
    pub fn add(&mut self, upload: &Upload, class: Option<&mut Archive>) -> Result<()> {
        match (&upload.origin, class) {
            (Origin::Disk(path), _) => self.add_from_disk(&upload.name, path),
            (Origin::Zipped(entry), Some(class)) => self.add_entry(&upload.name, class, entry, 0),
            (Origin::Zipped(_), None) => Err(Error::host("the zip of the class is not open")),
        }
    }

    fn add_from_disk(&mut self, name: &str, root: &Path) -> Result<()> {
        let walk = WalkDir::new(root)
            .follow_root_links(false)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path())) {
            let entry = entry.reading(root)?;
            let name = joined(name, &files::relative(entry.path(), root));
            if entry.file_type().is_file() {
                let size = entry.metadata().reading(entry.path())?.len();
                self.add_file(&name, size, 0, &mut |_| Ok(entry.path().to_owned()))?;
            } else if !entry.file_type().is_dir() {
                let name = if name.is_empty() {
                    files::name_of(root)
                } else {
                    name
                };
                self.pass_over(&name, "is a link or a special file")?;
            }
        }
        Ok(())
    }

    fn add_entry(
        &mut self,
        name: &str,
        zip: &mut Archive,
        entry: &crate::support::archive::ZipEntry,
        depth: usize,
    ) -> Result<()> {
        if entry.safe_path().is_none() || name.split('/').any(|part| part == "..") {
            self.pass_over(&entry.name, "leads outside its zip")
        } else if Path::new(name).ancestors().any(is_clutter) {
            Ok(())
        } else if entry.is_link {
            self.pass_over(name, "is a link")
        } else {
            self.add_file(name, entry.size, depth, &mut |place| {
                zip.unpack_entry(entry, place).map(|()| place.into())
            })
        }
    }

    fn pass_over(&mut self, name: &str, why: &str) -> Result<()> {
        if self.notes.len() < 10 {
            self.notes
                .push(format!("{} {why}, and was not read", listed([name])));
        }
        self.count_file()
    }

    fn count_file(&mut self) -> Result<()> {
        self.files += 1;
        if self.files > MOST_FILES {
            Err(Error::input(format!("sent more than {MOST_FILES} files")))
        } else {
            Ok(())
        }
    }

    fn add_file(&mut self, name: &str, size: u64, depth: usize, fetch: Fetch<'_>) -> Result<()> {
        self.count_file()?;
        let extension = files::extension_of(Path::new(name)).to_lowercase();
        let place = self.scratch.join(depth.to_string());
        let spend = |spent: &mut u64, most: Size, what: &str| {
            *spent = spent.saturating_add(size);
            let error = || {
                Error::input(format!(
                    "{} takes the student's {what} over the limit of {most}",
                    listed([name])
                ))
            };
            if *spent > most.0 {
                Err(error())
            } else {
                Ok(())
            }
        };
        if extension == "zip" {
            spend(&mut self.zipped_bytes, MOST_ZIPPED, "zips")?;
            return self.add_zip(name, &fetch(&place)?, depth);
        }
        let language = self
            .languages
            .of_file(Path::new(name))
            .map(|language| Kind::Source(language.id.clone()));
        let known = language.or(HEADERS
            .contains(&extension.as_str())
            .then_some(Kind::Header));
        let may_be_binary = matches!(extension.as_str(), "" | "out" | "bin");
        if known.is_some() {
            spend(&mut self.code_bytes, MOST_CODE, "code")?;
        } else if (size > MIB && !may_be_binary)
            || spend(&mut self.probed_bytes, MOST_CODE, "files").is_err()
        {
            self.others.push(name.into());
            return Ok(());
        }
        let (path, mut content) = (fetch(&place)?, Vec::new());
        File::open(&path)
            .and_then(|file| file.take(size).read_to_end(&mut content))
            .reading(&path)?;
        let is_makefile = files::name_of(Path::new(name))
            .to_lowercase()
            .ends_with("makefile");
        let runs = (content.starts_with(b"#!") && !is_makefile)
            || (may_be_binary && content.starts_with(b"\x7fELF"));
        match known.or(runs.then_some(Kind::Executable)) {
            Some(kind) => self.code.push(Code {
                name: name.into(),
                kind,
                content,
            }),
            None => self.others.push(name.into()),
        }
        Ok(())
    }

    /// A zip stands for a folder of its name.
    fn add_zip(&mut self, name: &str, path: &Path, depth: usize) -> Result<()> {
        if depth == DEEPEST_ZIP {
            return Err(Error::input(format!(
                "{} lies more than {DEEPEST_ZIP} zips deep",
                listed([name])
            )));
        }
        let folder = Path::new(name).with_extension("").display().to_string();
        let outcome = Archive::open(path, 10 * MOST_FILES, self.cancel).and_then(|mut zip| {
            let entries = std::mem::take(&mut zip.entries);
            let mut stored = entries.iter().filter(|entry| !entry.is_folder);
            stored.try_for_each(|entry| {
                let inner = entry
                    .safe_path()
                    .map_or(entry.name.clone(), |path| path.display().to_string());
                self.add_entry(&joined(&folder, &inner), &mut zip, entry, depth + 1)
            })
        });
        if path.starts_with(self.scratch) {
            let _ = fs::remove_file(path);
        }
        outcome.map_err(|error| error.relocated(path, Path::new(name)))
    }
}

fn is_clutter(path: &Path) -> bool {
    files::is_litter(&files::name_of(path))
        || TOOL_FOLDERS.iter().any(|folder| path.ends_with(folder))
}

fn joined(folder: &str, name: &str) -> String {
    format!("{folder}/{name}").trim_matches('/').into()
}
