//! Reads the files that make up a program.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use memchr::memmem;
use walkdir::{DirEntry, WalkDir};

use super::language::Language;
use super::{BuildError, Source};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Links};
use crate::support::parallel::lock;
use crate::support::quantities::{MIB, Size};
use crate::support::text;

const LARGEST_PROGRAM: Size = Size(256 * MIB);
const MOST_FILES: usize = 2000;

/// Contents by relative path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Relative paths. A Makefile may count on a folder such as `obj`, though no source lies in it.
pub type Folders = BTreeSet<String>;

/// None if `path` is a file.
pub fn folders_in(path: &Path) -> Folders {
    let is_wanted =
        |entry: &DirEntry| entry.file_type().is_dir() && !files::is_clutter(entry.path());
    let walk = WalkDir::new(path).min_depth(1).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(is_wanted).flatten();
    entries
        .take(MOST_FILES)
        .map(|entry| files::relative(entry.path(), path))
        .collect()
}

/// Passes over any folder that a file is in the way of.
pub fn make_folders(folders: &Folders, root: &Path) {
    for folder in folders {
        let _ = fs::create_dir_all(root.join(folder));
    }
}

/// The file or folder of a source, without anything that its problem adds.
pub fn own_files(source: &Source) -> Result<Files, BuildError> {
    if let Some(text) = &source.text {
        let name = files::name_of(&source.path);
        return Ok(Files::from([(name, text.as_bytes().to_vec())]));
    }
    // Links inside a submission's folder are passed over, because they could lead to the answers.
    let links = if source.is_tool {
        Links::Follow
    } else {
        Links::PassOver
    };
    file_or_folder(&source.path, links)
}

/// The folders that problems lay over submissions. Each is read once, so that all submissions get
/// the same files even if those are edited meanwhile.
#[derive(Default)]
pub struct IncludedFolders(Mutex<HashMap<PathBuf, Files>>);

impl IncludedFolders {
    /// Those of the first of the languages that has any, or else the default ones.
    pub fn files_for(&self, source: &Source, languages: &[&Language]) -> Result<Files, BuildError> {
        let includes = &source.build_rules.includes;
        let own = languages
            .iter()
            .find_map(|language| includes.get(&language.id));
        let Some(folder) = own.or(includes.get("default")) else {
            return Ok(Files::new());
        };
        let mut known = lock(&self.0);
        if !known.contains_key(folder) {
            known.insert(folder.clone(), file_or_folder(folder, Links::Follow)?);
        }
        Ok(known[folder].clone())
    }
}

/// The files that a problem provides, by their paths in `folder`.
pub fn provided_files(folder: &Path) -> Result<Files> {
    file_or_folder(folder, Links::Follow).map_err(BuildError::into_cause)
}

fn file_or_folder(path: &Path, links: Links) -> Result<Files, BuildError> {
    if !path.is_dir() {
        let content = file(path).map_err(BuildError::Unrecognised)?;
        return Ok(Files::from([(files::name_of(path), content)]));
    }
    let mut members = files::descendants(path, links)?;
    // A program may well need its `node_modules`.
    members.retain(|member| {
        let mut above = member.strip_prefix(path).unwrap_or(member).ancestors();
        !above.any(|folder| files::is_tool_folder(folder) && !folder.ends_with("node_modules"))
    });
    let metadata = members.iter().flat_map(|member| member.metadata());
    let size: u64 = metadata.map(|metadata| metadata.len()).sum();
    if members.len() > MOST_FILES || size > LARGEST_PROGRAM.0 {
        return Err(BuildError::Unrecognised(too_large(path)));
    }
    let mut contents = Files::new();
    for member in members {
        contents.insert(files::relative(&member, path), file(&member)?);
    }
    Ok(contents)
}

pub fn file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    if file.metadata().reading(path)?.len() > LARGEST_PROGRAM.0 {
        return Err(too_large(path));
    }
    // A pipe or a device has no size until it is read.
    let mut content = Vec::new();
    file.take(LARGEST_PROGRAM.0 + 1)
        .read_to_end(&mut content)
        .reading(path)?;
    if content.len() as u64 > LARGEST_PROGRAM.0 {
        return Err(too_large(path));
    }
    Ok(content)
}

fn too_large(path: &Path) -> Error {
    let message = format!("a program may have at most {MOST_FILES} files and {LARGEST_PROGRAM}");
    Error::in_file(path, message)
}

/// A source without the marks of the editor that saved it, such as a BOM or CRLF.
pub fn cleaned(content: &[u8]) -> Vec<u8> {
    let mut clean = Vec::new();
    // Reading from memory cannot fail.
    let _ = text::Clean::new(content).read_to_end(&mut clean);
    clean
}

pub struct PreparedSource {
    pub code: Vec<u8>,
    /// The name of the encoding that it was taken to be in, if it had to be converted.
    pub converted_from: Option<&'static str>,
}

/// A source that is clean, and in UTF-8 unless the compiler can read it as it is.
pub fn as_the_compiler_needs(content: &[u8], language: &Language) -> PreparedSource {
    let clean = cleaned(content);
    if language.any_encoding || declares_legacy_encoding(&clean) {
        return PreparedSource {
            code: clean,
            converted_from: None,
        };
    }
    let decoded = text::decode(&clean);
    PreparedSource {
        converted_from: decoded.legacy_encoding(),
        code: decoded.text.into_owned().into_bytes(),
    }
}

/// Python obeys a comment such as `# coding: latin-1` in the first two lines.
fn declares_legacy_encoding(code: &[u8]) -> bool {
    for line in code.split(|&byte| byte == b'\n').take(2) {
        if !line.starts_with(b"#") {
            continue;
        }
        let comment = line.to_ascii_lowercase();
        let says = |word: &[u8]| memmem::find(&comment, word).is_some();
        if (says(b"coding:") || says(b"coding=")) && !says(b"utf") {
            return true;
        }
    }
    false
}
