//! Lists a class's folder or zip by the names at its top, without asking whose they are.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{Naming, Whereabouts};
use crate::support::archive::{LONGEST_PATH, ZipEntry};
use crate::support::error::{Context, Result};
use crate::support::text::listed;
use crate::support::{files, text};
use crate::workflow::course::layout::{Layout, TopName};

#[derive(Default)]
pub struct ClassListing {
    /// By their names.
    pub(super) items: BTreeMap<String, TopItem>,
}

/// A file or a folder at the top of the class.
#[derive(Default)]
pub(super) struct TopItem {
    is_folder: bool,
    pub pieces: Vec<TopPiece>,
}

/// The whole of an item on disk, or one file or folder of an item in a zip.
pub(super) struct TopPiece {
    /// Its path below the item, which is empty for the item itself.
    pub below: String,
    pub whereabouts: Whereabouts,
}

/// An entry of a zip, with its path cut into one part or more.
struct SplitEntry {
    parts: Vec<String>,
    entry: ZipEntry,
}

impl ClassListing {
    pub fn of_folder(folder: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let paths = files::children(folder)?;
        let raw_names: Vec<&[u8]> = paths.iter().map(|path| raw_name(path)).collect();
        let decoded = text::decode_names(&raw_names);
        if let Some(encoding) = decoded.legacy_encoding {
            warnings.push(encoding_warning(folder, encoding));
        }

        let mut items = BTreeMap::new();
        for (path, mut name) in paths.into_iter().zip(decoded.names) {
            // Two files may spell the same name in two encodings, and neither must be lost.
            while items.contains_key(&name) {
                name.insert(0, '_');
            }
            let is_folder = fs::symlink_metadata(&path).reading(&path)?.is_dir();
            let pieces = vec![TopPiece {
                below: String::new(),
                whereabouts: Whereabouts::Disk(path),
            }];
            items.insert(name, TopItem { is_folder, pieces });
        }
        Ok(Self { items })
    }

    pub fn of_zip(entries: Vec<ZipEntry>, naming: &Naming<'_>, warnings: &mut Vec<String>) -> Self {
        let entries = split_entries(entries, warnings);
        let skips_wrapper = matches!(naming, Naming::Detect) && is_wrapped(&entries);
        let mut listing = Self::default();
        for SplitEntry { mut parts, entry } in entries {
            if skips_wrapper {
                parts.remove(0);
            }
            listing.add_entry(&parts, entry);
        }
        listing
    }

    fn add_entry(&mut self, parts: &[String], entry: ZipEntry) {
        let Some((top, below)) = parts.split_first() else {
            return;
        };
        if files::is_litter(top) {
            return;
        }
        let item = self.items.entry(top.clone()).or_default();
        if entry.is_folder || !below.is_empty() {
            item.is_folder = true;
        }
        if !entry.is_folder || !below.is_empty() {
            item.pieces.push(TopPiece {
                below: below.join("/"),
                whereabouts: Whereabouts::Zipped(entry),
            });
        }
    }

    /// In the order of the items.
    pub fn names(&self) -> Vec<TopName<'_>> {
        let items = self.items.iter();
        items.map(|(name, item)| item.named(name)).collect()
    }
}

impl TopItem {
    pub fn named<'a>(&self, name: &'a str) -> TopName<'a> {
        if self.is_folder {
            TopName::Folder(name)
        } else {
            TopName::File(name)
        }
    }
}

/// A wrong guess spoils people's names, so it is never made in silence.
pub fn encoding_warning(class: &Path, encoding: &str) -> String {
    format!(
        "some names in {} are not UTF-8, and were read as {encoding}; if they look wrong, rename \
         those files or pack them again with UTF-8 names",
        class.display()
    )
}

fn raw_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_bytes()
}

/// Leaves out litter at the top of the zip, and warns of what cannot be unpacked.
fn split_entries(entries: Vec<ZipEntry>, warnings: &mut Vec<String>) -> Vec<SplitEntry> {
    let mut kept = Vec::new();
    let mut overlong = Vec::new();
    let mut outside = Vec::new();
    for entry in entries {
        let parts = parts_of(&entry.name);
        let Some(top) = parts.first() else {
            continue;
        };
        if entry.has_overlong_name() {
            overlong.push(entry.name);
        } else if top == ".." {
            outside.push(entry.name);
        } else if !files::is_litter(top) {
            kept.push(SplitEntry { parts, entry });
        }
    }
    if !overlong.is_empty() {
        let names = listed(overlong);
        warnings.push(format!(
            "what has a name of over {LONGEST_PATH} bytes is passed over: {names}"
        ));
    }
    if !outside.is_empty() {
        let names = listed(outside);
        warnings.push(format!(
            "what leads outside the zip is passed over: {names}"
        ));
    }
    kept
}

/// Only the first two parts can name a student, so the rest stay together as a third.
fn parts_of(name: &str) -> Vec<String> {
    let mut all_parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
    let mut parts: Vec<String> = all_parts.by_ref().take(2).map(String::from).collect();
    let rest: Vec<&str> = all_parts.collect();
    if !rest.is_empty() {
        parts.push(rest.join("/"));
    }
    parts
}

/// Whether everything lies in one folder, as it does when a folder of students is zipped.
fn is_wrapped(entries: &[SplitEntry]) -> bool {
    let Some(first) = entries.first() else {
        return false;
    };
    let wrapper = &first.parts[0];
    // A folder that a platform named is the work of the only student.
    if Layout::detect(&[TopName::Folder(wrapper)]) != Layout::Plain {
        return false;
    }
    entries.iter().all(|entry| entry.lies_in(wrapper))
}

impl SplitEntry {
    /// Whether it is that folder at the top, or something below it.
    fn lies_in(&self, folder: &str) -> bool {
        self.parts[0] == folder && (self.parts.len() > 1 || self.entry.is_folder)
    }
}
