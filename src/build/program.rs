//! A built program, and the command that starts it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::analysis::Grammar;
use super::command::Placeholders;
use super::crashes::{self, CrashHooks};
use super::hint::{self, OpenedFile};
use super::language::Language;
use super::staged::{Renaming, Staged};
use super::{BuildError, java};
use crate::sandbox::{Launch, Limits};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::MIB;
use crate::support::text;

/// Sanitizers slow a program down and swell it, which is not the program's fault.
const SANITIZER_FACTOR: u64 = 4;
const SANITIZER_OWN_MEMORY: u64 = 512 * MIB;
/// The leak checker needs `ptrace`, and a leak is no reason to fail.
const SANITIZER_ENV: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

pub struct Program {
    /// The name of its language, for people.
    pub language: String,
    /// Absent for an executable, or for a script whose interpreter is of no known language.
    pub language_id: Option<String>,
    /// Changes whenever the program could.
    pub key: Digest,
    /// Covers the sources alone, so it is the same on any machine.
    pub content: Digest,
    pub time_factor: f64,
    pub out_of_memory: Vec<String>,
    /// Names and paths of files that each run finds in its working folder.
    pub data_files: BTreeMap<String, PathBuf>,
    /// A file that the source seems to open by name. It is a guess, and good only for a hint.
    pub opens_file: Option<OpenedFile>,
    /// The same for C whose `main` returns nothing, and so ends with any exit code.
    pub has_void_main: bool,
    /// The encoding that a source was taken to be in, if one was not in UTF-8.
    pub converted_from: Option<&'static str>,
    pub is_sanitized: bool,
    /// Whether its language is one that `--sanitize` helps with.
    pub can_be_sanitized: bool,
    crash_hooks: Option<CrashHooks>,
    run: Vec<String>,
    env: BTreeMap<String, String>,
    placeholders: Placeholders,
    renaming: Renaming,
}

impl Program {
    /// `folder` holds what was built from `staged`, and `key` is its name in the cache.
    pub(super) fn new(staged: &Staged<'_>, folder: &Path, key: Digest) -> Result<Self, BuildError> {
        let data_files = staged.data_files.iter();
        let sources = || {
            staged
                .sources
                .iter()
                .filter_map(|name| staged.files.get(name))
        };
        let mut program = Self {
            language: "executable".into(),
            language_id: None,
            key: key
                .with(&staged.run)
                .with(staged.language.map(Language::how_it_runs)),
            content: staged.content_key(),
            time_factor: 1.0,
            out_of_memory: Vec::new(),
            data_files: data_files
                .map(|name| (name.clone(), folder.join(name)))
                .collect(),
            opens_file: sources().find_map(|code| hint::opened_file(code)),
            has_void_main: false,
            converted_from: staged.converted_from,
            is_sanitized: staged.sanitize,
            can_be_sanitized: false,
            crash_hooks: None,
            run: staged.run.clone(),
            env: staged.env(),
            placeholders: Placeholders::new(staged, folder),
            renaming: staged.renaming.clone(),
        };
        if let Some(language) = staged.language {
            program.language.clone_from(&language.name);
            program.language_id = Some(language.id.clone());
            program.can_be_sanitized = !language.sanitize.is_empty();
            program.has_void_main = language.grammar == Some(Grammar::C)
                && sources().any(|code| hint::has_void_main(code));
            if language.builds_executables()
                && let Some(toolchain) = &staged.toolchain
            {
                program
                    .placeholders
                    .library_path
                    .extend(toolchain.own_library_folders());
            }
            program.time_factor = language.time_factor;
            program.out_of_memory.clone_from(&language.out_of_memory);
            if let Some(allowance) = language.memory_allowance {
                program.placeholders.memory_allowance = allowance.0;
            }
        }
        if staged.sanitize {
            program.time_factor *= SANITIZER_FACTOR as f64;
        }
        if staged.run.iter().any(|word| word.contains("{class}")) {
            let Some(class) = java::main_class(folder, staged)? else {
                let message = "no class has `public static void main(String[] args)`";
                return Err(BuildError::Rejected(message.into()));
            };
            if class.takes_arguments && crashes::has_java_launcher(staged) {
                crashes::start_through_java_launcher(&mut program.run);
            }
            program.placeholders.class = Some(class.full_name);
        }
        Ok(program)
    }

    pub(super) fn with_crash_hooks(self, hooks: CrashHooks) -> Self {
        Self {
            crash_hooks: Some(hooks),
            ..self
        }
    }

    /// A program that has lost a file fails through no fault of its own.
    pub fn insist_on_whole(&self) -> Result<()> {
        let mut entries = vec![&self.placeholders.folder];
        entries.extend(self.crash_hooks.as_ref().map(|hooks| &hooks.folder));
        if entries.into_iter().all(|entry| Cache::is_whole(entry)) {
            return Ok(());
        }
        let error =
            Error::host("a build was changed in the cache, or removed from it, while in use");
        Err(error.with_help("try again, and keep other programs from cleaning the cache meanwhile"))
    }

    /// `limits.memory` is the problem's limit. The runtime's allowance is added here.
    pub fn launch(&self, arguments: &[String], mut limits: Limits) -> Result<Launch> {
        let mut placeholders = self.placeholders.clone();
        placeholders.memory_limit = limits.memory;
        if self.is_sanitized {
            limits.memory = limits.memory * SANITIZER_FACTOR + SANITIZER_OWN_MEMORY;
        } else {
            limits.memory += placeholders.memory_allowance;
        }

        let mut launch = placeholders.launch(&self.run, &self.env, limits)?;
        launch.argv.extend_from_slice(arguments);
        for (name, value) in SANITIZER_ENV {
            launch.env.push((name.into(), value.into()));
        }
        if let Some(hooks) = &self.crash_hooks {
            hooks.add_to(&mut launch.env);
            launch.readable.push(hooks.folder.clone());
        }
        launch.readable.push(placeholders.folder);
        Ok(launch)
    }

    /// A line of one of its own sources, by the name that `in_users_terms` gives that file.
    pub fn source_line(&self, file: &str, line: usize) -> Option<String> {
        let file_name = files::name_of(Path::new(file));
        let mut sources = self.placeholders.sources.iter();
        let source = sources.find(|source| self.renaming.undo(source).ends_with(&file_name))?;
        let content = fs::read(self.placeholders.folder.join(source)).ok()?;
        let code = text::decode(&content).text;
        let index = line.checked_sub(1)?;
        code.lines().nth(index).map(String::from)
    }

    /// A message of the program's, with the user's file name in place of paths in the cache.
    pub fn in_users_terms(&self, message: &[u8]) -> Vec<u8> {
        let Ok(text) = std::str::from_utf8(message) else {
            return message.to_vec();
        };
        let folder = format!("{}/", self.placeholders.folder.display());
        self.renaming.undo(&text.replace(&folder, "")).into_bytes()
    }
}
