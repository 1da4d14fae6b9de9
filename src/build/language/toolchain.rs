//! Finds a language's real compiler or interpreter, and the files that it needs.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::Language;
use crate::sandbox::{ask_toolchain, is_system_path};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text;

/// The variables that make rustup, pyenv and asdf choose another version.
const VERSION_VARIABLES: [&str; 4] = ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "GOROOT"];
/// The files in the home folder that do the same.
const VERSION_FILES: [&str; 3] = [".rustup/settings.toml", ".pyenv/version", ".tool-versions"];
/// Distributions keep the settings of these runtimes in folders of `/etc` that start with their
/// names.
const RUNTIMES_WITH_SETTINGS: [&str; 4] = ["java", "python", "pypy", "clang"];
const PROGRAM_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];
const SECONDS_IN_A_DAY: u64 = 24 * 3600;

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// What the sandbox must let it read, besides the system's own folders.
    pub readable: Vec<PathBuf>,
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
        let mut first_failure = None;
        for found in language.tool.iter().filter_map(|name| find_on_path(name)) {
            match locate(&found, &language.locate, cache) {
                Ok(located) => {
                    let mut toolchain = Self::around(&found, &located);
                    let also_readable = language.readable.iter().map(PathBuf::from);
                    toolchain.readable.extend(also_readable);
                    return Ok(toolchain);
                }
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        let error = first_failure.unwrap_or_else(|| not_installed(language));
        if language.install.is_empty() {
            return Err(error);
        }
        Err(error.with_help(&language.install))
    }

    /// `found` is the program on PATH. `located` holds the real tool, folders that it needs, or
    /// both.
    pub fn around(found: &Path, located: &[PathBuf]) -> Self {
        let tool = real_tool(found, located);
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
        readable.push(target);
        readable.retain(|path| !is_system_path(path));
        readable.extend(settings_folders(&files::name_of(found)));
        readable.sort();
        readable.dedup();
        Self { tool, readable }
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

fn real_tool(found: &Path, located: &[PathBuf]) -> PathBuf {
    if let Some(tool) = located.iter().find(|path| path.is_file()) {
        return tool.clone();
    }
    for folder in located {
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
    let home = env::home_dir().unwrap_or_default();
    let shared_folders = [
        Path::new("/usr/local"),
        Path::new("/opt"),
        &env::temp_dir(),
        &home.join(".local"),
        &home.join(".cargo"),
    ];
    let is_shared = shared_folders
        .iter()
        .any(|shared| shared.starts_with(prefix));
    if !is_shared {
        return vec![prefix.to_owned()];
    }
    let parts = PROGRAM_FOLDERS.iter().map(|part| prefix.join(part));
    parts.filter(|part| part.exists()).collect()
}

fn settings_folders(tool_name: &str) -> Vec<PathBuf> {
    let mut runtimes = RUNTIMES_WITH_SETTINGS.into_iter();
    let Some(runtime) = runtimes.find(|runtime| tool_name.starts_with(runtime)) else {
        return Vec::new();
    };
    let mut folders = files::children(Path::new("/etc")).unwrap_or_default();
    folders.retain(|folder| files::name_of(folder).starts_with(runtime));
    folders
}

/// Asks a possible shim where the real tool is, through the cache.
fn locate(found: &Path, arguments: &[String], cache: &Cache) -> Result<Vec<PathBuf>> {
    if arguments.is_empty() {
        return Ok(Vec::new());
    }
    let key = location_key(found, arguments);
    let paths = ask_once(found, arguments, cache, &key)?;
    if paths.iter().all(|path| path.exists()) {
        return Ok(paths);
    }
    // The tool has moved. An entry cannot be replaced, so the new answer needs a key of its own.
    ask_once(found, arguments, cache, &key.with("gone").with(paths))
}

/// Changes each day, and whenever a version is switched.
fn location_key(found: &Path, arguments: &[String]) -> Digest {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut key = Digest::of("locate").with_stamp(found);
    key.add(arguments);
    key.add(now.as_secs() / SECONDS_IN_A_DAY);

    let home = env::home_dir().unwrap_or_default();
    for file in VERSION_FILES {
        key = key.with_stamp(&home.join(file));
    }
    for variable in VERSION_VARIABLES {
        key.add(env::var_os(variable).map(|value| value.into_encoded_bytes()));
    }
    key
}

fn ask_once(
    found: &Path,
    arguments: &[String],
    cache: &Cache,
    key: &Digest,
) -> Result<Vec<PathBuf>> {
    let entry = cache.get_or_fill(key, |folder| {
        let answer = ask_toolchain(found, arguments)?;
        files::write(&folder.join("paths"), answer)
    })?;
    let answer = text::read_text(&entry.join("paths"))?;
    Ok(answer.lines().map(PathBuf::from).collect())
}
