//! Where a report goes. Its path is tried before the long run, and the file is replaced atomically
//! after it.

use std::env;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use super::ui;
use crate::host::config::Config;
use crate::package;
use crate::support::error::{Error, Result};
use crate::support::files;

/// `.out` is not among them, since results and logs are often named so.
const PROBLEM_EXTENSIONS: [&str; 7] = ["in", "ans", "a", "toml", "yaml", "zip", "kpp"];

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether what is written there cannot be taken back.
pub fn is_stream(path: &Path) -> bool {
    is_stdout(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

pub fn prepare(paths: &[&Path], config: &Config) -> Result<()> {
    for (position, path) in paths.iter().enumerate() {
        let is_taken = paths[..position]
            .iter()
            .any(|earlier| place_of(earlier) == place_of(path));
        if is_taken && *path != Path::new("/dev/null") {
            let error = Error::input(format!("two reports are sent to `{}`", path.display()));
            return Err(error.with_help("give each its own file"));
        }
        prepare_one(path, config)?;
    }
    Ok(())
}

pub fn deliver(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(path) {
        ui::emit(write);
        return Ok(());
    }
    files::replace(path, write)
}

fn place_of(path: &Path) -> Option<PathBuf> {
    path::absolute(if is_stdout(path) {
        Path::new("-")
    } else {
        path
    })
    .ok()
}

fn prepare_one(path: &Path, config: &Config) -> Result<()> {
    if is_stdout(path) {
        ui::reserve_stdout();
        return Ok(());
    }
    let is_source = path.exists() && config.languages.of_file(path).is_some();
    if path.is_dir() || is_source {
        let error = Error::in_file(
            path,
            "a report cannot be written over a folder or a source file",
        );
        return Err(error
            .with_help("the word after a report's option is its file; - means standard output"));
    }
    if path.is_file() && belongs_to_a_problem(path) {
        return Err(would_be_lost(path));
    }
    refuse_if_named_twice(path)?;
    if !is_stream(path) {
        files::ensure_writable(files::parent_of(path))?;
    }
    Ok(())
}

pub fn refuse_if_named_twice(path: &Path) -> Result<()> {
    if path.is_file() && is_named_twice(path) {
        return Err(would_be_lost(path));
    }
    Ok(())
}

fn would_be_lost(path: &Path) -> Error {
    let message = "a report cannot be written over a file that judge reads";
    Error::in_file(path, message).with_help("give the report another name")
}

fn belongs_to_a_problem(path: &Path) -> bool {
    let extension = files::extension_of(path).to_lowercase();
    let is_answer = extension == "out" && path.with_extension("in").exists();
    let is_settings = package::settings_files()
        .iter()
        .any(|name| path.ends_with(name));
    is_answer || is_settings || PROBLEM_EXTENSIONS.contains(&extension.as_str())
}

/// Whether the command line names this file once more, and so as something to read.
fn is_named_twice(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else {
        return false;
    };
    let mut mentions = 0;
    for argument in env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        let value = match argument.split_once('=') {
            Some((option, value)) if option.starts_with("--") => value,
            _ => &argument,
        };
        if Path::new(value)
            .canonicalize()
            .is_ok_and(|other| other == real)
        {
            mentions += 1;
        }
    }
    mentions > 1
}
