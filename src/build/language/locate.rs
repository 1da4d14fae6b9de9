//! Asks a toolchain where its real tool and its libraries are, and what it can do. The answers are cached.

use std::env;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Language, find_on_path};
use crate::sandbox::ask_toolchain;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::{files, text};

pub const LIBRARY_PATH_VARIABLE: &str = "LD_LIBRARY_PATH";
/// The variables that make rustup, pyenv, jenv and asdf choose another version.
const VERSION_VARIABLES: [&str; 7] = [
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "GOROOT",
    "JAVA_HOME",
    "JENV_VERSION",
    LIBRARY_PATH_VARIABLE,
];
/// The files in the home folder that do the same.
const VERSION_FILES: [&str; 4] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".jenv/version",
    ".tool-versions",
];
const SECONDS_IN_A_DAY: u64 = 24 * 3600;

/// A command whose output names paths, one on a line.
struct Question<'a> {
    program: &'a Path,
    arguments: &'a [String],
    /// Unless it is empty, a path counts only after this text, which may be on either stream.
    label: &'a str,
    /// The tool that the answer is about.
    tool: &'a Path,
}

/// The real tool behind a possible shim, folders that it needs, or both.
pub fn real_places(found: &Path, language: &Language, cache: &Cache) -> Result<Vec<PathBuf>> {
    if language.locate.is_empty() {
        return Ok(Vec::new());
    }
    let question = Question {
        program: found,
        arguments: &language.locate,
        label: &language.locate_after,
        tool: found,
    };
    question.ask(cache)
}

/// The shared libraries that a tool loads. A script or a static binary has none.
pub fn libraries_of(tool: &Path, cache: &Cache) -> Vec<PathBuf> {
    let Some(ldd) = find_on_path("ldd").or_else(|| find_on_path("/usr/bin/ldd")) else {
        return Vec::new();
    };
    let question = Question {
        program: &ldd,
        arguments: &[tool.display().to_string()],
        label: " => ",
        tool,
    };
    // It fails for a script, and that is an answer too.
    let key = question.key();
    let paths = remember(cache, &key, || Ok(question.answer().unwrap_or_default()));
    paths.unwrap_or_default()
}

/// It is asked by preprocessing an empty file.
pub fn takes_flag(compiler: &Path, flag: &str, cache: &Cache) -> bool {
    let key = Digest::of("takes flag").with_stamp(compiler).with(flag);
    let arguments = [flag, "-E", "-x", "c++", "/dev/null"].map(String::from);
    let consent = cache.get_or_fill(&key, |_| ask_toolchain(compiler, &arguments).map(drop));
    consent.is_ok()
}

impl Question<'_> {
    fn ask(&self, cache: &Cache) -> Result<Vec<PathBuf>> {
        let key = self.key();
        let paths = remember(cache, &key, || self.answer())?;
        if paths.iter().all(|path| path.exists()) {
            return Ok(paths);
        }
        // The tool has moved. A whole entry is never replaced, so the new answer needs a key of its
        // own.
        remember(cache, &key.with("gone").with(paths), || self.answer())
    }

    fn answer(&self) -> Result<Vec<String>> {
        let reply = ask_toolchain(self.program, self.arguments)?;
        if self.label.is_empty() {
            let printed = text::decode(&reply.stdout).text;
            return Ok(printed.lines().map(String::from).collect());
        }
        let both = [reply.stdout, reply.stderr].concat();
        let mut paths = Vec::new();
        for line in text::decode(&both).text.lines() {
            if let Some((_, rest)) = line.split_once(self.label) {
                // `ldd` adds an address.
                let path = rest.split(" (0x").next().unwrap_or_default();
                paths.push(path.to_owned());
            }
        }
        Ok(paths)
    }

    /// Changes each day, and whenever a version is switched.
    fn key(&self) -> Digest {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut key = Digest::of("locate").with_stamp(self.tool);
        key.add(self.program);
        key.add(self.arguments);
        key.add(self.label);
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
}

fn remember(
    cache: &Cache,
    key: &Digest,
    find_paths: impl FnOnce() -> Result<Vec<String>>,
) -> Result<Vec<PathBuf>> {
    const FILE_NAME: &str = "paths";
    let entry = cache.get_or_fill(key, |folder| {
        files::write(&folder.join(FILE_NAME), find_paths()?.join("\n"))
    })?;
    let paths = text::read_text(&entry.join(FILE_NAME))?;
    Ok(paths.lines().map(PathBuf::from).collect())
}
