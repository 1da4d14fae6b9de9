//! Walking, measuring, replacing and removing files.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::error::{Context, Result};

/// What operating systems, editors and archivers leave beside users' files.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    name.starts_with('.')
        || name.ends_with('~')
        || NAMES.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `path` from `root` on, for showing and matching.
pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The entries of a folder in natural order, without litter. A missing folder has none.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = walk(folder, false).max_depth(1).into_iter();
    let paths: io::Result<Vec<_>> = entries.map(|entry| Ok(entry?.into_path())).collect();
    Ok(paths
        .reading(folder)?
        .into_iter()
        .filter(|path| !is_litter(&name_of(path)))
        .collect())
}

/// The regular files below a folder in natural order, without litter. Links count only if followed.
pub fn descendants(folder: &Path, follow_links: bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let entries = walk(folder, follow_links).into_iter();
    for entry in entries.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let culprit = entry
            .as_ref()
            .err()
            .and_then(|error| error.path())
            .unwrap_or(folder)
            .to_owned();
        let entry = entry.reading(&culprit)?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

fn walk(folder: &Path, follow_links: bool) -> WalkDir {
    WalkDir::new(folder)
        .min_depth(1)
        .follow_links(follow_links)
        .sort_by(|a, b| {
            let (a, b) = (
                a.file_name().to_string_lossy(),
                b.file_name().to_string_lossy(),
            );
            natord::compare(&a, &b).then_with(|| a.cmp(&b))
        })
}

/// The disk space below a folder. Each entry counts as a block at least, so empty files are not free.
pub fn disk_usage(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries
        .map(|entry| {
            entry
                .metadata()
                .map_or(0, |metadata| metadata.len())
                .max(4096)
        })
        .sum()
}

/// Removes a tree even if a program made parts of it unreadable.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    fs::remove_dir_all(root).or_else(|_| {
        let mut folders = vec![root.to_owned()];
        while let Some(folder) = folders.pop() {
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            let entries = fs::read_dir(&folder)?.flatten();
            folders.extend(
                entries
                    .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
                    .map(|e| e.path()),
            );
        }
        fs::remove_dir_all(root)
    })
}

pub fn parent_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(parent_of(path))
        .and_then(|()| fs::write(path, content))
        .writing(path)
}

pub fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755)).writing(path)
}

/// Replaces a file so that a reader, or a crash, sees either all of the old content or all of the new.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
        {
            // A device or pipe must be written, not replaced.
            return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(parent_of(&target))?;
        let mode = Permissions::from_mode(0o666);
        let draft = tempfile::Builder::new()
            .prefix(".judge-")
            .permissions(mode)
            .tempfile_in(parent_of(&target))?;
        let mut writer = io::BufWriter::new(draft.as_file());
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        existing
            .iter()
            .try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_data()?;
        draft.persist(&target)?;
        Ok(())
    };
    attempt().writing(path)
}
