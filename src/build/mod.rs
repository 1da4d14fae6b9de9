//! Turns a source into a program that can be run, through the cache.

mod header;
mod identify;
mod java;
pub mod language;
mod program;
mod read;
mod source;
mod stage;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use self::program::Program;
use self::program::Values;
pub use self::source::{BuildRules, Source};
use self::stage::Staged;
use crate::build::language::{Language, Languages};
use crate::model::protection::Protection;
use crate::sandbox::{Captured, Launch, Limits, Sandbox, Slot, Stop};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, ErrorKind, Result};
use crate::support::files;
use crate::support::parallel::lock;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;
use crate::support::text;

const COMPILER_MEMORY: u64 = 2048 * MIB;
const COMPILER_OUTPUT: u64 = 512 * MIB;
const MESSAGE_LINES: usize = 30;

/// Why there is no program.
#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source's own fault, in the compiler's words.
    Rejected(String),
    /// Not a program in a known language, or not one program.
    Unrecognised(Error),
    NoToolchain(Error),
    Failed(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl std::fmt::Display for BuildError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Rejected(messages) => f.write_str(messages),
            Self::Unrecognised(error) | Self::NoToolchain(error) | Self::Failed(error) => {
                error.fmt(f)
            }
        }
    }
}

impl BuildError {
    /// Why one of a problem's own submissions is passed over, without its path.
    pub fn skip_reason(&self) -> String {
        let text = self.to_string();
        let first_line = text.lines().next().unwrap_or_default();
        let without_path = first_line
            .split_once(": ")
            .filter(|_| matches!(self, Self::Unrecognised(_)));
        without_path.map_or(first_line, |(_, reason)| reason).into()
    }

    /// For a program that the command cannot do without, such as a checker.
    pub fn into_error(self, role: &str, source: &Source) -> Error {
        let name = source.path.display();
        match self {
            Self::Rejected(messages) => {
                Error::input(format!("the {role} {name} does not compile:\n{messages}"))
            }
            Self::Failed(error) if error.kind() == ErrorKind::Interrupted => error,
            Self::Unrecognised(error) | Self::NoToolchain(error) | Self::Failed(error) => error
                .without_file(&source.path)
                .about(format!("cannot build the {role} {name}")),
        }
    }
}

pub struct Builder {
    pub languages: Arc<Languages>,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    time_limit: Duration,
    headers: header::Headers,
    /// Whether each language, with or without sanitizers, can build its `hello`.
    proven: Mutex<HashMap<(String, bool), Result<()>>>,
}

impl Builder {
    pub fn new(
        languages: Arc<Languages>,
        cache: Arc<Cache>,
        sandbox: Arc<Sandbox>,
        time_limit: Duration,
    ) -> Self {
        Self {
            languages,
            cache,
            sandbox,
            time_limit,
            headers: Default::default(),
            proven: Default::default(),
        }
    }

    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        let staged = self.stage(source)?;
        let outcome = self.build_staged(&staged);
        if let (Err(BuildError::Rejected(_)), Some(language)) = (&outcome, staged.language) {
            self.prove(language, staged.sanitize)
                .map_err(BuildError::Failed)?;
        }
        outcome
    }

    /// A hash of everything that decides what `source` builds to, if it can be read.
    pub fn fingerprint(&self, source: &Source) -> Result<String, BuildError> {
        self.stage(source).map(|staged| {
            format!(
                "{} {:?}",
                staged.key().hex(),
                staged.language.map(Language::how_it_runs)
            )
        })
    }

    /// An unconfined compiler may have read the answers, so its builds are kept apart.
    fn key_of(&self, staged: &Staged<'_>) -> Digest {
        staged
            .key()
            .with(self.sandbox.protections().contains(&Protection::Files))
    }

    fn build_staged(&self, staged: &Staged<'_>) -> Result<Program, BuildError> {
        let key = self.key_of(staged);
        let folder = match self.cache.get(&key) {
            Some(folder) => folder,
            None => self.compile_into_cache(staged, &key)?,
        };
        Program::new(staged, folder, key)
    }

    fn compile_into_cache(&self, staged: &Staged<'_>, key: &Digest) -> Result<PathBuf, BuildError> {
        if staged.compile.is_empty() {
            return Ok(self
                .cache
                .get_or_fill(key, |folder| staged.write_to(folder))?);
        }
        let precompiled = self.precompiled_header(staged);
        let (mut slot, mut run) =
            self.run_compiler(staged, &staged.compile, precompiled.as_deref())?;
        if !run.facts.succeeded() && precompiled.is_some() {
            // Only the plain compiler may reject a program.
            (slot, run) = self.run_compiler(staged, &staged.compile, None)?;
        }
        if !run.facts.succeeded() {
            return Err(staged.rejection(&run, slot.folder()));
        }
        Ok(self
            .cache
            .get_or_fill(key, |folder| keep(slot.folder(), folder))?)
    }

    fn run_compiler(
        &self,
        staged: &Staged<'_>,
        command: &[String],
        header: Option<&Path>,
    ) -> Result<(Slot<'_>, Captured)> {
        let mut slot = self.sandbox.slot()?;
        staged.write_to(slot.folder())?;
        let mut values = Values::new(staged, slot.folder());
        values
            .flags
            .extend(header.map(|folder| format!("-I{}", folder.display())));
        let mut writable = Vec::new();
        if command
            .iter()
            .chain(staged.env().values())
            .any(|word| word.contains("{shared}"))
        {
            let shared = self
                .cache
                .get_or_fill(&staged.toolchain_key().with("shared"), |_| Ok(()))?;
            values.shared = shared.display().to_string();
            writable.push(shared);
        }
        // A compiler with a cache of its own, such as Go's, first has to build its standard library.
        let usual = if writable.is_empty() {
            self.time_limit
        } else {
            self.time_limit * 4
        };
        let time = staged
            .build_rules
            .compile_time_limit
            .map_or(usual, |time| time.0);
        let memory = staged
            .build_rules
            .compile_memory_limit
            .map_or(COMPILER_MEMORY, |size| size.0);
        let limits = Limits::for_tool(time, memory, COMPILER_OUTPUT);
        let mut launch = Launch {
            writable,
            ..values.launch(command, &staged.env(), limits)?
        };
        launch.readable.extend(header.map(Path::to_owned));
        let run = slot.run_tool(&launch, &Spool::empty()?)?;
        if run.facts.stop == Some(Stop::Starved) {
            return Err(Error::host("the host is too busy to compile")
                .with_help("try again with a lower -j"));
        }
        Ok((slot, run))
    }

    /// Builds the language's `hello`, so that a broken toolchain is never a submission's compile error.
    fn prove(&self, language: &Language, sanitize: bool) -> Result<()> {
        if language.hello.is_empty() {
            return Ok(());
        }
        let attempt = || {
            let staged = self.stage(&Source {
                sanitize,
                ..Source::hello(language)
            })?;
            self.build_staged(&staged).map(drop)
        };
        let explain = |failure| match failure {
            BuildError::Rejected(messages) => Error::host(format!(
                "the {} toolchain cannot build a trivial program:\n{messages}",
                language.name
            ))
            .with_help(format!(
                "{}; if it needs files elsewhere, list them in `readable` under [languages.{}]",
                language.install, language.id
            )),
            BuildError::Unrecognised(error)
            | BuildError::NoToolchain(error)
            | BuildError::Failed(error) => error,
        };
        lock(&self.proven)
            .entry((language.id.clone(), sanitize))
            .or_insert_with(|| attempt().map_err(explain))
            .clone()
    }
}

impl Staged<'_> {
    fn rejection(&self, run: &Captured, folder: &Path) -> BuildError {
        let printed = [run.stdout.start(16_384), run.stderr.start(1 << 18)].concat();
        let printed =
            String::from_utf8_lossy(&printed).replace(&format!("{}/", folder.display()), "");
        // Pages of warnings must not push the first error out of sight.
        let lines: Vec<&str> = printed.lines().collect();
        let first_error = lines
            .iter()
            .position(|line| line.contains("error:") || line.starts_with("error"));
        let from = first_error
            .filter(|&line| line > MESSAGE_LINES / 2)
            .map_or(0, |line| line - 1);
        let messages = text::head(
            self.renaming.undo(&lines[from..].join("\n")).as_bytes(),
            MESSAGE_LINES,
        );
        BuildError::Rejected(match run.facts.stop.is_some() || messages.is_empty() {
            true => format!("the compiler {}\n{messages}", run.facts.ending())
                .trim_end()
                .into(),
            false => messages,
        })
    }
}

/// Moves what a build left. Links are dropped: they could lead anywhere.
fn keep(built: &Path, entry: &Path) -> Result<()> {
    for file in files::descendants(built, false)? {
        let target = entry.join(file.strip_prefix(built).unwrap_or(&file));
        fs::create_dir_all(files::parent_of(&target)).writing(&target)?;
        fs::rename(&file, &target)
            .or_else(|_| fs::copy(&file, &target).map(drop))
            .writing(&target)?;
        files::make_executable(&target)?;
    }
    Ok(())
}
