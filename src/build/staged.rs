//! A source that is ready to compile, and the keys that name its build.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildRules;
use super::language::{Language, Toolchain};
use super::read::Files;
use crate::sandbox::is_system_path;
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

    /// Whether the compiler keeps a cache of its own from one build to the next.
    pub fn has_shared_folder(&self) -> bool {
        let env = self.env();
        let mut words = self.compile.iter().chain(env.values());
        words.any(|word| word.contains("{shared}"))
    }

    /// A path in the compiler's command or environment, as in `-I/opt/acl`, that it may not read.
    pub fn closed_path_in_settings(&self) -> Option<PathBuf> {
        let readable = &self.toolchain.as_ref()?.readable;
        let is_open = |path: &Path| {
            let mut open_paths = readable.iter().flat_map(fs::canonicalize);
            is_system_path(path) || open_paths.any(|open| path.starts_with(open))
        };
        let mut words = [self.compile.clone(), self.flags()].concat();
        words.extend(self.env().into_values());
        for part in words.iter().flat_map(|word| word.split([':', ',', '='])) {
            if let Some(start) = part.find('/')
                && let Ok(path) = fs::canonicalize(&part[start..])
                && !is_open(&path)
            {
                return Some(path);
            }
        }
        None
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
            Some(toolchain) => key.with_stamp(&toolchain.tool).with(&toolchain.extra_files),
            None => key,
        }
    }

    /// Names the files and what each is for, so it is the same on any machine.
    pub fn content_key(&self) -> Digest {
        let key = self.known_content_key.get_or_init(|| self.hash_content());
        key.clone()
    }

    fn hash_content(&self) -> Digest {
        let mut key = Digest::default();
        key.add(self.entry.as_deref().unwrap_or_default());
        key.add(&self.sources);
        key.add(&self.data_files);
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
            Self::Renamed { original, built_as } => {
                let message = replace_file_name(message, &format!("./{built_as}"), built_as);
                replace_file_name(&message, built_as, original)
            }
        }
    }
}

/// Replaces `old` only where it is a whole path, and not a part of another such as `domain.sh`.
fn replace_file_name(message: &str, old: &str, new: &str) -> String {
    let continues_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let continues_path = |character: char| continues_name(character) || "./".contains(character);
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in message.match_indices(old) {
        let end = start + old.len();
        if message[..start].ends_with(continues_path) || message[end..].starts_with(continues_name)
        {
            continue;
        }
        replaced += &message[copied..start];
        replaced += new;
        copied = end;
    }
    replaced + &message[copied..]
}
