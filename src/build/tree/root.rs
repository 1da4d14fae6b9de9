//! Finds the folder that is the top of a student's project, among those that they packed it in.

use std::path::{Path, PathBuf};

use super::submitted::Match;
use super::{MAKEFILES, rivals_of};
use crate::build::StaffRules;
use crate::build::language::Languages;
use crate::build::projects::MANIFESTS;
use crate::build::read::Files;
use crate::build::survey::Kind;
use crate::support::files;

/// A build command may read these too.
const BUILD_FILES: [&str; 4] = ["CMakeLists.txt", "pom.xml", "build.gradle", "package.json"];
/// These lie inside a project, and not round it.
const INNER_FOLDERS: [&str; 5] = ["src", "source", "include", "lib", "app"];

/// Each sign counts only if there is none of those before it.
pub fn find(
    sent: &Files,
    matches: &[Match],
    provided: &Files,
    rules: &StaffRules,
    languages: &Languages,
) -> PathBuf {
    if let Some(first) = matches.first() {
        let sent = Path::new(&first.sent);
        return above(sent, &first.wanted).unwrap_or_else(|| folder_of(sent).to_owned());
    }
    let has_commands = rules.has_commands();
    let marks_the_top = |name: &str| {
        MANIFESTS.contains(&name)
            || (has_commands && (MAKEFILES.contains(&name) || BUILD_FILES.contains(&name)))
    };
    let paths = || sent.keys().map(Path::new);
    let manifests = paths().filter(|path| marks_the_top(&files::name_of(path)));
    if let Some(manifest) = manifests.min_by_key(|path| path.components().count()) {
        return folder_of(manifest).to_owned();
    }
    if let Some(root) = beside_copy_of(provided, sent, languages) {
        return root;
    }

    // The staff's files go beside the student's code, wherever that lies.
    let joins_the_staff_s = !provided.is_empty() && !has_commands;
    let is_code = |path: &&Path| Kind::by_name(&path.to_string_lossy(), languages).is_some();
    let common = if joins_the_staff_s || has_commands {
        common_folder(paths().filter(is_code))
    } else {
        common_folder(paths())
    };
    let mut root = PathBuf::new();
    for part in &common {
        let name = part.to_string_lossy();
        let package_marker = root.join(part).join("__init__.py");
        let is_inner = sent.contains_key(&*package_marker.to_string_lossy())
            || provided
                .keys()
                .any(|other| Path::new(other).starts_with(part))
            || (INNER_FOLDERS.contains(&&*name) && !joins_the_staff_s);
        if is_inner {
            break;
        }
        root.push(part);
    }
    root
}

/// A student's copy of a provided source lies where the staff's belongs.
fn beside_copy_of(provided: &Files, sent: &Files, languages: &Languages) -> Option<PathBuf> {
    let rivals = rivals_of(provided, languages);
    let mut roots = Vec::new();
    for path in sent.keys().map(Path::new) {
        if rivals.contains_key(&files::name_of(path).to_lowercase()) {
            roots.extend(provided.keys().filter_map(|name| above(path, name)));
        }
    }
    roots
        .into_iter()
        .min_by_key(|root| root.components().count())
}

/// The `hw` of `hw/src/list.c`, if `end` is `src/list.c`.
fn above(path: &Path, end: &str) -> Option<PathBuf> {
    let root = path.ancestors().nth(Path::new(end).components().count())?;
    let is_end = files::relative(path, root).eq_ignore_ascii_case(end);
    is_end.then(|| root.to_owned())
}

fn common_folder<'a>(mut paths: impl Iterator<Item = &'a Path>) -> PathBuf {
    let mut common = paths.next().map(folder_of).unwrap_or(Path::new(""));
    for path in paths {
        while !path.starts_with(common) {
            common = folder_of(common);
        }
    }
    common.to_owned()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
