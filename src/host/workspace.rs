//! What every command works in: the settings, the cache and a scratch folder, and then the means to run programs.

use std::path::PathBuf;
use std::sync::Arc;

use crate::build::Builder;
use crate::host::config::Config;
use crate::sandbox::{Mode, Sandbox};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::scratch::Scratch;

pub struct Workspace {
    pub config: Config,
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    /// Why a temporary cache stands in for the usual one, if it does.
    pub cache_trouble: Option<Error>,
}

impl Workspace {
    /// `submissions` are the paths whose own `judge.toml`, if any, must not count.
    pub fn open(submissions: &[PathBuf]) -> Result<Self> {
        let config = Config::find(submissions)?;
        let scratch = Arc::new(Scratch::create()?);
        let usual = Cache::usual_place().ok_or_else(|| Error::host("there is no home folder"));
        let (cache, cache_trouble) =
            match usual.and_then(|place| Cache::open(&place, config.cache_limit)) {
                Ok(cache) => (cache, None),
                Err(trouble) => (
                    Cache::open(&scratch.folder()?, config.cache_limit)?,
                    Some(trouble),
                ),
            };
        Ok(Self {
            config,
            cache: cache.into(),
            scratch,
            cache_trouble,
        })
    }
}

/// The means to build and run programs.
pub struct Host {
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder,
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    pub jobs: usize,
}

impl Host {
    pub fn start(workspace: &Workspace, mode: Mode, jobs: usize) -> Result<Self> {
        let Workspace {
            config,
            cache,
            scratch,
            ..
        } = workspace;
        let sandbox = Arc::new(Sandbox::new(
            mode,
            scratch.clone(),
            crate::support::interrupt::SIGNALS.clone(),
        )?);
        sandbox.hide(cache.root());
        sandbox.hide(&config.root.join("."));
        let builder = Builder::new(
            config.languages.clone(),
            cache.clone(),
            sandbox.clone(),
            config.compile_time_limit,
        );
        Ok(Self {
            sandbox,
            builder,
            cache: cache.clone(),
            scratch: scratch.clone(),
            jobs,
        })
    }
}
