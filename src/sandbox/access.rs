//! Decides which files a run may read.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Installed programs and libraries. Not all of `/usr`: people keep projects in `/usr/src`.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FOLDERS: [&str; 7] = [
    "bin", "lib", "lib32", "lib64", "libexec", "include", "share",
];
/// What runtimes read when they start. Not all of `/etc`: root owns the secrets there.
const SYSTEM_FILES: [&str; 10] = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/nix/store",
];

static SYSTEM: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    let folders = SYSTEM_PREFIXES
        .iter()
        .flat_map(|prefix| SYSTEM_FOLDERS.map(|name| Path::new(prefix).join(name)));
    folders
        .chain(SYSTEM_FILES.map(PathBuf::from))
        .filter_map(|path| fs::canonicalize(path).ok())
        .collect()
});

/// Whether every run may read this, hidden paths aside.
pub fn is_system_path(path: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|real| SYSTEM.iter().any(|open| real.starts_with(open)))
}

#[derive(Default)]
pub struct ReadAccess {
    hidden: BTreeSet<PathBuf>,
    /// The last few answers of `readable`; each test of a submission asks the same.
    known: HashMap<Vec<PathBuf>, Vec<PathBuf>>,
}

impl ReadAccess {
    pub fn hide(&mut self, path: &Path) {
        if fs::canonicalize(path).is_ok_and(|real| self.hidden.insert(real)) {
            self.known.clear();
        }
    }

    /// The system's files and `wanted`, less whatever is hidden inside them.
    pub fn readable(&mut self, wanted: &[PathBuf]) -> Vec<PathBuf> {
        if let Some(paths) = self.known.get(wanted) {
            return paths.clone();
        }
        let mut paths = Vec::new();
        let real = wanted.iter().filter_map(|path| fs::canonicalize(path).ok());
        for tree in SYSTEM.iter().cloned().chain(real) {
            self.carve(tree, &mut paths);
        }
        if self.known.len() > 256 {
            self.known.clear();
        }
        self.known.insert(wanted.to_vec(), paths.clone());
        paths
    }

    /// Landlock can only allow, so a tree with something hidden in it is allowed piece by piece.
    fn carve(&self, tree: PathBuf, paths: &mut Vec<PathBuf>) {
        match self.hidden.range(tree.clone()..).next() {
            Some(hidden) if *hidden == tree => {}
            Some(hidden) if hidden.starts_with(&tree) => {
                let entries = fs::read_dir(&tree).into_iter().flatten().flatten();
                for entry in
                    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
                {
                    self.carve(entry.path(), paths);
                }
            }
            _ => paths.push(tree),
        }
    }
}
