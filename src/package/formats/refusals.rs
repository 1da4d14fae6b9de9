//! Refuses a problem whose verdicts could depend on settings that are not read.

use std::path::Path;

use super::foreign::{self, ForeignFormat};
use super::{FORMATS, domjudge, kattis, settings_files};
use crate::package::Package;
use crate::package::accounting::has_judging_keys;
use crate::support::error::{Error, Result};
use crate::support::files;

/// The project's settings. Which of them counts depends on the working folder, not on the problem.
const PROJECT_FILE: &str = crate::host::config::FILE_NAME;
const WAYS_TO_GO_ON: &str = "write its limits, checker and groups in a problem.toml, or give \
                             --bare-tests to judge by the tests alone";

pub fn foreign_format(path: &Path, format: &ForeignFormat) -> Error {
    let message = format!(
        "these settings are in the {} format, which judge cannot read",
        format.name
    );
    let help = if format.holds_its_tests() {
        "write each of its cases as a [[tests]] table in a problem.toml beside it"
    } else {
        WAYS_TO_GO_ON
    };
    Error::in_file(path, message).with_help(help)
}

/// `path` looks like settings, and was not read for `package`.
pub fn check_unused_settings(path: &Path, package: &Package) -> Result<()> {
    refuse_misnamed(path, &package.root)?;
    if package.settings_file == package.root {
        refuse_in_plain_folder(path)
    } else {
        refuse_lost_checker(path, package)
    }
}

fn refuse_misnamed(path: &Path, root: &Path) -> Result<()> {
    let name = files::name_of(path).to_lowercase().replace(".yml", ".yaml");
    let meant = name.trim_end_matches(".txt");
    let is_read_there = if path.parent() == Some(root) {
        is_read_at_the_top(meant)
    } else {
        kattis::GROUP_FILE_NAMES.contains(&meant)
    };
    // Where the file system ignores letter case, `exists` would find the file itself.
    let neighbours = || files::children(files::parent_of(path));
    if !is_read_there || neighbours()?.iter().any(|other| other.ends_with(meant)) {
        return Ok(());
    }
    let error = Error::in_file(path, "these settings would be passed over");
    Err(error.with_help(format!("name the file exactly {meant}")))
}

/// Whether a file of this name would be read if it lay directly in a problem's folder.
fn is_read_at_the_top(name: &str) -> bool {
    settings_files().contains(&name) || name == domjudge::FILE_NAME
}

/// With no settings of its own, the problem would be judged by the defaults.
fn refuse_in_plain_folder(path: &Path) -> Result<()> {
    let name = files::name_of(path);
    if is_read_at_the_top(&name) {
        let message = "these are the settings of a problem inside the folder that was given";
        let help = "give that problem's own folder, or give --bare-tests to judge by the tests \
                    alone";
        return Err(Error::in_file(path, message).with_help(help));
    }
    if let Some(format) = foreign::of_file(path) {
        return Err(foreign_format(path, format));
    }
    if name != PROJECT_FILE && has_judging_keys(path) {
        let message = "judge cannot read these settings, and they could change verdicts";
        return Err(Error::in_file(path, message).with_help(WAYS_TO_GO_ON));
    }
    Ok(())
}

/// Of two formats in one folder the first is read. That must not drop the other's checker.
fn refuse_lost_checker(path: &Path, package: &Package) -> Result<()> {
    let is_its_file =
        |format: &&super::PackageFormat| package.root.join(format.settings_file) == path;
    let Some(format) = FORMATS.iter().find(is_its_file) else {
        return Ok(());
    };
    let loses_checker = !allows_several_answers(package)
        && (format.load)(&package.root).is_ok_and(|other| allows_several_answers(&other));
    if !loses_checker {
        return Ok(());
    }
    let first = files::name_of(&package.settings_file);
    let message =
        format!("{first} is read in its place, so its checker or tolerance would be lost");
    let help = format!("remove one of the two files, or set the same in {first}");
    Err(Error::in_file(path, message).with_help(help))
}

fn allows_several_answers(package: &Package) -> bool {
    let mut comparisons = package
        .tests
        .iter()
        .filter_map(|test| test.rules.comparison);
    package.judges_output_itself()
        || package.settings.tolerance.is_some()
        || comparisons.any(|comparison| comparison.absolute.or(comparison.relative).is_some())
}
