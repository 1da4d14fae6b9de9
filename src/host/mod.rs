//! This machine as a command uses it: the settings, the cache, and the means to build and run
//! programs.

pub mod assignment_keys;
pub mod config;
mod hello;
mod run;
pub mod workspace;

use std::sync::Arc;

use self::hello::Conditions;
pub use self::run::{Run, RunRules, prepare_folder, prepare_for_batch, run_in_place, run_program};
use self::workspace::Workspace;
use crate::build::Builder;
use crate::sandbox::{Mode, Sandbox};
use crate::support::cache::Cache;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::parallel::{Memo, Pool};
use crate::support::scratch::Scratch;

/// What one request builds and runs programs with.
pub struct Host {
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder,
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    /// How many programs run at once.
    pub jobs: usize,
    pub cancel: Cancel,
    /// How each language's `hello` has fared.
    trials: Memo<Conditions, Result<()>>,
}

impl Host {
    pub fn start(workspace: &Workspace, mode: Mode, jobs: usize, cancel: &Cancel) -> Result<Self> {
        let sandbox = Sandbox::new(mode, workspace.scratch.clone(), cancel.clone())?;
        Ok(Self::with_sandbox(workspace, sandbox, jobs, cancel))
    }

    pub fn with_sandbox(
        workspace: &Workspace,
        sandbox: Sandbox,
        jobs: usize,
        cancel: &Cancel,
    ) -> Self {
        let Workspace {
            config,
            cache,
            scratch,
            ..
        } = workspace;
        let sandbox = Arc::new(sandbox);
        sandbox.hide(cache.root());
        sandbox.hide(&config.root.join("."));
        let builder = Builder::new(
            config.languages.clone(),
            cache.clone(),
            sandbox.clone(),
            config.compile_time_limit,
        );
        Self {
            sandbox,
            builder,
            cache: cache.clone(),
            scratch: scratch.clone(),
            jobs,
            cancel: cancel.clone(),
            trials: Memo::default(),
        }
    }

    pub fn pool(&self) -> Pool<'_> {
        Pool {
            jobs: self.jobs,
            cancel: &self.cancel,
        }
    }
}
