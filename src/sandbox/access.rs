//! Decides which files a run may read.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

/// Installed programs and libraries. Not all of `/usr`: people keep projects in `/usr/src`.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FOLDERS: [&str; 7] = [
    "bin", "lib", "lib32", "lib64", "libexec", "include", "share",
];
/// What runtimes read when they start. Not all of `/etc`: root owns the secrets there.
const SYSTEM_FILES: &[&str] = &[
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/os-release",
    "/etc/protocols",
    "/etc/services",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    // Python's `mimetypes` fails if one of these exists and cannot be read.
    "/etc/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/etc/apache/mime.types",
    "/etc/apache2/mime.types",
    "/usr/local/etc/mime.types",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/nix/store",
];

/// How many answers of [`ReadAccess::readable`] are remembered.
const ANSWERS_KEPT: usize = 256;

static SYSTEM_PATHS: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(find_system_paths);

/// The real paths of those system files and folders that this host has.
fn find_system_paths() -> BTreeSet<PathBuf> {
    let mut paths = Vec::new();
    for prefix in SYSTEM_PREFIXES {
        for folder in SYSTEM_FOLDERS {
            paths.push(Path::new(prefix).join(folder));
        }
    }
    paths.extend(SYSTEM_FILES.iter().map(PathBuf::from));
    real_paths(&paths).collect()
}

fn real_paths(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    paths.iter().filter_map(|path| fs::canonicalize(path).ok())
}

/// Whether every run may read this, hidden paths aside.
pub fn is_system_path(path: &Path) -> bool {
    let Ok(real) = fs::canonicalize(path) else {
        return false;
    };
    SYSTEM_PATHS.iter().any(|open| real.starts_with(open))
}

/// Some dozens of paths that go to a runner with each request. As one text, they cost next to nothing to
/// copy, send and compare.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PathList(Arc<str>);

impl PathList {
    const SEPARATOR: &str = "\0";

    /// A path that is not UTF-8 is left out, and so stays shut.
    fn of(paths: &[PathBuf]) -> Self {
        let names = Vec::from_iter(paths.iter().filter_map(|path| path.to_str()));
        Self(names.join(Self::SEPARATOR).into())
    }

    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.0.split_terminator(Self::SEPARATOR).map(Path::new)
    }
}

#[derive(Default)]
pub struct ReadAccess {
    hidden: BTreeSet<PathBuf>,
    /// The last answers of `readable`, because each test of a submission asks the same.
    answers: HashMap<Vec<PathBuf>, PathList>,
}

impl ReadAccess {
    pub fn hide(&mut self, path: &Path) {
        let Ok(real) = fs::canonicalize(path) else {
            return;
        };
        let is_new = self.hidden.insert(real);
        if is_new {
            self.answers.clear();
        }
    }

    /// The system's files and `wanted`, less whatever is hidden inside them.
    pub fn readable(&mut self, wanted: &[PathBuf]) -> PathList {
        if let Some(paths) = self.answers.get(wanted) {
            return paths.clone();
        }
        let mut paths = Vec::new();
        for tree in SYSTEM_PATHS.iter().cloned().chain(real_paths(wanted)) {
            self.add_visible_parts(tree, &mut paths);
        }
        let paths = PathList::of(&paths);
        if self.answers.len() > ANSWERS_KEPT {
            self.answers.clear();
        }
        self.answers.insert(wanted.to_vec(), paths.clone());
        paths
    }

    /// Landlock can only allow, so a tree with something hidden in it is allowed piece by piece.
    fn add_visible_parts(&self, tree: PathBuf, paths: &mut Vec<PathBuf>) {
        if self.hidden.contains(&tree) {
            return;
        }
        if !self.hides_part_of(&tree) {
            paths.push(tree);
            return;
        }
        let Ok(entries) = fs::read_dir(&tree) else {
            return;
        };
        for entry in entries.flatten() {
            // Allowing a link would allow its target, which may be hidden.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.add_visible_parts(entry.path(), paths);
            }
        }
    }

    fn hides_part_of(&self, tree: &Path) -> bool {
        // The paths inside a folder sort right after it.
        let next_hidden = self.hidden.range(tree.to_owned()..).next();
        next_hidden.is_some_and(|hidden| hidden.starts_with(tree))
    }
}
