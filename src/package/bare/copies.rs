//! Tells the copies that `gen` wrote into a problem's own folder from the tests themselves.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{FILES_EXTENSION, subfolders};
use crate::support::error::Result;
use crate::support::files;

/// It holds the name of its folder, so a folder that is renamed is an ordinary one again.
const MARK: &str = ".judge-copies";

pub fn mark_folder(folder: &Path) -> Result<()> {
    files::write(&folder.join(MARK), files::name_of(folder))
}

/// The marked folders between `root` and these files below it.
pub fn folders_among(root: &Path, paths: &[PathBuf]) -> HashSet<PathBuf> {
    let mut folders = subfolders(root, paths);
    folders.retain(|folder| is_marked(folder));
    folders
}

/// The test that a file in a marked folder would be a copy of.
pub fn original_of(path: &Path, marked: &Path) -> String {
    let is_files_folder = |above: &&Path| files::extension_of(above) == FILES_EXTENSION;
    let part_of_test = path.ancestors().find(is_files_folder).unwrap_or(path);
    files::relative(&part_of_test.with_extension(""), marked)
}

fn is_marked(folder: &Path) -> bool {
    let mark = folder.join(MARK);
    mark.is_file() && fs::read_to_string(mark).is_ok_and(|name| name == files::name_of(folder))
}
