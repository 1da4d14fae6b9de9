//! Turns a source into a program that can be run, through the cache.
//!
//! `stage` lays out a source's files and commands, `compile` runs the compiler on them, and
//! `program` starts what it left. `analysis` tells what a source's code says.
//!
//! A folder takes more steps. `tree` puts its files where the problem expects them, `survey` and
//! `project_files` tell what each is for, `entry` finds the one to start from, and `projects` builds
//! it as its author's tools would.

pub mod analysis;
mod code;
mod command;
mod compile;
mod crashes;
mod download;
mod entry;
mod error;
mod hint;
mod identify;
mod java;
pub mod language;
mod nearby;
mod neighbours;
mod precompiled;
mod program;
mod project_files;
mod projects;
mod read;
mod rehearsal;
mod renaming;
mod script;
mod shell;
mod source;
mod staff;
mod stage;
mod staged;
pub mod survey;
mod tree;
mod variant;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use self::code::{
    MOST_CODE_SHOWN, code_files, files_of_tool, includes_testlib, submitted_code,
};
use self::crashes::CrashHooks;
pub use self::download::{Download, without_downloads};
pub use self::entry::{Candidate, names_of};
pub use self::error::BuildError;
pub use self::hint::{OpenedFile, PYTHON_2_HINT};
pub use self::identify::advice_on;
use self::language::{Language, Languages};
pub use self::nearby::{NearbyHeaders, paths_included_by};
use self::precompiled::Demands;
pub use self::program::{MEMORY_REPORT, Program, SourceLine};
use self::read::IncludedFolders;
pub use self::read::{Files, Folders, folders_in, make_folders, provided_files};
pub use self::source::{Author, BuildRules, Source};
pub use self::staff::{Method, StaffRules};
use self::staged::Staged;
pub use self::variant::{MemoryTool, SuiteCode, Variant};
use crate::model::command::CommandTools;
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
    demands: Demands,
    included_folders: IncludedFolders,
    /// Whether each toolchain that has rejected a source can build its language's `hello`.
    proofs: Memo<ToolchainUse, Result<()>>,
    /// By the path of each toolchain's tool.
    installed_packages: Memo<PathBuf, Digest>,
    /// Whether a problem's flags suit a language, by the language's id and the flags.
    flag_trials: Memo<(String, Vec<String>), Result<()>>,
    pytest: Memo<(), Result<CommandTools>>,
    downloads_at_hand: Memo<Download, bool>,
}

/// What can be told of a source without building it.
pub struct Identity {
    /// A hash of everything that decides what it builds to and how that is run.
    pub fingerprint: Digest,
    /// Its own name for the file that best stands for it, if it is a folder.
    pub main_file: Option<String>,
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
            demands: Demands::default(),
            included_folders: IncludedFolders::default(),
            proofs: Memo::default(),
            installed_packages: Memo::default(),
            flag_trials: Memo::default(),
            pytest: Memo::default(),
            downloads_at_hand: Memo::default(),
        }
    }

    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        let staged = self.stage(source)?;
        match self.build_staged(source, &staged) {
            Ok(program) if source.is_tool => {
                Ok(program.with_crash_hooks(CrashHooks::new(&self.cache)?))
            }
            Err(BuildError::Rejected(mut messages)) => {
                if let Some(program) = self.build_as_c(source, &staged) {
                    return Ok(program);
                }
                self.prove_toolchain(&staged)?;
                if let Some(language) = staged.language {
                    self.prove_flags(language, source.staff_rules())?;
                }
                // What was decided for the student, such as to replace a file, may be the cause.
                for note in &staged.notes {
                    messages = format!("{}\nnote: {note}", messages.trim_end());
                }
                Err(BuildError::Rejected(messages))
            }
            Err(BuildError::Unrecognised(error)) => Err(BuildError::of_submission(error, source)),
            outcome => outcome,
        }
    }

    /// A second try for a program with a file such as `SUM.C`, which was taken for C++.
    fn build_as_c(&self, source: &Source, rejected: &Staged<'_>) -> Option<Program> {
        let mut names = rejected.files.keys();
        let has_capital_c = names.any(|name| name.ends_with(".C"));
        if !has_capital_c || source.takes_capital_c_as_c || source.language.is_some() {
            return None;
        }
        let as_c = Source {
            takes_capital_c_as_c: true,
            ..source.clone()
        };
        self.build(&as_c).ok()
    }

    /// Another build of the same submission. It is made once, so the thread must hold no turn.
    pub fn variant_of(
        &self,
        program: &Program,
        variant: Variant,
    ) -> Result<Arc<Program>, BuildError> {
        program.variants.get_or_init(variant.key(), || {
            let mut built = self.build(&Source {
                variant,
                ..program.source.clone()
            })?;
            if built.memory_tool == Some(MemoryTool::Valgrind) {
                self.put_under_valgrind(&mut built)?;
            }
            Ok(Arc::new(built))
        })
    }

    pub fn identify(&self, source: &Source) -> Result<Identity, BuildError> {
        let candidates = match self.stage(source) {
            Ok(staged) => {
                return Ok(Identity {
                    fingerprint: self.fingerprint(&staged),
                    main_file: staged.main_file,
                });
            }
            Err(BuildError::SeveralEntries(candidates)) => candidates,
            Err(error) => return Err(error),
        };
        let mut fingerprint = Digest::of("candidates");
        for candidate in &candidates {
            fingerprint.add(&candidate.name);
            fingerprint.add(self.fingerprint(&self.stage(&source.starting_from(candidate))?));
        }
        Ok(Identity {
            fingerprint,
            main_file: candidates.into_iter().next().map(|first| first.name),
        })
    }

    fn fingerprint(&self, staged: &Staged<'_>) -> Digest {
        let mut digest = Digest::of("program")
            .with(self.cache_key(staged))
            .with(&staged.start)
            .with(&staged.notes)
            .with(staged.language.map(Language::how_it_runs));
        if let Some(toolchain) = &staged.toolchain {
            let look = || toolchain.installed_packages();
            digest.add(
                self.installed_packages
                    .get_or_init(toolchain.tool.clone(), look),
            );
        }
        digest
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

    fn build_staged(&self, source: &Source, staged: &Staged<'_>) -> Result<Program, BuildError> {
        let key = self.cache_key(staged);
        let folder = match self.cache.get(&key) {
            Some(folder) => folder,
            None => self.compile_into_cache(staged, &key)?,
        };
        Program::new(source, staged, &folder, key)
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
                Err(other) => Err(other.into_cause()),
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
            self.compile(&staged)??;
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
        let Some((language, hello)) = language.zip(language.and_then(Source::hello)) else {
            return Ok(None);
        };
        let hello = Source {
            sanitize: program.is_sanitized,
            build_rules: Arc::new(program.source.staff_rules().only_flags_for(language)),
            ..hello
        };
        match self.build_staged(&hello, &self.stage(&hello)?) {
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
    let advice =
        format!("if it needs files elsewhere, list them in `readable` under [languages.{id}]");
    if install.is_empty() {
        return error.with_help(advice);
    }
    error.with_help(format!("{install}; {advice}"))
}
