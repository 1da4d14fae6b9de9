//! The files of an export, and the two forms in which they are delivered.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Write};
use std::os::unix::fs::symlink;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::content::Content;
use crate::model::provided::{Provided, ProvidedFiles};
use crate::support::error::{Context, Result};
use crate::support::files;

#[derive(Default)]
pub struct Tree {
    items: ProvidedFiles,
    /// Files that are the same as an earlier one, with the path of that.
    repeats: BTreeMap<String, String>,
}

impl Tree {
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut tree = Self::default();
        tree.add_folder("", folder)?;
        Ok(tree)
    }

    /// Whether anything lies at this path or below it.
    pub fn holds(&self, path: &str) -> bool {
        self.items
            .keys()
            .any(|name| Path::new(name).starts_with(path))
    }

    pub fn add(&mut self, path: impl Into<String>, content: Content) {
        self.items.insert(path.into(), Provided::File(content));
    }

    /// One that starts with `#!` is executable.
    pub fn add_bytes(&mut self, path: impl Into<String>, bytes: impl AsRef<[u8]>) {
        let content = Content::of_bytes(bytes.as_ref()).verbatim();
        let item = if bytes.as_ref().starts_with(b"#!") {
            Provided::Executable(content)
        } else {
            Provided::File(content)
        };
        self.items.insert(path.into(), item);
    }

    /// `prefix` is empty, or ends with a slash.
    pub fn add_folder(&mut self, prefix: &str, folder: &Path) -> Result<()> {
        for (name, item) in Provided::below(folder)? {
            self.items.insert(format!("{prefix}{name}"), item);
        }
        Ok(())
    }

    /// It becomes a link in a folder, and a copy in a zip.
    pub fn repeat(&mut self, path: String, original: String) {
        self.items
            .insert(path.clone(), self.items[&original].clone());
        self.repeats.insert(path, original);
    }

    pub fn file_names(&self) -> Vec<String> {
        let files = self
            .items
            .iter()
            .filter(|(_, item)| item.content().is_some());
        files.map(|(name, _)| name.clone()).collect()
    }

    pub fn save_in(&self, folder: &Path) -> Result<()> {
        for (name, item) in &self.items {
            let path = folder.join(name);
            let Some(original) = self.repeats.get(name) else {
                item.save(&path)?;
                continue;
            };
            let way_up = "../".repeat(name.matches('/').count());
            fs::create_dir_all(files::parent_of(&path)).writing(&path)?;
            symlink(way_up + original, &path).writing(&path)?;
        }
        Ok(())
    }

    /// `prefix` is empty, or else the one folder that all lies in, with its slash.
    pub fn write_zip(&self, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
        let mut entries: BTreeMap<String, &Provided> = BTreeMap::new();
        for (name, item) in &self.items {
            // DOMjudge finds a submission of several files only by the entry of its folder.
            for (end, _) in name.match_indices('/') {
                entries.insert(format!("{prefix}{}", &name[..end]), &Provided::Folder);
            }
            entries.insert(format!("{prefix}{name}"), item);
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, item) in entries {
            let mode = if matches!(item, Provided::File(_)) {
                0o644
            } else {
                0o755
            };
            let options = SimpleFileOptions::default().unix_permissions(mode);
            match item.content() {
                Some(content) => {
                    zip.start_file(name, options)?;
                    io::copy(&mut content.reader().map_err(io::Error::other)?, &mut zip)?;
                }
                None => zip.add_directory(name, options)?,
            }
        }
        out.write_all(zip.finish()?.get_ref())
    }
}
