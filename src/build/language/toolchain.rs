//! Finds a language's real compiler or interpreter, and the files that it needs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Language;
use crate::sandbox::{ask_toolchain, is_system_path};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text;

/// What makes rustup, pyenv and asdf choose another version: variables, and files in the home folder.
const VERSION_VARIABLES: [&str; 4] = ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "GOROOT"];
const VERSION_FILES: [&str; 3] = [".rustup/settings.toml", ".pyenv/version", ".tool-versions"];
/// Where distributions keep the settings of a runtime that they installed.
const SETTINGS_FOLDERS: [&str; 4] = ["java", "python", "pypy", "clang"];

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: PathBuf,
    pub readable: Vec<PathBuf>,
}

pub fn find_on_path(name: &str) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| {
        fs::metadata(path)
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    // A relative entry in PATH could lead into a submission.
    let folders: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .iter()
        .map(|folder| folder.join(name))
        .filter(|path| path.is_absolute())
        .find(is_program)
}

impl Toolchain {
    pub(super) fn find(language: &Language, cache: &Cache) -> Result<Self> {
        let mut failure = None;
        for found in language.tool.iter().filter_map(|name| find_on_path(name)) {
            match locate(&found, &language.locate, cache) {
                Ok(located) => {
                    let mut toolchain = Self::around(&found, &located);
                    toolchain
                        .readable
                        .extend(language.readable.iter().map(PathBuf::from));
                    return Ok(toolchain);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let absent = || {
            Error::host(format!(
                "{} needs `{}`, which is not installed or not on PATH",
                language.name, language.tool[0]
            ))
        };
        let error = failure.unwrap_or_else(absent);
        Err(if language.install.is_empty() {
            error
        } else {
            error.with_help(&language.install)
        })
    }

    /// `located` holds the real tool, folders that it needs, or both.
    pub fn around(found: &Path, located: &[PathBuf]) -> Self {
        let name = files::name_of(found);
        let in_folder = located.iter().map(|folder| folder.join("bin").join(&name));
        let real = located
            .iter()
            .cloned()
            .chain(in_folder)
            .find(|path| path.is_file());
        let tool = real.unwrap_or_else(|| through_links(found));
        let target = fs::canonicalize(&tool).unwrap_or_else(|_| tool.clone());
        let prefixes = [&tool, &target].map(|file| {
            file.parent()
                .filter(|bin| bin.ends_with("bin"))
                .and_then(Path::parent)
        });
        let folders = located
            .iter()
            .filter(|path| path.is_dir())
            .map(PathBuf::as_path);
        let mut readable: Vec<PathBuf> = prefixes
            .into_iter()
            .flatten()
            .chain(folders)
            .flat_map(tree_of)
            .collect();
        readable.push(target);
        readable.retain(|path| !is_system_path(path));
        let is_its_own = |folder: &PathBuf| {
            SETTINGS_FOLDERS
                .iter()
                .any(|stem| name.starts_with(stem) && files::name_of(folder).starts_with(stem))
        };
        if SETTINGS_FOLDERS.iter().any(|stem| name.starts_with(stem)) {
            readable.extend(
                files::children(Path::new("/etc"))
                    .unwrap_or_default()
                    .into_iter()
                    .filter(is_its_own),
            );
        }
        readable.sort();
        readable.dedup();
        Self { tool, readable }
    }

    pub fn bin(&self) -> &Path {
        files::parent_of(&self.tool)
    }
}

/// Follows links as long as the name stays: `clang++` is a link to `clang`, which then acts differently.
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

/// All of a toolchain's own prefix, but only the programs and libraries of one that it shares.
fn tree_of(prefix: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let shared = [
        Path::new("/usr/local"),
        Path::new("/opt"),
        &std::env::temp_dir(),
        &home.join(".local"),
        &home.join(".cargo"),
    ];
    if shared.iter().any(|shared| shared.starts_with(prefix)) {
        ["bin", "lib", "lib64", "libexec", "include"]
            .map(|part| prefix.join(part))
            .into_iter()
            .filter(|part| part.exists())
            .collect()
    } else {
        vec![prefix.to_owned()]
    }
}

/// Asks a possible shim where the real tool is. The answer is kept for a day, or until a version is switched.
fn locate(found: &Path, arguments: &[String], cache: &Cache) -> Result<Vec<PathBuf>> {
    if arguments.is_empty() {
        return Ok(Vec::new());
    }
    let day = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs()
        / 86_400;
    let home = std::env::home_dir().unwrap_or_default();
    let key = Digest::default()
        .with("locate")
        .with_stamp(found)
        .with(format!("{arguments:?} {day}"));
    let key = VERSION_FILES
        .iter()
        .fold(key, |key, file| key.with_stamp(&home.join(file)));
    let key = key.with(format!("{:?}", VERSION_VARIABLES.map(std::env::var_os)));
    let paths_in = |entry: PathBuf| {
        Ok(text::read_text(&entry.join("paths"))?
            .lines()
            .map(PathBuf::from)
            .collect::<Vec<_>>())
    };
    let ask = |folder: &Path| files::write(&folder.join("paths"), ask_toolchain(found, arguments)?);
    let paths = paths_in(cache.get_or_fill(&key, ask)?)?;
    if paths.iter().all(|path| path.exists()) {
        return Ok(paths);
    }
    paths_in(cache.get_or_fill(&key.with(format!("{paths:?} is gone")), ask)?)
}
