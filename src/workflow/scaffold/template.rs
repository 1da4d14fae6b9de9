//! The files that are embedded in the binary, and how they are written out.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::support::error::{Context, Error, Result};
use crate::support::files;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The files to write, each with its content.
pub type Planned = Vec<(PathBuf, Vec<u8>)>;

/// A file or folder that is embedded, and its place in what is written.
pub struct Template {
    pub folder: &'static Dir<'static>,
    pub source: String,
    pub place: &'static str,
}

impl Template {
    pub fn new(source: &str, place: &'static str) -> Self {
        Self {
            folder: &TEMPLATES,
            source: source.to_owned(),
            place,
        }
    }
}

pub fn files_of(folder: &Path, parts: &[Template]) -> Planned {
    let mut planned = Vec::new();
    for part in parts {
        for template in template_files(part.folder) {
            if let Ok(rest) = template.path().strip_prefix(&part.source) {
                // Collected anew, since joining an empty path leaves a slash at the end.
                let path: PathBuf = folder.join(part.place).join(rest).components().collect();
                planned.push((path, template.contents().to_vec()));
            }
        }
    }
    planned
}

/// Writes nothing if any of the files is there already.
pub fn write_new(planned: Planned) -> Result<Vec<PathBuf>> {
    if let Some((path, _)) = planned
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        let error = Error::in_file(path, "is there already, so nothing was written");
        return Err(error.with_help("choose a new folder"));
    }
    for (path, _) in &planned {
        files::ensure_writable(files::parent_of(path))?;
    }
    for (path, content) in &planned {
        File::create_new(path)
            .writing(path)?
            .write_all(content)
            .writing(path)?;
        if content.starts_with(b"#!") {
            files::make_executable(path)?;
        }
    }
    Ok(planned.into_iter().map(|(path, _)| path).collect())
}

/// A folder's own files come before those of the folders in it.
fn template_files(folder: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    // Checking the templates may have left caches among them.
    let is_wanted = |entry: &&DirEntry<'_>| !files::is_litter(&files::name_of(entry.path()));
    let entries = || folder.entries().iter().filter(is_wanted);
    let mut found: Vec<_> = entries().filter_map(DirEntry::as_file).collect();
    for inner in entries().filter_map(DirEntry::as_dir) {
        found.extend(template_files(inner));
    }
    found
}
