//! Turns a source into a program that can be run, through the cache.
//!
//! `stage` lays out a source's files and commands, `compile` runs the compiler on them, and
//! `program` starts what it left. What a source's code says is known only to `analysis`.

pub mod analysis;
mod command;
mod compile;
mod crashes;
mod error;
mod header;
mod hint;
mod identify;
mod java;
pub mod language;
mod program;
mod read;
mod script;
mod source;
mod stage;
mod staged;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::crashes::CrashHooks;
pub use self::error::BuildError;
use self::header::DueHeaders;
pub use self::hint::OpenedFile;
use self::language::{Language, Languages};
pub use self::program::Program;
use self::read::IncludedFolders;
pub use self::source::{BuildRules, Source};
use self::staged::Staged;
use crate::model::protection::Protection;
use crate::sandbox::{Sandbox, inherited};
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::parallel::Memo;

pub struct Builder {
    pub languages: Arc<Languages>,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    time_limit: Duration,
    due_headers: DueHeaders,
    included_folders: IncludedFolders,
    /// Whether each toolchain that has rejected a source can build its language's `hello`.
    proofs: Memo<ToolchainUse, Result<()>>,
    /// By the path of each toolchain's tool.
    installed_packages: Memo<PathBuf, Digest>,
}

/// Sanitizers need libraries of their own, so a toolchain may work only without them.
#[derive(PartialEq, Eq, Hash)]
struct ToolchainUse {
    language: String,
    sanitize: bool,
    time_limit: Duration,
    memory_limit: u64,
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
            due_headers: DueHeaders::default(),
            included_folders: IncludedFolders::default(),
            proofs: Memo::default(),
            installed_packages: Memo::default(),
        }
    }

    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        let staged = self.stage(source)?;
        match self.build_staged(&staged) {
            Ok(program) if source.is_tool => {
                Ok(program.with_crash_hooks(CrashHooks::new(&self.cache)?))
            }
            Err(rejection @ BuildError::Rejected(_)) => {
                self.prove_toolchain(&staged)?;
                Err(rejection)
            }
            outcome => outcome,
        }
    }

    /// A hash of everything that decides what `source` builds to and how that is run.
    pub fn fingerprint(&self, source: &Source) -> Result<Digest, BuildError> {
        let staged = self.stage(source)?;
        let mut digest = Digest::of("program")
            .with(self.cache_key(&staged))
            .with(staged.language.map(Language::how_it_runs));
        if let Some(toolchain) = &staged.toolchain {
            let look = || toolchain.installed_packages();
            digest.add(
                self.installed_packages
                    .get_or_init(toolchain.tool.clone(), look),
            );
        }
        Ok(digest)
    }

    /// An unconfined compiler may have read the answers, so its builds are kept apart. So are those
    /// that lower limits might have rejected.
    fn cache_key(&self, staged: &Staged<'_>) -> Digest {
        let is_confined = self.sandbox.protections().contains(&Protection::Files);
        let limits = self.compiler_limits(staged);
        staged
            .key()
            .with(is_confined)
            .with(limits.cpu)
            .with(limits.memory)
    }

    fn build_staged(&self, staged: &Staged<'_>) -> Result<Program, BuildError> {
        let key = self.cache_key(staged);
        let folder = match self.cache.get(&key) {
            Some(folder) => folder,
            None => self.compile_into_cache(staged, &key)?,
        };
        Program::new(staged, &folder, key)
    }

    /// Makes sure that a broken toolchain is never taken for a submission's compile error.
    fn prove_toolchain(&self, rejected: &Staged<'_>) -> Result<()> {
        let Some(language) = rejected.language else {
            return Ok(());
        };
        let limits = self.compiler_limits(rejected);
        let key = ToolchainUse {
            language: language.id.clone(),
            sanitize: rejected.sanitize,
            time_limit: limits.cpu,
            memory_limit: limits.memory,
        };
        self.proofs
            .get_or_init(key, || match self.compile_hello(language, rejected) {
                Ok(()) => Ok(()),
                Err(BuildError::Rejected(messages)) => Err(broken_toolchain(language, &messages)),
                Err(
                    BuildError::Unrecognised(error)
                    | BuildError::NoToolchain(error)
                    | BuildError::Failed(error),
                ) => Err(error),
            })
    }

    /// Under the same limits as `rejected`. A build from the cache would prove nothing about today.
    fn compile_hello(&self, language: &Language, rejected: &Staged<'_>) -> Result<(), BuildError> {
        let Some(hello) = Source::hello(language) else {
            return Ok(());
        };
        let build_rules = BuildRules {
            compile_time_limit: rejected.build_rules.compile_time_limit,
            compile_memory_limit: rejected.build_rules.compile_memory_limit,
            ..BuildRules::default()
        };
        let hello = Source {
            sanitize: rejected.sanitize,
            build_rules: Arc::new(build_rules),
            ..hello
        };
        let staged = self.stage(&hello)?;
        if !staged.compile.is_empty() {
            self.compile(&staged)?;
        }
        Ok(())
    }

    /// The `hello` of a program's language, to try that program's conditions with. There is none if
    /// the language's commands cannot build it, as where they add a `main` of the staff's.
    pub fn hello_like(&self, program: &Program) -> Result<Option<Program>, BuildError> {
        let language = program
            .language_id
            .as_deref()
            .and_then(|id| self.languages.get(id));
        let Some(hello) = language.and_then(Source::hello) else {
            return Ok(None);
        };
        let staged = self.stage(&Source {
            sanitize: program.is_sanitized,
            ..hello
        })?;
        match self.build_staged(&staged) {
            Ok(hello) => Ok(Some(hello)),
            Err(BuildError::Rejected(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn broken_toolchain(language: &Language, messages: &str) -> Error {
    let Language {
        id, name, install, ..
    } = language;
    let limits = inherited::describe_unusual_limits();
    let error = Error::host(format!(
        "the {name} toolchain cannot build a trivial program:\n{messages}{limits}"
    ));
    if !limits.is_empty() {
        return error.with_help(inherited::HOW_TO_LIFT);
    }
    error.with_help(format!(
        "{install}; if it needs files elsewhere, list them in `readable` under [languages.{id}]"
    ))
}
