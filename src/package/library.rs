//! Finds the problem that a name stands for: a path, one in the project's `problems/`, or a
//! built-in.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::formats::{self, LoadOptions, is_foreign_problem_folder, is_problem_folder};
use super::{GeneratorCall, Input, Package, cph};
use crate::builtin;
use crate::host::config::Config;
use crate::host::workspace::Workspace;
use crate::support::archive::{self, Archive, Budget};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::error::{Cause, Context, Error, Result, relocate};
use crate::support::files;
use crate::support::quantities::MIB;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SUBMISSIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/submissions");

const PACKAGE_BUDGET: Budget = Budget {
    bytes: 2048 * MIB,
    entries: 50_000,
};

/// A problem that can be asked for by its id.
pub struct Listing {
    pub id: String,
    pub location: Location,
}

pub enum Location {
    /// A folder, a zip or a file of cph's.
    Path(PathBuf),
    /// A folder that is embedded in the binary.
    Embedded,
}

impl Listing {
    fn at(path: &Path) -> Self {
        // `.` and `..` have no name of their own.
        let named = match path.file_name() {
            Some(_) => path.to_owned(),
            None => path.canonicalize().unwrap_or_default(),
        };
        let id = if named.is_dir() {
            files::name_of(&named)
        } else {
            files::stem_of(&named)
        };
        Self {
            id,
            location: Location::Path(path.to_owned()),
        }
    }

    /// What to give to [`load`] for it.
    pub fn argument(&self) -> String {
        match &self.location {
            Location::Path(path) => path.display().to_string(),
            Location::Embedded => self.id.clone(),
        }
    }
}

/// The project's problems, and then the built-ins whose names it leaves free.
pub fn list(config: &Config) -> Result<Vec<Listing>> {
    let mut listings = in_project(config)?;
    for built_in in builtin::ALL {
        if listings.iter().all(|listing| listing.id != built_in.id) {
            listings.push(Listing {
                id: built_in.id.to_owned(),
                location: Location::Embedded,
            });
        }
    }
    Ok(listings)
}

/// For a command that is given no problem: the one in the working folder, else the project's, else
/// the built-ins.
pub fn default_problems(config: &Config) -> Result<Vec<String>> {
    let here = Path::new(".");
    if is_problem_folder(here) || is_foreign_problem_folder(here) {
        return Ok(vec![".".to_owned()]);
    }
    let mut listings = in_project(config)?;
    if listings.is_empty() {
        listings = list(config)?;
    }
    Ok(listings.iter().map(Listing::argument).collect())
}

/// With `takes_bare_tests`, settings that cannot be read are left out with a warning, and not refused.
pub fn load(
    name: &str,
    takes_bare_tests: bool,
    workspace: &Workspace,
    cancel: &Cancel,
) -> Result<Package> {
    let options = LoadOptions {
        project_file: &workspace.config.file.path,
        takes_bare_tests,
    };
    let listing = find(name, &workspace.config)?;
    let mut package = match &listing.location {
        Location::Path(zip) if archive::is_zip(zip) => load_zip(zip, options, workspace, cancel)?,
        Location::Path(file) if cph::is_saved_problem(file) => {
            cph::load(file, options, &workspace.cache)?
        }
        Location::Path(folder) => formats::load(folder, options)?,
        Location::Embedded => {
            let folder = unpack_built_ins(workspace)?.join("problems").join(name);
            formats::load(&folder, options)?
        }
    };
    package
        .build_rules
        .staff
        .check_languages(&workspace.config.languages)?;
    if package.id.is_empty() {
        package.id = listing.id;
    }
    Ok(package)
}

fn in_project(config: &Config) -> Result<Vec<Listing>> {
    let mut paths = files::children(&config.root.join("problems"))?;
    paths.retain(|path| path.is_dir() || archive::is_zip(path));
    Ok(paths.iter().map(|path| Listing::at(path)).collect())
}

pub fn find(name: &str, config: &Config) -> Result<Listing> {
    let path = Path::new(name);
    if let Some(root) = formats::root_of_held_tests(path) {
        return Ok(Listing::at(root));
    }
    if path.is_dir() || archive::is_zip(path) || cph::is_saved_problem(path) {
        return Ok(Listing::at(path));
    }
    let is_settings = formats::settings_files().contains(&files::name_of(path).as_str())
        || formats::foreign::of_file(path).is_some();
    if path.is_file() && is_settings {
        return Ok(Listing::at(files::parent_of(path)));
    }
    let mut listings = list(config)?;
    if let Some(position) = listings.iter().position(|listing| listing.id == name) {
        return Ok(listings.swap_remove(position));
    }
    if path.is_file() {
        let help = "the problem or folder of tests comes first, and then the program: `judge run \
                    tests/ a.cpp`";
        return Err(Error::input(format!("`{name}` is a file, not a problem")).with_help(help));
    }
    Err(unknown_problem(name, &listings))
}

fn unknown_problem(name: &str, listings: &[Listing]) -> Error {
    let mut known: Vec<String> = listings.iter().map(|listing| listing.id.clone()).collect();
    for nearby in files::children(Path::new(".")).unwrap_or_default() {
        if is_problem_folder(&nearby) || nearby.ends_with("tests") {
            known.push(Listing::at(&nearby).id);
        }
    }
    known.sort();
    known.dedup();
    let error = Error::from(Cause::UnknownProblem {
        name: name.to_owned(),
    });
    error.suggest(name, known.iter().map(String::as_str))
}

fn load_zip(
    zip: &Path,
    options: LoadOptions<'_>,
    workspace: &Workspace,
    cancel: &Cancel,
) -> Result<Package> {
    let key = Digest::of("zip").with_identity(&zip.canonicalize().reading(zip)?);
    let unpacked = workspace.cache.get_or_fill(&key, |folder| {
        Archive::unpack(zip, folder, PACKAGE_BUDGET, cancel)
    })?;
    // Zips often wrap everything in one folder.
    let root = match files::children(&unpacked)?.as_slice() {
        [only] if only.is_dir() => only.clone(),
        _ => unpacked.clone(),
    };

    // Messages name the zip, since a path in the cache means nothing to the user.
    let mut package =
        formats::load(&root, options).map_err(|error| error.relocated(&unpacked, zip))?;
    for file in package
        .findings
        .iter_mut()
        .filter_map(|finding| finding.file.as_mut())
    {
        *file = relocate(Path::new(file), &unpacked, zip)
            .display()
            .to_string();
    }
    for test in &mut package.tests {
        if let Input::Recipe(recipe) = &mut test.input
            && let GeneratorCall::Family { place, .. } = &mut recipe.call
        {
            place.path = relocate(&place.path, &unpacked, zip);
        }
    }
    Ok(package)
}

fn unpack_built_ins(workspace: &Workspace) -> Result<PathBuf> {
    let key = Digest::of("built-in problems").with_this_build();
    workspace.cache.get_or_fill(&key, |folder| {
        PROBLEMS.extract(folder.join("problems")).writing(folder)?;
        SUBMISSIONS
            .extract(folder.join("submissions"))
            .writing(folder)
    })
}
