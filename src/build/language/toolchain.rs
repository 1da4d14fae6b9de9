//! Finds a language's real compiler or interpreter, and the files that it needs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Language;
use super::locate::{self, LIBRARY_PATH_VARIABLE};
use crate::sandbox::is_system_path;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;

/// How the name of a tool starts, and how the paths start where distributions keep its settings.
const SETTINGS: [(&str, &str); 9] = [
    ("java", "/etc/java"),
    ("python", "/etc/python"),
    ("pypy", "/etc/pypy"),
    ("clang", "/etc/clang"),
    ("mcs", "/etc/mono"),
    ("fpc", "/etc/fpc"),
    ("php", "/etc/php"),
    ("ghc", "/var/lib/ghc"),
    ("ruby", "/var/lib/gems"),
];
/// All that is opened of a prefix which may hold other things too.
const PROGRAM_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", VENV_MARK];
const LIBRARY_FOLDERS: [&str; 2] = ["lib64", "lib"];
const VENV_MARK: &str = "pyvenv.cfg";
/// Homebrew keeps each package in `Cellar`, and they find each other through links in the others.
const HOMEBREW_PARTS: [&str; 3] = ["Cellar", "opt", "lib"];

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The folder of programs of the toolchain that it runs on, such as Java's for Kotlin.
    pub runtime_bin: Option<PathBuf>,
    /// What the sandbox must let it read, besides the system's own folders.
    pub readable: Vec<PathBuf>,
    /// The user's `LD_LIBRARY_PATH`. Only a toolchain outside the system's folders can need it.
    pub library_path: Vec<PathBuf>,
    /// Of the files that its language's `readable` names, since a build or a run may depend on them.
    pub extra_files: Digest,
    /// Where a package manager puts modules for it, such as Python's `site-packages`.
    package_folders: Vec<PathBuf>,
}

/// Relative entries of PATH are passed over, because they could lead into a submission.
pub fn find_on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let absolute_path = env::join_paths(folders).ok()?;
    let mut found = which::which_in_global(name, Some(absolute_path)).ok()?;
    // If no entry is left, the empty list stands for the current folder.
    found.find(|program| program.is_absolute())
}

impl Toolchain {
    /// Takes the first of the language's tools that is installed and answers.
    pub(super) fn find(language: &Language, cache: &Cache) -> Result<Self> {
        let is_installed = language
            .tool
            .iter()
            .any(|name| find_on_path(name).is_some());
        let runtime = match language.runtime.as_ref().filter(|_| is_installed) {
            Some(runtime) => Some(runtime.toolchain(cache)?),
            None => None,
        };
        let mut first_failure = None;
        for found in language.tool.iter().filter_map(|name| find_on_path(name)) {
            match locate::real_places(&found, language, cache) {
                Ok(located) => {
                    let mut toolchain = Self::around(&found, &located, cache);
                    toolchain.open_extra_files(&language.readable);
                    toolchain.open_extra_files(&language.include_folders);
                    if let Some(runtime) = runtime {
                        toolchain.run_on(runtime);
                    }
                    return Ok(toolchain);
                }
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        let error = first_failure.unwrap_or_else(|| not_installed(language));
        if language.install.is_empty() || error.help().is_some() {
            return Err(error);
        }
        Err(error.with_help(&language.install))
    }

    /// `found` is the program on PATH. `located` holds the real tool, folders that it needs, or
    /// both.
    pub fn around(found: &Path, located: &[PathBuf], cache: &Cache) -> Self {
        let (package_folders, located): (Vec<PathBuf>, Vec<PathBuf>) = located
            .iter()
            .map(|path| home_of_jar(path).unwrap_or(path).to_owned())
            .partition(|path| files::name_of(path).ends_with("-packages"));
        let tool = real_tool(found, &located);
        let target = fs::canonicalize(&tool).unwrap_or_else(|_| tool.clone());

        let mut readable = Vec::new();
        for program in [&tool, &target] {
            if let Some(prefix) = prefix_of(program) {
                readable.extend(readable_parts_of(prefix));
            }
        }
        for folder in located.iter().filter(|path| path.is_dir()) {
            readable.extend(readable_parts_of(folder));
        }
        let mut library_path = Vec::new();
        if !is_system_path(&target) {
            library_path = inherited_library_path();
            readable.extend(library_path.iter().flat_map(|folder| libraries_in(folder)));
            readable.extend(locate::libraries_of(&target, cache));
            readable.extend(homebrew_parts(&target));
        }
        readable.push(target);
        readable.retain(|path| !is_system_path(path));
        readable.extend(settings_of(&files::name_of(found)));
        let mut readable: Vec<PathBuf> = readable.iter().flat_map(fs::canonicalize).collect();
        readable.sort();
        // Each path costs time in every run, and most libraries lie in a folder that is open anyway.
        readable.dedup_by(|path, earlier| path.starts_with(earlier));
        Self {
            tool,
            runtime_bin: None,
            readable,
            library_path,
            extra_files: Digest::default(),
            package_folders,
        }
    }

    fn run_on(&mut self, runtime: &Self) {
        self.runtime_bin = Some(runtime.bin().to_owned());
        self.readable.extend_from_slice(&runtime.readable);
        if self.library_path.is_empty() {
            self.library_path.clone_from(&runtime.library_path);
        }
    }

    /// Whether a compiler of the C family knows this flag.
    pub fn takes_flag(&self, flag: &str, cache: &Cache) -> bool {
        locate::takes_flag(&self.tool, flag, cache)
    }

    /// Changes when a module is installed, upgraded or removed.
    pub fn installed_packages(&self) -> Digest {
        let mut digest = Digest::of("packages");
        for folder in &self.package_folders {
            for package in files::children(folder).unwrap_or_default() {
                digest = digest.with_stamp(&package);
            }
        }
        digest
    }

    fn open_extra_files(&mut self, paths: &[impl AsRef<Path>]) {
        for path in paths.iter().map(AsRef::as_ref) {
            self.readable.push(path.to_owned());
            let digest = if path.is_dir() {
                Digest::default().with_files(path, &files::all_names_below(path))
            } else {
                Digest::default().with_files(Path::new(""), &[path.to_owned()])
            };
            self.extra_files.add(digest);
        }
    }

    /// Where an executable that it has built finds the compiler's own libraries, such as a `libstdc++`
    /// that is newer than the system's.
    pub fn own_library_folders(&self) -> Vec<PathBuf> {
        let Some(prefix) = prefix_of(&self.tool).filter(|_| !is_system_path(&self.tool)) else {
            return Vec::new();
        };
        let folders = LIBRARY_FOLDERS.map(|name| prefix.join(name));
        folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .collect()
    }

    pub fn bin(&self) -> &Path {
        files::parent_of(&self.tool)
    }
}

fn not_installed(language: &Language) -> Error {
    Error::host(format!(
        "{} needs `{}`, which is not installed or not on PATH",
        language.name, language.tool[0]
    ))
}

/// The `/opt/kotlin` of `/opt/kotlin/lib/kotlin-preloader.jar`.
fn home_of_jar(path: &Path) -> Option<&Path> {
    let is_a_jar = files::extension_of(path) == "jar";
    path.ancestors().nth(2).filter(|_| is_a_jar)
}

fn real_tool(found: &Path, located: &[PathBuf]) -> PathBuf {
    if let Some(tool) = located.iter().find(|path| path.is_file()) {
        return tool.clone();
    }
    // The home of Java 8 is a folder `jre` inside the JDK.
    let above_jre = located
        .iter()
        .filter(|folder| folder.ends_with("jre"))
        .filter_map(|folder| folder.parent());
    for folder in located.iter().map(PathBuf::as_path).chain(above_jre) {
        let tool = folder.join("bin").join(files::name_of(found));
        if tool.is_file() {
            return tool;
        }
    }
    through_links(found)
}

/// Follows links only if the name stays: `clang++` is a link to `clang`, which acts differently.
fn through_links(found: &Path) -> PathBuf {
    let real = fs::canonicalize(found).unwrap_or_else(|_| found.to_owned());
    if real.ends_with("ccache") {
        // Its cache lies outside the sandbox, and builds are cached anyway.
        return Path::new("/usr/bin").join(files::name_of(found));
    }
    if real.file_name() == found.file_name() {
        real
    } else {
        found.to_owned()
    }
}

/// The `/opt/go` of `/opt/go/bin/go`.
fn prefix_of(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    if !folder.ends_with("bin") {
        return None;
    }
    folder.parent()
}

/// All of a toolchain's own prefix, but only the programs and libraries of one that it shares.
fn readable_parts_of(prefix: &Path) -> Vec<PathBuf> {
    if !may_hold_other_things(prefix) {
        return vec![prefix.to_owned()];
    }
    PROGRAM_PARTS.map(|part| prefix.join(part)).to_vec()
}

fn may_hold_other_things(prefix: &Path) -> bool {
    let home = env::home_dir().unwrap_or_default();
    let shared_folders = [
        Path::new("/usr/local"),
        Path::new("/opt"),
        &env::temp_dir(),
        &env::current_dir().unwrap_or_default(),
        &home.join(".local"),
        &home.join(".cargo"),
    ];
    let has = |name: &str| prefix.join(name).exists();
    // People make a venv in their project's folder, and keep wrapper scripts in a `bin` there.
    let looks_installed = LIBRARY_FOLDERS.into_iter().any(has) || has("pkg/tool");
    has(VENV_MARK)
        || !looks_installed
        || shared_folders
            .iter()
            .any(|shared| shared.starts_with(prefix))
}

fn inherited_library_path() -> Vec<PathBuf> {
    let path = env::var_os(LIBRARY_PATH_VARIABLE).unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute() && folder.is_dir())
        .collect()
}

/// Any folder can be on the library path, so only one that is named for libraries is opened whole.
fn libraries_in(folder: &Path) -> Vec<PathBuf> {
    if LIBRARY_FOLDERS.iter().any(|name| folder.ends_with(name)) {
        return vec![folder.to_owned()];
    }
    let mut libraries = files::children(folder).unwrap_or_default();
    libraries.retain(|path| {
        path.is_file()
            && files::name_of(path)
                .split('.')
                .skip(1)
                .any(|part| part == "so")
    });
    libraries
}

fn homebrew_parts(tool: &Path) -> Vec<PathBuf> {
    let cellar = tool.ancestors().find(|folder| folder.ends_with("Cellar"));
    match cellar.and_then(Path::parent) {
        Some(prefix) => HOMEBREW_PARTS.map(|part| prefix.join(part)).to_vec(),
        None => Vec::new(),
    }
}

fn settings_of(tool_name: &str) -> Vec<PathBuf> {
    let mut known = SETTINGS.into_iter();
    let Some((_, start)) = known.find(|(tool, _)| tool_name.starts_with(tool)) else {
        return Vec::new();
    };
    let start = Path::new(start);
    let mut paths = files::children(files::parent_of(start)).unwrap_or_default();
    paths.retain(|path| files::name_of(path).starts_with(&files::name_of(start)));
    paths
}
