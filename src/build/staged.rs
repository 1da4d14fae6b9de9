//! A source that is ready to compile, and the keys that name its build.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::BuildRules;
use super::language::{Language, Toolchain};
use super::read::Files;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;

#[derive(Default)]
pub struct Staged<'a> {
    /// None for a ready executable or a folder with its own scripts.
    pub language: Option<&'a Language>,
    pub toolchain: Option<Toolchain>,
    pub files: Files,
    /// The names of the files that the compiler is given.
    pub sources: Vec<String>,
    /// The file or class to start from, if the language needs to be told.
    pub entry: Option<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub sanitize: bool,
    /// Included files that are not code. A run finds them in its working folder.
    pub data_files: Vec<String>,
    pub renaming: Renaming,
    /// The encoding that a source was taken to be in, if one was not in UTF-8.
    pub converted_from: Option<&'static str>,
    pub build_rules: Arc<BuildRules>,
    /// Keeps the result of `content_key`, since the files may be large.
    pub known_content_key: OnceCell<Digest>,
}

impl Staged<'_> {
    pub fn env(&self) -> BTreeMap<String, String> {
        match self.language {
            Some(language) => language.env.clone(),
            None => BTreeMap::new(),
        }
    }

    pub fn flags(&self) -> Vec<String> {
        let Some(language) = self.language else {
            return Vec::new();
        };
        let mut flags = language.flags.clone();
        if self.sanitize {
            flags.extend_from_slice(&language.sanitize);
        }
        flags
    }

    /// Names the build: these files, compiled in this way.
    pub fn key(&self) -> Digest {
        self.toolchain_key().with(self.content_key())
    }

    /// Names the compiler and all that it is told, apart from the files.
    pub fn toolchain_key(&self) -> Digest {
        let key = Digest::of("toolchain")
            .with(&self.compile)
            .with(self.flags())
            .with(self.env());
        match &self.toolchain {
            Some(toolchain) => key.with_stamp(&toolchain.tool),
            None => key,
        }
    }

    /// Names the files and the entry, so it is the same on any machine.
    pub fn content_key(&self) -> Digest {
        let key = self.known_content_key.get_or_init(|| self.hash_content());
        key.clone()
    }

    fn hash_content(&self) -> Digest {
        let mut key = Digest::default();
        key.add(self.entry.as_deref().unwrap_or_default());
        for (name, content) in &self.files {
            key.add(name);
            key.add(content);
        }
        key
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (name, content) in &self.files {
            let path = folder.join(name);
            files::write(&path, content)?;
            files::make_executable(&path)?;
        }
        Ok(())
    }
}

/// A lone file is built under a plain name, so that its own name cannot upset a compiler.
#[derive(Debug, Clone, Default)]
pub enum Renaming {
    #[default]
    Unchanged,
    Renamed {
        original: String,
        built_as: String,
    },
}

impl Renaming {
    /// Notes that the renamed file has got yet another name.
    pub fn follow(&mut self, name: &str) {
        if let Self::Renamed { built_as, .. } = self {
            *built_as = name.into();
        }
    }

    /// Puts the user's name back into a message.
    pub fn undo(&self, message: &str) -> String {
        match self {
            Self::Unchanged => message.into(),
            Self::Renamed { original, built_as } => message
                .replace(&format!("./{built_as}"), built_as)
                .replace(built_as, original),
        }
    }
}
