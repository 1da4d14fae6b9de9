//! A source that is ready to compile, and the keys that name its build.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::analysis::Grammar;
use super::language::{Language, Standard, Toolchain};
use super::read::{self, Files, Folders};
use super::renaming::Renaming;
use super::{BuildRules, MemoryTool};
use crate::model::command::{CommandTools, ShellCommand};
use crate::sandbox::is_system_path;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;

#[derive(Clone, Default)]
pub struct Staged<'a> {
    /// None for a ready executable or a folder with its own scripts.
    pub language: Option<&'a Language>,
    pub toolchain: Option<Toolchain>,
    /// If it is built with another than the language's usual one.
    pub standard: Option<&'a Standard>,
    pub files: Files,
    pub folders: Folders,
    /// The names of the files that the compiler is given.
    pub sources: Vec<String>,
    /// The file or class to start from, if that is known.
    pub entry: Option<String>,
    /// The sources that are part of the program even if nothing calls on them.
    pub roots: Vec<String>,
    /// Sources that are left out for having a `main`, though the roots may need the rest of them.
    pub spare_sources: Vec<String>,
    /// Scripts besides the entry whose syntax is checked.
    pub also_checked: Vec<String>,
    pub compile: Vec<String>,
    pub flags: Vec<String>,
    pub run: Vec<String>,
    /// The problem's own way to start the program, in place of `run`.
    pub start: Option<ShellCommand>,
    /// Whether `compile` is the language's own, and so can be given other sources.
    pub is_built_by_language: bool,
    /// Whether it has a framework's unit tests in it, which take long to compile.
    pub is_a_suite: bool,
    /// What a problem's own `compile`, or a test's command, may call.
    pub tools: CommandTools,
    pub sanitize: bool,
    pub debug: bool,
    pub memory_tool: Option<MemoryTool>,
    /// The names of the files that are the staff's.
    pub provided: BTreeSet<String>,
    /// The problem's files that a run finds in its working folder.
    pub data_files: Vec<String>,
    /// The same for those that came with the submission.
    pub own_data_files: Vec<String>,
    /// The submission's own name for the file that best stands for it.
    pub main_file: Option<String>,
    /// What was decided for the submission's author.
    pub notes: Vec<String>,
    pub renaming: Renaming,
    /// The encoding that a source was taken to be in, if one was not in UTF-8.
    pub converted_from: Option<&'static str>,
    pub build_rules: Arc<BuildRules>,
    /// Keeps the result of `content_key`, since the files may be large.
    pub known_content_key: OnceCell<Digest>,
}

impl<'a> Staged<'a> {
    /// Takes the language's commands and flags, with those that the problem and the variant add.
    pub fn use_language(&mut self, language: &'a Language, toolchain: &Toolchain) {
        self.language = Some(language);
        self.toolchain = Some(toolchain.clone());
        self.compile.clone_from(&language.compile);
        self.run.clone_from(&language.run);
        self.is_built_by_language = true;
        self.flags.clone_from(&language.flags);
        self.flags
            .extend(self.standard.map(|standard| standard.flag.clone()));
        for flag in self.build_rules.staff.flags_for(language) {
            // A linker uses a library only for the files that come before it.
            if language.is_c_or_cpp() && flag.starts_with("-l") {
                self.compile.push(flag.clone());
            } else {
                self.flags.push(flag.clone());
            }
        }
        for folder in &language.include_folders {
            // It is searched last, so it hides no header of the system's or the program's.
            let folder = folder.display().to_string().replace('{', "{brace}");
            self.flags.push(format!("-idirafter{folder}"));
        }
        if self.debug {
            self.flags.extend_from_slice(&language.debug);
        }
        self.sanitize &= !language.sanitize.is_empty();
        if let Some(tool) = self.memory_tool {
            self.flags.extend(tool.flags());
        } else if self.sanitize {
            self.flags.extend_from_slice(&language.sanitize);
        }
    }

    /// A copy to change, for another try at compiling.
    pub fn variation(&self) -> Self {
        Self {
            known_content_key: OnceCell::new(),
            ..self.clone()
        }
    }

    pub fn grammar(&self) -> Option<Grammar> {
        self.language?.grammar
    }

    pub fn source_texts(&self) -> impl Iterator<Item = &[u8]> {
        let texts = self.sources.iter().filter_map(|name| self.files.get(name));
        texts.map(Vec::as_slice)
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(content) = self.files.remove(old) {
            self.files.insert(new.to_owned(), content);
        }
        if self.provided.remove(old) {
            self.provided.insert(new.to_owned());
        }
        let lists = self.sources.iter_mut().chain(&mut self.roots);
        for name in lists.chain(&mut self.data_files).chain(&mut self.entry) {
            if name == old {
                *name = new.to_owned();
            }
        }
    }

    pub fn env(&self) -> BTreeMap<String, String> {
        match self.language {
            Some(language) if self.is_built_by_language => language.env.clone(),
            _ => BTreeMap::new(),
        }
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
        let mut words = [self.compile.clone(), self.flags.clone()].concat();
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
            .with(&self.flags)
            .with(&self.tools)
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
        key.add(&self.roots);
        key.add(&self.spare_sources);
        key.add(&self.also_checked);
        key.add(Vec::from_iter(&self.provided));
        key.add(Vec::from_iter(&self.folders));
        key.add(&self.data_files);
        key.add(&self.own_data_files);
        for (name, content) in &self.files {
            key.add(name);
            key.add(content);
        }
        key
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.write_some_to(folder, |_| true)
    }

    pub fn write_some_to(&self, folder: &Path, is_wanted: impl Fn(&String) -> bool) -> Result<()> {
        for (name, content) in self.files.iter().filter(|(name, _)| is_wanted(name)) {
            let path = folder.join(name);
            files::write(&path, content)?;
            files::make_executable(&path)?;
        }
        read::make_folders(&self.folders, folder);
        Ok(())
    }

    /// A C++ compiler would take a data file called `map` for the header.
    pub fn is_kept_from_compiler(&self, name: &String) -> bool {
        let is_data = self.own_data_files.contains(name) || self.data_files.contains(name);
        self.is_built_by_language
            && self.grammar() == Some(Grammar::Cpp)
            && !name.contains(['.', '/'])
            && name != "main"
            && is_data
    }
}
