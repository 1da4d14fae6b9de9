//! What every command works in: the settings, the cache and a scratch folder.

use std::sync::Arc;

use super::config::Config;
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
    pub fn open(config: Config) -> Result<Self> {
        let scratch = Scratch::create()?;
        let (cache, cache_trouble) = match open_usual_cache(&config) {
            Ok(cache) => (cache, None),
            Err(trouble) => (
                Cache::open(&scratch.folder()?, config.cache_limit)?,
                Some(trouble),
            ),
        };
        Ok(Self {
            config,
            cache: Arc::new(cache),
            scratch: Arc::new(scratch),
            cache_trouble,
        })
    }

    /// With the default settings and a cache of its own.
    #[cfg(test)]
    pub fn temporary() -> Result<Self> {
        let config = Config::defaults()?;
        let scratch = Scratch::create()?;
        let cache = Cache::open(&scratch.folder()?, config.cache_limit)?;
        Ok(Self {
            config,
            cache: Arc::new(cache),
            scratch: Arc::new(scratch),
            cache_trouble: None,
        })
    }
}

fn open_usual_cache(config: &Config) -> Result<Cache> {
    let place = Cache::usual_place().ok_or_else(|| Error::host("there is no home folder"))?;
    Cache::open(&place, config.cache_limit)
}
