//! The paths that `problem.toml` gives: those in the problem's folder, and those in a run's.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::Reader;
use crate::model::content::Content;
use crate::support::error::Result;
use crate::support::files;

impl Reader<'_> {
    /// The file or folder that `setting` gives as `path`.
    pub(super) fn existing_path<T>(&self, setting: &Spanned<T>, path: &str) -> Result<PathBuf> {
        let full_path = self.root.join(path);
        if !path.is_empty() && full_path.exists() {
            return Ok(full_path);
        }
        let mut neighbours = Vec::new();
        for neighbour in files::children(files::parent_of(&full_path))? {
            neighbours.push(files::relative(&neighbour, self.root));
        }
        let error = self.file.error(setting, format!("`{path}` does not exist"));
        Err(error.suggest(path, neighbours.iter().map(String::as_str)))
    }

    /// The same, and notes that it is used, so that it is not taken for a stored test.
    pub(super) fn use_path<T>(&self, setting: &Spanned<T>, path: &str) -> Result<PathBuf> {
        let full_path = self.existing_path(setting, path)?;
        self.used_files.borrow_mut().push(full_path.clone());
        Ok(full_path)
    }

    /// The file that `setting` gives as `path`.
    pub(super) fn content_of<T>(&self, setting: &Spanned<T>, path: &str) -> Result<Content> {
        let file = self.use_path(setting, path)?;
        if !file.is_file() {
            return Err(self.file.error(setting, format!("`{path}` is not a file")));
        }
        Ok(Content::of_file(file))
    }

    /// A path in the folder of a build or a run, in its plainest spelling.
    pub(super) fn inner_path<T>(&self, setting: &Spanned<T>, path: &str) -> Result<String> {
        if let Some(plain) = files::inner_path(path)
            && plain.file_name().is_some()
            && !path.contains(['\\', '*'])
        {
            return Ok(plain.display().to_string());
        }
        let message = format!("`{path}` is not the name of one file");
        let error = self.file.error(setting, message);
        Err(error.with_help("write it like list.c or src/list.c"))
    }

    /// Whatever a run is given, a student's program can print.
    pub(super) fn refuse_secrets_in<T>(&self, given: &Path, setting: &Spanned<T>) -> Result<()> {
        let mut secrets = Vec::new();
        if let Some(reference) = &self.keys.reference {
            secrets.push(self.root.join(reference.get_ref()));
        }
        secrets.push(self.file.path.clone());

        let given = given.canonicalize().unwrap_or_default();
        for secret in secrets {
            let real_path = secret.canonicalize();
            if real_path.is_ok_and(|path| path.starts_with(&given)) {
                let name = files::relative(&secret, self.root);
                let message = format!("this would give `{name}` to every submission");
                let help = "keep the files for students in a folder of their own";
                return Err(self.file.error(setting, message).with_help(help));
            }
        }
        Ok(())
    }
}
