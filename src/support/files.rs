//! Walking, measuring, replacing and removing files.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt as _, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use rustix::fs::Access;
use walkdir::os::unix::MetadataExt;
use walkdir::{DirEntry, WalkDir};

use crate::support::error::{Context, Error, Result};

/// The mode of a folder that is closed to other users.
pub(super) const OWNER_ONLY: u32 = 0o700;
const EXECUTABLE: u32 = 0o755;
/// The mode that any new file asks for. The umask narrows it.
const READ_AND_WRITE: u32 = 0o666;
const DISK_BLOCK: u64 = 4096;

/// What is passed over in a search for tests or sources.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') || is_left_by_a_tool(name)
}

/// What operating systems, editors and archivers leave beside users' files.
fn is_left_by_a_tool(name: &str) -> bool {
    const NAMES: [&str; 6] = [
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
        ".DS_Store",
        ".gitkeep",
    ];
    name.starts_with("._")
        || name.ends_with('~')
        || NAMES.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

/// Whether a folder holds other people's code, or what builds leave.
pub fn is_tool_folder(path: &Path) -> bool {
    const FOLDERS: [&str; 6] = [
        "node_modules",
        "venv",
        "site-packages",
        "CMakeFiles",
        "target/debug",
        "target/release",
    ];
    FOLDERS.iter().any(|folder| path.ends_with(folder))
}

/// What is never read among a student's files.
pub fn is_clutter(path: &Path) -> bool {
    is_litter(&name_of(path)) || is_tool_folder(path)
}

/// The path in its plainest spelling, unless it leads out of the folder that it starts from.
pub fn inner_path(name: &str) -> Option<PathBuf> {
    if name.contains('\0') {
        return None;
    }
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir | Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(path)
}

pub fn is_named_like_a_zip(path: &Path) -> bool {
    extension_of(path).eq_ignore_ascii_case("zip") && !path.is_dir()
}

pub fn name_of(path: &Path) -> String {
    lossy(path.file_name().unwrap_or(path.as_os_str()))
}

pub fn stem_of(path: &Path) -> String {
    lossy(path.file_stem().unwrap_or_default())
}

pub fn extension_of(path: &Path) -> String {
    lossy(path.extension().unwrap_or_default())
}

/// `path` from `root` on, for showing and matching.
pub fn relative(path: &Path, root: &Path) -> String {
    let below_root = path.strip_prefix(root).unwrap_or(path);
    lossy(below_root.as_os_str())
}

fn lossy(name: &OsStr) -> String {
    name.to_string_lossy().into_owned()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// The entries of a folder in natural order, without litter. A missing folder has none.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if !folder.is_dir() {
        return Ok(found);
    }
    for entry in walk_in_natural_order(folder).max_depth(1) {
        let entry = entry.reading(folder)?;
        if !is_litter_entry(&entry) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Follow,
    PassOver,
}

/// The regular files below a folder in natural order, without litter.
pub fn descendants(folder: &Path, links: Links) -> Result<Vec<PathBuf>> {
    let walk = walk_in_natural_order(folder).follow_links(links == Links::Follow);
    let mut found = Vec::new();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| !is_litter_entry(entry))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => return Err(unreadable_entry(error, folder)),
        }
    }
    Ok(found)
}

/// The files and folders below a folder, hidden ones included. Links are followed.
pub fn whole_tree(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = walk_in_natural_order(folder).follow_links(true);
    let is_wanted = |entry: &DirEntry| !is_left_by_a_tool(&name_of(entry.path()));
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| unreadable_entry(error, folder))?;
        if entry.file_type().is_file() || entry.file_type().is_dir() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

fn unreadable_entry(error: walkdir::Error, folder: &Path) -> Error {
    let path = error.path().unwrap_or(folder).to_owned();
    let message = match error.into_io_error() {
        None => "this link leads to a folder above it",
        Some(_) if path.is_symlink() && !path.exists() => "this link leads nowhere",
        Some(cause) => return Error::of_reading(&path, cause),
    };
    Error::in_file(&path, message).with_help("mend the link, or remove it")
}

/// The paths from `root` on of all that is below it but folders, hidden files included.
pub fn all_names_below(root: &Path) -> Vec<PathBuf> {
    let mut names = Vec::new();
    for entry in WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if !entry.file_type().is_dir()
            && let Ok(name) = entry.path().strip_prefix(root)
        {
            names.push(name.to_owned());
        }
    }
    names
}

fn is_litter_entry(entry: &DirEntry) -> bool {
    is_litter(&entry.file_name().to_string_lossy())
}

fn walk_in_natural_order(folder: &Path) -> WalkDir {
    WalkDir::new(folder).min_depth(1).sort_by(natural_order)
}

/// Puts `2.in` before `10.in`.
fn natural_order(left: &DirEntry, right: &DirEntry) -> Ordering {
    let left = left.file_name().to_string_lossy();
    let right = right.file_name().to_string_lossy();
    natord::compare(&left, &right).then_with(|| left.cmp(&right))
}

/// The disk space below a folder. Each entry counts as a block at least, so empty files are not
/// free. A tree with a part that cannot be looked into counts as endless.
pub fn disk_usage(folder: &Path) -> u64 {
    let mut total: u64 = 0;
    let mut linked_inodes = HashSet::new();
    for entry in WalkDir::new(folder).min_depth(1) {
        let size = match entry.and_then(|entry| entry.metadata()) {
            // Another name for a file that has been counted.
            Ok(metadata) if metadata.nlink() > 1 && !linked_inodes.insert(metadata.ino()) => {
                DISK_BLOCK
            }
            Ok(metadata) => metadata.len().max(DISK_BLOCK),
            Err(error) if may_hide_files(&error) => u64::MAX,
            Err(_) => 0,
        };
        total = total.saturating_add(size);
    }
    total
}

fn may_hide_files(error: &walkdir::Error) -> bool {
    match error.io_error().map(io::Error::kind) {
        // A running program has removed or replaced it.
        Some(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => false,
        // Nothing can have been put in a folder that is closed to writing too.
        Some(io::ErrorKind::PermissionDenied) => error.path().is_none_or(|folder| {
            rustix::fs::access(folder, Access::WRITE_OK | Access::EXEC_OK).is_ok()
        }),
        _ => true,
    }
}

/// Removes a tree however deep it is, and even if a program made parts of it unreadable.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    let mut inner_folders = remove_files_in(root)?;
    if inner_folders.is_empty() {
        return fs::remove_dir(root);
    }
    // Each folder is moved up before it is emptied, so that no path grows too long.
    let yard = tempfile::tempdir_in(root)?.keep();
    let mut waiting = Vec::new();
    for number in 0_u64.. {
        if let Some(folder) = inner_folders.pop() {
            let moved = yard.join(number.to_string());
            fs::set_permissions(&folder, Permissions::from_mode(OWNER_ONLY))?;
            fs::rename(&folder, &moved)?;
            waiting.push(moved);
        } else if let Some(folder) = waiting.pop() {
            inner_folders = remove_files_in(&folder)?;
        } else {
            break;
        }
    }
    fs::remove_dir_all(root)
}

/// Empty folders go too. Gives the others.
fn remove_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY))?;
    let mut inner_folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir(&path).is_err() {
            inner_folders.push(path);
        }
    }
    Ok(inner_folders)
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(parent_of(path)).writing(path)?;
    fs::write(path, content).writing(path)
}

/// Whether both paths lead to one file, by whatever links.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.metadata(), other.metadata()) {
        (Ok(one), Ok(other)) => one.dev() == other.dev() && one.ino() == other.ino(),
        _ => false,
    }
}

pub fn is_executable_mode(mode: u32) -> bool {
    const OWNER_EXECUTES: u32 = 0o100;
    mode & OWNER_EXECUTES != 0
}

/// Whether a file that starts with these bytes is a compiled program or library. Four are enough.
pub fn is_machine_code(start: &[u8]) -> bool {
    const ELF: &[u8] = b"\x7fELF";
    const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
    start.starts_with(ELF) || start.starts_with(MACH_O)
}

pub fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(EXECUTABLE)).writing(path)
}

/// Replaces a file so that a reader, or a crash, sees either all of the old content or all of the
/// new.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let old_permissions = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Some(metadata.permissions()),
        Ok(_) => {
            // A device or pipe must be written, not replaced.
            let mut device = File::options().write(true).open(path).writing(path)?;
            return fill(&mut device).writing(path);
        }
        Err(_) => None,
    };
    // If the path is a link, the link stays and the file behind it is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace_with_draft(&target, old_permissions, fill).writing(path)
}

fn replace_with_draft(
    target: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = parent_of(target);
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new()
        .prefix(".judge-")
        .permissions(Permissions::from_mode(READ_AND_WRITE))
        .tempfile_in(folder)?;

    let mut writer = BufWriter::new(draft.as_file());
    fill(&mut writer)?;
    writer.flush()?;
    drop(writer);

    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_data()?;
    draft.persist(target)?;
    Ok(())
}

/// Makes sure that files can be written in a folder that the user named, creating it if need be.
pub fn ensure_writable(folder: &Path) -> Result<()> {
    let trial = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    if let Err(cause) = trial {
        let message = format!("cannot write in {}: {cause}", folder.display());
        return Err(Error::input(message).with_help("choose another place"));
    }
    Ok(())
}
