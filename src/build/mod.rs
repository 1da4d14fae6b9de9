//! Turns a source into a program that can be run, through the cache.
//!
//! `stage` lays out a source's files and commands, `compile` runs the compiler on them, and
//! `program` starts what it left. What a source's code says is known only to `analysis`.

pub mod analysis;
mod command;
mod compile;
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

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use self::error::BuildError;
use self::header::DueHeaders;
use self::language::{Language, Languages};
pub use self::program::Program;
pub use self::source::{BuildRules, Source};
use self::staged::Staged;
use crate::model::protection::Protection;
use crate::sandbox::Sandbox;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;

pub struct Builder {
    pub languages: Arc<Languages>,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    time_limit: Duration,
    due_headers: DueHeaders,
    /// Whether each toolchain that has rejected a source can build its language's `hello`.
    proofs: Mutex<HashMap<ToolchainUse, Result<()>>>,
}

/// Sanitizers need libraries of their own, so a toolchain may work only without them.
#[derive(PartialEq, Eq, Hash)]
struct ToolchainUse {
    language: String,
    sanitize: bool,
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
            proofs: Mutex::default(),
        }
    }

    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        let staged = self.stage(source)?;
        let outcome = self.build_staged(&staged);
        if let Err(BuildError::Rejected(_)) = outcome
            && let Some(language) = staged.language
        {
            self.prove_toolchain(language, staged.sanitize)?;
        }
        outcome
    }

    /// A hash of everything that decides what `source` builds to and how that is run.
    pub fn fingerprint(&self, source: &Source) -> Result<Digest, BuildError> {
        let staged = self.stage(source)?;
        let digest = Digest::of("program")
            .with(staged.key())
            .with(staged.language.map(Language::how_it_runs));
        Ok(digest)
    }

    /// An unconfined compiler may have read the answers, so its builds are kept apart.
    fn cache_key(&self, staged: &Staged<'_>) -> Digest {
        let is_confined = self.sandbox.protections().contains(&Protection::Files);
        staged.key().with(is_confined)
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
    fn prove_toolchain(&self, language: &Language, sanitize: bool) -> Result<()> {
        if language.hello.is_empty() {
            return Ok(());
        }
        let key = ToolchainUse {
            language: language.id.clone(),
            sanitize,
        };
        let mut proofs = lock(&self.proofs);
        let proof = proofs
            .entry(key)
            .or_insert_with(|| self.build_hello(language, sanitize));
        proof.clone()
    }

    fn build_hello(&self, language: &Language, sanitize: bool) -> Result<()> {
        let hello = Source {
            sanitize,
            ..Source::hello(language)
        };
        let outcome = self
            .stage(&hello)
            .and_then(|staged| self.build_staged(&staged));
        match outcome {
            Ok(_) => Ok(()),
            Err(BuildError::Rejected(messages)) => Err(broken_toolchain(language, &messages)),
            Err(
                BuildError::Unrecognised(error)
                | BuildError::NoToolchain(error)
                | BuildError::Failed(error),
            ) => Err(error),
        }
    }
}

fn broken_toolchain(language: &Language, messages: &str) -> Error {
    let Language {
        id, name, install, ..
    } = language;
    let message = format!("the {name} toolchain cannot build a trivial program:\n{messages}");
    Error::host(message).with_help(format!(
        "{install}; if it needs files elsewhere, list them in `readable` under [languages.{id}]"
    ))
}
