//! A built program. `start` has the command that starts it, and `folder` what a run finds round it.

mod folder;
mod start;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use self::folder::Contents;
pub use self::start::MEMORY_REPORT;

use crate::build::analysis::Grammar;
use crate::build::command::Placeholders;
use crate::build::compile::NOTES_FILE;
use crate::build::crashes::{self, CrashHooks};
use crate::build::hint::{self, OpenedFile};
use crate::build::language::Language;
use crate::build::renaming::Renaming;
use crate::build::staged::Staged;
use crate::build::survey::prefer;
use crate::build::variant::VariantKey;
use crate::build::{BuildError, MemoryTool, Source, java};
use crate::model::command::ShellCommand;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Place, Result};
use crate::support::files;
use crate::support::parallel::Memo;
use crate::support::text;

/// Sanitizers slow a program down and swell it, which is not the program's fault.
const SANITIZER_FACTOR: u64 = 4;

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
    signs_of_a_crash: Vec<String>,
    /// The submission's own name for the file that best stands for it, if it had several.
    pub main_file: Option<String>,
    /// What was decided for its author, such as which file to start from.
    pub notes: Vec<String>,
    /// A file that the source seems to open by name. It is a guess, and good only for a hint.
    pub opens_file: Option<OpenedFile>,
    /// The same for C whose `main` returns nothing, and so ends with any exit code.
    pub has_void_main: bool,
    /// The encoding that a source was taken to be in, if one was not in UTF-8.
    pub converted_from: Option<&'static str>,
    pub is_sanitized: bool,
    /// Whether its language is one that `--sanitize` helps with.
    pub can_be_sanitized: bool,
    /// Whether it is machine code, or may be.
    pub is_native: bool,
    /// Whether its language's own command has built it, and so can take more flags.
    pub is_built_by_language: bool,
    pub(super) source: Source,
    /// The other builds of it that tests have asked for.
    pub(super) variants: Memo<VariantKey, Result<Arc<Program>, BuildError>>,
    pub(super) memory_tool: Option<MemoryTool>,
    /// The command that it runs under, if that is Valgrind.
    pub(super) wrapper: Vec<String>,
    contents: Contents,
    /// How a person would start it.
    shown_command: String,
    start: Option<ShellCommand>,
    crash_hooks: Option<CrashHooks>,
    run: Vec<String>,
    env: BTreeMap<String, String>,
    pub(super) placeholders: Placeholders,
    renaming: Renaming,
}

/// A line of a program that a report names.
pub struct SourceLine {
    /// Such as `list.h:12`.
    pub place: String,
    pub code: String,
    /// Whether it lies in a file of the staff's.
    pub is_provided: bool,
}

impl Program {
    /// `folder` holds what was built from `staged`, and `key` is its name in the cache.
    pub(super) fn new(
        source: &Source,
        staged: &Staged<'_>,
        folder: &Path,
        key: Digest,
    ) -> Result<Self, BuildError> {
        let without_language = if staged.run.is_empty() {
            "as sent"
        } else {
            "executable"
        };
        let mut program = Self {
            language: without_language.into(),
            language_id: None,
            key: key
                .with(&staged.run)
                .with(&staged.start)
                .with(&source.staff_rules().program_name)
                .with(staged.language.map(Language::how_it_runs)),
            content: staged.content_key(),
            time_factor: 1.0,
            out_of_memory: Vec::new(),
            signs_of_a_crash: Vec::new(),
            main_file: staged.main_file.clone(),
            notes: notes_on(staged, folder),
            opens_file: staged.source_texts().find_map(hint::opened_file),
            has_void_main: false,
            converted_from: staged.converted_from,
            is_sanitized: staged.sanitize,
            can_be_sanitized: false,
            is_native: staged
                .language
                .map_or(staged.toolchain.is_none(), Language::is_c_or_cpp),
            is_built_by_language: staged.is_built_by_language,
            source: source.clone(),
            variants: Memo::default(),
            memory_tool: staged.memory_tool,
            wrapper: Vec::new(),
            contents: Contents::of(staged),
            shown_command: String::new(),
            start: staged.start.clone(),
            crash_hooks: None,
            run: staged.run.clone(),
            env: staged.env(),
            placeholders: Placeholders::new(staged, folder),
            renaming: staged.renaming.clone(),
        };
        if let Some(language) = staged.language {
            program.take_settings_of(language, staged);
        }
        if staged.sanitize {
            program.time_factor *= SANITIZER_FACTOR as f64;
        }
        if staged.run.iter().any(|word| word.contains("{class}")) {
            program.start_from_main_class(staged, folder)?;
        }
        program.insist_on_what_it_starts()?;
        program.shown_command = program.command_to_show(staged);
        Ok(program)
    }

    fn take_settings_of(&mut self, language: &Language, staged: &Staged<'_>) {
        let name = staged
            .standard
            .map_or(&language.name, |standard| &standard.name);
        self.language.clone_from(name);
        self.language_id = Some(language.id.clone());
        self.can_be_sanitized = !language.sanitize.is_empty();
        self.has_void_main =
            language.grammar == Some(Grammar::C) && staged.source_texts().any(hint::has_void_main);
        if language.builds_executables()
            && let Some(toolchain) = &staged.toolchain
        {
            self.placeholders
                .library_path
                .extend(toolchain.own_library_folders());
        }
        self.time_factor = language.time_factor;
        self.out_of_memory.clone_from(&language.out_of_memory);
        self.signs_of_a_crash.clone_from(&language.signs_of_a_crash);
        if let Some(allowance) = language.memory_allowance {
            self.placeholders.memory_allowance = allowance.0;
        }
    }

    fn start_from_main_class(
        &mut self,
        staged: &Staged<'_>,
        folder: &Path,
    ) -> Result<(), BuildError> {
        let Some(class) = java::main_class(folder, staged)? else {
            let message = match staged.grammar() {
                Some(Grammar::Kotlin) => "no file has `fun main()`",
                _ => "no class has `public static void main(String[] args)`",
            };
            return Err(BuildError::Rejected(message.into()));
        };
        if class.takes_arguments && crashes::has_java_launcher(staged) {
            crashes::start_through_java_launcher(&mut self.run);
        }
        self.placeholders.class = Some(class.full_name);
        Ok(())
    }

    pub(super) fn with_crash_hooks(self, hooks: CrashHooks) -> Self {
        Self {
            crash_hooks: Some(hooks),
            ..self
        }
    }

    /// Whether this is how its runtime reports an uncaught exception. A sign may begin with a newline,
    /// to match only at the start of a line.
    pub fn reports_a_crash_in(&self, printed: &str) -> bool {
        let whole_lines = format!("\n{printed}");
        self.signs_of_a_crash
            .iter()
            .any(|sign| whole_lines.contains(sign))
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

    /// A line of its code, by the name that `in_users_terms` gives that file.
    pub fn source_line(&self, file: &str, line: usize) -> Option<SourceLine> {
        let file_name = files::name_of(Path::new(file));
        let has_that_name =
            |name: &&String| Path::new(&self.renaming.undo(name)).ends_with(&file_name);
        let mut names: Vec<&String> = self.contents.code.iter().filter(has_that_name).collect();
        prefer(&mut names, |name| file.ends_with(name.as_str()));
        let name = names.first()?;
        let content = fs::read(self.placeholders.folder.join(name)).ok()?;
        let code = text::decode(&content).text;
        Some(SourceLine {
            place: format!("{}:{line}", self.renaming.undo(name)),
            code: code.lines().nth(line.checked_sub(1)?)?.trim().to_owned(),
            is_provided: self.contents.provided.contains(*name),
        })
    }

    /// The flags that the problem adds to its language's.
    pub fn added_flags(&self) -> Vec<String> {
        let flags = self.source.staff_rules().flags.iter();
        flags.flat_map(|flags| flags.value.clone()).collect()
    }

    pub fn place_of_added_flags(&self) -> Option<Place> {
        Some(self.source.staff_rules().flags.as_ref()?.place.clone())
    }

    /// Whether one of the submission's own files of code has this name.
    pub fn has_own_code(&self, name: &str) -> bool {
        let name = name.trim_start_matches("./");
        self.contents.code.iter().any(|own| own == name) && !self.contents.provided.contains(name)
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

/// Those of the staging, and then those that the compiling has left in the folder.
fn notes_on(staged: &Staged<'_>, folder: &Path) -> Vec<String> {
    let mut notes = staged.notes.clone();
    let kept = fs::read_to_string(folder.join(NOTES_FILE)).unwrap_or_default();
    notes.extend(kept.lines().map(String::from));
    notes
}
