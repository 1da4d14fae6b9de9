//! Runs a compiler in the sandbox, and keeps either what it built or what it said.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::Placeholders;
use super::language::Language;
use super::precompiled::Precompiled;
use super::staged::Staged;
use super::{BuildError, Builder, Source, hint, java, projects};
use crate::sandbox::{Captured, Limits, Slot, Stop};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Links};
use crate::support::quantities::MIB;
use crate::support::spool::Spool;
use crate::support::text;

pub const COMPILER_MEMORY: u64 = 2048 * MIB;
const COMPILER_OUTPUT: u64 = 512 * MIB;
/// A compiler with a cache of its own, such as Go's, may first have to build parts of its library.
/// A test framework and a whole Makefile take long too.
const LONG_BUILD_FACTOR: u32 = 4;
const WARM_UP_TIME: Duration = Duration::from_mins(5);

/// Holds the notes on a build, in its entry of the cache.
pub const NOTES_FILE: &str = ".judge-notes";
/// Where the commands in `languages.toml` put what they build.
const PRODUCT: &str = "main";

const MESSAGE_LINES: usize = 30;
const STDOUT_BYTES_READ: u64 = 16 * 1024;
const STDERR_BYTES_READ: u64 = 256 * 1024;

/// A compiler's finished run. Its files last as long as the slot.
pub struct Compilation<'a> {
    slot: Slot<'a>,
    run: Captured,
    /// What had to be decided for the author, to get it built.
    pub notes: Vec<String>,
}

/// What a compiler said against the sources.
pub struct Rejection {
    pub messages: String,
    /// If so, another try would only take as long again.
    pub has_passed_a_limit: bool,
}

pub type Attempt<'a> = Result<Compilation<'a>, Rejection>;

impl From<Rejection> for BuildError {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection.messages)
    }
}

impl Builder {
    /// Gives the cache's new entry.
    pub(super) fn compile_into_cache(
        &self,
        staged: &Staged<'_>,
        key: &Digest,
    ) -> Result<PathBuf, BuildError> {
        if staged.compile.is_empty() {
            let entry = self
                .cache
                .get_or_fill(key, |entry| staged.write_to(entry))?;
            return Ok(entry);
        }
        let mut compilation = projects::compile(self, staged)??;
        let entry = self.cache.get_or_fill(key, |entry| {
            compilation.move_to(entry)?;
            staged.write_some_to(entry, |name| staged.is_kept_from_compiler(name))
        })?;
        Ok(entry)
    }

    /// One try with the sources as they are staged.
    pub(super) fn compile(&self, staged: &Staged<'_>) -> Result<Attempt<'_>, BuildError> {
        let limits = self.compiler_limits(staged);
        if let Some(Precompiled { folder, limits }) = self.precompiled_for(staged) {
            let compilation = self.run_compiler(staged, Some(&folder), limits)?;
            if compilation.succeeded() {
                return Ok(Ok(compilation));
            }
        }
        // Only the plain compiler may reject a program, and only once its own cache is warm.
        let mut compilation = self.run_compiler(staged, None, limits)?;
        if compilation.ran_out_of_time() && staged.has_shared_folder() {
            self.warm_up(staged)?;
            compilation = self.run_compiler(staged, None, limits)?;
        }
        if compilation.succeeded() {
            return Ok(Ok(compilation));
        }
        if let Some(limit) = compilation.run.facts.hampered_by {
            return Err(limit.blame("the compiler").into());
        }
        let mut messages = compilation.messages(staged);
        refuse_closed_paths(staged, &messages)?;
        if let Some(hint) = hint::for_rejection(&messages) {
            messages += &format!("\nhint: {hint}");
        }
        Ok(Err(Rejection {
            messages,
            has_passed_a_limit: compilation.run.facts.stop.is_some(),
        }))
    }

    pub(super) fn compiler_limits(&self, staged: &Staged<'_>) -> Limits {
        let rules = &staged.build_rules;
        let mut time = rules
            .compile_time_limit
            .map_or(self.time_limit, |time| time.0);
        if staged.has_shared_folder() || staged.is_a_suite || rules.staff.builds_by_command() {
            time *= LONG_BUILD_FACTOR;
        }
        let memory = rules
            .compile_memory_limit
            .map_or(COMPILER_MEMORY, |size| size.0);
        Limits::for_tool(time, memory, COMPILER_OUTPUT)
    }

    /// Builds the language's `hello` with ample time, which fills the compiler's own cache.
    fn warm_up(&self, staged: &Staged<'_>) -> Result<(), BuildError> {
        if let Some(hello) = staged.language.and_then(Source::hello) {
            let hello = self.stage(&hello)?;
            let limits = Limits::for_tool(WARM_UP_TIME, COMPILER_MEMORY, COMPILER_OUTPUT);
            self.run_compiler(&hello, None, limits)?;
        }
        Ok(())
    }

    /// `precompiled` is the folder of what the language's `precompile` has made.
    pub(super) fn run_compiler(
        &self,
        staged: &Staged<'_>,
        precompiled: Option<&Path>,
        limits: Limits,
    ) -> Result<Compilation<'_>> {
        let mut slot = self.sandbox.slot()?;
        staged.write_some_to(slot.folder(), |name| !staged.is_kept_from_compiler(name))?;
        if staged.is_built_by_language && staged.language.is_some_and(Language::starts_from_class) {
            // The `javac` of Java 8 does not make this folder.
            let classes = slot.folder().join(java::CLASSES);
            fs::create_dir_all(&classes).writing(&classes)?;
        }
        let shared_folder = self.shared_folder(staged)?;

        let mut placeholders = Placeholders::new(staged, slot.folder());
        placeholders.shared_folder.clone_from(&shared_folder);
        if let Some((folder, language)) = precompiled.zip(staged.language) {
            placeholders.precompiled_folder = Some(folder.to_owned());
            placeholders.flags.extend_from_slice(&language.precompiled);
        }
        let mut launch = placeholders.launch(&staged.compile, &staged.env(), limits)?;
        launch.writable.extend(shared_folder);
        launch.readable.extend(precompiled.map(Path::to_owned));

        let run = slot.run_tool(&launch, &Spool::empty()?)?;
        if run.facts.stop == Some(Stop::Starved) {
            let error = Error::host("the host is too busy to compile");
            return Err(error.with_help("try again with a lower -j"));
        }
        Ok(Compilation {
            slot,
            run,
            notes: Vec::new(),
        })
    }

    /// The folder for the compiler's own cache, if its command or environment asks for one.
    fn shared_folder(&self, staged: &Staged<'_>) -> Result<Option<PathBuf>> {
        if !staged.has_shared_folder() {
            return Ok(None);
        }
        let key = staged.toolchain_key().with("shared");
        Ok(Some(self.cache.open_folder(&key)?))
    }
}

/// A path that the settings name and the sandbox shuts is no fault of the source.
fn refuse_closed_paths(staged: &Staged<'_>, messages: &str) -> Result<()> {
    let Some(language) = staged.language else {
        return Ok(());
    };
    if !messages.contains("Permission denied") {
        return Ok(());
    }
    let Some(path) = staged.closed_path_in_settings() else {
        return Ok(());
    };
    let message = format!(
        "the sandbox keeps the compiler from reading {}:\n{messages}",
        path.display()
    );
    let help = format!(
        "add it to `readable` under [languages.{}] in judge.toml",
        language.id
    );
    Err(Error::host(message).with_help(help))
}

impl Compilation<'_> {
    pub fn succeeded(&self) -> bool {
        self.run.facts.succeeded()
    }

    fn ran_out_of_time(&self) -> bool {
        matches!(self.run.facts.stop, Some(Stop::Cpu | Stop::Wall))
    }

    /// Moves what the compiler left. Links are dropped, because they could lead anywhere.
    pub fn move_to(&mut self, entry: &Path) -> Result<()> {
        let built = self.slot.folder();
        for file in files::descendants(built, Links::PassOver)? {
            let target = entry.join(file.strip_prefix(built).unwrap_or(&file));
            fs::create_dir_all(files::parent_of(&target)).writing(&target)?;
            // The cache may lie on another file system.
            if fs::rename(&file, &target).is_err() {
                fs::copy(&file, &target).writing(&target)?;
            }
            files::make_executable(&target)?;
        }
        if !self.notes.is_empty() {
            files::write(&entry.join(NOTES_FILE), self.notes.join("\n"))?;
        }
        Ok(())
    }

    pub fn printed(&self) -> String {
        text::decode(&self.run.stdout.start(COMPILER_OUTPUT))
            .text
            .into_owned()
    }

    /// The executable, object or library that the compiler has made.
    pub fn product(&self) -> Option<Vec<u8>> {
        Some(self.slot.collect(PRODUCT)?.start(COMPILER_OUTPUT))
    }

    /// What the compiler said, shortened and with the user's own file names.
    fn messages(&mut self, staged: &Staged<'_>) -> String {
        let stdout = self.run.stdout.start(STDOUT_BYTES_READ);
        let stderr = self.run.stderr.start(STDERR_BYTES_READ);
        // A compiler ends with a summary there, while `make` begins with its commands.
        let printed = if staged.is_built_by_language {
            [stderr, stdout].concat()
        } else {
            [stdout, stderr].concat()
        };
        let folder = format!("{}/", self.slot.folder().display());
        let printed = String::from_utf8_lossy(&printed).replace(&folder, "");
        let printed = staged.renaming.undo(&without_leading_warnings(&printed));
        let messages = text::head(printed.as_bytes(), MESSAGE_LINES);

        let facts = &self.run.facts;
        if facts.stop.is_none() && !messages.is_empty() {
            return messages;
        }
        let account = format!("the compiler {}\n{messages}", facts.ending());
        account.trim_end().into()
    }
}

/// Pages of warnings must not push the first error out of sight.
fn without_leading_warnings(printed: &str) -> String {
    let lines: Vec<&str> = printed.lines().skip_while(|line| line.is_empty()).collect();
    let first_error = lines
        .iter()
        .position(|line| line.contains("error:") || line.starts_with("error"));
    let start = match first_error {
        // The line before an error often names its function.
        Some(index) if index > MESSAGE_LINES / 2 => index - 1,
        _ => 0,
    };
    lines[start..].join("\n")
}
