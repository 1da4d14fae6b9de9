//! The tests that the editor plug-in cph keeps for a source, in `.cph/.SOURCE_HASH.prob` beside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Package;
use super::companion::SentProblem;
use super::formats::{self, LoadOptions};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files;

const FOLDER: &str = ".cph";
const EXTENSION: &str = "prob";

pub fn is_saved_problem(path: &Path) -> bool {
    files::extension_of(path).eq_ignore_ascii_case(EXTENSION) && path.is_file()
}

/// The hash in a file's name is that of the source's path, and goes stale when a folder moves. So it
/// is the name that counts, unless one of several was saved for this very path.
pub fn saved_for(source: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(source.with_file_name(FOLDER)) else {
        return Vec::new();
    };
    let start = format!(".{}", files::name_of(source));
    let is_named_for_it = |path: &PathBuf| {
        let stem = files::stem_of(path);
        stem.rsplit_once('_')
            .is_some_and(|(name, _hash)| name == start)
    };
    let mut saved = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    saved.retain(|path| is_saved_problem(path) && is_named_for_it(path));
    saved.sort();
    match saved.iter().find(|path| was_saved_for(source, path)) {
        Some(current) => vec![current.clone()],
        None => saved,
    }
}

fn was_saved_for(source: &Path, saved: &Path) -> bool {
    let Some(path) = SentProblem::read(saved)
        .ok()
        .and_then(|problem| problem.src_path)
    else {
        return false;
    };
    let real = path.canonicalize().ok();
    real.is_some() && real == source.canonicalize().ok()
}

/// It is written out as a problem folder in the cache, and read from there.
pub fn load(path: &Path, options: LoadOptions<'_>, cache: &Cache) -> Result<Package> {
    let real_path = path.canonicalize().reading(path)?;
    let key = Digest::of("cph")
        .with_this_build()
        .with_identity(&real_path);
    let problem = SentProblem::read(path)?;
    if problem.test_count() == 0 {
        let error = Error::in_file(path, "cph has saved no test here");
        return Err(error.with_help("type one in the editor, and run it there once"));
    }
    let folder = cache.get_or_fill(&key, |folder| problem.write_to(folder))?;
    let mut package = formats::load(&folder, options)?;
    package.id = problem.folder_name();
    package.other_files.push(path.to_owned());
    if let Some(checker) = problem.custom_checker_path.filter(|path| !path.is_empty()) {
        let error = Error::in_file(
            path,
            format!("cph judges these tests with the checker {checker}"),
        );
        let help = "give it with --checker, which calls it with INPUT OUTPUT ANSWER; or compare with --compare tokens";
        package.missing_checker = Some(error.with_help(help));
    }
    Ok(package)
}
