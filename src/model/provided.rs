//! What a test puts in a run's folder.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::content::Content;
use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::support::files;

/// By their paths in the run's folder.
pub type ProvidedFiles = BTreeMap<String, Provided>;

#[derive(Debug, Clone)]
pub enum Provided {
    File(Content),
    Executable(Content),
    /// It is there even if nothing lies in it.
    Folder,
}

impl Provided {
    /// All that lies below a folder, hidden files included.
    pub fn below(folder: &Path) -> Result<ProvidedFiles> {
        let mut provided = ProvidedFiles::new();
        for path in &files::whole_tree(folder)? {
            provided.insert(files::relative(path, folder), Self::at(path)?);
        }
        Ok(provided)
    }

    /// One file, or a folder without what is in it.
    pub fn at(path: &Path) -> Result<Self> {
        let metadata = path.metadata().reading(path)?;
        let content = Content::of_file(path).verbatim();
        Ok(if metadata.is_dir() {
            Self::Folder
        } else if files::is_executable_mode(metadata.permissions().mode()) {
            Self::Executable(content)
        } else {
            Self::File(content)
        })
    }

    pub fn content(&self) -> Option<&Content> {
        match self {
            Self::File(content) | Self::Executable(content) => Some(content),
            Self::Folder => None,
        }
    }

    pub fn content_mut(&mut self) -> Option<&mut Content> {
        match self {
            Self::File(content) | Self::Executable(content) => Some(content),
            Self::Folder => None,
        }
    }

    pub fn digest(&self) -> Result<Digest> {
        Ok(match self {
            Self::File(content) => Digest::of("file").with(content.sha256()?),
            Self::Executable(content) => Digest::of("executable").with(content.sha256()?),
            Self::Folder => Digest::of("folder"),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        match self {
            Self::File(content) => content.save(path),
            Self::Executable(content) => {
                content.save(path)?;
                files::make_executable(path)
            }
            Self::Folder => fs::create_dir_all(path).writing(path),
        }
    }
}
