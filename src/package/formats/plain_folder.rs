//! Reads a folder that holds tests and no settings.

use std::fs;
use std::path::Path;

use super::{is_problem_folder, settings_files};
use crate::model::finding::{Code, Finding};
use crate::model::scoring::Group;
use crate::package::{Package, bare};
use crate::support::error::{Context, Error, Result};
use crate::support::files;

pub fn load(root: &Path) -> Result<Package> {
    refuse_misnamed_settings(root)?;
    let mut findings = Vec::new();
    let tests = bare::find_tests(root, &mut findings)?;
    if root.ends_with("tests") && is_problem_folder(files::parent_of(root)) {
        let message =
            "these are a problem's tests; give the folder above to use its limits and checker too";
        findings.push(Finding::new(Code::PackageDeviation, root, message));
    }
    Ok(Package {
        settings_file: root.to_owned(),
        scoring: Group::pass_fail(tests.len()),
        tests,
        findings,
        ..Package::default()
    })
}

/// Taking such a problem for a plain folder would drop its limits and checker without a word.
fn refuse_misnamed_settings(root: &Path) -> Result<()> {
    let proper_names = settings_files();
    for entry in fs::read_dir(root).reading(root)?.flatten() {
        let name = entry
            .file_name()
            .to_string_lossy()
            .to_lowercase()
            .replace(".yml", ".yaml");
        if proper_names.contains(&name.trim_end_matches(".txt")) {
            let help = format!("name the file exactly one of: {}", proper_names.join(", "));
            return Err(
                Error::in_file(&entry.path(), "these settings would be passed over")
                    .with_help(help),
            );
        }
    }
    Ok(())
}
