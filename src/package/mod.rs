//! Finds a problem and loads it, whatever its format.

mod adjust;
mod bare;
mod expectation;
mod formats;
mod model;
mod scoring;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

pub use self::adjust::Overrides;
pub use self::expectation::{Expectation, JurySubmission};
pub use self::formats::own_file::ProblemFile;
use self::formats::{kattis, own, polygon};
pub use self::model::*;
pub use self::scoring::{Group, Member, ScoreRule, VerdictRule};
use crate::builtin;
use crate::host::config::Config;
use crate::host::workspace::Workspace;
use crate::model::finding::{Code, Finding};
use crate::support::archive::{self, Archive, Budget};
use crate::support::digest::Digest;
use crate::support::error::{Cause, Context, Error, Result};
use crate::support::files;
use crate::support::quantities::MIB;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SUBMISSIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/submissions");
const PACKAGE_BUDGET: Budget = Budget {
    bytes: 2048 * MIB,
    entries: 50_000,
};
const MARKERS: [&str; 3] = [own::FILE_NAME, kattis::FILE_NAME, polygon::FILE_NAME];

/// The problems in the project's `problems/`, by name.
pub fn in_project(config: &Config) -> Result<Vec<(String, PathBuf)>> {
    let entries = files::children(&config.root.join("problems"))?.into_iter();
    Ok(entries
        .filter(|path| path.is_dir() || archive::is_zip(path))
        .map(|path| (id_of(&path), path))
        .collect())
}

pub fn is_problem_folder(path: &Path) -> bool {
    MARKERS.iter().any(|marker| path.join(marker).is_file())
}

fn id_of(path: &Path) -> String {
    let path = if path.file_name().is_some() {
        path.to_owned()
    } else {
        path.canonicalize().unwrap_or_default()
    };
    if path.is_dir() {
        files::name_of(&path)
    } else {
        files::stem_of(&path)
    }
}

/// `name` is a path, else a name in the project's `problems/`, else a built-in.
pub fn load(name: &str, workspace: &Workspace, overrides: &Overrides) -> Result<Problem> {
    let origin = locate(name, &workspace.config)?;
    let mut problem = match &origin {
        Some(zip) if archive::is_zip(zip) => load_zip(zip, workspace)?,
        Some(folder) => load_folder(folder)?,
        None => load_folder(&unpack_built_ins(workspace)?.join("problems").join(name))?,
    };
    if problem.id.is_empty() {
        problem.id = origin.as_deref().map_or(name.into(), id_of);
    }
    problem.adjust(&workspace.config.settings, overrides)?;
    Ok(problem)
}

/// The native tools of a built-in, if `name` means one. It spares loading the whole problem.
pub fn built_in(name: &str, config: &Config) -> Result<Option<&'static builtin::BuiltIn>> {
    Ok(locate(name, config)?.map_or(builtin::find(name), |_| None))
}

/// A problem with nothing of its own, to hold loose tools.
pub fn blank(workspace: &Workspace, overrides: &Overrides) -> Result<Problem> {
    let mut problem = Problem {
        id: "stress".into(),
        ..Problem::default()
    };
    problem.adjust(&workspace.config.settings, overrides)?;
    Ok(problem)
}

/// None for a built-in.
fn locate(name: &str, config: &Config) -> Result<Option<PathBuf>> {
    let path = Path::new(name);
    if path.is_dir() || archive::is_zip(path) {
        return Ok(Some(path.into()));
    } else if path.is_file() && MARKERS.contains(&files::name_of(path).as_str()) {
        return Ok(Some(files::parent_of(path).into()));
    }
    let project = in_project(config)?;
    if let Some((_, path)) = project.iter().find(|(id, _)| id == name) {
        Ok(Some(path.clone()))
    } else if builtin::find(name).is_some() {
        Ok(None)
    } else if path.is_file() {
        let error = Error::input(format!("`{name}` is a file, not a problem"));
        Err(error
            .with_help("the problem or folder of tests comes first, and then the program: `judge run tests/ a.cpp`"))
    } else {
        let nearby = files::children(Path::new("."))
            .unwrap_or_default()
            .into_iter()
            .filter(|path| is_problem_folder(path) || path.ends_with("tests"));
        let mut known: Vec<String> = project
            .into_iter()
            .map(|(id, _)| id)
            .chain(nearby.map(|path| id_of(&path)))
            .collect();
        known.extend(builtin::ALL.iter().map(|native| native.id.into()));
        known.sort();
        known.dedup();
        Err(Error::from(Cause::UnknownProblem { name: name.into() })
            .suggest(name, known.iter().map(String::as_str)))
    }
}

fn load_zip(zip: &Path, workspace: &Workspace) -> Result<Problem> {
    let key = Digest::of("zip").with_stamp(&zip.canonicalize().reading(zip)?);
    let unpacked = workspace.cache.get_or_fill(&key, |folder| {
        Archive::unpack(
            zip,
            folder,
            PACKAGE_BUDGET,
            &crate::support::interrupt::SIGNALS,
        )
    })?;
    // Zips often wrap everything in one folder.
    let root = match &files::children(&unpacked)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => unpacked.clone(),
    };
    let in_zip = |text: &str| text.replace(&*unpacked.to_string_lossy(), &zip.to_string_lossy());
    let mut problem = load_folder(&root).map_err(|error| error.relocated(&unpacked, zip))?;
    problem
        .findings
        .iter_mut()
        .for_each(|finding| finding.file = finding.file.as_deref().map(in_zip));
    Ok(problem)
}

fn unpack_built_ins(workspace: &Workspace) -> Result<PathBuf> {
    workspace.cache.get_or_fill(
        &Digest::default()
            .with("built-in problems")
            .with_this_build(),
        |folder| {
            PROBLEMS
                .extract(folder.join("problems"))
                .and_then(|()| SUBMISSIONS.extract(folder.join("submissions")))
                .writing(folder)
        },
    )
}

fn load_folder(root: &Path) -> Result<Problem> {
    let has = |marker| root.join(marker).is_file();
    let problem = if has(own::FILE_NAME) {
        own::load(root)?
    } else if has(kattis::FILE_NAME) {
        kattis::load(root)?
    } else if has(polygon::FILE_NAME) {
        polygon::load(root)?
    } else {
        refuse_misnamed_settings(root)?;
        let mut problem = Problem {
            settings_file: root.to_owned(),
            ..Problem::default()
        };
        problem.use_tests_in(root)?;
        if root.ends_with("tests") && is_problem_folder(files::parent_of(root)) {
            let message = "these are a problem's tests; give the folder above to use its limits and checker too";
            problem
                .findings
                .push(Finding::new(Code::PackageDeviation, root, message));
        }
        problem
    };
    Ok(Problem {
        root: root.to_owned(),
        ..problem
    })
}

/// Taking such a problem for a plain folder would drop its limits and checker without a word.
fn refuse_misnamed_settings(root: &Path) -> Result<()> {
    for entry in std::fs::read_dir(root).reading(root)?.flatten() {
        if MARKERS.contains(
            &entry
                .file_name()
                .to_string_lossy()
                .to_lowercase()
                .replace(".yml", ".yaml")
                .trim_end_matches(".txt"),
        ) {
            let error = Error::in_file(&entry.path(), "these settings would be passed over");
            return Err(error.with_help(format!(
                "name the file exactly one of: {}",
                MARKERS.join(", ")
            )));
        }
    }
    Ok(())
}

type Matcher = Box<dyn Fn(&str) -> bool>;

/// Matches a test whose name, or a folder above it, fits the glob.
fn pattern(glob: &str) -> Result<Matcher, String> {
    if globset::escape(glob) == glob {
        // Compiling a glob takes longer than running a test.
        let folder = PathBuf::from(glob);
        return Ok(Box::new(move |name| Path::new(name).starts_with(&folder)));
    }
    let matcher = globset::Glob::new(glob)
        .map_err(|error| error.to_string())?
        .compile_matcher();
    Ok(Box::new(move |name| {
        Path::new(name)
            .ancestors()
            .any(|part| matcher.is_match(part))
    }))
}
