//! Shows whether a cache entry is still as it was made. Cleaning tools remove old files one by one.
//!
//! A seal is a file in the entry. It holds a digest and then the names of the files that went into
//! that, with NUL bytes between them.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;

const FILE_NAME: &str = ".judge-seal";

pub fn write(entry: &Path) -> Result<()> {
    let mut names = files::all_names_below(entry);
    names.retain(|name| name != Path::new(FILE_NAME));
    let mut seal = digest_of(entry, &names).into_bytes();
    for name in names {
        seal.push(0);
        seal.extend(name.as_os_str().as_bytes());
    }
    files::write(&entry.join(FILE_NAME), seal)
}

pub fn is_intact(entry: &Path) -> bool {
    let Ok(seal) = fs::read(entry.join(FILE_NAME)) else {
        return false;
    };
    let mut parts = seal.split(|&byte| byte == 0);
    let digest = parts.next().unwrap_or_default();
    let names: Vec<PathBuf> = parts.map(|name| OsStr::from_bytes(name).into()).collect();
    digest_of(entry, &names).as_bytes() == digest
}

fn digest_of(entry: &Path, names: &[PathBuf]) -> String {
    Digest::of("seal").with_files(entry, names).hex()
}
