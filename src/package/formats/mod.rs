//! A reader for each package format. A folder's format is told by the settings file in it.

mod kattis;
mod own;
pub mod own_file;
mod plain_folder;
mod polygon;

use std::path::Path;

use super::Package;
use crate::support::error::Result;

struct PackageFormat {
    settings_file: &'static str,
    load: fn(root: &Path) -> Result<Package>,
}

/// If a folder has the files of several, the first wins.
const FORMATS: &[PackageFormat] = &[
    PackageFormat {
        settings_file: own::FILE_NAME,
        load: own::load,
    },
    PackageFormat {
        settings_file: kattis::FILE_NAME,
        load: kattis::load,
    },
    PackageFormat {
        settings_file: polygon::FILE_NAME,
        load: polygon::load,
    },
];

/// A folder in none of the formats is a plain folder of tests.
pub fn load(root: &Path) -> Result<Package> {
    let package = match format_of(root) {
        Some(format) => (format.load)(root)?,
        None => plain_folder::load(root)?,
    };
    Ok(Package {
        root: root.to_owned(),
        ..package
    })
}

pub fn is_problem_folder(path: &Path) -> bool {
    format_of(path).is_some()
}

pub fn settings_files() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.settings_file).collect()
}

fn format_of(root: &Path) -> Option<&'static PackageFormat> {
    FORMATS
        .iter()
        .find(|format| root.join(format.settings_file).is_file())
}
